"""Records one link of a chain, set against the link before it, as a step."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from engverify.derive.arithmetic.agreement import Agreement, Fit, agree
from engverify.derive.arithmetic.conversion import Converted
from engverify.derive.arithmetic.evaluation import Evaluation
from engverify.derive.arithmetic.slips import diagnose
from engverify.derive.arithmetic.values import DimensionMismatch, Undefined, Value
from engverify.derive.work.facts.entries import Entry, Origin, Recipe
from engverify.derive.work.facts.pool import Pool, rounds_to
from engverify.derive.work.records import Place, Step
from engverify.derive.work.working.scales import is_plain_number
from engverify.derive.work.working.substitution import is_difference
from engverify.model.expressions import Expr, Number, Unit, WithUnit, literal, numbers
from engverify.model.statements import Mention
from engverify.notation.dimensions import compatible
from engverify.notation.numerals import figures
from engverify.notation.readings import Policy, Reading
from engverify.notation.rendering import quantity, render, tidy
from engverify.notation.units import UnitSystem

FEWEST_DIGITS_SHOWN = 4
MOST_DIGITS_SHOWN = 11


@dataclass(frozen=True, slots=True)
class Site:
    """The statement of the conclusion in which a chain stands."""

    pool: Pool
    place: Place
    mention: Mention
    approximate: bool = False

    @property
    def is_difference(self) -> bool:
        """Its symbol or the words before it call it a rise, a range or the like."""
        return is_difference(self.mention.symbol) or self.place.sentence.has("change", self.mention.lead)

    def entry(self, number: Number, origin: Origin, recipe: Recipe | None = None) -> Entry:
        mention, place = self.mention, self.place
        return Entry(
            number, origin, place.at, self.pool.units, mention.symbol, mention.name, place.sentence, mention, recipe
        )

    def agree(self, tree: Expr, result: Expr) -> Agreement:
        """After `≈`, a result may be rounded coarsely, though not to a single figure."""
        agreement = agree(tree, result, self.pool.units)
        sides, written = agreement.sides, literal(result)
        if not (self.approximate and agreement.fit is Fit.WRONG and sides and written):
            return agreement
        has_several_figures = len(f"{written.value:g}".strip("0.-")) > 1
        if has_several_figures and rounds_to(sides.computed, written, approximate=True):
            return replace(agreement, fit=Fit.ROUNDED)
        return agreement

    def step(self, tree: Expr, result: Expr, agreement: Agreement) -> Step:
        sides, written, units = agreement.sides, literal(result), self.pool.units
        if sides is None:
            return Step(
                self.place, agreement.fit, render(tree), render(result), reason=agreement.reason, units_checked=True
            )
        unit, is_wrong = _unit_of(result, units), agreement.fit is Fit.WRONG
        assumed = _units_in(tree) if sides.is_empirical else ""
        slip = diagnose(tree, result, agreement, units) if is_wrong else None
        return Step(
            self.place,
            agreement.fit,
            render(tree),
            render(result) if written else f"{render(result)}, which is {quantity(sides.written, unit)}",
            quantity(sides.computed, unit, digits_to_show(written) - is_wrong),
            slip=slip,
            reason=_two_readings(agreement, unit),
            units_checked=sides.units_checked,
            assumed_units=assumed,
            inferred=bool(assumed) or _was_guessed(agreement.reading),
            certain=not (slip and slip.of_units and self._may_hide_the_slip(tree, sides)),
        )

    def _may_hide_the_slip(self, tree: Expr, sides: Converted) -> bool:
        """A case's bare numbers stand for quantities, and their units may supply a factor, though not a sign."""
        if not self.pool.is_case or sides.computed * sides.written < 0:
            return sides.is_empirical
        bare = (number.value for number in numbers(tree) if not number.unit)
        return not (sides.units_checked and all(map(is_plain_number, bare)))


def digits_to_show(written: Number | None) -> int:
    """One more than the author wrote, so that the rounding can be seen."""
    if not written or not written.step:
        return FEWEST_DIGITS_SHOWN
    return max(FEWEST_DIGITS_SHOWN, min(figures(written.value, written.step) + 1, MOST_DIGITS_SHOWN))


def value_of(tree: Expr, units: UnitSystem) -> Value | None:
    """Under the usual reading; None where the tree has no value."""
    try:
        return Evaluation(tree, units, Reading()).value()
    except (DimensionMismatch, Undefined):
        return None


def _unit_of(link: Expr, units: UnitSystem) -> Unit | None:
    if written := literal(link):
        return written.unit
    if isinstance(link, WithUnit):
        return link.unit
    if (value := value_of(link, units)) is None:
        return None
    for unit in (number.unit for number in numbers(link) if number.unit):
        measure = units.measure(unit)
        if compatible(measure.dim, value.dim) and math.isclose(measure.scale, value.scale):
            return unit
    return None


def _units_in(tree: Expr) -> str:
    return ", ".join(dict.fromkeys(tidy(number.unit.text) for number in numbers(tree) if number.unit))


def _two_readings(agreement: Agreement, unit: Unit | None) -> str:
    readings = "; ".join(f"{name} gives {quantity(value, unit)}" for name, value in agreement.rivals)
    return f"{agreement.reason} has two readings: {readings}" if readings else ""


def _was_guessed(reading: Reading) -> bool:
    return any(pick.index for pick in reading.picks.values() if pick.policy is not Policy.DEFAULT)
