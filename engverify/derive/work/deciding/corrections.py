"""Carries each fix through the later steps, and says whether the decision flips."""

from __future__ import annotations

import math
from collections.abc import Iterator

from engverify.derive.work.deciding.trials import described
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.records import Work
from engverify.model.expressions import Number, Span, literal
from engverify.model.pins import Pin
from engverify.model.statements import Sentence
from engverify.notation.numerals import figures
from engverify.notation.rendering import quantity

FEWEST_FIGURES, MOST_FIGURES = 3, 6
SAME_VALUE = 0.03
"""A later number this close to a wrong result is that result again, perhaps rounded."""

Edit = tuple[Span, str]


def affected_lines(pool: Pool) -> dict[Entry, tuple[Pin, ...]]:
    return {entry: _later_lines(entry, pool) for entry in pool.entries if entry.faulty}


def _later_lines(faulty: Entry, pool: Pool) -> tuple[Pin, ...]:
    later = [seen for seen in pool.appearances if faulty in seen.entry.lineage() and seen.mention is not faulty.mention]
    return tuple(dict.fromkeys(seen.sentence.pin(seen.mention.span) for seen in later))


def corrected_conclusion(pool: Pool, sentences: tuple[Sentence, ...], work: Work) -> list[str]:
    if not any(entry.faulty and math.isfinite(entry.value()) for entry in pool.entries):
        return []
    return [_corrected(sentence, pool) for sentence in sentences] + _effects(work)


def _effects(work: Work) -> list[str]:
    flips = [
        f"The decision flips: “{ruling.place.statement}” no longer holds, since {described(ruling.decisive[0])}."
        for ruling in work.rulings
        if not ruling.follows
    ]
    changes = [
        f"The selection changes: {choice.required.shown()} needs {choice.best or 'more than ' + choice.chosen}, "
        f"not {choice.chosen}."
        for choice in work.choices
        if not choice.suffices or (choice.must_be_best and choice.best != choice.chosen)
    ]
    if flips:
        return flips + changes
    lines = changes + [f"“{each.place.statement}” no longer holds." for each in work.comparisons if not each.holds]
    return [*lines, "The decision stands."] if (work.rulings or work.choices) and not changes else lines


def _corrected(sentence: Sentence, pool: Pool) -> str:
    edits: dict[Span, str] = {}
    for seen in pool.appearances:
        if seen.sentence is sentence and seen.entry.is_tainted and math.isfinite(seen.entry.value()):
            edits.update([*_result_edits(seen), *_operand_edits(seen)])
    text = sentence.text.content
    # LaTeX is edited in the plain notation, where a span never cuts through markup.
    is_latex = bool(edits) and ("\\" in text or "$" in text)
    text = sentence.plain if is_latex else text
    for span, new in sorted(edits.items(), reverse=True):
        start, end = span if is_latex else sentence.source_span(span)
        text = text[:start] + new + text[end:]
    return text


def _result_edits(seen: Appearance) -> Iterator[Edit]:
    entry = seen.entry
    for number in filter(None, map(literal, seen.mention.chain.links)):
        is_own = entry.mention is seen.mention and entry.number.span[1] >= number.span[1]
        is_repeat = math.isclose(entry.value_in(number, as_written=True), number.value, rel_tol=SAME_VALUE)
        if (is_own or is_repeat) and math.isfinite(value := entry.value_in(number)):
            yield _edit(number, value)


def _operand_edits(seen: Appearance) -> Iterator[Edit]:
    if seen.entry.recipe is None or seen.entry.mention is not seen.mention:
        return
    for operand in seen.entry.recipe.operands:
        start, end = operand.node.span
        is_written = seen.mention.span[0] <= start < end <= seen.mention.span[1]
        if operand.entry.is_tainted and is_written and seen.sentence.plain[start].isdigit():
            yield _edit(operand.node, operand.gain * operand.entry.value() + operand.offset)


def _edit(written: Number, value: float) -> Edit:
    digits = max(FEWEST_FIGURES, min(figures(written.value, written.step), MOST_FIGURES))
    return written.span, quantity(value, written.unit, digits)
