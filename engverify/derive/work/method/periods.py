"""An amount whose period is only in words ("the daily volume is 900 L"), turned into a rate by the wrong factor."""

from __future__ import annotations

import math
from collections.abc import Iterator

from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.method.words import period_in_words
from engverify.derive.work.records import Misentry
from engverify.model.expressions import Binary, Number, Unit
from engverify.notation.dimensions import combine, dimension

_TIME = dimension(second=1)
# Smaller numbers, such as 7 or 12, may be the hours of a working day.
_CLOCK_FACTORS = {24, 60, 365, 1440, 3600, 8760, 86400}
_ROUNDING = 0.05


def wrong_periods(steps: list[WrittenStep]) -> Iterator[Misentry]:
    for step in filter(_divides_by_a_clock_factor, steps):
        amount, rate = step.recipe.operands[0].entry, step.worked
        period = period_in_words(amount)
        if period and rate.value() and combine(rate.measure.dim, _TIME, 1) == amount.measure.dim:
            seconds = step.pool.units.measure(Unit(period, ((period, 1),))).scale
            implied = amount.value() * amount.measure.scale / (rate.value() * rate.measure.scale)
            if not math.isclose(implied, seconds, rel_tol=_ROUNDING):
                yield Misentry(step.place, f"{amount} per {period} is not {rate}", amount)


def _divides_by_a_clock_factor(step: WrittenStep) -> bool:
    """A stated running time that has such digits is no conversion."""
    match step.tree:
        case Binary(_, "/", Number() as amount, Number(unit=None) as factor) if step.operand(amount):
            is_stated = any(entry.measure.dim == _TIME or not entry.number.unit for entry in step.meanings(factor))
            return factor.value in _CLOCK_FACTORS and not is_stated
    return False
