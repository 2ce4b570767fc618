"""Changes of unit that working makes without a listed constant or a line of their own."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations, product

from engverify.derive.work.facts.entries import Entry, Operand
from engverify.derive.work.facts.pool import Pool, rounds_to
from engverify.derive.work.working.operands import FIGURES_OF_A_ROUNDED_VALUE, Bound, best_matches
from engverify.derive.work.working.scales import nearest_prefix
from engverify.derive.work.working.steps import Site
from engverify.model.expressions import Number
from engverify.notation import constants
from engverify.notation.dimensions import LENGTH, MASS, TIME, dimension
from engverify.notation.numerals import figures

_SECOND = dimension(second=1)
_DAY = 86_400
_CLOCK_SECONDS = (1, 60, 3600, _DAY)
_CALENDAR_SECONDS = (*_CLOCK_SECONDS, 7 * _DAY, 365 * _DAY, 365.25 * _DAY)
_CALENDAR_RATIOS = {longer / shorter for longer, shorter in product(_CALENDAR_SECONDS, _CLOCK_SECONDS)}
_FOOT, _INCH, _POUND_FORCE = 0.3048, 0.0254, 4.4482216


def in_another_unit(stray: Number, result: Number | None, site: Site) -> Operand | None:
    """A known quantity in a unit that the case uses elsewhere, or in feet, inches and pounds."""
    if stray.unit:
        return None
    pool = site.pool
    known = [entry.number for entry in pool.entries] + ([result] if result else [])
    for unit in dict.fromkeys(number.unit for number in known if number.unit):
        for match in best_matches(replace(stray, unit=unit), pool, site.place.sentence):
            if match.entry.number.unit and pool.is_live(match.entry):
                return replace(match, node=stray)
    for entry in filter(pool.is_live, pool.entries) if _is_precise(stray) else ():
        for gain in _customary_gains(entry):
            if rounds_to(gain * entry.number.value, stray, exactly=True):
                return Operand(stray, entry, gain)
    return None


def _customary_gains(entry: Entry) -> Iterator[float]:
    """500 gpm as 1.114 ft³/s. A quantity in metric units stays metric."""
    scale, dim = entry.measure.scale, entry.measure.dim
    is_metric = any(constants.is_power_of_ten(scale * span ** -dim[TIME]) for span in _CLOCK_SECONDS)
    if is_metric or not dim[LENGTH] or any(dim[TIME + 1 :]):
        return
    for length in (_FOOT, _INCH):
        mass = _POUND_FORCE / length
        yield scale / (mass ** dim[MASS] * length ** dim[LENGTH])


def converts_a_unit(stray: Number, working: Bound, result: Number | None, pool: Pool) -> bool:
    """304.8 beside feet, or 0.293 beside Btu/h: the size of one of the working's units in another, or in SI."""
    if stray.unit:
        return _is_a_calendar_span(stray, pool) or _equals_one(stray, pool)
    if not _is_precise(stray):
        return False
    if stray.value in _CALENDAR_RATIOS:
        return True
    written = [operand.entry.number for operand in working.operands] + ([result] if result else [])
    measures = [pool.units.measure(number.unit) for number in written if number.unit]
    factors = {measure.scale**power for measure in measures for power in (1, -1)}
    factors |= {one.scale / other.scale for one, other in permutations(measures, 2) if one.dim == other.dim}
    factors = {factor * nearest_prefix(factor, stray.value) for factor in factors}
    return any(rounds_to(factor, stray, exactly=True) for factor in factors)


def _is_precise(number: Number) -> bool:
    return figures(number.value, number.step) >= FIGURES_OF_A_ROUNDED_VALUE


def _is_a_calendar_span(stray: Number, pool: Pool) -> bool:
    """The 8,760 h of a year."""
    measure = pool.units.measure(stray.unit) if stray.unit else None
    if measure is None or measure.dim != _SECOND:
        return False
    return any(math.isclose(stray.value * measure.scale, span) for span in _CALENDAR_SECONDS)


def _equals_one(stray: Number, pool: Pool) -> bool:
    """As 14.504 psi/bar does."""
    measure = pool.units.measure(stray.unit) if stray.unit and len(stray.unit.factors) > 1 else None
    return measure is not None and not any(measure.dim) and rounds_to(1 / measure.scale, stray, exactly=True)
