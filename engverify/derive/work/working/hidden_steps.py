"""A number in working that is a sum, difference or product of known quantities, worked in the author's head."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from engverify.derive.work.facts.entries import Entry, Operand, Origin, Recipe, operand_for
from engverify.derive.work.facts.pool import Pool
from engverify.model.expressions import Binary, Number
from engverify.notation.numerals import figures

FIGURES_OF_A_QUOTIENT = 3
"""With fewer, some pair of quantities gives it by chance."""


def hidden_step(number: Number, pool: Pool) -> Operand | None:
    live = [entry for entry in pool.entries if pool.is_live(entry) and entry.number.value]
    may_divide = figures(number.value, number.step) >= FIGURES_OF_A_QUOTIENT
    for first, second in combinations(reversed(live), 2):
        for left, operator, right, value in _combinations(first, second, may_divide):
            if math.isclose(value, number.value):
                return Operand(number, _worked_out(number, left, operator, right))
    return None


def _combinations(first: Entry, second: Entry, may_divide: bool) -> Iterator[tuple[Entry, str, Entry, float]]:
    one, other = first.number.value, second.number.value
    if first.number.unit == second.number.unit:
        yield first, "+", second, one + other
        yield first, "-", second, one - other
        yield second, "-", first, other - one
    if 1 in (one, other):
        return
    yield first, "*", second, one * other
    if may_divide:
        yield first, "/", second, one / other
        yield second, "/", first, other / one


def _worked_out(number: Number, left: Entry, operator: str, right: Entry) -> Entry:
    first, second = _bare_operand(left), _bare_operand(right)
    recipe = Recipe(Binary((0, 0), operator, first.node, second.node), (first, second))
    keeps_unit = operator in "+-" and not left.measure.datum
    unit = number.unit or (left.number.unit if keeps_unit else None)
    return Entry(replace(number, unit=unit), Origin.WORKED_OUT, left.at, left.units, recipe=recipe)


def _bare_operand(entry: Entry) -> Operand:
    operand = operand_for(entry)
    return replace(operand, node=replace(operand.node, unit=None))
