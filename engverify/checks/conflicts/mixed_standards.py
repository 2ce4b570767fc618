"""The loads are factored to one standard that the work names, and the resistances taken from a rival one.

Bad:
    Question:   Check the beam to ACI 318-19.
    Conclusion: To EN 1990, wu = 1.35G + 1.5Q.

Good:
    Question:   Check the beam to ACI 318-19.
    Conclusion: To ACI 318-19, wu = 1.2D + 1.6L.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.breaches import breached
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.standards.records import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("mixed-standards", Check.CONFLICTS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return breached(RULE, ledger, Kind.MIXED_STANDARDS)
