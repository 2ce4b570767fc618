"""Pages as one text: paragraphs and tables carry on from column to column and from page to page."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from engverify.library.content import Cell, Place
from engverify.library.formats.draft import Draft, TableRow
from engverify.library.formats.pdf.hyphens import Spelling
from engverify.library.formats.pdf.layout import Column
from engverify.library.formats.pdf.lines import Line
from engverify.library.formats.pdf.shapes import BROKEN, Block, Page
from engverify.library.formats.tables import add_table, count_heads

_OPENER = re.compile(
    r"[•◦▪–] |\(\w{1,4}\) |\w{1,2}\. |Note \w+: |(?:§ ?)?(?:[A-Z]|[A-Z]?\d+)(?:[.-]\d+)+\.? [A-Z]|\S{1,12} = "
)
_CLOSED = re.compile(r"(?:[.:;?—-]|[;,] (?:and|or))[)\]”\"]?$")
_CONTINUED = re.compile(r"(?i)table .*\b(?:continued|concluded|cont(?:'d|\.))|\(?continue[sd] (?:on|from) \w+ page")


class Flow:
    def __init__(self, draft: Draft, spelling: Spelling) -> None:
        self._draft, self._spelling = draft, spelling
        self._above: Line | None = None
        self._room = 0.0
        """What the line above left empty at its end."""
        self._rows: list[TableRow] = []
        self._head_count = 0
        self._place = Place(0)

    def add_page(self, page: Page, columns: Sequence[Column]) -> None:
        self._place = Place(0, page.number, page.printed)
        if page.is_scan and not columns:
            self._add_block(Block(0, 0, 0))
        for column in columns:
            pitch = _pitch(column)
            for index, part in enumerate(column.parts):
                if isinstance(part, Block):
                    self._add_block(part)
                elif not (self._rows and _CONTINUED.match(part.text)):
                    self._add_line(part, pitch if index else None)
                    self._room = column.right - part.right

    def end_table(self) -> None:
        add_table(self._draft, self._rows, self._head_count)
        self._rows = []

    def _next_place(self) -> Place:
        self._place = Place(self._place.line + 1, self._place.page, self._place.printed_page)
        return self._place

    def _add_line(self, line: Line, pitch: float | None) -> None:
        """`pitch` is the usual step from line to line, or None at the top of a column."""
        if self._rows:
            self.end_table()
        lines, text, place = self._draft.lines, line.text, self._next_place()
        if self._above and self._above.text.endswith(BROKEN) and lines[-1].endswith("-"):
            tail, _, text = text.partition(" ")
            lines[-1] = self._spelling.mended(lines[-1][:-1] + BROKEN + tail)
        elif not self._above or self._opens_paragraph(self._above, line, pitch):
            self._draft.end_paragraph()
        if text:
            self._draft.add(self._spelling.mended(text), place)
        self._above = line

    def _opens_paragraph(self, above: Line, line: Line, pitch: float | None) -> bool:
        if abs(line.size - above.size) > 0.15 * line.size and re.match(r"[A-Z]|[\d.]+ [A-Z]", line.text):
            return True
        if pitch and line.y - above.y > max(1.25 * pitch, 1.35 * line.size):
            return True
        had_room = self._room > (len(line.text.split()[0]) + 4) * 0.6 * line.size
        if _OPENER.match(line.text):
            is_outdented = line.left < above.left - 2 * line.size and line.text[0] != "("
            return had_room or is_outdented or bool(_CLOSED.search(above.text))
        if _CLOSED.search(above.text):
            return had_room or (pitch is None and line.text[0].isupper())
        return (
            had_room and line.text[0].isupper() and line.left <= above.left + line.size and not _is_centred(above, line)
        )

    def _add_block(self, block: Block) -> None:
        self._above = None
        block.above, block.below = (
            [t for t in texts if not _CONTINUED.match(t)] for texts in (block.above, block.below)
        )
        if not self._carries_on(block):
            self.end_table()
        for text in block.above:
            self._add_paragraph(text)
        rows = [TableRow([Cell(self._spelling.mended(t)) for t in row], self._next_place()) for row in block.rows]
        if self._rows:
            self._extend_table(rows)
        elif rows:
            self._rows, self._head_count = rows, count_heads(rows) if block.has_head is None else int(block.has_head)
        else:
            self._draft.add_picture(Place(self._place.line + 1, self._place.page, self._place.printed_page))
        for text in block.below:
            self._add_paragraph(text)

    def _add_paragraph(self, text: str) -> None:
        self.end_table()
        self._draft.add_paragraph(self._spelling.mended(text), self._next_place())

    def _carries_on(self, block: Block) -> bool:
        if not (self._rows and block.rows) or self._place.line:
            return False
        is_new_head = block.has_head and block.rows[0] != self._rows[0].texts
        return len(block.rows[0]) == len(self._rows[0].cells) and not is_new_head

    def _extend_table(self, rows: Sequence[TableRow]) -> None:
        heads = [row.texts for row in self._rows[: self._head_count]]
        self._rows += [row for row in rows if row.texts not in heads]


def _is_centred(above: Line, line: Line) -> bool:
    is_indented = abs(above.left - line.left) > 1
    return is_indented and abs(above.left + above.right - line.left - line.right) < line.size


def _pitch(column: Column) -> float:
    lines = [part for part in column.parts if isinstance(part, Line)]
    steps = Counter(round(below.y - above.y) for above, below in pairwise(lines) if below.text[0].islower())
    return float(steps.most_common(1)[0][0]) if steps else 1.0
