"""A firm conclusion rests on a source that nobody could find.

"Typical values", "an unknown table" and "from memory" name no document. Under a firm conclusion that is P1. It is P2
where the conclusion says that it is provisional, and nothing where the item is context only.

Bad:
    E1 (typical values): The friction coefficient is 0.3.

Good:
    E1 (Bearing pad datasheet BP-4, rev. 2, Table 1): The friction coefficient is 0.3.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding, Severity
from engverify.reading.cases.passages import lines_of

RULE = Rule("anonymous-source", Check.SOURCE_FIDELITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for found in ledger.sourcing.anonymous:
        item, citing = found.use.item, found.use.relied_on_at
        message = f"The source of {item.label}, “{found.source.content}”, identifies no document"
        yield RULE.partial(
            f"{message}, so the answer is provisional."
            if found.admitted
            else f"{message}, yet the conclusion is firm.",
            citing[0].pin() if citing else found.source.pin(),
            Severity.P2 if found.admitted else Severity.P1,
            evidence=tuple(dict.fromkeys((found.source.pin(), *lines_of(item.passage)[:1]))),
            needed="A named document, with its edition and clause, for these values.",
        )
