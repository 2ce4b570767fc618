"""The two sides of a step, or the terms of a sum, have different dimensions.

Bare numbers in working take the units of the values that they match. A mismatch among such inferred units is
`unverifiable`, since a number may hide a unit.

Bad:
    60 kN / 4 m = 15 kN·m

Good:
    60 kN / 4 m = 15 kN/m
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.arithmetic.agreement import Fit
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("dimension-mismatch", Check.UNITS_AND_SIGNS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for step in ledger.work.steps:
        at, statement = step.place.at, step.place.statement
        needed = "Correct the units."
        if step.fit is Fit.MISMATCHED:
            yield RULE.contradicted(
                f"The dimensions of {step.working} fail: {step.reason}.", at, statement=statement, needed=needed
            )
        elif step.fit.holds and step.reason:
            message = f"With the units of the values that its numbers match, {step.reason}."
            yield RULE.unverifiable(
                message, at, statement=statement, needed="Write the units in the working.", inferred=True
            )
        elif step.units_checked and step.fit is not Fit.UNDEFINED and not (step.slip and step.slip.of_units):
            yield RULE.verified(f"The units of {step.written} follow from its operands.", at, inferred=step.inferred)
