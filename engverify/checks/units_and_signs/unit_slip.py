"""A unit, offset or sign slip explains a wrong number.

Among them: a missed factor of 12 or 1000, degrees taken as radians, gauge taken as absolute, an offset applied to a
temperature difference, and a lost sign. Where the slip rests on our guess, such as the unit that a bare number stands
for, the finding is `partial`.

Bad:
    120 kip-ft / 88.9 in³ = 1.35 ksi

Good:
    120 kip-ft / 88.9 in³ = 16.2 ksi
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.checks.steps import with_algebra, wrong_step
from engverify.derive.arithmetic.agreement import Fit
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("unit-slip", Check.UNITS_AND_SIGNS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for step in ledger.work.steps:
        if step.fit is Fit.WRONG and step.slip and step.slip.of_units:
            yield wrong_step(RULE, step, ledger.work)
    for identity in ledger.work.identities:
        if identity.only_sign_is_wrong:
            place, message = identity.place, f"The sign is wrong: {identity.detail}."
            finding = RULE.contradicted(
                message, place.at, statement=place.statement, corrected=identity.corrected, needed="Reverse the sign."
            )
            yield with_algebra(finding, identity)
