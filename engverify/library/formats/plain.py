"""Plain text: wrapped or one paragraph a line, perhaps in pages, with tables laid out in several ways."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engverify.library.content import Cell, Place
from engverify.library.formats.aligned import Piece, aligned_tables
from engverify.library.formats.characters import tidy, typed, with_mixed_numbers
from engverify.library.formats.decoding import text_lines
from engverify.library.formats.draft import Draft, TableRow
from engverify.library.formats.piped import FoundTable, piped_tables
from engverify.library.formats.stacked import Stacked, heads_of, stacked_tables, starts_with_a_value
from engverify.library.formats.tables import add_table

_UNWRAPPED_LINE = 200
_PIECE = re.compile(r"\S+(?: \S+)*")
# The term of a list of definitions: "Payload Length      16-bit unsigned integer."
_TERM = re.compile(r"^( +[A-Za-z]+(?: [A-Za-z]+){0,3}) {3,}(?=\w\S* \S+ \S)")
_NUMBER_ALONE = re.compile(r"§ ?\d+(?:\.\d+)+[a-z]?")
_PICTURE_NAME = re.compile(r"[A-Z]{2}\d\d[A-Z]{2}\d\d\.\d{3}|\S+\.(?:eps|png|jpe?g|gif|tiff?)")


def read_plain(data: bytes) -> Draft:
    raw = text_lines(data)
    text = _Text(raw)
    draft = Draft(title_lines=[line.strip() for line in raw[:60]])
    tables = {table.lines.start: table for table in text.tables()}
    index = 0
    while index < len(raw):
        if table := tables.get(index):
            add_table(draft, table.rows, table.head_count)
            index = table.lines.stop
        else:
            index += text.add_line(draft, index)
    return draft


class _Text:
    def __init__(self, raw: Sequence[str]) -> None:
        self._raw = raw
        self._skipped, self._printed = _page_breaks(raw)
        filled = [len(line) for line in raw if line.strip()]
        self._is_unwrapped = sum(length > _UNWRAPPED_LINE for length in filled) > len(filled) / 20

    def _place(self, index: int, clean: str = "") -> Place:
        line = self._raw[index]
        return Place(index + 1, 0, self._printed.get(index, ""), "" if clean and clean in line else line.strip())

    def _clean(self, index: int) -> str:
        line = _with_fractions(typed(self._raw[index]).replace("\f", "").rstrip())
        return line.lstrip() if self._is_unwrapped else line

    def add_line(self, draft: Draft, index: int) -> int:
        """Returns how many lines it took."""
        if index in self._skipped:
            return 1
        line = self._clean(index)
        if not line:
            draft.end_paragraph()
        elif "+" in line and not line.strip("+-| "):
            pass  # The frame of a diagram.
        elif _PICTURE_NAME.fullmatch(line.lstrip()):
            draft.add_picture(Place(index + 1))
        elif _NUMBER_ALONE.fullmatch(line.lstrip()) and self._is_title(index + 1):
            draft.add_paragraph(f"{line} {self._clean(index + 1).strip()}", self._place(index))
            return 2
        elif self._is_unwrapped:
            draft.add_paragraph(line, self._place(index, line))
        else:
            self._add_wrapped(draft, line, index)
        return 1

    def _add_wrapped(self, draft: Draft, line: str, index: int) -> None:
        above = draft.lines[-1] if draft.lines else ""
        if not above:
            line = _TERM.sub(r"\1: ", line)
        elif re.search(r"[a-z]-$", above) and (tail := re.match(r"\s*([a-z]\S*) (?=\S)", line)):
            draft.places[-1] = replace(draft.places[-1], quote=draft.places[-1].quote or above)
            draft.lines[-1], line = above + tail[1], line[tail.end() :]
        draft.add(line, self._place(index, line))

    def _is_title(self, index: int) -> bool:
        title = "".join(self._raw[index : index + 1]).strip()
        return bool(re.match(r"[A-Z\[]", title)) and (self._is_unwrapped or len(title) < 60)

    def tables(self) -> list[FoundTable]:
        found: list[FoundTable] = []
        taken: set[int] = set()
        stacked = (self._from_stacked(table) for table in stacked_tables(self._raw))
        for table in (*piped_tables(self._raw), *self._aligned(), *stacked):
            if taken.isdisjoint(table.lines):
                found.append(table)
                taken.update(table.lines)
        return found

    def _aligned(self) -> Iterator[FoundTable]:
        kept = [index for index, line in enumerate(self._raw) if not re.fullmatch(r"\s*[-=_]{3}[-=_ +]*", line)]
        for table in aligned_tables([_pieces(self._raw[index]) for index in kept]):
            lines = [*([(table.lines.start, table.head)] if table.head else []), *table.rows]
            rows = [
                TableRow([Cell(_with_fractions(tidy(text))) for text in cells], self._place(kept[at]))
                for at, cells in lines
            ]
            yield FoundTable(range(kept[table.lines.start], kept[table.lines[-1]] + 1), rows, int(bool(table.head)))

    def _from_stacked(self, table: Stacked) -> FoundTable:
        head = [self._cell(index) for index in table.head]
        rows = [heads_of(head, table.width), *([self._cell(index) for index in row] for row in table.rows)]
        width = table.width
        if (width, len(rows[0])) == (2, 3):  # The last column is mostly empty.
            width, rows = 3, [[*row, Cell("")] if len(row) == 2 else row for row in rows]
        firsts = [self._place(row[0]) for row in (table.head, *table.rows)]
        has_head = width > 2 or not starts_with_a_value(head[-1].text)
        return FoundTable(
            table.lines, [_fitted(*pair, width) for pair in zip(rows, firsts, strict=True)], int(has_head)
        )

    def _cell(self, index: int) -> Cell:
        text = self._clean(index).strip()
        return Cell(text, self._place(index) if text else None)


def _with_fractions(text: str) -> str:
    return with_mixed_numbers(text) if "/" in text and "=" not in text else text


def _fitted(cells: Sequence[Cell], place: Place, width: int) -> TableRow:
    """Cells that cannot be put in their columns are kept together in the first."""
    if len(cells) != width:
        cells = [Cell("; ".join(cell.text for cell in cells), place), *[Cell("")] * (width - 1)]
    return TableRow(cells, place)


def _pieces(line: str) -> list[Piece]:
    if "  " not in line.strip() and "\t" not in line:
        return [Piece(len(line) - len(line.lstrip()), len(line), line.strip())] if line.strip() else []
    return [Piece(*match.span(), match[0]) for match in _PIECE.finditer(line.expandtabs())]


def _page_breaks(lines: Sequence[str]) -> tuple[set[int], dict[int, str]]:
    """The running feet and heads round each form feed, and the printed number of each line's page."""
    feeds = [index for index, line in enumerate(lines) if "\f" in line]
    edges = [(_filled(lines, feed - 1, -1), _filled(lines, feed, 1)) for feed in feeds]
    seen = Counter(re.sub(r"[\d\s]+", "", lines[index]) for pair in edges for index in pair)
    running = {i for pair in edges for i in pair if seen[re.sub(r"[\d\s]+", "", lines[i])] > max(1, len(feeds) / 3)}
    skipped, printed, top = set(running), dict[int, str](), 0
    for feed, (foot, head) in zip(feeds, edges, strict=True):
        if foot in running and (number := re.search(r"(\d+)\W*$", lines[foot])):
            printed |= dict.fromkeys(range(top, feed), number[1])
        last = _filled(lines, foot - 1, -1) if foot in running else foot
        first = _filled(lines, head + 1, 1) if head in running else head
        if not lines[last].rstrip().endswith((".", ":")) and lines[first].strip()[:1].islower():
            skipped.update(range(last + 1, first))  # The paragraph carries on.
        top = feed
    return skipped, printed


def _filled(lines: Sequence[str], index: int, step: int) -> int:
    """The nearest line with text, going one way."""
    for _ in range(80):
        if not 0 < index < len(lines) - 1 or lines[index].strip():
            break
        index += step
    return max(0, min(index, len(lines) - 1))
