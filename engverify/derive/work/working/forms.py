"""The forms in which a known quantity is entered in working: 250 mm as 0.25, 15% as 1.15, a diameter halved."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Pool
from engverify.model.expressions import Number, Unit
from engverify.notation import constants
from engverify.notation.dimensions import CYCLE, GAIN, LENGTH, METRE, RADIAN, TURN, dimension
from engverify.notation.numerals import figures
from engverify.notation.units import Measure

MAX_UNIT_CHANGES = 40
_HALVED = (METRE, RADIAN)
"""A diameter is entered as its radius, and an angle as its half."""
_TIME_UNITS = (1e-3, 1, 60, 3600, 86_400, 31_536_000)
_PER_CENT = 0.01
_REACH = 1e-5
_DECIBELS_PER_DECADE = (10, 20)
_NEAR_PREFIXES = tuple(1000.0**power for power in range(-2, 3))
_ALL_PREFIXES = tuple(1000.0**power for power in range(-4, 5))
_UNSTATED_PREFIXES = (1e3, 1e-3, 1e6, 1e-6)


class Change(IntEnum):
    """Likeliest first."""

    NONE = 0
    CONVERTED = 1
    ADAPTED = 2
    FAR_FETCHED = 3


class Form(NamedTuple):
    """The number in the working is `gain × entry + offset`."""

    change: Change
    gain: float
    offset: float = 0.0


def is_constant(number: Number) -> bool:
    """A number that working may use without a source."""
    value = number.value
    if constants.is_customary(value):
        return True
    if number.unit:
        is_conversion = len(number.unit.factors) > 1 and constants.is_conversion(value)
        return value in (0, 1) or is_conversion or (value == 100 and number.unit.text == "%")
    is_exact = not number.step or number.step >= 1 or value in (0, 1, 0.5, 0.25)
    return (constants.is_structural(value) and is_exact) or constants.is_conversion(value)


def forms_of(entry: Entry, number: Number, pool: Pool) -> Iterator[Form]:
    sign = -1.0 if entry.number.value * number.value < 0 else 1.0
    if number.unit:
        yield from _with_a_unit(entry, number, sign)
        return
    yield Form(Change.NONE, sign)
    if not pool.is_case and entry.origin is not Origin.RESULT and is_constant(number):
        return
    if any(entry.measure.dim):
        yield from forms_of_a_quantity(entry, sign, is_round=_is_round(number))
        return
    yield from _of_a_ratio(entry, sign)
    if _may_lack_its_unit(entry, pool) and not _is_round(number):
        yield from (Form(Change.ADAPTED, prefix) for prefix in _UNSTATED_PREFIXES)


def is_out_of_reach(entry: Entry, number: Number) -> bool:
    """No form of a plain quantity gives this bare number. A long case asks that of nearly every pair."""
    gains = _plain_gains(entry.number.unit, entry.measure) if entry.number.unit and not number.unit else ()
    size = abs(number.value)
    for value in filter(None, {abs(entry.number.value), abs(entry.value())}) if gains else ():
        nearest = bisect_left(gains, (size * (1 - _REACH) - number.step) / value)
        if nearest < len(gains) and gains[nearest] * value <= size * (1 + _REACH) + number.step:
            return False
    return bool(gains and entry.number.value)


@lru_cache(maxsize=1024)
def _plain_gains(unit: Unit, measure: Measure) -> tuple[float, ...]:
    """In order. There are none where some form has an offset."""
    forms = (Form(Change.NONE, 1.0), *_forms_in(unit, measure, 1.0, False))
    is_plain = any(measure.dim) and not any(form.offset for form in forms)
    return tuple(sorted(form.gain for form in forms)) if is_plain else ()


def _with_a_unit(entry: Entry, number: Number, sign: float) -> Iterator[Form]:
    if entry.number.unit and not alike(entry.number, number, entry.units):
        return
    zero, one = (_converted(value, entry, number) for value in (0.0, 1.0))
    gain, measure = one - zero, entry.measure
    yield Form(Change.NONE if gain == 1 else Change.CONVERTED, sign * gain, zero)
    if entry.number.unit is None:
        yield Form(Change.CONVERTED, sign)
    elif measure.dim in _HALVED:
        yield Form(Change.ADAPTED, gain / 2)
    elif measure.datum and zero == 0:
        yield Form(Change.ADAPTED, gain, measure.datum / measure.scale * gain)


def _converted(value: float, entry: Entry, target: Number) -> float:
    return replace(entry, number=replace(entry.number, value=value)).value_in(target, as_written=True)


def _of_a_ratio(entry: Entry, sign: float) -> Iterator[Form]:
    """15% as 0.15, 1.15, 0.85 or 85; 0.15 as 15; and 1.35 as the 0.35 of n − 1."""
    fraction = entry.measure.scale
    if fraction == 1 and entry.symbol and 1 < entry.number.value < 2:
        yield Form(Change.ADAPTED, 1.0, -1.0)
    if fraction != 1:
        yield Form(Change.CONVERTED, sign * fraction)
    if fraction != 1 or 0 < entry.number.value < 1:
        yield Form(Change.ADAPTED, fraction, 1.0)
        yield Form(Change.ADAPTED, -fraction, 1.0)
        yield Form(Change.ADAPTED, -1.0, 100.0) if fraction == _PER_CENT else Form(Change.ADAPTED, 100.0)


def forms_of_a_quantity(entry: Entry, sign: float, *, is_round: bool = False) -> Iterator[Form]:
    """Its changed forms. A round number takes only those in SI units."""
    return iter(_forms_in(entry.number.unit, entry.measure, sign, is_round))


@lru_cache(maxsize=1024)
def _forms_in(unit: Unit | None, measure: Measure, sign: float, is_round: bool) -> tuple[Form, ...]:
    return tuple(_changed_forms(unit, measure, sign, is_round))


def _changed_forms(unit: Unit | None, measure: Measure, sign: float, is_round: bool) -> Iterator[Form]:
    if unit and ("%", 1) in unit.factors:  # 1.5% a year as 0.015, 1.015 or 0.985.
        yield from (
            Form(Change.CONVERTED, sign * _PER_CENT),
            Form(Change.ADAPTED, _PER_CENT, 1.0),
            Form(Change.ADAPTED, -_PER_CENT, 1.0),
        )
    if measure.dim[GAIN] and not is_round:
        yield from (Form(Change.ADAPTED, sign / per_decade) for per_decade in _DECIBELS_PER_DECADE)
    for gain in _unit_changes(unit, measure) if unit else ():
        if not is_round or gain == measure.scale:
            yield Form(Change.FAR_FETCHED if _changes_twice(gain, measure) else Change.CONVERTED, sign * gain)
    if measure.datum:
        for gain in {1.0, measure.scale, measure.scale / 1000}:
            yield Form(Change.CONVERTED, gain, measure.datum / measure.scale * gain)
    if measure.dim in _HALVED and not is_round:
        yield from (Form(Change.ADAPTED, gain / 2) for gain in (1.0, measure.scale))


def _changes_twice(gain: float, measure: Measure) -> bool:
    """A span of time, turned into another unit and then given a prefix: 30 days as 0.0005."""
    is_span = measure.dim == dimension(second=1)
    return is_span and not constants.is_power_of_ten(gain) and not _is_plain_time_ratio(gain, measure)


def _is_plain_time_ratio(gain: float, measure: Measure) -> bool:
    return any(math.isclose(measure.scale / gain, seconds, rel_tol=1e-3) for seconds in _TIME_UNITS)


def _is_round(number: Number) -> bool:
    """A 2 or a 1000 is some quantity in some unit by chance alone."""
    is_plain = figures(number.value, number.step) < 2 or constants.is_power_of_ten(number.value)
    return is_constant(number) and number.value >= 1 and is_plain


def _may_lack_its_unit(entry: Entry, pool: Pool) -> bool:
    """A bare result, or a table's cell whose column head was not understood."""
    provision = pool.provision_of.get(entry)
    return entry.number.unit is None and bool(entry.recipe or (provision and provision.row))


def _unit_changes(unit: Unit, measure: Measure) -> set[float]:
    bases = {1.0, measure.scale}
    for spelling, power in unit.factors:
        if len(bases) < MAX_UNIT_CHANGES:
            bases |= {base * ratio**power for base in bases for ratio in constants.unit_ratios(spelling)}
    if any(measure.dim[TURN : CYCLE + 1]):
        bases.add(measure.scale * math.tau)
    is_power_of_a_length = len(unit.factors) == 1 and unit.text.endswith(("m", "2", "3", "4"))
    in_centimetres = {measure.scale * 100 ** measure.dim[LENGTH]} if is_power_of_a_length else set()
    if measure.dim[LENGTH] > 1:
        bases |= in_centimetres  # Section tables are in thousands of them, too.
    return {
        base * prefix for base in bases for prefix in (_ALL_PREFIXES if base in (1, measure.scale) else _NEAR_PREFIXES)
    }.union(in_centimetres) - {1.0}
