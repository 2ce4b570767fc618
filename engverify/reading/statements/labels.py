"""Labels such as `Class 3`, `XC4` and `2 AWG`, which name things: their digits are not quantities."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from engverify.model.statements import Word
from engverify.notation.unit_text import Vocabulary
from engverify.reading.statements.grammar import either
from engverify.reading.words import stem, word_lists

_CODE = re.compile(r"(?<![\w.])([A-Z]{1,5})-?(\d+[A-Za-z]?)(?![\w']| ?[=(])")
_ACRONYM = r"(?<=[a-z] )[A-Z]{4,}(?= \d\d?\b(?![.,]\d))"
_ABBREVIATION_POINT = r"(?:(?<=No)\.|(?<=NO)\.|(?<=Sch)\.|(?<!No)(?<!NO))"
_VALUE = r"(?:\d+(?:\.\d+)?[A-Za-z]?|[IVX]{1,4}|[A-Z])(?![\w'%°]|[-.,]\d| ?[=×*/^+])"
_FURTHER_VALUE = rf"(?:,| and| or|, and) \d(?![\w.]\d| (?!{either('follows_label_list')})[a-z°%]{{1,3}}\b)"


def find_labels(text: str, vocabulary: Vocabulary) -> list[Word]:
    """Each label as a word of the form `class:3`."""
    return [label for label in _candidates(text) if not _measures_something(label, text, vocabulary)]


@cache
def _label_pattern() -> re.Pattern[str]:
    lists = word_lists("cues")["labels"]
    capitalised = [form for noun in lists["nouns"].split() for form in (noun.capitalize(), noun.upper())]
    nouns = "|".join(sorted({*capitalised, *lists["lowercase"].split()}, key=len, reverse=True))
    gauges = "|".join(lists["after"].split())
    return re.compile(
        rf"\b(?P<noun>{nouns}|{_ACRONYM}){_ABBREVIATION_POINT} \(?(?P<values>{_VALUE}(?:{_FURTHER_VALUE})*)"
        rf"|(?P<size>\d+(?:/0)?) ?(?P<gauge>{gauges})\b|#(?P<bar>\d+)"
    )


def _candidates(text: str) -> Iterator[Word]:
    for match in _label_pattern().finditer(text):
        if match["noun"]:
            for value in re.findall(r"\d[\w.]*|\b[A-Z]+\b", match["values"]):
                yield Word(f"{stem(match['noun'])}:{value.lower()}", match.span())
        else:
            yield Word(f"{(match['gauge'] or 'no').lower()}:{match['size'] or match['bar']}", match.span())
    for match in _CODE.finditer(text):
        yield Word(f"{match[1].lower()}:{match[2].lower()}", match.span())


def _measures_something(label: Word, text: str, vocabulary: Vocabulary) -> bool:
    """In "Line 3 m" the 3 has a unit."""
    start, end = label.span
    if not text[end - 1].isdigit() or " " not in text[start:end]:
        return False
    following = re.match(r" ?([^\W\d]+|[%°])", text[end:])
    return following is not None and following[1] != "in" and vocabulary.units.knows(following[1])
