"""Finds the trials: the pairs that the conclusion makes, and those that its limits and verdicts imply."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

from engverify.derive.work.deciding.comparing import are_counterparts, is_in_passing
from engverify.derive.work.deciding.implied import implied_trials
from engverify.derive.work.deciding.operations import two_parts
from engverify.derive.work.deciding.parallels import parallel_trials
from engverify.derive.work.deciding.ratios import against_unity, behind_ratio
from engverify.derive.work.deciding.roles import HINTED, NAMED, STATED, is_margin, limit_direction, role
from engverify.derive.work.deciding.trials import (
    is_threshold,
    last_bare_result,
    leaning,
    oriented,
    passes,
    sides,
    subject_of,
)
from engverify.derive.work.deciding.vocabulary import names, opens_with, pattern, phrases
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.facts.provision import Key
from engverify.derive.work.facts.standing import Standing
from engverify.derive.work.records import Comparison, Place, Trial
from engverify.derive.work.solving.alternatives import are_alternatives
from engverify.model.statements import Sentence
from engverify.reading.statements.cues import RELATIONS, stems


def find_trials(pool: Pool, comparisons: list[Comparison], sentences: tuple[Sentence, ...]) -> list[Trial]:
    """From the most explicit pairing to the least, since each takes only what the earlier ones left."""
    pairing = _Pairing(pool, sentences)
    for comparison in comparisons:
        pairing.add_comparison(comparison, is_in_a_range=_is_half_of_a_range(comparison, comparisons))
    for result in pool.results:
        pairing.add_ratio(result)
    for sentence in sentences:
        pairing.add_neighbours(sentence)
    for seen in pool.appearances:
        pairing.add_lone_limit(seen)
    for sentence in sentences:
        pairing.add_cited_limits(sentence)
        pairing.add_ranges_met(sentence)
    # A ratio that is itself set against a limit, such as a drop of 3% of the supply, is no utilisation.
    # Nor are the two terms of a difference that has a limit of its own.
    ways = product(sides(pairing.trials), "/-")
    limited = {frozenset(parts) for side, operator in ways if (parts := two_parts(side, operator))}
    return [trial for trial in pairing.trials if trial.certain or frozenset(trial.sides) not in limited]


def further_trials(pool: Pool, sentences: tuple[Sentence, ...], trials: list[Trial]) -> list[Trial]:
    """What the verdicts cover besides the comparisons and selections that were made."""
    parallel = list(parallel_trials(pool, sentences, trials))
    found = parallel + implied_trials(pool, sentences, trials + parallel)
    return found if trials or found else list(_within_an_envelope(pool, sentences))


def _within_an_envelope(pool: Pool, sentences: tuple[Sentence, ...]) -> Iterator[Trial]:
    """All that is checked is that the givens lie in the ranges for which something is rated."""
    for seen in pool.appearances if not pool.results and any(each.verdicts for each in sentences) else ():
        stated = pool.provision_of.get(seen.entry)
        if not (stated and stated.item and stated.is_key and stated.bound) or stated.has_cue("modal"):
            continue
        beside = [each.entry for each in pool.appearances if each.sentence is seen.sentence and each.entry.is_fact]
        given = [each for each in beside if each.origin is Origin.QUESTION and are_counterparts(each, seen.entry)]
        if len(given) == 1 and not stated.has_cue("subordinator"):
            pair = (given[0], seen.entry) if stated.bound in "≤<" else (seen.entry, given[0])
            yield Trial(*pair, Place(seen.sentence, seen.mention.clause), certain=False)


class _Pairing:
    def __init__(self, pool: Pool, sentences: tuple[Sentence, ...]) -> None:
        self.pool = pool
        self.sentences = sentences
        self.trials: list[Trial] = []
        self.thresholds: set[Entry] = set()
        """Compared only to see which rule applies."""

    def _add(self, trial: Trial | None) -> None:
        if trial and not any(is_threshold(side, self.pool) for side in trial.sides):
            self.trials.append(trial)

    def add_comparison(self, comparison: Comparison, *, is_in_a_range: bool) -> None:
        left, right, place = comparison.left, comparison.right, comparison.place
        if not place.sentence.verdicts and place.sentence.has(
            "consequence", (place.span[0], len(place.sentence.plain))
        ):
            self.thresholds.add(right)
        if not place.sentence.verdicts and pattern("shows_it_applies").search(place.sentence.plain):
            self.thresholds.add(right)
            return
        trial = against_unity(comparison, self.pool) or oriented(left, right, place, self.pool, sure=comparison.certain)
        if is_in_a_range and (trial is None or not passes(trial)) and comparison.holds:
            trial = Trial(*((left, right) if comparison.relation in "≤<" else (right, left)), place, certain=False)
        self._add(trial or self._as_judged(left, right, place) or _as_ticked_off(comparison))

    def _as_judged(self, first: Entry, second: Entry, place: Place) -> Trial | None:
        """With the verdict that follows, in the same sentence or the next."""
        index = self.sentences.index(place.sentence)
        verdicts = [verdict for sentence in self.sentences[index : index + 2] for verdict in sentence.verdicts]
        if not verdicts:
            return None
        if self.pool.is_case or self.pool.provisions:
            return leaning(first, second, place, verdicts[0], self.pool) or _as_enough(first, second, place, self.pool)
        # A bare claim answers to no rule, so its own verdict says which side is the limit.
        both = Trial(first, second, place, certain=False), Trial(second, first, place, certain=False)
        return next((trial for trial in both if passes(trial) == verdicts[0].favourable), None)

    def add_ratio(self, result: Entry) -> None:
        if result not in sides(self.trials):
            self._add(behind_ratio(result, self.pool))

    def add_neighbours(self, sentence: Sentence) -> None:
        """Two like values in a sentence that weighs them: "26.3 dB, against the 30 dB required"."""
        is_weighing = sentence.verdicts or sentence.has("against") or sentence.has("rejection")
        if not (
            is_weighing
            or self._is_a_row_with_its_rating(sentence)
            or pattern("needed_and_available").search(sentence.plain)
        ):
            return
        here = [seen for seen in self.pool.appearances if seen.sentence is sentence and not is_in_passing(seen)]
        for first, second in sorted(combinations(here, 2), key=_distance):
            taken = sides([trial for trial in self.trials if trial.sentence is sentence])
            if not taken & {first.entry, second.entry} and self._are_weighed(first.entry, second.entry, sentence):
                place = Place(sentence, second.mention.clause)
                self._add(oriented(first.entry, second.entry, place, self.pool, sure=sentence.has("against")))

    def _is_a_row_with_its_rating(self, sentence: Sentence) -> bool:
        """A row of a table, whose last cell is the limit on the result before it."""
        here = [seen.entry for seen in self.pool.appearances if seen.sentence is sentence][-2:]
        if len(here) < 2 or not sentence.pin().quote.lstrip().startswith("|"):
            return False
        return here[0].origin is Origin.RESULT and here[1].is_fact and role(here[1], self.pool) >= NAMED

    def _are_weighed(self, first: Entry, second: Entry, sentence: Sentence) -> bool:
        sources = [self.pool.provision_of.get(entry) for entry in (first, second)]
        if sentence.has("weighing_sources") and all(source and source.item for source in sources):
            return False  # "The limits differ: 5% against 4%" checks nothing.
        return are_counterparts(first, second) and not (is_margin(first, self.pool) or is_margin(second, self.pool))

    def add_lone_limit(self, seen: Appearance) -> None:
        """A limit that the conclusion quotes, and leaves the reader to apply."""
        tried = sides(self.trials)
        if seen.entry in tried | self.thresholds or not self._is_quoted_as_limit(seen):
            return
        subject = self._subject_of_rival(seen.entry) or subject_of(seen.entry, self.pool, seen.sentence, tried)
        subject = subject or (last_bare_result(seen.entry, self.pool) if seen.sentence.verdicts else None)
        if subject and not self._passes_over_result(subject, seen.entry):
            trial = oriented(subject, seen.entry, Place(seen.sentence, seen.mention.clause), self.pool, sure=False)
            self._add(None if trial and _is_greater_requirement(trial, seen.entry) else trial)

    def _subject_of_rival(self, limit: Entry) -> Entry | None:
        """Another source limits the same thing in the same words, and a result has been set against that."""
        pairs = (pair for trial in self.trials for pair in (trial.sides, trial.sides[::-1]))
        rivals = ((own, other) for own, other in pairs if are_alternatives(own, limit, self.pool))
        return next((other for own, other in rivals if role(own, self.pool) == role(limit, self.pool)), None)

    def _is_quoted_as_limit(self, seen: Appearance) -> bool:
        sentence, clause = seen.sentence, seen.mention.clause
        is_aside = sentence.has("dismissal", clause) or sentence.has("hypothetical", clause)
        is_aim = opens_with("aims", sentence.plain[clause[0] :]) and not sentence.verdicts
        if is_aside or is_aim or seen.entry in self.pool.operands | self.pool.outranked or is_in_passing(seen):
            return False
        goes_on = sentence.plain.startswith("and is ", clause[1]) and seen.mention is sentence.mentions[-1]
        end = sentence.clause_at(clause[1])[1] if goes_on else clause[1]
        is_judged = seen.entry.is_fact and any(clause[0] <= each.span[0] < end for each in sentence.verdicts)
        return abs(role(seen.entry, self.pool)) >= (HINTED if is_judged else STATED)

    def add_cited_limits(self, sentence: Sentence) -> None:
        """In "2.5% is acceptable [2]" the limit is whatever item 2 lays down."""
        if not (sentence.verdicts or _compares_with_unnamed_limit(sentence)):
            return
        tried, stated = sides(self.trials), {seen.entry for seen in self.pool.appearances}
        limits = list(self._unquoted_limits(sentence))
        for limit in limits:
            subject = subject_of(limit, self.pool, sentence) or last_bare_result(limit, self.pool)
            if subject in stated - tried and subject and subject not in self.pool.operands:
                is_sure = len(stated) == 1 and bool(subject.name & limit.name or len(limits) == 1)
                trial = oriented(subject, limit, Place(sentence, (0, len(sentence.plain))), self.pool)
                self._add(trial and replace(trial, certain=is_sure and trial.certain))

    def add_ranges_met(self, sentence: Sentence) -> None:
        """ "The 4 in slump is within the limit of [2]", where that limit is the condition of a formula."""
        if not sentence.verdicts or any(trial.sentence is sentence for trial in self.trials):
            return
        pool, place = self.pool, Place(sentence, (0, len(sentence.plain)))
        here = {seen.entry for seen in pool.appearances if seen.sentence is sentence and seen.entry.is_fact}
        for stated in (p for p in pool.provisions if p.item and p.item.number in sentence.cited and p.is_key):
            test = (
                pool.situation.test(Key(stated.mention, stated.sentence)) if stated.bound and not stated.row else None
            )
            is_passed_over = any(
                p.keys and p.keys[0].mention is stated.mention and p.entry not in pool.mentioned
                for p in pool.provisions
                if p.entry
            )
            is_meant = test and test.subject in here and (test.holds or not is_passed_over)
            if test and stated.entry and is_meant and sentence.terms() & names("bounds"):
                pair = (test.subject, stated.entry) if stated.bound in "≤<" else (stated.entry, test.subject)
                self.trials.append(Trial(*pair, place, certain=False))

    def _unquoted_limits(self, sentence: Sentence) -> Iterator[Entry]:
        """Those of the cited items from which the conclusion has quoted no limit."""
        pool = self.pool
        for number in sentence.cited if pool.is_case else pool.sentences_of:
            own = [p for p in pool.provisions if p.item and p.item.number == number and limit_direction(p)]
            limits = [p.entry for p in own if p.entry and not is_threshold(p.entry, pool)]
            if not (pool.mentioned | pool.operands).intersection(limits):
                yield from (limit for limit in limits if pool.standing(limit) > Standing.PASSED_OVER)

    def _passes_over_result(self, subject: Entry, limit: Entry) -> bool:
        """Nobody works out a value in order to compare two givens."""
        finals = (result for result in self.pool.results if result not in self.pool.operands)
        return subject.origin is limit.origin is Origin.QUESTION and any(are_counterparts(f, limit) for f in finals)


def _is_half_of_a_range(comparison: Comparison, comparisons: list[Comparison]) -> bool:
    """In "it lies between A and B", A is a floor and B a ceiling, whatever they are called."""
    others = (each for each in comparisons if each.place == comparison.place and each.left is comparison.left)
    has_both_ends = {each.relation for each in others if each.in_words} == {"≤", "≥"}
    return has_both_ends and not all(each.is_fact for each in (comparison.left, comparison.right))


def _as_ticked_off(comparison: Comparison) -> Trial | None:
    """`28 V ≤ 30 V: OK`, of two stated values that are both called limits or neither."""
    left, right, place = comparison.left, comparison.right, comparison.place
    is_ticked = any(each.favourable and each.span[0] >= place.span[1] for each in place.sentence.verdicts)
    are_quoted = left.origin is right.origin is Origin.EVIDENCE and left.sentence is not right.sentence
    is_plain = comparison.relation == "≤" and comparison.holds and not comparison.in_words
    return Trial(left, right, place, certain=False) if is_ticked and are_quoted and is_plain else None


def _as_enough(first: Entry, second: Entry, place: Place, pool: Pool) -> Trial | None:
    """In "the 52 m³ bund exceeds 48 m³ and is large enough", what is called enough is on offer."""
    sentence = place.sentence
    opens = next((seen.entry for seen in pool.appearances if seen.sentence is sentence), None) is first
    is_enough = pattern("and_is_enough").search(sentence.plain, place.span[0])
    return Trial(second, first, place, certain=False) if opens and first.is_fact and is_enough else None


def _distance(pair: tuple[Appearance, Appearance]) -> int:
    return pair[1].mention.span[0] - pair[0].mention.span[0]


def _is_greater_requirement(trial: Trial, limit: Entry) -> bool:
    """A floor of 44 in beside the 36 in that capacity calls for takes its place, and fails nothing."""
    other = trial.capacity
    if limit is not trial.demand or passes(trial) or other.origin is not Origin.RESULT or trial.sentence is None:
        return False
    is_required = bool(other.name & (stems("roles", "targets") | names("minimum")))
    return bool(phrases("governs").search(trial.sentence.plain)) or (is_required and not trial.sentence.verdicts)


def _compares_with_unnamed_limit(sentence: Sentence) -> bool:
    """As in "it is within the limit of [2]"."""
    comparators = [cue for cue in sentence.cues if cue.kind in RELATIONS]
    objects = (sentence.terms((cue.span[1], sentence.clause_at(cue.span[0])[1])) for cue in comparators)
    return any(words & names("bounds") for words in objects)
