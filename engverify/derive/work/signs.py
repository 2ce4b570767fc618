"""Signs that go astray between a stated value and the working that uses it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from engverify.derive.work.entries import Entry, Operand, Origin
from engverify.derive.work.pool import Pool
from engverify.derive.work.records import Place, SignSlip
from engverify.model.expressions import Binary, Expr, Group, Negative, numbers, walk
from engverify.model.statements import Sentence
from engverify.notation.dimensions import TEMPERATURE

_STEM_LENGTH = 4


def find_sign_slips(pool: Pool) -> Iterator[SignSlip]:
    for entry in pool.results:
        if entry.recipe and entry.sentence and entry.mention and not entry.faulty:
            place = Place(entry.sentence, entry.mention.span)
            found = [*_in_sums(entry), *_against_convention(entry, pool)]
            yield from (SignSlip(place, why, source) for why, source in found[:1])


def _terms(node: Expr, sign: int = 1) -> Iterator[tuple[int, Expr]]:
    match node:
        case Binary(_, "+" | "-", left, right):
            yield from _terms(left, sign)
            yield from _terms(right, sign if node.operator == "+" else -sign)
        case Group():
            yield from _terms(node.inner, sign)
        case Negative():
            yield from _terms(node.inner, -sign)
        case _:
            yield sign, node


def _sums(entry: Entry) -> Iterator[list[tuple[int, list[Operand]]]]:
    """Each sum in the working, as its terms' signs on the true values, and their operands."""
    assert entry.recipe
    for node in walk(entry.recipe.tree):
        if isinstance(node, Binary) and node.operator in "+-":
            terms = []
            for sign, term in _terms(node):
                operands = [o for o in entry.recipe.operands if any(o.node is number for number in numbers(term))]
                inner = sum(isinstance(part, Negative) for part in walk(term))
                terms.append((sign * (-1) ** inner * math.prod(-1 if o.gain < 0 and not o.offset else 1 for o in operands), operands))
            yield terms


def _in_sums(entry: Entry) -> Iterator[tuple[str, Entry]]:
    for terms in _sums(entry):
        readings = [(sign, ops[0]) for sign, ops in terms if len(ops) == 1 and ops[0].entry.measure.datum and ops[0].entry.is_fact]
        flipped = [operand for _, operand in readings if operand.gain < 0]
        if len(terms) == len(readings) == 2 and readings[0][0] == readings[1][0] and flipped:
            yield f"{flipped[0].entry} loses its sign in this difference", flipped[0].entry
        for sign, operands in terms:
            rates = [o.entry for o in operands if o.entry.number.value < 0 and o.entry.measure.dim[TEMPERATURE] == -1]
            changes = [o.entry for o in operands if o.entry.recipe and o.entry.number.value < 0]
            if rates and changes and sign < 0:
                yield f"the coefficient {rates[0]} times the change of {changes[0]} is positive, and is subtracted", rates[0]


def _stems(sentence: Sentence, span: tuple[int, int]) -> set[str]:
    return {word[:_STEM_LENGTH] for word in re.findall(r"[a-z]{4,}", sentence.plain[slice(*span)].lower())}


def _against_convention(entry: Entry, pool: Pool) -> Iterator[tuple[str, Entry]]:
    """The evidence says when a term is negative, the question says that it is, and the working adds it."""
    for formula, result in pool.formulas_used.items():
        conventions = pool.sentences_of[formula.item.number] if formula.item and result is entry else ()
        for sentence in (sentence for sentence in conventions if "negative" in sentence.plain):
            clause = sentence.clause_at(sentence.plain.index("negative"))
            telling = _stems(sentence, clause) - _stems(sentence, (0, clause[0])) - {"when", "nega", "wher"}
            for sign, operands in (term for terms in _sums(entry) for term in terms):
                source = operands[0].entry if len(operands) == 1 else None
                if source and source.origin is Origin.QUESTION and source.sentence and source.mention and sign * source.number.value > 0:
                    if telling & _stems(source.sentence, source.mention.clause):
                        yield f"{source} is added, where {formula.item and formula.item.label} makes it negative", source
