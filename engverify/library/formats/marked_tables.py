"""Tables in HTML and XML, whose cells may span rows and columns."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from engverify.library.content import Cell, Place, UnreadableError
from engverify.library.formats.draft import MOST_COLUMNS, Draft, TableRow
from engverify.library.formats.elements import Element, children, is_hidden, tag_of, text_of
from engverify.library.formats.tables import add_table, count_heads
from engverify.library.formats.vocabulary import tags

Locate = Callable[[Element], Place]
_MOST_SPANNED = 200_000


def add_marked_table(draft: Draft, table: Element, locate: Locate) -> None:
    parts = list(_parts(table))
    for caption in (part for part in parts if tag_of(part) in tags("caption")):
        draft.add_paragraph(text_of(caption), locate(caption))
    elements = [part for part in parts if tag_of(part) in tags("row")]
    levelled = [row for element in elements[:1] if tag_of(element) in tags("head") for row in _levels(element, locate)]
    rows = list(_spread(elements[bool(levelled) :], locate))
    marked = next((index for index, element in enumerate(elements) if not _is_head(element)), 0)
    add_table(draft, [*levelled, *rows], len(levelled) or marked or count_heads(rows))
    for note in (part for part in parts if tag_of(part) in tags("note")):
        draft.add_paragraph(text_of(note), locate(note))


def _parts(element: Element) -> Iterator[Element]:
    for child in children(element):
        tag = tag_of(child)
        is_foot_row = tag in tags("note") and any(len(row) > 1 for row in child if tag_of(row) in tags("row"))
        if is_hidden(child):
            continue
        if tag in tags("row") or tag in tags("caption") or (tag in tags("note") and not is_foot_row):
            yield child
        else:
            yield from _parts(child)


def _cells(row: Element) -> list[Element]:
    return [cell for cell in row if tag_of(cell) in tags("cell")]


def _is_head(row: Element) -> bool:
    parent = row.getparent()
    return (parent is not None and tag_of(parent) in tags("head")) or all(tag_of(c) == "th" for c in _cells(row))


def _levels(head: Element, locate: Locate) -> list[TableRow]:
    """GPO lists the heads in one run, each with its depth. A column is a head with none under it."""
    heads = [(_number(cell.get("H"), 1), Cell(text_of(cell), locate(cell))) for cell in _cells(head)]
    columns: list[Cell] = []
    above: list[str] = []
    for (depth, cell), (following, _) in zip(heads, [*heads[1:], (0, None)], strict=False):
        above[depth - 1 :] = [cell.text]
        if following <= depth:
            columns.append(Cell(" ".join(filter(None, above)), cell.place))
    return [TableRow(columns, locate(head))]


def _number(written: str | None, otherwise: int) -> int:
    digits = re.search(r"\d{1,6}", written or "")
    return min(int(digits[0]), MOST_COLUMNS) if digits else otherwise


def _span(cell: Element) -> tuple[int, int]:
    """Columns and rows."""
    named = _number(cell.get("nameend"), 0) - _number(cell.get("namest"), 0) + 1
    columns = _number(cell.get("colspan"), max(named, 1 + _number(cell.get("A"), 0)))
    return max(1, columns), max(1, _number(cell.get("rowspan"), 1 + _number(cell.get("morerows"), 0)))


def _spread(rows: Sequence[Element], locate: Locate) -> Iterator[TableRow]:
    """Repeats a spanning cell in each place that it covers."""
    hanging: dict[int, tuple[Cell, int]] = {}
    spanned = 0
    for row in rows:
        cells = {column: cell for column, (cell, _) in hanging.items()}
        hanging = {column: (cell, left - 1) for column, (cell, left) in hanging.items() if left > 1}
        column = 0
        for element in _cells(row):
            cell, (width, height) = Cell(text_of(element), locate(element)), _span(element)
            while column in cells:
                column += 1
            cells |= dict.fromkeys(range(column, column + width), cell)
            hanging |= dict.fromkeys(range(column, column + width), (cell, height - 1)) if height > 1 else {}
            spanned += width * min(height, len(rows)) - 1
            if spanned > _MOST_SPANNED:
                raise UnreadableError(
                    f"it has a table whose merged cells cover over {_MOST_SPANNED:,} others; divide it"
                )
        first = next(iter(_cells(row)), row)
        yield TableRow([cells.get(index, Cell("")) for index in range(max(cells, default=-1) + 1)], locate(first))
