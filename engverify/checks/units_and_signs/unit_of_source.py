"""A claim has its source's number with another unit.

Bad:
    Source: Anchorages shall support at least 5,000 pounds.
    Anchorages must support 5,000 kg per GR-1 §9

Good:
    Anchorages must support 22.2 kN per GR-1 §9
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.passages import finding
from engverify.checks.rule import Rule
from engverify.derive.citing.records import Result
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("unit-of-source", Check.UNITS_AND_SIGNS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for judged in ledger.citing.with_result(Result.WRONG_UNIT):
        yield finding(RULE, judged)
