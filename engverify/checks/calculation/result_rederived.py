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
from engverify.model.findings import Check, Finding

RULE = Rule("result-rederived", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for step in ledger.work.steps:
        if not step.fit.holds:
            continue
        remark = " The gap is within earlier or customary rounding." if step.fit is Fit.ROUNDED else ""
        remark += f" The formula is empirical, with its numbers taken in {step.assumed_units}." * bool(
            step.assumed_units
        )
        remark += " It carries an earlier error." * bool(step.entry and step.entry.is_tainted)
        yield RULE.verified(
            f"{step.written} re-derives as {step.recomputed}.{remark}",
            step.place.at,
            statement=step.place.statement,
            working=f"{step.working} = {step.recomputed}",
            evidence=step.evidence,
            inferred=step.inferred,
        )
