"""One result in a notebook rests on two values of the same input.

Bad:
    d = 450
    z = 0.9 * d
    d = 500
    ratio = A_s * f_y * z / (b * d**2)

Good:
    Set d once, above every step that uses it.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("input-changed-midway", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.changed_inputs)
