"""Evidence that was used where it does not apply, and evidence that applies and was not used."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import product

from engverify.derive.work.deciding.choices import Selection
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.roles import limit_direction, role
from engverify.derive.work.deciding.trials import described, oriented, passes, sides, subject_of
from engverify.derive.work.facts.entries import Entry, Origin, Overrides, alike, operand_for, worked_out
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Applicability, Standing
from engverify.derive.work.records import Leftover, Misuse, Role, Trial
from engverify.derive.work.solving.formulas import Solver
from engverify.derive.work.solving.relations import Search
from engverify.derive.work.working.substitution import is_in_words
from engverify.model.expressions import Binary, numbers, symbols, walk
from engverify.model.pins import Pin
from engverify.model.statements import Sentence
from engverify.notation.constants import is_structural
from engverify.notation.dimensions import GAIN
from engverify.notation.names import symbol_key
from engverify.reading.statements.cues import RELATIONS, stems, term


def _orderings(sentence: Sentence) -> Iterator[tuple[str, str, str]]:
    for cue in (cue for cue in sentence.cues if cue.kind in RELATIONS):
        before, after = sentence.words_in((0, cue.span[0])), sentence.words_in((cue.span[1], len(sentence.plain)))
        if before and after:
            yield before[-1].term, cue.kind, after[0].term


class Audit:
    def __init__(
        self,
        pool: Pool,
        solver: Solver,
        sentences: tuple[Sentence, ...],
        trials: list[Trial],
        selections: list[Selection],
        set_aside: set[int],
    ) -> None:
        self.pool = pool
        self.solver = solver
        self.sentences = sentences
        self.trials = trials
        self.selections = selections
        self.set_aside = set_aside
        """Evidence items marked as context only."""
        self.answers = [entry for entry in pool.results if not entry.is_hypothetical]
        tried = [side for trial in trials for side in (trial.demand, trial.capacity)]
        self.relied_on = {source for entry in (*self.answers, *tried) for source in entry.lineage()}
        self.mentioned = pool.mentioned
        self.entered = [
            number.value for result in self.answers if result.recipe for number in numbers(result.recipe.tree)
        ]
        self.last_line = sentences[-1].pin()

    def is_used(self, provision: Provision) -> bool:
        if provision.formula:
            return provision in self.pool.formulas_used
        if provision.mention.in_words and provision.entry and 0 < (value := provision.entry.number.value) != 1:
            return provision.entry in self.relied_on or any(
                math.isclose(n, value) or math.isclose(n * value, 1) for n in self.entered
            )
        return provision.entry in self.pool.operands or provision.entry in self.relied_on

    def is_noticed(self, provision: Provision) -> bool:
        return self.is_used(provision) or provision.entry in self.mentioned

    def line_of(self, entry: Entry | None) -> Pin:
        """Where the conclusion first takes it up."""
        users = [result.at for result in self.pool.results if entry and entry in result.lineage()]
        stated = [seen.sentence.pin(seen.mention.span) for seen in self.pool.appearances if seen.entry is entry]
        return min([*users, *stated], key=lambda pin: pin.line, default=self.last_line)

    def effect_of(self, overrides: Overrides) -> tuple[str, bool]:
        """What other inputs would do to the answer, and whether they would change it."""
        for selection in self.selections:
            before, after = selection.best(), selection.best(overrides)
            if not selection.covers(selection.chosen, overrides) or (selection.must_be_best and before != after):
                return (
                    f"{selection.required.shown(overrides)} would be needed, so the choice becomes {after or 'a larger one'}",
                    True,
                )
        for trial in self.trials:
            if passes(trial) != passes(trial, overrides):
                return f"the check would read {described(trial, overrides)}, so the decision flips", True
        moved = [e for e in self.answers if not math.isclose(e.value(), e.value(overrides), rel_tol=1e-3)]
        decided = [t for t in self.trials if set(overrides) & (t.demand.lineage() | t.capacity.lineage())]
        if decided:
            return f"the check would read {described(decided[-1], overrides)}, so the decision stands", False
        if moved:
            return f"the result would be {moved[-1].shown(overrides)}, not {moved[-1]}", True
        return (
            ("the answer would be " + ", ".join(entry.shown(overrides) for entry in overrides), True)
            if not self.trials
            else ("no result changes", False)
        )

    def misuses(self) -> Iterator[Misuse]:
        for provision in self.pool.provisions:
            applicability = self.pool.situation.of(provision)
            if (
                not provision.item
                or applicability.standing > Standing.PASSED_OVER
                or provision.is_constant
                or provision.is_key
            ):
                continue
            instead = applicability.instead
            if not self._is_adopted(provision) or (instead and self._is_authors(instead)) or self._is_option(provision):
                continue
            entry = provision.entry or self.pool.formulas_used[provision]
            effect, changes = "", None
            if instead and instead.entry and provision.entry:
                effect, changes = self.effect_of({entry: instead.entry.value_in(entry)})
            yield Misuse(
                provision,
                applicability,
                self.line_of(entry),
                effect,
                True if instead and changes is False and not self._only_limits(entry) else changes,
            )

    def misnamed(self) -> Iterator[Misuse]:
        """A datasheet's nominal value, where the rule names the full-charge one beside it."""
        for used in (
            p
            for p in self.pool.provisions
            if p.item and p.entry in self.relied_on and p.entry and any(p.entry.measure.dim) and not p.row
        ):
            rules = [
                s
                for number, group in self.pool.sentences_of.items()
                if used.item and number != used.item.number
                for s in group
                if s.has("modal")
            ]
            called_for = frozenset().union(*(sentence.terms() for sentence in rules))
            for other in self.pool.provisions:
                if (
                    other.item is not used.item
                    or not other.entry
                    or other.is_key
                    or self.is_noticed(other)
                    or not comparable(other.entry, used.entry)
                ):  # type: ignore[arg-type]
                    continue
                ours, theirs = used.mention.name - other.mention.name, other.mention.name - used.mention.name
                if (
                    used.mention.name & other.mention.name
                    and ours
                    and theirs
                    and theirs <= called_for
                    and not ours & called_for
                ):
                    applicability = Applicability(
                        Standing.PASSED_OVER, f"the rule names {other.shown}", (other.at,), other
                    )
                    yield Misuse(used, applicability, self.line_of(used.entry), "", None)

    def reversed_conditions(self) -> Iterator[Misuse]:
        """The method holds "with the tailwater below the vertex", and the question puts it above."""
        used = [formula for formula in self.pool.formulas if formula.item and self._is_adopted(formula)]
        rules = (
            sentence for group in self.pool.sentences_of.values() for sentence in group if sentence.has("validity")
        )
        for rule, given in product(rules, self.pool.question) if used else ():
            for (left, relation, right), (other_left, other, other_right) in product(
                _orderings(rule), _orderings(given)
            ):
                if left == other_left and right == other_right and (relation in "≤<") != (other in "≤<"):
                    why = f"the source says “{rule.text.content}”, and the question has it the other way round"
                    applicability = Applicability(Standing.PASSED_OVER, why, (rule.pin(), given.pin()))
                    yield Misuse(used[0], applicability, self.pool.formulas_used[used[0]].at, "", None)
                    return

    def _is_authors(self, provision: Provision) -> bool:
        """The conclusion itself took it up; it is not only in our correction of a wrong result."""
        if provision.formula or provision.entry in self.mentioned:
            return self.is_noticed(provision)
        return (
            any(
                provision.entry in e.lineage()
                for e in self.pool.results
                if not e.faulty or (e.mention and len(e.mention.chain.links) > 1)
            )
            or provision.mention.in_words
        )

    def _only_limits(self, entry: Entry) -> bool:
        return entry not in self.pool.operands

    def _is_adopted(self, provision: Provision) -> bool:
        if provision.formula:
            result = self.pool.formulas_used.get(provision)
            is_dropped = (
                result in self.answers[:-1] and result not in self.pool.operands and result not in sides(self.trials)
            )
            return bool(result and not result.is_hypothetical and not is_dropped)
        if provision.entry in self.relied_on:
            return not any(
                seen.entry is provision.entry and seen.sentence.has("dismissal") for seen in self.pool.appearances
            )
        asides = ("dismissal", "hypothetical", "negation", "contrast")
        return any(
            seen.entry is provision.entry and not any(seen.sentence.has(kind) for kind in asides)
            for seen in self.pool.appearances
        )

    def _is_option(self, provision: Provision) -> bool:
        tables = {
            id(self.pool.provision_of[o].item)
            for s in self.selections
            for o in s.options
            if self.pool.provision_of[o].row
        }
        return bool(provision.row) and id(provision.item) in tables

    def leftovers(self) -> Iterator[Leftover]:
        seen: set[object] = set()
        for provision in self.pool.provisions:
            if not provision.item or self.is_used(provision) or self._is_excused(provision):
                continue
            leftover = self._formula(provision) if provision.formula else self._value(provision)
            group = (
                (provision.siblings or [provision.mention])[0]
                if leftover and leftover.role is Role.BRANCH
                else provision.row or provision.mention,
                leftover and leftover.role,
            )
            if leftover and group not in seen:
                seen.add(group)
                yield leftover
        yield from self._non_governing()
        yield from self._untested_conditions()
        yield from self._ignored_givens()
        yield from self._unmet_restrictions()
        yield from self._missing_second_case()

    def _untested_conditions(self) -> Iterator[Leftover]:
        for provision in filter(self._is_adopted, self.pool.formulas):
            for key in self.pool.situation.untested(provision)[:1] if provision.item else ():
                condition = next((p for p in self.pool.provisions if p.mention is key.mention), provision)
                if not self.is_noticed(condition):
                    yield Leftover(condition, Role.CONDITION, self.pool.formulas_used[provision].at)

    def _unmet_restrictions(self) -> Iterator[Leftover]:
        """A value "for glulam only", used where the question never says glulam."""
        for provision in self.pool.provisions:
            sentence, marks = provision.sentence, provision.marks
            is_restricted = marks and any(cue.span[0] - marks[-1].span[1] in range(3) for cue in sentence.found("only"))
            if (
                provision.item
                and is_restricted
                and not provision.keys
                and not provision.siblings
                and self._is_adopted(provision)
            ):
                if 2 * sum(word.term in self.pool.asked_setting for word in marks) < len(marks):
                    yield Leftover(provision, Role.CONDITION, self.line_of(provision.entry))

    def _missing_second_case(self) -> Iterator[Leftover]:
        """A limit that holds "both with all compartments and with one off line" needs two results."""
        for trial in self.trials if self.pool.shows_working else ():
            for limit, subject in ((trial.capacity, trial.demand), (trial.demand, trial.capacity)):
                provision = self.pool.provision_of.get(limit)
                after = (provision.mention.span[1], len(provision.sentence.plain)) if provision else (0, 0)
                if provision and provision.has_cue("modal") and provision.sentence.has("both", after) and passes(trial):
                    if not any(
                        comparable(result, subject) and result not in subject.lineage() for result in self.answers
                    ):
                        yield Leftover(
                            provision, Role.CASE, subject.at, "only one of the two conditions that it names was checked"
                        )
                        return

    @cached_property
    def idle_givens(self) -> list[Provision]:
        """Quantities of the question that neither the working nor any condition looked at."""
        tests = (self.pool.situation.test(key) for provision in self.pool.provisions for key in provision.keys)
        keyed = {source for test in tests if test for source in test.subject.lineage()}
        given = [
            p
            for p in self.pool.provisions
            if not p.item and p.entry and p.entry.number.unit and not (p.mention.options or p.mention.upper)
        ]
        return [provision for provision in given if not self.is_noticed(provision) and provision.entry not in keyed]

    def _ignored_givens(self) -> Iterator[Leftover]:
        """A relation that we had to guess proves little while it leaves out givens like those that it took."""
        guessed = {
            source for entry in self.pool.guessed for source in entry.lineage() if source.origin is Origin.QUESTION
        }
        rules = [s for group in self.pool.sentences_of.values() for s in group if s.has("modal") and not s.mentions]
        for provision in self.idle_givens:
            entry = provision.entry
            assert entry
            like_used = [
                used
                for used in self.relied_on
                if used.origin is Origin.QUESTION and used.number.unit == entry.number.unit
            ]
            own_words = provision.mention.name.difference(*(used.name for used in like_used))
            is_called_for = (
                like_used
                and own_words
                and any(
                    own_words <= rule.terms()
                    and not rule.has("takes_larger" if entry.value() < like_used[0].value() else "takes_smaller")
                    for rule in rules
                )
            )
            if is_called_for or any(used in guessed and used.name & entry.name for used in like_used):
                yield Leftover(provision, Role.CASE, self.last_line)
                return

    def _is_excused(self, provision: Provision) -> bool:
        assert provision.item
        standing = self.pool.situation.of(provision).standing
        is_called_for = standing is Standing.APPLIES and provision.marks and not provision.item.context_only
        if (
            (provision.item.number in self.set_aside and not is_called_for)
            or provision.is_constant
            or provision.mention.options
            or standing <= Standing.PASSED_OVER
        ):
            return True
        is_subject = (
            provision.formula
            and any(m.is_key and m.clause == provision.mention.clause for m in provision.sentence.mentions)
            and provision.has_cue("validity")
            and len(provision.mention.chain.links) == 1
        )
        if provision.is_key or is_subject or self._is_option(provision):
            return True
        if any(
            key.mention is provision.mention for other in self.pool.provisions for key in other.keys if not other.row
        ):
            return True
        if provision.is_conditional and any(
            self.is_used(s) and self.pool.situation.of(s).standing > standing for s in provision.siblings
        ):
            return True
        words = provision.name | {word.term for word in provision.marks}
        for sentence in self.pool.question:
            clauses = [clause for clause in sentence.clauses if sentence.has("exclusion", clause)]
            if clauses and sentence.terms() & provision.name - self.pool.asked_terms - stems("roles", "generic"):
                return True
        proven = standing is Standing.APPLIES and (self.pool.situation.range_tests(provision) or provision.marks)
        dismissals = [
            s
            for s in self.sentences
            if s.has("dismissal")
            and (
                s.terms() & words - stems("roles", "generic")
                or (provision.item.number in s.cited and (provision.marks or provision.keys))
            )
        ]
        conditional = bool(provision.marks or provision.keys or provision.siblings or provision.has_cue("permission"))
        return bool(dismissals and not proven and conditional) or (
            standing is Standing.DORMANT
            and not self._rival_of(provision)
            and not any(
                self.is_used(p) and not p.is_key and not p.is_constant
                for p in self.pool.provisions
                if p.sentence is provision.sentence
            )
        )

    def _formula(self, provision: Provision) -> Leftover | None:
        if any(self.is_used(p) for p in self.pool.formulas if p.mention is provision.mention):
            return None
        coefficients = [
            p
            for p in self.pool.provisions
            if p.mention is provision.mention and p.entry and not is_structural(p.entry.number.value)
        ]
        if (
            provision.formula
            and is_in_words(provision.formula)
            and coefficients
            and all(map(self.is_used, coefficients))
        ):
            return None
        branch = next((p for p in provision.siblings if self.is_used(p) and not provision.has_cue("every")), None)
        if branch:
            is_misused = self.pool.situation.of(branch).standing <= Standing.PASSED_OVER
            return (
                None
                if is_misused
                else Leftover(
                    provision, Role.BRANCH, self.pool.formulas_used[branch].at, other=self.pool.formulas_used[branch]
                )
            )
        derived = self.solver.derive(provision)
        entry = derived[0].entry if len(derived) == 1 else None
        direction = limit_direction(provision, self.pool) or (
            provision.symbol.endswith("max") - provision.symbol.endswith("min")
        )
        if entry and direction:
            self.pool.formulas_used[provision] = entry
            leftover = self._limit(provision, entry)
            del self.pool.formulas_used[provision]
            return leftover
        if entry and any(
            math.isclose(d.entry.value(), e.value(), rel_tol=0.005)
            for e in self.pool.entries
            if e.recipe and e.mention
            for d in self.solver.derive(provision, e.number)[:1]
        ):
            return None
        peers = [
            trial
            for trial in self.trials
            for side in (trial.demand, trial.capacity)
            if entry and comparable(side, entry) and side.recipe
        ]
        if entry and not any(entry.measure.dim) and "factor" in provision.name:
            return Leftover(provision, Role.FACTOR, self.last_line, f"it is {entry.shown()}")
        if entry and peers:
            side = next(side for side in (peers[-1].demand, peers[-1].capacity) if side.recipe)
            return Leftover(
                provision,
                Role.FORMULA,
                self.last_line,
                *self.effect_of({side: entry.value_in(side) + side.value() * self.pool.has_cue("summing")}),
            )
        return Leftover(provision, Role.FORMULA, self.last_line, f"it gives {entry.shown()}" if entry else "")

    def _value(self, provision: Provision) -> Leftover | None:
        entry = provision.entry
        assert entry
        mentioned = entry in self.mentioned
        is_step = provision.sentence.has("rounding", provision.mention.lead)
        is_step = is_step or (
            any(
                not p.item and p.entry and p.entry.number.unit and str(p.entry) == str(entry)
                for p in self.pool.provisions
            )
            and not limit_direction(provision, self.pool)
            and not provision.has_cue("modal")
        )
        if is_step or self._is_outdone(provision) or (provision.mention.in_words and entry.number.value == 1):
            return None
        is_share = not any(entry.measure.dim) and (
            provision.mention.in_words
            or provision.sentence.plain.startswith((" of ", " times "), provision.mention.span[1])
        )
        if (
            is_share
            and provision.bound
            and not mentioned
            and not self._rival_of(provision)
            and not any(self.is_used(s) for s in provision.siblings if s.is_conditional)
            and (scaled := self._scaled_limit(provision))
        ):
            if (
                not any(scaled.inputs[1] is side for trial in self.trials for side in (trial.demand, trial.capacity))
                and scaled.inputs[1] not in self.pool.operands
            ) or subject_of(scaled, self.pool):
                return self._limit(provision, scaled)
        if not mentioned and (rival := self._rival_of(provision)):
            effect = self.effect_of({rival: entry.value_in(rival)})
            return Leftover(provision, Role.RIVAL, self.line_of(rival), *effect, rival)
        if any(
            used.is_fact
            and used.sentence is not entry.sentence
            and comparable(used, entry)
            and math.isclose(used.value_in(entry), entry.value())
            and (used in self.relied_on or len(used.name & entry.name - stems("roles", "generic")) > 0)
            for used in self.relied_on | self.mentioned
        ):
            return None
        if limit_direction(provision, self.pool) and not self._is_factor(provision):
            is_advice = provision.has_cue("advice") and not provision.has_cue("modal")
            return None if mentioned or is_advice else self._limit(provision, entry)
        branches = [
            s for s in provision.siblings if self.is_used(s) and s.is_conditional and s.symbol == provision.symbol
        ]
        if (
            branches
            and provision.is_conditional
            and self.pool.situation.of(provision).standing is self.pool.situation.of(branches[0]).standing
            and not mentioned
            and not provision.has_cue("every")
            and not provision.has_cue("takes_smaller")
            and not provision.has_cue("takes_larger")
            and (not provision.row or (len(branches) == 1 and provision.keys))
        ):
            return Leftover(provision, Role.BRANCH, self.line_of(branches[0].entry), other=branches[0].entry)
        if mentioned and (not self._is_factor(provision) or self._is_acknowledged(entry)):
            return None
        if self._is_factor(provision):
            return None if entry.number.value in (0, 1) and not entry.number.unit else self._factor(provision)
        if self._is_further_case(provision):
            return Leftover(provision, Role.CASE, self.last_line)
        return None

    def _is_acknowledged(self, entry: Entry) -> bool:
        """It is named beside a like value that was used, or said not to apply."""
        sentences = [seen.sentence for seen in self.pool.appearances if entry in (seen.entry, *seen.twins)]
        provision = self.pool.provision_of[entry]
        like_used = any(
            used.is_fact
            and comparable(used, entry)
            and self.pool.provision_of[used].item is not provision.item
            and used.name & entry.name
            for used in self.relied_on
        )
        is_answer = not self.pool.results or any(
            seen.entry is entry and seen.sentence.verdicts for seen in self.pool.appearances
        )
        return (
            like_used
            or is_answer
            or any(s.has(kind) for s in sentences for kind in ("dismissal", "hypothetical", "contrast"))
        )

    def _rival_of(self, provision: Provision) -> Entry | None:
        """A value for the same thing, from another source, that the conclusion used."""
        entry = provision.entry
        if entry is None or provision.mention.in_words or provision.mention.is_tolerance:
            return None
        direction = limit_direction(provision, self.pool)

        def likeness(other: Entry) -> float:
            source = self.pool.provision_of.get(other)
            if (
                source is None
                or source.item is provision.item
                or source.is_constant
                or (source.is_key and source.item)
                or not alike(other.number, entry.number, entry.units)
            ):
                return 0.0
            if not 0.2 <= abs(other.value_in(entry) / (entry.value() or 1)) <= 5 and not entry.measure.dim[GAIN]:
                return 0.0
            if entry.symbol and other.symbol:
                return 9.0 * (entry.symbol == other.symbol)
            other_direction = limit_direction(source, self.pool)
            if direction * other_direction < 0 or (not source.item and not other_direction and direction):
                return 0.0
            generic = stems("roles", "generic")
            close = len(provision.mention.name & other.name - generic) + 0.4 * len(
                provision.sentence.terms() & source.sentence.terms() - generic
            )
            return (
                close
                + 1.2 * bool(direction and other_direction)
                + 0.5 * any(entry.measure.dim)
                - 1.5 * bool(direction) * (not other_direction) * (role(other, self.pool) * direction <= 0)
            )

        used = [other for other in self.pool.entries if other in self.relied_on or other in self.mentioned]
        best = max(used, key=likeness, default=None)
        agrees = any(
            likeness(other) >= 1.5 and math.isclose(other.value_in(entry), entry.value(), rel_tol=0.004)
            for other in used
        )
        return best if best and likeness(best) >= (1.9 if self._is_cited(provision) else 1.0) and not agrees else None

    def _is_cited(self, provision: Provision) -> bool:
        return any(provision.item and provision.item.number in sentence.cited for sentence in self.sentences)

    def _is_outdone(self, provision: Provision) -> bool:
        """A cited limit that a stricter one, which was used, makes idle."""
        entry, direction = (
            provision.entry,
            limit_direction(provision, self.pool) or (role(provision.entry, self.pool) > 0),
        )  # type: ignore[arg-type]
        used = [
            e
            for e in self.relied_on
            if e.origin is Origin.EVIDENCE and entry and comparable(e, entry) and e.number.unit
        ]
        return (
            self._is_cited(provision)
            and not self.pool.shows_working
            and any(
                (term("maximum") in e.name & provision.name and (entry.value() - e.value_in(entry)) > 0)
                or (
                    direction
                    and (entry.value() - e.value_in(entry)) * direction > 0
                    and role(e, self.pool) * direction > 0
                )
                for e in used
            )
        )  # type: ignore[union-attr]

    def _scaled_limit(self, provision: Provision) -> Entry | None:
        """The limit that "60% of its rated power" or "twice the movement" comes to."""
        assert provision.entry
        words = provision.sentence.terms((provision.mention.span[1], provision.mention.clause[1]))
        bases = [
            e
            for e in self.pool.entries
            if any(e.measure.dim) and e.name & words and self.pool.is_live(e) and e.sentence is not provision.sentence
        ]
        base = max(bases, key=lambda e: (len(e.name & words), e.origin is Origin.RESULT), default=None)
        if base is None:
            return None
        operands = [operand_for(provision.entry), operand_for(base)]
        limit = worked_out(
            Binary((0, 0), "*", operands[0].node, operands[1].node), operands, provision.at, base.units, base.number
        )
        if limit:
            limit.name, limit.sentence = provision.sentence.terms((0, provision.mention.span[0])), provision.sentence
        return limit

    def _factor(self, provision: Provision) -> Leftover:
        """Its direction is unknown, so it is tried against the design."""
        entry = provision.entry
        assert entry
        size, at = abs(entry.value()) * entry.measure.scale, self.line_of(entry)
        is_share = bool(entry.number.unit) and size < 0.5
        worst = 1 / (1 - size) if is_share else max(size, 1 / size) if size else 1.0
        asks_value = self.pool.asked("asks_value") and not self.selections
        if any(entry.measure.dim) or asks_value or not self.trials:
            return Leftover(provision, Role.FACTOR, at)
        effects = [self.effect_of({t.demand: t.demand.value() * worst}) for t in self.trials if passes(t)]
        return Leftover(
            provision,
            Role.FACTOR,
            at,
            *max(effects, key=lambda effect: effect[1], default=("the design fails anyway", False)),
        )

    def _is_factor(self, provision: Provision) -> bool:
        entry, mention, sentence = provision.entry, provision.mention, provision.sentence
        assert entry
        if mention.is_tolerance:
            return True
        used_symbols = {
            symbol_key(s.name)
            for p in self.pool.formulas_used
            if p.formula
            for tree in self.solver.spellings(p.formula)[:1]
            for s in symbols(tree)
        }
        if (
            entry.symbol in used_symbols
            and not any(other.symbol == entry.symbol for other in self.relied_on)
            and not mention.subject
        ):
            return True
        adjusts = sentence.has("adjustment", (min(mention.clause[0], mention.lead[0]), mention.clause[1])) or (
            any(s.entry in self.relied_on for s in provision.siblings) and sentence.has("adjustment")
        )
        if mention.in_words:
            return (
                entry.number.value != 1
                and (adjusts or entry.number.value < 1)
                and sentence.has("obligation")
                and not mention.counted & stems("numbers", "uncounted")
            ) or bool(mention.counted & stems("roles", "multiples"))
        if any(entry.measure.dim):
            return adjusts and not limit_direction(provision, self.pool) and sentence.has("addition", mention.clause)
        if limit_direction(provision, self.pool):
            return subject_of(entry, self.pool) is None and (adjusts or bool(entry.number.unit))
        stands_alone = not any(
            self.is_noticed(p) and (not p.is_key or provision.has_cue("permission")) and p not in provision.siblings
            for p in self.pool.provisions
            if p.sentence is sentence
        )
        return bool(
            adjusts
            or entry.symbol
            or (
                stands_alone
                and (entry.number.unit or (entry.number.value < 10 and entry.number.value != int(entry.number.value)))
            )
        )

    def _is_further_case(self, provision: Provision) -> bool:
        entry = provision.entry
        assert entry and provision.item
        if provision.mention.in_words:
            return False
        peers = [p for p in self.pool.provisions if p.item is provision.item]
        if not any(self.is_noticed(peer) for peer in peers):
            return True
        if (
            provision.siblings
            and provision.is_conditional
            and self.pool.situation.of(provision).standing is Standing.APPLIES
            and not any(map(self.is_noticed, provision.siblings))
        ):
            return True
        has_counterpart = any(
            p.entry and p.entry.number.unit == entry.number.unit and not p.is_key for p in self.idle_givens
        )
        if (
            has_counterpart
            and not provision.row
            and any(
                self.is_used(p) and not p.is_constant and not p.is_key
                for p in peers
                if p.sentence is provision.sentence
            )
        ):
            return True
        used_siblings = [s.entry for s in provision.siblings if self.is_used(s) and s.entry]
        if provision.row:
            return bool(used_siblings) and not any(self.is_used(p) for p in peers if p.row is provision.row)
        addends = {
            operand.entry
            for result in self.answers
            if result.recipe
            for node in walk(result.recipe.tree)
            if isinstance(node, Binary) and node.operator in "+-"
            for operand in result.recipe.operands
            if operand.node is node.left or operand.node is node.right
        }
        return (
            bool(addends & set(used_siblings))
            or (provision.has_cue("modal") and not used_siblings)
            or bool(used_siblings and provision.has_cue("every"))
        )

    def _limit(self, provision: Provision, limit: Entry) -> Leftover | None:
        pool = self.pool
        subject = subject_of(
            limit, pool, tried=sides(self.trials) if limit.number.unit and not provision.formula else ()
        )
        trial = oriented(subject, limit, None, pool) if subject else None
        is_data = (
            not provision.has_cue("modal")
            and not provision.formula
            and any(self.is_noticed(p) for p in pool.provisions if p.sentence is provision.sentence)
        )
        if is_data and (
            trial is None
            or any(
                self.is_noticed(s) or s.bound != provision.bound
                for s in pool.provisions
                if s.sentence is provision.sentence and s.entry and s is not provision and comparable(s.entry, limit)
            )
        ):
            return None
        if trial is None:
            search = Search(pool, [e for e in pool.entries if e in self.relied_on], [], self.last_line)
            sign = limit_direction(provision, pool)
            guesses = (
                [term.value / limit.measure.scale for term in search.estimates(limit.number)]
                if limit.number.unit
                else []
            )
            stands = bool(guesses) and all((limit.value() - guess) * sign >= 0 for guess in guesses)
            return Leftover(
                provision,
                Role.LIMIT,
                self.last_line,
                "on the conclusion's own figures it would be met" if stands else "",
                False if stands else None,
            )
        assert provision.item and subject
        is_cited = any(
            provision.item.number in s.cited and (s.verdicts or s.terms() & provision.name) for s in self.sentences
        )
        in_use = any(
            self.is_noticed(p) for p in pool.provisions if p.sentence is provision.sentence and limit_direction(p, pool)
        )
        is_its_subject = not self.pool.shows_working or bool(
            subject.origin is Origin.RESULT
            and subject.name & provision.name - stems("roles", "generic")
            and subject not in sides(self.trials)
        )
        if (passes(trial) and is_cited and is_its_subject and not in_use) or not (
            provision.has_cue("modal")
            or provision.formula
            or not passes(trial)
            or not any(self.is_noticed(p) for p in pool.provisions if p.item is provision.item)
        ):
            self.trials.append(trial)
            return None
        admitted = any(not verdict.favourable for sentence in self.sentences for verdict in sentence.verdicts)
        if not passes(trial) and is_cited and admitted:
            self.trials.append(trial)
            return None
        changes = not passes(trial) and not (admitted and not all(map(passes, self.trials)))
        return Leftover(
            provision,
            Role.LIMIT,
            self.line_of(subject) if subject.origin is Origin.RESULT else self.last_line,
            f"the check would read {described(trial)}",
            changes,
            subject,
        )

    def _non_governing(self) -> Iterator[Leftover]:
        """A result that was worked out and dropped, and that would have failed the check."""
        tried = {side for trial in self.trials for side in (trial.demand, trial.capacity)}
        dropped = [
            e
            for e in self.answers
            if e not in self.pool.operands and e not in tried and e.recipe and e not in self.pool.rounded
        ]
        for trial in filter(passes, self.trials):
            for side in (trial.demand, trial.capacity):
                for entry in dropped if side.recipe else ():
                    sources = [p for p, result in self.pool.formulas_used.items() if result is entry] + [
                        self.pool.provision_of[s]
                        for s in entry.inputs
                        if s in self.pool.provision_of and self.pool.provision_of[s].item
                    ]
                    is_peer = (
                        comparable(entry, side)
                        and any(entry.measure.dim)
                        and role(entry, self.pool) * role(side, self.pool) >= 0
                        and not entry.lineage() & (tried - {side}) - side.lineage()
                    )
                    if (
                        is_peer
                        and sources
                        and not passes(trial, {side: entry.value_in(side)})
                        and (
                            entry.name & side.name
                            or side in entry.lineage()
                            or sources[0].has_cue("takes_smaller")
                            or sources[0].has_cue("takes_larger")
                        )
                    ):
                        yield Leftover(
                            sources[0],
                            Role.CASE,
                            entry.at,
                            f"{entry} was worked out and dropped; with it {self.effect_of({side: entry.value_in(side)})[0]}",
                            True,
                        )
                        return
