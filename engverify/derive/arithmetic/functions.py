"""The functions that notation may call."""

from __future__ import annotations

import math
import statistics
from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from engverify.derive.arithmetic.values import DimensionMismatch, Undefined, Value, add
from engverify.notation.dimensions import ANGLE, NONE, RADIAN, is_pure
from engverify.notation.readings import Policy, Reading

MAX_FACTORIAL = 165
ANGLE_QUESTION = "the angle"
LOG_QUESTION = "“log”"
TRIGONOMETRIC: dict[str, Callable[[float], float]] = {
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "cot": lambda x: 1 / math.tan(x),
    "sec": lambda x: 1 / math.cos(x),
    "csc": lambda x: 1 / math.sin(x),
}
_INVERSE: dict[str, Callable[[float], float]] = {"asin": math.asin, "acos": math.acos, "atan": math.atan}
_PURE: dict[str, Callable[[float], float]] = {"exp": math.exp, "sinh": math.sinh, "cosh": math.cosh, "tanh": math.tanh}
LOGARITHMS: dict[str, Callable[[float], float]] = {"ln": math.log, "log10": math.log10, "log2": math.log2}
_STATISTICS: dict[str, Callable[[list[float]], float]] = {
    "mean": statistics.fmean,
    "median": statistics.median,
    "parallel": lambda sizes: 1 / sum(1 / size for size in sizes),
    "mod": lambda sizes: sizes[0] % sizes[1],
}
# The nudge keeps 3.0000000001 from rounding up.
_WHOLE: dict[str, Callable[[float], float]] = {
    "ceil": lambda x: math.ceil(x - 1e-9),
    "floor": lambda x: math.floor(x + 1e-9),
    "round": lambda x: math.floor(x + 0.5),
}


def apply(name: str, arguments: list[Value], reading: Reading) -> Value:
    match name, arguments:
        case "min" | "max", [first, *rest]:
            for other in rest:
                gap = add(first, other, -1).si
                first = other if (gap > 0) == (name == "min") else first
            return _with_unit_of(first, arguments)
        case "hypot" | "atan2", [first, second]:
            add(first, second, 1)
            if name == "atan2":
                return Value(math.atan2(first.si, second.si), RADIAN)
            return replace(first, si=math.hypot(first.si, second.si), slack=first.slack + second.slack)
        case "round" | "roundup" | "rounddown", [value, *digits] if len(digits) == 1 or name != "round":
            return _to_multiple(name, value, 10.0 ** -int(digits[0].si if digits else 0) * _step_of(value))
        case "ceil" | "floor" | "mround", [value, step]:
            add(value, step, 1)
            return _to_multiple(name, value, step.si * (value.scale if step.bare else 1))
        case "sum" | "mean" | "median" | "parallel" | "mod", [_, *_]:
            return _of_like_values(name, arguments)
        case "factorial" | "comb", _:
            return _count(name, arguments)
        case _, [value]:
            return _of_one(name, value, reading)
    raise Undefined(f"{name} cannot take {len(arguments)} arguments")


def _step_of(value: Value) -> float:
    return 1.0 if not any(value.dim) else value.scale


def _to_multiple(name: str, value: Value, step: float) -> Value:
    """A spreadsheet's ROUNDUP goes away from zero, where a ceiling goes up."""
    by_size = {"roundup": "ceil", "rounddown": "floor", "round": "round", "mround": "round"}.get(name)
    steps = value.si / step
    whole = math.copysign(_WHOLE[by_size](abs(steps)), steps) if by_size else _WHOLE[name](steps)
    return replace(value, si=whole * step, slack=0.0)


def _of_like_values(name: str, values: list[Value]) -> Value:
    total = reduce(lambda left, right: add(left, right, 1), values)
    if name == "sum":
        return total
    if len({(value.bare, value.datum) for value in values}) > 1 or total.per_decade:
        raise Undefined(f"{name} needs values of one kind")
    sizes = [value.si for value in values]
    if name == "mod" and len(sizes) != 2:
        raise Undefined("mod takes two arguments")
    return replace(values[0], si=_STATISTICS[name](sizes), slack=max(value.slack for value in values))


def _count(name: str, arguments: list[Value]) -> Value:
    whole = [int(value.si) for value in arguments if value.bare and value.si % 1 == 0 and value.si <= MAX_FACTORIAL]
    if not len(whole) == len(arguments) == (1 if name == "factorial" else 2):
        raise Undefined(f"{name} needs whole numbers up to {MAX_FACTORIAL}")
    return Value(float(math.factorial(*whole) if name == "factorial" else math.comb(*whole)), bare=True)


def _with_unit_of(chosen: Value, candidates: list[Value]) -> Value:
    with_unit = next((value for value in candidates if not value.bare), chosen)
    return chosen.in_unit_of(with_unit) if chosen.bare and not is_pure(with_unit.dim) else chosen


def _of_one(name: str, value: Value, reading: Reading) -> Value:
    if name == "abs":
        return replace(value, si=abs(value.si))
    if name in _WHOLE:
        scale = 1.0 if is_pure(value.dim) else value.scale
        return replace(value, si=_WHOLE[name](value.si / scale) * scale, slack=0.0, scale=scale)
    if name in ("radians", "degrees"):
        degree = math.pi / 180
        return Value(
            value.si * (degree if name == "radians" and value.bare else 1), RADIAN, degree ** (name == "degrees")
        )
    if name == "log":
        name = ("log10", "ln")[reading.choose(LOG_QUESTION, Policy.OPEN, ("base 10", "natural"))]
    if name in LOGARITHMS and not is_pure(value.dim):
        # Link budgets take the logarithm of a number in its stated unit.
        if (
            not reading.choose("a logarithm of a quantity", Policy.SENSE, ("a slip", "of the number"))
            or name != "log10"
        ):
            raise DimensionMismatch(f"it takes the logarithm of {value.unit_name}")
        value = Value(value.as_written, slack=value.slack / value.scale)
    if not is_pure(value.dim):
        raise DimensionMismatch(f"it takes {name} of {value.unit_name}")
    if name in TRIGONOMETRIC:
        return _through(TRIGONOMETRIC[name], _as_angle(value, reading), bare=True)
    if name in _INVERSE:
        return replace(_through(_INVERSE[name], value, bare=False), dim=RADIAN)
    if function := _PURE.get(name) or LOGARITHMS.get(name):
        return _through(function, value, bare=value.bare)
    raise Undefined(f"{name} needs symbols, not numbers")


def _as_angle(value: Value, reading: Reading) -> Value:
    if value.dim[ANGLE] or not value.bare or not value.si:
        return value
    units = (
        ("degrees", "radians") if abs(value.si) > 2 * math.pi or value.si in (2, 3, 4, 5, 6) else ("radians", "degrees")
    )
    in_degrees = units[reading.choose(ANGLE_QUESTION, Policy.DEFAULT, units)] == "degrees"
    return Value(math.radians(value.si), slack=math.radians(value.slack)) if in_degrees else value


def _through(function: Callable[[float], float], value: Value, *, bare: bool) -> Value:
    result = function(value.si)
    towards_zero = value.si - math.copysign(min(value.slack, abs(value.si) / 2), value.si)
    return Value(result, NONE, slack=abs(function(towards_zero) - result), bare=bare)
