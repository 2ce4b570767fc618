"""The marks by which an author labels evidence items and paragraphs: D1, (a), ii., ①, [smith2019], 3.1."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from string import ascii_lowercase

from engverify.model.packet import Evidence
from engverify.reading.cases.item_heads import split_head, split_label
from engverify.reading.cases.rows import Form, Row
from engverify.reading.citations import item_key
from engverify.reading.references import names_a_document

CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩"
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_OPENING_MARK = re.compile(
    rf"(?:\(?(?P<mark>[A-Z]{{1,4}}[-.]?\d{{1,2}}|[a-zA-Z]|[ivx]{{2,4}}|[IVX]{{2,4}})\)?|#(?P<number>\d\d?)"
    rf"|(?P<circled>[{CIRCLED}]))(?:\s*[:.—–]\s*|\s+-\s+|\s+|$)"
)
_STRIPPED_MARK = re.compile(r"[\s>*+-]*\(?(?P<mark>[a-z]|[ivx]{2,4})\)\s")
_PARAGRAPH_NUMBER = re.compile(r"(\d\d?)\.(\d\d?)\.?\s+(?=[A-Z][a-z]+\b|A [a-z]|[^\W\d]\w* ?=)")
_KEY = re.compile(r"[1-9]\d?|[A-H]")
_POSITION = re.compile(r" \(item \d+\)$")


def with_series_labelled(rows: Sequence[Row]) -> list[Row]:
    """Puts brackets round marks that count off the sources. Alone, "D1" might be a diode and "(a)" a sub-clause."""
    series: dict[str, dict[int, Row]] = defaultdict(dict)
    for index, row in enumerate(rows):
        mark, rest = _opening_mark(row)
        for name, place in _places(mark):
            if place == len(series[name]) + 1:
                series[name][index] = replace(row, text=f"[{mark}] {rest}".strip(), opens=True)
    for members in series.values():
        if _lists_the_sources(members, rows):
            return [members.get(index, row) for index, row in enumerate(rows)]
    return list(rows)


def _opening_mark(row: Row) -> tuple[str, str]:
    if row.form not in (Form.PROSE, Form.HEADING):
        return "", row.text
    if stripped := _STRIPPED_MARK.match(row.pin.quote):
        return stripped["mark"], row.text
    found = _OPENING_MARK.match(row.text)
    # "A" and "I" are words, unless punctuation sets them off.
    if not found or re.fullmatch(r"[A-Za-z]+\s*", found[0]):
        return "", row.text
    mark = str(CIRCLED.index(found["circled"]) + 1) if found["circled"] else found["mark"] or found["number"]
    return mark, row.text[found.end() :]


def _places(mark: str) -> list[tuple[str, int]]:
    """Each series that the mark may belong to, by its first mark, with the mark's place in it."""
    if numbered := re.fullmatch(r"(\D*)(\d+)", mark):
        return [(f"{numbered[1]}1", int(numbered[2]))]
    alphabets = (tuple(ascii_lowercase), _ROMAN)
    cased = (*alphabets, *(tuple(map(str.upper, alphabet)) for alphabet in alphabets))
    return [(alphabet[0], alphabet.index(mark) + 1) for alphabet in cased if mark in alphabet]


def _lists_the_sources(members: dict[int, Row], rows: Sequence[Row]) -> bool:
    if len(members) < 2 or all(split_label(rows[index].text) for index in members):
        return False
    is_inside_an_item = any(split_label(row.text) or _has_a_source(row.text) for row in rows[: min(members)])
    sourced = [row for row in members.values() if row.form is Form.HEADING or _has_a_source(row.text.partition("]")[2])]
    return not is_inside_an_item and 2 * len(sourced) >= len(members)


def _has_a_source(text: str) -> bool:
    return bool(split_head(text.strip()).source) or (names_a_document(text) and not text.endswith(":"))


def without_paragraph_numbers(rows: Sequence[Row]) -> list[Row]:
    """In "3.1 The load …", "3.2 The limit …" the numbers count on from a first paragraph, so they are no values."""
    found = {index: number for index, row in enumerate(rows) if (number := _PARAGRAPH_NUMBER.match(row.text))}
    numbers = [(int(number[1]), int(number[2])) for number in found.values()]
    counts_on = all(after in ((part, place + 1), (part + 1, 1)) for (part, place), after in pairwise(numbers))
    if len(numbers) < 2 or numbers[0][1] != 1 or not counts_on:
        return list(rows)
    return [row.with_text(row.text[found[at].end() :]) if at in found else row for at, row in enumerate(rows)]


def number_of(label: str, position: int) -> int:
    counted = re.search(r"(?<!\d)\d{1,3}(?!\d)", label)
    return int(counted[0]) if counted else position


def told_apart(items: Sequence[Evidence]) -> tuple[Evidence, ...]:
    """Labels such as [C1], [D1] and [smith2019] give no number to cite the item by, so its position is added."""
    keys = [item_key(item) for item in items]
    labels = {item.label for item in items}
    is_ambiguous = len(labels) == len(items) > len(set(keys)) and not any(each.startswith("Item ") for each in labels)
    if not is_ambiguous and all(
        _KEY.fullmatch(key) or not own_mark(item) for key, item in zip(keys, items, strict=True)
    ):
        return tuple(items)
    return tuple(replace(item, number=n, label=f"{item.label} (item {n})") for n, item in enumerate(items, 1))


def own_mark(item: Evidence) -> str:
    """The label as it would be cited, without brackets or a word such as "Item": "S1", "a", "2"."""
    label = _POSITION.sub("", item.label).strip("[]()^@")
    return re.sub(r"^[A-Za-z][a-z. ]+ #?(?=\w+$)", "", label)
