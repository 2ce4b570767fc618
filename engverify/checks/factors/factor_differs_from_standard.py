"""A factor or a tabulated value is not the one that a rule pack has for the case.

Bad:
    AISC 360, tensile rupture: φ = 0.90

Good:
    AISC 360, tensile rupture: φ = 0.75
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.breaches import breached
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.standards.records import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("factor-differs-from-standard", Check.FACTORS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return breached(RULE, ledger, Kind.FACTOR)
