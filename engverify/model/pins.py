"""Places in the user's files, and text that remembers its place."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Pin:
    """One line of one file. Lines, cells and pages count from 1; `quote` is the line as the file has it."""

    file: str
    line: int
    quote: str = ""
    cell: int | None = None
    page: int | None = None
    clause: str = ""
    sha256: str = ""
    printed_page: str = ""
    sheet: str = ""
    sheet_cell: str = ""
    """Such as "B7". `cell` is a notebook's."""


@dataclass(frozen=True, slots=True)
class Text:
    """A sentence or table cell, unwrapped. `lines[i]` supplies `content` from offset `starts[i]` on."""

    content: str
    lines: tuple[Pin, ...]
    starts: tuple[int, ...] = (0,)

    @classmethod
    def on_line(cls, content: str, pin: Pin) -> Text:
        return cls(content, (pin,))

    def pin(self, offset: int = 0) -> Pin:
        return self.lines[self._line_index(offset)]

    def slice(self, start: int, end: int) -> Text:
        first, last = self._line_index(start), self._line_index(max(start, end - 1))
        starts = tuple(max(0, offset - start) for offset in self.starts[first : last + 1])
        return Text(self.content[start:end], self.lines[first : last + 1], starts)

    def _line_index(self, offset: int) -> int:
        return max(0, bisect_right(self.starts, offset) - 1)
