"""The notation has two common readings, and the claim holds under only one.

This covers `log`, a bare "ton", `2,125`, a ratio in decibels, and a temperature that may be a difference. Both
readings are named.

Bad:
    3.25 ton = 3250 kg

Good:
    3.25 tonnes = 3250 kg
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.arithmetic.agreement import Fit
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("ambiguous-notation", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for step in ledger.work.steps:
        if step.fit is Fit.AMBIGUOUS:
            yield RULE.unverifiable(
                f"Ambiguous: {step.reason}.",
                step.place.at,
                statement=step.place.statement,
                needed="Write it so that it has one reading.",
            )
