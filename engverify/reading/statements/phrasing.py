"""Quantities and equations that are partly in words: "nine", "half", "2 + 2 is 4", "2,340 kip-in, or 195 kip-ft"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from engverify.model.expressions import Chain, Number, Symbol, literal, numbers
from engverify.model.statements import Sentence
from engverify.notation.dimensions import NONE, compatible
from engverify.notation.runs import Run
from engverify.notation.unit_text import Vocabulary, read_unit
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
    for run in runs:
        relation = _joining_relation(joined[-1], run, sentence, vocabulary) if joined else ""
        if relation and (first := joined[-1].chain) and run.chain:
            chain = Chain(first.links + run.chain.links, (*first.relations, relation, *run.chain.relations))
            joined[-1] = Run(chain.span, chain, joined[-1].leading)
        else:
            joined.append(run)
    return sorted([*joined, *_worded_numbers(prose, vocabulary)], key=lambda run: run.span)


def _worded_numbers(prose: str, vocabulary: Vocabulary) -> Iterator[Run]:
    pattern, values = _number_words()
    for match in pattern.finditer(prose):
        number = Number(match.span(), float(values[match[0].lower()]))
        found = read_unit(prose, match.end() + 1, vocabulary) if prose[match.end() : match.end() + 1] in " -" else None
        if found and len(found[0].text) > 3:
            number = replace(number, span=(match.start(), found[1]), unit=found[0])
        if number.value == 1 and not number.unit and not re.match(r" (?!of|is|and|or|that|in|to)[a-z]", prose[match.end() :]):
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
    cues = sentence.found("equating" if literal(left) is None else "restating", gap)
    rest = sentence.plain[slice(*gap)]
    for cue in sorted([*cues[:1], *approximate], key=lambda each: each.span, reverse=True):
        rest = rest[: cue.span[0] - gap[0]] + rest[cue.span[1] - gap[0] :]
    if re.search(r"[\w;]", rest):
        return ""
    if (stated := literal(left)) is None:
        return relation if (cues or "→" in rest) and numbers(left) else ""
    in_brackets = rest.strip(" ~") == "(" and sentence.plain.startswith(")", second.span[1])
    is_whole_claim = first.span[0] == 0 and sentence.has("equating", gap) and len(rest.split()) == 0
    converts = _is_conversion(stated, right, vocabulary) and len(second.chain.links) == 1
    return relation if converts and (cues or in_brackets or is_whole_claim) else ""


def _is_conversion(left: Number, right: Number, vocabulary: Vocabulary) -> bool:
    if left.unit == right.unit or right.unit is None:
        return False
    if left.unit is None:
        return right.unit.text == "%" and abs(left.value * 100 - right.value) <= max(1.0, right.step)
    before, after = vocabulary.units.measure(left.unit), vocabulary.units.measure(right.unit)
    return before.dim != NONE and compatible(before.dim, after.dim)
