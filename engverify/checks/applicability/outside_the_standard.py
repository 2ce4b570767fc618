"""A rule pack shows that the standard, or the clause used, does not cover this case.

Bad:
    To EN 1993-1-1, the section is Class 4. Mc,Rd = Wpl·fy/γM0.

Good:
    To EN 1993-1-1, the section is Class 1. Mc,Rd = Wpl·fy/γM0.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.breaches import breached
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.standards.records import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("outside-the-standard", Check.APPLICABILITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return breached(RULE, ledger, Kind.OUTSIDE_RULES)
