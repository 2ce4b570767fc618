"""Whether the conclusion answers what was asked, and rounds its answer to the safe side."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.deciding.asking import asks_whether, requests
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.vocabulary import names, phrases
from engverify.derive.work.facts.entries import Origin
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.records import Departure, Gap, OtherAnswer, Place, UnsafeRounding
from engverify.model.statements import Sentence
from engverify.reading.statements.cues import stems, terms_of

MOST_UNSAFE_ROUNDING = 0.005
MOST_ROUNDING_UP = 0.03


def unanswered(pool: Pool, sentences: tuple[Sentence, ...]) -> Iterator[Gap]:
    """A question that gives quantities and asks for one is not answered by repeating the givens."""
    has_givens = any(entry.origin is Origin.QUESTION and entry.number.unit for entry in pool.entries)
    states_a_value = any(seen.entry.origin is not Origin.QUESTION for seen in pool.appearances)
    names_an_option = any(":" in word.term for sentence in sentences for word in sentence.words)
    if sentences and has_givens and pool.asked("asks_value") and not (states_a_value or names_an_option):
        last = sentences[-1]
        yield Gap(Place(last, (0, len(last.plain))), "ends without the value that the question asks for", "State it.")


def other_answers(pool: Pool) -> Iterator[OtherAnswer]:
    """The required value that is asked for is the one worked out, and not a safer one put in its place."""
    if not (pool.asked("extreme") or pool.asked("least")) or pool.has_cue("rounding") or len(pool.appearances) < 2:
        return
    before, last = pool.appearances[-2:]
    stated, worked = last.entry, before.entry
    is_unexplained = stated.origin is Origin.UNTRACED or (stated in pool.rounded and bool(stated.number.unit))
    is_worked_out = bool(worked.recipe and before.mention.chain.relations) and not worked.is_tainted
    if is_unexplained and is_worked_out and comparable(stated, worked) and _is_given_as_extreme(last):
        exact = worked.value_in(stated)
        if MOST_ROUNDING_UP * abs(exact) < abs(stated.number.value - exact) >= min(stated.number.step, 1):
            yield OtherAnswer(Place(last.sentence, last.mention.clause), stated, worked)


def _is_given_as_extreme(seen: Appearance) -> bool:
    """ "The minimum area is 700 mm²", but not "provide a minimum of 700 mm²"."""
    is_named = bool(seen.mention.name & (names("minimum") | names("maximum") | names("required")))
    return is_named and not seen.sentence.has("picking") and not seen.sentence.has("rounding")


def reversed_bounds(pool: Pool) -> Iterator[Departure]:
    """The question asks for the largest allowable value, and the answer must be that "or higher"."""
    request = next(iter(requests(pool)), "")
    is_least, is_most = (bool(phrases(end).search(request)) for end in ("least", "most"))
    for last in pool.appearances[-1:] if is_least != is_most and pool.is_case and not asks_whether(pool) else ():
        is_laid_down = last.entry.recipe and last.sentence.has("duty") and len(last.sentence.mentions) == 1
        is_allowed = is_least or terms_of(request) & stems("roles", "limits")
        if is_laid_down and is_allowed and last.mention.bound == ("≥" if is_most else "≤"):
            why = f"{last.entry} is the {'most' if is_most else 'least'} that will do, and is given as the opposite"
            yield Departure(Place(last.sentence, last.mention.span), why, (pool.asking[0].pin(),), certain=False)


def unsafe_roundings(pool: Pool) -> Iterator[UnsafeRounding]:
    """A required value rounded down, or a capacity rounded up, and then left as the answer."""
    floors, ceilings = stems("roles", "targets") | names("minimum"), stems("roles", "ceilings")
    for seen in pool.appearances:
        entry, number, words = seen.entry, seen.mention.number, seen.mention.name
        if number is None or not number.unit or entry.recipe is None or entry.is_tainted or entry in pool.operands:
            continue
        exact = entry.value_in(number)
        direction = bool(words & ceilings) - bool(words & floors)
        is_linear = entry.measure.datum is None and exact > 0
        if is_linear and (number.value - exact) * direction > MOST_UNSAFE_ROUNDING * exact:
            yield UnsafeRounding(Place(seen.sentence, seen.mention.span), entry, is_capacity=direction > 0)
