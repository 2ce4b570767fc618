"""The design passes a limit that a rule pack knows and the work does not check.

Bad:
    NEC: 12 AWG copper on a 30 A breaker is acceptable.

Good:
    NEC: 12 AWG copper on a 20 A breaker is acceptable.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.breaches import breached
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.standards.records import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("limit-of-standard", Check.COMPLETENESS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return breached(RULE, ledger, Kind.LIMIT)
