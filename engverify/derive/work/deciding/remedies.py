"""A change that is put forward for a failed check, with no working: the check is made again with it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from engverify.derive.work.deciding.trials import passes, sides
from engverify.derive.work.deciding.vocabulary import phrases
from engverify.derive.work.facts.entries import Entry, Origin, alike, with_input_replaced
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provision import labels_among
from engverify.derive.work.records import Place, Ruling, Trial, Work
from engverify.model.statements import Sentence

_FURTHEST_CHANGE = 20
"""Values further apart than this factor are of different things."""


@dataclass(frozen=True, slots=True)
class Remedy:
    place: Place
    offered: tuple[Entry, ...]
    trials: tuple[Trial, ...]
    """The failed checks, with the change made."""

    @property
    def ruling(self) -> Ruling:
        failing = tuple(trial for trial in self.trials if not passes(trial))
        return Ruling(self.place, True, self.trials, failing, False, is_direct=True, is_on_a_remedy=True)


def find_remedies(pool: Pool, sentences: tuple[Sentence, ...], trials: list[Trial]) -> Iterator[Remedy]:
    for index, sentence in enumerate(sentences if pool.is_case else ()):
        earlier = sentences[:index]
        failed = [trial for trial in trials if trial.sentence in earlier and not passes(trial)]
        has_failed = any(not verdict.favourable for each in earlier for verdict in each.verdicts)
        followed = [trial for trial in trials if all(side.origin is not Origin.UNTRACED for side in trial.sides)]
        if not (failed and has_failed and _puts_forward(sentence)) or any(t.sentence is sentence for t in followed):
            continue
        offered = _offered(sentence, pool, sides(followed))
        are_choices = phrases("alternatives").search(sentence.plain)
        for group in [(each,) for each in offered] if are_choices else [tuple(offered)]:
            if retried := tuple(filter(None, (_retried(trial, group, sentence) for trial in failed))):
                yield Remedy(Place(sentence, (0, len(sentence.plain))), group, retried)


def accept_offered(remedies: list[Remedy], work: Work) -> None:
    """The size of a change is the author's to choose, so it needs no source."""
    chosen = {entry for remedy in remedies for entry in remedy.offered if entry.origin is Origin.UNTRACED}
    places = {Place(entry.sentence, entry.mention.span) for entry in chosen if entry.sentence and entry.mention}
    work.traces = [trace for trace in work.traces if trace.entry not in chosen]
    work.gaps = [gap for gap in work.gaps if gap.place not in places]
    for entry in chosen:
        entry.origin = Origin.DECLARED


def with_remedies(rulings: list[Ruling], remedies: list[Remedy]) -> list[Ruling]:
    """A verdict beside a remedy is on the changed design."""
    changed = {remedy.place.sentence for remedy in remedies}
    return [each for each in rulings if each.place.sentence not in changed] + [remedy.ruling for remedy in remedies]


def _puts_forward(sentence: Sentence) -> bool:
    is_doubted = sentence.has("negation") or any(not verdict.favourable for verdict in sentence.verdicts)
    return bool(phrases("remedies").search(sentence.plain)) and not is_doubted


def _offered(sentence: Sentence, pool: Pool, tried: set[Entry]) -> list[Entry]:
    """New values that it names, or those of the row or model that it names."""
    taken = {source for side in tried for source in side.lineage()} | pool.operands
    here = [seen for seen in pool.appearances if seen.sentence is sentence]
    if any(seen.entry.recipe and seen.entry.sentence is sentence for seen in here):
        return []
    steps = (seen for seen in here if phrases("steps").search(sentence.plain[slice(*seen.mention.lead)]))
    changes = () if any(steps) else (seen for seen in here if not seen.mention.in_words)
    values = [seen.entry for seen in changes if seen.entry not in taken and seen.entry.number.unit]
    labels = {word.term for word in labels_among(sentence.words)}
    rows = (each for each in pool.provisions if each.siblings and labels.intersection(w.term for w in each.marks))
    return values or [row.entry for row in rows if row.entry and row.entry not in taken and not row.is_key]


def _retried(trial: Trial, offered: tuple[Entry, ...], sentence: Sentence) -> Trial | None:
    """None unless each new value plainly stands for one input of the check."""
    demand, capacity = trial.sides
    for new in offered:
        old = _replaced_by(new, trial)
        if old is None:
            return None
        demand, capacity = (with_input_replaced(side, old, new) for side in (demand, capacity))
    place = Place(sentence, (0, len(sentence.plain)))
    return Trial(demand, capacity, place, trial.certain, trial.strict) if offered else None


def _replaced_by(new: Entry, trial: Trial) -> Entry | None:
    inputs = {source for side in trial.sides for source in side.lineage() if source.is_fact and source.number.value}
    like = [each for each in inputs if alike(each.number, new.number, new.units) and each.number.unit]
    like = [each for each in like if 1 / _FURTHEST_CHANGE < new.value_in(each) / each.value() < _FURTHEST_CHANGE]
    # A limit that a rule lays down is not the author's to change.
    like = [each for each in like if not (each.origin is Origin.EVIDENCE and each.has_cue("modal"))]
    named = [each for each in like if (new.symbol and each.symbol == new.symbol) or each.name & new.name]
    fitting = named if len(like) > 1 else like
    return fitting[0] if len(fitting) == 1 else None
