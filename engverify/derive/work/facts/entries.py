"""Every quantity in a review: where it came from, and how to compute it again from other inputs."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from engverify.derive.arithmetic.agreement import Agreement, Fit, agree, settle
from engverify.derive.arithmetic.conversion import convert
from engverify.derive.arithmetic.evaluation import Evaluation
from engverify.derive.arithmetic.values import DimensionMismatch, Undefined
from engverify.model.errors import InputError
from engverify.model.expressions import Expr, Number, Unit, numbers, rewrite
from engverify.model.pins import Pin
from engverify.model.statements import Mention, Sentence, Terms
from engverify.notation.dimensions import ANGLE, BASES, BIT, CYCLE, TURN, compatible, si_unit
from engverify.notation.numerals import figures
from engverify.notation.readings import Reading, explore
from engverify.notation.rendering import quantity, render
from engverify.notation.units import Measure, UnitSystem

Overrides = Mapping["Entry", float]

_FEWEST_FIGURES_SHOWN, _USUAL_FIGURES_SHOWN, _MOST_FIGURES_SHOWN = 3, 4, 6
_MOST_SLACK = 0.025
"""The share of a written value that its rounding can account for."""
_MOST_SLACK_UNCHECKED = 0.02
"""The same, where its exact value is not known."""
_PERIOD = re.compile(r" (?:a|per) (?:day|week|month|year|annum)$")
_MASS_OR_FORCE = ("lb", "t")
"""Pounds and tons are written for both."""


class Origin(Enum):
    QUESTION = auto()
    EVIDENCE = auto()
    NOTEBOOK = auto()
    DECLARED = auto()
    RESULT = auto()
    WORKED_OUT = auto()
    """By us, for a step that the conclusion does not show."""
    UNTRACED = auto()


@dataclass(frozen=True, slots=True)
class Operand:
    """A number in working, which is `gain × entry + offset`."""

    node: Number
    entry: Entry
    gain: float = 1.0
    offset: float = 0.0


@dataclass(frozen=True, slots=True)
class Recipe:
    tree: Expr
    operands: tuple[Operand, ...]
    answers: Mapping[str, int] = field(default_factory=dict)
    """How its notation was read."""


@dataclass(eq=False)
class Entry:
    number: Number
    origin: Origin
    at: Pin
    units: UnitSystem
    symbol: str = ""
    name: Terms = frozenset()
    sentence: Sentence | None = None
    mention: Mention | None = None
    recipe: Recipe | None = None
    called: Terms = frozenset()
    """The words by which the conclusion speaks of it."""
    faulty: bool = False
    """Its own step is wrong."""
    units_follow: bool = False
    """The units of its operands give its own."""
    _exact: float | None = None
    _inherits_a_fault: tuple[Recipe | None, bool] | None = None
    """Kept with the recipe that it was found for, since a long chain of steps asks again at each one."""

    @property
    def measure(self) -> Measure:
        return self.units.measure(self.number.unit) if self.number.unit else Measure()

    @property
    def is_fact(self) -> bool:
        return self.origin in (Origin.QUESTION, Origin.EVIDENCE)

    @property
    def is_hypothetical(self) -> bool:
        return self.origin is Origin.RESULT and self.has_cue("hypothetical")

    @property
    def inputs(self) -> list[Entry]:
        return [operand.entry for operand in self.recipe.operands] if self.recipe else []

    def has_cue(self, kind: str) -> bool:
        return bool(self.sentence and self.mention and self.sentence.has(kind, self.mention.clause))

    def lineage(self) -> set[Entry]:
        """Itself, and everything that it was computed from."""
        found, pending = {self}, [self]
        while pending:
            new = [entry for entry in pending.pop().inputs if entry not in found]
            found.update(new)
            pending += new
        return found

    @property
    def is_tainted(self) -> bool:
        if self._inherits_a_fault is None or self._inherits_a_fault[0] is not self.recipe:
            self._inherits_a_fault = self.recipe, any(source.is_tainted for source in self.inputs)
        return self.faulty or self._inherits_a_fault[1]

    def value(self, overrides: Overrides | None = None) -> float:
        """Unrounded and corrected, in its own unit."""
        if overrides:
            return self._recomputed(dict(overrides))
        if self._exact is None:
            self._exact = self._computed(lambda entry: entry.value())
        return self._exact

    def _recomputed(self, known: dict[Entry, float]) -> float:
        """With no recursion, since a chain of steps may be longer than the stack is deep."""
        pending = [self]
        while pending:
            entry = pending.pop()
            if entry in known:
                continue
            if missing := [source for source in entry.inputs if source not in known]:
                pending += [entry, *missing]
            else:
                known[entry] = entry._computed(known.__getitem__)
        return known[self]

    def _computed(self, value_of: Callable[[Entry], float]) -> float:
        if self.recipe is None:
            return self.number.value
        values = {
            id(operand.node): replace(operand.node, value=operand.gain * value_of(operand.entry) + operand.offset)
            for operand in self.recipe.operands
        }
        tree = rewrite(self.recipe.tree, lambda node: values.get(id(node)))
        try:
            return convert(tree, self.number, self.units, Reading(dict(self.recipe.answers))).computed
        except (DimensionMismatch, Undefined, InputError):
            return math.nan

    def value_in(self, other: Entry | Number, overrides: Overrides | None = None, *, as_written: bool = False) -> float:
        """NaN where the two cannot be compared."""
        target = other.number if isinstance(other, Entry) else other
        magnitude = self.number.value if as_written else self.value(overrides)
        return in_unit(magnitude, self.number.unit, target.unit, self.units)

    def shown(self, overrides: Overrides | None = None) -> str:
        written = figures(self.number.value, self.number.step) if self.number.step else _USUAL_FIGURES_SHOWN
        digits = min(max(written, _FEWEST_FIGURES_SHOWN), _MOST_FIGURES_SHOWN)
        return quantity(self.value(overrides), self.number.unit, digits)

    def __str__(self) -> str:
        return render(self.number)


def in_unit(magnitude: float, unit: Unit | None, target: Unit | None, units: UnitSystem) -> float:
    if unit == target or not math.isfinite(magnitude):
        return magnitude
    if unit is None or target is None:
        return magnitude * _pure_scale(unit, units) / _pure_scale(target, units)
    source, goal = units.measure(unit), units.measure(target)
    if source.dim == goal.dim and source.datum == goal.datum:
        return magnitude * source.scale / goal.scale
    if amounts := _without_period(unit, target, units):
        return in_unit(magnitude, *amounts, units)
    sides = agree(Number((0, 0), magnitude, unit=unit), Number((0, 0), math.pi, unit=target), units).sides
    return sides.computed if sides else math.nan


def _without_period(first: Unit | None, second: Unit | None, units: UnitSystem) -> tuple[Unit, Unit] | None:
    """ "1.8 kWh a day" is also the day's 1800 Wh."""
    if first is None or second is None:
        return None
    one, other = (_amount_of(unit) for unit in (first, second))
    is_one_cut = (one is first) != (other is second)
    return (one, other) if is_one_cut and units.measure(one).dim == units.measure(other).dim else None


def _amount_of(unit: Unit) -> Unit:
    period = _PERIOD.search(unit.text)
    return Unit(unit.text[: period.start()], unit.factors[:-1]) if period and len(unit.factors) > 1 else unit


def _pure_scale(unit: Unit | None, units: UnitSystem) -> float:
    """Beside a bare number, 5% is 0.05 and 5 m is 5."""
    measure = units.measure(unit) if unit else Measure()
    return 1.0 if any(measure.dim) else measure.scale


def alike(first: Number, second: Number, units: UnitSystem) -> bool:
    """Whether both measure the same kind of thing; a bare number is like a percentage and unlike a length."""
    one, other = (units.measure(number.unit).dim if number.unit else Measure().dim for number in (first, second))
    if not compatible(one, other):
        pair = first.unit, second.unit
        return _are_mass_and_weight(*pair, units) or _without_period(*pair, units) is not None
    rotates = any(one[TURN : CYCLE + 1] + other[TURN : CYCLE + 1])
    return bool(one[BIT]) == bool(other[BIT]) and (bool(one[ANGLE]) == bool(other[ANGLE]) or rotates)


def _are_mass_and_weight(first: Unit | None, second: Unit | None, units: UnitSystem) -> bool:
    if first is None or second is None:
        return False
    is_ambiguous = any(spelling.startswith(_MASS_OR_FORCE) for spelling, _ in first.factors + second.factors)
    return is_ambiguous and not math.isnan(in_unit(1, first, second, units))


def operand_for(entry: Entry, span: tuple[int, int] = (0, 0)) -> Operand:
    """The entry as a number in a tree, with the slack of its rounding."""
    number = entry.number
    return Operand(
        replace(number, span=span, glued=False, slack=rounding_slack(entry, number.value, number.step)), entry
    )


def rounding_slack(entry: Entry, written: float, step: float, gain: float = 1.0, offset: float = 0.0) -> float:
    exact = gain * entry.value() + offset
    if entry.is_tainted or math.isnan(exact):
        return min(step / 2, abs(written) * _MOST_SLACK_UNCHECKED)
    return min(abs(exact - written), abs(written) * _MOST_SLACK)


def with_input_replaced(result: Entry, old: Entry, new: Entry) -> Entry:
    """A copy of the result's derivation that starts from another value."""
    if result is old:
        return new
    if result.recipe is None or old not in result.lineage():
        return result
    operands = [_operand_from(operand, old, new) for operand in result.recipe.operands]
    nodes = {id(before.node): after.node for before, after in zip(result.recipe.operands, operands, strict=True)}
    recipe = Recipe(
        rewrite(result.recipe.tree, lambda node: nodes.get(id(node))), tuple(operands), result.recipe.answers
    )
    copy = Entry(result.number, Origin.WORKED_OUT, result.at, result.units, recipe=recipe)
    copy.number = replace(copy.number, value=copy.value(), step=0.0)
    return copy


def _operand_from(operand: Operand, old: Entry, new: Entry) -> Operand:
    source = with_input_replaced(operand.entry, old, new)
    if source is operand.entry:
        return operand
    gain = operand.gain * (in_unit(1.0, new.number.unit, old.number.unit, new.units) if operand.entry is old else 1.0)
    node = replace(operand.node, value=gain * source.number.value + operand.offset)
    return Operand(node, source, gain, operand.offset)


def computed_number(tree: Expr, units: UnitSystem, like: Number | None = None) -> tuple[Number, Agreement]:
    """The tree's value, in the unit of `like`, else of one of its operands, else in SI units."""

    def own_unit(reading: Reading) -> Number | None:
        try:
            value = Evaluation(tree, units, reading).value()
        except (DimensionMismatch, Undefined):
            return None
        written = (n.unit for n in numbers(tree) if n.unit and units.measure(n.unit, reading).dim == value.dim)
        factors = tuple((base, power) for base, power in zip(BASES, value.dim, strict=True) if power)
        return Number(tree.span, math.pi, 0.0, next(written, Unit(si_unit(value.dim), factors)) if factors else None)

    unit = like or next((number for _, number in explore(own_unit) if number), Number(tree.span, math.pi))
    target = Number(tree.span, math.pi, 0.0, unit.unit)
    agreement = settle(lambda _: (tree, target), units, lambda _sides, _result: Fit.EXACT)
    return replace(target, value=agreement.sides.computed if agreement.sides else math.nan), agreement


def worked_out(
    tree: Expr, operands: list[Operand], at: Pin, units: UnitSystem, like: Number | None = None
) -> Entry | None:
    """An entry for a step of our own, or None where its dimensions fail."""
    try:
        number, agreement = computed_number(tree, units, like)
    except InputError:
        return None
    recipe = Recipe(tree, tuple(operands), agreement.reading.answers)
    return Entry(number, Origin.WORKED_OUT, at, units, recipe=recipe) if agreement.sides else None
