"""A temperature in °C or °F goes into a ratio, a fourth power or the gas law.

Bad:
    T = 35        # deg C
    q = 5.67e-8 * T**4

Good:
    q = 5.67e-8 * (T + 273.15)**4
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("temperature-not-absolute", Check.UNITS_AND_SIGNS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.temperatures)
