"""A formula of the formula book is used outside its range of validity.

The finding is `partial`, unless the text names the formula and its own inputs are out by a factor of two or more.

Bad:
    Re = 80000; friction factor f = 64/Re = 0.0008

Good:
    Re = 800; friction factor f = 64/Re = 0.08
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.formulas import faulted
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("formula-out-of-range", Check.APPLICABILITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return faulted(RULE, ledger.formulas.outside_range)
