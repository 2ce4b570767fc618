"""Quantities and equations that are partly in words: "nine", "half", "2 + 2 is 4", "2,340 kip-in, or 195 kip-ft"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from engverify.model.expressions import Chain, Number, Span, Symbol, literal, numbers
from engverify.model.statements import Cue, Sentence
from engverify.notation.dimensions import NONE, compatible, dimension
from engverify.notation.runs import Run, is_symbol_like
from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.reading.statements.clauses import subordinate_clauses
from engverify.reading.statements.cues import RELATIONS
from engverify.reading.statements.frequencies import worded_frequencies
from engverify.reading.statements.grammar import either, inside, listed, masked
from engverify.reading.statements.settings import with_settings_apart
from engverify.reading.words import any_of, word_lists

_SHORTEST_SPELLED_UNIT = 3
_MASS = dimension(kilogram=1)
_SYMBOL_BEFORE = re.compile(r"(?<![\w'])([^\W\d][\w']*) (?:is )?$")
_SYMBOL_AFTER = re.compile(r" (?:[a-z]{3,} ){0,3}([^\W\d][\w']*)(?=[,.;]|$)")
_COUNTED_NOUN = re.compile(rf" (?!{either('after_pronoun_one')})[a-z]")
_FRONTED = re.compile(r"(?:At|With|For) ")
_SEPARATES = re.compile(r"[\w;]")


def with_worded_quantities(runs: list[Run], sentence: Sentence, prose: str, vocabulary: Vocabulary) -> list[Run]:
    frequencies = list(worded_frequencies(prose))
    rest = masked(prose, (run.span for run in frequencies), "")
    worded = [*frequencies, *_worded_numbers(rest, vocabulary), *_worded_conditions(sentence, prose, vocabulary)]
    joined: list[Run] = []
    for run in sorted([*runs, *worded], key=lambda run: run.span):
        relation = _joining_relation(joined[-1], run, sentence, vocabulary) if joined else ""
        if relation and (first := joined[-1].chain) and run.chain:
            chain = Chain(first.links + run.chain.links, (*first.relations, relation, *run.chain.relations))
            joined[-1] = Run(chain.span, chain, joined[-1].leading)
        else:
            joined.append(run)
    return list(with_settings_apart(joined, sentence.plain, vocabulary))


@cache
def _number_words() -> tuple[re.Pattern[str], dict[str, float]]:
    lists = word_lists("cues")["numbers"]
    values = {**lists["words"], **lists["factors"]}
    tens = {word: value for word, value in lists["words"].items() if 20 <= value <= 90}
    ones = {word: value for word, value in lists["words"].items() if 1 <= value <= 9}
    values |= {f"{ten}-{one}": tens[ten] + ones[one] for ten in tens for one in ones}
    return any_of(values), values


def _worded_numbers(prose: str, vocabulary: Vocabulary) -> Iterator[Run]:
    pattern, values = _number_words()
    for match in pattern.finditer(prose):
        number = _with_spelled_unit(Number(match.span(), float(values[match[0].lower()])), prose, vocabulary)
        is_pronoun = number.value == 1 and not number.unit and not _COUNTED_NOUN.match(prose, match.end())
        if not is_pronoun:
            yield Run(number.span, Chain((number,)))


def _with_spelled_unit(number: Number, prose: str, vocabulary: Vocabulary) -> Number:
    """A number in words takes a unit in words: "two hours", but not "two m" or "two bar splices"."""
    start, end = number.span
    found = read_unit(prose, end + 1, vocabulary) if prose[end : end + 1] in " -" else None
    if not found or len(found[0].text) < _SHORTEST_SPELLED_UNIT or found[0].text in listed("not_units_after_words"):
        return number
    return replace(number, span=(start, found[1]), unit=found[0])


def _worded_conditions(sentence: Sentence, prose: str, vocabulary: Vocabulary) -> Iterator[Run]:
    """As in "where S is less than the curve length L"."""
    conditions = subordinate_clauses(sentence)
    for cue in sentence.cues:
        if cue.kind not in RELATIONS or not inside(cue.span[0], conditions):
            continue
        left, right = _SYMBOL_BEFORE.search(prose[: cue.span[0]]), _SYMBOL_AFTER.match(prose, cue.span[1])
        if left and right and all(is_symbol_like(side[1], vocabulary) for side in (left, right)):
            chain = Chain((Symbol(left.span(1), left[1]), Symbol(right.span(1), right[1])), (cue.kind,))
            yield Run(chain.span, chain)


def _joining_relation(first: Run, second: Run, sentence: Sentence, vocabulary: Vocabulary) -> str:
    """The relation that the words between two runs stand for, if any."""
    assert first.chain and second.chain
    gap = first.span[1], second.span[0]
    between = sentence.plain[slice(*gap)]
    if second.leading and not _SEPARATES.search(between):
        return second.leading
    left, right = first.chain.links[-1], literal(second.chain.links[0])
    if right is None or isinstance(left, Symbol):
        return ""
    stated, hedges = literal(left), sentence.found("approximate", gap)
    verbs = ((stated and sentence.found("restating", gap)) or sentence.found("equating", gap))[:1]
    rest = _without([*verbs, *hedges], gap, sentence.plain)
    if _SEPARATES.search(rest):
        return ""
    relation = "≈" if hedges or "~" in between else "="
    if stated is None:
        return relation if (verbs or "→" in rest) and numbers(left) else ""
    in_brackets = rest.strip(" ~") == "(" and sentence.plain.startswith(")", second.span[1])
    is_equated = bool(verbs) and (verbs[0].kind == "restating" or first.span[0] == 0 or stated.value == 1)
    if not in_brackets and _FRONTED.fullmatch(sentence.plain, 0, first.span[0]) and " or " not in between:
        return ""  # "At 1 ms per tick that is 49.7 days."
    converts = _is_conversion(stated, right, vocabulary) and len(second.chain.links) == 1
    return relation if converts and (is_equated or in_brackets) else ""


def _without(cues: list[Cue], gap: Span, plain: str) -> str:
    rest = plain[slice(*gap)]
    for start, end in sorted((cue.span for cue in cues), reverse=True):
        rest = rest[: start - gap[0]] + rest[end - gap[0] :]
    return rest


def _is_conversion(left: Number, right: Number, vocabulary: Vocabulary) -> bool:
    if left.unit == right.unit or right.unit is None:
        return False
    if left.unit is None:
        return right.unit.text == "%" and abs(left.value * 100 - right.value) <= max(1.0, right.step)
    if right.unit.text.startswith(f"{left.unit.text} per "):
        return False  # "518 g·mm, or 259 g·mm per plane"
    before, after = vocabulary.units.measure(left.unit), vocabulary.units.measure(right.unit)
    if {left.unit.text, right.unit.text} & set(listed("mass_or_force")) and _MASS in (before.dim, after.dim):
        return True
    return (before.dim != NONE or left.value == 1) and compatible(before.dim, after.dim)
