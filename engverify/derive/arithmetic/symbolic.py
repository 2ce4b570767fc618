"""Identities, rearrangements, derivatives and integrals, decided by sympy on trees that we build.

Equality is judged by sampling, which confirms identities that `simplify` misses.
"""

from __future__ import annotations

import cmath
import math
import random
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from engverify.derive.arithmetic.functions import TRIGONOMETRIC
from engverify.derive.arithmetic.values import Undefined
from engverify.model.errors import InputError
from engverify.model.expressions import Binary, Call, Expr, Group, Negative, Number, Symbol, WithUnit, rewrite, walk
from engverify.notation.names import symbol_key
from engverify.notation.numerals import MAX_EXPONENT

MAX_POWER = 64
MAX_INTEGRAND_NODES = 40
MAX_INTEGRAND_TERMS = 200
MAX_DIFFERENTIATED_NODES = 300
_LARGEST_GROWTH = 10_000
"""Of an exponent. sympy would work out e to the 10¹⁰⁰ in full."""
_LARGEST_IN_QUADRATURE = 1e40
_HIGHEST_DEGREE_SOLVED = 4
_FEWEST_BITS = 10
_SAMPLES = 8
_WIDE_RANGES = (1.0, 9.0, 1e-2, 1e2, 1e4, 1e-6, 1e7, 1e12)
"""For a minimum or a maximum, which may change sides far from 1."""
SYMPY_NAMES = {"ln": "log", "min": "Min", "max": "Max", "ceil": "ceiling"}
_SHARED_WITH_SYMPY = frozenset(
    (
        "sqrt",
        "cbrt",
        "exp",
        "ln",
        "log",
        "ceil",
        "floor",
        "asin",
        "acos",
        "atan",
        "sinh",
        "cosh",
        "tanh",
        *TRIGONOMETRIC,
    )
)
_IMAGINARY = re.compile(r"j\d+")
Sympy = Any


@dataclass(frozen=True, slots=True)
class Compared:
    """Sides that were tested for equality; for a rearrangement, a premise with `claimed` put in for `unknown`."""

    sides: tuple[Expr, ...]
    tolerance: float
    claimed: tuple[Expr, Expr] | None = None
    unknown: str = ""


def to_sympy(node: Expr) -> Sympy:
    import sympy

    match node:
        case Number() if not math.isfinite(node.value):
            raise Undefined("one of its numbers has no finite value")
        case Number(unit=None):
            return sympy.Rational(f"{node.value:.15g}")
        case Number(unit=unit) if unit and unit.text in ("°", "%"):
            return sympy.Rational(f"{node.value:.15g}") * (
                sympy.pi / 180 if unit.text == "°" else sympy.Rational(1, 100)
            )
        case Number() | WithUnit():
            raise Undefined("it mixes units with symbols that have no value")
        case Symbol(_, "∞"):
            return sympy.oo
        case Symbol() if _IMAGINARY.fullmatch(node.name):
            raise Undefined("complex numbers are read only in a claim that is all equations, with every symbol given")
        case Symbol():
            return sympy.pi if symbol_key(node.name) == "π" else sympy.Symbol(symbol_key(node.name), positive=True)
        case Group():
            return to_sympy(node.inner)
        case Negative():
            return -to_sympy(node.inner)
        case Call():
            return _call(node)
    return _binary(node)


def _binary(node: Binary) -> Sympy:
    import sympy

    left, right = to_sympy(node.left), to_sympy(node.right)
    match node.operator:
        case "+":
            return left + right
        case "-":
            return left - right
        case "/" if product := regrouped(node):
            return to_sympy(product)
        case "/":
            return left / right
        case "^" if right.is_number and abs(right) > MAX_POWER:
            raise InputError(f"A symbolic power is past the limit of {MAX_POWER}.")
        case "^" if left.is_Rational and right.is_number and _digits(left) * abs(right) > MAX_POWER * MAX_EXPONENT:
            raise InputError(f"A number in the algebra is past the limit of 1e{MAX_EXPONENT}.")
        case "^":
            return sympy.exp(right) if is_exponential(node) else left**right
    return left * right


def _digits(fraction: Sympy) -> float:
    return math.log10(max(abs(fraction.p), fraction.q))


def is_exponential(node: Binary) -> bool:
    """`e^x`, where `e²` may be an eccentricity."""
    is_of_e = node.operator == "^" and isinstance(node.left, Symbol) and node.left.name == "e"
    return is_of_e and not to_sympy(node.right).is_number


def _factors(node: Expr) -> list[Expr]:
    return [*_factors(node.left), node.right] if isinstance(node, Binary) and node.operator == " " else [node]


def regrouped(node: Expr) -> Expr | None:
    """`1/2 m v²` is half of the product, though `1/2m` is not."""
    if not (isinstance(node, Binary) and node.operator == "/" and isinstance(node.left, Number)):
        return None
    first, *rest = _factors(node.right)
    if not (rest and isinstance(first, Number)):
        return None
    # A number that lost its unit to a symbol keeps the space that stood before it.
    end = first.span[0] + len(f"{first.value:g}") if first.step == 1 else first.span[1]
    if any(isinstance(part, Symbol) and part.span[0] == end for part in walk(node.right)):
        return None
    product: Expr = Group(node.span, Binary(node.span, "/", node.left, first))
    for factor in rest:
        product = Binary(node.span, "*", product, rewrite(factor, regrouped))
    return product


def _call(node: Call) -> Sympy:
    import sympy

    arguments = [to_sympy(argument) for argument in node.arguments]
    match node.function, arguments:
        case "diff", [function, *variables] if variables and all(v.is_Symbol or v in (2, 3, 4) for v in variables):
            return _derivative(function, variables)
        case "integrate", [function, variable, *limits] if variable.is_Symbol and len(limits) in (0, 2):
            return _integral(function, variable, limits)
        case "abs", [value]:
            return sympy.Abs(value, evaluate=False)
        case "log10" | "log2", [value]:
            return sympy.log(value, int(node.function[3:]))
        case "sum", _:
            return sympy.Add(*arguments)
        case "parallel", [first, second]:
            return first * second / (first + second)
        case name, _ if (len(arguments) == 1 and name in _SHARED_WITH_SYMPY) or name in ("min", "max"):
            return getattr(sympy, SYMPY_NAMES.get(name, name))(*arguments)
    raise Undefined(f"{node.function} cannot be applied to these symbols")


def _derivative(function: Sympy, variables: list[Sympy]) -> Sympy:
    """One order at a time, since each may multiply the size."""
    import sympy

    for variable, count in sympy.Derivative(function, *variables).variable_count:
        for _ in range(count):
            if sympy.count_ops(function) > MAX_DIFFERENTIATED_NODES:
                raise InputError(f"A derivative is past the limit of {MAX_DIFFERENTIATED_NODES} operations.")
            function = sympy.diff(function, variable)
    return function


def _most_terms(expression: Sympy) -> int:
    """How many it may have once it is multiplied out."""
    if expression.is_Pow and expression.exp.is_Integer:
        power = min(abs(int(expression.exp)), MAX_INTEGRAND_TERMS + 1)
        return math.comb(min(_most_terms(expression.base), MAX_INTEGRAND_TERMS + 1) + power - 1, power)
    counts = [_most_terms(part) for part in expression.args]
    return sum(counts) if expression.is_Add else math.prod(counts)


def _integral(function: Sympy, variable: Sympy, limits: list[Sympy]) -> Sympy:
    import sympy

    # Polynomials are quick; anything else is left for sampling to integrate or differentiate.
    is_small = sympy.count_ops(function) <= MAX_INTEGRAND_NODES and _most_terms(function) <= MAX_INTEGRAND_TERMS
    if is_small and function.is_polynomial(variable) and limits:
        return sympy.integrate(function, (variable, *limits))
    if limits and any(abs(number) > _LARGEST_IN_QUADRATURE for number in _numbers_in(function, *limits)):
        raise Undefined("its numbers are too large to integrate")
    return sympy.Integral(function, (variable, *limits) if limits else variable)


def _numbers_in(*expressions: Sympy) -> Iterator[Sympy]:
    return (atom for expression in expressions for atom in expression.atoms() if atom.is_Rational)


def _points(names: set[Sympy], *, signed: bool, wide: bool) -> Iterator[dict[Sympy, Sympy]]:
    import sympy

    generator = random.Random(0)
    ordered = sorted(names, key=str)
    for index in range(_SAMPLES * 4 if names else 1):
        tops = _WIDE_RANGES if wide else (1.0, 3.0, 9.0)
        top = tops[index % len(tops)]
        signs = (1, -1) if signed else (1,)
        yield {
            name: sympy.Float(generator.choice(signs) * generator.uniform(min(0.15, top / 2), top), 30)
            for name in ordered
        }


def _overflows(expression: Sympy, point: dict[Sympy, Sympy]) -> bool:
    import sympy

    growing = sympy.Pow, sympy.exp, sympy.sinh, sympy.cosh
    exponents = (part.args[-1] for part in sympy.postorder_traversal(expression) if isinstance(part, growing))
    sampled = (each for each in exponents if not each.is_Number and each.free_symbols <= point.keys())
    return any(abs(complex(each.xreplace(point))) > _LARGEST_GROWTH for each in sampled)


def _number(expression: Sympy, point: dict[Sympy, Sympy]) -> float | None:
    with suppress(TypeError, ValueError, ZeroDivisionError, OverflowError):
        if "Integral" not in str(expression) and _overflows(expression, point):
            return None
        bound = (
            expression.subs(point)
            if expression.has_free(*point) and "Integral" in str(expression)
            else expression.xreplace(point)
        )
        rough = bound.evalf(20)
        value = complex(rough)
        if rough.is_Float and abs(value) > 1e-15 and rough._prec < _FEWEST_BITS:
            return None  # Numerical integration did not converge.
        return value.real if abs(value.imag) < 1e-15 and abs(value) < 1e200 else None
    return None


def counterexample(left: Sympy, right: Sympy, tolerance: float = 1e-9) -> str | None:
    """A point at which the two differ, or None if they agree wherever both are real."""
    import sympy

    indefinite = [i for i in (left - right).atoms(sympy.Integral) if len(i.limits[0]) == 1]
    if indefinite:
        variable = indefinite[0].limits[0][0]
        left, right = sympy.diff(left, variable), sympy.diff(right, variable)
    agreed = 0
    # Symbols stand for positive quantities, unless the claim itself takes a magnitude.
    signed, wide = (left.has(*kinds) or right.has(*kinds) for kinds in ([sympy.Abs], [sympy.Min, sympy.Max]))
    for point in _points(left.free_symbols | right.free_symbols, signed=signed, wide=wide):
        first, second = _number(left, point), _number(right, point)
        if first is None or second is None:
            continue
        if abs(first - second) > tolerance * max(abs(first), abs(second)) + 1e-18:
            _require_real_symbols(left, right, point)
            where = ", ".join(f"{name} = {float(value):.3g}" for name, value in point.items())
            sides = "the derivatives of the two sides" if indefinite else "the two sides"
            return f"{f'at {where} ' if where else ''}{sides} are {first:.4g} and {second:.4g}"
        agreed += 1
        if agreed == _SAMPLES or not point:
            return None
    raise Undefined("it has no real value at the points tried")


def _require_real_symbols(left: Sympy, right: Sympy, point: dict[Sympy, Sympy]) -> None:
    """`(a + jb)(a - jb) = a² + b²` is false only if j is taken for a real number."""
    import sympy

    for unit in (name for name in point if str(name) in ("i", "j")):
        with suppress(TypeError, ValueError, ZeroDivisionError, OverflowError):
            first, second = (complex(side.xreplace(point | {unit: sympy.I})) for side in (left, right))
            if cmath.isclose(first, second, rel_tol=0.02):
                raise Undefined(f"it holds only if {unit} is the imaginary unit")


def solved(left: Sympy, right: Sympy, unknown: Sympy) -> Sympy | None:
    """The equation rearranged for `unknown`, where it occurs once or linearly; `solve` can hang on more."""
    import sympy

    name, value = sympy.solve_linear(left, right, [unknown])
    if name == unknown:
        return value
    balance = left - right
    if balance.count(unknown) != 1:
        return None
    # sympy takes x^1.852 for a polynomial of degree 463, and looks for every root.
    powers = (each for each in balance.atoms(sympy.Pow) if each.exp.is_Rational and each.base.has(unknown))
    awkward = {each.exp for each in powers if max(abs(each.exp.p), each.exp.q) > _HIGHEST_DEGREE_SOLVED}
    letters = {exponent: sympy.Dummy(real=True, nonzero=True) for exponent in sorted(awkward)}
    balance = balance.replace(
        lambda each: each.is_Pow and each.exp in letters, lambda each: each.base ** letters[each.exp]
    )
    with suppress(NotImplementedError, IndexError):
        root = sympy.solve(balance, unknown, simplify=False, check=False)[-1]
        return root.xreplace({letter: exponent for exponent, letter in letters.items()})
    return None


def shown(expression: Sympy) -> str:
    import sympy

    return str(sympy.together(expression)).replace("**", "^").replace("*", "·")
