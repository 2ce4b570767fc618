"""The provisions of a table: each cell applies where its row and its column do."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.derive.work.facts.contrasts import contrasts_between
from engverify.derive.work.facts.entries import alike
from engverify.derive.work.facts.provision import ANY_KIND, Key, Provision, labels_among
from engverify.derive.work.facts.setting import sense
from engverify.derive.work.facts.stated import provisions_in
from engverify.model.packet import Evidence
from engverify.model.statements import Grid, Section, Sentence, Word
from engverify.notation.units import UnitSystem
from engverify.reading.statements.cues import RELATIONS
from engverify.reading.statements.definitions import names_a_quantity

_LABEL_VALUE = re.compile(r"\d+|[A-Z]\d*|[IVX]+")
_LETTERS = "ABCDEFG"

Row = tuple[Sentence, ...]


def provisions_in_grid(grid: Grid, section: Section, item: Evidence | None, units: UnitSystem) -> list[Provision]:
    cells = [cell for row in grid.rows for cell in _in_row(row, grid.header, item, units)]
    values = {cell: cell.entry for cell in cells if cell.entry and not cell.is_key and not cell.is_constant}
    for cell, entry in values.items() if _is_lettered(grid.header) else ():
        cell.symbol = entry.symbol = ""
    caption = section.sentences[-1].terms() if section.sentences else frozenset()
    for cell, entry in values.items():
        entry.name |= caption
        cell.siblings = [
            other
            for other, rival in values.items()
            if alike(entry.number, rival.number, units) and _hold_one_quantity(grid.header, cell.column, other.column)
        ]
    formulas = [cell for cell in cells if cell.formula and cell.column]
    for cell in formulas:
        cell.siblings = [other for other in formulas if other.column == cell.column]
    return cells


def _in_row(row: Row, header: Row, item: Evidence | None, units: UnitSystem) -> Iterator[Provision]:
    for column, cell in enumerate(row):
        for provision in provisions_in(cell, item, units):
            head = header[column]
            before = [index for index in range(column) if not index or not _hold_one_quantity(header, index, column)]
            provision.row, provision.column, provision.is_conditional = row, column, True
            provision.head_text = head.plain
            provision.keys = [key for index in before for key in _keys_in(row[index], header[index])]
            provision.keys += [Key(mention, head) for mention in head.mentions if mention.number]
            parts = [*(row[index] for index in before), head]
            provision.marks = [word for part in parts for word in part.words]
            provision.marks += _row_labels(row, header) + _column_labels(header, column)
            provision.is_fallback = row[0].has("fallback", (0, 1)) and not row[0].words and not provision.keys
            yield provision


def _keys_in(cell: Sentence, head: Sentence) -> list[Key]:
    """Under the head "Span up to (m)", each value is a ceiling."""
    bound = next((cue.kind for cue in head.cues if cue.kind in RELATIONS and not head.mentions), "")
    return [Key(m, cell, implied_bound=bound) for m in cell.mentions if m.number and not m.in_words]


def _row_labels(row: Row, header: Row) -> list[Word]:
    """A `B` under the head "Exposure" is the label `exposure:b`."""
    value = row[0].plain.strip()
    nouns = header[0].terms() if _LABEL_VALUE.fullmatch(value) else ()
    return [Word(f"{noun}:{value.lower()}", (0, 0)) for noun in nouns]


def _column_labels(header: Row, column: int) -> list[Word]:
    """A column headed `C` is for Exposure C, Type C or whatever else the case calls C."""
    letter = header[column].plain.strip().lower()
    return [Word(f"{ANY_KIND}:{letter}", (0, 0))] if column and _is_lettered(header) else []


def _is_lettered(header: Row) -> bool:
    """Its columns run B, C, D; a run of symbols such as L, B, H does not."""
    heads = [head.plain.strip() for head in header[1:]]
    return len(heads) > 1 and all(len(head) == 1 for head in heads) and "".join(heads) in _LETTERS


def _hold_one_quantity(header: Row, first: int, second: int) -> bool:
    heads = header[first], header[second]
    if _is_lettered(header):
        return True
    are_cases = bool(first and second) and all(map(_names_a_case, heads))
    return first == second or are_cases or all(map(_is_variant, heads)) or _are_contrasted(*heads)


def _names_a_case(head: Sentence) -> bool:
    """ "Open sea" names no quantity and has no unit, so it can only say when its column applies."""
    is_in_words = head.plain.replace(" ", "").replace("-", "").isalpha() and head.plain[1:].islower()
    return is_in_words and bool(head.words) and not any(names_a_quantity(word.term) for word in head.words)


def _are_contrasted(first: Sentence, second: Sentence) -> bool:
    """Heads such as "Copper" and "Aluminium", "Heated" and "Unheated", or "Up to 10 h" and "Over 10 h"."""
    are_ranges = all(any(m.bound or m.upper for m in head.mentions) for head in (first, second))
    denies = not set(map(sense, first.words)).isdisjoint(
        (term, not denied) for term, denied in map(sense, second.words)
    )
    return are_ranges or denies or bool(contrasts_between([first.terms(), second.terms()]))


def _is_variant(head: Sentence) -> bool:
    """A column head such as "10-year" or "Class 2" keys a quantity and does not name one."""
    return bool((head.mentions and head.mentions[0].number) or labels_among(head.words))
