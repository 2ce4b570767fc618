"""An expression as a product of powers, in which the order and grouping of its terms no longer show."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engverify.model.expressions import Binary, Call, Expr, Group, Negative, Number, Symbol, WithUnit, children, walk
from engverify.notation import constants
from engverify.notation.names import symbol_key

ROOTS = {"sqrt": 1 / 2, "cbrt": 1 / 3}


@dataclass(frozen=True, slots=True)
class Sum:
    terms: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Applied:
    function: str
    arguments: tuple[Product, ...]


Factor = float | str | Sum | Applied
"""A float is a number and a str is a symbol."""
Power = tuple[Factor, float]
Product = tuple[Power, ...]
Term = tuple[int, Product]
"""A sign, and what is added or subtracted."""


def as_product(node: Expr) -> Product:
    match node:
        case Number(unit=None) if constants.is_pi(node.value):
            return (math.pi, 1.0), (round(node.value / math.pi), 1.0)
        case Number():
            return alone(abs(node.value))
        case Symbol():
            return alone(math.pi if symbol_key(node.name) == "π" else symbol_key(node.name))
        case Group() | WithUnit() | Negative():
            return as_product(node.inner)
        case Call(_, function, (inner,)) if function in ROOTS:
            return raised(as_product(inner), ROOTS[function])
        case Call():
            name = "log" if node.function == "log10" else node.function
            return alone(Applied(name, tuple(map(as_product, node.arguments))))
    return _binary(node)


def _binary(node: Binary) -> Product:
    if node.operator in ("+", "-"):
        return alone(Sum(tuple((sign, as_product(term)) for sign, term in signed_terms(node))))
    left, right = as_product(node.left), as_product(node.right)
    if node.operator != "^":
        return left + raised(right, -1 if node.operator == "/" else 1)
    power = _constant(node.right, right)
    return alone(Applied("^", (left, right))) if power is None else raised(left, power)


def alone(factor: Factor) -> Product:
    return ((factor, 1.0),)


def raised(product: Product, power: float) -> Product:
    return tuple((factor, exponent * power) for factor, exponent in product)


def numeric_powers(product: Sequence[Power]) -> list[tuple[float, float]]:
    """Zeros are left out, since they cannot be divided by."""
    return [(factor, exponent) for factor, exponent in product if isinstance(factor, float | int) and factor]


def coefficient_of(product: Sequence[Power]) -> float:
    try:
        return float(math.prod(factor**exponent for factor, exponent in numeric_powers(product)))
    except OverflowError:
        return math.inf


def _constant(exponent: Expr, parts: Product) -> float | None:
    """The value of an exponent that is a number or a fraction."""
    if not len(numeric_powers(parts)) == len(parts) <= 2:
        return None
    is_negative = isinstance(exponent.inner if isinstance(exponent, Group) else exponent, Negative)
    return -coefficient_of(parts) if is_negative else coefficient_of(parts)


def signed_terms(node: Expr, *, through_negatives: bool = False) -> Iterator[tuple[int, Expr]]:
    """The terms of a sum. −(a + b) is one term, or two with `through_negatives`."""

    def terms(part: Expr, sign: int) -> Iterator[tuple[int, Expr]]:
        match part:
            case Binary(_, "+" | "-", left, right):
                yield from terms(left, sign)
                yield from terms(right, sign if part.operator == "+" else -sign)
            case Group():
                yield from terms(part.inner, sign)
            case Negative() if through_negatives:
                yield from terms(part.inner, -sign)
            case _:
                yield sign, part

    return terms(node, 1)


def fellow_terms(number: Number, tree: Expr) -> Iterator[Expr]:
    """What the number is added to or taken from, if it is a whole term of a sum."""
    for node in walk(tree):
        terms = [term for _, term in signed_terms(node)]
        if len(terms) > 1 and any(term is number for term in terms):
            yield from (term for term in terms if term is not number)
            return


def outermost_products(tree: Expr, *, is_factor: bool = False) -> Iterator[Expr]:
    """The whole tree, and each term of a sum or argument of a function in it."""
    is_boundary = isinstance(tree, Call) or (isinstance(tree, Binary) and tree.operator in "+-")
    if not is_factor and not is_boundary:
        yield tree
    for child in children(tree):
        yield from outermost_products(child, is_factor=not is_boundary)
