"""The provisions of a table: each cell applies where its row and its column do."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.derive.work.facts.contrasts import contrasts_between
from engverify.derive.work.facts.entries import alike
from engverify.derive.work.facts.provision import Key, Provision, labels_among
from engverify.derive.work.facts.stated import provisions_in
from engverify.model.packet import Evidence
from engverify.model.statements import Grid, Section, Sentence, Word
from engverify.notation.units import UnitSystem
from engverify.reading.statements.cues import RELATIONS

_LABEL_VALUE = re.compile(r"\d+|[A-Z]\d*|[IVX]+")

Row = tuple[Sentence, ...]


def provisions_in_grid(grid: Grid, section: Section, item: Evidence | None, units: UnitSystem) -> list[Provision]:
    cells = [cell for row in grid.rows for cell in _in_row(row, grid.header, item, units)]
    values = {cell: cell.entry for cell in cells if cell.entry and not cell.is_key and not cell.is_constant}
    caption = section.sentences[-1].terms() if section.sentences else frozenset()
    for cell, entry in values.items():
        entry.name |= caption
        cell.siblings = [
            other
            for other, rival in values.items()
            if alike(entry.number, rival.number, units) and _hold_one_quantity(grid.header, cell.column, other.column)
        ]
    return cells


def _in_row(row: Row, header: Row, item: Evidence | None, units: UnitSystem) -> Iterator[Provision]:
    for column, cell in enumerate(row):
        for provision in provisions_in(cell, item, units):
            head = header[column]
            before = [index for index in range(column) if not index or not _hold_one_quantity(header, index, column)]
            provision.row, provision.column, provision.is_conditional = row, column, True
            provision.keys = [key for index in before for key in _keys_in(row[index], header[index])]
            provision.keys += [Key(mention, head) for mention in head.mentions if mention.number]
            parts = [*(row[index] for index in before), head]
            provision.marks = [word for part in parts for word in part.words] + _row_labels(row, header)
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


def _hold_one_quantity(header: Row, first: int, second: int) -> bool:
    heads = header[first], header[second]
    return first == second or all(map(_is_variant, heads)) or bool(contrasts_between(head.terms() for head in heads))


def _is_variant(head: Sentence) -> bool:
    """A column head such as "10-year" or "Class 2" keys a quantity and does not name one."""
    return bool((head.mentions and head.mentions[0].number) or labels_among(head.words))
