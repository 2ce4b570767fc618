"""Arithmetic in a notebook's Markdown, or the total of a table there, is wrong.

Bad:
    The load is 1.35 × 4 + 1.5 × 3 = 10.9 kPa.

Good:
    The load is 1.35 × 4 + 1.5 × 3 = 9.9 kPa.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.observations import observed
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("wrong-sum-in-text", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return observed(RULE, ledger.audit.sums)
