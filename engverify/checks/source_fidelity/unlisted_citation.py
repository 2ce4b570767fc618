"""The conclusion cites something that the evidence does not list.

This covers a label with no item, and a document or clause that neither the evidence nor the question names. A
document that is mentioned only to say that it was not used is left alone.

Bad:
    Evidence:   E1, E2
    Conclusion: The limit is 250 MPa (E3).

Good:
    Evidence:   E1, E2
    Conclusion: The limit is 250 MPa (E2).
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("unlisted-citation", Check.SOURCE_FIDELITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    listed = ", ".join(item.label for item in ledger.packet.evidence) or "nothing"
    for citation in ledger.sourcing.unlisted:
        why = "no evidence item comes from it" if citation.is_document else f"the evidence lists {listed}"
        yield RULE.partial(
            f"The conclusion cites {citation.written}, but {why}.",
            citation.at,
            needed="Add the passage to the evidence, or correct the citation.",
        )
    cited = [use for use in ledger.sourcing.uses if use.cited]
    if cited and not ledger.sourcing.unlisted:
        yield RULE.verified(
            f"Every citation is listed: {', '.join(use.item.label for use in cited)}.",
            (*cited[0].relied_on_at, *cited[0].set_aside_at)[0].pin(),
            evidence=tuple(use.item.at for use in cited),
        )
