"""Tables in plain text that has one cell a line, as XML and HTML leave when their tags are stripped."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from engverify.library.content import Cell
from engverify.library.formats.tables import is_numeric, is_unit

_LONGEST_CELL = 700
_MOST_COLUMNS = 16
_MOST_ROW_LINES = 80

Group = list[int]
"""The indexes of one row's lines. A blank line among them is an empty cell, or a leftover of the markup."""


@dataclass(frozen=True, slots=True)
class Stacked:
    lines: range
    width: int
    head: Group
    rows: list[Group]
    """A row whose cells cannot be told apart has another length than `width`."""


def stacked_tables(lines: Sequence[str]) -> Iterator[Stacked]:
    """Where two overlap, the earlier one is the likelier."""
    for groups in (*_indented_runs(lines), *_flush_runs(lines)):
        filled = [[index for index in group if lines[index].strip()] for group in groups]
        width = _width(groups[1:], filled[1:])
        if filled[0] and 1 < width <= _MOST_COLUMNS and _has_data(lines, groups[1:], filled[1:], width):
            head, *rows = (
                g if len(g) == width != len(own) else own for g, own in zip(groups, filled, strict=True) if own
            )
            yield Stacked(range(groups[0][0], groups[-1][-1] + 1), width, head, rows)


def _indented_runs(lines: Sequence[str]) -> Iterator[list[Group]]:
    """A row's cells are indented between two blank lines, which keep the indent of its tags. Deepest first."""
    indents = [len(line) - len(line.lstrip()) for line in lines]
    runs: dict[int, list[list[range]]] = defaultdict(list)
    for index, indent in enumerate(indents):
        if indent and not lines[index].strip() and (row := _row_after(lines, indents, index)):
            found = runs[indent]
            if found and _are_adjacent(lines, indents, found[-1][-1], row):
                found[-1].append(row)
            else:
                found.append([row])
    for indent in sorted(runs, reverse=True):
        yield from ([_cell_lines(lines, indents, row) for row in run] for run in runs[indent] if len(run) > 2)


def _row_after(lines: Sequence[str], indents: Sequence[int], opener: int) -> range:
    for index in range(opener + 1, min(len(lines), opener + _MOST_ROW_LINES)):
        if len(lines[index]) > _LONGEST_CELL:
            break
        if indents[index] <= indents[opener] and lines[index]:
            return range(opener + 1, index if indents[index] == len(lines[index]) == indents[opener] else 0)
    return range(0)


def _are_adjacent(lines: Sequence[str], indents: Sequence[int], above: range, row: range) -> bool:
    between = range(above.stop, row.start)
    return len(between) < 8 and all(
        not lines[at] or indents[at] == len(lines[at]) == indents[above.stop] for at in between
    )


def _cell_lines(lines: Sequence[str], indents: Sequence[int], row: range) -> Group:
    """A cell that starts with markup of its own is indented further, between two more blank lines."""
    depth = min((indents[index] for index in row if lines[index]), default=0)
    wrappers = {index + step for index in row if indents[index] > depth for step in (-1, 1)}
    return [index for index in row if lines[index].strip() or (lines[index] and index not in wrappers)]


def _flush_runs(lines: Sequence[str]) -> Iterator[list[Group]]:
    """Without indents, only rows of the same length between empty lines show a table."""
    groups = [
        list(run) for is_text, run in groupby(range(len(lines)), key=lambda at: bool(lines[at].strip())) if is_text
    ]
    for length, run in groupby(groups, key=lambda group: len(group) * all(len(lines[at]) < 60 for at in group)):
        if length > 1 and len(rows := list(run)) > 2:
            yield rows


def _width(groups: Sequence[Group], filled: Sequence[Group]) -> int:
    """The number of cells that most rows have, with their blank lines or without."""
    fits = Counter(n for group, own in zip(groups, filled, strict=True) if len(own) > 1 for n in {len(group), len(own)})
    return max({len(own) for own in filled}, key=lambda count: (fits[count], count), default=0)


def _has_data(lines: Sequence[str], groups: Sequence[Group], filled: Sequence[Group], width: int) -> bool:
    rows = [(group, own) for group, own in zip(groups, filled, strict=True) if len(own) > 1]
    fitting = [own for group, own in rows if width in (len(group), len(own))]
    with_values = [own for own in fitting if any(starts_with_a_value(lines[index].strip()) for index in own)]
    return len(fitting) >= len(rows) / 2 and len(with_values) >= max(2, len(fitting) / 3)


def starts_with_a_value(text: str) -> bool:
    return is_numeric(text.partition(" ")[0])


def heads_of(listed: Sequence[Cell], width: int) -> Sequence[Cell]:
    """Heads that span columns are listed among the others. They are left so where nothing shows which they are."""
    if len(listed) == width - 1 > 1:
        return [Cell(""), *listed]
    listed = _unwrapped(listed) if len(listed) > width else listed
    if len(listed) <= width or width < 3:
        return listed
    for spanning in (_before_repeats(listed), {1, *_before_repeats(listed)}, _spans_the_rest(listed)):
        if len(listed) - len(spanning) == width:
            return list(_under(listed, spanning))
    return listed


def _unwrapped(listed: Sequence[Cell]) -> list[Cell]:
    heads = list(listed[:1])
    for cell in listed[1:]:
        if re.match(r"[a-z]{4}|\(\w\w", cell.text) and not is_unit(cell.text.partition("(")[0]):
            heads[-1] = Cell(f"{heads[-1].text} {cell.text}", heads[-1].place)
        else:
            heads.append(cell)
    return heads


def _before_repeats(listed: Sequence[Cell]) -> set[int]:
    """The 1 and 4 of "Voltage, To ground, m, ft, To phase, m, ft"."""
    counts = Counter(cell.text for cell in listed)
    return {
        at for at, (cell, after) in enumerate(pairwise(listed)) if at and counts[cell.text] == 1 < counts[after.text]
    }


def _spans_the_rest(listed: Sequence[Cell]) -> set[int]:
    _, over, *under = listed
    return {1} if len(under) == 2 or all(len(cell.text) < len(over.text) for cell in under) else set()


def _under(listed: Sequence[Cell], spanning: set[int]) -> Iterator[Cell]:
    outer = listed[1].text if {1, 2} <= spanning else ""
    over = ""
    for position, cell in enumerate(listed):
        if position in spanning:
            over = f"{outer} {cell.text}"
        elif position == len(listed) - 1 > 3 and re.match(r"[A-Z]\w+ \w.*\(", cell.text) and "(" not in listed[-2].text:
            yield cell  # It names its own quantity and unit.
        else:
            yield Cell(f"{over} {cell.text}".strip(), cell.place)
