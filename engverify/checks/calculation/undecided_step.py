"""A number, formula or verdict could not be read or decided.

Nothing is skipped: what the engine cannot follow is listed with what would let it be decided.

Bad:
    M = wL²/8 = 22.5 kN·m

Good:
    w = 5 kN/m; L = 6 m; M = wL²/8 = 22.5 kN·m
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.arithmetic.agreement import Fit
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("undecided-step", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for gap in ledger.work.gaps:
        statement = gap.place.statement
        yield RULE.unverifiable(f"“{statement}” {gap.why}.", gap.place.at, statement=statement, needed=gap.needed)
    for step in ledger.work.steps:
        if step.fit is Fit.UNDEFINED:
            yield RULE.unverifiable(
                f"{step.working} cannot be decided: {step.reason}.",
                step.place.at,
                statement=step.place.statement,
                needed="Give every operand a value and a unit.",
            )
