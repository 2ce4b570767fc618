"""Quantities and equations that are partly in words: "nine", "half", "2 + 2 is 4", "2,340 kip-in, or 195 kip-ft"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from engverify.model.expressions import Chain, Number, Symbol, literal, numbers
from engverify.model.statements import Sentence
from engverify.notation.dimensions import NONE, compatible
from engverify.notation.runs import Run, is_symbol_like
from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.reading.statements.cues import RELATIONS
from engverify.reading.words import any_of, word_lists


@cache
def _number_words() -> tuple[re.Pattern[str], dict[str, float]]:
    lists = word_lists("cues")["numbers"]
    values = {**lists["words"], **lists["factors"]}
    tens = {word: value for word, value in lists["words"].items() if 20 <= value <= 90}
    ones = {word: value for word, value in lists["words"].items() if 1 <= value <= 9}
    values |= {f"{ten}-{one}": tens[ten] + ones[one] for ten in tens for one in ones}
    return any_of(values), values


def with_worded_quantities(runs: list[Run], sentence: Sentence, prose: str, vocabulary: Vocabulary) -> list[Run]:
    joined: list[Run] = []
    for run in sorted(
        [*runs, *_worded_numbers(prose, vocabulary), *_worded_conditions(sentence, prose, vocabulary)],
        key=lambda run: run.span,
    ):
        relation = _joining_relation(joined[-1], run, sentence, vocabulary) if joined else ""
        if relation and (first := joined[-1].chain) and run.chain:
            chain = Chain(first.links + run.chain.links, (*first.relations, relation, *run.chain.relations))
            joined[-1] = Run(chain.span, chain, joined[-1].leading)
        else:
            joined.append(run)
    return joined


def _worded_conditions(sentence: Sentence, prose: str, vocabulary: Vocabulary) -> Iterator[Run]:
    """ "where S is less than the curve length L"."""
    for cue in sentence.cues:
        if cue.kind not in RELATIONS or not any(
            s == c.span[0] and s < cue.span[0] < e
            for c in sentence.found("subordinator")
            for s, e in sentence.conditions
        ):
            continue
        left = re.search(r"(?<![\w'])([^\W\d][\w']*) (?:is )?$", prose[: cue.span[0]])
        right = re.compile(r" (?:[a-z]{3,} ){0,3}([^\W\d][\w']*)(?=[,.;]|$)").match(prose, cue.span[1])
        if left and right and all(is_symbol_like(side[1], vocabulary) for side in (left, right)):
            chain = Chain((Symbol(left.span(1), left[1]), Symbol(right.span(1), right[1])), (cue.kind,))
            yield Run(chain.span, chain)


def _worded_numbers(prose: str, vocabulary: Vocabulary) -> Iterator[Run]:
    pattern, values = _number_words()
    for match in pattern.finditer(prose):
        number = Number(match.span(), float(values[match[0].lower()]))
        found = read_unit(prose, match.end() + 1, vocabulary) if prose[match.end() : match.end() + 1] in " -" else None
        if found and len(found[0].text) > 2 and found[0].text != "bar":
            number = replace(number, span=(match.start(), found[1]), unit=found[0])
        if (
            number.value == 1
            and not number.unit
            and not re.match(r" (?!of|is|and|or|that|in|to)[a-z]", prose[match.end() :])
        ):
            continue
        yield Run(number.span, Chain((number,)))


def _joining_relation(first: Run, second: Run, sentence: Sentence, vocabulary: Vocabulary) -> str:
    assert first.chain and second.chain
    gap = first.span[1], second.span[0]
    between = sentence.plain[slice(*gap)].replace("§", "")
    if second.leading and not re.search(r"[\w;]", between):
        return second.leading
    left, right = first.chain.links[-1], literal(second.chain.links[0])
    if right is None or isinstance(left, Symbol):
        return ""
    approximate = sentence.found("approximate", gap)
    relation = "≈" if approximate or "~" in between else "="
    stated = literal(left)
    cues = (stated and sentence.found("restating", gap)) or sentence.found("equating", gap)
    rest = sentence.plain[slice(*gap)]
    for cue in sorted([*cues[:1], *approximate], key=lambda each: each.span, reverse=True):
        rest = rest[: cue.span[0] - gap[0]] + rest[cue.span[1] - gap[0] :]
    if re.search(r"[\w;]", rest):
        return ""
    if stated is None:
        return relation if (cues or "→" in rest) and numbers(left) else ""
    in_brackets = rest.strip(" ~") == "(" and sentence.plain.startswith(")", second.span[1])
    is_equated = bool(cues) and (cues[0].kind == "restating" or first.span[0] == 0 or stated.value == 1)
    converts = _is_conversion(stated, right, vocabulary) and len(second.chain.links) == 1
    return relation if converts and (is_equated or in_brackets) else ""


def _is_conversion(left: Number, right: Number, vocabulary: Vocabulary) -> bool:
    if left.unit == right.unit or right.unit is None:
        return False
    if left.unit is None:
        return right.unit.text == "%" and abs(left.value * 100 - right.value) <= max(1.0, right.step)
    before, after = vocabulary.units.measure(left.unit), vocabulary.units.measure(right.unit)
    return (before.dim != NONE or left.value == 1) and compatible(before.dim, after.dim)
