"""A strength or a section property does not fit the grade or the section that is named.

Bad:
    AISC 360, A36 plate: Fy = 50 ksi

Good:
    AISC 360, A36 plate: Fy = 36 ksi
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.breaches import breached
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.standards.records import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("property-differs-from-grade", Check.FACTORS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return breached(RULE, ledger, Kind.GRADE)
