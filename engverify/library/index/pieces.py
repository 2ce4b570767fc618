"""Divides a document into what a search can find: paragraphs, small tables, and the rows of large ones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from engverify.library.content import Clause, Content, Grid

MOST_ROWS_IN_A_PIECE = 40
_LONG_PARAGRAPH = 1200
_HEADINGS_KEPT = 3
_LONGEST_HEADING = 200


@dataclass(frozen=True, slots=True)
class Piece:
    lines: range
    text: str
    headings: str
    """What the text is about without saying so: the titles above it, its lead-in, or its table's head."""


def pieces_of(content: Content) -> Iterator[Piece]:
    clauses = list(reversed(content.clauses))
    enclosing: list[Clause] = []
    lead_in = ""
    for lines in _extents(content):
        while clauses and clauses[-1].start <= lines.start:
            enclosing.append(clauses.pop())
            lead_in = ""
        enclosing = [clause for clause in enclosing if lines.start < clause.end]
        text = " ".join(content.lines[lines.start : lines.stop]).strip()
        headings = [clause.title[:_LONGEST_HEADING] for clause in enclosing if clause.title][-_HEADINGS_KEPT:]
        table = content.table_at(lines.start)
        head = content.lines[table.start] if table and table.start not in lines else ""
        yield Piece(lines, text, " . ".join([*headings, lead_in, head]))
        if text.endswith((":", "—")):
            lead_in = text[-_LONGEST_HEADING:]
        elif not table and text[:1].isupper():
            lead_in = ""


def _extents(content: Content) -> Iterator[range]:
    skipped = set(content.contents_lines)
    tables = {table.start: table for table in content.tables}
    starts = {clause.start for clause in content.clauses} | tables.keys() | skipped
    index = 0
    while index < len(content.lines):
        if table := tables.get(index):
            yield from _table_extents(table)
            index = table.lines.stop
        elif index in skipped or not content.lines[index].strip():
            index += 1
        else:
            start, index = index, _paragraph_end(content.lines, index, starts)
            yield range(start, index)


def _table_extents(table: Grid) -> Iterator[range]:
    if len(table.rows) <= MOST_ROWS_IN_A_PIECE:
        yield table.lines
    else:
        yield from (range(row, row + 1) for row in table.lines[1:])


def _paragraph_end(lines: tuple[str, ...], start: int, starts: set[int]) -> int:
    """Text with no empty lines is divided at the end of a sentence, or failing that anywhere."""
    end, length = start + 1, len(lines[start])
    while end < len(lines) and lines[end].strip() and end not in starts:
        if length > _LONG_PARAGRAPH and (lines[end - 1].rstrip().endswith(".") or length > 3 * _LONG_PARAGRAPH):
            break
        length += len(lines[end])
        end += 1
    return end
