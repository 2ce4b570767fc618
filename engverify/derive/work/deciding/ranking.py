"""Where the conclusion says that it takes the higher or the lower of two values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from engverify.derive.work.deciding.comparing import are_counterparts
from engverify.derive.work.deciding.roles import limit_direction
from engverify.derive.work.deciding.vocabulary import phrases
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.pool import Pool
from engverify.model.statements import Sentence


class Ranking(NamedTuple):
    sentence: Sentence
    taken: Entry
    outranked: Entry


def find_rankings(pool: Pool, sentences: tuple[Sentence, ...]) -> Iterator[Ranking]:
    """The two values stand in that sentence, or in the one before."""
    for index, sentence in enumerate(sentences):
        takes_higher, is_strict = _takes_the_higher(sentence), _takes_the_stricter(sentence)
        if takes_higher is None and not is_strict:
            continue
        values = _values_in(sentence, pool) or _values_in(sentences[max(0, index - 1)], pool)
        if takes_higher is None:
            directions = {limit_direction(pool.provision_of[each]) for each in values if each.is_fact} - {0}
            takes_higher = directions == {-1} if len(directions) == 1 else None
        if len(values) == 2 and takes_higher is not None:
            like = values[0]
            yield Ranking(sentence, *sorted(values, key=lambda value: value.value_in(like), reverse=takes_higher))


def _takes_the_higher(sentence: Sentence) -> bool | None:
    """None where it says no such thing."""
    for clause in (sentence.plain[slice(*span)] for span in sentence.clauses if not sentence.has("negation", span)):
        higher, lower = (bool(phrases(kind).search(clause)) for kind in ("the_higher", "the_lower"))
        if higher != lower and phrases("taking").search(clause) and " than " not in clause:
            return higher
    return None


def _takes_the_stricter(sentence: Sentence) -> bool:
    is_taken = phrases("the_stricter").search(sentence.plain) and phrases("taking").search(sentence.plain)
    return bool(is_taken) and not sentence.has("negation")


def _values_in(sentence: Sentence, pool: Pool) -> list[Entry]:
    """Those that have a counterpart beside them."""
    seen = (each.entry for each in pool.appearances if each.sentence is sentence and not each.mention.in_words)
    here = list(dict.fromkeys(seen))
    return [
        one
        for one in here
        if any(are_counterparts(one, other) and other.value_in(one) != one.value() for other in here)
    ]
