"""Service loads are set against a factored resistance, or factored loads against an allowable strength.

Bad:
    AISC 360: the service load is 100 kips < φPn = 120 kips, so it is adequate.

Good:
    AISC 360: the factored load is 100 kips < φPn = 120 kips, so it is adequate.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.breaches import breached
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.standards.records import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("mixed-design-methods", Check.APPLICABILITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return breached(RULE, ledger, Kind.MIXED_METHODS)
