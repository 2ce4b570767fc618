"""A verdict with no comparison written: each result that is left over, against the one value that can oppose it."""

from __future__ import annotations

from engverify.derive.work.deciding.asking import asks_whether
from engverify.derive.work.deciding.comparing import (
    are_counterparts,
    comparable,
    is_in_passing,
    is_in_words,
    is_said_not_to_govern,
)
from engverify.derive.work.deciding.hints import WANTED, stated_ranges
from engverify.derive.work.deciding.operations import last_operator
from engverify.derive.work.deciding.roles import NAMED, is_margin, limit_direction, role
from engverify.derive.work.deciding.trials import is_superseded, is_threshold, leaning, oriented, passes, sides
from engverify.derive.work.deciding.vocabulary import names, pattern, phrases
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Place, Trial
from engverify.model.expressions import Number
from engverify.model.statements import Sentence, Verdict


def implied_trials(pool: Pool, sentences: tuple[Sentence, ...], trials: list[Trial]) -> list[Trial]:
    search = _Search(pool, trials)
    judged = [sentence for sentence in sentences if sentence.verdicts]
    for sentence in judged:
        if not any(trial.sentence is sentence for trial in trials):
            search.add_for_own_values(sentence)
    if judged:
        search.add_for_results(judged[-1], judged[-1].verdicts[-1])
        if not (trials or search.found):
            search.add_for_named_object(judged[-1], judged[-1].verdicts[-1])
    elif sentences and asks_whether(pool):
        search.add_for_results(sentences[-1], None)
    return search.found


class _Search:
    def __init__(self, pool: Pool, trials: list[Trial]) -> None:
        self.pool = pool
        self.made = trials
        self.found: list[Trial] = []
        self.appearances = [
            seen for seen in pool.appearances if not (is_in_passing(seen) or seen.entry in pool.outranked)
        ]
        self.stated = list(dict.fromkeys(seen.entry for seen in reversed(self.appearances)))

    @property
    def tried(self) -> set[Entry]:
        return sides(self.made + self.found)

    def add_for_own_values(self, sentence: Sentence) -> None:
        """The 8400 m³/h of "four fans give 8400 m³/h, which is not enough"."""
        verdict = sentence.verdicts[-1]
        here = [seen for seen in self.appearances if seen.sentence is sentence and self._is_side(seen.entry)]
        seen = min(here, key=lambda each: abs(each.mention.span[1] - verdict.span[0]), default=None)
        if seen and seen.entry not in self.tried:
            self.found += self._against_counterpart(seen.entry, Place(sentence, seen.mention.clause), verdict)

    def add_for_results(self, sentence: Sentence, verdict: Verdict | None) -> None:
        """The verdict's main check is sought boldly, and any further ones only where the roles are plain."""
        place = Place(sentence, sentence.clauses[0] if verdict else (0, len(sentence.plain)))
        for result in self.pool.results[::-1] or self.stated:
            if result in self.tried or result in self.pool.operands | self.pool.outranked or not self._is_side(result):
                continue
            has_grounds = any(trial.sentence and trial.sentence.verdicts for trial in self.made + self.found)
            has_grounds = has_grounds or bool(verdict is None and self.made)
            found = self._against_counterpart(result, place, None if has_grounds else verdict)
            if not found and self._has_only_to_be_positive(result):
                zero = Entry(Number((0, 0), 0.0, unit=result.number.unit), Origin.WORKED_OUT, result.at, result.units)
                self.found.append(Trial(zero, result, place, certain=False))
            fresh = [trial for trial in found if not self.tried.intersection(trial.sides)]
            self.found += [trial for trial in fresh if not has_grounds or self._is_plain(trial)]

    def _is_side(self, entry: Entry) -> bool:
        pool, mention = self.pool, entry.mention
        if (
            is_said_not_to_govern(entry)
            or entry.is_hypothetical
            or is_in_words(entry)
            or is_margin(entry, pool)
            or is_threshold(entry, pool)
            or (
                entry.origin is Origin.RESULT
                and entry.sentence
                and pattern("shows_it_applies").search(entry.sentence.plain)
            )
        ):
            return False
        return any(entry.measure.dim) or bool(mention and mention.counted) or entry in pool.rounded

    def _has_only_to_be_positive(self, result: Entry) -> bool:
        """A slack that is worked out, where the case lays down no value of its kind."""
        pool = self.pool
        limits = {each.entry for each in pool.provisions if each.entry and limit_direction(each)} - pool.operands
        return _is_a_slack(result) and not self.made and not any(comparable(limit, result) for limit in limits)

    def _is_plain(self, trial: Trial) -> bool:
        demand, capacity = role(trial.demand, self.pool), role(trial.capacity, self.pool)
        return (capacity >= NAMED and demand < NAMED / 2) or (demand <= -NAMED and capacity > 0)

    def _against_counterpart(self, entry: Entry, place: Place, verdict: Verdict | None) -> list[Trial]:
        """The nearest group of candidates that has any decides, and only if it leaves no doubt."""
        for group in self._candidates(place.sentence if self._is_in(entry, place.sentence) else None):
            others = [other for other in group if are_counterparts(entry, other) and self._is_side(other)]
            others = [other for other in others if not self._are_on_one_side(entry, other)]
            found = [trial for other in others if (trial := oriented(entry, other, place, self.pool, sure=False))]
            have_roles = all(role(side, self.pool) or side.origin is Origin.EVIDENCE for side in (entry, *others))
            if not found and verdict and len(others) == 1 and have_roles:
                found = list(filter(None, [leaning(entry, others[0], place, verdict, self.pool)]))
            if verdict and len(found) > 1 and all(other.origin is Origin.RESULT for other in others):
                # An approval answers for every result, and a rejection for the last.
                return found if verdict.favourable and all(map(passes, found)) else found[: not verdict.favourable]
            if others:
                return found if _is_unambiguous(found, entry) else []
        return []

    def _are_on_one_side(self, first: Entry, second: Entry) -> bool:
        """Two slacks, the ends of a range, or what two rules require."""
        are_required = all(each.origin is Origin.RESULT and role(each, self.pool) < -WANTED for each in (first, second))
        are_ends = {first, second} in map(set, stated_ranges(self.pool))
        return are_required or are_ends or (_is_a_slack(first) and _is_a_slack(second))

    def _is_in(self, entry: Entry, sentence: Sentence) -> bool:
        return any(seen.entry is entry and seen.sentence is sentence for seen in self.appearances)

    def add_for_named_object(self, sentence: Sentence, verdict: Verdict) -> None:
        """ "That meets the quorum" sets the last result against the one of that name."""
        words = sentence.terms((verdict.span[1], sentence.clause_at(verdict.span[0])[1]))
        results = [result for result in self.pool.results if result.at.line <= sentence.pin().line]
        named = [result for result in results if words and words <= result.name]
        others = [result for result in results if result not in named and result not in self.pool.operands]
        if len(named) == 1 and others and are_counterparts(others[-1], named[0]):
            is_a_ceiling = role(named[0], self.pool) > 0 or bool(phrases("fitting").search(sentence.plain))
            pair = (others[-1], named[0]) if is_a_ceiling else (named[0], others[-1])
            trial = Trial(*pair, Place(sentence, sentence.clause_at(verdict.span[0])), certain=False)
            self.found += [trial] if passes(trial) == verdict.favourable else []

    def _candidates(self, beside: Sentence | None) -> list[list[Entry]]:
        """What the conclusion states and leaves, then the givens that it leaves, then the givens that it used."""
        pool = self.pool
        given = [entry for entry in pool.entries if entry.origin is Origin.QUESTION and not _is_option(entry)]
        used = [entry for entry in (*self.stated, *given) if entry in pool.operands and entry.is_fact]
        used = [entry for entry in used if not is_superseded(entry, pool)]
        left = [entry for entry in self.stated if entry not in pool.operands]
        return [
            [entry for entry in left if beside and entry.origin is Origin.RESULT and self._is_in(entry, beside)],
            left,
            [entry for entry in given if entry not in pool.operands],
            [entry for entry in dict.fromkeys(used) if entry in self.stated or role(entry, pool) <= -1],
        ]


def _is_a_slack(entry: Entry) -> bool:
    """Setup slack and hold slack each answer to zero, and not to one another."""
    return last_operator(entry) == "-" and bool(entry.name & names("margins"))


def _is_option(entry: Entry) -> bool:
    return bool(entry.mention and entry.mention.options)


def _is_unambiguous(found: list[Trial], result: Entry) -> bool:
    """One counterpart, or several limits from the evidence that all bear the same way."""
    bear_one_way = len({trial.demand is result for trial in found}) == 1
    return bear_one_way and (len(found) == 1 or all(map(_is_laid_down, sides(found) - {result})))


def _is_laid_down(limit: Entry) -> bool:
    """By the evidence, as a value or as "at least 10% of" something."""
    shares = (source for source in limit.inputs if source.origin is Origin.EVIDENCE and source.mention)
    return limit.origin is Origin.EVIDENCE or any(share.mention and share.mention.bound for share in shares)
