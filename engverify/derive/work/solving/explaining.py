"""Accounts for a number that the conclusion states with no working."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from engverify.derive.arithmetic.agreement import Fit, agree
from engverify.derive.arithmetic.slips import diagnose
from engverify.derive.work.facts.entries import Entry, Origin, Recipe, alike, operand_for, with_input_replaced
from engverify.derive.work.facts.pool import Appearance, Pool, rounds_to
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.records import Gap, Place, Source, Step, Trace, Work
from engverify.derive.work.solving import binding
from engverify.derive.work.solving.formulas import Derivation, Solver
from engverify.derive.work.solving.relations import Search, completions
from engverify.model.expressions import Call, Number
from engverify.model.statements import Mention, Sentence
from engverify.notation.constants import is_power_of_ten
from engverify.notation.dimensions import BIT
from engverify.notation.numerals import figures
from engverify.notation.rendering import render
from engverify.reading.statements.cues import stems
from engverify.reading.statements.mentions import EQUALITIES

_LONGEST_ROUND_UP = 1.5
_RECENT_APPEARANCES = 5
_SMALLEST_TELLING_COUNT = 20


class Explanation:
    """One stated number, and the ways to account for it in order of strength."""

    def __init__(self, number: Number, mention: Mention, place: Place, pool: Pool, solver: Solver, work: Work) -> None:
        self.number = number
        self.mention = mention
        self.place = place
        self.sentence: Sentence = place.sentence
        self.pool = pool
        self.solver = solver
        self.work = work
        self._hidden: list[Derivation] = []
        """Results of the evidence's formulas that a relation may build on."""

    def cued(self, kind: str) -> bool:
        return self.sentence.has(kind, self.mention.clause)

    def find(self) -> Entry | None:
        matches = self._restatements()
        if self._is_count() and matches and matches[0].recipe and matches[0].number.value != self.number.value:
            matches = []
        is_margin = self.sentence.plain.startswith((" to spare", " in hand"), self.mention.span[1])
        if is_margin and not any(entry.recipe or self._affinity(entry) for entry in matches):
            matches = []
        if matches and not self._names_another(matches):
            return self._restated(matches)
        if self.mention.in_words and (
            self.number.value < 2 or not self.mention.counted or self.mention.counted & stems("numbers", "uncounted")
        ):
            return None
        if (
            (self.number.value in (0, 1) and not self.number.unit)
            or (self.number.value == 100 and str(self._as_entry()) == "100%")
            or self.number.value == 0
        ):
            if (
                not self._is_count()
                and (
                    self.mention.bound
                    or (not self.cued("selection") and not self.mention.counted and not self.mention.symbol)
                )
            ) or (self.mention.bound and not self.mention.counted):
                return self._appear(self._as_entry(Origin.WORKED_OUT))
        if self._is_count() and (count := self._rounded_choice()):
            return self._derived(count)
        derivations = list(self._derivations())
        holding = [d for group in derivations if len(group) == 1 for d in group if self._holds(d.entry)]
        counting = [
            g[0]
            for g in derivations
            if self._is_count() and len(g) == 1 and abs(g[0].entry.value() - self.number.value) < 1
        ]
        if counting and counting[0].entry.value() != self.number.value and (not holding or holding[0] is counting[0]):
            self.pool.formulas_used |= dict.fromkeys(counting[0].formulas, counting[0].entry)
            return self._derived(self._rounded_from(counting[0].entry))
        if holding:
            return self._derived(holding[0].entry, holding[0])
        is_chosen = not self.number.unit or self.cued("rounding") or self.cued("picking")
        if prescribed := self._as_absolute() or self._next_multiple():
            return self._derived(prescribed)
        related = (
            self._with_other_input()
            or (is_chosen and self._rounded_choice())
            or self._related()
            or self._rounded_choice()
        )
        if (related and related not in self.pool.rounded and self._should_be_listed()) or (
            related in self.pool.rounded and self._has_options()
        ):
            related = None
        if not self.pool.is_case and self._namesakes() and not self.cued("difference"):
            related = None
        if related and self._contradicts_formula(related, derivations):
            related = None
        if related:
            return self._derived(related)
        if matches and not self._names_another(matches, strictly=True):
            return self._restated(matches)
        return self._unexplained(derivations)

    def by_formula(self) -> Derivation | None:
        return next(
            (group[0] for group in self._derivations() if len(group) == 1 and self._holds(group[0].entry)), None
        )

    def _is_count(self) -> bool:
        is_whole = (
            not self.number.unit and self.number.step >= 1 and not self.sentence.has("approximate", self.mention.lead)
        )
        return is_whole and bool(
            self.mention.counted or self.cued("least") or self.cued("most") or self.cued("rounding")
        )

    def _as_entry(self, origin: Origin = Origin.UNTRACED) -> Entry:
        mention = self.mention
        return Entry(
            self.number, origin, self.place.at, self.pool.units, mention.symbol, mention.name, self.sentence, mention
        )

    def _appear(self, entry: Entry, twins: tuple[Entry, ...] = ()) -> Entry:
        self.pool.appearances.append(Appearance(entry, self.sentence, self.mention, twins))
        return entry

    def _affinity(self, entry: Entry) -> float:
        symbol = self.mention.symbol
        is_same_symbol = (
            bool(symbol)
            and (entry.symbol == symbol or (len(symbol) > 1 and not entry.symbol and symbol.lower() in entry.name))
            and bool(self.mention.chain.relations)
        )
        return 5 * is_same_symbol + len(entry.name & self.mention.name)

    def _restatements(self) -> list[Entry]:
        approximate = (
            self.sentence.has("approximate", self.mention.lead) or "~" in self.sentence.plain[slice(*self.mention.lead)]
        )
        found = list(self.pool.restated_by(self.number, approximate=approximate))
        if not found and self.number.value > 0:
            found = list(self.pool.restated_by(replace(self.number, value=-self.number.value)))
            found = [entry for entry in found if self.cued("difference") or entry.is_fact]

        def rank(entry: Entry) -> tuple[object, ...]:
            provision = self.pool.provision_of.get(entry)
            cited = bool(provision and provision.item and provision.item.number in self.sentence.cited)
            same_kind = bool(entry.number.unit) == bool(self.number.unit)
            is_value = not provision or not (provision.is_constant or (provision.item and provision.is_key))
            return (
                self.pool.standing(entry) > Standing.PASSED_OVER,
                same_kind,
                self._affinity(entry) + 2 * (entry.origin is Origin.RESULT) + cited + is_value,
            )

        # A small whole number matches too much to be taken for a quantity with a unit.
        trivial = figures(self.number.value, self.number.step or 1) < 2 and self.number.value == int(self.number.value)
        found = [
            e
            for e in found
            if e.number.unit
            or not self.number.unit
            or e.recipe
            or (
                not (e.mention and (e.mention.in_words or e.mention.counted))
                and not (e in self.pool.provision_of and self.pool.provision_of[e].is_constant)
            )
        ]
        found = [
            e
            for e in found
            if bool(e.number.unit) == bool(self.number.unit)
            or not trivial
            or self._affinity(e)
            or (e.number.unit and e.number.unit.text == "%")
            or (not e.number.unit and e.recipe)
        ]
        return sorted(found, key=rank, reverse=True)

    def _namesakes(self) -> list[Entry]:
        """Known quantities of this kind that the mention's words point to, best first."""
        alike_entries = [
            e
            for e in reversed(self.pool.entries)
            if e.origin not in (Origin.UNTRACED, Origin.NOTEBOOK)
            and not e.is_hypothetical
            and alike(e.number, self.number, self.pool.units)
            and self.pool.standing(e) > Standing.PASSED_OVER
            and not (e in self.pool.provision_of and self.pool.provision_of[e].is_constant)
        ]
        return sorted((entry for entry in alike_entries if self._affinity(entry)), key=self._affinity, reverse=True)

    def _names_another(self, matches: list[Entry], *, strictly: bool = False) -> bool:
        """The digits are known, but as something else than what the words name."""
        namesakes = self._namesakes()
        is_other_row = any(self.pool.standing(entry) <= Standing.PASSED_OVER for entry in matches)
        if not namesakes or is_other_row or namesakes[0] in matches or self.cued("hypothetical") or self.mention.bound:
            return False
        if self.mention.symbol and namesakes[0].symbol == self.mention.symbol:
            return all(entry.symbol != self.mention.symbol for entry in matches) and (
                not strictly
                or all(e.symbol or (not self._affinity(e) and e.is_fact and namesakes[0].is_fact) for e in matches)
            )
        return (
            not strictly
            and self._affinity(namesakes[0]) >= 2
            and not any(map(self._affinity, matches))
            and not self.cued("selection")
        )

    def _restated(self, matches: list[Entry]) -> Entry:
        entry = matches[0]
        is_converted = self.number.unit and not math.isclose(entry.number.value, self.number.value, rel_tol=0.03)
        if is_converted and entry.number.unit:
            operand = operand_for(entry)
            self.pool.entries.append(
                replace(self._as_entry(Origin.WORKED_OUT), recipe=Recipe(operand.node, (operand,)))
            )
        if entry.number.unit is None and self.number.unit and self.number.unit.text != "%":
            operand = operand_for(entry)
            named = replace(
                self._as_entry(Origin.WORKED_OUT),
                recipe=Recipe(operand.node, (operand,)),
                name=entry.name | self.mention.name,
            )
            self.pool.entries.append(named)
            return self._traced(named, entry, matches)
        entry.called |= self.mention.name
        entry.name |= self.mention.name if entry.origin is not Origin.EVIDENCE else self.mention.counted
        entry.symbol = entry.symbol or (
            self.mention.symbol if not self.mention.bound and self.mention.chain.relations else ""
        )
        return self._traced(entry, entry, matches)

    def _traced(self, entry: Entry, origin: Entry, matches: list[Entry]) -> Entry:
        if not self.mention.in_words:
            self.work.traces.append(Trace(self.place, Source.RESTATED, render(self.number), origin))
        cited = [
            m
            for m in matches
            if (p := self.pool.provision_of.get(m)) and p.item and p.item.number in self.sentence.cited
        ]
        return self._appear(entry, tuple(cited or matches))

    def _holds(self, derived: Entry) -> bool:
        assert derived.recipe
        if agree(derived.recipe.tree, self.number, self.pool.units).fit.holds:
            return True
        return (
            math.isclose(derived.value(), self.number.value, rel_tol=0.005)
            and len(derived.lineage()) > 3
            and not derived.measure.datum
        )

    def _derivations(self) -> Iterator[list[Derivation]]:
        formulas = sorted(
            self.solver.applicable(),
            key=lambda p: (-self._formula_affinity(p.symbol, p.name), p in self.pool.formulas_used),
        )
        for provision in formulas:
            governing = self.solver.governing(provision, self.number)
            direct = self.solver.derive(provision, self.number)
            yield from [[governing]] if governing else []
            yield from [direct] if direct else []
        for provision in formulas:
            yield from (group for _, group in self.solver.solve(provision, self.number))

    def _formula_affinity(self, symbol: str, name: frozenset[str]) -> float:
        named = name | binding.definition_of(symbol, self.pool).terms if symbol else name
        return 5 * (bool(symbol) and symbol == self.mention.symbol) + len(named & self.mention.name)

    def _has_options(self) -> bool:
        """It is put forward as one of a list of sizes that the evidence gives."""
        lists = [
            p
            for p in self.pool.provisions
            if p.mention.options
            and p.entry
            and self.number.unit
            and alike(p.entry.number, self.number, self.pool.units)
        ]
        is_pick = self.cued("picking") or (
            self.cued("extreme") and any(p.item and p.item.number in self.sentence.cited for p in lists)
        )
        return (
            bool(lists)
            and is_pick
            and any(alike(entry.number, self.number, self.pool.units) for entry in self.pool.results)
        )

    def _should_be_listed(self) -> bool:
        """Its words name a value that the evidence states, so no relation of ours may stand in for that."""
        if (self.cued("margin") or self.cued("hypothetical")) and not self._is_compared():
            return False
        return (
            self._has_options()
            or self._is_compared()
            or self._is_attributed()
            or any(self._affinity(entry) >= 5 for entry in self._namesakes()[:1] if entry.is_fact)
        )

    def _is_compared(self) -> bool:
        """A side of a comparison repeats a value; it does not bring in a new one."""
        is_side = any(relation not in EQUALITIES for relation in self.mention.chain.relations)
        return bool(self.pool.results) and (is_side or self.mention.bound in ("<", ">")) and self.pool.shows_working

    def _is_attributed(self) -> bool:
        """In a conclusion that shows its working, a bare value like one that the case states is meant to be that one."""
        noticed = self.pool.operands | self.pool.mentioned
        like = [
            e
            for e in self.pool.entries
            if e.is_fact and e.number.unit and self.pool.is_live(e) and alike(e.number, self.number, e.units)
        ]
        cited = [
            e
            for e in like
            if (item := self.pool.provision_of[e].item) and item.number in self.sentence.cited and e not in noticed
        ]
        if cited and self.pool.shows_working and re.match(r" ?[(\[]?§", self.sentence.plain[self.mention.span[1] :]):
            return True
        is_derived = any(
            self.cued(kind) for kind in ("difference", "total", "ratio", "consequence")
        ) or self.sentence.has("complement")
        is_named = any(
            self.cued(kind) for kind in ("difference", "total", "halving", "doubling", "least")
        ) or self.sentence.has("complement")
        if (
            self.pool.shows_working
            and figures(self.number.value, self.number.step) < 3
            and not is_named
            and str(self._as_entry())[-1] != "%"
        ):
            return True
        return (
            self.pool.shows_working
            and not is_derived
            and bool(
                cited
                or (
                    any(e not in noticed and not e.mention.is_key for e in like if e.mention)
                    and not self.pool.provision_of.keys() >= noticed
                )
            )
        )

    def _as_absolute(self) -> Entry | None:
        gauges = (
            e for e in self.pool.entries if e.is_fact and alike(e.number, self.number, e.units) and self.number.unit
        )
        absolutes = (absolute for entry in gauges if (absolute := self.solver.as_absolute(entry)) is not entry)
        return next((entry for entry in absolutes if rounds_to(entry.value_in(self.number), self.number)), None)

    def _next_multiple(self) -> Entry | None:
        """The evidence says to round up to a step, and this is a multiple of it just above a result."""
        for provision in self.pool.provisions:
            step = provision.entry
            if (
                step
                and provision.sentence.has("rounding", provision.mention.lead)
                and alike(step.number, self.number, step.units)
            ):
                size = step.value_in(self.number)
                required = next((e for e in reversed(self.pool.results) if alike(e.number, self.number, e.units)), None)
                if (
                    required
                    and size
                    and math.isclose(self.number.value / size, round(self.number.value / size))
                    and abs(self.number.value - required.value_in(self.number)) < size
                ):
                    return self._rounded_from(required)
        return None

    def _with_other_input(self) -> Entry | None:
        """An earlier result, worked again with a rival value that the conclusion has named."""
        pool = self.pool
        is_aside = (
            any(self.sentence.has(kind) for kind in ("hypothetical", "contrast", "against", "every"))
            or self.sentence.cited
        )
        if not is_aside or self.sentence.plain[: self.mention.span[0]].endswith("by "):
            return None
        ahead = [entry for m in self.sentence.mentions if m.number for entry in pool.restated_by(m.number)]
        cited = [
            p.entry
            for p in pool.provisions
            if p.entry and p.item and p.item.number in self.sentence.cited and pool.is_live(p.entry)
        ]
        rivals = [
            e
            for e in dict.fromkeys([*ahead, *(seen.entry for seen in reversed(pool.appearances)), *cited])
            if e not in pool.operands
        ]
        for result in reversed(pool.results):
            if not result.recipe or not alike(result.number, self.number, pool.units):
                continue
            for rival, source in product(rivals[:6], result.lineage() - {result}):
                is_like = (
                    rival is not result
                    and alike(rival.number, source.number, pool.units)
                    and source.number.value
                    and 0.2 < rival.value_in(source) / source.number.value < 5
                )
                if is_like and rounds_to(result.value_in(self.number, {source: rival.value_in(source)}), self.number):
                    return with_input_replaced(result, source, rival)
        return None

    def _contradicts_formula(self, related: Entry, derivations: list[list[Derivation]]) -> bool:
        """The evidence has a formula for this very quantity, and the relation merely rescales its result by a given."""
        named = [
            g[0]
            for g in derivations
            if len(g) == 1
            and g[0].formulas[0] not in self.pool.formulas_used
            and self._formula_affinity(g[0].entry.symbol, g[0].entry.name) >= 2
        ]
        if not named or related in self.pool.rounded:
            return False
        extra = related.lineage() - named[0].entry.lineage()
        return not any(
            e.origin is Origin.EVIDENCE
            and not any(alike(e.number, o.number, e.units) and e.number.unit for o in named[0].entry.inputs)
            for e in extra
        )

    def _rounding(self) -> str:
        if self.cued("downwards") or self.cued("upwards"):
            return "floor" if self.cued("downwards") else "ceil"
        most, least = (self.sentence.found(kind, self.mention.clause) for kind in ("most", "least"))
        if not most and not least and self.sentence.has("most") and not self.sentence.has("least"):
            return "floor"
        if not most and not least:
            most, least = (self.pool.asked(kind) for kind in ("most", "least"))
        if not most and not least and not self.number.unit:
            return "round"
        return "floor" if most and (not least or self.sentence.has("most", self.mention.lead)) else "ceil"

    def _rounded_choice(self) -> Entry | None:
        """A count or a round size, taken from the result just before it."""
        latest = [seen.entry for seen in reversed(self.pool.appearances) if seen.entry.recipe][:3]
        value = self.number.value
        for entry in latest:
            if not alike(entry.number, self.number, self.pool.units) and (entry.number.unit or not self.number.unit):
                continue
            needed = entry.value_in(self.number, as_written=True)
            is_count = (
                value == int(value) and 0 < abs(value - needed) < 1 and (not self.number.unit or self.cued("selection"))
            )
            is_size = (
                (self.cued("selection") or self.pool.has_cue("rounding"))
                and not any(p.entry and p.sentence.has("rounding", p.mention.lead) for p in self.pool.provisions)
                and self.number.unit
                and needed > 0
                and 1 / _LONGEST_ROUND_UP < value / needed < _LONGEST_ROUND_UP
                and figures(value, self.number.step) <= 4
            )
            is_round = is_size and (value == int(value) or figures(value, self.number.step) <= 2)
            if (
                is_count
                or is_round
                or (
                    not self.number.unit
                    and value == int(value)
                    and self.mention.counted
                    and needed != int(needed)
                    and 0.5 < value / (needed or 1) < 2
                    and (self.cued("selection") or self.cued("least") or self.cued("most"))
                )
            ):
                return self._rounded_from(entry)
        return None

    def _rounded_from(self, required: Entry) -> Entry:
        rounding, needed, operand = (
            self._rounding(),
            required.value_in(self.number, as_written=True),
            operand_for(required),
        )
        is_whole = not self.number.unit and self.number.value == {
            "ceil": math.ceil,
            "floor": math.floor,
            "round": round,
        }[rounding](needed)
        recipe = Recipe(Call((0, 0), rounding, (operand.node,)), (operand,)) if is_whole else None
        chosen = replace(self._as_entry(Origin.RESULT), recipe=recipe)
        self.pool.rounded[chosen] = (
            required,
            "ceil" if rounding == "round" and (not is_whole or self.mention.counted) else rounding,
        )
        self.pool.operands |= required.lineage()
        return chosen

    def _related(self) -> Entry | None:
        pool = self.pool
        beside = [
            entry
            for m in self.sentence.mentions
            if m.number and m is not self.mention
            for entry in list(pool.restated_by(m.number))[:1]
        ]
        latest = [seen.entry for seen in pool.appearances[: -_RECENT_APPEARANCES - 1 : -1]]
        recent = list(
            dict.fromkeys([*beside, *latest, *(source for entry in pool.results[-1:] for source in entry.inputs)])
        )
        hidden = self._unused_formula_results()
        live = [
            e
            for e in reversed(pool.entries)
            if e in recent
            or (
                pool.is_live(e)
                and not (e.mention and (e.mention.options or (e.mention.in_words and e.number.value == 1)))
            )
        ]
        given = [entry for entry in live if entry.origin is Origin.QUESTION]
        live = [
            e
            for e in live
            if e in recent
            or not (
                e.origin is Origin.EVIDENCE
                and pool.provision_of[e].is_key
                and any(alike(e.number, g.number, e.units) and g.number.unit for g in given)
                and not e.has_cue("adjustment")
            )
        ]
        live = [e for e in live if e.number.unit or not e.is_fact or (e.mention and e.mention.number)]
        live = [d.entry for d in hidden] + [
            e
            for e in live
            if not (e.mention and e.mention.options) and (e.origin is not Origin.UNTRACED or e in recent)
        ]
        wanted = {
            e
            for e in live
            if e not in pool.operands
            and (
                e.origin is not Origin.EVIDENCE
                or not (pool.provision_of[e].is_key or (pool.provision_of[e].bound and any(e.measure.dim)))
            )
        }
        is_count = not self.number.unit and self.number.value == int(self.number.value) and self._is_count()
        others = [e for e in pool.entries if e in pool.provision_of and pool.provision_of[e].siblings and e not in live]
        # What the case never speaks of is not derived from it, however well the digits fit.
        name = self.mention.name
        is_named = (
            not name
            or bool(self.mention.symbol)
            or 2 * len(name & pool.known_terms) >= len(name)
            or bool(name & pool.asked_terms and not pool.results)
        )
        wanted |= set(others)
        for entries in (live, live + others) if others else (live,):
            latest = [entry for entry in pool.results[-1:] if is_count and entry not in pool.operands]
            search = Search(pool, entries, recent, self.place.at, self.cued)
            find = partial(
                search.find,
                self.number,
                wanted,
                far_reaching=is_named
                and (
                    not pool.shows_working
                    or figures(self.number.value, self.number.step) > 2
                    or not self.cued("margin")
                ),
            )
            found = find()
            if is_count and (not found or not math.isclose(found.value(), self.number.value)):
                counted = find(rounding=self._rounding().replace("round", "ceil"), including=latest)
                found = counted or (
                    found and self.number.value >= _SMALLEST_TELLING_COUNT and self._rounded_from(found)
                )
            if found:
                self._hidden = hidden
                pool.guessed.append(found)
                return found
        return None

    def _derived(
        self, found: Entry, derivation: Derivation | None = None, *, fit: Fit = Fit.EXACT, certain: bool = True
    ) -> Entry:
        entry = (
            found
            if found in self.pool.rounded
            else replace(self._as_entry(Origin.RESULT), recipe=found.recipe, faulty=not fit.holds)
        )
        if not derivation and not entry.name - entry.mention.counted and found.inputs:  # type: ignore[union-attr]
            entry.name |= found.inputs[0].name
        if derivation:
            entry.symbol, entry.name = entry.symbol or found.symbol, entry.name | found.name
            self.pool.formulas_used |= dict.fromkeys(derivation.formulas, entry)
        for hidden in self._hidden:
            if hidden.entry in found.lineage():
                self.pool.formulas_used |= dict.fromkeys(hidden.formulas, hidden.entry)
        self.pool.take(entry)
        if found.recipe and found not in self.pool.rounded:
            agreement = agree(found.recipe.tree, self.number, self.pool.units)
            slip = (
                diagnose(found.recipe.tree, self.number, agreement, self.pool.units)
                if entry.faulty and agreement.sides
                else None
            )
            pins = [formula.at for formula in derivation.formulas] if derivation else []
            pins += sorted((source.at for source in entry.lineage() if source.is_fact), key=lambda pin: pin.line)
            self.work.steps.append(
                Step(
                    self.place,
                    fit,
                    render(found.recipe.tree),
                    render(self.number),
                    entry.shown(),
                    entry,
                    slip,
                    units_checked=True,
                    inferred=True,
                    certain=certain,
                    evidence=tuple(dict.fromkeys(pins)),
                )
            )
        return self._appear(entry)

    def _completed_formula(self) -> Entry | None:
        """An unused formula's result, and the one given that takes it to the unit asked for: revolutions to hours."""
        if not self.mention.name & self.pool.asked_terms or self.pool.results:
            return None
        given = [entry for entry in self.pool.entries if entry.origin is Origin.QUESTION and any(entry.measure.dim)]
        found = [
            (hidden, entry)
            for hidden in self._unused_formula_results()
            for source in given
            if source not in hidden.entry.lineage() and self._formula_affinity(hidden.entry.symbol, hidden.entry.name)
            for entry in completions(hidden.entry, source, self.number, self.place.at)
        ]
        self._hidden = [hidden for hidden, _ in found]
        return found[0][1] if len(found) == 1 else None

    def _with_unit_slip(self) -> Entry | None:
        """The relation that would explain it, were it not out by a unit's factor."""
        if figures(self.number.value, self.number.step) < 2 or not self.mention.name & self.pool.asked_terms:
            return None
        has_bits = any(entry.measure.dim[BIT] for entry in self.pool.entries)
        for factor in (8, 1 / 8) * has_bits + (1000, 1 / 1000):
            target = replace(self.number, value=self.number.value * factor, step=self.number.step * factor)
            found = Explanation(target, self.mention, self.place, self.pool, self.solver, self.work)._related()
            if (
                found
                and found.recipe
                and not any(
                    p.entry
                    and not p.is_key
                    and not p.bound
                    and not p.is_constant
                    and p.entry.number.unit
                    and self.pool.is_live(p.entry)
                    and p.entry not in found.lineage()
                    for p in self.pool.provisions
                    if not p.item
                )
            ):
                return found
        return None

    def _unused_formula_results(self) -> list[Derivation]:
        unused = (provision for provision in self.solver.applicable() if provision not in self.pool.formulas_used)
        return [derived[0] for provision in unused if len(derived := self.solver.derive(provision)) == 1]

    def _unexplained(self, derivations: list[list[Derivation]]) -> Entry:
        pool = self.pool
        namesakes = self._namesakes()
        unused = [
            g for g in derivations if len(g) == 1 and g[0].formulas[0] not in pool.formulas_used and g[0].weakest > 0
        ]
        named = [
            g[0]
            for g in unused
            if self._formula_affinity(g[0].entry.symbol, g[0].entry.name)
            or (self.number.unit and not namesakes and not self.cued("difference"))
        ]
        named = [
            d for d in named if not pool.shows_working or self._formula_affinity(d.entry.symbol, d.entry.name) >= 2
        ]
        if named and not self.cued("hypothetical") and not self.mention.bound:
            best = named[0]
            is_all_there_is = len(pool.formulas) == 1 and all(
                e in best.entry.lineage() for e in pool.entries if e.is_fact and pool.is_live(e)
            )
            sure = best.weakest >= binding.BY_NAME - 1 and (
                is_all_there_is or self._formula_affinity(best.entry.symbol, best.entry.name) >= 5
            )
            return self._derived(best.entry, best, fit=Fit.WRONG, certain=sure)
        if (
            self.number.unit
            and not self.mention.bound
            and (mistaken := self._completed_formula() or self._with_unit_slip())
        ):
            return self._derived(mistaken, fit=Fit.WRONG, certain=False)
        entry = self._as_entry()
        pool.entries.append(entry)
        rescaled = next(
            (
                e
                for e in namesakes
                if e.number.value and is_power_of_ten(abs(e.value_in(self.number) / (self.number.value or math.pi)))
            ),
            None,
        )
        relabelled = next(
            (
                e
                for e in reversed(pool.entries[:-1])
                if e.number.value == self.number.value
                and e.number.unit
                and self.number.unit
                and figures(e.number.value, e.number.step) > 1
                and alike(e.number, self.number, pool.units)
            ),
            None,
        )
        if source := rescaled or relabelled:
            self.work.traces.append(Trace(self.place, Source.MISCONVERTED, render(self.number), source, entry))
        elif (
            namesakes
            and self._affinity(namesakes[0]) >= (2 if pool.is_case else 1)
            and not self.cued("difference")
            and not self.cued("hypothetical")
            and not (
                pool.is_case and self._could_be_derived() and namesakes[0].is_fact and self._affinity(namesakes[0]) < 5
            )
        ):
            self.work.traces.append(Trace(self.place, Source.MISQUOTED, render(self.number), namesakes[0], entry))
        elif self._could_be_derived():
            why = "shows no working, and could not be re-derived from the question and the evidence"
            self.work.gaps.append(Gap(self.place, why, "Show the working for this value, or cite its source."))
        else:
            self.work.traces.append(Trace(self.place, Source.FROM_NOWHERE, render(self.number), entry=entry))
        return self._appear(entry)

    def _could_be_derived(self) -> bool:
        """It is what the question asks about, so failing to derive it is our gap and no proof against it."""
        is_novel = (
            2 * len(self.mention.name & self.pool.known_terms) < len(self.mention.name)
            and self.pool.results
            and self.pool.is_case
        )
        if is_novel or (
            any(
                (seen.sentence.verdicts or seen.sentence.has("picking")) and seen.sentence is not self.sentence
                for seen in self.pool.appearances
            )
            and not self.mention.symbol
        ):
            return False
        unused = [
            e
            for e in self.pool.entries
            if e.origin is Origin.EVIDENCE
            and self.pool.is_live(e)
            and e not in self.pool.mentioned
            and e.number.unit
            and alike(e.number, self.number, e.units)
        ]
        if (
            unused
            and self.pool.is_case
            and any(self.pool.provision_of[e].item.number in self.sentence.cited for e in unused)
            and len(self.mention.chain.links) == 2
            and not self.mention.name & self.pool.asked_terms
        ):  # type: ignore[union-attr]
            return False
        return (
            not self.pool.is_case
            or not self.pool.results
            or bool(self.mention.name & self.pool.asked_terms)
            or bool(self.mention.symbol)
        )
