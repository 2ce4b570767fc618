"""The one result of reading a file, whatever its format. Plain data: `msgspec` encodes it and decodes it back."""

from __future__ import annotations

from bisect import bisect_right

from msgspec import Struct

READER_VERSION = 4
"""Raised whenever the same bytes would be read differently, so that stored contents are read again."""


class UnreadableError(Exception):
    """Says why, and what to do about it, as the end of "Found spec.pdf, but …"."""


class Place(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    line: int
    """From 1: of the user's file, of the page in a PDF, the paragraph in a Word file, or the row of a sheet."""
    page: int = 0
    """From 1, as a PDF viewer counts; 0 in other formats."""
    printed_page: str = ""
    quote: str = ""
    """The line as a text file has it, where that differs from the clean line."""
    sheet: str = ""
    cell: str = ""
    """Such as "B7"."""


class Cell(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    text: str
    place: Place | None = None
    """Where that is not the place of its row."""


class Grid(Struct, frozen=True, array_like=True, gc=False):
    """A table. Every row has one cell a column, empty or not. A head holds its units: "Voco (V)"."""

    start: int
    """The index of the header's line. Each row is one of the lines that follow, as "| 3 | 0.50 |"."""
    header: tuple[Cell, ...]
    rows: tuple[tuple[Cell, ...], ...]

    @property
    def lines(self) -> range:
        return range(self.start, self.start + 1 + len(self.rows))


class Clause(Struct, frozen=True, array_like=True, gc=False):
    number: str
    """In lower case, with its kind where it has one: "4.2", "table 4.3". Empty for a heading with no number."""
    title: str
    start: int
    end: int

    @property
    def lines(self) -> range:
        return range(self.start, self.end)


class Subparagraph(Struct, frozen=True, array_like=True, gc=False):
    start: int
    """It runs until the next one starts."""
    path: str
    """Such as "(b)(1)(ii)"; empty for the text of a clause before its first mark."""


class Content(Struct, frozen=True):
    """Everything is addressed by index into `lines`."""

    sha256: str
    lines: tuple[str, ...]
    """In reading order, without running heads or tags. An empty line ends a paragraph. Powers are "10^-6"."""
    places: tuple[Place, ...]
    """One for each line."""
    clauses: tuple[Clause, ...] = ()
    """In order of their first lines; a clause's lines include those of the clauses within it."""
    subparagraphs: tuple[Subparagraph, ...] = ()
    tables: tuple[Grid, ...] = ()
    pictures: tuple[int, ...] = ()
    """The empty lines that stand where a figure, formula, table or whole page is only a picture."""
    contents_lines: tuple[int, ...] = ()
    """Entries of contents pages, which name clauses and state nothing."""
    names: tuple[str, ...] = ()
    """What the document calls itself: its title, designation, edition and DOI."""
    recognised: bool = False
    """The text was recognised from a scan, so single characters may be wrong."""

    def table_at(self, index: int) -> Grid | None:
        position = bisect_right(self.tables, index, key=lambda table: table.start) - 1
        return self.tables[position] if position >= 0 and index in self.tables[position].lines else None

    def holder_of(self, index: int) -> Clause | None:
        """The innermost numbered clause, table or figure that holds the line."""
        started = bisect_right(self.clauses, index, key=lambda clause: clause.start)
        holders = (self.clauses[position] for position in range(started - 1, -1, -1))
        return next((clause for clause in holders if index < clause.end and clause.number), None)

    def clause_at(self, index: int) -> str:
        """As `clause_lines` takes it: "192.111(d)(1)", "table 3.3"; empty where nothing is numbered."""
        holder = self.holder_of(index)
        if not holder or " " in holder.number:
            return holder.number if holder else ""
        part = self.subparagraphs[bisect_right(self.subparagraphs, index, key=lambda part: part.start) - 1]
        return holder.number + part.path
