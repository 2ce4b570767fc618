"""What unit a plain number may be in. A bare factor may be a coefficient or a conversion, so there are several."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache

from engverify.derive.program.trace import Node, Raw
from engverify.model.expressions import Unit
from engverify.notation import constants
from engverify.notation.dimensions import (
    ANGLE,
    BASES,
    CYCLE,
    DECIBEL,
    GAIN,
    KELVIN,
    MASS,
    NONE,
    TURN,
    Dimension,
    combine,
    compatible,
    dimension,
)
from engverify.notation.readings import explore
from engverify.notation.units import UnitSystem

TOLERANCE = 0.006
"""How far a typed conversion, such as 0.746 or 2.2, may be from the exact one."""
_MOST_OPTIONS = 256
_NEVER_CONVERT = (0, 0.25, 0.5, 1, 2, 4)
_FOLDED_IN = (2, 4, 8)
_COEFFICIENTS = (0.05, 10.0)
_ALSO_LENGTHS = (0.1, 0.25, 0.75, 1.0, 1.5)
"""Usual coefficients, but a strip may be 1.0 m wide."""
_LARGEST_SCALE = 1e200

Option = tuple[Dimension, float]
"""A dimension, and the size in SI units of one of this number."""


class Doubt(IntEnum):
    """What might be hiding a unit from us."""

    NONE = 0
    COEFFICIENT = 1
    """A literal such as 0.85, which could also be a length."""
    UNLABELLED = 2
    """A variable with no label, taken as a pure number."""
    FITTED = 3
    """A literal such as 10.44 or 4700, which probably has units of its own."""


@dataclass(frozen=True, slots=True)
class Estimate:
    options: frozenset[Option]
    doubt: Doubt = Doubt.NONE
    is_bare: bool = False
    """No labelled value went into it."""
    is_empirical: bool = False
    is_reading: bool = False
    """On the Celsius or Fahrenheit scale, whose zero is not absolute."""
    unit: Unit | None = None
    """As labelled, while nothing has been done to it."""
    plain: Option = (NONE, 1.0)
    """The option that takes every bare factor as a coefficient."""


def single(dim: Dimension, scale: float = 1.0, doubt: Doubt = Doubt.NONE) -> Estimate:
    return Estimate(frozenset({(dim, scale)}), doubt, plain=(dim, scale))


@lru_cache(maxsize=1024)
def of_unit(unit: Unit, units: UnitSystem) -> Estimate:
    measures = [measure for _, measure in explore(lambda reading: units.measure(unit, reading))]
    if unit.text.startswith("dB"):
        return _of_level(unit, measures[0].dim, measures[0].scale)
    options = frozenset((measure.dim, measure.scale) for measure in measures)
    is_reading = any(measure.dim == KELVIN and measure.datum for measure in measures)
    return Estimate(options, is_reading=is_reading, unit=unit, plain=(measures[0].dim, measures[0].scale))


def _of_level(unit: Unit, dim: Dimension, scale: float) -> Estimate:
    """Gains and levels are logarithms, and are added freely. Only in dB/km and its like does the rest count."""
    rate = (combine(dim, DECIBEL, -1), scale) if dim[GAIN] else (NONE, 1.0)
    return Estimate(frozenset({rate, (NONE, 1.0)}), unit=unit, plain=rate)


def carries_units(node: Node) -> bool:
    """A quantity or a unit."""
    return hasattr(node.value, "dimensionality")


def of_quantity(node: Node) -> Estimate:
    return _of_pint_unit(getattr(node.value, "units", node.value))


@lru_cache(maxsize=1024)
def _of_pint_unit(unit: Raw) -> Estimate:
    zero, one = (unit._REGISTRY.Quantity(magnitude, unit).to_base_units() for magnitude in (0.0, 1.0))
    dim = dimension(**{name: float(power) for name, power in one.unit_items() if name in BASES})
    estimate = single(dim, float(one.magnitude - zero.magnitude))
    return replace(estimate, is_reading=bool(zero.magnitude) and dim == KELVIN, unit=Unit(f"{unit:~P}", ()))


@lru_cache(maxsize=4096, typed=True)
def of_literal(value: float, units: UnitSystem) -> Estimate:
    size = abs(value)
    options = {(NONE, 1.0)} | (set() if size in _NEVER_CONVERT else {(NONE, 1 / size)})
    options |= {option for unit in constants.customary_units(size) for option in of_unit(unit, units).options}
    # The 2000 of `d / 2000` is a half and a conversion.
    options |= {(NONE, part / size) for part in _FOLDED_IN if _is_thousands(size / part)}
    if constants.is_pi(size):
        options |= {(NONE, 1 / math.pi), (NONE, 1 / math.tau)}
    return Estimate(frozenset(options), _doubt_of(value), is_bare=True)


def _is_thousands(size: float) -> bool:
    return size in (1e3, 1e6, 1e9)


def _doubt_of(value: float) -> Doubt:
    size = abs(value)
    if isinstance(value, float) and size in _ALSO_LENGTHS:
        return Doubt.COEFFICIENT
    kinds = (constants.is_structural, constants.is_conversion, constants.is_pi, constants.is_customary)
    if any(is_of_kind(size) for is_of_kind in kinds):
        return Doubt.NONE
    return Doubt.COEFFICIENT if _COEFFICIENTS[0] <= size <= _COEFFICIENTS[1] else Doubt.FITTED


def derived(options: Iterable[Option], plain: Option, *parts: Estimate) -> Estimate | None:
    kept = frozenset(
        (dim, float(f"{scale:.9g}")) for dim, scale in options if 1 / _LARGEST_SCALE < scale < _LARGEST_SCALE
    )
    if not kept or len(kept) > _MOST_OPTIONS:
        return None
    doubt, is_empirical = max(part.doubt for part in parts), any(part.is_empirical for part in parts)
    return Estimate(kept, doubt, all(part.is_bare for part in parts), is_empirical, plain=plain)


def product(left: Estimate, right: Estimate, power: int) -> Estimate | None:
    def times(first: Option, second: Option) -> Option:
        return combine(first[0], second[0], power), first[1] * second[1] ** power

    options = (times(first, second) for first in left.options for second in right.options)
    return derived(options, times(left.plain, right.plain), left, right)


def raised(base: Estimate, power: float) -> Estimate | None:
    def lift(option: Option) -> Option:
        largest = math.log(_LARGEST_SCALE) + 1
        return combine(NONE, option[0], power), math.exp(max(-largest, min(largest, math.log(option[1]) * power)))

    return derived(map(lift, base.options), lift(base.plain), base)


def ratios(computed: Option, wanted: Option) -> list[float]:
    """What the number must be multiplied by to be in the wanted unit; empty where the dimensions differ."""
    (dim, scale), (goal, goal_scale) = computed, wanted
    if not compatible(dim, goal):
        return []
    turns = dim[TURN] + dim[CYCLE] - goal[TURN] - goal[CYCLE]
    # A turn is 2π against a torque or rad/s; against a length or a count it may be either.
    is_angular = (dim[TURN] > 0 and dim[MASS] > 0) or (goal[ANGLE] > 0 and not dim[ANGLE])
    factors = (1.0,) if not turns else (math.tau**turns,) if is_angular else (1.0, math.tau**turns)
    return [scale * factor / goal_scale for factor in factors]


def is_unity(ratio: float) -> bool:
    return abs(ratio - 1) <= TOLERANCE


def in_common(first: Estimate, second: Estimate) -> list[Option]:
    """The second's options that the first can be in."""
    return [b for b in second.options if any(is_unity(ratio) for a in first.options for ratio in ratios(a, b))]


def shortfall(computed: Estimate, wanted: Estimate) -> float | None:
    """The missing factor, preferring a round one; None where the dimensions differ."""
    found = [ratio for a in computed.options for b in wanted.options for ratio in ratios(a, b)]
    as_written = [ratio for b in wanted.options for ratio in ratios(computed.plain, b)]
    likeliest = [ratio for ratio in found if is_round(ratio)] or [ratio for ratio in found if ratio in as_written]
    return min(likeliest or found, key=lambda ratio: abs(math.log(ratio)), default=None)


def is_round(ratio: float) -> bool:
    exponent = math.log10(ratio)
    return abs(exponent - round(exponent)) < 1e-6
