"""Accounts for a number that the conclusion states with no working."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from engverify.derive.arithmetic.agreement import Fit, agree
from engverify.derive.arithmetic.functions import TRIGONOMETRIC
from engverify.derive.arithmetic.slips import diagnose
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.standing import Standing
from engverify.derive.work.records import Gap, Place, Step, Work
from engverify.derive.work.solving import relating, restating, rounding, unexplained
from engverify.derive.work.solving.binding import CONVINCING
from engverify.derive.work.solving.coincidences import is_coincidence
from engverify.derive.work.solving.context import words_around
from engverify.derive.work.solving.derivations import Derivation, variables_of
from engverify.derive.work.solving.formulas import Solver
from engverify.derive.work.solving.readings import readings, settled
from engverify.derive.work.solving.relating import Relation
from engverify.derive.work.solving.stated import Stated
from engverify.derive.work.solving.vocabulary import is_in, names_for
from engverify.model.expressions import Call, Number, numbers
from engverify.model.statements import Mention
from engverify.notation.rendering import render
from engverify.reading.statements.cues import stems

_UNSHOWN_ROUNDING = 0.005
_ENTRIES_IN_ONE_STEP = 3
_UNIT_WIDTHS = (1, 12, 1000)


class Explanation:
    """One stated number, and the ways to account for it in order of strength."""

    def __init__(self, number: Number, mention: Mention, place: Place, pool: Pool, solver: Solver, work: Work) -> None:
        self._stated = Stated(number, mention, place, pool)
        self._pool = pool
        self._solver = solver
        self._work = work

    def find(self) -> Entry | None:
        """Records what it is. None for a number word that asserts nothing, as in "two checks"."""
        stated = self._stated
        matches = restating.restatements(stated)
        if matches and not restating.names_another(stated, matches) and not self._only_happens_to_match(matches):
            return self._restated(matches)
        if _is_figure_of_speech(stated):
            return None
        if _is_natural_limit(stated) or _is_a_unit_strip(stated):
            return stated.appear_as(stated.as_entry(Origin.WORKED_OUT))
        if (
            derived := self._as_coefficient()
            or self._as_count()
            or self._as_formula_result()
            or self._as_prescribed()
            or self._as_relation()
        ):
            return derived
        if matches and not restating.surely_names_another(stated, matches):
            return self._restated(matches)
        if _counts_in_passing(stated):
            return None
        return self._as_mistake() or unexplained.record_untraced(stated, self._work)

    def by_formula(self) -> Derivation | None:
        """Its value by the evidence's formulas. Methods in words are left out, being no provisions of the case."""
        found = self._holding()
        return found and replace(
            found, formulas=tuple(each for each in found.formulas if each in self._pool.provisions)
        )

    def _only_happens_to_match(self, matches: list[Entry]) -> bool:
        """A row that does not apply has the same value as a formula gives on the row that does."""
        is_ruled_out = all(self._pool.standing(entry) <= Standing.PASSED_OVER for entry in matches)
        is_the_answer = not (self._pool.shows_working or self._pool.results)
        return is_ruled_out and is_the_answer and self._holding() is not None

    def _restated(self, matches: list[Entry]) -> Entry:
        stated = self._stated
        halved = restating.as_half_the_diameter(stated, matches[0]) if len(matches) == 1 else None
        if meant := halved or restating.with_lost_sign(stated, matches[0]):
            return self._record(meant, fit=Fit.WRONG, certain=False)
        if restating.belies_its_result(stated, matches[0]):
            why = "is not the value of the table from which the result beside it follows"
            self._work.gaps.append(Gap(stated.place, why, "State the value that was used."))
        return restating.record_restatement(stated, matches, self._work)

    def _holding(self) -> Derivation | None:
        return next((each for each in self._derivations if self._holds(each.entry)), None)

    @property
    def _unused(self) -> list[Derivation]:
        """Those that it could be expected to match. A method in words has to be bound convincingly."""
        found = (each for each in self._derivations if not each.is_in_words or each.weakest >= CONVINCING)
        return [each for each in found if not each.formulas[0].is_key and not self._is_applied(each)]

    def _is_applied(self, derivation: Derivation) -> bool:
        """Written working is tied to its formula only at the end, so until then its result has to show it."""
        value = derivation.entry.value()
        earlier = (entry.value_in(derivation.entry) for entry in self._pool.results if self._stated.is_like(entry))
        is_stated = any(math.isclose(each, value, rel_tol=_UNSHOWN_ROUNDING) for each in earlier)
        return is_stated or self._solver.is_used(derivation.formulas[0])

    @cached_property
    def _derivations(self) -> list[Derivation]:
        """What the evidence's formulas give in its unit, wherever the binding is in no doubt."""
        found = (settled(self._nearest(group), self._pool) for group in self._evaluations())
        return [reading for derivation in found if derivation for reading in readings(derivation, self._pool)]

    def _nearest(self, tied: list[Derivation]) -> list[Derivation]:
        """Of bindings that fit equally well, those on values that the conclusion names, here if it can."""
        if len(tied) < 2:
            return tied
        named = set(self._stated.beside()) or self._stated.named_in(self._work.statements)
        counts = [
            sum(e in named or self._stated.affinity(e) > 0 for e in each.entry.lineage() if e.is_fact) for each in tied
        ]
        best = [each for each, count in zip(tied, counts, strict=True) if count == max(counts)]
        if self._pool.shows_working:
            return best
        words = self._stated.sentence.terms((0, self._stated.mention.clause[1]))
        inputs = [{source for source in each.entry.lineage() if source.is_fact} for each in best]
        shared = [
            sum(len(words & words_around(e, self._pool)) for e in own - set.intersection(*inputs)) for own in inputs
        ]
        return [each for each, count in zip(best, shared, strict=True) if count == max(shared)]

    def _evaluations(self) -> Iterator[list[Derivation]]:
        stated, solver = self._stated, self._solver
        formulas = sorted(
            solver.defining() + solver.conditions(), key=lambda p: (-stated.formula_affinity(p), solver.is_used(p))
        )
        for provision in formulas:
            if governing := solver.governing(provision, stated.number):
                yield [governing]
            yield solver.derive(provision, stated.number)
        for provision in formulas:
            yield from solver.solve(provision, stated.number)

    def _holds(self, derived: Entry) -> bool:
        assert derived.recipe
        number = self._stated.number
        if agree(derived.recipe.tree, number, self._pool.units).fit.holds:
            return True
        hides_steps = len(derived.lineage()) > _ENTRIES_IN_ONE_STEP and not derived.measure.datum
        return hides_steps and math.isclose(derived.value(), number.value, rel_tol=_UNSHOWN_ROUNDING)

    def _as_coefficient(self) -> Entry | None:
        """The 600 psf of a source's "at least 600·Cw", where Cw is 1."""
        pool, stated = self._pool, self._stated
        for provision in (each for each in self._solver.unused() if each.formula and each.bound):
            assert provision.formula
            is_its_value = [number.value for number in numbers(provision.formula)] == [stated.number.value]
            factors = [pool.named(name) for name in variables_of(provision.formula)]
            if is_its_value and factors and all(factor and factor.number.value == 1 for factor in factors):
                pool.formulas_used[provision] = entry = stated.as_entry(Origin.WORKED_OUT)
                pool.entries.append(entry)
                return stated.appear_as(entry)
        return None

    def _as_count(self) -> Entry | None:
        if spared := rounding.with_spares(self._stated) or rounding.one_more(self._stated):
            return self._record(spared)
        count = rounding.rounded_choice(self._stated) if self._stated.is_count else None
        return self._record(count) if count else None

    def _as_formula_result(self) -> Entry | None:
        stated, holding = self._stated, self._holding()
        value = stated.number.value
        counted = next((d for d in self._derivations if stated.is_count and abs(d.entry.value() - value) < 1), None)
        if counted and counted.entry.value() != value and (holding is None or holding is counted):
            self._solver.note_use(counted, counted.entry)
            return self._record(rounding.rounded_from(stated, counted.entry))
        return self._record(holding.entry, holding) if holding else None

    def _as_prescribed(self) -> Entry | None:
        stated = self._stated
        found = relating.as_absolute(stated) or relating.as_function(stated) or rounding.next_multiple(stated)
        return self._record(found) if found else None

    def _as_relation(self) -> Entry | None:
        found = self._relation()
        if found is None or (not found.is_evident and is_coincidence(self._stated, found.entry, self._unused)):
            return None
        return self._record_relation(found)

    def _relation(self) -> Relation | None:
        stated = self._stated
        is_chosen = not stated.number.unit or stated.cued("rounding", "picking")
        if entry := relating.with_other_input(stated) or (rounding.rounded_choice(stated) if is_chosen else None):
            return Relation(entry)
        evident = (relating.with_choice, relating.column_total, relating.listed_total, relating.spelled_total)
        if entry := next(filter(None, (find(stated) for find in evident)), None):
            return Relation(entry, is_evident=True)
        if found := relating.related(stated, self._solver):
            return found
        entry = rounding.rounded_choice(stated)
        return Relation(entry) if entry else None

    def _as_mistake(self) -> Entry | None:
        stated = self._stated
        if formula := unexplained.intended_formula(stated, self._unused):
            return self._record(formula.entry, formula, Fit.WRONG, unexplained.is_surely_intended(stated, formula))
        relation = unexplained.intended_relation(stated, self._solver)
        return self._record_relation(relation, Fit.WRONG) if relation else None

    def _record_relation(self, relation: Relation, fit: Fit = Fit.EXACT) -> Entry:
        lineage = relation.entry.lineage()
        for hidden in relation.hidden:
            if hidden.entry in lineage:
                self._solver.note_use(hidden, hidden.entry)
        return self._record(relation.entry, None, fit, certain=fit.holds)

    def _record(
        self, found: Entry, derivation: Derivation | None = None, fit: Fit = Fit.EXACT, certain: bool = True
    ) -> Entry:
        stated, is_choice = self._stated, found in self._pool.rounded
        entry = (
            found if is_choice else replace(stated.as_entry(Origin.RESULT), recipe=found.recipe, faulty=not fit.holds)
        )
        if derivation:
            entry.symbol, entry.name = entry.symbol or found.symbol, entry.name | found.name
            self._solver.note_use(derivation, entry)
        elif found.inputs and entry.name <= stated.mention.counted and not _is_trigonometric(found):
            entry.name |= found.inputs[0].name
        self._pool.take(entry)
        if entry.recipe and not is_choice:
            step = self._step(entry, derivation, fit)
            may_be_our_units = self._pool.is_case and step.slip is not None and step.slip.of_units
            self._work.steps.append(replace(step, certain=certain and not may_be_our_units))
        return stated.appear_as(entry)

    def _step(self, entry: Entry, derivation: Derivation | None, fit: Fit) -> Step:
        assert entry.recipe
        tree, number, units = entry.recipe.tree, self._stated.number, self._pool.units
        agreement = agree(tree, number, units) if entry.faulty else None
        pins = [formula.at for formula in derivation.formulas] if derivation else []
        pins += sorted((source.at for source in entry.lineage() if source.is_fact), key=lambda pin: pin.line)
        return Step(
            self._stated.place,
            fit,
            render(tree),
            render(number),
            entry.shown(
                None if entry.faulty else {source: source.number.value for source in entry.inputs if source.is_tainted}
            ),
            entry,
            diagnose(tree, number, agreement, units) if agreement and agreement.sides else None,
            units_checked=True,
            inferred=True,
            evidence=tuple(dict.fromkeys(pins)),
        )


def _is_figure_of_speech(stated: Stated) -> bool:
    counted = stated.mention.counted
    counts_parts = stated.number.value >= 2 and counted and not counted & stems("numbers", "uncounted")
    is_measured = stated.number.value >= 2 and stated.number.unit is not None
    return stated.mention.in_words and not (counts_parts or is_measured)


def _counts_in_passing(stated: Stated) -> bool:
    """The "two" of "there are two commitments": it answers nothing, and the case gives no count of that thing."""
    if not stated.mention.in_words or stated.number.unit or stated.cued("selection", "least", "most"):
        return False
    is_answer = stated.is_asked_for and bool(stated.pool.asked("asks_value")) and not stated.pool.shows_working
    counts = (entry for entry in stated.namesakes() if not entry.number.unit and entry.number.value % 1 == 0)
    return stated.pool.is_case and not (is_answer or stated.sentence.verdicts or any(counts))


def _is_natural_limit(stated: Stated) -> bool:
    """The 0, 1 or 100% that a value is set against, which needs no source."""
    number, mention = stated.number, stated.mention
    is_unity = number.value == 100 if is_in("percent", number) else number.value == 1 and not number.unit
    if number.value != 0 and not is_unity:
        return False
    if mention.bound:
        return not (stated.is_count and mention.counted)
    return not (stated.is_count or stated.cued("selection") or mention.counted or mention.symbol)


def _is_a_unit_strip(stated: Stated) -> bool:
    """The width of "a 12 in strip" or "a 1 m strip" is the author's to choose."""
    return bool(stated.mention.counted & names_for("strip")) and stated.number.value in _UNIT_WIDTHS


def _is_trigonometric(entry: Entry) -> bool:
    """The tangent of an angle is not another such angle, so it takes no name from it."""
    return bool(entry.recipe and isinstance(entry.recipe.tree, Call) and entry.recipe.tree.function in TRIGONOMETRIC)
