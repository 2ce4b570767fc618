"""Plain text: wrapped or one paragraph a line, perhaps in pages, with tables laid out in several ways."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from engverify.library.content import Cell, Place
from engverify.library.formats.aligned import Piece, aligned_tables
from engverify.library.formats.characters import tidy, typed
from engverify.library.formats.decoding import text_lines
from engverify.library.formats.draft import Draft, TableRow
from engverify.library.formats.piped import FoundTable, piped_tables
from engverify.library.formats.stacked import Stacked, stacked_tables
from engverify.library.formats.tables import add_table

_UNWRAPPED_LINE = 200
_PIECE = re.compile(r"\S+(?: \S+)*")
_NUMBER_ALONE = re.compile(r"§ ?\d+(?:\.\d+)+[a-z]?")
_PICTURE_NAME = re.compile(r"[A-Z]{2}\d\d[A-Z]{2}\d\d\.\d{3}|\S+\.(?:eps|png|jpe?g|gif|tiff?)")
# 1½ with its markup stripped. No table or length is written as eleven halves.
_RUN_TOGETHER = re.compile(r"(?<![\w/.,-])([1-9]\d?)([1357]/[248]|[1-9]/16|[12]/3)(?![\d/])")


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
        line = typed(self._raw[index]).replace("\f", "").rstrip()
        if "/" in line and "=" not in line:
            line = _RUN_TOGETHER.sub(_mixed_number, line)
        return line.lstrip() if self._is_unwrapped else line

    def add_line(self, draft: Draft, index: int) -> int:
        """Returns how many lines it took."""
        if index in self._skipped:
            return 1
        line = self._clean(index)
        if not line:
            draft.end_paragraph()
        elif _PICTURE_NAME.fullmatch(line.lstrip()):
            draft.add_picture(Place(index + 1))
        elif _NUMBER_ALONE.fullmatch(line.lstrip()) and self._is_title(index + 1):
            draft.add_paragraph(f"{line} {self._clean(index + 1).strip()}", self._place(index))
            return 2
        elif self._is_unwrapped:
            draft.add_paragraph(line, self._place(index, line))
        else:
            draft.add(line, self._place(index, line))
        return 1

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
            rows = [TableRow([Cell(tidy(text)) for text in cells], self._place(kept[at])) for at, cells in lines]
            yield FoundTable(range(kept[table.lines.start], kept[table.lines[-1]] + 1), rows, int(bool(table.head)))

    def _from_stacked(self, table: Stacked) -> FoundTable:
        width = Counter(len(row) for row in table.rows if len(row) > 1).most_common(1)[0][0]
        rows = [self._row(row, width) for row in table.rows if row]
        return FoundTable(table.lines, [self._head(table.head, width), *rows], 1)

    def _cell(self, index: int | None) -> Cell:
        return Cell("") if index is None else Cell(self._clean(index).strip(), self._place(index))

    def _row(self, indexes: Sequence[int | None], width: int) -> TableRow:
        """Cells that cannot be put in their columns are kept together in the first."""
        cells = [self._cell(index) for index in indexes]
        place = next((cell.place for cell in cells if cell.place), Place(0))
        if len(cells) != width:
            cells = [Cell("; ".join(cell.text for cell in cells), place), *[Cell("")] * (width - 1)]
        return TableRow(cells, place)

    def _head(self, indexes: Sequence[int | None], width: int) -> TableRow:
        """One head too many is a head over the others; one too few leaves out the first column's."""
        row = self._row(indexes, len(indexes))
        if len(indexes) == width - 1 > 1:
            return TableRow([Cell(""), *row.cells], row.place)
        if len(indexes) == width + 1 > 3:
            stub, over, *under = row.cells
            if width == 3 or all(len(cell.text) < len(over.text) for cell in under):
                return TableRow([stub, *(Cell(f"{over.text} {cell.text}", cell.place) for cell in under)], row.place)
        return self._row(indexes, width)


def _mixed_number(match: re.Match[str]) -> str:
    above, below = (int(part) for part in match[0].split("/"))
    top = int(match[2].split("/")[0])
    return f"{match[1]} {match[2]}" if top < below < above and above % below else match[0]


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
