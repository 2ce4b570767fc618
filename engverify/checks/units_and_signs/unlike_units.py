"""A notebook adds or compares numbers that are in different units.

This covers plain numbers with labels, magnitudes taken from quantities, and quantities whose dimensions differ. It
also covers a utilisation, or the argument of a trigonometric function, that has a dimension.

Bad:
    lift = 48     # ft
    p = 25        # psi
    head = lift + p

Good:
    head = lift + p * 2.31
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("unlike-units", Check.UNITS_AND_SIGNS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.unlike_units)
