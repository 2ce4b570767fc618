"""A computed quantity, and how sums treat temperatures, gauge pressures and decibels."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from engverify.notation.dimensions import DECIBEL, KELVIN, NONE, Dimension, compatible, is_pure, physical, si_unit

COLDEST_ABSOLUTE = 200.0
"""Kelvins at or above this, beside a Celsius reading, are a temperature and not a difference."""


class DimensionMismatch(Exception):
    """Under this reading the dimensions cannot agree."""


class Undefined(Exception):
    """The arithmetic has no real value, such as a division by zero."""


@dataclass(frozen=True, slots=True)
class Value:
    si: float
    """In SI units, from the scale's own zero: 20 °C is 20."""
    dim: Dimension = NONE
    scale: float = 1.0
    """The size of the unit that the operands were written in."""
    slack: float = 0.0
    bare: bool = False
    """No operand had a unit."""
    datum: float | None = None
    readings: float = 0.0
    """How many times the datum is counted: 2 for 20 °C + 30 °C, and 1 again for their mean."""
    scaled: bool = False
    difference: bool = False
    per_decade: float = 0.0

    @property
    def as_written(self) -> float:
        return self.si / self.scale

    @property
    def unit_name(self) -> str:
        return si_unit(self.dim) or "a pure number"

    def absolute(self) -> Value:
        return replace(self, si=self.si + (self.datum or 0.0), datum=None, readings=0.0)

    def relative(self) -> Value:
        return self if self.datum is None else replace(self, datum=None, readings=0.0, difference=True)

    def in_unit_of(self, other: Value) -> Value:
        """A bare number given the other's unit."""
        dim = DECIBEL if other.per_decade else other.dim
        return Value(self.si * other.scale, dim, other.scale, self.slack * other.scale)


def add(left: Value, right: Value, sign: int) -> Value:
    if left.bare != right.bare:
        other = right if left.bare else left
        if not is_pure(other.dim) or (any(other.dim) and other.scale != 1):
            left, right = (left.in_unit_of(right), right) if left.bare else (left, right.in_unit_of(left))
    if left.per_decade or right.per_decade:
        return _add_levels(left, right, sign)
    if not compatible(left.dim, right.dim):
        verb = f"adds {right.unit_name} to" if sign > 0 else f"subtracts {right.unit_name} from"
        raise DimensionMismatch(f"it {verb} {left.unit_name}")
    total = Value(left.si + sign * right.si, left.dim, left.scale, left.slack + right.slack, left.bare and right.bare)
    if left.datum is not None or right.datum is not None:
        return _add_readings(total, left, right, sign)
    if left.dim == KELVIN:
        both_absolute = min(left.si, right.si) >= COLDEST_ABSOLUTE and sign < 0
        return replace(total, difference=both_absolute or (left.difference and right.difference))
    return total


def _add_readings(total: Value, left: Value, right: Value, sign: int) -> Value:
    if left.datum is not None and right.datum is not None:
        if sign < 0 and left.readings == right.readings:
            return replace(total, si=total.si + (left.datum - right.datum) * left.readings, difference=True)
        if left.dim != KELVIN and left.datum != right.datum:
            return replace(total, datum=0.0, readings=1.0) if sign > 0 else total
        return replace(total, datum=left.datum, readings=left.readings + sign * right.readings)
    reading, other = (left, right) if left.datum is not None else (right, left)
    assert reading.datum is not None
    if (
        reading.datum
        and sign > 0
        and math.isclose(other.si, reading.datum, rel_tol=0.002 if left.dim == KELVIN else 0.015)
    ):
        # The author added the offset by hand.
        return total if left.dim == KELVIN else replace(total, datum=0.0, readings=1.0)
    if left.dim == KELVIN and other.si >= COLDEST_ABSOLUTE and not other.difference and sign < 0:
        return replace(total, si=left.absolute().si - right.absolute().si, difference=True)
    if sign < 0 and (reading is right or not reading.datum):
        return total
    return replace(total, datum=reading.datum, readings=reading.readings, scale=reading.scale)


def _add_levels(left: Value, right: Value, sign: int) -> Value:
    slack = left.slack + right.slack
    if left.per_decade and right.per_decade and left.dim == right.dim:
        first, second = left.absolute().si, right.absolute().si
        if sign < 0:
            return Value(first - second, DECIBEL, slack=slack)
        total = 10 * math.log10(10 ** (first / 10) + 10 ** (second / 10))
        return replace(left, si=total - (left.datum or 0.0), slack=slack)
    level, gain = (left, right) if left.per_decade else (right, left)
    if physical(gain.dim) not in (physical(DECIBEL), physical(NONE)):
        raise DimensionMismatch(f"it adds {gain.unit_name} to a level in decibels")
    return replace(level, si=left.si + sign * right.si, slack=slack)
