"""CSV and its relatives, with commas, semicolons or tabs."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Sequence

from engverify.library.content import Cell, Place, UnreadableError
from engverify.library.formats.characters import tidy
from engverify.library.formats.decoding import text_lines
from engverify.library.formats.draft import MOST_CELLS, Draft, TableRow
from engverify.library.formats.sheets import add_rows, plain_numbers

_SAMPLE_LINES = 50


def read_delimited(data: bytes) -> Draft:
    lines = text_lines(data)
    delimiter = max(",;\t|", key=lambda candidate: _regularity(lines, candidate))
    if data.count(delimiter.encode()) > MOST_CELLS:
        raise UnreadableError(f"it has over {MOST_CELLS:,} cells; divide it")
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    records: list[tuple[int, list[str]]] = []
    first = 0
    try:
        for record in reader:
            records.append((first, [tidy(text) for text in record]))
            first = reader.line_num
    except csv.Error:
        raise UnreadableError(f"it is not valid CSV (line {first + 1}); check its quotation marks") from None
    draft = Draft(title_lines=[record[0] for _, record in records[:1] if len(set(record) - {""}) == 1])
    plain = plain_numbers(text for _, record in records for text in record)
    rows = [TableRow([Cell(plain(text)) for text in record], Place(at + 1, quote=lines[at])) for at, record in records]
    add_rows(draft, rows)
    return draft


def _regularity(lines: Sequence[str], delimiter: str) -> int:
    """How many of the first lines have the same number of them."""
    counts = Counter(re.sub(r'"[^"]*"', "", line).count(delimiter) for line in lines[:_SAMPLE_LINES])
    return max((times for count, times in counts.items() if count), default=0)
