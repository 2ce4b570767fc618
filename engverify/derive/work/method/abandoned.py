"""Values that the conclusion is given, quotes or works out, and then leaves aside for another of their kind."""

from __future__ import annotations

import math
from collections.abc import Iterator

from engverify.derive.work.auditing.effects import is_safe_choice
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import has_any, telling
from engverify.derive.work.deciding.comparing import are_counterparts, are_parallel, comparable, is_said_not_to_govern
from engverify.derive.work.deciding.ranking import find_rankings
from engverify.derive.work.deciding.roles import is_called_margin
from engverify.derive.work.deciding.trials import sides
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Appearance
from engverify.derive.work.facts.standing import Standing
from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.method.words import phrases, text_after
from engverify.derive.work.records import Comparison, Departure, Place
from engverify.reading.statements.cues import RELATIONS

_ASIDES = ("dismissal", "hypothetical", "contrast", "weighing_sources", "takes_larger", "takes_smaller", *RELATIONS)


class Abandoned:
    def __init__(self, steps: list[WrittenStep], comparisons: list[Comparison], usage: Usage) -> None:
        self.steps = steps
        self.usage = usage
        self.pool = pool = usage.pool
        self.tried = sides(usage.trials) | {side for each in comparisons for side in (each.left, each.right)}
        thresholds = {result for formula, result in pool.formulas_used.items() if formula.is_key}
        self.kept = pool.operands | self.tried | set(pool.rounded) | thresholds

    def departures(self) -> Iterator[Departure]:
        for seen in filter(self._is_abandoned, self.pool.appearances):
            yield from self._after(seen)
        yield from self._givens_displaced()
        yield from self._misranked()

    def _misranked(self) -> Iterator[Departure]:
        """ "The lower is used", and then the higher is. With depths and levels, the words may run the other way."""
        for sentence, taken, outranked in find_rankings(self.pool, self.usage.sentences):
            is_used = any(comparable(each, taken) and each.value_in(taken) == taken.value() for each in self.kept)
            if (
                outranked in self.kept
                and not (is_used or taken in self.kept)
                and not is_safe_choice(self.usage, outranked, taken)
            ):
                why = f"it says that {taken} is taken, and goes on with {outranked}"
                place = Place(sentence, (0, len(sentence.plain)))
                yield Departure(place, why, (taken.at, outranked.at), certain=False, corrected=str(taken))

    def _after(self, seen: Appearance) -> Iterator[Departure]:
        """ "The yield strength is 345 MPa, so V = 10,800 × 335"; or a derated rating, and then the full one."""
        entry, later = seen.entry, [step for step in self.steps if step.comes_after(seen)]
        for step in later:
            for other in (other for other in step.worked.inputs if self._stands_in_for(other, entry)):
                yield _departure(step, entry, other)
        if later and self._leads_nowhere(seen):
            why = f"{entry} is worked out, and is neither asked for nor used"
            yield Departure(
                Place(seen.sentence, seen.mention.span), why, (entry.at,), certain=False, corrected=str(entry)
            )

    def _givens_displaced(self) -> Iterator[Departure]:
        """A given lies idle, and the working has a limit or a listed size of its kind."""
        idle = (given.entry for given in self.usage.idle_givens if given.entry and not given.bound)
        for entry in (entry for entry in idle if entry not in self.kept):
            for step in (step for step in self.steps if not is_called_margin(step.result)):
                for other in step.worked.inputs:
                    if _is_another_value(other, entry) and self._is_no_input(other, step):
                        yield _departure(step, entry, other)

    def _is_no_input(self, entry: Entry, step: WrittenStep) -> bool:
        provision = self.pool.provision_of.get(entry)
        if provision and self.pool.standing(entry) <= Standing.PASSED_OVER:
            return True
        fed = (side for trial in self.usage.trials if entry in trial.sides for side in trial.sides if side is not entry)
        return entry.is_fact and any(step.result in side.lineage() for side in fed)

    def _is_abandoned(self, seen: Appearance) -> bool:
        entry = seen.entry
        if entry.origin is Origin.WORKED_OUT or not (self.kept | self.usage.keyed).isdisjoint((entry, *seen.twins)):
            return False
        if (
            entry.recipe
            and phrases("governs").search(text_after(entry) + _next_clause(seen))
            and not is_said_not_to_govern(entry)
        ):
            return True
        uses = (each for each in self.pool.appearances if each.entry is entry)
        if any(each.mention.in_words or has_any(each.sentence, *_ASIDES) for each in uses) or is_said_not_to_govern(
            entry
        ):
            return False
        return not self._gives_way(seen)

    def _gives_way(self, seen: Appearance) -> bool:
        """It is one of several cases or sources, of which another is taken."""
        entry = seen.entry
        if entry.is_fact:
            beside = (each.entry for each in self.pool.appearances if each.sentence is seen.sentence)
            return any(other in self.kept and are_counterparts(other, entry) for other in beside)
        rivals = [result for result in self.pool.results if are_counterparts(result, entry)]
        ranks = any(phrases("ranking").search(each.plain) for each in (*self.usage.sentences, *self.pool.evidence))
        return any(ranks or are_parallel(rival, entry) or rival not in self.kept for rival in rivals)

    def _stands_in_for(self, other: Entry, entry: Entry) -> bool:
        if not _is_another_value(other, entry):
            return False
        is_unraised = other.is_fact and (other not in self.usage.mentioned or other in self.tried)
        return (
            other in entry.lineage()
            or is_unraised
            or (
                other.recipe is not None
                and entry.recipe is not None
                and phrases("governs").search(text_after(entry)) is not None
            )
        )

    def _leads_nowhere(self, seen: Appearance) -> bool:
        entry, sentence = seen.entry, seen.sentence
        if not entry.number.unit or not any(step.result is entry for step in self.steps):
            return False
        is_remarked_on = sentence.verdicts or sentence.has("consequence", (seen.mention.span[1], len(sentence.plain)))
        asks_for_several = any(phrases("several_answers").search(each.plain) for each in self.pool.asking)
        is_wanted = telling(entry.name) & self.pool.asked_terms or is_called_margin(entry) or asks_for_several
        conditions = (
            result
            for formula, result in self.pool.formulas_used.items()
            if formula.is_key or formula.has_cue("subordinator")
        )
        redone = (other for other in self.pool.operands if comparable(other, entry))
        is_redone = any(math.isclose(other.value_in(entry), entry.value()) for other in redone)
        return not (is_remarked_on or is_wanted or is_redone or entry in conditions)


def _next_clause(seen: Appearance) -> str:
    return seen.sentence.plain[slice(*seen.sentence.clause_at(seen.mention.clause[1] + 1))]


def _is_another_value(other: Entry, entry: Entry) -> bool:
    return (
        bool(entry.number.unit) and other.number.unit == entry.number.unit and other.number.value != entry.number.value
    )


def _departure(step: WrittenStep, idle: Entry, taken: Entry) -> Departure:
    why = f"{idle} is stated and never used, and this working takes {taken}"
    return Departure(step.place, why, (idle.at, taken.at), certain=False, corrected=str(idle))
