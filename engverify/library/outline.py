"""The clause hierarchy of a document, as ranges of its lines."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engverify.library.content import Clause, Subparagraph
from engverify.library.formats.draft import Draft
from engverify.library.formats.vocabulary import words
from engverify.library.headings import BELOW_HEADINGS, Start, bare, find_starts
from engverify.library.subparagraphs import marks_of, paths_of

_CAPTION_REACH = 8
_DIVISIONS = ("part", "subpart", "chapter")
_NOTE = re.compile(r"[*†‡\d] ?[A-Z]|[a-z][A-Z]|\S{1,12} = ")


def read_outline(draft: Draft) -> tuple[tuple[Clause, ...], tuple[Subparagraph, ...]]:
    starts = find_starts(draft)
    subparagraphs = tuple(_subparagraphs(draft, starts))
    exhibits = _Exhibits(draft, [found.start for found in subparagraphs if found.path])
    clauses = []
    for start, end in zip(starts, _ends(starts, len(draft.lines)), strict=True):
        extent = exhibits.extent(start, end) if start.is_exhibit else range(start.index, end)
        clauses.append(Clause(start.number, start.title, extent.start, extent.stop))
    return tuple(sorted(clauses, key=lambda clause: clause.start)), subparagraphs


def _ends(starts: Sequence[Start], last: int) -> list[int]:
    ends = [last] * len(starts)
    unclosed: list[int] = []
    for position, start in enumerate(starts):
        while unclosed and not _contains(starts[unclosed[-1]], start):
            ends[unclosed.pop()] = start.index
        unclosed.append(position)
    return ends


def _contains(outer: Start, inner: Start) -> bool:
    if outer.is_exhibit:
        return False
    if inner.is_exhibit:
        return inner.level > outer.level or inner.level == BELOW_HEADINGS or bool(outer.number)
    if outer.word == "subpart":
        return inner.word == "§" or (inner.word not in _DIVISIONS and " " not in inner.number)
    if outer.word == "part" and (inner.word == "subpart" or " " in inner.number):
        return True
    if outer.word == "chapter" and inner.word == "section" and inner.number.isdigit():
        return True
    if not (outer.number and inner.number):
        return inner.level > outer.level and not (inner.word == "subpart" and outer.word == "§")
    own = outer.number.split()[-1]
    if " " in outer.number and " " not in inner.number and not inner.word and inner.level >= outer.level:
        return True  # An appendix numbers its paragraphs afresh.
    return inner.number.startswith((f"{own}.", f"{own}-")) or outer.level < inner.level < BELOW_HEADINGS


def _subparagraphs(draft: Draft, starts: Sequence[Start]) -> Iterator[Subparagraph]:
    sections = {start.index: start for start in starts if _restarts_marks(start)}
    for first, end in pairwise(sorted({0, *sections, len(draft.lines)})):
        marked = {index: marks for index in range(first, end) if (marks := _marks(draft, index, sections.get(index)))}
        if first not in marked:
            yield Subparagraph(first, "")
        yield from map(Subparagraph, marked, paths_of(list(marked.values())))


def _restarts_marks(start: Start) -> bool:
    return not start.is_exhibit and (bool(start.number) or start.level < BELOW_HEADINGS - 1)


def _marks(draft: Draft, index: int, heading: Start | None) -> list[str]:
    """A wrapped "(b) of this section" opens no paragraph."""
    line = draft.lines[index]
    if not line or not re.search(r"[.)]", line[:40]):
        return []
    above = draft.lines[index - 1].rstrip() if index else ""
    if above and not heading and not re.search(r"(?:[.:;,—*)-]|\band|\bor)$", above) and not _is_listed(above, line):
        return []
    return marks_of(heading.title if heading else bare(line))


def _is_listed(above: str, line: str) -> bool:
    if above.rpartition(" ")[2].lower().removesuffix("s") in words("before_a_mark"):
        return False
    return bool(marks_of(bare(above))) or above.startswith("#") or bool(re.match(r"\s*(?:[-*] |\(\w+\) [A-Z])", line))


class _Exhibits:
    """How far a table or figure reaches from its caption."""

    def __init__(self, draft: Draft, marked: Sequence[int]) -> None:
        self._draft, self._marked = draft, marked
        self._grid_starts = [table.start for table in draft.tables]
        self._floats = bool(draft.places) and bool(draft.places[0].page)
        """On a page it stands wherever there is room, so the text after it is about something else."""

    def extent(self, start: Start, end: int) -> range:
        position = bisect_left(self._grid_starts, start.index)
        below = [table.lines for table in self._draft.tables[position : position + 1] if table.start < end]
        above = [table.lines for table in self._draft.tables[max(0, position - 1) : position]]
        if start.number.startswith("table"):
            if below and (below[0].start - start.index <= _CAPTION_REACH or not self._floats):
                return range(start.index, self._end_of_notes(below[0].stop, end))
            if above and start.index - above[0].stop <= 2:
                return range(above[0].start, start.index + 1)  # The caption is under its table.
            return range(start.index, self._next_mark(start.index, end))
        return range(self._picture_above(start.index), self._end_of_notes(self._paragraph_end(start.index, end), end))

    def _picture_above(self, caption: int) -> int:
        position = bisect_left(self._draft.pictures, caption)
        return next((at for at in self._draft.pictures[max(0, position - 1) : position] if caption - at <= 4), caption)

    def _next_mark(self, first: int, end: int) -> int:
        position = bisect_left(self._marked, first)
        return min([end, *self._marked[position : position + 1]])

    def _paragraph_end(self, index: int, end: int) -> int:
        return next((at for at in range(index, end) if not self._draft.lines[at]), end)

    def _end_of_notes(self, index: int, end: int) -> int:
        lines = self._draft.lines
        while index < end:
            if lines[index].lower().startswith("notes for"):
                return end
            if lines[index] and not _is_note(lines[index]):
                return index if self._floats else self._next_mark(index, end)
            index = self._paragraph_end(index, end) + 1
        return end


def _is_note(line: str) -> bool:
    return line.startswith("|") or line.lower().startswith(tuple(words("table_notes"))) or bool(_NOTE.match(line))
