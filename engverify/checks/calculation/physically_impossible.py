"""A value lies past a physical bound, such as an efficiency above 1 or a column strength above Euler's load.

The finding is `partial` where the bound rests on other values in the work, or only a symbol says what the value is.

Bad:
    pump efficiency = 12 kW / 10 kW = 120%

Good:
    pump efficiency = 8 kW / 10 kW = 80%
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.formulas import faulted
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("physically-impossible", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return faulted(RULE, ledger.formulas.impossible)
