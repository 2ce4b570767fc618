"""Sets a number that the text writes against a value of the code, in whichever unit each is."""

from __future__ import annotations

import math

from engverify.derive.audit.nodes import scalar
from engverify.derive.audit.study import Study
from engverify.derive.audit.units import estimates
from engverify.derive.program.trace import Node
from engverify.derive.work.facts.pool import rounds_to
from engverify.model.expressions import Number, literal
from engverify.model.pins import Text
from engverify.notation.dimensions import KELVIN, is_pure
from engverify.notation.numerals import figures
from engverify.notation.plain import plain
from engverify.notation.runs import find_runs

_CARRIED_ROUNDING = 0.005
_ROUGH = 0.06
"""How far "about 50" may be from the value."""
_MOST_FIGURES_OF_A_ROUND_NUMBER = 3
_LONGEST_TABLE_CELL = 200
_TEMPERATURE_SCALES = {"K": (1.0, 0.0), "C": (1.0, 273.15), "R": (1.8, 0.0), "F": (1.8, 459.67)}
"""Degrees in one kelvin, and how many of them the zero lies above absolute zero."""


def number_in(cell: Text, study: Study) -> Number | None:
    """The one number in a table's cell."""
    runs = find_runs(plain(cell.content[:_LONGEST_TABLE_CELL]).text, study.vocabulary)
    chain = runs[0].chain if len(runs) == 1 else None
    return literal(chain.links[0]) if chain and len(chain.links) == 1 else None


def in_unit_of(node: Node, number: Number, study: Study) -> list[float]:
    """Its value in the number's unit, for each unit that it may be in, likeliest first; empty for another kind."""
    value, estimate = scalar(node), study.known_unit(node)
    if value is None:
        return []
    if number.unit is None or estimate is None:
        return [value]
    wanted = estimates.of_unit(number.unit, study.units)
    if estimate.plain[0] == KELVIN == wanted.plain[0]:
        return _as_temperature(value, estimate, wanted)
    options = sorted(estimate.options, key=lambda option: (option != estimate.plain, option))
    return [value * ratio for own in options for goal in wanted.options for ratio in estimates.ratios(own, goal)]


def _as_temperature(value: float, own: estimates.Estimate, wanted: estimates.Estimate) -> list[float]:
    """As a reading and as a difference."""

    def scale_of(estimate: estimates.Estimate) -> tuple[float, float]:
        is_metric = estimates.is_unity(estimate.plain[1])
        return _TEMPERATURE_SCALES[("KC" if is_metric else "RF")[estimate.is_reading]]

    (size, zero), (goal_size, goal_zero) = scale_of(own), scale_of(wanted)
    both = [(value + zero) / size * goal_size - goal_zero, value / size * goal_size]
    return both if own.is_reading == wanted.is_reading or both[0] * value > 0 else both[::-1]


def is_of_kind(node: Node, number: Number, study: Study) -> bool:
    estimate = study.known_unit(node)
    if number.unit is None:
        return estimate is None or is_pure(estimate.plain[0])
    return estimate is not None and bool(in_unit_of(node, number, study))


def agrees(node: Node, number: Number, study: Study, *, roughly: bool = False) -> bool:
    """Whatever its sign, and to within what a saved output's rounding leaves open."""
    values = in_unit_of(node, number, study)
    if number.unit and number.unit.text == "%":
        values += [100 * value for value in values]
    carried = node.error / abs(scalar(node) or 1.0)
    tolerance = (_ROUGH if roughly else _CARRIED_ROUNDING) + carried
    return any(_is_written_as(abs(value), number, tolerance, roughly=roughly) for value in values)


def _is_written_as(value: float, number: Number, tolerance: float, *, roughly: bool) -> bool:
    size = Number(number.span, abs(number.value), number.step)
    if math.isclose(value, size.value, rel_tol=tolerance, abs_tol=size.step / 2 * 1.001):
        return True
    is_round = figures(size.value, size.step) <= _MOST_FIGURES_OF_A_ROUND_NUMBER
    return (is_round or roughly) and rounds_to(value, size, approximate=roughly)
