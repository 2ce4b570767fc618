"""Rows of a spreadsheet or CSV file, in which titles, notes and several tables may follow one another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from engverify.library.formats.draft import Draft, TableRow
from engverify.library.formats.tables import add_table, count_heads, is_numeric


def add_rows(draft: Draft, rows: Sequence[TableRow]) -> None:
    for block in _blocks(rows):
        wide = [index for index, row in enumerate(block) if not _is_remark(row)]
        first, stop = (wide[0], wide[-1] + 1) if wide else (len(block), len(block))
        table = _without_empty_columns(block[first:stop])
        add_table(draft, block[:first], first)
        add_table(draft, table, count_heads(table))
        add_table(draft, block[stop:], len(block) - stop)


def _is_remark(row: TableRow) -> bool:
    """One text alone, or merged across the columns."""
    filled = [text for text in row.texts if text]
    return len(set(filled)) == 1 and (len(filled) == 1 or not (is_numeric(filled[0]) or _is_inset(row)))


def _is_inset(row: TableRow) -> bool:
    return not row.cells[0].text


def _blocks(rows: Sequence[TableRow]) -> Iterator[list[TableRow]]:
    """An empty row ends a table, unless more of its data follows."""
    block: list[TableRow] = []
    after_gap = False
    for row in rows:
        if not any(row.texts):
            after_gap = True
            continue
        if after_gap and block and not _carries_on(block[-1], row):
            yield block
            block = []
        block.append(row)
        after_gap = False
    yield block


def _carries_on(above: TableRow, row: TableRow) -> bool:
    kinds = [[(bool(text), is_numeric(text)) for text in each.texts] for each in (above, row)]
    return kinds[0] == kinds[1] and any(numeric for _, numeric in kinds[0])


def _without_empty_columns(rows: Sequence[TableRow]) -> list[TableRow]:
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell.text})
    return [TableRow([row.cells[column] for column in used if column < len(row.cells)], row.place) for row in rows]
