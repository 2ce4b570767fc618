"""A formula in a notebook's Markdown is not the one in the code beside it.

Both are worked with the code's values, so another arrangement or a unit conversion is no difference.

Bad:
    $M = wL^2/8$ above  M = w * L**2 / 12

Good:
    $M = wL^2/8$ above  M = 0.125 * w * L * L
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("formula-differs-from-code", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.formulas)
