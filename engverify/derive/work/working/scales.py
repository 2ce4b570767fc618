"""Whether the gap between a computed and a written value has the size of a change of unit."""

from __future__ import annotations

import math

from engverify.derive.arithmetic.agreement import Agreement
from engverify.notation import constants

SMALLEST_CONVERSION = 1.6
"""Values closer than this differ by a slip, and not by a unit."""
_SMALLEST_FACTOR, _LARGEST_FACTOR = 0.1, 5.0
_LARGEST_POWER_OF_TEN = 12
_LARGEST_PREFIX = 1e13
_POWER_TOLERANCE = 0.01
_CONVERSION_TOLERANCE = 0.004
_PREFIX_TOLERANCE = 0.002


def is_plain_number(value: float) -> bool:
    """It has the size of a safety or correction factor, or is a textbook coefficient, and so hides no unit."""
    return _SMALLEST_FACTOR <= value <= _LARGEST_FACTOR or constants.is_structural(value)


def is_power_of_1000(ratio: float) -> bool:
    exponent = math.log10(abs(ratio)) / 3
    return round(exponent) != 0 and abs(exponent - round(exponent)) < _PREFIX_TOLERANCE


def nearest_prefix(value: float, target: float) -> float:
    """The power of 1,000 that brings the value closest to the target."""
    ratio = abs(target / value) if value else 0.0
    if not 1 / _LARGEST_PREFIX <= ratio <= _LARGEST_PREFIX:
        return 1.0
    return float(1000.0 ** round(math.log10(ratio) / 3))


def is_prefix_apart(agreement: Agreement) -> bool:
    return is_power_of_1000(_ratio(agreement))


def is_conversion_apart(agreement: Agreement) -> bool:
    """The digits are right, and a conversion between the working and its result is not shown."""
    if agreement.sides is None:
        return True
    ratio = _ratio(agreement)
    mantissas = (ratio / 10**power for power in range(_LARGEST_POWER_OF_TEN + 1))
    return ratio > SMALLEST_CONVERSION and any(
        abs(mantissa - 1) < _POWER_TOLERANCE or constants.is_listed("conversions", mantissa, _CONVERSION_TOLERANCE)
        for mantissa in mantissas
    )


def may_be_off_by_units(agreement: Agreement) -> bool:
    return agreement.sides is None or _ratio(agreement) >= SMALLEST_CONVERSION


def _ratio(agreement: Agreement) -> float:
    """The larger side over the smaller."""
    sides = agreement.sides
    if not (sides and sides.written and sides.computed):
        return 1.0
    return max(abs(sides.computed / sides.written), abs(sides.written / sides.computed))
