"""The conclusion relies on another code than the one that governs.

Supporting standards, such as a material specification, are expected. A code is wrong only where it does the governing
code's own job. It is P0 where the governing rule is in the evidence and was passed over, P1 where the governing code
is not in the evidence at all, and P2 where the two are mixed without comment.

Bad:
    Question:   The vessel is built to EN 13445. What is the test pressure?
    Conclusion: 22.1 bar(g), to ASME UG-99(b).

Good:
    Question:   The vessel is built to EN 13445. What is the test pressure?
    Conclusion: 22.9 bar(g), to EN 13445-5.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("wrong-standard", Check.APPLICABILITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for check in ledger.sourcing.standards:
        governing, rival = check.governing, check.rival
        lines = (check.asked_at, *governing.lines, *(rival.lines if rival else ()))
        at = (rival or governing).relied_on_at or check.asked_at
        if rival is None:
            yield RULE.verified(f"The conclusion follows {governing.name}, which governs.", at, evidence=lines)
            continue
        message = f"The conclusion relies on {rival.name}, but {governing.name} governs"
        needed = f"Work the answer to {governing.name}."
        if check.displaced:
            yield RULE.contradicted(f"{message}, and its own rule was passed over.", at, evidence=lines, needed=needed)
        elif check.unconfirmed:
            yield RULE.partial(f"{message}, and nothing shows that the two agree.", at, evidence=lines, needed=needed)
        elif governing.evidence_relied_on:
            yield RULE.partial(f"{message}; the two are mixed without comment.", at, evidence=lines, needed=needed)
        else:
            yield RULE.partial(
                f"{message}, and none of its rules is used.", at, Severity.P1, evidence=lines, needed=needed
            )
