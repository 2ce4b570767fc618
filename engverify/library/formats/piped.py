"""Tables drawn with | between their cells, in Markdown or plain text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engverify.library.content import Cell, Place
from engverify.library.formats.characters import tidy
from engverify.library.formats.draft import TableRow
from engverify.reading.cases.markup import RESERVED, plain

_BIT_DIAGRAM = "+-+-+"


@dataclass(frozen=True, slots=True)
class FoundTable:
    lines: range
    """Indexes into the file's lines."""
    rows: Sequence[TableRow]
    head_count: int


def piped_tables(lines: Sequence[str]) -> Iterator[FoundTable]:
    start = 0
    for index, line in enumerate((*lines, "")):
        if "|" not in line and not ("+" in line and _is_rule(line)):
            if index - start > 2 and (table := _table(lines, range(start, index))):
                yield table
            start = index + 1


def _is_rule(line: str) -> bool:
    return not line.strip(" \t>|+-=:") and ("-" in line or "=" in line)


def _table(lines: Sequence[str], extent: range) -> FoundTable | None:
    filled = [index for index in extent if not _is_rule(lines[index])]
    rule = next((index for index in extent if filled and index > filled[0] and _is_rule(lines[index])), None)
    if rule is None or rule > filled[-1] or _BIT_DIAGRAM in lines[rule]:
        return None
    is_boxed = "+" in lines[rule]
    first = filled[0] if is_boxed else rule - 1
    rows = [_row(lines[index], index) for index in filled if index >= first]
    return FoundTable(range(extent.start if is_boxed else first, extent.stop), rows, rule - first)


def _row(line: str, index: int) -> TableRow:
    inner = RESERVED.sub("\ufffd", line).strip(" \t>").removeprefix("|").removesuffix("|")
    cells = [Cell(tidy(plain(text.strip()))) for text in re.split(r"(?<!\\)\|", inner)]
    return TableRow(cells, Place(index + 1, quote=line))
