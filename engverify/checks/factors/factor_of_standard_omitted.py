"""The standard requires a factor or an allowance in this case, and the work does not apply it.

Bad:
    NEC: a continuous load of 38 A is within a 40 A breaker.

Good:
    NEC: a continuous load of 38 A needs 1.25 × 38 A = 47.5 A, so a 50 A breaker.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.breaches import breached
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.standards.records import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("factor-of-standard-omitted", Check.FACTORS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return breached(RULE, ledger, Kind.OMITTED_FACTOR)
