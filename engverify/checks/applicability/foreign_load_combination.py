"""The load factors belong to another standard, or to another edition of this one.

Bad:
    ACI 318-19: wu = 1.4D + 1.7L

Good:
    ACI 318-19: wu = 1.2D + 1.6L
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.breaches import breached
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.standards.records import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("foreign-load-combination", Check.APPLICABILITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return breached(RULE, ledger, Kind.FOREIGN_COMBINATION)
