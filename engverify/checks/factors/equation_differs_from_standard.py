"""A result is not what the standard's equation, with its caps and branches, gives for the same inputs.

Bad:
    EN 1993-1-1, Av = 1914 mm², fy = 355 MPa: VplRd = 1914 mm² × 355 MPa = 679 kN

Good:
    EN 1993-1-1, Av = 1914 mm², fy = 355 MPa: VplRd = 1914 mm² × 355 MPa / √3 = 392 kN
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.breaches import breached
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.standards.records import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("equation-differs-from-standard", Check.FACTORS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return breached(RULE, ledger, Kind.EQUATION)
