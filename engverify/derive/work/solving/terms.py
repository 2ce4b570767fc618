"""Candidate values that are cheap to combine, and that build their working only when one of them is taken."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce

from engverify.derive.work.facts.entries import Entry, Operand, operand_for
from engverify.derive.work.solving.vocabulary import is_in
from engverify.model.expressions import Binary, Expr, Group, Number, Symbol
from engverify.notation.constants import spelled_unit
from engverify.notation.dimensions import ANGLE, BIT, DECIBEL, METRE, Dimension, dimension
from engverify.notation.units import UnitSystem

NOWHERE = (0, 0)
_FIELD_BITS = 9
_SIXTHS = 6
"""Exponents are counted in sixths, so that square and cube roots stay whole."""


@dataclass(frozen=True, slots=True)
class Term:
    """A value in SI units. `code` packs its dimension into an integer that adds under multiplication."""

    value: float
    code: int
    entries: tuple[Entry, ...]
    build: Callable[[list[Operand]], Expr]
    """Gives its working, and appends the operands of that to the list."""

    @property
    def is_share(self) -> bool:
        return len(self.entries) == 1 and is_in("percent", self.entries[0].number)


def code_of(dim: Dimension) -> int:
    counted = (*dim[:ANGLE], dim[BIT])
    return sum(round(exponent * _SIXTHS) << (_FIELD_BITS * index) for index, exponent in enumerate(counted))


def code_for(number: Number, units: UnitSystem) -> int:
    return code_of(units.measure(number.unit).dim) if number.unit else 0


GAIN_CODE = code_of(DECIBEL)
LENGTH_CODE = code_of(METRE)


def is_logarithmic(code: int) -> bool:
    return bool(round(code / GAIN_CODE * _SIXTHS) % (1 << _FIELD_BITS))


def atom(entry: Entry) -> Term:
    def build(operands: list[Operand]) -> Expr:
        operands.append(operand_for(entry))
        return operands[-1].node

    return Term(entry.number.value * entry.measure.scale, code_of(entry.measure.dim), (entry,), build)


def _constant(value: float, unit: str = "", code: int = 0) -> Term:
    node = Number(NOWHERE, value, unit=spelled_unit(unit) if unit else None)
    return Term(value, code, (), lambda _: node)


ONE, TWO, _FOUR = _constant(1), _constant(2), _constant(4)
_PI = Term(math.pi, 0, (), lambda _: Symbol(NOWHERE, "π"))
GRAVITY = _constant(9.81, "m/s^2", code_of(dimension(meter=1, second=-2)))


def joined(operator: str, left: Term, right: Term) -> Term:
    def build(operands: list[Operand]) -> Expr:
        sides = (part.build(operands) for part in (left, right))
        first, second = (Group(NOWHERE, side) if isinstance(side, Binary) else side for side in sides)
        return Binary(NOWHERE, operator, first, second)

    match operator:
        case "*":
            value, code = left.value * right.value, left.code + right.code
        case "/":
            value, code = left.value / right.value if right.value else math.inf, left.code - right.code
        case "+":
            value, code = left.value + right.value, left.code
        case _:
            is_gain = left.code == right.code and is_logarithmic(left.code)  # dBm − dBm is dB.
            value, code = left.value - right.value, GAIN_CODE if is_gain else left.code
    return Term(value, code, left.entries + right.entries, build)


def chained(first: Term, rest: Iterable[tuple[str, Term]]) -> Term:
    return reduce(lambda total, part: joined(part[0], total, part[1]), rest, first)


def gap_between(first: Term, second: Term) -> Term:
    return joined("-", first, second) if first.value > second.value else joined("-", second, first)


def circle(diameter: Term) -> Term:
    return joined("/", joined("*", _PI, joined("*", diameter, diameter)), _FOUR)
