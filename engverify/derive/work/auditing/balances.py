"""Sums that the evidence states in words, and working that has one of their terms on the wrong side."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from engverify.derive.work.auditing.sums import Slips, sums_in
from engverify.derive.work.auditing.words import phrase_pattern, telling
from engverify.derive.work.deciding.operations import last_operator
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.pool import Pool
from engverify.model.expressions import Binary, walk
from engverify.model.statements import Sentence, Terms
from engverify.reading.statements.cues import term

_SIDE = re.compile(r"\b(?:above|below)\b")


class _Part(NamedTuple):
    """One of the terms that add up to nothing. What the sum equals is taken off."""

    sign: int
    words: Terms


def against_stated_balance(result: Entry, pool: Pool) -> Slips:
    """ "EIRP is the output minus the loss plus the gain", so the output is EIRP plus the loss less the gain."""
    terms = next(sums_in(result), [])
    written = [(each.sign, each.lone.entry) for each in terms if each.lone and each.lone.entry.number.value > 0]
    yield from _added_where_all_is_taken_off(result, pool)
    is_inside_a_product = last_operator(result) not in ("+", "-") and all(each.sign > 0 for each in terms)
    is_a_balance = len(written) == len(terms) > 1 and not (_is_of_powers(result) or is_inside_a_product)
    for balance in _balances(pool) if is_a_balance else ():
        own = balance[0] if term("total") in result.name else _part_for(result.name, balance)
        parts = _completed([_part_for(_words_for(entry), balance) for _, entry in written], own, balance)
        placed = [(sign, entry, part) for (sign, entry), part in zip(written, parts, strict=True)]
        others = [(sign, entry, part) for sign, entry, part in placed if part and part is not own]
        # Unnamed, the result is what the sum equals, unless that is among its terms.
        if own is None and len(others) > 1 and all(part is not balance[0] for *_, part in others):
            own = balance[0]
        if own is None or len(others) < max(2, len(written) - 1):
            continue
        odd = [entry for sign, entry, part in others if sign != -own.sign * part.sign]
        is_the_sum_itself = all(sign > 0 for sign, _ in written) and all(part.sign > 0 for part in balance[1:])
        if (
            len(odd) == 1
            and not (is_the_sum_itself and result.name & balance[0].words)
            and not _is_reversed_here(odd[0], pool)
        ):
            yield f"{odd[0]} has the opposite sign to the one that the evidence gives it", odd[0]


def _added_where_all_is_taken_off(result: Entry, pool: Pool) -> Slips:
    """ "The terminal voltage is the supply less the drop", and its working is a sum with nothing taken off."""
    terms = next(sums_in(result), [])
    is_a_plain_sum = last_operator(result) == "+" and len(terms) == 2 and all(each.sign > 0 for each in terms)
    if not is_a_plain_sum or not terms[0].lone or any(each.value() <= 0 for each in result.inputs):
        return
    for own, first, *rest in _balances(pool):
        is_named = len(own.words) > 1 and own.words <= result.name and first.words & terms[0].lone.entry.name
        if is_named and all(part.sign < 0 for part in rest):
            yield f"something is added to {terms[0].lone.entry}, where the evidence takes it off", terms[0].lone.entry


def _is_of_powers(result: Entry) -> bool:
    """The `D² − d²` of an area is no balance of its lengths."""
    nodes = walk(result.recipe.tree) if result.recipe else ()
    return any(isinstance(node, Binary) and node.operator == "^" for node in nodes)


def _balances(pool: Pool) -> Iterator[list[_Part]]:
    for sentence in pool.evidence:
        signs = [found for found in phrase_pattern("signs").finditer(sentence.plain) if not _compares(sentence, found)]
        equals = list(phrase_pattern("equals").finditer(sentence.plain, 0, signs[0].start())) if signs else []
        if not equals or phrase_pattern("ends_sum").search(sentence.plain, equals[-1].end(), signs[-1].start()):
            continue
        stop = phrase_pattern("ends_sum").search(sentence.plain, signs[-1].end())
        edges = [equals[-1].end(), *(found.start() for found in signs), stop.start() if stop else len(sentence.plain)]
        weights = [1, *(1 if found[0] == "plus" else -1 for found in signs)]
        parts = [
            _Part(sign, telling(sentence.terms(span))) for sign, span in zip(weights, pairwise(edges), strict=True)
        ]
        yield [_Part(-1, telling(sentence.terms((0, equals[-1].start())))), *parts]


def _compares(sentence: Sentence, sign: re.Match[str]) -> bool:
    return sentence.plain.startswith((" than", " or "), sign.end())


def _words_for(entry: Entry) -> Terms:
    return entry.name.union(*(source.name for source in entry.inputs))


def _part_for(name: Terms, balance: list[_Part]) -> _Part | None:
    """The one that shares most of the words that are its alone."""

    def shared(part: _Part) -> int:
        return len(name & part.words.difference(*(other.words for other in balance if other is not part)))

    best, second, *_ = sorted(balance, key=shared, reverse=True)
    return best if shared(best) > shared(second) else None


def _completed(parts: list[_Part | None], own: _Part | None, balance: list[_Part]) -> list[_Part | None]:
    """One term that its words do not place is the one part that is left."""
    left = [part for part in balance if part is not own and part not in parts]
    is_evident = own is not None and len(left) == parts.count(None) == 1
    return [part or left[0] for part in parts] if is_evident else parts


def _is_reversed_here(entry: Entry, pool: Pool) -> bool:
    """The evidence has it "added when above and subtracted when below", and the question does not say above."""
    sides = {side for sentence in pool.question for side in _SIDE.findall(sentence.plain)}
    for rule in pool.evidence:
        is_two_way = rule.has("subordinator") and (rule.has("subtraction") or rule.has("sign"))
        if is_two_way and telling(rule.terms()) & _words_for(entry):
            return sides != set(_SIDE.findall(rule.plain)[:1]) or not sides
    return False
