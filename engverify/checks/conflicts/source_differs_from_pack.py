"""A source that was opened gives one value and a rule pack another. One of them is wrong or out of date.

Bad:
    Source:     For tensile rupture to AISC 360, φ = 0.90.
    Conclusion: φPn = 0.90 × 58 ksi × 2.5 in² = 130.5 kips

Good:
    Source:     For tensile rupture to AISC 360, φ = 0.75.
    Conclusion: φPn = 0.75 × 58 ksi × 2.5 in² = 108.8 kips
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.breaches import breached
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.standards.records import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("source-differs-from-pack", Check.CONFLICTS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return breached(RULE, ledger, Kind.SOURCE_DISAGREES)
