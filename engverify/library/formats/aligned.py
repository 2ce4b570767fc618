"""Tables that only white space marks out, on a PDF page or in plain text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engverify.library.formats.tables import is_numeric

_FEWEST_ROWS = 3
_MOST_COLUMNS = 40
_MOST_HEAD_LINES = 5
_MARKER = re.compile(r"[^\w\s]|o|\(?\w{1,4}\)|[a-zA-Z]\.|\d{1,2}\.")
_LONGEST_HEAD = 60


class Piece(NamedTuple):
    left: float
    right: float
    text: str


Span = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Aligned:
    lines: range
    head: list[str]
    """Empty if there is none."""
    rows: list[tuple[int, list[str]]]
    """Each with the index of its first line."""


def aligned_tables(lines: Sequence[Sequence[Piece]]) -> Iterator[Aligned]:
    """Each line is given as the pieces that wide gaps divide it into. An empty line ends a table."""
    index = floor = 0
    while index < len(lines):
        if not _is_data(lines[index]):
            index += 1
            continue
        end, columns = _body(lines, index)
        index -= index > floor and len(lines[index - 1]) == 1 and _is_group_name(lines, index - 1)
        start = _head_start(lines, index, floor, columns)
        data_count = sum(map(_is_data, lines[index:end]))
        if data_count + (start < index) >= _FEWEST_ROWS and (start < index or len(columns) > 2):
            yield Aligned(range(start, end), _head(lines[start:index], columns), _rows(lines, index, end, columns))
            floor = end
        index = end


def _is_group_name(lines: Sequence[Sequence[Piece]], index: int) -> bool:
    """Such as "Aileron:", between the head and the first row."""
    return lines[index][0].text.endswith(":") and index > 0 and len(lines[index - 1]) > 1


def _is_data(line: Sequence[Piece]) -> bool:
    if not 1 < len(line) <= _MOST_COLUMNS or _MARKER.fullmatch(line[0].text):
        return False
    if any("=" in p.text or ". . ." in p.text for p in line):
        return False
    return any(is_numeric(piece.text) for piece in line[1:]) or (is_numeric(line[0].text) and len(line) > 2)


def _body(lines: Sequence[Sequence[Piece]], first: int) -> tuple[int, list[Span]]:
    """Goes on while the lines keep the gaps between the columns open."""
    columns = [(piece.left, piece.right) for piece in lines[first]]
    end, kept = first + 1, columns
    for index in range(first + 1, len(lines)):
        line = lines[index]
        widened = _widened(columns, line) if len(line) <= _MOST_COLUMNS else None
        if not line or widened is None or index - end > 2:
            break
        columns = widened
        if _is_data(line) or (len(line) == len(columns) and index == end):
            end, kept = index + 1, columns
    return end, kept


def _widened(columns: Sequence[Span], line: Sequence[Piece]) -> list[Span] | None:
    result = list(columns)
    for piece in line:
        touched = _touched(result, piece)
        if len(touched) > 1:
            return None
        if touched:
            left, right = result[touched[0]]
            result[touched[0]] = (min(left, piece.left), max(right, piece.right))
        else:
            result = sorted([*result, (piece.left, piece.right)])
    return result if len(result) <= _MOST_COLUMNS else None


def _touched(columns: Sequence[Span], piece: Piece) -> list[int]:
    return [index for index, (left, right) in enumerate(columns) if piece.left < right and left < piece.right]


def _nearest(columns: Sequence[Span], piece: Piece) -> list[int]:
    def distance(index: int) -> float:
        return max(columns[index][0] - piece.right, piece.left - columns[index][1])

    return _touched(columns, piece) or [min(range(len(columns)), key=distance)]


def _head_start(lines: Sequence[Sequence[Piece]], first: int, floor: int, columns: Sequence[Span]) -> int:
    start = first
    while start > max(floor, first - _MOST_HEAD_LINES) and _is_head(lines[start - 1], columns):
        start -= 1
    while start < first and _is_above_the_table(lines, start, columns):
        start += 1
    return start if any(len(line) > 1 for line in lines[start:first]) else first


def _is_above_the_table(lines: Sequence[Sequence[Piece]], index: int, columns: Sequence[Span]) -> bool:
    """The short last line of a paragraph, or the second line of a caption in capitals."""
    line = [piece for piece in lines[index] if len(piece.text) > 1]
    if len(line) == 1 and _nearest(columns, line[0]) == [0]:
        return True
    with_above = " ".join(piece.text for piece in (*lines[index - 1], *line)) if index else ""
    return with_above.startswith("TABLE") and with_above.isupper() and len(line) < len(columns)


def _is_head(line: Sequence[Piece], columns: Sequence[Span]) -> bool:
    if not line or any(len(piece.text) > _LONGEST_HEAD for piece in line) or re.match(r"(?i)table\b", line[0].text):
        return False
    return len(line) > 1 or len(_touched(columns, line[0])) == 1


def _head(lines: Sequence[Sequence[Piece]], columns: Sequence[Span]) -> list[str]:
    cells = [_cells(line, columns) for line in lines]
    return [" ".join(filter(None, column)) for column in zip(*cells, strict=True)]


def _cells(line: Sequence[Piece], columns: Sequence[Span]) -> list[str]:
    cells = [""] * len(columns)
    for piece in line:
        for index in _nearest(columns, piece):
            cells[index] = f"{cells[index]} {piece.text}".strip()
    return cells


def _rows(
    lines: Sequence[Sequence[Piece]], first: int, end: int, columns: Sequence[Span]
) -> list[tuple[int, list[str]]]:
    rows: list[tuple[int, list[str]]] = []
    for index in range(first, end):
        cells = _cells(lines[index], columns)
        is_wrapped = not _is_data(lines[index]) and not any(map(is_numeric, cells)) and not cells[0][:1].isupper()
        if rows and is_wrapped and len(lines[index]) < len(columns):
            rows[-1][1][:] = [f"{above} {below}".strip() for above, below in zip(rows[-1][1], cells, strict=True)]
        else:
            rows.append((index, cells))
    return rows
