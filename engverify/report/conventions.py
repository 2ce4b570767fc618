"""Gauge pressures, temperature differences and decibels, rewritten as the plain arithmetic that they stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from engverify.model.expressions import Binary, Call, Expr, Group, Number, Unit, WithUnit, literal, rewrite, walk
from engverify.notation.dimensions import DECIBEL, GAIN, KELVIN, PRESSURE, combine, si_unit
from engverify.notation.units import Measure, UnitSystem
from engverify.report.working import Working

_NOWHERE = (0, 0)
_Change = Callable[[Expr, Unit, Measure], Expr | None]


@dataclass(frozen=True, slots=True)
class Spelled:
    substitution: Expr
    result: Number
    convention: str = ""


def spelled_out(working: Working, units: UnitSystem) -> Iterator[Spelled]:
    """Each thing that the working could stand for, the plainest first."""
    written = (
        node.unit for node in (*walk(working.substitution), working.result) if isinstance(node, Number | WithUnit)
    )
    measures = [units.measure(unit) for unit in written if unit]
    if any(measure.dim[GAIN] for measure in measures):
        yield from _decibels(working, units)
    elif atmosphere := next((each.datum for each in measures if each.dim == PRESSURE and each.datum), None):
        yield from _pressures(working, units, _number(atmosphere, _unit("Pa")))
    else:
        yield Spelled(working.substitution, working.result)
        if any(measure.dim == KELVIN and measure.datum for measure in measures):
            yield _temperature_steps(working, units)
        if working.result.unit and working.result.unit.text == "%":
            percentage = Binary(_NOWHERE, "*", _number(100), Group(_NOWHERE, working.substitution))
            yield Spelled(percentage, replace(working.result, unit=None), "As a percentage.")


def _pressures(working: Working, units: UnitSystem, atmosphere: Number) -> Iterator[Spelled]:
    def made_absolute(magnitude: Expr, unit: Unit, measure: Measure) -> Expr | None:
        is_gauge = measure.dim == PRESSURE and measure.datum
        return _grouped("+", _measured(magnitude, unit), atmosphere) if is_gauge else None

    why = f"An absolute pressure is the gauge pressure plus one standard atmosphere, {atmosphere.value:g} Pa."
    result, absolute = working.result, _changed(working.substitution, units, made_absolute)
    yield Spelled(working.substitution, result, "Each pressure is taken as it is read.")
    if result.unit and units.measure(result.unit).datum:
        yield Spelled(Binary(_NOWHERE, "-", absolute, atmosphere), result, why)
    else:
        yield Spelled(absolute, result, why)
        yield Spelled(Binary(_NOWHERE, "+", working.substitution, atmosphere), result, why)


def _temperature_steps(working: Working, units: UnitSystem) -> Spelled:
    def as_steps(magnitude: Expr, _: Unit, measure: Measure) -> Expr | None:
        is_reading = measure.dim == KELVIN and measure.datum
        return _measured(magnitude, _unit("Δ°C" if measure.scale == 1 else "Δ°F")) if is_reading else None

    substitution, result = (_changed(each, units, as_steps) for each in (working.substitution, working.result))
    return Spelled(substitution, literal(result) or working.result, "Degrees are counted as steps along their scale.")


def _decibels(working: Working, units: UnitSystem) -> Iterator[Spelled]:
    operands = (node.unit for node in walk(working.substitution) if isinstance(node, Number | WithUnit))
    first = next((measure for unit in operands if unit and (measure := units.measure(unit)).per_decade), None)
    wanted = units.measure(working.result.unit) if working.result.unit else Measure()
    result = literal(_changed(working.result, units, _without_decibels)) or working.result

    def as_level(magnitude: Expr, unit: Unit, measure: Measure) -> Expr | None:
        shifted = _rebased(magnitude, measure, first) if first and measure.per_decade else magnitude
        return _without_decibels(shifted, unit, measure)

    def as_power(magnitude: Expr, unit: Unit, measure: Measure) -> Expr | None:
        level = as_level(magnitude, unit, measure)
        return _antilog(level, 10) if level and measure.per_decade else level

    total = _changed(working.substitution, units, as_level)
    if first is None and wanted.per_decade:
        ratio = Binary(_NOWHERE, "/", Group(_NOWHERE, total), _reference(wanted))
        yield Spelled(_log(ratio, wanted.per_decade), result, _definition(wanted))
    elif first is None:
        yield Spelled(total, result, "Decibels of gain or loss add as plain numbers.")
    else:
        summed = _log(_changed(working.substitution, units, as_power), 10)
        for level, why in ((total, ""), (summed, " Two levels add as powers.")):
            if wanted.per_decade:
                level = _rebased(level, first, wanted)
            elif not wanted.dim[GAIN]:
                level = Binary(_NOWHERE, "*", _reference(first), _antilog(level, first.per_decade))
            yield Spelled(level, result, _definition(first) + why)


def _without_decibels(magnitude: Expr, unit: Unit, measure: Measure) -> Expr | None:
    """`dB/km` leaves `1/km`."""
    if not measure.dim[GAIN]:
        return None
    rest = tuple(factor for factor in unit.factors if not factor[0].lower().startswith(("db", "decibel")))
    return _measured(magnitude, Unit(unit.text, rest)) if rest and not measure.per_decade else magnitude


def _reference(level: Measure) -> Number:
    size = 10 ** ((level.datum or 0.0) / level.per_decade)
    return _number(size, _unit(si_unit(combine(level.dim, DECIBEL, -1))))


def _definition(level: Measure) -> str:
    reference = _reference(level)
    assert reference.unit
    return f"A level is {level.per_decade:g} log10 of the ratio to {reference.value:g} {reference.unit.text}."


def _rebased(level: Expr, old: Measure, new: Measure) -> Expr:
    shift = round((old.datum or 0.0) - (new.datum or 0.0), 9)
    return _grouped("+" if shift > 0 else "-", level, _number(abs(shift))) if shift else level


def _antilog(level: Expr, per_decade: float) -> Expr:
    return _grouped("^", _number(10), _grouped("/", Group(_NOWHERE, level), _number(per_decade)))


def _log(ratio: Expr, per_decade: float) -> Expr:
    return Binary(_NOWHERE, "*", _number(per_decade), Call(_NOWHERE, "log10", (ratio,)))


def _changed(tree: Expr, units: UnitSystem, change: _Change) -> Expr:
    """`change` is given each measured value as its bare magnitude, its unit and that unit's measure."""

    def at(node: Expr) -> Expr | None:
        number = literal(node)  # Its sign belongs inside: −10 dBm is not minus 10 mW.
        if number and number.unit:
            return change(replace(number, unit=None), number.unit, units.measure(number.unit))
        if isinstance(node, WithUnit):
            return change(rewrite(node.inner, at), node.unit, units.measure(node.unit))
        return None

    return rewrite(tree, at)


def _measured(magnitude: Expr, unit: Unit) -> Expr:
    return replace(magnitude, unit=unit) if isinstance(magnitude, Number) else WithUnit(_NOWHERE, magnitude, unit)


def _grouped(operator: str, left: Expr, right: Expr) -> Expr:
    return Group(_NOWHERE, Binary(_NOWHERE, operator, left, right))


def _number(value: float, unit: Unit | None = None) -> Number:
    return Number(_NOWHERE, value, unit=unit)


def _unit(spelling: str) -> Unit:
    return Unit(spelling, ((spelling, 1),))
