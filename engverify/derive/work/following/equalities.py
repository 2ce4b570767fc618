"""Follows links that are all equal: perhaps a name, then formulas, working and results."""

from __future__ import annotations

from dataclasses import dataclass, replace

from engverify.derive.arithmetic.agreement import Fit
from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Pool, rounds_to
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.following.context import Context
from engverify.derive.work.following.equations import Equations, is_a_name
from engverify.derive.work.following.loose_ends import STATE_THE_RESULT
from engverify.derive.work.following.tracing import judge_and_trace
from engverify.derive.work.records import Departure, Source, Step, Trace
from engverify.derive.work.solving.binding import measures
from engverify.derive.work.solving.vocabulary import units_for
from engverify.derive.work.working.chains import judge_chain
from engverify.derive.work.working.links import has_units
from engverify.derive.work.working.shapes import follows_formula
from engverify.derive.work.working.steps import Site
from engverify.derive.work.working.substitution import as_difference, is_difference, is_in_words
from engverify.model.expressions import Binary, Expr, Number, Symbol, literal, numbers, symbols
from engverify.notation.dimensions import RADIAN
from engverify.notation.names import symbol_key
from engverify.notation.rendering import render
from engverify.reading.statements.cues import terms_of
from engverify.reading.statements.mentions import head_symbol

_POWERS_IN_A_NAME = (2, 3)
"""The 2 of `v² = …`."""


@dataclass
class Equality:
    links: list[Expr]
    site: Site
    context: Context
    equations: Equations
    is_compared: bool
    """It is one side of a comparison."""

    @property
    def pool(self) -> Pool:
        return self.context.pool

    def follow(self) -> Entry | None:
        match self.links:
            case [Symbol(_, name)] if known := self.pool.named(name) or self._called(name):
                return self.context.note_appearance(known, self.site)
        if self._is_a_difference():
            self.links = [as_difference(link) if isinstance(link, Number) else link for link in self.links]
        has_head = len(self.links) > 1 and (self._is_head(self.links[0]) or self._is_quoted_formula(self.links[0]))
        formulas, shown = self._formulas_and_working(self.links[1:] if has_head else self.links)
        if not shown or self._equals_a_constant(formulas, shown):
            self._as_equation()
            return None
        if (first := literal(shown[0])) and (self.pool.is_case or len(shown) == 1):
            return self._stated(first, shown, formulas)
        return self._worked(shown, formulas, has_head)

    def _called(self, words: str) -> Entry | None:
        """The one given or result that `Altitude` names in `Altitude > 1500 m`."""
        terms = terms_of(words.replace("_", " "))
        if not (self.is_compared and terms and is_in_words(self.links[0])):
            return None
        others = [number for link in self.site.mention.chain.links if (number := literal(link))]
        found = [
            entry
            for entry in self.pool.entries
            if entry.origin in (Origin.QUESTION, Origin.DECLARED, Origin.RESULT)
            and terms <= entry.name
            and all(alike(entry.number, other, self.pool.units) for other in others)
        ]
        return found[0] if len(found) == 1 else None

    def _is_a_difference(self) -> bool:
        return self.site.is_difference if len(self.links) > 1 else is_difference(self.site.mention.symbol)

    def _is_head(self, link: Expr) -> bool:
        """A left side names the result, unless the claim has already given it a value."""
        if not symbols(link):
            return False
        symbol, is_free = self.site.mention.symbol, bool(self.context.free_symbols(link))
        if symbol and symbol_key(head_symbol(link)) == symbol:
            return self.pool.is_case or is_free or self._restates_a_definition()
        is_wordlike = all(number.value in _POWERS_IN_A_NAME for number in numbers(link))
        return is_wordlike and is_free and (self.pool.is_case or is_in_words(link))

    def _is_quoted_formula(self, link: Expr) -> bool:
        """The `8L/d` of a source's `ln(8L/d)`, repeated before its working, is not eight litres a day."""
        written = self.site.place.sentence.plain[slice(*link.span)].replace(" ", "")
        formulas = (each.sentence.plain[slice(*each.mention.span)].replace(" ", "") for each in self.pool.formulas)
        is_glued = any(number.glued and number.unit for number in numbers(link))
        return self.pool.is_case and is_glued and any(written in formula for formula in formulas)

    def _restates_a_definition(self) -> bool:
        known, links = self.pool.named(self.site.mention.symbol), self.links
        if known and known.origin is Origin.NOTEBOOK:
            chain = self.site.mention.chain.links
            return len(chain) > 2 or not literal(chain[-1])
        if known and known.origin is Origin.RESULT:
            is_superseded = any(self.pool.named(each.symbol) is not each for each in known.inputs if each.symbol)
            return not literal(links[1]) and (len(links) > 2 or is_superseded)  # It is worked out afresh.
        return known is not None and known.origin is Origin.EVIDENCE

    def _formulas_and_working(self, links: list[Expr]) -> tuple[list[Expr], list[Expr]]:
        shown = [link for link in links if not self.context.free_symbols(link)]
        formulas = [link for link in links if self.context.free_symbols(link) and not is_in_words(link)]
        if self.pool.is_case and len(shown) > 1 and self._is_formula_apart(shown):
            formulas.append(shown.pop(0))  # Its symbols may mean something else elsewhere in the case.
        if len(shown) > 1 and literal(shown[0]) and not literal(shown[-1]):
            shown.reverse()
        return formulas, shown

    def _is_formula_apart(self, shown: list[Expr]) -> bool:
        """Unless what follows is already part worked, as in `1.2D + 1.6L = 24 + 56`, and agrees with it."""
        formula, working = shown[:2]
        if not _is_filled_in(formula, working):
            return False
        is_part_worked = len(numbers(working)) < len(numbers(formula)) + len(symbols(formula))
        result = next(filter(None, map(literal, shown)), None)
        return not (is_part_worked and result and all(s.fit.holds for s in self._strictly([formula, working, result])))

    def _equals_a_constant(self, formulas: list[Expr], shown: list[Expr]) -> bool:
        """`∫₀¹ x² dx = 1/3`, where the fraction is the result and no working."""
        if self.pool.is_case or self.pool.provisions or self.is_compared or len(self.links) != 2:
            return False
        return bool(formulas) and shown == self.links[1:] and not has_units(shown[0])

    def _as_equation(self) -> None:
        if not self.is_compared:
            self.equations.follow(self.links, self.site)

    def _worked(self, shown: list[Expr], formulas: list[Expr], has_head: bool) -> Entry:
        entry = judge_and_trace(self._with_unit_of_its_name(shown), self.site, self.context)
        for formula in formulas:
            self._check_substitution(formula, entry)
        is_unanswered = len(shown) == 1 and not self.is_compared
        if has_head and (is_unanswered or not self.pool.is_case):
            self._check_against_notebook(entry)
        elif is_unanswered and not self.pool.is_case and not self._states_result() and not self.site.mention.bound:
            why = f"comes to {entry.shown()}, and is not set equal to anything"
            self.context.leave_undecided(self.site.place, why, STATE_THE_RESULT)
        return self.context.take_result(entry, self.site)

    def _with_unit_of_its_name(self, shown: list[Expr]) -> list[Expr]:
        """Under a head such as "Required length (mm)": the one of the case's lengths that the operands come to."""
        result = literal(shown[-1])
        if not self.pool.is_case or len(shown) != 2 or result is None or result.unit:
            return shown
        if isinstance(shown[0], Binary) and shown[0].operator == "/" and self._has_right_units(shown):
            return shown  # A "diameter ratio" is no diameter.
        kinds = [unit for word in self.site.mention.name for unit in units_for(word) if unit]
        like = (entry for entry in self.pool.entries if any(measures(entry, kind) for kind in kinds))
        like = (entry for entry in like if entry.measure.dim != RADIAN)  # A bare angle is in radians.
        for unit in dict.fromkeys(entry.number.unit for entry in like):
            links = [shown[0], replace(result, unit=unit)]
            if self._has_right_units(links):
                return links
        return shown

    def _has_right_units(self, links: list[Expr]) -> bool:
        return all(step.fit.holds and step.units_checked for step in self._strictly(links))

    def _states_result(self) -> bool:
        return literal(self.site.mention.chain.links[-1]) is not None

    def _stated(self, number: Number, shown: list[Expr], formulas: list[Expr]) -> Entry | None:
        """A number with no working before it, and perhaps with conversions after it."""
        stands_alone = not self.pool.is_case and not self.pool.provisions
        if stands_alone and formulas and not is_a_name(formulas[0]):
            self._as_equation()
            return None
        if self._is_own_limit(number):
            limit = self.site.entry(number, Origin.DECLARED)
            self.pool.entries.append(limit)
            return self.context.note_appearance(limit, self.site)
        if len(shown) == 1:
            return self._explained(number, formulas)
        defines_a_unit = number.value == 1
        return self._converted(None if defines_a_unit else self._explained(number, formulas), shown)

    def _is_own_limit(self, number: Number) -> bool:
        """The 250 MPa of the claim `σ ≤ 250 MPa`."""
        if self.pool.is_case or not self.is_compared or any(self.pool.restated_by(number)):
            return False
        return not (self.pool.provisions and self.site.mention.symbol)

    def _explained(self, number: Number, formulas: list[Expr]) -> Entry | None:
        for formula in formulas:
            if entry := self._by_own_formula(number, formula):
                return entry
        return self.context.explanation(number, self.site).find()

    def _converted(self, original: Entry | None, shown: list[Expr]) -> Entry:
        converted = judge_and_trace(shown, self.site, self.context)
        if converted.faulty or original is None:
            return self.context.take_result(converted, self.site)
        if original.is_fact:
            converted.origin = Origin.WORKED_OUT
        converted.name |= original.name
        self.pool.entries.append(converted)
        return original

    def _by_own_formula(self, number: Number, formula: Expr) -> Entry | None:
        """`M = wL²/8 = 22.5 kN·m` in a case whose question gives w and L in words."""
        place, mention = self.site.place, self.site.mention
        own = Provision(place.sentence, mention, None, formula=formula, symbol=mention.symbol)
        found = self.context.solver.derive(own, number)
        if any(each.formula and render(each.formula) == render(formula) for each in self.pool.formulas):
            # The author shows which of the lengths that fit equally is the L of the evidence's L/6.
            found = [each for each in found if rounds_to(each.entry.value(), number)][:1] or found
        recipe = found[0].entry.recipe if len(found) == 1 else None
        if not recipe or not rounds_to(found[0].entry.value(), number):
            return None
        entry = self.site.entry(number, Origin.RESULT, recipe)
        step = Step(place, Fit.EXACT, render(recipe.tree), render(number), entry.shown(), entry)
        self.context.work.steps.append(replace(step, units_checked=True, inferred=True))
        return self.context.take_result(entry, self.site)

    def _check_substitution(self, formula: Expr, entry: Entry) -> None:
        """The working that follows a formula must be that formula."""
        if is_a_name(formula) or entry.recipe is None or entry.faulty:
            return
        if not self._gives_the_result(formula, entry) and not self._has_its_shape(formula, entry):
            why = f"the numbers do not follow the formula {render(formula)} that stands before them"
            self.context.work.departures.append(Departure(self.site.place, why, (), certain=False))

    def _gives_the_result(self, formula: Expr, entry: Entry) -> bool:
        if not self.pool.is_case or self.context.free_symbols(formula):
            return False
        return all(step.fit.holds for step in self._strictly([formula, entry.number]))

    def _has_its_shape(self, formula: Expr, entry: Entry) -> bool:
        solver = self.context.solver
        optional, names = solver.trivial_symbols(), {symbol_key(symbol.name) for symbol in symbols(formula)}
        return any(
            follows_formula(None, spelling, entry, optional=optional, signed=names, whole=not self.pool.is_case)
            for spelling in solver.spellings(formula, freely=True)
        )

    def _check_against_notebook(self, entry: Entry) -> None:
        """`M = w*L**2/8` says that the notebook's M is that."""
        variable, work = self.pool.named(self.site.mention.symbol), self.context.work
        if not (variable and variable.origin is Origin.NOTEBOOK and entry.recipe):
            return
        if not self._states_result():
            work.steps += self._strictly([self.site.mention.chain.links[-1], variable.number])
        elif not rounds_to(variable.value_in(entry), entry.number) and not entry.faulty:
            work.traces.append(Trace(self.site.place, Source.STALE, str(entry), variable))

    def _strictly(self, links: list[Expr]) -> list[Step]:
        return judge_chain(links, replace(self.site, approximate=False)).steps


def _is_filled_in(formula: Expr, working: Expr) -> bool:
    has_variables = any(symbol.name != "π" for symbol in symbols(formula))
    return has_variables and not literal(working) and not symbols(working)
