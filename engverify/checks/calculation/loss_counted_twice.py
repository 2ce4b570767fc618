"""A notebook subtracts the same input twice on the way to one result.

Lengths are left alone, since cover and flanges come in pairs. It may be meant, so the finding is `partial`.

Bad:
    P_gap = P_in - P_core
    P_out = 0.96 * P_gap - P_friction - P_core

Good:
    P_out = 0.96 * P_gap - P_friction
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("loss-counted-twice", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.counted_twice)
