"""Two results of which the evidence takes the smaller or the larger, where the conclusion goes on with the other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import permutations, product

from engverify.derive.work.auditing.effects import could_overturn
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import has_any
from engverify.derive.work.deciding.comparing import are_counterparts, are_parallel
from engverify.derive.work.deciding.trials import sides
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.records import Departure


def wrong_extremes(steps: list[WrittenStep], usage: Usage) -> Iterator[Departure]:
    pool = usage.pool
    times_stated = Counter(seen.entry for seen in pool.appearances)
    kept = pool.operands | sides(usage.trials) | {entry for entry, times in times_stated.items() if times > 1}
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


def milder_of_two(steps: list[WrittenStep], usage: Usage) -> Iterator[Departure]:
    """One working is done for two places, and the check passes only on the one that goes on."""
    kept = usage.pool.operands | sides(usage.trials)
    dropped = [step.result for step in steps if step.result not in kept and not _is_set_aside(step.result)]
    for other, taken in product(dropped, (step for step in steps if step.result in kept)):
        is_a_pair = are_parallel(other, taken.result) and not set(other.inputs).isdisjoint(taken.result.inputs)
        if is_a_pair and usage.trials and could_overturn(usage, {taken.result: other.value_in(taken.result)}):
            why = f"it goes on with {taken.result}, and the check fails on the {other} that is worked out beside it"
            yield Departure(taken.place, why, (other.at,), certain=False, corrected=str(other))


def _is_set_aside(result: Entry) -> bool:
    return result.sentence is None or has_any(result.sentence, "hypothetical", "dismissal", "weighing_sources")
