"""Sets a claimed figure against a source's, in whatever units each is written."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

from engverify.derive.arithmetic.agreement import agree
from engverify.derive.citing.figures import Figure
from engverify.model.errors import InputError
from engverify.model.expressions import Number
from engverify.notation.numerals import figures as count_figures
from engverify.notation.units import UnitSystem

COARSEST_CONVERSION = 0.025
"""However few its digits, a converted value is no further than this from the source's: 42 in is not 1 m."""
_FEWEST_FIGURES_TO_ROUND = 3
_NOISE = 1e-7
_PER_CENT = 0.0100001


@dataclass(frozen=True, slots=True)
class Pair:
    """Both in the claim's unit."""

    claimed: float
    stated: float
    rounds_to: bool
    is_converted: bool

    @property
    def is_exact(self) -> bool:
        return math.isclose(self.claimed, self.stated, rel_tol=_NOISE)


@lru_cache(maxsize=8192)
def paired(claimed: Number, stated: Number, units: UnitSystem) -> Pair | None:
    """None where they are not the same kind of quantity."""
    if not claimed.unit and not stated.unit:
        rounds = abs(claimed.value - stated.value) <= claimed.step / 2 * (1 + _NOISE)
        return Pair(claimed.value, stated.value, rounds, False)
    if not claimed.unit or not stated.unit:
        scales = [_share(number, units) for number in (claimed, stated)]
        if not all(scales):
            return None
        value = stated.value * scales[1] / scales[0]
        return Pair(claimed.value, value, abs(claimed.value - value) <= claimed.step / 2, True)
    if _is_share_against_other(claimed, stated, units):
        return None
    try:
        agreement = agree(stated, claimed, units)
    except InputError:
        return None
    if not (sides := agreement.sides):
        return None
    is_converted = not math.isclose(sides.computed, stated.value, rel_tol=_NOISE)
    return Pair(sides.written, sides.computed, agreement.fit.holds, is_converted)


def _is_share_against_other(first: Number, second: Number, units: UnitSystem) -> bool:
    """An angle has no dimension either, and is no percentage."""
    is_simple = all(each.unit and len(each.unit.factors) == 1 for each in (first, second))
    return is_simple and bool(_share(first, units)) != bool(_share(second, units))


def _share(number: Number, units: UnitSystem) -> float:
    """The size of the unit of a bare number, a percentage or parts per million; 0 for any other."""
    if number.unit is None:
        return 1.0
    measure = units.measure(number.unit)
    return (
        measure.scale if measure.scale <= _PER_CENT and not any(measure.dim) and len(number.unit.factors) == 1 else 0.0
    )


def pairs(claimed: Figure, stated: Figure, units: UnitSystem) -> list[Pair]:
    """Those that need no conversion come first."""
    if claimed.is_year != stated.is_year:
        return []
    found = (paired(ours, theirs, units) for ours in claimed.numbers for theirs in stated.numbers)
    return sorted(filter(None, found), key=lambda pair: pair.is_converted)


def is_same(pair: Pair, claimed: Number, *, roughly: bool = False) -> bool:
    if pair.is_exact:
        return True
    is_close = math.isclose(pair.claimed, pair.stated, rel_tol=COARSEST_CONVERSION)
    may_round = pair.is_converted or roughly or count_figures(claimed.value, claimed.step) >= _FEWEST_FIGURES_TO_ROUND
    return pair.rounds_to and is_close and may_round


def same_value(claimed: Figure, stated: Figure, units: UnitSystem, *, roughly: bool = False) -> bool:
    """Each number that the claim gives, "42 in (1.1 m)", is one that the source gives."""

    def is_stated(number: Number) -> bool:
        found = [pair for theirs in stated.numbers if (pair := paired(number, theirs, units))]
        return any(is_same(pair, number, roughly=roughly) for pair in found)

    comparable = [ours for ours in claimed.numbers if any(paired(ours, theirs, units) for theirs in stated.numbers)]
    return bool(comparable) and all(map(is_stated, comparable))


def same_number(claimed: Number | None, stated: Number | None, units: UnitSystem) -> bool:
    pair = paired(claimed, stated, units) if claimed and stated else None
    return bool(claimed and pair and is_same(pair, claimed))


def admits(stated: Figure, value: Figure, units: UnitSystem, bound: str = "") -> bool | None:
    """Whether the value lies within the source's limit, range or tolerance. None where it sets none."""
    if not (found := pairs(value, stated, units)):
        return None
    pair = found[0]
    if stated.tolerance:
        return abs(pair.claimed - pair.stated) <= _half_band(stated.tolerance, pair, value, units) * (1 + _NOISE)
    if stated.upper:
        top = paired(value.number, stated.upper, units) or pair
        return _holds(pair, "≥") and _holds(top, "≤")
    bound = stated.bound or bound
    return _holds(pair, bound) if bound else None


def _half_band(tolerance: Number, pair: Pair, value: Figure, units: UnitSystem) -> float:
    if tolerance.unit and _share(tolerance, units) and not _share(value.number, units):
        return abs(pair.stated) * tolerance.value / 100
    band = paired(value.number, tolerance, units)
    zero = paired(value.number, Number(tolerance.span, 0.0, unit=tolerance.unit), units)
    return abs(band.stated - zero.stated) if band and zero else tolerance.value


def _holds(pair: Pair, bound: str) -> bool:
    if pair.is_exact:
        return bound in "≤≥"
    return (pair.claimed < pair.stated) == (bound in "≤<")


def direction(bound: str) -> int:
    """1 for a floor, -1 for a ceiling."""
    return 0 if not bound else 1 if bound in "≥>" else -1
