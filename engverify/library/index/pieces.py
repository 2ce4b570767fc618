"""Divides a document into what a search can find: paragraphs, small tables, and the rows of large ones."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from engverify.library.content import Clause, Content, Grid

MOST_ROWS_IN_A_PIECE = 40
_LONG_PARAGRAPH = 1200
_HEADINGS_KEPT = 3
_MOST_WORDS_IN_A_HEADING = 8
_LONGEST_HEADING = 200


@dataclass(frozen=True, slots=True)
class Piece:
    lines: range
    text: str
    headings: str
    """What the text is about without saying so: the titles above it, its lead-in, or its table's head."""
    is_heading: bool
    """A search finds the text under it instead."""


def pieces_of(content: Content) -> Iterator[Piece]:
    clauses = list(reversed(content.clauses))
    enclosing: list[Clause] = []
    lead_in = previous = ""
    for lines in _extents(content):
        while clauses and clauses[-1].start <= lines.start:
            enclosing.append(clauses.pop())
            lead_in = ""
        enclosing = [clause for clause in enclosing if lines.start < clause.end]
        text, table = _text(content, lines), content.table_at(lines.start)
        titles = [clause.title for clause in enclosing if clause.title][-_HEADINGS_KEPT:]
        above = [_text(content, extent) for extent in lead_ins_of(content, lines.start)]
        headings = [heading[:_LONGEST_HEADING] for heading in (*titles, *above, lead_in, previous if table else "")]
        head = content.lines[table.start] if table and table.start not in lines else ""
        yield Piece(
            lines, text, " . ".join([*headings, head]), bool(enclosing) and _is_heading(enclosing[-1], lines, text)
        )
        if not table:
            previous = text
            lead_in = text[-_LONGEST_HEADING:] if text.endswith((":", "—")) else "" if text[:1].isupper() else lead_in


def lead_ins_of(content: Content, index: int) -> Iterator[range]:
    """For a line of (b)(1)(ii), the opening paragraphs of (b)(1)(ii), if it is not in that, of (b)(1) and of (b)."""
    parts = content.subparagraphs
    position = bisect_right(parts, index, key=lambda part: part.start) - 1
    path = parts[position].path if position >= 0 else ""
    if path and index > parts[position].start:
        yield range(parts[position].start, _paragraph_end(content.lines, parts[position].start, {index}))
    while position > 0 and path.count("(") > 1 and parts[position].path:
        position -= 1
        part = parts[position]
        if part.path and part.path != path and path.startswith(part.path):
            path = part.path
            yield range(part.start, _paragraph_end(content.lines, part.start, {parts[position + 1].start}))


def _text(content: Content, lines: range) -> str:
    return " ".join(content.lines[lines.start : lines.stop]).strip()


def _is_heading(clause: Clause, lines: range, text: str) -> bool:
    """A numbered paragraph also opens its clause, but says something of its own."""
    has_text_below = lines.start == clause.start and lines.stop + 1 < clause.end
    is_short = len(text.split()) <= _MOST_WORDS_IN_A_HEADING and not re.search(r"\d", clause.title)
    return has_text_below and is_short and text.rstrip(".").endswith(clause.title.rstrip("."))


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
