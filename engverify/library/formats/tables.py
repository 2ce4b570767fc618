"""From rows as they are printed to a table with one header, in which each head holds its units."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engverify.library.content import Cell, UnreadableError
from engverify.library.formats.draft import MOST_CELLS, Draft, TableRow
from engverify.library.formats.vocabulary import words

_NUMERIC = re.compile(r"[-−+±<>≤≥~#$(]* ?\.?\d[-−–+±\d\s.,/:×x^%()eE]*(?:[^\W\d][\w./°-]{0,5})?")
_MOST_HEAD_ROWS = 4


def is_numeric(text: str) -> bool:
    """A number, range or fraction, perhaps with a short unit."""
    return bool(_NUMERIC.fullmatch(text[:60]))


def add_table(draft: Draft, rows: Sequence[TableRow], head_count: int = 1) -> None:
    """A cell that spans several columns or rows is given in each of them. With no head rows, the heads are empty."""
    heads = [row for row in rows[:head_count] if any(row.texts)]
    body = [row for row in rows[head_count:] if any(row.texts)]
    width = max((len(row.cells) for row in (*heads, *body)), default=0)
    if width * len(rows) > MOST_CELLS:
        raise UnreadableError(f"it has a table of over {MOST_CELLS:,} cells; divide it")
    if width < 2 or not body:
        for row in (*heads, *body):
            draft.add_paragraph(" ".join(dict.fromkeys(filter(None, row.texts))), row.place)
        return
    heads, body = [_padded(row, width) for row in heads], [_padded(row, width) for row in body]
    header = _merged(heads) if heads else TableRow([Cell("")] * width, body[0].place)
    while len(body) > 1 and (extended := _with_head_row(header, body[0])):
        header, body = extended, body[1:]
    draft.add_grid(header, list(_under_their_groups(_without_dittos(body))))


def count_heads(rows: Sequence[TableRow]) -> int:
    """For a table that does not mark its head: the first row, and more where a head spans the columns below it."""
    if not rows or _is_data(rows[0]):
        return 0
    count = 1
    while count < min(len(rows) - 1, _MOST_HEAD_ROWS) and _divides(rows[count - 1].texts, rows[count].texts):
        count += 1
    return count


def _is_data(row: TableRow) -> bool:
    """A name and its value, or nothing but numbers. A name and several numbers may be the head of a two-way table."""
    return len(row.cells) > 1 and all(map(is_numeric, row.texts[1:] if len(row.cells) == 2 else row.texts))


def _divides(above: Sequence[str], below: Sequence[str]) -> bool:
    pairs = zip(above, above[1:], below, below[1:], strict=False)
    is_merged = any(left and left == right and first != second for left, right, first, second in pairs)
    # CSV cannot merge cells, so a head over several columns is followed by empty ones.
    is_worded = all(text and not is_numeric(text) for text in below[1:])
    return is_merged or (is_worded and any(left and not right for left, right in pairwise(above)))


def _padded(row: TableRow, width: int) -> TableRow:
    return row if len(row.cells) == width else TableRow([*row.cells, *[Cell("")] * (width - len(row.cells))], row.place)


def _merged(heads: Sequence[TableRow]) -> TableRow:
    header = heads[0]
    for row in heads[1:]:
        header = TableRow([_joined(*pair) for pair in zip(header.cells, row.cells, strict=True)], header.place)
    return header


def _joined(above: Cell, below: Cell) -> Cell:
    if not above.text:
        return below
    if above.text == below.text or not below.text or above.text.endswith(" " + below.text):
        return above
    text = f"({below.text})" if is_unit(below.text) and below.text[0] != "(" and len(below.text) > 1 else below.text
    return Cell(f"{above.text.rstrip(',')} {text}", below.place)


def is_unit(text: str) -> bool:
    parts = [part for part in re.split(r"[\s()\[\]/·*.,]+|(?<=\w)-|\^-?\d|(?<=[a-z])[234²³]", text.lower()) if part]
    return bool(parts) and all(part in words("units") for part in parts)


def _with_head_row(header: TableRow, row: TableRow) -> TableRow | None:
    """The header with the row below it taken in, if that row gives units, or numbers or renames the columns."""
    first, *rest = row.texts
    filled = [text for text in rest if text]
    if _numbers_the_columns(row.texts) or (len(filled) > 2 and all(re.fullmatch(r"[a-z]\w*_\w+", t) for t in filled)):
        return header
    if not filled and len(first) > 2 and is_unit(first):
        units = ["", *[first] * len(rest)]
    elif first.lower() in words("units_labels"):
        units = ["", *rest]
    elif _are_units([first, *filled] if first else filled) and filled:
        units = row.texts
    else:
        return None
    return TableRow([_with_unit(head, unit) for head, unit in zip(header.cells, units, strict=True)], header.place)


def _are_units(texts: Sequence[str]) -> bool:
    """Single letters alone are more likely grades or classes."""
    return all(map(is_unit, texts)) and any(len(text) > 1 for text in texts)


def _numbers_the_columns(texts: Sequence[str]) -> bool:
    return all(text in (f"{number}.", f"({number})") for number, text in enumerate(texts, 1))


def _with_unit(head: Cell, unit: str) -> Cell:
    if unit in ("", "-") or head.text.endswith((f"({unit})", f"[{unit}]", f" {unit}")):
        return head
    return Cell(f"{head.text} {unit}" if unit[0] in "([" else f"{head.text} ({unit})", head.place)


def _without_dittos(rows: Sequence[TableRow]) -> list[TableRow]:
    result, dittos = list(rows[:1]), words("dittos")
    for row in rows[1:]:
        pairs = zip(result[-1].cells, row.cells, strict=True)
        cells = [
            Cell(above.text, cell.place) if cell.text.lstrip(". ").lower() in dittos else cell for above, cell in pairs
        ]
        result.append(TableRow(cells, row.place))
    return result


def _under_their_groups(rows: Sequence[TableRow]) -> Iterator[TableRow]:
    """Rows "Stick" and "Wheel" under "Aileron:" are told from those under "Elevator:" by taking its name.

    Nothing shows where the last group ends, so a name is given only where it is needed to tell rows apart.
    """
    labels = [row.cells[0].text.split(" (")[0] for row in rows]
    repeated = {label for label, count in Counter(labels).items() if count > 1}
    group = ""
    for row, label in zip(rows, labels, strict=True):
        first = row.cells[0]
        if _names_a_group(row):
            group = first.text.rstrip(":— ")
            yield TableRow([first, *[Cell("")] * (len(row.cells) - 1)], row.place)
        elif group and label in repeated:
            yield TableRow([Cell(f"{group}: {first.text}", first.place), *row.cells[1:]], row.place)
        else:
            yield row


def _names_a_group(row: TableRow) -> bool:
    first, *rest = row.texts
    return bool(first) and not is_numeric(first) and (not any(rest) or set(rest) == {first})
