"""Excel workbooks. Values are those that Excel last saved: no formula or macro is run."""

from __future__ import annotations

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import get_column_letter, range_boundaries

from engverify.library.content import Cell, Place, UnreadableError
from engverify.library.formats.archives import checked_archive
from engverify.library.formats.characters import tidy
from engverify.library.formats.draft import MOST_CELLS, MOST_COLUMNS, Draft, TableRow
from engverify.library.formats.sheets import add_rows, plain_numbers

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNSAVED = re.compile(rb'<c r="([A-Z]+\d+)"[^<>]*><f[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')
_UNIT_IN_FORMAT = re.compile(r'[0#]\\? ?"([^"]{1,12})"$')
_TOO_LARGE = f"it has over {MOST_CELLS:,} cells; divide it"

Cells = dict[tuple[int, int], Cell]
"""By row and column."""


def read_workbook(data: bytes) -> Draft:
    with checked_archive(data, "Excel"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles and extensions that hold no values.
        reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        reader.read()
        draft = Draft(names=[reader.wb.properties.title or ""], title_lines=[])
        parts = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
        for sheet in reader.wb.worksheets:
            if sheet.sheet_state == "visible":
                _add_sheet(draft, sheet, reader.archive.read(parts[sheet.title]))
    return draft


def _add_sheet(draft: Draft, sheet: Any, xml: bytes) -> None:
    cells = dict(_cells(sheet))
    for reference in _UNSAVED.findall(xml):
        column, row, _, _ = _corners(reference)
        cells[row, column] = Cell("(not calculated)", Place(row, sheet=sheet.title, cell=reference.decode()))
    if cells:
        _spread_merged(cells, _MERGED.findall(xml))
        draft.add_paragraph(sheet.title, Place(1, sheet=sheet.title), heading=1)
        add_rows(draft, list(_rows(cells, sheet.title)))


def _corners(reference: bytes) -> tuple[int, ...]:
    return tuple(edge or 1 for edge in range_boundaries(reference.decode()))


def _cells(sheet: Any) -> Iterator[tuple[tuple[int, int], Cell]]:
    sheet.reset_dimensions()  # The size that a file declares may be wrong.
    count = 0
    shown: list[tuple[Any, str]] = []
    for row in sheet.iter_rows():
        count += len(row) or 1
        if count > MOST_CELLS:
            raise UnreadableError(_TOO_LARGE)
        shown += ((cell, _shown(cell.value, cell.number_format or "")) for cell in row if cell.value is not None)
    plain = plain_numbers(text for cell, text in shown if isinstance(cell.value, str))
    for cell, text in shown:
        if text:
            place = Place(cell.row, sheet=sheet.title, cell=f"{get_column_letter(cell.column)}{cell.row}")
            yield (cell.row, cell.column), Cell(plain(text) if isinstance(cell.value, str) else text, place)


def _shown(value: object, number_format: str) -> str:
    """A number keeps its digits, and takes the percent sign or the unit that its format shows."""
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return tidy(str(value))
    if "%" in re.sub(r'"[^"]*"|\\.', "", number_format):
        return f"{value * 100:.12g}%"
    unit = _UNIT_IN_FORMAT.search(number_format.split(";")[0])
    return f"{value:.15g} {unit[1].strip()}" if unit else f"{value:.15g}"


def _spread_merged(cells: Cells, merged: list[bytes]) -> None:
    last_row, last_column = (max(position[axis] for position in cells) for axis in (0, 1))
    count = len(cells)
    for reference in merged:
        left, top, right, bottom = _corners(reference)
        rows, columns = range(top, min(bottom, last_row) + 1), range(left, min(right, last_column) + 1)
        count += len(rows) * len(columns)
        if count > MOST_CELLS:
            raise UnreadableError(_TOO_LARGE)
        if cell := cells.get((top, left)):
            cells.update({(row, column): cell for row in rows for column in columns})


def _rows(cells: Cells, sheet: str) -> Iterator[TableRow]:
    rows, columns = (sorted({position[axis] for position in cells}) for axis in (0, 1))
    if len(columns) > MOST_COLUMNS or len(rows) * len(columns) > MOST_CELLS:
        raise UnreadableError(_TOO_LARGE)
    for above, row in zip([0, *rows], rows, strict=False):
        if row > above + 1:
            yield TableRow([], Place(row - 1, sheet=sheet))
        first = next(column for column in columns if (row, column) in cells)
        place = Place(row, sheet=sheet, cell=f"{get_column_letter(first)}{row}")
        yield TableRow([cells.get((row, column), Cell("")) for column in columns], place)
