"""Rows of a spreadsheet or CSV file, in which titles, notes and several tables may follow one another."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from engverify.library.formats.draft import Draft, TableRow
from engverify.library.formats.tables import add_table, count_heads, is_numeric

_TYPED_NUMBER = re.compile(r"(-?(?:\d{1,3}(?:([ .'’])\d{3}(?:\2\d{3})*)|\d+))([.,]\d+)?( ?[^\d\s.,][^\s]{0,8})?")
# 1,500 could be either, so it decides nothing.
_DECIMAL_COMMA = re.compile(r"-?(?:\d+,(?:\d{1,2}|\d{4,})|0,\d+|\d{1,3}(?:[ .]\d{3})+,\d+)(?: ?[^\d\s.,]\S{0,8})?")
_DECIMAL_POINT = re.compile(r"-?(?:[\d,]*\.(?:\d{1,2}|\d{4,})|0\.\d+)")


def plain_numbers(texts: Iterable[str]) -> Callable[[str], str]:
    """What turns a sheet's typed numbers, such as "7 850" and "1.234,5", into plain ones. All its cells decide."""
    distinct = set(texts)
    commas, points = (sum(map(bool, map(mark.fullmatch, distinct))) for mark in (_DECIMAL_COMMA, _DECIMAL_POINT))
    has_decimal_commas = commas > points

    def plain(text: str) -> str:
        number = _TYPED_NUMBER.fullmatch(text)
        if not number:
            return text
        whole, grouping, fraction, unit = number.groups("")
        is_grouped_by_points = grouping == "." and has_decimal_commas and not whole.lstrip("-").startswith("0")
        if (grouping == "." and not is_grouped_by_points) or (fraction.startswith(",") and not has_decimal_commas):
            return text
        return whole.replace(grouping, "") + fraction.replace(",", ".") + unit

    return plain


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
