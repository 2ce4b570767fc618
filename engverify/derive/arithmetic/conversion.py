"""A computed value in the unit of the thing that it is set equal to."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import combinations

from engverify.derive.arithmetic.evaluation import Evaluation
from engverify.derive.arithmetic.functions import LOGARITHMS
from engverify.derive.arithmetic.values import DimensionMismatch, Undefined, Value
from engverify.model.expressions import Binary, Call, Expr, Number, Symbol, literal, numbers, rewrite, walk
from engverify.notation import constants, data
from engverify.notation.dimensions import (
    ANGLE,
    BIT,
    CURRENT,
    CYCLE,
    DECIBEL,
    GAIN,
    KELVIN,
    LENGTH,
    MASS,
    PRESSURE,
    TURN,
    VOLUME,
    combine,
    compatible,
    is_fractional,
    is_pure,
)
from engverify.notation.numerals import MAX_EXPONENT
from engverify.notation.readings import Policy, Reading
from engverify.notation.units import BYTE_PREFIXES, UnitSystem, conversion_slack

MAX_CONVERSION_CONSTANTS = 5


@dataclass(frozen=True, slots=True)
class Converted:
    """Both sides as magnitudes in the result's unit."""

    computed: float
    slack: float
    written: float
    written_slack: float
    hides_rounding: bool
    units_checked: bool
    is_empirical: bool = False


def convert(tree: Expr, result: Expr, units: UnitSystem, reading: Reading) -> Converted:
    evaluation = Evaluation(tree, units, reading, result)
    value, target = evaluation.value(), Evaluation(result, units, reading).value()
    if literal(tree) and literal(result) and _mixes_kinds_of_power(spellings_in(tree) | spellings_in(result)):
        raise Undefined("apparent and reactive power convert only through a power factor")
    if not literal(tree) and reading.answers.get(BYTE_PREFIXES[0]) and _has_binary_prefix(result):
        raise DimensionMismatch("beside TiB, a TB is decimal")
    empirical = evaluation.is_empirical and is_fractional(value.dim) and not compatible(value.dim, target.dim)
    if empirical or (evaluation.is_empirical and _hides_a_unit(evaluation, value, target)):
        empirical, magnitude, slack = True, value.as_written, value.slack / value.scale
    elif value.bare or target.bare:
        magnitude, slack = _with_implied_unit(value, target, evaluation)
    else:
        magnitude, slack = _between_units(value, target, evaluation)
        slack += abs(magnitude) * conversion_slack(spellings_in(tree) ^ spellings_in(result))
    takes_percentage = not (target.dim[GAIN] or (target.datum is not None and target.dim == KELVIN))
    return Converted(
        magnitude,
        slack,
        target.as_written,
        target.slack / target.scale,
        evaluation.hides_rounding and takes_percentage,
        not (value.bare or empirical) and (not target.bare or is_pure(value.dim)),
        empirical,
    )


def _has_binary_prefix(tree: Expr) -> bool:
    return any(spelling.endswith(("iB", "ibit")) for spelling in spellings_in(tree))


def _mixes_kinds_of_power(spellings: set[str]) -> bool:
    return all(spellings.intersection(kind.split()) for kind in data.table("units")["kinds_of_power"].values())


def _hides_a_unit(evaluation: Evaluation, value: Value, target: Value) -> bool:
    """A fitted formula, such as Manning's, whose fractional powers happen to leave whole ones."""
    has_coefficient = any(not n.unit and not constants.is_structural(n.value) for n in numbers(evaluation.tree))
    return has_coefficient and not compatible(value.dim, target.dim) and not target.bare


def spellings_in(tree: Expr) -> set[str]:
    return {spelling for number in numbers(tree) if number.unit for spelling, _ in number.unit.factors}


def _has_logarithm(tree: Expr) -> bool:
    return any(isinstance(node, Call) and node.function in (*LOGARITHMS, "log") for node in walk(tree))


def _with_implied_unit(value: Value, target: Value, evaluation: Evaluation) -> tuple[float, float]:
    reading, tree = evaluation.reading, evaluation.tree
    if value.bare and target.bare:
        scale = 1.0
    elif target.bare and value.dim == DECIBEL and literal(tree) and literal(evaluation.result or tree):
        return _between_units(value, replace(target, bare=False), evaluation)
    elif target.bare and is_pure(value.dim):
        is_lone_share = literal(tree) is not None and not any(value.dim)
        in_own_unit = (
            value.scale != 1
            and not is_lone_share
            and reading.choose("a bare result", Policy.EITHER, ("a ratio", "as written"))
        )
        in_degrees = value.dim[ANGLE] and reading.choose("a bare angle", Policy.EITHER, ("radians", "degrees"))
        scale = math.pi / 180 if in_degrees else value.scale if in_own_unit and _keeps_its_unit(tree) else 1.0
    elif target.bare:
        scale = (value.scale, 1.0)[reading.choose("a bare result", Policy.EITHER, ("as written", "in SI units"))]
    elif is_pure(target.dim) and not any(target.dim):
        has_hundred = any(number.value == 100 for number in numbers(tree)) or not _divides(tree)
        may_stand = has_hundred or _is_a_quotient_of_units(evaluation.result)
        stands = may_stand and reading.choose("a percentage", Policy.EITHER, ("a ratio", "as is"))
        scale = 1.0 if stands else target.scale
    elif (
        target.dim == DECIBEL
        and literal(tree)
        and not reading.choose("a bare level", Policy.DEFAULT, ("a ratio", "dB"))
    ):
        return _between_units(replace(value, bare=False), target, evaluation)
    else:
        in_si = target.scale != 1 and not literal(tree) and target.datum is None
        scale = target.scale if in_si and reading.choose("bare working", Policy.EITHER, ("as written", "SI")) else 1.0
    return value.si / scale, value.slack / scale


def _is_a_quotient_of_units(result: Expr | None) -> bool:
    """Bare working gives hours a day or mm/m as they stand, whereas it gives a percentage as a fraction."""
    written = literal(result) if result else None
    return bool(written and written.unit and len(written.unit.factors) > 1)


def _keeps_its_unit(tree: Expr) -> bool:
    return len({number.unit.factors for number in numbers(tree) if number.unit}) == 1


def _divides(tree: Expr) -> bool:
    written = numbers(tree)
    is_quotient = isinstance(tree, Binary) and tree.operator == "/" and len(written) == 2
    return is_quotient or all(number.value <= 1 for number in written)


def _between_units(value: Value, target: Value, evaluation: Evaluation) -> tuple[float, float]:
    if value.dim[GAIN] != target.dim[GAIN]:
        return _across_decibels(value, target, evaluation)
    if not compatible(value.dim, target.dim) or (value.dim[BIT] * target.dim[BIT] < 0):
        raise DimensionMismatch(f"it gives {value.unit_name}, not {target.unit_name}")
    factor = _turn_factor(value, target, evaluation)
    if _changes_temperature_scale(value, target, evaluation):
        return value.as_written, value.slack / value.scale
    if step := _unit_converted_to(value, target, factor, evaluation):
        return value.as_written * step, value.slack / value.scale * step
    return (value.si * factor + _offset(value, target, evaluation)) / target.scale, value.slack * factor / target.scale


def _across_decibels(value: Value, target: Value, evaluation: Evaluation) -> tuple[float, float]:
    level, plain = (value, target) if value.dim[GAIN] else (target, value)
    if level is target and is_pure(value.dim) and _has_logarithm(evaluation.tree):
        return value.si, value.slack
    if not compatible(combine(plain.dim, DECIBEL), level.dim):
        raise DimensionMismatch(f"it gives {value.unit_name}, not {target.unit_name}")
    per_decade = level.per_decade or _decibels_per_decade(evaluation)
    if level is value:
        if abs(value.si) > MAX_EXPONENT * 5:
            raise Undefined("the level is out of range")
        linear = 10 ** (value.absolute().si / per_decade) / target.scale
        return linear, linear * math.log(10) * value.slack / per_decade
    if value.si <= 0:
        raise DimensionMismatch("only a positive quantity has a level in decibels")
    return per_decade * math.log10(value.si) - (target.datum or 0.0), per_decade * value.slack / value.si / math.log(10)


def _decibels_per_decade(evaluation: Evaluation) -> int:
    dims = {measure.dim for _, measure in evaluation.operand_measures if not is_pure(measure.dim)} - {DECIBEL}
    if len(dims) == 1:
        return 20 if dims == {PRESSURE} or dims.pop()[CURRENT] else 10
    return (10, 20)[evaluation.reading.choose("a ratio in dB", Policy.OPEN, ("power ratio", "amplitude ratio"))]


def _turn_factor(value: Value, target: Value, evaluation: Evaluation) -> float:
    """A turn is one cycle against Hz or π·D, and 2π against rad/s or a torque."""
    turns = value.dim[TURN] + value.dim[CYCLE] - target.dim[TURN] - target.dim[CYCLE]
    if not turns or evaluation.shows_pi:
        return 1.0
    full = float((2 * math.pi) ** turns)
    if value.dim[ANGLE] != target.dim[ANGLE]:
        return full
    dims = [measure.dim for _, measure in evaluation.operand_measures]
    if not any(dim[TURN] for dim in dims) or VOLUME in dims:
        return 1.0
    if any(dim[MASS] for dim in dims) or abs(turns) > 1:
        return full
    has_length = any(dim[LENGTH] for dim in dims)
    return full if has_length and evaluation.reading.choose("a turn", Policy.EITHER, ("one", "2π")) else 1.0


def _changes_temperature_scale(value: Value, target: Value, evaluation: Evaluation) -> bool:
    """`1.8 × 20 °C + 32 = 68 °F`: the bare numbers take the one temperature exactly to the result's scale."""
    measured = [number for number in numbers(evaluation.tree) if number.unit]
    if value.dim != KELVIN or target.datum is None or len(measured) != 1:
        return False
    given = Evaluation(measured[0], evaluation.units, evaluation.reading).value()
    expected = (given.absolute().si - target.datum) / target.scale
    return given.datum != target.datum and not literal(evaluation.tree) and math.isclose(value.as_written, expected)


def _unit_converted_to(value: Value, target: Value, factor: float, evaluation: Evaluation) -> float | None:
    """`1944 kip-in / 12 = 162 kip-ft`: where the bare numbers are exactly a conversion, its unit over the result's."""
    if math.isclose(value.scale * factor, target.scale) or value.datum is not None:
        return None
    tree = evaluation.tree
    factors: list[Expr] = [n for n in numbers(tree) if not n.unit and constants.is_conversion(n.value)]
    if not factors or not evaluation.reading.choose("bare constants", Policy.EITHER, ("coefficients", "conversions")):
        return None
    factors += [node for node in walk(tree) if isinstance(node, Symbol) and value.dim[ANGLE] + target.dim[ANGLE]]
    for size in range(1, MAX_CONVERSION_CONSTANTS):
        for chosen in combinations(factors[:MAX_CONVERSION_CONSTANTS], size):
            without = Evaluation(without_nodes(tree, chosen), evaluation.units, evaluation.reading, evaluation.result)
            ratio = without.value().si * factor / target.scale / value.as_written if value.si else 0.0
            # 120·f/p holds the 60 of rpm together with the 2 of a pole pair.
            expected = 0.5 if any(isinstance(node, Number) and node.value == 120 for node in chosen) else 1.0
            if math.isclose(ratio, expected, rel_tol=1e-3):
                return 1.0
            # The 60 of 2πnT/60 gives watts, whatever prefix the result takes.
            if value.dim[TURN] and math.isclose(ratio * target.scale, expected, rel_tol=1e-3):
                return 1 / target.scale
    raise DimensionMismatch("its constants do not convert its units")


def without_nodes(tree: Expr, nodes: tuple[Expr, ...]) -> Expr:
    return rewrite(tree, lambda node: Number(node.span, 1.0) if any(node is other for other in nodes) else None)


def _change_of_antenna(evaluation: Evaluation) -> float:
    """`6.5 dBd = 8.65 dBi`. In a sum the author adds the 2.15 dB."""
    gains = data.table("units")["reference_gains"]
    sides = [literal(side) for side in (evaluation.tree, evaluation.result) if side]
    found = [gains[side.unit.text] for side in sides if side and side.unit and side.unit.text in gains]
    return float(found[0] - found[1]) if len(found) == 2 else 0.0


def _offset(value: Value, target: Value, evaluation: Evaluation) -> float:
    if value.dim == DECIBEL:
        return _change_of_antenna(evaluation)
    if value.difference or (value.datum == target.datum and not value.scaled):
        return 0.0
    reading, shift = evaluation.reading, (value.datum or 0.0) - (target.datum or 0.0)
    if value.dim != KELVIN:
        if value.datum is not None and target.datum is not None:
            return shift
        question = "a pressure that is not marked gauge or absolute"
        return shift if shift and reading.choose(question, Policy.DEFAULT, ("same zero", "other zero")) else 0.0
    if target.difference:
        return 0.0
    if value.scaled:
        doubles = reading.choose("a scaled temperature", Policy.OPEN, ("a difference", "an absolute temperature"))
        return (value.datum or 0.0) * value.readings - (target.datum or 0.0) if doubles else 0.0
    is_lone = literal(evaluation.tree) is not None
    as_difference = is_lone and reading.choose("the temperature", Policy.DEFAULT, ("a temperature", "a difference"))
    return 0.0 if as_difference else shift
