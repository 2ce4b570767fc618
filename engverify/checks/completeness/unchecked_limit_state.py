"""A member is called adequate, and a limit state that its standard requires is not checked.

A question or a conclusion that names what it covers, such as flexural strength, is not faulted for the rest.

Bad:
    AISC 360: φMn = 249 kip-ft > Mu = 200 kip-ft, so the beam is adequate.

Good:
    AISC 360: φMn = 249 kip-ft > Mu = 200 kip-ft, so the beam is adequate in flexure.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.breaches import breached
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.standards.records import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("unchecked-limit-state", Check.COMPLETENESS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    return breached(RULE, ledger, Kind.LIMIT_STATE)
