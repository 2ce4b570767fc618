"""A limit that one case was set against holds for the other cases too: both exits, or departure and arrival."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from engverify.derive.work.deciding.comparing import are_parallel, comparable
from engverify.derive.work.deciding.operations import last_operator
from engverify.derive.work.deciding.trials import passes, sides
from engverify.derive.work.deciding.vocabulary import phrases
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Place, Trial
from engverify.model.statements import Sentence


def parallel_trials(pool: Pool, sentences: tuple[Sentence, ...], trials: list[Trial]) -> Iterator[Trial]:
    taken = sides(trials) | pool.operands
    for result in pool.results:
        if result in taken or result.is_hypothetical or result.sentence is None or result.mention is None:
            continue
        own = Place(result.sentence, result.mention.clause)
        yield from (replace(model, capacity=result, certain=False) for model in trials if _derates(result, model))
        for model in trials:
            if (trial := _in_place_of(result, model)) and model.place:
                is_later = sentences.index(own.sentence) > sentences.index(model.place.sentence)
                # An earlier case that fails unremarked may be a first attempt, unless the words take in every case.
                if is_later or own.sentence.verdicts:
                    yield replace(trial, place=own)
                elif (
                    passes(trial)
                    or _rejects(model.place.sentence)
                    or _speaks_of_all(sentences[sentences.index(model.place.sentence) :])
                ):
                    yield trial


def _derates(result: Entry, model: Trial) -> bool:
    """Once a rating has been reduced, to be under the full rating is not enough."""
    rating = model.capacity
    is_scaled = rating in result.inputs and last_operator(result) in ("*", "/") and bool(rating.number.unit)
    if not is_scaled or not comparable(result, rating) or model.demand in result.lineage():
        return False
    return passes(model) and result.value_in(rating) < rating.value()


def _in_place_of(result: Entry, model: Trial) -> Trial | None:
    like_demand, like_capacity = (are_parallel(result, side) for side in model.sides)
    if like_demand == like_capacity:
        return None
    return (
        replace(model, demand=result, certain=False) if like_demand else replace(model, capacity=result, certain=False)
    )


def _speaks_of_all(sentences: tuple[Sentence, ...]) -> bool:
    return any(phrases("every").search(sentence.plain) for sentence in sentences)


def _rejects(sentence: Sentence) -> bool:
    return bool(sentence.verdicts) and not any(verdict.favourable for verdict in sentence.verdicts)
