"""Whether the conclusion answers what was asked, and rounds its answer to the safe side."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.facts.entries import Origin
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Gap, Place, UnsafeRounding
from engverify.model.statements import Sentence
from engverify.reading.statements.cues import stems, term

MOST_UNSAFE_ROUNDING = 0.005


def unanswered(pool: Pool, sentences: tuple[Sentence, ...]) -> Iterator[Gap]:
    """A question that gives quantities and asks for one is not answered by repeating the givens."""
    has_givens = any(entry.origin is Origin.QUESTION and entry.number.unit for entry in pool.entries)
    states_a_value = any(seen.entry.origin is not Origin.QUESTION for seen in pool.appearances)
    names_an_option = any(":" in word.term for sentence in sentences for word in sentence.words)
    if sentences and has_givens and pool.asked("asks_value") and not (states_a_value or names_an_option):
        last = sentences[-1]
        yield Gap(Place(last, (0, len(last.plain))), "ends without the value that the question asks for", "State it.")


def unsafe_roundings(pool: Pool) -> Iterator[UnsafeRounding]:
    """A required value rounded down, or a capacity rounded up, and then left as the answer."""
    floors, ceilings = stems("roles", "targets") | {term("minimum")}, stems("roles", "ceilings")
    for seen in pool.appearances:
        entry, number, words = seen.entry, seen.mention.number, seen.mention.name
        if number is None or not number.unit or entry.recipe is None or entry.is_tainted or entry in pool.operands:
            continue
        exact = entry.value_in(number)
        direction = bool(words & ceilings) - bool(words & floors)
        is_linear = entry.measure.datum is None and exact > 0
        if is_linear and (number.value - exact) * direction > MOST_UNSAFE_ROUNDING * exact:
            yield UnsafeRounding(Place(seen.sentence, seen.mention.span), entry, is_capacity=direction > 0)
