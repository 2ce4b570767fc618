"""A result re-derives from its working, or from the question and the evidence.

The row shows the recomputed value. It says so where only rounding explains the written digits, and names the units
that an empirical formula was taken in.

Bad:
    1000 + 234 = 1235

Good:
    30 hp = 22.38 kW
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.arithmetic.agreement import Fit
from engverify.derive.ledger import Ledger
from engverify.derive.work.records import Step
from engverify.model.findings import Check, Finding

RULE = Rule("result-rederived", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for step in ledger.work.steps:
        if not step.fit.holds:
            continue
        yield RULE.verified(
            " ".join([f"{step.written} re-derives as {step.recomputed}.", *_remarks(step)]),
            step.place.at,
            statement=step.place.statement,
            working=f"{step.working} = {step.recomputed}",
            evidence=step.evidence,
            inferred=step.inferred,
        )


def _remarks(step: Step) -> Iterator[str]:
    if step.fit is Fit.ROUNDED:
        yield "The gap is within earlier or customary rounding."
    if step.assumed_units:
        yield f"The formula is empirical, with its numbers taken in {step.assumed_units}."
    if step.entry and step.entry.is_tainted:
        yield "It carries an earlier error."
