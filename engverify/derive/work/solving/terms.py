"""Candidate values that are cheap to combine, and that build their working only when one of them is taken."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce

from engverify.derive.work.facts.entries import Entry, Operand, operand_for, worked_out
from engverify.derive.work.solving.vocabulary import is_in
from engverify.model.expressions import Binary, Call, Expr, Group, Number, Symbol
from engverify.model.pins import Pin
from engverify.notation.constants import spelled_unit
from engverify.notation.dimensions import ANGLE, BIT, DECIBEL, KELVIN, METRE, Dimension, dimension
from engverify.notation.units import UnitSystem

NOWHERE = (0, 0)
_FIELD_BITS = 9
_SIXTHS = 6
"""Exponents are counted in sixths, so that square and cube roots stay whole."""


@dataclass(frozen=True, slots=True, eq=False)
class Term:
    """A value in SI units. `code` packs its dimension into an integer that adds under multiplication."""

    value: float
    code: int
    entries: tuple[Entry, ...]
    build: Callable[[list[Operand]], Expr]
    """Gives its working, and appends the operands of that to the list."""
    sources: int = 0
    """A bit for each value that it rests on."""

    @property
    def is_reading(self) -> bool:
        """A temperature on a scale with a zero of its own, which cannot be multiplied."""
        entry = self.entries[0] if len(self.entries) == 1 else None
        return bool(entry and entry.measure.dim == KELVIN and entry.measure.datum and not entry.has_cue("change"))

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
    return Term(value, code, left.entries + right.entries, build, left.sources | right.sources)


def chained(first: Term, rest: Iterable[tuple[str, Term]]) -> Term:
    return reduce(lambda total, part: joined(part[0], total, part[1]), rest, first)


def gap_between(first: Term, second: Term) -> Term:
    return joined("-", first, second) if first.value > second.value else joined("-", second, first)


def circle(diameter: Term) -> Term:
    return joined("/", joined("*", _PI, joined("*", diameter, diameter)), _FOUR)


def circumference(diameter: Term) -> Term:
    return joined("*", _PI, diameter)


def applied(function: str, value: float, term: Term) -> Term:
    return Term(value, 0, term.entries, lambda operands: Call(NOWHERE, function, (term.build(operands),)), term.sources)


def trigonometric(angle: Term) -> list[Term]:
    functions = {"sin": math.sin, "cos": math.cos, "tan": math.tan}
    return [applied(name, function(angle.value), angle) for name, function in functions.items()]


def entry_for(term: Term, at: Pin, units: UnitSystem, like: Number | None = None, rounding: str = "") -> Entry | None:
    """Its working, evaluated in full. `rounding` is ceil or floor, for a count."""
    operands: list[Operand] = []
    tree = term.build(operands)
    return worked_out(Call(NOWHERE, rounding, (tree,)) if rounding else tree, operands, at, units, like)
