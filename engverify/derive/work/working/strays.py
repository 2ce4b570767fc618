"""Accounts for numbers in working that match no known quantity, since the author took a step without showing it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, permutations, product

from engverify.derive.work.facts.entries import Entry, Operand, Origin
from engverify.derive.work.facts.pool import Pool, rounds_to
from engverify.derive.work.working.forms import forms_of_a_quantity, is_constant
from engverify.derive.work.working.hidden_steps import evident_step, possible_steps
from engverify.derive.work.working.inferred_units import check_units
from engverify.derive.work.working.operands import FIGURES_OF_A_ROUNDED_VALUE, Bound, best_matches
from engverify.derive.work.working.scales import nearest_prefix
from engverify.derive.work.working.steps import Site
from engverify.model.expressions import Number
from engverify.notation import constants
from engverify.notation.dimensions import dimension
from engverify.notation.numerals import figures

MAX_STRAYS = 3
MAX_STEPS_TRIED = 4
_DESIGNATION = re.compile(r"\b(?=\w*[A-Za-z])[A-Za-z]*\d[\dA-Za-z]*\b")
_TIME = dimension(second=1)
_CALENDAR_SECONDS = (60, 3600, 86400, 7 * 86400, 365 * 86400)
_DIGITS = re.compile(r"\d{1,9}")


def with_strays_explained(working: Bound, result: Number | None, site: Site) -> Bound:
    for stray in working.strays:
        if match := _in_another_unit(stray, result, site):
            working = working.with_match(stray, match)
        elif _converts_a_unit(stray, working, result, site.pool) or _is_a_calendar_span(stray, site.pool):
            working = working.with_conversion(stray)
        elif result and (as_rate := _with_its_whole_unit(stray, working, result, site)):
            working = as_rate
    if result is not None:
        working = _with_round_numbers_matched(working, result, site)
        working = _by_hidden_steps(working, result, site) or working
    sizes = list(_designated_sizes(site.pool)) if working.strays else []
    for stray in working.strays:
        if match := _as_size(stray, sizes):
            working = working.with_match(stray, match)
        elif match := evident_step(stray, [*sizes, *_parts_at_hand(site)]):
            working = working.with_match(stray, match)
            working.unconfirmed = [*working.unconfirmed, working.operands[-1].node]
    return working


def _with_round_numbers_matched(working: Bound, result: Number, site: Site) -> Bound:
    """The 8 of `π × 8²` is a radius for a 16 mm bar, though on its digits alone it is a coefficient."""
    pool, taken = site.pool, {operand.entry for operand in working.operands}
    unused = [entry for entry in pool.entries if entry not in taken and pool.is_live(entry) and any(entry.measure.dim)]
    candidate = working
    for number in (number for number in working.unmatched() if is_constant(number) and not number.unit):
        if match := next(_exact_forms(number, unused), None):
            candidate = candidate.with_match(number, match)
    if candidate is working or _has_right_dimensions(working, result, site):
        return working
    return candidate if _has_right_dimensions(candidate, result, site) else working


def _exact_forms(number: Number, entries: list[Entry]) -> Iterator[Operand]:
    for entry in entries:
        for _, gain, offset in forms_of_a_quantity(entry, sign=1):
            if math.isclose(gain * entry.number.value + offset, number.value):
                yield Operand(number, entry, gain, offset)


def _has_right_dimensions(working: Bound, result: Number, site: Site) -> bool:
    check = check_units(working, result, site)
    return check is not None and check.agreement.sides is not None


def _in_another_unit(stray: Number, result: Number | None, site: Site) -> Operand | None:
    """A known quantity, converted into a unit that the case uses elsewhere: 50 for 10 °C, beside others in °F."""
    if stray.unit:
        return None
    known = [entry.number for entry in site.pool.entries] + ([result] if result else [])
    for unit in dict.fromkeys(number.unit for number in known if number.unit):
        for match in best_matches(replace(stray, unit=unit), site.pool, site.place.sentence):
            if match.entry.number.unit and site.pool.is_live(match.entry):
                return replace(match, node=stray)
    return None


def _converts_a_unit(stray: Number, working: Bound, result: Number | None, pool: Pool) -> bool:
    """304.8 beside feet, or 0.293 beside Btu/h: the size of one of the working's units in another, or in SI."""
    if stray.unit or figures(stray.value, stray.step) < FIGURES_OF_A_ROUNDED_VALUE:
        return False
    written = [operand.entry.number for operand in working.operands] + ([result] if result else [])
    measures = [pool.units.measure(number.unit) for number in written if number.unit]
    factors = {measure.scale**power for measure in measures for power in (1, -1)}
    factors |= {one.scale / other.scale for one, other in permutations(measures, 2) if one.dim == other.dim}
    return any(rounds_to(factor * nearest_prefix(factor, stray.value), stray, exactly=True) for factor in factors)


def _is_a_calendar_span(stray: Number, pool: Pool) -> bool:
    """The 8,760 h of a year."""
    measure = pool.units.measure(stray.unit) if stray.unit else None
    if measure is None or measure.dim != _TIME or not constants.is_conversion(stray.value):
        return False
    return any(math.isclose(stray.value * measure.scale, span) for span in _CALENDAR_SECONDS)


def _with_its_whole_unit(stray: Number, working: Bound, result: Number, site: Site) -> Bound | None:
    """`3942 × $0.14` for a tariff of $0.14 per kWh, where the result's unit needs the whole rate."""
    if stray.unit is None:
        return None
    for entry in filter(site.pool.is_live, site.pool.entries):
        unit = entry.number.unit
        if unit and entry.number.value == stray.value and set(stray.unit.factors) < set(unit.factors):
            candidate = working.with_match(stray, Operand(replace(stray, unit=unit), entry))
            if (check := check_units(candidate, result, site)) and check.holds:
                return candidate
    return None


def _by_hidden_steps(working: Bound, result: Number, site: Site) -> Bound | None:
    """Many combinations of quantities give some number by chance, and few then give the result its units too."""
    if not 0 < len(working.strays) <= MAX_STRAYS:
        return None
    taken = {operand.entry for operand in working.operands}
    parts = [entry for entry in _parts_at_hand(site) if entry not in taken]
    options = [list(islice(possible_steps(stray, parts, site.pool), MAX_STEPS_TRIED)) for stray in working.strays]
    for steps in product(*options):
        candidate = working
        for stray, step in zip(working.strays, steps, strict=True):
            candidate = candidate.with_match(stray, step)
        if all(stray.unit for stray in working.strays):
            return candidate
        if (check := check_units(candidate, result, site)) and check.holds:
            return candidate
    return None


def _parts_at_hand(site: Site) -> list[Entry]:
    """What a step could be worked from. A limit is none of it until the conclusion has brought it up."""
    pool, cited = site.pool, site.place.sentence.cited
    limits = (each for each in pool.provisions if each.bound and each.item and each.item.number not in cited)
    unraised = {limit.entry for limit in limits} - pool.mentioned
    return [entry for entry in pool.entries if pool.is_live(entry) and entry.number.value and entry not in unraised]


def _designated_sizes(pool: Pool) -> Iterator[Entry]:
    """The 16 of "M16", and the 13 and 4 of "13S4P", where the question names such a part."""
    for sentence in pool.question:
        quantities = [mention.span for mention in sentence.mentions if mention.number]
        for name in _DESIGNATION.finditer(sentence.plain):
            if any(start <= name.start() < end for start, end in quantities):
                continue
            for digits in filter(int, _DIGITS.findall(name[0])):
                size = Number(name.span(), float(digits), 1.0)
                yield Entry(size, Origin.QUESTION, sentence.pin(name.span()), pool.units, sentence=sentence)


def _as_size(stray: Number, sizes: list[Entry]) -> Operand | None:
    """As named, or taken from millimetres to metres."""
    for size, gain in product(sizes, (1.0, 1e-3)):
        if rounds_to(size.number.value * gain, stray, exactly=True):
            return Operand(stray, size, gain)
    return None
