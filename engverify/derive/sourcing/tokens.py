"""A sentence as the things that a quote must keep: values, comparators, modals, negations, operators and words."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache

from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.notation.units import UnitSystem
from engverify.reading.citations import without_citations
from engverify.reading.words import any_of, terms, word_lists


class Sort(StrEnum):
    NUMBER = "number"
    COMPARATOR = "comparator"
    MODALITY = "modality"
    NEGATION = "negation"
    CONDITION = "condition"
    OPERATOR = "operator"
    WORD = "word"


@dataclass(frozen=True, slots=True)
class Token:
    """Equal where the meaning is: "0.04 m" and "40 mm", "shall" and "must"."""

    sort: Sort
    meaning: str
    text: str = field(compare=False)
    digits: str = field(default="", compare=False)


_NUMBER = r"(?:(?<![\w)])[-−](?=\d))?(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?(?:[eE][-+]?\d{1,2}\b)?"
_TOKEN = re.compile(
    rf"(?P<number>{_NUMBER})|(?P<word>[^\W\d_²³][^\W²³]*)|(?P<operator>[=+/^√±²³]|(?<=\s)[-−–](?=\s)|−)"
)
_CONTRACTIONS = (("cannot", "can not"), ("can't", "can not"), ("n't", " not"), ("n’t", " not"), ("No. ", "number "))
# These are dropped as function words elsewhere, but swapping one for another changes a rule.
_SMALL_WORDS = frozenset(["or", "all", "each", "before", "after", "over", "under", "both", "either", "per"])


@cache
def _phrases() -> tuple[re.Pattern[str], dict[str, tuple[Sort, str]]]:
    lists = word_lists("quotes")
    senses = {phrase: (Sort(sort), sense) for sort in lists for sense in lists[sort] for phrase in lists[sort][sense]}
    words = any_of(phrase for phrase in senses if phrase[0].isalpha())
    return re.compile(rf"{words.pattern}|<=|>=|[<>≤≥]", re.IGNORECASE), senses


def tokens_of(text: str, units: UnitSystem) -> list[Token]:
    text = " ".join(without_citations(text).split())
    for short, full in _CONTRACTIONS:
        text = text.replace(short, full)
    pattern, senses = _phrases()
    tokens: list[Token] = []
    at = 0
    while at < len(text):
        if phrase := pattern.match(text, at):
            sort, sense = senses.get(phrase[0].lower(), (Sort.WORD, phrase[0]))
            token, at = Token(sort, sense, phrase[0]), phrase.end()
            if sort is Sort.NUMBER:
                token, at = _quantity(text, phrase.start(), at, float(sense), units)
            tokens.append(token)
        elif not (match := _TOKEN.match(text, at)):
            at += 1
        elif match["number"]:
            value = float(match[0].replace(",", "").replace("−", "-"))
            token, at = _quantity(text, at, match.end(), value, units)
            tokens.append(token)
        else:
            tokens += _word(match[0]) if match["word"] else _operator(match[0])
            at = match.end()
    return tokens


def _operator(sign: str) -> list[Token]:
    if sign in "²³":
        power = str("²³".index(sign) + 2)
        return [Token(Sort.OPERATOR, "^", "^"), Token(Sort.NUMBER, power, sign, power)]
    return [Token(Sort.OPERATOR, "-" if sign in "−–" else sign, sign)]


def _word(word: str) -> list[Token]:
    if word.lower() in _SMALL_WORDS:
        return [Token(Sort.WORD, word.lower(), word)]
    if len(word) == 1 and word not in "aA":
        return [Token(Sort.WORD, word, word)]
    return [Token(Sort.WORD, "_".join(stems), word)] if (stems := terms(word)) else []


def _quantity(text: str, start: int, end: int, value: float, units: UnitSystem) -> tuple[Token, int]:
    digits = f"{value:.9g}"
    found = read_unit(text, end + (text[end : end + 1] in (" ", "-")), Vocabulary(units))
    if not found:
        return Token(Sort.NUMBER, digits, text[start:end], digits), end
    unit, end = found
    measure = units.measure(unit)
    meaning = f"{value * measure.scale:.9g}"
    if measure.datum is not None or any(measure.dim):
        meaning += f" {measure.dim} {measure.datum}"
    return Token(Sort.NUMBER, meaning, text[start:end], digits), end
