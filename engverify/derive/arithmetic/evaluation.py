"""The value of a tree of numbers, under one reading."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property, reduce

from engverify.derive.arithmetic import functions
from engverify.derive.arithmetic.values import DimensionMismatch, Undefined, Value, add
from engverify.model.errors import InputError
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
    symbols,
    ungrouped,
    walk,
)
from engverify.notation import constants
from engverify.notation.dimensions import (
    AMOUNT,
    GAIN,
    KELVIN,
    MASS,
    NONE,
    PRESSURE,
    TEMPERATURE,
    TIME,
    combine,
    dimension,
    is_fractional,
    is_pure,
)
from engverify.notation.numerals import MAX_EXPONENT, show
from engverify.notation.readings import Policy, Reading
from engverify.notation.rendering import render
from engverify.notation.units import Measure, UnitSystem

PSI, KSI, MEGAPASCAL = 6894.757293168, 6894757.293168, 1e6
_SPECIFIC_ENTROPY = dimension(meter=2, second=-2, kelvin=-1)


class Evaluation:
    """Evaluates `tree`. The `result` that it is set equal to helps to tell a temperature from a difference."""

    def __init__(self, tree: Expr, units: UnitSystem, reading: Reading, result: Expr | None = None) -> None:
        self.tree = tree
        self.units = units
        self.reading = reading
        self.result = result
        self.hides_rounding = False
        """Some intermediate result runs past three figures, so the author may have rounded it."""
        self.is_empirical = False
        self._in_logarithm = False

    def value(self) -> Value:
        try:
            value = self._of(self.tree)
        except (ZeroDivisionError, ValueError) as error:
            reason = "it divides by zero" if isinstance(error, ZeroDivisionError) else "it has no real value"
            raise Undefined(reason) from None
        except OverflowError:
            raise self._too_large() from None
        if not math.isfinite(value.si):
            raise self._too_large()
        return value

    def _too_large(self) -> InputError:
        return InputError(f"“{render(self.tree)}” is past the limit of 1e{MAX_EXPONENT}.")

    @cached_property
    def operand_measures(self) -> list[tuple[Number, Measure]]:
        written = [number for part in (self.tree, self.result) if part for number in numbers(part)]
        return [(number, self.units.measure(number.unit)) for number in written if number.unit]

    @cached_property
    def shows_pi(self) -> bool:
        named = any(symbol.name == "π" for symbol in symbols(self.tree))
        return named or any(not number.unit and constants.is_pi(number.value) for number in numbers(self.tree))

    @cached_property
    def is_gas_law(self) -> bool:
        dims = [measure.dim for _, measure in self.operand_measures]
        entropies = [
            (number.value * measure.scale, measure.dim)
            for number, measure in self.operand_measures
            if measure.dim[TEMPERATURE] == -1 and measure.dim[TIME] == -2
        ]
        return any(
            constants.is_listed("gas_constants", size, 0.003)
            or (PRESSURE in dims and (dim == _SPECIFIC_ENTROPY or dim[AMOUNT]) and dim[MASS] >= 0)
            for size, dim in entropies
        )

    @cached_property
    def _works_in_differences(self) -> bool:
        compound = any(
            measure.dim[TEMPERATURE] in (1, -1) and measure.dim != KELVIN for _, measure in self.operand_measures
        )
        return compound and not self.is_gas_law

    def _of(self, node: Expr) -> Value:
        match node:
            case Number():
                return self._number(node)
            case Symbol(_, "π" | "e"):
                return Value(math.pi if node.name == "π" else math.e, bare=True)
            case Symbol():
                raise Undefined(f"{node.name} has no value")
            case Group():
                return self._of(node.inner)
            case Negative():
                inner = self._of(node.inner)
                return replace(inner, si=-inner.si)
            case WithUnit():
                return self._with_unit(self._of(node.inner), node)
            case Call():
                return self._call(node)
        return self._binary(node)

    def _number(self, number: Number) -> Value:
        value, slack, unit = number.value, number.slack, number.unit
        if number.comma_is_doubtful:
            value /= 1000 ** self.reading.choose("the comma", Policy.DEFAULT, ("thousands separator", "decimal mark"))
        if unit is None:
            slack = slack or constants.customary_slack(value)
            hidden = constants.customary_units(value) if self.operand_measures and number is not self.tree else []
            options = ("a pure number", *(option.text for option in hidden))
            chosen = self.reading.choose(f"the constant {value:g}", Policy.SENSE, options) if hidden else 0
            if not chosen:
                return Value(value, slack=slack, bare=True)
            unit = hidden[chosen - 1]
        elif unit.text in ("m/s^2", "m/s2", "ft/s^2"):
            slack = slack or constants.customary_slack(value)
        return self._measured(value, slack, unit)

    def _measured(self, magnitude: float, slack: float, unit: Unit) -> Value:
        measure = self.units.measure(unit, self.reading)
        return Value(
            magnitude * measure.scale,
            measure.dim,
            measure.scale,
            slack * measure.scale,
            datum=measure.datum,
            readings=float(measure.datum is not None),
            difference=measure.dim == KELVIN and unit.factors[0][0].startswith(("Δ", "delta", "C°", "F°")),
            per_decade=measure.per_decade,
        )

    def _with_unit(self, inner: Value, node: WithUnit) -> Value:
        if not is_pure(inner.dim):
            return self._product(inner, self._measured(1.0, 0.0, node.unit), 1)
        value = self._measured(inner.si, inner.slack, node.unit)
        content = ungrouped(node.inner)
        subtracts = isinstance(content, Binary) and content.operator == "-" and node is not self.tree
        return value.relative() if subtracts and value.dim == KELVIN else value

    def _call(self, node: Call) -> Value:
        if node.function in ("sqrt", "cbrt") and len(node.arguments) == 1:
            return self._power(self._operand(node.arguments[0]), Value(1 / 2 if node.function == "sqrt" else 1 / 3))
        if node.function == "pow" and len(node.arguments) == 2:
            return self._power(self._operand(node.arguments[0]), self._of(node.arguments[1]))
        if node.function == "prod":
            return reduce(lambda left, right: self._product(left, right, 1), map(self._operand, node.arguments))
        if node.function == "sumsq":
            squares = [self._power(self._operand(argument), Value(2.0, bare=True)) for argument in node.arguments]
            return functions.apply("sum", squares, self.reading)
        outside, self._in_logarithm = self._in_logarithm, node.function in functions.LOGARITHMS
        arguments = [self._operand(argument) for argument in node.arguments]
        self._in_logarithm = outside
        if node.function in functions.TRIGONOMETRIC and any(part.name == "π" for part in symbols(node)):
            arguments = [replace(argument, bare=False) for argument in arguments]
        in_decibels = any(measure.dim[GAIN] for _, measure in self.operand_measures)
        name = "log10" if node.function == "log" and in_decibels else node.function
        if node.function == "log" and len(arguments) == 2:
            top, base = (functions.apply("ln", [argument], self.reading) for argument in arguments)
            return self._product(top, base, -1)
        return functions.apply(name, arguments, self.reading)

    def _operand(self, node: Expr) -> Value:
        value = self._of(node)
        inner = ungrouped(node)
        if isinstance(inner, Call) or (isinstance(inner, Binary) and inner.operator not in "+-"):
            self.hides_rounding |= math.isfinite(value.si) and show(value.as_written, 3) != show(value.as_written, 9)
        return value

    def _binary(self, node: Binary) -> Value:
        if node.operator == "/" and (regrouped := self._regrouped(node)):
            return self._of(regrouped)
        left, right = self._operand(node.left), self._operand(node.right)
        if node.operator in "+-" and self._is_markup(left, node.right):
            right = self._product(left, right, 1)
        if node.operator in "+-":
            return add(left, right, 1 if node.operator == "+" else -1)
        if node.operator == "^":
            return self._power(left, right)
        return self._product(left, right, -1 if node.operator == "/" else 1)

    def _is_markup(self, base: Value, change: Expr) -> bool:
        """`100 + 10%`, as a calculator reads it; `1 + 10%` is a factor."""
        is_percentage = isinstance(change, Number) and change.unit is not None and change.unit.text == "%"
        if not is_percentage or base.datum is not None:
            return False
        return not is_pure(base.dim) or (base.bare and abs(base.si) > 1 and self._takes_share())

    def _takes_share(self) -> bool:
        return bool(self.reading.choose("an added percentage", Policy.DEFAULT, ("a number", "a share of the base")))

    def _regrouped(self, node: Binary) -> Expr | None:
        """`1/2 ρv²` and `900/5 kPa`, where what follows the divisor belongs to the whole quotient."""
        first = node.right
        while isinstance(first, Binary) and first.operator == " ":
            first = first.left
        if not isinstance(first, Number) or first.span == (0, 0) or any(number.unit for number in numbers(node.left)):
            return None
        is_half = isinstance(node.left, Number) and node.left.value < first.value <= 12 and first.step == 1
        rest = next((part for part in walk(node.right) if isinstance(part, Binary) and part.left is first), None)
        if first.unit:
            options = ("under the line", "after the quotient")
            regroup = self.reading.choose(f"the unit of {render(first)}", Policy.SENSE, options)
        elif rest and is_half and not (isinstance(rest.right, Symbol) and rest.right.span[0] == first.span[1]):
            regroup = not self.reading.choose(
                render(node), Policy.DEFAULT, ("a fraction times the rest", "one divisor")
            )
        elif rest and isinstance(rest.right, Group):
            regroup = self.reading.choose(render(node), Policy.OPEN, ("one divisor", "left to right"))
        else:
            return None
        if not regroup:
            return None
        quotient = Group(node.span, Binary(node.span, "/", node.left, replace(first, unit=None, span=(0, 0))))
        return _with_first(node.right, WithUnit(node.span, quotient, first.unit) if first.unit else quotient)

    def _product(self, left: Value, right: Value, power: int) -> Value:
        kept = (
            left if is_pure(right.dim) and right.datum is None else right if is_pure(left.dim) and power > 0 else None
        )
        if kept is None:
            left, right = self._in_product(left, right), self._in_product(right, left)
        si = left.si * right.si**power if power > 0 else left.si / right.si
        slack = left.slack * abs(right.si) ** power + right.slack * abs(left.si if power > 0 else si / right.si)
        dim = combine(left.dim, right.dim, power)
        product = Value(si, dim, left.scale * right.scale**power, slack, left.bare and right.bare)
        if kept is None:
            from_rate = dim == KELVIN and self._works_in_differences
            return replace(product, difference=True) if from_rate else product
        if kept.datum is None and not kept.difference:
            return product
        factor = (right.si**power if kept is left else left.si) * kept.readings
        unusual = kept.dim == KELVIN and kept.datum is not None and not math.isclose(factor, 1)
        if unusual and (self._works_in_differences or self.is_gas_law or self._has_absolute_law):
            return self._product(self._in_product(left, left), self._in_product(right, right), power)
        return replace(
            product,
            datum=kept.datum,
            readings=factor,
            scaled=unusual,
            difference=kept.difference,
            per_decade=kept.per_decade,
        )

    @cached_property
    def _has_absolute_law(self) -> bool:
        """A temperature scaled by a ratio of pressures or volumes."""
        return any(not is_pure(measure.dim) and measure.dim != KELVIN for _, measure in self.operand_measures)

    def _in_product(self, value: Value, other: Value) -> Value:
        if value.datum is None:
            return value
        if value.per_decade:
            raise DimensionMismatch("it multiplies a level in decibels")
        if value.dim == KELVIN:
            return value.relative() if self._works_in_differences or self._in_logarithm else value.absolute()
        is_ratio = other.dim == PRESSURE and other.datum is not None
        if self.is_gas_law or is_ratio:
            return value.absolute()
        zero = self.reading.choose("a gauge pressure in a product", Policy.DEFAULT, ("gauge", "absolute"))
        return value.absolute() if zero else value.relative()

    def _power(self, base: Value, exponent: Value) -> Value:
        if not is_pure(exponent.dim):
            if exponent.dim[GAIN] != 1:
                raise DimensionMismatch(f"it has {exponent.unit_name} in an exponent")
            exponent = replace(exponent, dim=NONE)
        base = base.absolute() if base.dim == KELVIN else base.relative()
        power, dim = exponent.si, combine(NONE, base.dim, exponent.si)
        if is_fractional(dim) and base.dim == PRESSURE and self._reads_as_strength():
            return self._strength_root(base, power)
        self.is_empirical |= is_fractional(dim[:GAIN])
        is_odd_root = base.si < 0 and math.isclose(power, 1 / 3)
        si = -math.pow(-base.si, power) if is_odd_root else math.pow(base.si, power)
        slack = abs(si * power * base.slack / base.si) if base.si else 0.0
        slack += abs(si * math.log(abs(base.si)) * exponent.slack) if base.si else 0.0
        return Value(si, dim, base.scale**power, slack, base.bare and (exponent.bare or exponent.dim == NONE))

    def _reads_as_strength(self) -> bool:
        return not self.reading.choose("a root of a stress", Policy.SENSE, ("keeps its unit", "is a true root"))

    def _strength_root(self, base: Value, power: float) -> Value:
        """√f'c is the root of the number in psi or MPa, and keeps that unit."""
        in_ksi = self._has_coefficient("ksi_root_coefficients")
        customary = math.isclose(base.scale, PSI, rel_tol=1e-6) or math.isclose(base.scale, KSI, rel_tol=1e-6)
        unit = (KSI if in_ksi and base.scale > PSI * 2 else PSI) if customary else MEGAPASCAL
        if self._has_coefficient("psi_root_coefficients"):
            unit = PSI
        elif self._has_coefficient("megapascal_root_coefficients"):
            unit = MEGAPASCAL
        elif customary and self._has_coefficient("psi_root_ksi_coefficients") and len(numbers(self.tree)) == 2:
            return replace(root := self._root_in(PSI, base, power), si=root.si * 1000, scale=KSI)
        if not customary and not 1 <= base.si / MEGAPASCAL <= 300:
            raise DimensionMismatch("it takes a root of a pressure")
        return self._root_in(unit, base, power)

    def _has_coefficient(self, listed: str) -> bool:
        return any(not n.unit and constants.is_listed(listed, n.value) for n in numbers(self.tree))

    def _root_in(self, unit: float, base: Value, power: float) -> Value:
        si = math.pow(base.si / unit, power) * unit
        return Value(si, PRESSURE, unit, abs(si * power * base.slack / base.si))


def _with_first(product: Expr, first: Expr) -> Expr:
    if isinstance(product, Binary) and product.operator == " ":
        return replace(product, left=_with_first(product.left, first))
    return first
