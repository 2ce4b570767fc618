"""The one slip, if there is one, that turns the right result into the written one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from engverify.derive.arithmetic.agreement import Agreement, rounding_fit
from engverify.derive.arithmetic.conversion import Converted, convert, spellings_in
from engverify.derive.arithmetic.functions import LOGARITHMS, TRIGONOMETRIC
from engverify.derive.arithmetic.values import DimensionMismatch, Undefined
from engverify.model.errors import InputError
from engverify.model.expressions import (
    Binary,
    Call,
    Expr,
    Group,
    Negative,
    Number,
    Unit,
    literal,
    numbers,
    rewrite,
    swapped,
    ungrouped,
    walk,
)
from engverify.notation import data
from engverify.notation.constants import spelled_unit
from engverify.notation.dimensions import KELVIN, METRE, PRESSURE
from engverify.notation.numerals import figures
from engverify.notation.rendering import render
from engverify.notation.units import UnitSystem

MAX_NODES = 60


@dataclass(frozen=True, slots=True)
class Slip:
    description: str
    of_units: bool = False
    """A unit, offset or sign slip, which check 2 owns."""


def diagnose(tree: Expr, result: Expr, agreement: Agreement, units: UnitSystem) -> Slip | None:
    sides = agreement.sides
    assert sides, "only a wrong number has a slip"

    def explains(computed: float) -> bool:
        return rounding_fit(replace(sides, computed=computed, slack=abs(computed) * 5e-4), result).holds

    def explained_by(changed: Expr, changed_result: Expr) -> bool:
        with suppress(DimensionMismatch, Undefined, InputError):
            return explains(convert(changed, changed_result, units, agreement.reading.again()).computed)
        return False

    if explains(-sides.computed):
        return Slip("sign lost or reversed", of_units=True)
    if (written := literal(result)) and _is_transposed(sides, written):
        return Slip("digits transposed")
    for slip, changed, changed_result in _unit_variants(tree, result, units):
        if explained_by(changed, changed_result):
            return slip
    if any(explains(sides.computed + shift) for shift in _offsets(tree, result, units)):
        return Slip("an offset wrongly applied or left out", of_units=True)
    if (
        (given := literal(tree))
        and given.value
        and sides.computed
        and explains(given.value / sides.computed * given.value)
    ):
        return Slip("the conversion factor was applied upside down", of_units=True)
    has_units = any(number.unit for part in (tree, result) for number in numbers(part))
    for slip, factor in _unit_factors(spellings_in(tree) | spellings_in(result)) if has_units else ():
        if explains(sides.computed * factor) or explains(sides.computed / factor):
            return slip
    bare_tree, bare_result = _stripped(tree), _stripped(result)
    for slip, changed in _arithmetic_variants(tree, units) if len(list(walk(tree))) <= MAX_NODES else ():
        if explained_by(changed, result) or (explained_by(_stripped(changed), bare_result) and tree != bare_tree):
            return slip
    for slip, factor in (Slip("doubled"), 2.0), (Slip("halved"), 0.5):
        if explains(sides.computed * factor):
            return slip
    return None


def _is_transposed(sides: Converted, written: Number) -> bool:
    count = figures(written.value, written.step)
    if not 2 <= count <= 12 or not sides.computed or not 0.1 < sides.written / sides.computed < 10:
        return False
    right, wrong = (f"{abs(value):.{count - 1}e}".replace(".", "") for value in (sides.computed, sides.written))
    return any(right[:i] + right[i + 1] + right[i] + right[i + 2 :] == wrong for i in range(count - 1))


def _stripped(tree: Expr) -> Expr:
    return rewrite(tree, lambda node: replace(node, unit=None) if isinstance(node, Number) else None)


def _unit_factors(spellings: set[str]) -> Iterator[tuple[Slip, float]]:
    for exponent in (3, 6, 9, 12, 1, 2, 4, 5, 7, 8):
        yield Slip(f"off by a factor of {10**exponent:,}", of_units=True), 10.0**exponent
    for factor, (confused, shown_by) in data.table("constants")["unit_slips"].items():
        if spellings & set(shown_by.split()):
            yield Slip(f"off by a factor of {float(factor):.4g}, as between {confused}", of_units=True), float(factor)


def _with_unit(tree: Expr, number: Number, unit: Unit) -> Expr:
    return swapped(tree, number, replace(number, unit=unit))


def _unit_variants(tree: Expr, result: Expr, units: UnitSystem) -> Iterator[tuple[Slip, Expr, Expr]]:
    measures = [units.measure(number.unit) for number in numbers(tree) + numbers(result) if number.unit]
    if any(measure.datum is not None for measure in measures):
        yield from _offset_variants(tree, result, units)
    if isinstance(tree, Negative) and literal(tree):
        yield Slip("sign lost or reversed", of_units=True), tree.inner, result
    for number in numbers(tree):
        for index, (spelling, power) in enumerate(number.unit.factors if number.unit else ()):
            if number.unit and (other := data.table("units")["lookalikes"].get(spelling.removesuffix("s"))):
                factors = (*number.unit.factors[:index], (other, power), *number.unit.factors[index + 1 :])
                slip = Slip(f"{number.unit.text} taken for another unit of that name", of_units=True)
                yield slip, _with_unit(tree, number, Unit(number.unit.text, factors)), result
    for node in walk(tree):
        if isinstance(node, Call) and node.function in TRIGONOMETRIC and len(node.arguments) == 1:
            for name, description in ("rad", "degrees taken as radians"), ("°", "radians taken as degrees"):
                if angle := literal(node.arguments[0]):
                    changed = swapped(tree, node, replace(node, arguments=(replace(angle, unit=spelled_unit(name)),)))
                    yield Slip(description, of_units=True), changed, result
    if len({measure.scale for measure in measures}) > 1 and not literal(tree):
        yield Slip("units not converted", of_units=True), _stripped(tree), _stripped(result)


def _offset_variants(tree: Expr, result: Expr, units: UnitSystem) -> Iterator[tuple[Slip, Expr, Expr]]:
    def without_zero(node: Expr) -> Expr | None:
        if not isinstance(node, Number) or not node.unit or units.measure(node.unit).datum is None:
            return None
        spelling = node.unit.factors[0][0]
        plain = {"°C": "K", "°F": "°R", "dBm": "dBW"}.get(spelling, spelling.partition(" ")[0])
        return replace(node, unit=Unit(plain, ((plain, 1),)))

    slip = Slip("the scale's zero was ignored", of_units=True)
    yield slip, rewrite(tree, without_zero), rewrite(result, without_zero)


def _offsets(tree: Expr, result: Expr, units: UnitSystem) -> Iterator[float]:
    """The zeros that could have been added or left out, in the result's unit."""
    written = literal(result)
    measures = [units.measure(number.unit) for number in numbers(tree) + numbers(result) if number.unit]
    if written is None or written.unit is None or all(measure.datum is None for measure in measures):
        return
    measure, atmosphere = units.measure(written.unit), data.table("units")["pressure"]["atmosphere"]
    known = {KELVIN: (273.15, 160 / 9, 255.372), PRESSURE: (atmosphere, 2 * atmosphere)}
    for shift in known.get(measure.dim, (30.0, 60.0) if measure.per_decade else ()):
        yield from (shift / measure.scale, -shift / measure.scale)


def _arithmetic_variants(tree: Expr, units: UnitSystem) -> Iterator[tuple[Slip, Expr]]:
    for node in walk(tree):
        for description, changed in _node_variants(node, units):
            yield Slip(description), swapped(tree, node, changed)


def _node_variants(node: Expr, units: UnitSystem) -> Iterator[tuple[str, Expr]]:
    match node:
        case Binary(_, "^", base, _):
            length = literal(base)
            if length and (not length.unit or units.measure(length.unit).dim == METRE):
                yield "diameter used for radius", replace(node, left=replace(length, value=length.value * 2))
                yield "radius used for diameter", replace(node, left=replace(length, value=length.value / 2))
            yield f"the power of {render(base)} dropped", base
        case Binary(_, "+" | "-", left, right):
            yield f"{render(right)} taken with the wrong sign", replace(node, right=Negative(right.span, right))
            yield f"{render(right)} left out", left
            yield f"{render(left)} left out", right
        case Binary(_, "/", left, right):
            yield f"the division by {render(right)} dropped", left
            yield "ratio inverted", replace(node, left=right, right=left)
            yield f"multiplied by {render(right)}, not divided", replace(node, operator="*")
            yield f"divided twice by {render(right)}", replace(node, left=replace(node))
        case Binary(_, _, left, right):
            yield f"the factor {render(right)} dropped", left
            yield f"the factor {render(left)} dropped", right
            yield f"divided by {render(right)}, not multiplied", replace(node, operator="/")
            for factor in (left, right):
                yield f"the factor {render(factor)} applied twice", Binary(node.span, "*", replace(node), factor)
        case Call(_, "sqrt", (inner,)):
            yield "square root dropped", Group(node.span, ungrouped(inner))
        case Call(_, "sin" | "cos"):
            yield "sine and cosine exchanged", replace(node, function="cos" if node.function == "sin" else "sin")
        case Call(_, function) if function in LOGARITHMS:
            yield "logarithm to the wrong base", replace(node, function="ln" if function == "log10" else "log10")
