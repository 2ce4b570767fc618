"""What a reader has found so far, line by line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from engverify.library.content import Cell, Grid, Place, UnreadableError
from engverify.library.formats.characters import NOTE_MARK

MOST_LINES = 1_000_000
MOST_CELLS = 2_000_000
MOST_COLUMNS = 1_000
_AROUND_A_VALUE = re.compile(rf"{NOTE_MARK.pattern}|^Note \w{{1,2}}: (?=[\d.])|(?<=\d)\.$")


@dataclass(frozen=True, slots=True)
class TableRow:
    cells: Sequence[Cell]
    place: Place

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]


@dataclass(slots=True)
class Draft:
    lines: list[str] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    tables: list[Grid] = field(default_factory=list)
    pictures: list[int] = field(default_factory=list)
    headings: dict[int, int] = field(default_factory=dict)
    """The level of each line that the file marks as a heading."""
    contents_lines: set[int] = field(default_factory=set)
    verbatim: set[int] = field(default_factory=set)
    """Lines of code, in which nothing is a heading."""
    names: list[str] = field(default_factory=list)
    """From the file's metadata."""
    title_lines: list[str] | None = None
    """The lines that say what the document is, where they are not simply its first."""
    is_markdown: bool = False
    recognised: bool = False

    def add(self, text: str, place: Place) -> None:
        if len(self.lines) >= MOST_LINES:
            raise UnreadableError(f"it has over {MOST_LINES:,} lines; divide it")
        self.lines.append(text)
        self.places.append(place)

    def end_paragraph(self) -> None:
        if self.lines and self.lines[-1]:
            self.add("", replace(self.places[-1], quote=""))

    def add_paragraph(self, text: str, place: Place, heading: int = 0) -> None:
        if not text:
            return
        self.end_paragraph()
        if heading:
            self.headings[len(self.lines)] = heading
        self.add(text, place)
        self.end_paragraph()

    def add_picture(self, place: Place) -> None:
        self.pictures.append(len(self.lines))
        self.add("", place)

    def add_grid(self, header: TableRow, rows: Sequence[TableRow]) -> None:
        self.end_paragraph()
        self.tables.append(Grid(len(self.lines), _unmarked(header), tuple(map(_unmarked, rows))))
        for row in (header, *rows):
            self.add("| " + " | ".join(row.texts) + " |", row.place)
        self.end_paragraph()


def _unmarked(row: TableRow) -> tuple[Cell, ...]:
    """A footnote's mark and a closing full stop stay in the row's line, but would hide the number in a cell."""
    return tuple(
        Cell(_AROUND_A_VALUE.sub("", cell.text), cell.place) if "ote " in cell.text or cell.text.endswith(".") else cell
        for cell in row.cells
    )
