"""Whether a formula's dimensions work on some binding. This is far quicker than working it out."""

from __future__ import annotations

from collections.abc import Mapping

from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.working.products import ROOTS
from engverify.model.expressions import Binary, Call, Expr, Group, Negative, Number, Symbol, WithUnit, ungrouped
from engverify.notation.dimensions import GAIN, NONE, Dimension, combine, compatible, is_pure
from engverify.notation.units import UnitSystem

KEEP_DIMENSION = ("max", "min", "abs", "ceil", "floor", "round")


class _Clash(Exception):
    pass


def is_coherent(tree: Expr, bound: Mapping[str, Entry], like: Number | None, units: UnitSystem) -> bool:
    """Like is added to like, functions and exponents get pure numbers, and the result is of the kind of `like`."""
    try:
        found = _dimension(tree, bound, units)
    except _Clash:
        return False
    return like is None or compatible(found, _of_number(like, units))


def _of_number(number: Number, units: UnitSystem) -> Dimension:
    dim = units.measure(number.unit).dim if number.unit else NONE
    return (*dim[:GAIN], 0.0, *dim[GAIN + 1 :])  # Decibels add to bare logarithms.


def _dimension(node: Expr, bound: Mapping[str, Entry], units: UnitSystem) -> Dimension:
    def of(part: Expr) -> Dimension:
        return _dimension(part, bound, units)

    match node:
        case Number():
            return _of_number(node, units)
        case Symbol():
            return _of_number(bound[node.name].number, units) if node.name in bound else NONE
        case Group() | Negative():
            return of(node.inner)
        case WithUnit():
            return _of_number(Number(node.span, 1.0, unit=node.unit), units)
        case Binary(_, "+" | "-", left, right):
            return _shared([of(left), of(right)])
        case Binary(_, "^", base, exponent):
            _shared([NONE, of(exponent)])
            return NONE if is_pure(of(base)) else combine(NONE, of(base), _power(exponent, bound))
        case Binary(_, operator, left, right):
            return combine(of(left), of(right), -1 if operator == "/" else 1)
        case Call(_, function, arguments) if function in ROOTS:
            return combine(NONE, of(arguments[0]), ROOTS[function])
        case Call(_, function, arguments):
            return _shared([*([] if function in KEEP_DIMENSION else [NONE]), *map(of, arguments)])


def _shared(dimensions: list[Dimension]) -> Dimension:
    if not all(compatible(dimensions[0], other) for other in dimensions[1:]):
        raise _Clash
    return dimensions[0]


def _power(exponent: Expr, bound: Mapping[str, Entry]) -> float:
    match ungrouped(exponent):
        case Number(_, value):
            return value
        case Symbol(_, name) if name in bound:
            return bound[name].number.value
        case Negative(_, inner):
            return -_power(inner, bound)
        case Binary(_, "/", above, below) if divisor := _power(below, bound):
            return _power(above, bound) / divisor
    raise _Clash
