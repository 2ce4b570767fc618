"""Finds the trials: the pairs that the conclusion makes, and those that its limits and verdicts imply."""

from __future__ import annotations

from itertools import combinations

from engverify.derive.work.deciding.comparing import comparable, is_in_words
from engverify.derive.work.deciding.ratios import against_unity, behind_ratio
from engverify.derive.work.deciding.roles import HINTED, STATED, is_margin, role
from engverify.derive.work.deciding.trials import is_threshold, oriented, sides, subject_of
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.records import Comparison, Place, Trial
from engverify.model.statements import Sentence


def find_trials(pool: Pool, comparisons: list[Comparison], sentences: tuple[Sentence, ...]) -> list[Trial]:
    """From the most explicit pairing to the least, since each takes only what the earlier ones left."""
    pairing = _Pairing(pool)
    for comparison in comparisons:
        pairing.add_comparison(comparison)
    for result in pool.results:
        pairing.add_ratio(result)
    for sentence in sentences:
        pairing.add_neighbours(sentence)
    for seen in pool.appearances:
        pairing.add_lone_limit(seen)
    if closing := next((sentence for sentence in reversed(sentences) if sentence.verdicts), None):
        pairing.add_implied(closing)
    return pairing.trials


class _Pairing:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.trials: list[Trial] = []

    def _add(self, trial: Trial | None) -> None:
        if trial and not any(is_threshold(side, self.pool) for side in trial.sides):
            self.trials.append(trial)

    def add_comparison(self, comparison: Comparison) -> None:
        self._add(
            against_unity(comparison, self.pool)
            or oriented(comparison.left, comparison.right, comparison.place, self.pool, sure=comparison.certain)
        )

    def add_ratio(self, result: Entry) -> None:
        if result not in sides(self.trials):
            self._add(behind_ratio(result, self.pool))

    def add_neighbours(self, sentence: Sentence) -> None:
        """Two like values in a sentence that weighs them: "26.3 dB, against the 30 dB required"."""
        if not (sentence.verdicts or sentence.has("against") or sentence.has("rejection")):
            return
        here = [seen for seen in self.pool.appearances if seen.sentence is sentence and not seen.mention.in_words]
        nearest_first = sorted(
            combinations(here, 2), key=lambda pair: pair[1].mention.span[0] - pair[0].mention.span[0]
        )
        for first, second in nearest_first:
            taken = sides([trial for trial in self.trials if trial.sentence is sentence])
            if not taken & {first.entry, second.entry} and self._are_counterparts(first.entry, second.entry):
                place = Place(sentence, second.mention.clause)
                self._add(oriented(first.entry, second.entry, place, self.pool, sure=sentence.has("against")))

    def _are_counterparts(self, first: Entry, second: Entry) -> bool:
        if not comparable(first, second) or first in second.lineage() or second in first.lineage():
            return False
        return not (is_margin(first, self.pool) or is_margin(second, self.pool))

    def add_lone_limit(self, seen: Appearance) -> None:
        """A limit that the conclusion quotes, and leaves the reader to apply."""
        tried = sides(self.trials)
        if seen.entry in tried or not self._is_quoted_as_limit(seen):
            return
        if subject := subject_of(seen.entry, self.pool, seen.sentence, tried):
            self._add(oriented(subject, seen.entry, Place(seen.sentence, seen.mention.clause), self.pool, sure=False))

    def _is_quoted_as_limit(self, seen: Appearance) -> bool:
        sentence, clause = seen.sentence, seen.mention.clause
        if (
            seen.entry in self.pool.operands
            or sentence.has("dismissal", clause)
            or sentence.has("hypothetical", clause)
        ):
            return False
        is_judged = seen.entry.is_fact and any(clause[0] <= each.span[0] < clause[1] for each in sentence.verdicts)
        return abs(role(seen.entry, self.pool)) >= (HINTED if is_judged else STATED)

    def add_implied(self, sentence: Sentence) -> None:
        """A verdict with no comparison written: the last result against the one value that can be its counterpart."""
        if any(trial.sentence and trial.sentence.verdicts for trial in self.trials):
            return
        tried = sides(self.trials)
        implied = _implied(self.pool, Place(sentence, sentence.clauses[0]))
        self.trials += [trial for trial in implied if not tried.intersection(trial.sides)]


def _implied(pool: Pool, place: Place) -> list[Trial]:
    finals = [entry for entry in reversed(pool.results) if _is_final_result(entry, pool)]
    quoted = [seen.entry for seen in pool.appearances if seen.entry.origin is Origin.EVIDENCE]
    limits = [entry for entry in quoted if not is_threshold(entry, pool)]
    given = [entry for entry in pool.entries if entry.origin is Origin.QUESTION and not is_in_words(entry)]
    unused = [entry for entry in dict.fromkeys(finals + limits + given) if entry not in pool.operands]
    for result in finals:
        tried = (oriented(result, other, place, pool, sure=False) for other in unused if comparable(result, other))
        found = [trial for trial in tried if trial]
        if _is_unambiguous(found, result):
            return found
    return []


def _is_final_result(entry: Entry, pool: Pool) -> bool:
    if entry in pool.operands or entry.is_hypothetical or is_margin(entry, pool):
        return False
    return any(entry.measure.dim) or bool(entry.mention and entry.mention.counted)


def _is_unambiguous(found: list[Trial], result: Entry) -> bool:
    """One counterpart, or several limits from the evidence that all bear the same way."""
    bear_one_way = len({trial.demand is result for trial in found}) == 1
    return bear_one_way and (len(found) == 1 or all(side.origin is Origin.EVIDENCE for side in sides(found) - {result}))
