"""A listed source is neither cited nor marked "context only".

A source is cited by its label, its position in the list, its designation, its clause or its name. One that plays no
part can be marked "context only", in the item or in the conclusion.

Bad:
    Evidence:   E1, E2
    Conclusion: The limit is 250 MPa (E1).

Good:
    Evidence:   E1, E2
    Conclusion: The limit is 250 MPa (E1). E2 is context only.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding
from engverify.reading.cases.passages import lines_of

RULE = Rule("uncited-source", Check.SOURCE_FIDELITY)
_LINES_SHOWN = 4


def examine(ledger: Ledger) -> Iterator[Finding]:
    for item in ledger.sourcing.uncited:
        source = f" ({item.source.content})" if item.source else ""
        yield RULE.partial(
            f"{item.label}{source} is listed, but the conclusion neither cites it nor marks it “context only”.",
            item.at,
            evidence=lines_of(item.passage)[:_LINES_SHOWN],
            needed=f"Say what {item.label} means for the answer, or mark it “context only”.",
        )
