"""A written result does not follow from its working, or from the evidence's formula.

Each link of a chain is recomputed from the link before it, and the last again from the first. A result holds if the
recomputed value rounds to its digits, or if earlier rounding explains the gap. One slip that explains a wrong number
is named. Where the binding of symbols is our guess, the finding is `partial`.

Bad:
    w = 5 kN/m; L = 6 m; M = wL²/8 = 25.2 kN·m

Good:
    w = 5 kN/m; L = 6 m; M = wL²/8 = 22.5 kN·m
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.checks.steps import wrong_step
from engverify.derive.arithmetic.agreement import Fit
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("wrong-result", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for step in ledger.work.steps:
        if step.fit is Fit.WRONG and not (step.slip and step.slip.of_units):
            yield wrong_step(RULE, step, ledger.work)
