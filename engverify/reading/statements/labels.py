"""Labels such as `Class 3`, `XC4` and `2 AWG`, which name things: their digits are not quantities."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from engverify.model.statements import Word
from engverify.notation.unit_text import Vocabulary
from engverify.reading.statements.grammar import either
from engverify.reading.words import stem, word_lists

_CODE = re.compile(r"(?<![\w.])([A-Z]{1,5})(?:-|\.(?=\d{3}\b))?(\d+[A-Za-z]?)(?![\w']| ?[=(]|(?<=\d\d)/\d\d\b)")
_PAIRED_CODE = re.compile(r"(?<![\w.])([A-Z]{1,2})(\d\d/\d\d\d?)(?![\w.]\w| ?=)")
"""A grade such as C30/37."""
_PREFIX_LENGTH = re.compile(r"(?<=\b[Aa] )/(\d\d?)\b")
"""A network such as "a /24"."""
_ACRONYM = r"(?:(?<=[a-z] )|(?<=\bA )|^)[A-Z]{4,}(?= \d\d?\b(?![.,]\d))"
_ABBREVIATION_POINT = r"(?:(?<=No)\.|(?<=NO)\.|(?<=Sch)\.|(?<!No)(?<!NO))"
_VALUE = r"(?:\d+(?:\.\d+)?[A-Za-z]?|[IVX]{1,4}[ab]?|[A-Z])(?![\w'%°]|[-.,]\d| ?[=×*/^+])"
_FURTHER_VALUE = rf"(?:,| and| or|, and) \d(?!\d|[\w.]\d| (?!{either('follows_label_list')})[a-z°%]{{1,3}}\b)"
_PROPER_NOUN = r"(?<=[a-z] )[A-Z][a-z]{3,}(?= \d\d?\b(?![.,:/-]\d))"
_SHAPES = (r"\d+\.\d+", r"\d+", r"[IVX]{1,4}", r"[A-Z]")
_VALUE_ENDS = r"(?![\w'%°]|\.\d)"
# After a plural the values run on while they have one shape, as far as the "and": "classes 4.6, 5.6 and 8.8".
_SERIES = "|".join(
    rf"{shape}(?:, {shape}{_VALUE_ENDS})*(?:,? (?:and|or|to) |[-–]){shape}{_VALUE_ENDS}" for shape in _SHAPES
)
_STEEL_NUMBER = re.compile(r"(?:AISI|SAE) \d{3,4}")
"""In "AISI 1018 bar" the bar is no pressure."""
_RUN = re.compile(r"(\d\d?|[A-Z])(?: to |[-–])(\d\d?|[A-Z])")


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
        rf"\b(?P<plural>(?:{nouns})e?s) (?P<series>{_SERIES})"
        rf"|\b(?P<noun>{nouns}|{_ACRONYM}|{_PROPER_NOUN}){_ABBREVIATION_POINT}"
        rf"(?: \(?|(?<=[a-z]{{4}})-(?=\d))(?P<values>{_VALUE}(?:{_FURTHER_VALUE})*)"
        rf"|(?<!\d)(?P<size>\d+(?:/0)?) ?(?P<gauge>{gauges})\b|#(?P<bar>\d+)"
    )


def _values(text: str) -> list[str]:
    """ "2 to 4" stands for 2, 3 and 4."""
    run = _RUN.fullmatch(text)
    if run is None:
        return re.findall(r"\d[\w.]*|\b[A-Z]+[ab]?\b", text)
    if run[1].isdigit():
        return [str(value) for value in range(int(run[1]), int(run[2]) + 1)]
    return [chr(letter) for letter in range(ord(run[1]), ord(run[2]) + 1)]


def _candidates(text: str) -> Iterator[Word]:
    for match in _label_pattern().finditer(text):
        if noun := match["noun"] or match["plural"]:
            for value in _values(match["values"] or match["series"]):
                yield Word(f"{stem(noun)}:{value.lower()}", match.span())
        else:
            yield Word(f"{(match['gauge'] or 'no').lower()}:{match['size'] or match['bar']}", match.span())
    yield from (Word(f"prefix:{match[1]}", match.span()) for match in _PREFIX_LENGTH.finditer(text))
    for match in (*_PAIRED_CODE.finditer(text), *_CODE.finditer(text)):
        yield Word(f"{match[1].lower()}:{match[2].lower()}", match.span())


def _measures_something(label: Word, text: str, vocabulary: Vocabulary) -> bool:
    """In "Line 3 m" the 3 has a unit."""
    start, end = label.span
    if not text[end - 1].isdigit() or " " not in text[start:end]:
        return False
    if _STEEL_NUMBER.fullmatch(text, start, end):
        return False
    following = re.match(r" ?([^\W\d]+|[%°])", text[end:])
    return following is not None and following[1] != "in" and vocabulary.units.knows(following[1])
