"""Two results of which the evidence takes the smaller or the larger, where the conclusion goes on with the other."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.deciding.comparing import are_counterparts
from engverify.derive.work.deciding.trials import sides
from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.records import Departure


def wrong_extremes(steps: list[WrittenStep], usage: Usage) -> Iterator[Departure]:
    pool = usage.pool
    kept = pool.operands | sides(usage.trials)
    for rule in (*pool.evidence_with("takes_smaller"), *pool.evidence_with("takes_larger")):
        sign = rule.has("takes_larger") - rule.has("takes_smaller")
        formulas = [formula for formula in pool.formulas if formula.sentence is rule]
        if not sign or len(formulas) != 2:
            continue
        own = [step for step in steps if any(formula in step.formulas for formula in formulas)]
        alike = [step for step in steps if any(_have_one_form(step, other) for other in own)]
        for taken, dropped in permutations(alike, 2):
            is_swapped = sign * (dropped.result.value_in(taken.result) - taken.result.value()) > 0
            if is_swapped and taken.result in kept and dropped.result not in kept:
                which = "larger" if sign > 0 else "smaller"
                why = f"it goes on with {taken.result}, where the evidence takes the {which}, {dropped.result}"
                yield Departure(taken.place, why, (rule.pin(),), certain=False, corrected=str(dropped.result))


def _have_one_form(step: WrittenStep, other: WrittenStep) -> bool:
    shares_inputs = not set(step.worked.inputs).isdisjoint(other.worked.inputs)
    return step is other or (are_counterparts(step.result, other.result) and shares_inputs)
