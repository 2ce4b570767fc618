"""A value that is said not to govern must be one that the answer does not rest on."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.deciding.choices import Selection
from engverify.derive.work.deciding.sensitivity import tightest
from engverify.derive.work.deciding.vocabulary import opens_with, pattern, phrases
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.records import Gap, Place, Trial
from engverify.model.statements import Sentence
from engverify.reading.statements.cues import terms_of


def doubtful_dismissals(
    pool: Pool, sentences: tuple[Sentence, ...], trials: list[Trial], selections: list[Selection]
) -> Iterator[Gap]:
    decisive = {option for selection in selections for option in (selection.required, *selection.options)}
    if len(trials) > 1 and (trial := tightest(trials)):
        decisive.update(trial.sides)
    for sentence in sentences:
        for denial in pattern("not_governing").finditer(sentence.plain):
            place = Place(sentence, sentence.clause_at(denial.start()))
            before = [s for s in pool.appearances if s.sentence is sentence and s.mention.span[0] < denial.start()]
            if not before:
                continue  # A remark on a rule, which is judged by its words.
            subjects = _subjects(Place(sentence, (place.span[0], denial.start())), before, pool)
            if all(seen.entry in decisive or _is_carried(seen, pool) for seen in subjects):
                why = "sets aside something that the answer rests on, or that has no figure here"
                yield Gap(place, why, "Give the figure that does not govern, and the one that does.")


def _subjects(place: Place, before: list[Appearance], pool: Pool) -> list[Appearance]:
    sentence, start = place.sentence, pool.appearances.index(before[0])
    if own := [seen for seen in before if seen.mention.span[0] >= place.span[0]]:
        return own
    words = sentence.terms(place.span) - terms_of("govern control")
    if words and not phrases("pronouns").search(sentence.plain[slice(*place.span)]):
        return [seen for seen in pool.appearances if words & seen.sentence.terms((0, seen.mention.span[1]))]
    if opens_with("pronouns", sentence.plain) and start and before[0].mention.bound:
        return [pool.appearances[start - 1]]
    return before


def _is_carried(seen: Appearance, pool: Pool) -> bool:
    later: list[Entry] = [other.entry for other in pool.appearances[pool.appearances.index(seen) + 1 :]]
    return any(seen.entry in entry.lineage() for entry in later)
