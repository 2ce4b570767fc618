"""A required value is rounded down, or a capacity up, by more than 0.5%.

Bad:
    The required area is 10 kN / 160 MPa = 62 mm².

Good:
    The required area is 10 kN / 160 MPa = 62.5 mm².
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("unsafe-rounding", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for rounding in ledger.work.unsafe_roundings:
        exact = rounding.entry.shown()
        fault = "A capacity is rounded up" if rounding.is_capacity else "A required value is rounded down"
        yield RULE.contradicted(
            f"{fault} by more than 0.5%: it is {exact}.",
            rounding.place.at,
            statement=rounding.place.statement,
            corrected=exact,
            needed=f"State it as {exact}, or round to the safe side.",
        )
