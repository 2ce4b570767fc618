"""The value of a tree that may hold `j`, and whether a written complex result agrees with it."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import reduce

from engverify.derive.arithmetic.agreement import HIDDEN_ROUNDING, Fit
from engverify.derive.arithmetic.values import Undefined
from engverify.model.expressions import (
    Binary,
    Call,
    Expr,
    Group,
    Negative,
    Number,
    Symbol,
    Unit,
    WithUnit,
    numbers,
    swapped,
)
from engverify.notation.dimensions import NONE, Dimension, combine, compatible, is_pure
from engverify.notation.names import split_product, symbol_key
from engverify.notation.readings import Reading
from engverify.notation.units import UnitSystem

CONSTANTS = {"j": 1j, "e": math.e, "π": math.pi}
_FLOAT_NOISE = 1e-9
ANGLES = ("°", "deg", "rad")


@dataclass(frozen=True, slots=True)
class ComplexValue:
    si: complex
    dim: Dimension = NONE
    scale: float = 1.0
    """Of the unit that it was written in."""
    is_bare: bool = True


@dataclass(frozen=True, slots=True)
class ComplexEvaluation:
    """Raises `Undefined` for whatever has more than one reading, since nothing here weighs readings."""

    units: UnitSystem
    known: Mapping[str, ComplexValue]

    def value(self, tree: Expr) -> ComplexValue:
        try:
            value = self._of(tree)
        except (ZeroDivisionError, OverflowError, ValueError):
            raise Undefined("it has no finite value") from None
        if not abs(value.si.real) + abs(value.si.imag) < 1e150:
            raise Undefined("it has no finite value")
        return value

    def _of(self, node: Expr) -> ComplexValue:
        match node:
            case Number(comma_is_doubtful=False):
                return self._measured(node.value, node.unit)
            case Symbol():
                return self._symbol(symbol_key(node.name))
            case Group():
                return self._of(node.inner)
            case Negative():
                return _product(ComplexValue(-1), self._of(node.inner))
            case WithUnit():
                return _product(self._of(node.inner), self._measured(1, node.unit))
            case Call():
                return _applied(node.function, [self._of(argument) for argument in node.arguments])
            case Binary():
                return _operated(node.operator, self._of(node.left), self._of(node.right))
        raise Undefined("its comma may be a decimal mark")

    def _symbol(self, key: str) -> ComplexValue:
        factors = factors_of(key, self.known)
        return reduce(_product, (self.known.get(name) or ComplexValue(CONSTANTS[name]) for name in factors))

    def _measured(self, magnitude: float, unit: Unit | None) -> ComplexValue:
        if unit is None:
            return ComplexValue(magnitude)
        reading = Reading()
        measure = self.units.measure(unit, reading)
        if measure.datum is not None or reading.picks or unit.text.startswith(("dB", "rpm")):
            raise Undefined(f"{unit.text} is not read beside complex numbers")
        if unit.text in (*ANGLES, "%"):
            return ComplexValue(magnitude * measure.scale)
        return ComplexValue(magnitude * measure.scale, measure.dim, measure.scale, is_bare=False)

    def fit(self, computed: complex, result: Expr, *, hides_rounding: bool) -> Fit:
        """Each written figure is judged along its own direction: real and imaginary, or radius and angle."""
        written = self.value(result).si
        gap, noise = computed - written, _FLOAT_NOISE * max(abs(computed), abs(written), 1e-3)
        fit = Fit.EXACT
        parts = [(number, self._slope(result, number)) for number in numbers(result)]
        is_polar = any(number.unit and number.unit.text in ANGLES for number, _ in parts)
        if is_polar and len(parts) == 2 and computed and written:
            gap = written * complex(abs(computed / written) - 1, cmath.phase(computed / written))
        for number, slope in ((number, slope) for number, slope in parts if slope):
            error = (gap / slope).real
            gap -= error * slope
            if abs(error) > number.step / 2 + noise / abs(slope):
                is_close = hides_rounding and abs(error) <= HIDDEN_ROUNDING * abs(number.value)
                fit = max(fit, Fit.ROUNDED if is_close else Fit.WRONG)
        unwritten = max((number.step / 2 * abs(slope) for number, slope in parts), default=0) * hides_rounding
        return fit if abs(gap) <= noise + min(unwritten, HIDDEN_ROUNDING * abs(written)) else Fit.WRONG

    def _slope(self, result: Expr, number: Number) -> complex:
        nudge = 1e-4 * (number.step or 1)
        up, down = (swapped(result, number, replace(number, value=number.value + way * nudge)) for way in (1, -1))
        return (self.value(up).si - self.value(down).si) / (2 * nudge)


def factors_of(key: str, known: Iterable[str]) -> list[str]:
    """`ωL` is a product where it is not itself known."""
    names = {*known, *CONSTANTS}
    if factors := (key,) if key in names else split_product(key, names):
        return [symbol_key(factor) for factor in factors]
    raise Undefined(f"{key} has no value")


def _product(left: ComplexValue, right: ComplexValue, power: int = 1) -> ComplexValue:
    dim, scale = combine(left.dim, right.dim, power), left.scale * right.scale**power
    return ComplexValue(left.si * right.si**power, dim, scale, left.is_bare and right.is_bare)


def _sum(left: ComplexValue, right: ComplexValue) -> ComplexValue:
    """In `3 + j4 kΩ` the unit belongs to both parts."""
    if left.is_bare != right.is_bare:
        bare, measured = (left, right) if left.is_bare else (right, left)
        return replace(measured, si=measured.si + bare.si * measured.scale)
    if not compatible(left.dim, right.dim):
        raise Undefined("it adds unlike quantities")
    return replace(left, si=left.si + right.si)


def _raised(base: ComplexValue, exponent: ComplexValue) -> ComplexValue:
    if not is_pure(exponent.dim) or (exponent.si.imag and not base.is_bare):
        raise Undefined("its exponent is not a pure number")
    power = exponent.si.real
    # Adding zero clears a negative zero, which would put a root on the other side of the branch cut.
    si = (complex(base.si) + 0j) ** exponent.si
    return ComplexValue(si, combine(NONE, base.dim, power), base.scale**power, base.is_bare)


def _operated(operator: str, left: ComplexValue, right: ComplexValue) -> ComplexValue:
    match operator:
        case "+":
            return _sum(left, right)
        case "-":
            return _sum(left, replace(right, si=-right.si))
        case "^":
            return _raised(left, right)
    return _product(left, right, -1 if operator == "/" else 1)


def _applied(function: str, arguments: list[ComplexValue]) -> ComplexValue:
    match function, arguments:
        case "abs", [value]:
            return replace(value, si=abs(value.si))
        case "sqrt", [value]:
            return _raised(value, ComplexValue(0.5))
        case "exp", [value]:
            return _raised(ComplexValue(math.e), value)
        case "hypot", [real, imaginary]:
            return _applied("abs", [_sum(real, replace(imaginary, si=1j * imaginary.si))])
        case "parallel", [first, second]:
            return _product(_product(first, second), _sum(first, second), -1)
    raise Undefined(f"{function} is not read beside complex numbers")
