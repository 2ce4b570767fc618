"""Code that redoes a calculation in plain pint or sympy, written from our trees and never from the user's text."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from itertools import product
from typing import Any

from engverify.derive.program.quantities import shared_registry
from engverify.model.expressions import Binary, Call, Expr, Group, Negative, Number, Symbol, Unit, WithUnit
from engverify.notation.dimensions import BASES, BIT, GAIN, KELVIN
from engverify.notation.readings import Reading, explore
from engverify.notation.units import UnitSystem
from engverify.report.conventions import Spelled, spelled_out
from engverify.report.working import Working

PREAMBLE = """import numpy as np
import pint
import sympy as sp

Q = pint.UnitRegistry(autoconvert_offset_to_baseunit=True).Quantity


def confirm(value, reported, within):
    assert abs(value - reported) <= within, f"{value} is not {reported}"
    return value"""

ALGEBRA_PREAMBLE = """import random

import sympy as sp


def agree(sides, expected, within):
    # Compares the sides at eight points where each is real. An indefinite integral is tested by its derivative.
    sides = [sp.S(side) for side in sides]
    for x in {each.limits[0][0] for side in sides for each in side.atoms(sp.Integral) if len(each.limits[0]) == 1}:
        sides = [side.diff(x) for side in sides]
    names = sorted(set().union(*(side.free_symbols for side in sides)), key=str)
    signs = (1, -1) if any(side.has(sp.Abs) for side in sides) else (1,)
    tops = (1, 9, 1e-2, 1e2, 1e4, 1e-6, 1e7, 1e12) if any(side.has(sp.Min, sp.Max) for side in sides) else (1, 3, 9)
    generator, tried = random.Random(0), []
    for top in (tops * 11)[:32]:
        point = {x: sp.Float(generator.choice(signs) * generator.uniform(min(0.15, top / 2), top), 30) for x in names}
        values = [complex((side.subs if side.has(sp.Integral) else side.xreplace)(point).evalf(20)) for side in sides]
        if all(abs(value.imag) < 1e-15 and abs(value) < 1e200 for value in values):
            tried.append([value.real for value in values])
        if len(tried) == 8:
            break
    pairs = [pair for values in tried for pair in zip(values, values[1:])]
    same = all(abs(a - b) <= within * max(abs(a), abs(b)) + 1e-14 for a, b in pairs)
    assert tried and same == expected, f"the sides are {tried}"
    return "The sides agree." if same else "The sides differ."
""".rstrip()

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "**": operator.pow}
_NUMPY_NAMES = {"ln": "log", "asin": "arcsin", "acos": "arccos", "atan": "arctan", "min": "minimum", "max": "maximum"}
_NUMPY_NAMES |= {name: name for name in "sqrt cbrt exp log log10 log2 sin cos tan abs ceil floor hypot".split()}
_SYMPY_NAMES = {"arcsin": "asin", "arccos": "acos", "arctan": "atan", "minimum": "Min", "maximum": "Max", "abs": "Abs"}
_SYMPY_NAMES |= {"ceil": "ceiling"}
_JOINS = {"sum": "+", "prod": "*", "pow": "^", "parallel": "+"}
_ROUNDED_OPERANDS = 0.005
_FLOAT_NOISE = 1e-12
_POWER_LIMIT = 300
_PINT_ERRORS = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError)


@dataclass(frozen=True, slots=True)
class _Term:
    code: str
    value: Any


def proof_of(working: Working, units: UnitSystem) -> str | None:
    """None where neither library reaches our result without a convention of ours, such as √f'c in psi."""
    reported = working.result.value
    loosest = abs(reported) * _ROUNDED_OPERANDS or _FLOAT_NOISE
    tolerances = (float(f"{each:.2g}") for each in (min(working.result.step / 2, loosest), loosest))
    forms = list(spelled_out(working, units))
    attempts = [
        (form, term) for with_units in (True, False) for form in forms for term in _attempts(form, units, with_units)
    ]
    for within, (form, term) in product(tolerances, attempts):
        if abs(term.value - reported) < within:
            comment = f"# {form.convention}\n" if form.convention else ""
            return f"{comment}confirm({term.code}, {reported:.12g}, within={within!r})"
    return None


def _attempts(form: Spelled, units: UnitSystem, with_units: bool) -> Iterator[_Term]:
    def attempt(reading: Reading) -> _Term | None:
        with suppress(*_PINT_ERRORS):
            return _Writer(units, reading, with_units=with_units).whole(form)
        return None

    return filter(None, (term for _, term in explore(attempt)))


class _Writer:
    """Writes the code, and works it as it goes, so that no cell is saved that would fail."""

    def __init__(self, units: UnitSystem, reading: Reading, *, with_units: bool) -> None:
        self._units, self._reading, self._with_units = units, reading, with_units
        self._has_quantity = False

    def whole(self, working: Spelled) -> _Term:
        term = self._of(working.substitution)
        if not self._with_units:
            return _Term(f"sp.N({term.code}, 8)", float(term.value))
        if not self._has_quantity:
            raise ValueError("there is no unit to convert")
        scale, spelled = self._spelled(working.result.unit) if working.result.unit else (1.0, "")
        divisor = f" / {scale:.10g}" if scale != 1 else ""
        return _Term(f"({term.code}).m_as({spelled!r}){divisor}", float(term.value.m_as(spelled)) / scale)

    def _of(self, node: Expr) -> _Term:
        match node:
            case Number():
                return self._measured(_Term(f"{node.value:.12g}", node.value), node.unit)
            case Symbol():
                return _Term("np.pi" if self._with_units else "sp.pi", math.pi)
            case Group():
                inner = self._of(node.inner)
                return _Term(f"({inner.code})", inner.value)
            case WithUnit():
                return self._measured(self._of(node.inner), node.unit)
            case Negative():
                inner = self._of(node.inner)
                return _Term(f"-{inner.code}", -inner.value)
            case Call():
                return self._call(node)
        return self._binary(node)

    def _binary(self, node: Binary) -> _Term:
        sign = {"^": "**", " ": "*"}.get(node.operator, node.operator)
        left, right = self._of(node.left), self._of(node.right)
        if sign == "**" and abs(right.value) > _POWER_LIMIT:
            raise OverflowError
        below = f"({right.code})" if sign == "/" and isinstance(node.right, Binary) else right.code
        return _Term(f"{left.code} {sign} {below}", _OPERATORS[sign](left.value, right.value))

    def _call(self, node: Call) -> _Term:
        import numpy

        if node.function in _JOINS or (node.function in ("min", "max") and len(node.arguments) > 2):
            return self._of(reduce(lambda left, right: _joined(node, left, right), node.arguments))
        name, arguments = _NUMPY_NAMES[node.function], [self._of(argument) for argument in node.arguments]
        function: Callable[..., Any] = getattr(numpy, name)
        if len(arguments) != function.nin:  # type: ignore[attr-defined]
            raise TypeError("a further argument would be taken for the output")
        listed = ", ".join(argument.code for argument in arguments)
        with numpy.errstate(all="raise"):
            value = function(*(argument.value for argument in arguments))
        if self._with_units:
            return _Term(f"np.{name}({listed})", value)
        if name in ("log10", "log2"):
            return _Term(f"sp.log({listed}, {name[3:]})", value)
        return _Term(
            f"sp.{_SYMPY_NAMES.get(name, name)}({listed})" if name != "hypot" else f"np.hypot({listed})", value
        )

    def _measured(self, number: _Term, unit: Unit | None) -> _Term:
        if unit is None:
            return number
        scale, spelled = self._spelled(unit)
        if not self._with_units:
            is_pure = spelled in ("", "degree", "percent")
            size = self._units.measure(unit).scale if is_pure else 1.0
            return number if size == 1 else _Term(f"({number.code} * {size:.12g})", number.value * size)
        self._has_quantity = True
        magnitude = f"{number.code} * {scale:.10g}" if scale != 1 else number.code
        return _Term(f"Q({magnitude}, {spelled!r})", shared_registry().Quantity(number.value * scale, spelled))

    def _spelled(self, unit: Unit) -> tuple[float, str]:
        """In pint's own names where it has ones of the same size, and otherwise as a multiple of SI units."""
        measure = self._units.measure(unit, self._reading)
        if measure.dim == KELVIN and measure.datum:
            return 1.0, "degC" if measure.scale == 1 else "degF"
        if unit.text in ("Δ°C", "Δ°F"):
            return 1.0, f"delta_deg{unit.text[-1]}"
        counted = [*zip(BASES[:GAIN], measure.dim, strict=False), ("bit", measure.dim[BIT])]
        in_si = _product([(name, power) for name, power in counted if power])
        named = [(spelling.partition(" ")[0], power) for spelling, power in unit.factors]  # "psi gauge"
        for spelled in (_product(named), {"°": "degree", "%": "percent"}.get(unit.text, "")):
            if self._size_in_pint(spelled, in_si) and math.isclose(self._size_in_pint(spelled, in_si), measure.scale):
                return 1.0, spelled
        return measure.scale, in_si

    def _size_in_pint(self, spelled: str, in_si: str) -> float:
        with suppress(*_PINT_ERRORS):
            return float(shared_registry().Quantity(1.0, spelled).m_as(in_si)) if spelled else 0.0
        return 0.0


def _joined(call: Call, left: Expr, right: Expr) -> Expr:
    """A function of many arguments, taken two at a time."""

    def binary(sign: str, first: Expr, second: Expr) -> Expr:
        return Group(call.span, Binary(call.span, sign, first, second))

    if call.function not in _JOINS:
        return Call(call.span, call.function, (left, right))
    left, right = (Group(call.span, side) if isinstance(side, Binary | Negative) else side for side in (left, right))
    joined = binary(_JOINS[call.function], left, right)
    return binary("/", binary("*", left, right), joined) if call.function == "parallel" else joined


def _product(factors: list[tuple[str, float]]) -> str:
    if not all(name.isalpha() for name, _ in factors):
        return ""
    terms = (
        (" * " if power > 0 else " / ") + name + f"**{abs(power):g}" * (abs(power) != 1) for name, power in factors
    )
    return ("1" + "".join(terms)).removeprefix("1 * ") if factors else ""
