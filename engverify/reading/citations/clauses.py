"""Clauses, tables, equations and pages."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from engverify.reading.citations.documents import find_standards
from engverify.reading.citations.records import Citation, Kind
from engverify.reading.citations.spelling import (
    JOINER,
    SUBPARAGRAPHS,
    either,
    ends_a_list,
    ends_a_phrase,
    in_formula,
    is_quantity,
    listed,
    reports,
    with_siblings,
)
from engverify.reading.words import any_of, word_lists

_PART_NUMBER = (
    rf"(?:(?:[A-Z]{{1,3}}[-.]?)?\d+[A-Za-z]?(?:[.-][A-Z]?\d+[A-Za-z]?)*(?!\w|[.,]\d{{3}}|\.\d){SUBPARAGRAPHS}"
    r"|(?:[IVX]{1,5}|[A-Z])(?![\w'’]|\s*=)|\([A-Z]?\d+(?:[.-]\d+)*[a-z]?\))"
)
_SECTION = rf"(?:[1-9]\d\.\d{{3,4}}|[1-9]\d{{2,3}}\.\d{{1,4}}|[1-9]\d\.\d+(?=\()){SUBPARAGRAPHS}"
_NUMBERED_KINDS = ("table", "figure", "equation", "annex", "appendix", "page", "note", "exception", "sheet")
_SHORT_KINDS = {"tab": "table", "tbl": "table", "fig": "figure", "eq": "equation", "eqn": "equation", "app": "appendix"}
_SHORT_KINDS |= {"formula": "equation", "p": "page", "pp": "page", "pg": "page", "footnote": "note"}


def find_clauses(text: str) -> Iterator[Citation]:
    lead = rf"(?i:(?P<word>{either('part_words')})(?P<s>s)?|(?P<short>{either('part_abbreviations')})(?P<ss>s)?\.?)"
    pattern = rf"(?:(?P<sign>§§?|¶)\s?|(?<![\w/]){lead}(?:\s|(?<=\.))|(?<![\w.])(?P<p>pp?)\.\s?)(?P<n>{_PART_NUMBER})"
    for match in re.finditer(pattern, text):
        word = (match["word"] or match["short"] or match["p"] or "").lower()
        if is_quantity(text, match.end()) and not match["sign"] and match["n"].count(".") < 2:
            continue
        if (word in ("sec", "p") and _follows_a_value(text, match.start())) or (word and _is_everyday_use(text, match)):
            continue
        if match["n"].startswith("(") and _SHORT_KINDS.get(word, word) not in ("equation", "paragraph", "para"):
            continue
        if word and re.match(r"\s?[=+*×]\s?\d|\(", text[match.end() :]) and word not in ("eq", "equation", "table"):
            continue
        kind = _SHORT_KINDS.get(word, word)
        plural = bool(match["s"] or match["ss"] or match["sign"] == "§§" or word == "pp")
        numbers, end = [match["n"]], match.end()
        while more := re.compile(rf"({JOINER})({_PART_NUMBER})").match(text, end):
            is_within = more[2].startswith(f"{numbers[0]}.") and word == "part"
            certain = is_within or more[2].count(".") > 1 or (plural and _shape(more[2]) == _shape(numbers[0]))
            if not certain or not ends_a_list(text, more.end(), plural=True, by_comma=False):
                break
            numbers.append(more[2])
            end = more.end()
        prefix = f"{kind} " if kind in _NUMBERED_KINDS else ""
        clauses = tuple(prefix + (number[1:-1] if number.startswith("(") else number) for number in numbers)
        siblings, end = with_siblings(text, clauses[-1], end)
        yield Citation(match.start(), end, Kind.CLAUSE, clauses=(*clauses[:-1], *siblings))


def _follows_a_value(text: str, start: int) -> bool:
    """Tells "5 sec. 3" from "RFC 8200 Sec. 3"."""
    if not re.search(r"\d ?$", text[max(0, start - 2) : start]):
        return False
    return not any(standard.end == start - 1 for standard in find_standards(text))


def _is_everyday_use(text: str, match: re.Match[str]) -> bool:
    """Tells "the figure 0.79" and "note 12 bolts" from "figure 3 shows"."""
    word, number = match["word"] or "", match["n"]
    if word.lower() not in listed("everyday_parts") or not re.fullmatch(r"\d+(?:\.\d+)?", number):
        return False
    before = text[max(0, match.start() - 12) : match.start()].lower().split()[-1:]
    if number.startswith("0") or (word.islower() and before in (["a"], ["the"], ["this"], ["its"])):
        return True
    is_introduced = bool(before) and before[0] in listed("before_a_clause")
    is_introduced |= any(0 < match.start() - standard.end <= len(", ") for standard in find_standards(text))
    following = re.match(r" ([^\W\d_]+)", text[match.end() :])
    counts_something = following and following[1].islower() and not _may_follow_a_reference(following[1])
    return bool(counts_something) and not is_introduced and (word.islower() or word == "Note")


def _may_follow_a_reference(word: str) -> bool:
    return any(
        form in listed("after_a_list") for form in (word, word.removesuffix("s"), word.removesuffix("ies") + "y")
    )


def _shape(number: str) -> tuple[bool, bool]:
    return number.isdigit(), number.isalpha()


def find_bare_clauses(text: str) -> Iterator[Citation]:
    for match in re.finditer(rf"(?<![\w.,])[A-Z]?\d+(?:\.\d+)+[a-z]?{SUBPARAGRAPHS}(?!\w|\.\d)", text):
        number = match[0]
        before = text[max(0, match.start() - 12) : match.start()].lower().split()
        introduced = bool(before) and before[-1] in listed("before_a_clause")
        lettered = re.match(r"\d{2,}\.\d+\([A-Za-z]\)", number) and (introduced or number.count("(") > 1)
        dotted = number.count(".") > 1 and not is_quantity(text, match.end())
        if (dotted or lettered or _is_cited_section(text, match)) and not in_formula(text, *match.span()):
            clauses, end = with_siblings(text, number, match.end())
            yield Citation(match.start(), end, Kind.CLAUSE, clauses=clauses)


def _is_cited_section(text: str, match: re.Match[str]) -> bool:
    """Such a number is a section only where the sentence treats it as one: "per 192.111", "23.303 says"."""
    if not re.fullmatch(_SECTION, match[0]):
        return False
    before = text[max(0, match.start() - 30) : match.start()]
    is_lettered = match[0].endswith(")")
    if not before.strip():
        return reports(text, match.end()) or (is_lettered and text[match.end() :].startswith(":"))
    is_introduced = bool(_introductions().search(before)) or (is_lettered and before.endswith((" (", ", ")))
    return is_introduced and ends_a_phrase(text, match.end())


@cache
def _introductions() -> re.Pattern[str]:
    return re.compile(any_of(word_lists("citations")["before_a_section"]).pattern + " $", re.IGNORECASE)


def find_enumerators(text: str) -> Iterator[Citation]:
    """The marks of an inline list: "(1) 1.4D, (2) 1.2D + 1.6L"."""
    marks = [mark for mark in re.finditer(r"(?<!\S)\((\d)\)(?= \S)", text) if not in_formula(text, *mark.span())]
    if len(marks) > 1 and [int(mark[1]) for mark in marks] == list(range(1, len(marks) + 1)):
        for mark in marks:
            yield Citation(*mark.span(), Kind.CLAUSE)
