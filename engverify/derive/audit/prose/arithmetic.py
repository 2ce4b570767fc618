"""Sums that the Markdown works out for itself, in a sentence or in a table."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from engverify.derive.arithmetic.agreement import Fit, agree
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.study import Study
from engverify.model.errors import InputError
from engverify.model.expressions import Binary, Expr, Number, literal, numbers, symbols, walk
from engverify.model.packet import Table
from engverify.model.pins import Pin, Text
from engverify.notation.constants import is_conversion
from engverify.notation.numerals import figures
from engverify.notation.plain import plain
from engverify.notation.rendering import quantity, render
from engverify.notation.runs import find_runs
from engverify.reading.notebooks.markdown import text_phrases

_ROUNDED_OPERANDS = 0.02
"""Working in prose shows its operands rounded, and its result from the unrounded ones."""


def observations(study: Study) -> Iterator[Observation]:
    for prose in study.prose:
        for sentence in prose.sentences:
            for mention in sentence.mentions if not sentence.unreadable else ():
                for (working, result), relation in zip(
                    pairwise(mention.chain.links), mention.chain.relations, strict=True
                ):
                    written = literal(result)
                    if relation == "=" and written and _is_numeric_working(working):
                        with suppress(InputError):
                            yield from _worked(working, written, sentence.pin(mention.span), study)
        for table in prose.passage.tables:
            yield from _totals(table, study)


def _is_numeric_working(link: Expr) -> bool:
    has_operator = any(isinstance(node, Binary) for node in walk(link))
    return has_operator and all(symbol.name == "π" for symbol in symbols(link))


def _worked(working: Expr, written: Number, at: Pin, study: Study) -> Iterator[Observation]:
    agreement = agree(working, written, study.units)
    if agreement.sides is None or agreement.fit is Fit.AMBIGUOUS:
        return
    right = quantity(agreement.sides.computed, written.unit, max(4, min(figures(written.value, written.step), 8)))
    shown = f"{render(working)} = {right}"
    ratio = abs(agreement.sides.computed / written.value) if written.value else 0.0
    is_sum = all(node.operator in "+-" for node in walk(working) if isinstance(node, Binary))
    if agreement.fit.holds:
        yield Observation(Certainty.HOLDS, at, "The arithmetic in the text holds.", working=shown)
    elif not _converts_unseen(working, ratio) and (is_sum or abs(ratio - 1) > _ROUNDED_OPERANDS / 4):
        is_proved = is_sum or abs(ratio - 1) > _ROUNDED_OPERANDS
        certainty = Certainty.PROVED if is_proved else Certainty.SUSPECTED
        message = f"In the text, {render(written)} should be {right}."
        yield Observation(certainty, at, message, working=shown, corrected=right, needed=f"Correct it to {right}.")


def _converts_unseen(working: Expr, ratio: float) -> bool:
    is_bare = not all(number.unit for number in numbers(working))
    return (
        is_bare and ratio > 0 and any(is_conversion(float(f"{each:.2g}")) and each > 9 for each in (ratio, 1 / ratio))
    )


def _totals(table: Table, study: Study) -> Iterator[Observation]:
    totals = [row for row in table.rows if text_phrases("totals").search(row[0].content)]
    if totals != [table.rows[-1]] or len(table.rows) < 3:
        return
    *parts, total = table.rows
    for column, cell in enumerate(total[1:], start=1):
        written = _number_in(cell, study)
        terms = [
            _number_in(row[column], study) for row in parts if column < len(row) and row[column].content.strip(" -–—")
        ]
        known = [term for term in terms if term and written and term.unit == written.unit]
        if written and len(known) == len(terms) > 1:
            yield from _total(known, written, cell.pin())


def _total(terms: list[Number], written: Number, at: Pin) -> Iterator[Observation]:
    total = sum(term.value for term in terms)
    right = quantity(total, written.unit, 8)
    working = f"{' + '.join(map(render, terms))} = {right}"
    slack = written.step / 2 + sum(term.step / 2 for term in terms if term.step < 1 or written.value > 100 * len(terms))
    if abs(total - written.value) <= slack:
        yield Observation(Certainty.HOLDS, at, "The table's total holds.", working=working)
    elif written.value > max(term.value for term in terms):  # Otherwise it may be a mean, or a rate.
        message = f"The table's total, {render(written)}, should be {right}."
        yield Observation(
            Certainty.PROVED, at, message, working=working, corrected=right, needed=f"Correct it to {right}."
        )


def _number_in(cell: Text, study: Study) -> Number | None:
    runs = find_runs(plain(cell.content[:200]).text, study.vocabulary)
    chain = runs[0].chain if len(runs) == 1 else None
    return literal(chain.links[0]) if chain and len(chain.links) == 1 else None
