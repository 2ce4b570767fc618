"""An angle in degrees goes into a function that takes radians, or is converted twice.

An unlabelled angle that is typed as more than one turn in radians gets `partial`.

Bad:
    delta = 26    # deg
    mu = tan(delta)

Good:
    mu = tan(radians(delta))
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("wrong-angle-unit", Check.UNITS_AND_SIGNS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.angles)
