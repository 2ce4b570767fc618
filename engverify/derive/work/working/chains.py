"""Judges `a = b = c`: each link from the one before it, and the last from the first."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

from engverify.derive.arithmetic.agreement import Agreement, Fit, agree, rounding_fit, settle
from engverify.derive.arithmetic.evaluation import Evaluation
from engverify.derive.arithmetic.slips import Slip, diagnose
from engverify.derive.arithmetic.values import DimensionMismatch, Undefined
from engverify.derive.work.facts.entries import Entry, Operand, Origin, Recipe, computed_number
from engverify.derive.work.facts.pool import Pool, rounds_to
from engverify.derive.work.records import Place, Step
from engverify.derive.work.working.inferred_units import check_units, is_out_of_scale, stripped
from engverify.derive.work.working.operands import Bound, bind_numbers, is_constant
from engverify.derive.work.working.substitution import substitute
from engverify.model.expressions import Binary, Expr, Group, Number, Unit, WithUnit, literal, numbers, rewrite
from engverify.model.statements import Mention
from engverify.notation import constants
from engverify.notation.dimensions import compatible
from engverify.notation.numerals import figures
from engverify.notation.readings import Policy, Reading
from engverify.notation.rendering import quantity, render, tidy

MOST_ROUNDING_CARRIED = 0.025


@dataclass
class Judged:
    entry: Entry
    steps: list[Step] = field(default_factory=list)
    workings: list[Bound] = field(default_factory=list)


class ChainJudge:
    """For links that are all numeric once their symbols are replaced."""

    def __init__(self, pool: Pool, place: Place, mention: Mention, approximate: bool) -> None:
        self.pool = pool
        self.units = pool.units
        self.place = place
        self.mention = mention
        self.approximate = approximate
        self.steps: list[Step] = []
        self.workings: list[Bound] = []

    def judge(self, links: list[Expr]) -> Judged:
        target = next((link for link in links[1:] if self._has_units(link)), links[-1])
        first, reading = self._first_link(links[0], target if len(links) > 1 else None)
        if len(links) == 1:
            return self._without_result(first, reading)
        recipe = Recipe(first.tree, tuple(first.operands), reading.answers)
        previous, carried = first.tree, 0.0
        result = self._result_number(links, first.tree, reading)
        agreement: Agreement | None = None
        for index, link in enumerate(links[1:], start=1):
            current = self._next_link(link, previous, links[index + 1 :], reading)
            if index == 1 and (written := literal(current)):
                step, agreement, recipe = self._first_result(first, written, recipe)
            else:
                agreement = self._agree(previous, current)
                step = self._step(previous, current, agreement)
            if not step.fit.holds and index > 1 and self._agree(recipe.tree, current).fit.holds:
                step = replace(step, fit=Fit.EXACT)  # Only the link before was mistyped.
            self.steps.append(step)
            if agreement.sides and agreement.sides.written:
                carried += (abs(agreement.sides.computed - agreement.sides.written) + agreement.sides.slack) / abs(
                    agreement.sides.written
                )
            previous = self._as_source(current, agreement)
        entry = self._entry(result, self._recipe_to(result, recipe, links))
        self._end_to_end(entry, links, carried)
        entry.units_follow = self.steps[0].units_checked
        entry.faulty = any(step.fit is Fit.WRONG or step.fit is Fit.MISMATCHED for step in self.steps)
        return Judged(entry, self._summary(entry, links), self.workings)

    def _has_units(self, link: Expr) -> bool:
        return any(
            n.unit for n in numbers(substitute(link, self.pool.named, self.units, Reading()).tree)
        ) or isinstance(link, WithUnit)

    def _first_link(self, link: Expr, target: Expr | None) -> tuple[Bound, Reading]:
        def under(reading: Reading) -> tuple[Expr, Expr]:
            tree = substitute(link, self.pool.named, self.units, reading).tree
            other = (
                target
                if target and literal(target)
                else substitute(target or link, self.pool.named, self.units, reading).tree
            )
            return tree, other

        probe = Reading()
        under(probe)
        reading = settle(under, self.units, rounding_fit).reading if probe.picks else probe
        collisions = Reading(
            {q: a for q, a in reading.answers.items() if q in probe.picks or q.endswith("after a number")}
        )
        bound = bind_numbers(substitute(link, self.pool.named, self.units, collisions), self.pool, self.place.sentence)
        self.workings.append(bound)
        return bound, collisions

    def _next_link(self, link: Expr, previous: Expr, later: list[Expr], reading: Reading) -> Expr:
        if (written := literal(link)) is not None:
            current: Expr = written
        else:
            bound = bind_numbers(
                substitute(link, self.pool.named, self.units, reading.again()), self.pool, self.place.sentence
            )
            earlier = {number.value for number in numbers(previous)}
            current = rewrite(
                bound.tree,
                lambda node: _as_rounded(node) if isinstance(node, Number) and node.value not in earlier else None,
            )
        unit = next((number.unit for link in later if (number := literal(link)) and number.unit), None)
        is_bare = not any(number.unit for number in numbers(current)) and not isinstance(current, WithUnit)
        if is_bare and unit and any(number.unit for number in numbers(previous)):
            return self._with_implied_unit(current, previous, unit)
        return current

    def _with_implied_unit(self, link: Expr, previous: Expr, unit: Unit) -> Expr:
        """A middle link without units is in those of the result, of the link before, or of SI."""
        measure = self.units.measure(unit)
        factors = [1.0, 1 / measure.scale, *(1000.0**power for power in (1, -1, 2, -2, 3, -3))]
        try:
            factors.insert(1, Evaluation(previous, self.units, Reading()).value().scale / measure.scale)
        except (DimensionMismatch, Undefined):
            return link
        written = literal(link)

        def scaled(factor: float) -> Expr:
            if written:
                return replace(written, value=written.value * factor, step=written.step * factor, unit=unit)
            inner = (
                link
                if math.isclose(factor, 1)
                else Binary(link.span, "*", Group(link.span, link), Number(link.span, factor))
            )
            return WithUnit(link.span, Group(link.span, inner), unit)

        def distance(candidate: Expr) -> float:
            agreement = agree(previous, candidate, self.units)
            sides = agreement.sides
            if sides is None or not sides.computed or not sides.written:
                return math.inf
            return 0.0 if agreement.fit.holds else abs(math.log(abs(sides.written / sides.computed)))

        return min(map(scaled, factors), key=distance)

    def _agree(self, tree: Expr, result: Expr) -> Agreement:
        agreement = agree(tree, result, self.units)
        written = literal(result)
        if agreement.fit is Fit.WRONG and agreement.sides and written and self.approximate:
            coarse = (
                rounds_to(agreement.sides.computed, written, approximate=True)
                and len(f"{written.value:g}".strip("0.-")) > 1
            )
            return replace(agreement, fit=Fit.ROUNDED) if coarse else agreement
        return agreement

    def _first_result(self, first: Bound, written: Number, recipe: Recipe) -> tuple[Step, Agreement, Recipe]:
        agreement = self._agree(first.tree, written)
        if not agreement.fit.holds and any(operand.entry.is_tainted for operand in first.operands):
            corrected = self._entry(written, replace(recipe, answers=agreement.reading.answers)).value()
            if rounds_to(corrected, written):
                agreement = replace(agreement, fit=Fit.EXACT)
        step, recipe = self._step(first.tree, written, agreement), replace(recipe, answers=agreement.reading.answers)
        inferred = check_units(first, written, self.pool)
        if (
            agreement.fit is Fit.MISMATCHED
            and self._may_hide_units(first)
            and not (inferred and inferred.agreement.sides)
        ):
            return self._arithmetic_only(first, written, agreement, step, recipe)
        if inferred is None:
            return self._unless_units_unknown(step, first), agreement, recipe
        other = inferred.agreement
        if inferred.holds and (agreement.fit.holds or (other.fit.holds and _is_conversion_apart(agreement))):
            if agreement.fit.holds:
                return (
                    replace(step, units_checked=not (other.sides and other.sides.is_empirical), inferred=True),
                    agreement,
                    recipe,
                )
            return replace(self._step(inferred.recipe.tree, written, other), inferred=True), other, inferred.recipe
        if other.sides and agreement.fit is Fit.MISMATCHED:
            if inferred.has_coefficient:
                return self._arithmetic_only(first, written, agreement, step, recipe)
            return replace(self._step(inferred.recipe.tree, written, other), inferred=True), other, inferred.recipe
        if (
            other.sides
            and agreement.fit.holds
            and not other.sides.is_empirical
            and (not inferred.has_coefficient or _is_power_of_1000(other))
            and not self._has_fitted_coefficient(first)
        ):
            slip = Slip("the operands' units are not converted", of_units=True)
            wrong = replace(
                self._step(inferred.recipe.tree, written, other),
                slip=slip,
                inferred=True,
                certain=not inferred.has_coefficient,
            )
            return replace(wrong, evidence=tuple(o.entry.at for o in inferred.recipe.operands)), other, inferred.recipe
        if (
            agreement.fit.holds
            and not other.sides
            and not inferred.has_coefficient
            and is_out_of_scale(inferred, written, self.pool)
        ):
            return replace(step, reason="it is out by a factor of a thousand or more"), agreement, recipe
        is_plain = all(
            len(first.rivals.get(id(o.node), [o])) == 1 and o.gain == 1 and not is_constant(o.node)
            for o in first.operands
        )
        is_complete = len(first.operands) >= len([n for n in numbers(first.tree) if n.value not in (1, 2, 3, 4, 8)])
        if (
            agreement.fit.holds
            and not other.sides
            and not inferred.has_coefficient
            and is_plain
            and is_complete
            and not self.pool.has_cue("per_length")
            and not any(
                e.sentence and " per " in f" {e.sentence.plain.lower()}"
                for o in first.operands
                for e in o.entry.lineage()
            )
            and "per " not in self.place.sentence.plain.lower()
        ):
            return replace(step, reason=other.reason), agreement, recipe
        return step, agreement, recipe

    def _has_fitted_coefficient(self, first: Bound) -> bool:
        """The evidence's formula says which units it takes, so its coefficient holds the conversion."""
        sources = (self.pool.provision_of.get(operand.entry) for operand in first.operands)
        return any(source and source.is_constant and source.sentence.units_named for source in sources)

    def _may_hide_units(self, first: Bound) -> bool:
        bare = [number for number in numbers(first.tree) if not number.unit]
        united = {id(o.node) for o in first.operands if o.entry.number.unit or o.entry.origin is Origin.NOTEBOOK}
        if self.pool.is_case:
            return any(id(number) in united or not constants.is_structural(number.value) for number in bare)
        named = {id(operand.node) for operand in first.operands}
        return any(
            id(n) in united
            or (
                id(n) not in named
                and n.value > 2
                and not constants.is_structural(n.value)
                and not constants.is_conversion(n.value)
                and not constants.is_customary(n.value)
            )
            for n in bare
        )

    def _arithmetic_only(
        self, first: Bound, written: Number, mismatch: Agreement, step: Step, recipe: Recipe
    ) -> tuple[Step, Agreement, Recipe]:
        """Some bare number may carry the missing unit, so only the digits can be judged."""
        swaps = {id(number): stripped(number) for number in numbers(first.tree)}
        tree = rewrite(first.tree, lambda node: swaps.get(id(node)))
        agreement = self._agree(tree, written)
        if not self.pool.is_case:
            doubt = replace(step, fit=Fit.UNDEFINED, reason=f"{mismatch.reason}, unless a bare number carries a unit")
            return doubt if agreement.fit.holds else step, mismatch, recipe
        operands = tuple(replace(o, node=node) for o in first.operands if isinstance(node := swaps[id(o.node)], Number))
        step = self._step(tree, written, agreement)
        return (
            replace(step, certain=not _off_by_units(agreement)),
            agreement,
            Recipe(tree, operands, agreement.reading.answers),
        )

    def _unless_units_unknown(self, step: Step, first: Bound) -> Step:
        floats = [
            o.entry.symbol for o in first.operands if o.entry.origin is Origin.NOTEBOOK and not o.entry.number.unit
        ]
        if step.fit is Fit.WRONG and floats and step.slip and step.slip.description.startswith("off by a factor"):
            return replace(
                step, fit=Fit.UNDEFINED, reason=f"it is {step.slip.description}, and {', '.join(floats)} carry no units"
            )
        return step

    def _step(self, tree: Expr, result: Expr, agreement: Agreement) -> Step:
        sides, written = agreement.sides, literal(result)
        if sides is None:
            return Step(
                self.place, agreement.fit, render(tree), render(result), reason=agreement.reason, units_checked=True
            )
        unit = written.unit if written else result.unit if isinstance(result, WithUnit) else _unit_of(result, self.pool)
        digits = max(4, min(figures(written.value, written.step), 10) + 1) if written and written.step else 4
        reason = "; ".join(f"{name} gives {quantity(value, unit)}" for name, value in agreement.rivals)
        assumed = (
            ", ".join(dict.fromkeys(tidy(n.unit.text) for n in numbers(tree) if n.unit)) if sides.is_empirical else ""
        )
        return Step(
            self.place,
            agreement.fit,
            render(tree),
            render(result) if written else f"{render(result)}, which is {quantity(sides.written, unit)}",
            quantity(sides.computed, unit, digits - (agreement.fit is Fit.WRONG)),
            slip=diagnose(tree, result, agreement, self.units) if agreement.fit is Fit.WRONG else None,
            reason=f"{agreement.reason} has two readings: {reason}" if reason else "",
            units_checked=sides.units_checked,
            assumed_units=assumed,
            inferred=bool(assumed)
            or any(p.index for p in agreement.reading.picks.values() if p.policy is not Policy.DEFAULT),
        )

    def _as_source(self, link: Expr, agreement: Agreement) -> Expr:
        if not isinstance(link, Number):
            return link
        exact = agreement.sides.computed if agreement.fit.holds and agreement.sides else link.value
        return replace(link, slack=abs(exact - link.value))

    def _result_number(self, links: list[Expr], tree: Expr, reading: Reading) -> Number:
        written = [number for link in links[1:] if (number := literal(link))]
        return written[-1] if written else computed_number(tree, self.units)[0]

    def _recipe_to(self, result: Number, recipe: Recipe, links: list[Expr]) -> Recipe:
        """Bare working is in the unit of the first result that follows it."""
        first = next((number for link in links[1:] if (number := literal(link))), result)
        if first.unit == result.unit or first.unit is None or result.unit is None:
            return recipe if first.unit or not result.unit or result.unit.text != "%" else replace(recipe, answers={})
        middle = self._entry(first, recipe)
        middle.origin = Origin.WORKED_OUT
        self.pool.entries.append(middle)
        node = replace(first)
        return Recipe(node, (Operand(node, middle),))

    def _without_result(self, first: Bound, reading: Reading) -> Judged:
        number, agreement = computed_number(first.tree, self.units)
        entry = self._entry(number, Recipe(first.tree, tuple(first.operands), agreement.reading.answers))
        open_questions = [q for q, pick in agreement.reading.picks.items() if pick.policy is Policy.OPEN]
        if open_questions:
            options = " or ".join(agreement.reading.picks[open_questions[0]].options)
            return Judged(
                entry,
                [Step(self.place, Fit.AMBIGUOUS, render(first.tree), reason=f"{open_questions[0]} may mean {options}")],
                self.workings,
            )
        failed = (
            [] if agreement.sides else [replace(self._step(first.tree, number, agreement), written="", entry=entry)]
        )
        return Judged(entry, failed, self.workings)

    def _entry(self, number: Number, recipe: Recipe) -> Entry:
        mention, sentence = self.mention, self.place.sentence
        return Entry(
            number, Origin.RESULT, self.place.at, self.units, mention.symbol, mention.name, sentence, mention, recipe
        )

    def _end_to_end(self, entry: Entry, links: list[Expr], carried: float) -> None:
        last = literal(links[-1])
        if last is None or len(links) < 3 or entry.is_tainted or not all(step.fit.holds for step in self.steps):
            return
        exact = entry.value()
        if abs(exact - last.value) > last.step / 2 + abs(exact) * min(
            carried, MOST_ROUNDING_CARRIED
        ) * 1.01 + 1e-9 * abs(exact):
            self.steps.append(
                Step(
                    self.place,
                    Fit.WRONG,
                    self.steps[0].working,
                    render(last),
                    entry.shown(),
                    slip=Slip("rounded too early"),
                )
            )

    def _summary(self, entry: Entry, links: list[Expr]) -> list[Step]:
        failures = [step for step in self.steps if not step.fit.holds]
        if failures:
            return [replace(step, entry=entry) for step in failures[: 1 if failures[0].fit is not Fit.WRONG else None]]
        first, last = self.steps[0], self.steps[-1]
        exact = quantity(
            entry.value(),
            entry.number.unit,
            max(4, min(figures(entry.number.value, entry.number.step), 9) + 1) if entry.number.step else 4,
        )
        return [
            replace(
                first,
                fit=max(step.fit for step in self.steps),
                written=last.written,
                recomputed=last.recomputed if entry.is_tainted or len(links) == 2 else exact,
                entry=entry,
                units_checked=first.units_checked,
            )
        ]


def _as_rounded(number: Number) -> Number:
    """A number that first appears in a middle link is a rounded intermediate result."""
    is_exact = number.step >= 1 and abs(number.value) < 25
    return (
        number if is_exact else replace(number, slack=max(number.slack, min(number.step / 2, abs(number.value) * 0.02)))
    )


def _unit_of(tree: Expr, pool: Pool) -> Unit | None:
    try:
        value = Evaluation(tree, pool.units, Reading()).value()
    except (DimensionMismatch, Undefined):
        return None
    candidates = (n.unit for n in numbers(tree) if n.unit)
    return next(
        (
            u
            for u in candidates
            if compatible(pool.units.measure(u).dim, value.dim)
            and math.isclose(pool.units.measure(u).scale, value.scale)
        ),
        None,
    )


def _ratio(agreement: Agreement) -> float:
    sides = agreement.sides
    return abs(sides.computed / sides.written) if sides and sides.written and sides.computed else 1.0


def _is_power_of_1000(agreement: Agreement) -> bool:
    exponent = math.log10(_ratio(agreement)) / 3
    return round(exponent) != 0 and abs(exponent - round(exponent)) < 0.002


def _is_conversion_apart(agreement: Agreement) -> bool:
    """The digits are right, and a conversion between the working and its result is not shown."""
    ratio = max(_ratio(agreement), 1 / _ratio(agreement))
    mantissas = (ratio / 10**power for power in range(13))
    return agreement.sides is None or (
        ratio > 1.6 and any(abs(m - 1) < 0.01 or constants.is_listed("conversions", m, 0.004) for m in mantissas)
    )


def _off_by_units(agreement: Agreement) -> bool:
    return agreement.sides is None or not 0.6 < _ratio(agreement) < 1.6
