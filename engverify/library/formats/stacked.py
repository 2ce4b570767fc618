"""Tables in plain text that has one cell a line, with the rows set apart by blank lines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engverify.library.formats.tables import is_numeric

_LONGEST_CELL = 400
_SHORT_CELL = 60

Group = list[int]
"""The indexes of one row's lines. A blank line among them is an empty cell, or a leftover of the markup."""


@dataclass(frozen=True, slots=True)
class Stacked:
    lines: range
    head: list[int | None]
    rows: list[list[int | None]]
    """The line of each cell. A row that does not fit the columns is given whole, with another length."""


def stacked_tables(lines: Sequence[str]) -> Iterator[Stacked]:
    for groups in _runs_of_groups(lines):
        filled = [[index for index in group if lines[index].strip()] for group in groups]
        width = _width(groups[1:], filled[1:])
        if len(groups) > 2 and width > 1 and _has_data(lines, filled[1:], width):
            rows = [_cells(lines, group, own, width) for group, own in zip(groups[1:], filled[1:], strict=True)]
            head = _cells(lines, groups[0], filled[0], width)
            yield Stacked(range(filled[0][0], filled[-1][-1] + 1), head, rows)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _runs_of_groups(lines: Sequence[str]) -> Iterator[list[Group]]:
    """Groups at one indent, with only less indented blank lines between them."""
    groups: list[Group] = []
    indent, is_open = 0, False
    for index, line in enumerate(lines):
        own, text = _indent(line), line.strip()
        if not text:
            is_open = is_open and bool(indent) and own >= indent
            starts_row = bool(groups) and not is_open and 0 < indent <= own
        else:
            starts_row = not is_open
            is_inset = own > indent and is_open and len(groups) > 1 and not lines[index - 1].strip()
            if groups and (
                (own != indent and not is_inset) or len(text) > _LONGEST_CELL or _ends(lines, groups, index)
            ):
                yield groups
                groups, starts_row = [], True
            indent = indent if groups else own
        if starts_row:
            groups.append([])
        if starts_row or is_open:
            groups[-1].append(index)
            is_open = True
    yield groups


def _ends(lines: Sequence[str], groups: list[Group], index: int) -> bool:
    """Without indents, a line on its own is the caption before a table or the text after it."""
    is_alone = len(groups[-1]) == 1 or not "".join(lines[index + 1 : index + 2]).strip()
    return not _indent(lines[index]) and not lines[index - 1].strip() and is_alone


def _width(groups: Sequence[Group], filled: Sequence[Group]) -> int:
    counts = Counter(len(own) for own in filled if len(own) > 1)
    usual = max(counts, key=lambda count: (counts[count], count), default=0)
    whole = Counter(len(group) for group in groups)
    # Where every row has an empty cell, the blank lines count.
    return next(
        (count for count in sorted(counts, reverse=True) if whole[count] >= whole[usual] and count >= usual), usual
    )


def _has_data(lines: Sequence[str], filled: Sequence[Group], width: int) -> bool:
    rows = [[lines[index].strip() for index in own] for own in filled if 1 < len(own) <= width]
    short = [row for row in rows if min(map(len, row)) <= _SHORT_CELL and any(c.isdigit() for c in "".join(row))]
    return len(short) >= max(2, len(filled) / 3) and any(
        is_numeric(text.split(" (")[0]) for row in short for text in row
    )


def _cells(lines: Sequence[str], group: Group, filled: Group, width: int) -> list[int | None]:
    if len(filled) != width and len(group) == width:
        return [index if lines[index].strip() else None for index in group]
    return list(filled)
