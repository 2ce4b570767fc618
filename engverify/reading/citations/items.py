"""The items of a case's evidence: "[1]", "E2", "Sources A and C"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.reading.citations.records import Citation, Kind
from engverify.reading.citations.spelling import JOINER, OPERATORS, either, ends_a_list, in_formula, is_quantity

_RANGE = re.compile(r"to|through|[–—-]")
_LONGEST_RANGE = 50


def find_bracketed_items(text: str) -> Iterator[Citation]:
    key = r"(?:(?:Ev?|S|R|Ref\.? ?|\^)?[1-9]\d?)"
    for run in re.finditer(rf"(?:\[{key}(?:(?:\s?[,;–]\s?|-| and ){key})*\](?:,? ?(?=\[))?)+", text):
        start, end = run.start(), run.start() + len(run[0].rstrip(", "))
        before = text[max(0, start - 20) : start]
        indexes = re.search(r"(?:\\sqrt|\w\(|(?<![\w/·])(?<!\d )[A-Za-z]{1,2}|_\w+|\d|\))$", before)
        interval = re.search(r"(?:range|interval|within|∈) $", before) and "," in run[0]
        operand = before.rstrip().endswith(tuple(OPERATORS)) or re.match(r"[*/^×]|\s?[²³]", text[end:])
        if re.search("[A-Z^]", run[0]) or not (indexes or interval or operand):
            yield Citation(start, end, Kind.ITEM, _keys(text[start:end]))


def find_named_items(text: str) -> Iterator[Citation]:
    word = rf"(?i:(?:evidence )?{either('item_words')}(?P<s>s)?\.?)\s(?:(?i:no\.) |#)?E?"
    key = r"(?:\d{1,2}(?!\w|\.\d|,\d{3})|(?<![A-Z])[A-H](?![\w'’]|\s*=))"
    for match in re.finditer(rf"(?<![\w.\\])(?:{word}|(?P<e>E|Ev\.? ?|EV-?)(?=[1-9]))(?P<key>{key})", text):
        start, end = match.span()
        if re.match(r"(?!(?i:refs))[A-Za-z]{4,}\.\s", match[0]):
            continue  # "…in the evidence. A beam…"
        if not match["e"] and is_quantity(text, end):
            continue
        while more := re.compile(rf"({JOINER})(E|#)?({key})").match(text, end):
            if more[3].isdigit() != match["key"].isdigit() or (match["e"] and not more[2] and more[1] not in "–-"):
                break
            if match["e"] and more[1].strip() == "-" and more[1] != "-":
                break
            by_comma = more[1].strip() == ","
            if not ends_a_list(text, more.end(), plural=bool(match["s"] or more[2]), by_comma=by_comma):
                break
            end = more.end()
        if match["e"] and (in_formula(text, start, end) or re.match(r" - E\d", text[end:])):
            continue
        keys = _keys(text[match.start("key") : end])
        if text[start - 1 : start] + text[end : end + 1] in ("()", "[]") and not _is_argument(text, start - 1):
            start, end = start - 1, end + 1
        elif match["e"] and text[start - 1 : start] == "(" and _is_argument(text, start - 1):
            continue
        yield Citation(start, end, Kind.ITEM, keys)


def _is_argument(text: str, start: int) -> bool:
    """Whether the brackets belong to a formula, as in sqrt(E1)."""
    return bool(re.search(r"(?:sqrt|√|ln|log|min|max|[*/×^]\s?)$", text[max(0, start - 5) : start]))


def _keys(written: str) -> tuple[str, ...]:
    keys: list[str] = []
    position = 0
    for match in re.finditer(r"\d+|\b[A-H]\b", written):
        key = match[0].lstrip("0") or "0"
        if keys and _RANGE.search(written[position : match.start()]) and key.isdigit() == keys[-1].isdigit():
            if key.isdigit():
                keys += [str(number) for number in range(int(keys[-1]) + 1, int(key))][:_LONGEST_RANGE]
            else:
                keys += [chr(letter) for letter in range(ord(keys[-1]) + 1, ord(key))]
        keys.append(key)
        position = match.end()
    return tuple(dict.fromkeys(keys))
