"""Accounts for numbers in working that match no known quantity, since the author took a step without showing it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from engverify.derive.work.facts.entries import Entry, Operand
from engverify.derive.work.working.conversions import converts_a_unit, in_another_unit
from engverify.derive.work.working.designations import as_size, designated_sizes
from engverify.derive.work.working.forms import forms_of_a_quantity, is_constant
from engverify.derive.work.working.hidden_steps import (
    FIGURES_OF_A_ROUNDED_STEP,
    evident_step,
    function_of_a_quantity,
    possible_steps,
    rest_of_a_period,
)
from engverify.derive.work.working.inferred_units import check_units
from engverify.derive.work.working.operands import Bound
from engverify.derive.work.working.steps import Site
from engverify.model.expressions import Binary, Number
from engverify.notation import constants
from engverify.notation.dimensions import METRE
from engverify.notation.numerals import figures

MAX_NUMBERS_SOUGHT = 4
MAX_STEPS_TRIED = 4
MAX_COMBINATIONS = 32
_PER_CENT = 0.01


def with_strays_explained(working: Bound, result: Number | None, site: Site) -> Bound:
    parts = _parts_at_hand(site)
    for number in working.unmatched():
        if match := function_of_a_quantity(number, parts, site.pool):
            working = working.with_match(number, match)
    for stray in working.strays:
        if match := in_another_unit(stray, result, site) or rest_of_a_period(stray, parts):
            working = working.with_match(stray, match)
        elif converts_a_unit(stray, working, result, site.pool):
            working = working.with_conversion(stray)
        elif result and (as_rate := _with_its_whole_unit(stray, working, result, site)):
            working = as_rate
    if any(
        _has_digits_of_a_ratio(stray, parts, site) or _has_digits_of_a_size(stray, parts) for stray in working.strays
    ):
        return working
    if result is not None:
        working = _confirmed_by_units(working, parts, result, site) or working
    return _on_digits_alone(working, parts, site) if working.strays else working


def _parts_at_hand(site: Site) -> list[Entry]:
    """What a step could be worked from. A limit is none of it until the conclusion has brought it up."""
    pool, cited = site.pool, site.place.sentence.cited
    limits = (each for each in pool.provisions if each.bound and each.item and each.item.number not in cited)
    unraised = {limit.entry for limit in limits} - pool.mentioned
    return [entry for entry in pool.entries if pool.is_live(entry) and entry.number.value and entry not in unraised]


def _has_digits_of_a_ratio(stray: Number, parts: list[Entry], site: Site) -> bool:
    """0.025 beside an unused 0.25% is a slip, whatever else could be made to give it."""
    ratios = (entry for entry in parts if entry.measure.scale == _PER_CENT and not any(entry.measure.dim))
    unused = (entry for entry in ratios if entry not in site.pool.operands)
    is_fraction = not stray.unit and stray.value < 1
    return is_fraction and any(constants.is_power_of_ten(stray.value / entry.number.value) for entry in unused)


def _has_digits_of_a_size(stray: Number, parts: list[Entry]) -> bool:
    """4.50 for 450 mm is no change of unit, and so is a slip too."""
    sizes = (entry.number.value for entry in parts if entry.is_fact and entry.measure.dim == METRE)
    is_telling = not stray.unit and figures(stray.value, stray.step) >= FIGURES_OF_A_ROUNDED_STEP
    return is_telling and any(constants.is_power_of_ten(stray.value / size) for size in sizes)


def _with_its_whole_unit(stray: Number, working: Bound, result: Number, site: Site) -> Bound | None:
    """`3942 kWh × $0.14` for a tariff of $0.14 per kWh, where the result's unit needs the whole rate."""
    if stray.unit is None:
        return None
    for entry in filter(site.pool.is_live, site.pool.entries):
        unit = entry.number.unit
        if unit and entry.number.value == stray.value and set(stray.unit.factors) < set(unit.factors):
            candidate = working.with_match(stray, Operand(replace(stray, unit=unit), entry))
            if _is_confirmed(candidate, result, site):
                return candidate
    return None


def _confirmed_by_units(working: Bound, parts: list[Entry], result: Number, site: Site) -> Bound | None:
    """Many combinations of quantities give some number by chance, and few then give the result its units too."""
    if not working.strays and not _lacks_units(working, result, site):
        return None
    sought = [*working.strays, *_doubtful_numbers(working)][:MAX_NUMBERS_SOUGHT]
    options = [_meanings(number, working, parts, site) for number in sought]
    for meanings in islice(sorted(product(*options), key=lambda each: sum(map(bool, each))), MAX_COMBINATIONS):
        candidate = working
        for number, meaning in zip(sought, meanings, strict=True):
            candidate = candidate.with_match(number, meaning) if meaning else candidate
        if any(meanings) and not candidate.strays and _is_confirmed(candidate, result, site):
            found = (each for each in candidate.operands[len(working.operands) :] if len(each.entry.inputs) > 1)
            doubtful = (each for each in found if _is_rounded(each) or not each.entry.number.unit)
            return replace(candidate, unconfirmed=[each.node for each in doubtful])
    return _with_right_dimensions(working, parts, result, site)


def _with_right_dimensions(working: Bound, parts: list[Entry], result: Number, site: Site) -> Bound | None:
    """Round numbers are bound even where the scale then fails, so that a slip in it can be seen."""
    taken, candidate = {operand.entry for operand in working.operands}, working
    for number in (number for number in working.unmatched() if is_constant(number) and not number.unit):
        if match := next(_exact_forms(number, [entry for entry in parts if entry not in taken]), None):
            candidate = candidate.with_match(number, match)
    before, after = (check_units(each, result, site) for each in (working, candidate))
    is_mended = after and after.agreement.sides and not (before and before.agreement.sides)
    return candidate if is_mended else None


def _lacks_units(working: Bound, result: Number, site: Site) -> bool:
    """Its numbers, as first matched, do not give the result its unit."""
    check = check_units(working, result, site)
    if check is not None:
        return not check.holds
    sides = site.agree(working.tree, result).sides
    return result.unit is not None and not (sides and sides.units_checked)


def _doubtful_numbers(working: Bound) -> Iterator[Number]:
    """The 15 for 6 m × 2.5 m passes for a coefficient, and the 80 for 80% of 100 Ah passes for the percentage."""
    for number in working.unmatched():
        is_sought = any(number is stray for stray in (*working.strays, *working.conversions))
        if not (is_sought or number.unit or number.value in (0, 1)):
            yield number
    for operand in working.operands:
        is_whole_percentage = operand.gain == 1 and operand.entry.measure.scale == _PER_CENT
        is_far_fetched = not constants.is_power_of_ten(abs(operand.gain)) and not operand.offset
        if not operand.node.unit and (is_whole_percentage or is_far_fetched):
            yield operand.node


def _meanings(number: Number, working: Bound, parts: list[Entry], site: Site) -> list[Operand | None]:
    """None leaves a number as it was, which a stray cannot be."""
    pool, taken = site.pool, {operand.entry for operand in working.operands if operand.node is not number}
    if any(number is stray for stray in working.strays):
        found = possible_steps(number, parts, pool)
        return [*islice((step for step in found if not _may_be_chance(step, taken)), MAX_STEPS_TRIED)]
    free = [entry for entry in parts if entry not in taken]
    # A short number comes out of many steps, so the step has to use something that would else go unused.
    is_ordinary = number.value == 2 or constants.is_power_of_ten(number.value)
    steps = () if is_ordinary else possible_steps(number, parts, pool)
    telling = (step for step in steps if any(each in free and each not in pool.operands for each in step.entry.inputs))
    return [None, *islice(_exact_forms(number, free), 1), *islice(telling, MAX_STEPS_TRIED)]


def _may_be_chance(step: Operand, taken: set[Entry]) -> bool:
    """Rounded to three figures, 393 is some stress over some factor; the units cannot tell it from a miscopy."""
    inputs = step.entry.inputs
    if not _is_rounded(step) or figures(step.node.value, step.node.step) > FIGURES_OF_A_ROUNDED_STEP:
        return False
    is_scaled = any(step.entry.measure.dim) and any(each.measure.dim == step.entry.measure.dim for each in inputs)
    return _is_a_product(step.entry) and (is_scaled or (len(inputs) > 1 and not taken.isdisjoint(inputs)))


def _is_rounded(step: Operand) -> bool:
    return not math.isclose(step.gain * step.entry.value(), step.node.value)


def _exact_forms(number: Number, entries: list[Entry]) -> Iterator[Operand]:
    """The 8 of `π × 8²` is a radius for a 16 mm bar, though on its digits alone it is a coefficient."""
    for entry in (entry for entry in entries if any(entry.measure.dim)):
        for _, gain, offset in forms_of_a_quantity(entry, sign=1):
            if math.isclose(gain * entry.number.value + offset, number.value):
                yield Operand(number, entry, gain, offset)


def _is_confirmed(working: Bound, result: Number, site: Site) -> bool:
    if check := check_units(working, result, site):
        return check.holds
    agreement = site.agree(working.tree, result)
    are_ratios = not any(any(operand.entry.measure.dim) for operand in working.operands)
    if are_ratios:
        return agreement.fit.holds and not (result.unit and any(site.pool.units.measure(result.unit).dim))
    return bool(agreement.sides and agreement.sides.units_checked)


def _on_digits_alone(working: Bound, parts: list[Entry], site: Site) -> Bound:
    sizes = list(designated_sizes(site.pool))
    for stray in working.strays:
        if match := as_size(stray, sizes):
            working = working.with_match(stray, match)
        elif match := evident_step(stray, [*sizes, *parts]):
            working = working.with_match(stray, match)
            if match.entry.number.unit is None or _is_a_product(match.entry):
                working = replace(working, unconfirmed=[*working.unconfirmed, working.operands[-1].node])
    return working


def _is_a_product(step: Entry) -> bool:
    return bool(step.recipe and isinstance(step.recipe.tree, Binary) and step.recipe.tree.operator in "*/")
