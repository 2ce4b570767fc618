"""A calculation is one slip away from a formula of the formula book.

The slip is a lost power, an inverted ratio, a misplaced bracket, a wrong sign, function or coefficient, a radius taken
for a diameter, or the formula for another case than the text describes. The finding is `partial`, unless the text names
the formula and the entry is confirmed.

Bad:
    Simply supported span: M = 5 kN/m × (6 m)² / 12 = 15 kN·m

Good:
    Simply supported span: M = 5 kN/m × (6 m)² / 8 = 22.5 kN·m
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.formulas import faulted
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("formula-near-miss", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return faulted(RULE, ledger.formulas.near_misses)
