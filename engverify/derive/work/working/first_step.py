"""Judges working against the result that follows it: as written, and with the units that its numbers stand for."""

from __future__ import annotations

from dataclasses import dataclass, replace

from engverify.derive.arithmetic.agreement import Agreement, Fit
from engverify.derive.arithmetic.slips import Slip
from engverify.derive.work.facts.entries import Entry, Operand, Origin, Recipe, alike
from engverify.derive.work.facts.pool import rounds_to
from engverify.derive.work.records import Step
from engverify.derive.work.working.designations import designated_sizes
from engverify.derive.work.working.forms import is_constant
from engverify.derive.work.working.inferred_units import UnitCheck, check_units, is_out_of_scale, stripped
from engverify.derive.work.working.operands import Bound, is_coefficient
from engverify.derive.work.working.scales import (
    is_conversion_apart,
    is_plain_number,
    is_prefix_apart,
    may_be_off_by_units,
)
from engverify.derive.work.working.steps import Site
from engverify.derive.work.working.temperatures import without_false_zero
from engverify.derive.work.working.weights import with_gravity
from engverify.model.expressions import Number, numbers, rewrite
from engverify.notation import constants

_COEFFICIENTS = (1, 2, 3, 4, 8)
"""Working may hold these and still have every quantity accounted for."""


@dataclass(frozen=True, slots=True)
class Outcome:
    step: Step
    agreement: Agreement
    recipe: Recipe
    is_wrong_by_units: bool = False
    """The arithmetic is right, and the units that its numbers stand for make it wrong."""


class FirstStep:
    def __init__(self, working: Bound, written: Number, site: Site) -> None:
        self.working = working
        self.written = written
        self.site = site
        self.pool = site.pool

    def judge(self) -> Outcome:
        plain = self._as_written()
        if plain.agreement.fit.holds and (mended := without_false_zero(self.working, self.site)):
            has_units = all(operand.node.unit for operand in mended.operands)
            return self._wrong_by_units(mended, "a zero is added to a temperature difference", certain=has_units)
        inferred = check_units(self.working, self.written, self.site)
        if plain.agreement.fit is Fit.MISMATCHED:
            return self._despite_mismatch(plain, inferred)
        if inferred is None:
            return self._unless_units_unknown(plain)
        if plain.agreement.fit.holds:
            return self._confirmed(plain, inferred) if inferred.holds else self._with_units_at_odds(plain, inferred)
        return self._with_units(inferred) if _only_hides_a_conversion(plain, inferred) else plain

    def _as_written(self) -> Outcome:
        tree, operands = self.working.tree, tuple(self.working.operands)
        agreement = self.site.agree(tree, self.written)
        recipe = Recipe(tree, operands, agreement.reading.answers)
        if not agreement.fit.holds and self._is_right_once_corrected(recipe):
            agreement = replace(agreement, fit=Fit.EXACT)
        return Outcome(self.site.step(tree, self.written, agreement), agreement, recipe)

    def _is_right_once_corrected(self, recipe: Recipe) -> bool:
        """An earlier result was mistyped, and the author went on with the right one."""
        if not any(operand.entry.is_tainted for operand in recipe.operands):
            return False
        return rounds_to(self.site.entry(self.written, Origin.RESULT, recipe).value(), self.written)

    def _with_units(self, inferred: UnitCheck) -> Outcome:
        step = self.site.step(inferred.recipe.tree, self.written, inferred.agreement)
        is_unit_slip = bool(step.slip and step.slip.of_units)
        return Outcome(replace(step, inferred=True, certain=not is_unit_slip), inferred.agreement, inferred.recipe)

    def _confirmed(self, plain: Outcome, inferred: UnitCheck) -> Outcome:
        sides = inferred.agreement.sides
        step = replace(plain.step, units_checked=not (sides and sides.is_empirical), inferred=True)
        if self.written.unit is None:
            return replace(plain, step=step)  # Any two like units cancel in a ratio.
        pairs = zip(self.working.operands, inferred.recipe.operands, strict=True)
        # The 60 that turns hours into minutes is not a limit of 60 that the case happens to have.
        quantities = [(first, chosen) for first, chosen in pairs if not _only_converts(first, inferred)]
        operands = tuple(self._as_confirmed(first, chosen.entry) for first, chosen in quantities)
        return replace(plain, step=step, recipe=replace(plain.recipe, operands=operands))

    def _as_confirmed(self, operand: Operand, entry: Entry) -> Operand:
        """Of a given 40 °C and a given 40 A, the units have shown which one the 40 is."""
        matches = (match for match in self.working.matches_for(operand) if match.entry is entry)
        return operand if entry is operand.entry else replace(next(matches, operand), node=operand.node)

    def _despite_mismatch(self, plain: Outcome, inferred: UnitCheck | None) -> Outcome:
        """The written units do not give the result's, and those of the bare numbers may make up for it."""
        if inferred is None or inferred.agreement.sides is None:
            return self._arithmetic_only(plain) if self._may_hide_units() else plain
        if inferred.has_coefficient and not _only_hides_a_conversion(plain, inferred):
            return self._arithmetic_only(plain)
        return self._with_units(inferred)

    def _with_units_at_odds(self, plain: Outcome, inferred: UnitCheck) -> Outcome:
        """The digits are right, and the result does not follow once the operands have their units."""
        if any(self._is_converted(operand.entry) for operand in self.working.operands):
            return plain
        if inferred.agreement.sides:
            is_slip = self._shows_unconverted_units(inferred)
            return self._wrong_by_units(inferred.recipe, "the operands' units are not converted") if is_slip else plain
        sizes = {size.number.value for size in designated_sizes(self.pool)}  # The 20 of M20 is a length.
        if inferred.has_coefficient or any(number.value in sizes for number in self.working.unmatched()):
            return plain
        if weighed := with_gravity(self.working, inferred, self.written, self.site):
            return self._wrong_by_units(weighed, "a mass is taken for a weight")
        if is_out_of_scale(inferred, self.written, self.pool):
            return replace(plain, step=replace(plain.step, reason="it is out by a factor of a thousand or more"))
        if self._has_certain_units() and not self.working.may_be_a_rate(self.pool, self.site.place.sentence):
            return replace(plain, step=replace(plain.step, reason=inferred.agreement.reason))
        return plain

    def _is_converted(self, source: Entry) -> bool:
        """The result is that very quantity in another unit, as in `(59 − 32) / 1.8 = 15 °C`."""
        is_like = bool(source.number.unit) and source.number.unit != self.written.unit
        return (
            is_like
            and alike(source.number, self.written, self.pool.units)
            and rounds_to(source.value_in(self.written), self.written)
        )

    def _shows_unconverted_units(self, inferred: UnitCheck) -> bool:
        sides = inferred.agreement.sides
        if sides is None or sides.is_empirical or self._has_fitted_coefficient():
            return False
        return not inferred.has_coefficient or is_prefix_apart(inferred.agreement)

    def _wrong_by_units(self, right: Recipe, slip: str, *, certain: bool = False) -> Outcome:
        """Which quantity a bare number stands for is our guess."""
        agreement = self.site.agree(right.tree, self.written)
        step = replace(
            self.site.step(right.tree, self.written, agreement),
            slip=Slip(slip, of_units=True),
            inferred=True,
            certain=certain,
            evidence=tuple(operand.entry.at for operand in right.operands),
        )
        return Outcome(step, agreement, replace(right, answers=agreement.reading.answers), is_wrong_by_units=True)

    def _has_fitted_coefficient(self) -> bool:
        """The formula names its units, or has a number like the 68 of D²/68, which is too large for a factor."""
        coefficients = (each.entry for each in self.working.operands if is_coefficient(each.entry, self.pool))
        return any(self._is_fitted(entry) for entry in coefficients)

    def _is_fitted(self, coefficient: Entry) -> bool:
        if coefficient.number.unit and constants.is_conversion(coefficient.number.value):
            return False  # The 1.356 of "1 lbf·ft = 1.356 N·m" belongs to no formula.
        is_usual = is_plain_number(coefficient.number.value) or constants.is_conversion(coefficient.number.value)
        return bool(self.pool.provision_of[coefficient].sentence.units_named) or not is_usual

    def _has_certain_units(self) -> bool:
        """Every number stands for one known quantity, entered as it was given."""
        operands = self.working.operands
        quantities = [number for number in numbers(self.working.tree) if number.value not in _COEFFICIENTS]
        # A 5 may match by chance: in a case, which holds many numbers, or beside a 2 that matches nothing.
        may_be_chance = self.pool.is_case or bool(self.working.unmatched())
        if may_be_chance and any(is_constant(operand.node) for operand in operands):
            return False
        are_as_given = all(len(self.working.matches_for(each)) == 1 and each.gain == 1 for each in operands)
        return are_as_given and len(operands) >= len(quantities)

    def _may_hide_units(self) -> bool:
        """Whether some bare number could be a quantity whose unit was left off."""
        for number in (number for number in numbers(self.working.tree) if not number.unit):
            entry = self.working.entry_of(number)
            if entry and (entry.number.unit or entry.origin is Origin.NOTEBOOK):
                return True
            if constants.is_structural(number.value):
                continue
            if self.pool.is_case or (entry is None and not _is_likely_a_factor(number.value)):
                return True
        return False

    def _arithmetic_only(self, mismatch: Outcome) -> Outcome:
        """Some bare number may carry the missing unit, so only the digits can be judged."""
        bare = {id(number): stripped(number) for number in numbers(self.working.tree)}
        tree = rewrite(self.working.tree, lambda node: bare.get(id(node)))
        agreement = self.site.agree(tree, self.written)
        if not self.pool.is_case:
            reason = f"{mismatch.agreement.reason}, unless a bare number carries a unit"
            doubt = replace(mismatch.step, fit=Fit.UNDEFINED, reason=reason)
            return replace(mismatch, step=doubt) if agreement.fit.holds else mismatch
        operands = tuple(replace(operand, node=bare[id(operand.node)]) for operand in self.working.operands)
        step = replace(self.site.step(tree, self.written, agreement), certain=not may_be_off_by_units(agreement))
        return Outcome(step, agreement, Recipe(tree, operands, agreement.reading.answers))

    def _unless_units_unknown(self, plain: Outcome) -> Outcome:
        """A notebook's plain floats may be in any unit, so a factor of 1,000 proves nothing."""
        entries = (operand.entry for operand in self.working.operands)
        floats = [entry.symbol for entry in entries if entry.origin is Origin.NOTEBOOK and not entry.number.unit]
        slip = plain.step.slip
        if not (floats and slip and slip.description.startswith("off by a factor")):
            return plain
        reason = f"it is {slip.description}, and {', '.join(floats)} carry no units"
        return replace(plain, step=replace(plain.step, fit=Fit.UNDEFINED, reason=reason))


def _only_converts(operand: Operand, inferred: UnitCheck) -> bool:
    is_a_quantity = (
        any(operand.entry.measure.dim) and operand.entry.mention and not operand.entry.mention.chain.relations
    )
    return bool(is_a_quantity) and any(operand.node is number for number in inferred.dropped)


def _only_hides_a_conversion(plain: Outcome, inferred: UnitCheck) -> bool:
    """A stray 3 is no conversion merely because the result is right without it."""
    if not inferred.agreement.fit.holds:
        return False
    drops_a_coefficient = any(constants.is_structural(number.value) for number in inferred.dropped)
    if drops_a_coefficient and plain.agreement.sides:
        return is_prefix_apart(plain.agreement)
    return is_conversion_apart(plain.agreement)


def _is_likely_a_factor(value: float) -> bool:
    return value <= 2 or constants.is_conversion(value) or constants.is_customary(value)
