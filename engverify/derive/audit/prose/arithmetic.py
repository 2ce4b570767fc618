"""Sums that the Markdown works out for itself, in a sentence or in a table."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from engverify.derive.arithmetic.agreement import Fit, agree
from engverify.derive.audit.prose.written import number_in
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.study import Study
from engverify.model.errors import InputError
from engverify.model.expressions import Binary, Expr, Number, literal, numbers, symbols, walk
from engverify.model.packet import Table
from engverify.model.pins import Pin
from engverify.model.statements import Sentence
from engverify.notation.constants import is_conversion
from engverify.notation.numerals import figures
from engverify.notation.rendering import quantity, render
from engverify.reading.notebooks.markdown import text_phrases

_ROUNDED_OPERANDS = 0.02
"""Working in prose shows its operands rounded, and its result from the unrounded ones."""
_SAYS_LESS = {"<": True, "≤": True, ">": False, "≥": False}
_NOT_WORTH_A_LOOK = 0.005
_FEWEST_FIGURES, _MOST_FIGURES = 4, 8
_SMALLEST_UNSEEN_CONVERSION = 10
_LARGEST_COUNT = 100
"""Whole numbers of about this size are counts, which were not rounded."""


def observations(study: Study) -> Iterator[Observation]:
    for prose in study.prose:
        for working, written, at in (each for sentence in prose.sentences for each in _workings(sentence)):
            with suppress(InputError):  # Past a limit of the notation.
                yield from _worked(working, written, at, study)
        for sentence in filter(_asserts_its_comparisons, prose.sentences):
            yield from _false_comparisons(sentence)
        for table in prose.passage.tables:
            yield from _totals(table, study)


def _steps(sentence: Sentence) -> Iterator[tuple[Expr, str, Expr, Pin]]:
    for mention in () if sentence.unreadable else sentence.mentions:
        for (left, right), relation in zip(pairwise(mention.chain.links), mention.chain.relations, strict=True):
            yield left, relation, right, sentence.pin(mention.span)


def _asserts_its_comparisons(sentence: Sentence) -> bool:
    """A check that is written out and then failed does not."""
    is_qualified = any(sentence.has(kind) for kind in ("duty", "negation", "subordinator", "rejection"))
    return not is_qualified and "?" not in sentence.plain and all(each.favourable for each in sentence.verdicts)


def _false_comparisons(sentence: Sentence) -> Iterator[Observation]:
    """As in "u = 1.09 < 1.0"."""
    for first, relation, second, at in _steps(sentence):
        left, right = literal(first), literal(second)
        if relation not in _SAYS_LESS or not left or not right or left.unit != right.unit:
            continue
        if left.value != right.value and (left.value < right.value) != _SAYS_LESS[relation]:
            message = f"The text says {render(left)} {relation} {render(right)}, which is false."
            yield Observation(Certainty.PROVED, at, message, needed="Correct the comparison and what rests on it.")


def _workings(sentence: Sentence) -> Iterator[tuple[Expr, Number, Pin]]:
    for working, relation, result, at in _steps(sentence):
        if relation == "=" and _is_numeric_working(working) and (written := literal(result)):
            yield working, written, at


def _is_numeric_working(link: Expr) -> bool:
    has_operator = any(isinstance(node, Binary) for node in walk(link))
    return has_operator and all(symbol.name == "π" for symbol in symbols(link))


def _worked(working: Expr, written: Number, at: Pin, study: Study) -> Iterator[Observation]:
    agreement = agree(working, written, study.units)
    if agreement.sides is None or agreement.fit is Fit.AMBIGUOUS:
        return
    digits = max(_FEWEST_FIGURES, min(figures(written.value, written.step), _MOST_FIGURES))
    right = quantity(agreement.sides.computed, written.unit, digits)
    shown = f"{render(working)} = {right}"
    if agreement.fit.holds:
        yield Observation(Certainty.HOLDS, at, "The arithmetic in the text holds.", working=shown)
    elif certainty := _certainty(working, abs(agreement.sides.computed / written.value) if written.value else 0.0):
        message = f"In the text, {render(written)} should be {right}."
        yield Observation(certainty, at, message, working=shown, corrected=right, needed=f"Correct it to {right}.")


def _certainty(working: Expr, ratio: float) -> Certainty | None:
    if _converts_unseen(working, ratio):
        return None
    is_sum = all(node.operator in "+-" for node in walk(working) if isinstance(node, Binary))
    if is_sum or abs(ratio - 1) > _ROUNDED_OPERANDS:
        return Certainty.PROVED
    return Certainty.SUSPECTED if abs(ratio - 1) > _NOT_WORTH_A_LOOK else None


def _converts_unseen(working: Expr, ratio: float) -> bool:
    """As in 0.9 × 300 × 450 = 121.5 kN."""
    if not ratio or all(number.unit for number in numbers(working)):
        return False
    factor = float(f"{max(ratio, 1 / ratio):.2g}")
    return factor >= _SMALLEST_UNSEEN_CONVERSION and is_conversion(factor)


def _totals(table: Table, study: Study) -> Iterator[Observation]:
    totals = [row for row in table.rows if text_phrases("totals").search(row[0].content)]
    if not totals or totals != [table.rows[-1]]:
        return
    *parts, total = table.rows
    for column, cell in enumerate(total[1:], start=1):
        filled = [row[column] for row in parts if column < len(row) and row[column].content.strip(" -–—")]
        written, terms = number_in(cell, study), [number_in(each, study) for each in filled]
        alike = [term for term in terms if term and written and term.unit == written.unit]
        if written and len(alike) == len(terms) > 1:
            yield from _total(alike, written, cell.pin())


def _total(terms: list[Number], written: Number, at: Pin) -> Iterator[Observation]:
    total = sum(term.value for term in terms)
    right = quantity(total, written.unit, _MOST_FIGURES)
    working = f"{' + '.join(map(render, terms))} = {right}"
    rounded = [term for term in terms if term.step < 1 or written.value > _LARGEST_COUNT * len(terms)]
    if abs(total - written.value) <= sum(number.step for number in (written, *rounded)) / 2:
        yield Observation(Certainty.HOLDS, at, "The table's total holds.", working=working)
    elif written.value > max(term.value for term in terms):  # Otherwise it may be a mean, or a rate.
        message, needed = f"The table's total, {render(written)}, should be {right}.", f"Correct it to {right}."
        yield Observation(Certainty.PROVED, at, message, working=working, corrected=right, needed=needed)
