"""A table's cell, with the unit and the scale that its column's head gives it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from engverify.derive.citing.excerpts import Excerpt
from engverify.derive.citing.figures import Figure, Reading, read, vocabulary_of
from engverify.derive.citing.vocabulary import phrases, says
from engverify.model.expressions import Number, Unit
from engverify.model.packet import Table
from engverify.model.statements import Word
from engverify.notation.plain import plain
from engverify.notation.unit_text import read_unit
from engverify.notation.units import COUNT, UnitSystem
from engverify.reading.statements.tables import unit_in, whole_unit

_SCALE = re.compile(r"(?:[x×*] ?)?\b10\^\(?(?P<power>-?\d+)\)?|(?<=\()(?P<factor>0\.0*1|1,?000)(?= )")
_NESTED_TWIN = re.compile(r"\(([^()]+?) \(([^()]+)\)\)$")
_DOTS_OF_UNIT = re.compile(r"\b(?:[a-z]\.){3,4}|\b(?:ft|in|lbs?)\.-[a-z]+\.?")
_LONGEST_SYMBOL = 3
_KEY = re.compile(r"(?:\d{1,2}|[IVX]{1,4}|[A-Z])")


@dataclass(frozen=True, slots=True)
class HeadUnits:
    unit: Unit
    scale: float = 1.0
    twin: Unit | None = None
    """The millimetres of "Inches (millimeters)", for a cell such as "30 (762)"."""


def heads_of(table: Table) -> list[str]:
    return _as_meant(tuple(head.content for head in table.header))


@lru_cache(maxsize=256)
def _as_meant(heads: tuple[str, ...]) -> list[str]:
    """Beside "P max", the "P rain" of a scan's text is "P min"."""
    stems = {phrases("ceiling").sub("", head) for head in heads if says("ceiling", head)}
    return [
        phrases("misread_min").sub("min", head) if phrases("misread_min").sub("", head) in stems else head
        for head in heads
    ]


def cell_reading(excerpt: Excerpt, column: int, units: UnitSystem) -> Reading:
    assert excerpt.table
    reading = read(excerpt.texts[column].content, units)
    if all(figure.number.unit for figure in reading.figures):
        return reading
    head = head_units(excerpt.table.header[column].content, units)
    if column and not head:
        above = (*excerpt.group, excerpt.table.header[0], *excerpt.leads[-1:])
        head = next(filter(None, (_units_for_all(text.content, units) for text in above)), None)
    return replace(reading, figures=tuple(_with_units(each, head) for each in reading.figures)) if head else reading


def _with_units(figure: Figure, head: HeadUnits) -> Figure:
    def measured(number: Number, unit: Unit | None, scale: float = 1.0) -> Number:
        return (
            number if number.unit else replace(number, value=number.value * scale, step=number.step * scale, unit=unit)
        )

    if figure.number.unit or figure.is_ratio or figure.in_words:
        return figure
    scale = f" × {head.scale:g}" if head.scale != 1 else ""
    return replace(
        figure,
        written=f"{figure.written}{scale} {head.unit.text}",
        number=measured(figure.number, head.unit, head.scale),
        upper=figure.upper and measured(figure.upper, head.unit, head.scale),
        twins=tuple(measured(twin, head.twin) for twin in figure.twins if head.twin or twin.unit),
    )


@lru_cache(maxsize=1024)
def head_units(head: str, units: UnitSystem) -> HeadUnits | None:
    """Capitals hide a unit's own case, so "(KG/M3)" and "(M/S)" are read in lower case."""
    text = _DOTS_OF_UNIT.sub(lambda dotted: dotted[0].replace(".", ""), plain(head).text)
    if (nested := _NESTED_TWIN.search(text)) and (found := _head_units(f"{nested[1]} ({nested[2].lower()})", units)):
        return found
    in_lower_case = (
        _head_units(text.lower(), units)
        if text.isupper() and re.search(r"/M\d|/S\b|\b(?:MM|CM|IN|FT|M)\^?\(?[234]\b", text)
        else None
    )
    return in_lower_case or _head_units(text, units)


def _head_units(text: str, units: UnitSystem) -> HeadUnits | None:
    scale = 1.0
    if match := _SCALE.search(text):
        scale = 10.0 ** int(match["power"]) if match["power"] else float(match["factor"].replace(",", ""))
        text = re.sub(r"(?<=\() +| +(?=\))", "", text.replace(match[0], ""))
    reading = read(text, units)
    if reading.figures:  # "Forces for a weight under 5,000 pounds"
        text = text[: reading.figures[0].span[0]]
    named = list(_units_named(text, units))
    marked = unit_in(read(text, units).sentence, vocabulary_of(units))
    if len(named) > 1 and marked and marked.factors == named[-1].factors and f"({named[-1].text}" in text:
        return (
            HeadUnits(named[-2], scale, named[-1])
            if _are_alike(named[-2], named[-1], units)
            else HeadUnits(marked, scale)
        )
    is_symbol = marked and len(marked.text) == 1 and marked.text.isalpha() and says("pure_numbers", text)
    unit = (None if is_symbol else marked) or next(iter(named), None)
    twin = next((other for other in named if unit and other != unit and _are_alike(other, unit, units)), None)
    return HeadUnits(unit, scale, twin) if unit and unit.factors[0][0] != COUNT else None


def _are_alike(first: Unit, second: Unit, units: UnitSystem) -> bool:
    return units.measure(first).dim == units.measure(second).dim


def _units_named(text: str, units: UnitSystem) -> Iterator[Unit]:
    """Those that stand among the head's words: "Sound level dBA slow response"."""
    taken_to = 0
    for word in re.finditer(r"(?<![\w'-])[^\W\d]{2,}|°", text):
        if word.start() >= taken_to and not phrases("not_units").fullmatch(word[0]):
            spelled = text.lower() if word[0].istitle() and len(word[0]) > _LONGEST_SYMBOL else text
            found = read_unit(spelled, word.start(), vocabulary_of(units))
            if found and found[0].factors and found[0].factors[0][0] != COUNT:
                taken_to = found[1]
                yield found[0]


@lru_cache(maxsize=1024)
def _units_for_all(text: str, units: UnitSystem) -> HeadUnits | None:
    """From a row that holds only units, or a caption such as "Clearances, in feet"."""
    first = plain(text).text.split(" (")[0]
    is_stated = re.search(
        r"(?:[(\[]|, )(?:in )?[^\W\d][\w /]{1,14}[)\]]?[:.]?$|\bin [a-z]+(?: \([a-z]+\))?[:.]?$", text
    )
    if phrases("all_values").match(text):
        return head_units(text, units)
    is_caption = text.endswith((":", ".")) or text.startswith("[")
    return (
        head_units(text.rstrip(":."), units)
        if whole_unit(first, vocabulary_of(units)) or (is_stated and is_caption)
        else None
    )


def key_labels(cell: Reading, head: Reading) -> Iterator[Word]:
    """A "3" under "Class location" is what a claim calls "Class 3"."""
    keys = re.split(r",? and |,? or |, ", cell.text.strip())
    if all(map(_KEY.fullmatch, keys)):
        yield from (Word(f"{word.term}:{key.lower()}", (0, 0)) for word in head.words for key in keys)
