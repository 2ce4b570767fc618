"""From lines of a document to a pinned passage."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from engverify.library.content import Cell, Content, Grid, Place
from engverify.library.formats.characters import NOTE_MARK
from engverify.model.packet import Passage, Table
from engverify.model.pins import Pin, Text
from engverify.reading.cases.passages import joined, read_passage, split_sentences
from engverify.reading.cases.rows import Form, Row, read_rows
from engverify.reading.cases.vocabulary import asserts_something

_MARKS = re.compile(r"(?:\((?:\d{1,2}|[A-Za-z]|[ivx]{2,5})\) ?)+(?=[A-Z\d“\"])|[a-z]\. (?=[A-Z\d\[])")
_MARK_AFTER_TITLE = re.compile(r"(?<=[a-z][.—]) ?(?:\((?:1|i|A)\))+ (?=[A-Z])")
_EQUATION_TAG = re.compile(r"\s{2,}\((?:Eq\. ?)?[\w.-]+\)$|\s\(Eq(?:uation|\.)? ?[\w.-]+\)$|\s*\\tag\{[\w.-]+\}")
_EQUATION = re.compile(r"\S{1,24}(?: \(\w+\))? ?= ")
_REQUIREMENT_TAG = re.compile(r"\[[A-Z]{2,8}[ -]\d[\d.]*\] ?")
_HISTORY = re.compile(r"\[[^\[\]]*\b(?:19|20)\d\d[^\[\]]*\]")
"""A note of when a clause was issued and amended."""


def read_lines(content: Content, file: str, indexes: Sequence[int], clause: str) -> tuple[str, Passage]:
    """The heading, and the text without its clause numbers, which would be taken for quantities.

    Each line is pinned to the innermost numbered clause that holds it, or else to `clause`. Some rows of a table
    make a table of those rows, under its header.
    """
    reader = _Reader(content, file, clause, next((index for index in indexes if content.lines[index].strip()), 0))
    rows: list[Row] = []
    for grid, run in groupby(indexes, key=content.table_at):
        lines = list(run)
        rows += [reader.table(grid, lines)] if grid else reader.prose(lines)
    return reader.title, _unwrapped_passage(rows) if content.places and content.places[0].page else read_passage(rows)


def _unwrapped_passage(rows: Sequence[Row]) -> Passage:
    """A page's layout has already shown where its paragraphs end, so a short line ends no sentence."""
    sentences: list[Text] = []
    starts = [at for at, row in enumerate(rows) if not at or row.opens]
    for first, end in pairwise([*starts, len(rows)]):
        paragraph = [row for row in rows[first:end] if row.text]
        is_prose = len(paragraph) > 1 and not any(_EQUATION.match(row.text) for row in paragraph)
        sentences += _sentences_of(joined(paragraph)) if is_prose else read_passage(paragraph).sentences
    return Passage(tuple(sentences), tuple(row.table for row in rows if row.table))


def _sentences_of(paragraph: Text) -> Iterator[Text]:
    end = 0
    for sentence in split_sentences([Row(Form.PROSE, paragraph.content, paragraph.pin())]):
        start = paragraph.content.index(sentence.content, end)
        end = start + len(sentence.content)
        yield paragraph.slice(start, end)


class _Reader:
    def __init__(self, content: Content, file: str, clause: str, first: int) -> None:
        self._content, self._file, self._clause = content, file, clause
        self._numbers = {found.start: found.number for found in content.clauses}
        self._first = first
        self.title = ""

    def _pin(self, index: int, own: Place | None = None, clause: str | None = None) -> Pin:
        place = own or self._content.places[index]
        return Pin(
            self._file,
            place.line,
            place.quote or self._content.lines[index],
            page=place.page or None,
            clause=(self._content.clause_at(index) or self._clause) if clause is None else clause,
            sha256=self._content.sha256,
            printed_page=place.printed_page,
            sheet=place.sheet,
            sheet_cell=place.cell,
        )

    def table(self, grid: Grid, indexes: Sequence[int]) -> Row:
        header = self._cells(grid.start, grid.header)
        rows = tuple(self._cells(index, grid.rows[index - grid.start - 1]) for index in indexes if index > grid.start)
        return Row(Form.TABLE, "", header[0].pin(), table=Table(header, rows))

    def _cells(self, index: int, cells: Sequence[Cell]) -> tuple[Text, ...]:
        pin = self._pin(index)
        return tuple(Text.on_line(c.text, self._pin(index, c.place, pin.clause) if c.place else pin) for c in cells)

    def prose(self, indexes: Sequence[int]) -> Iterator[Row]:
        """While the lines are parsed, each pin's number is the index of its line."""
        pins: list[Pin] = []
        for index in _without_history(self._content.lines, indexes):
            if pins and index != pins[-1].line + 1:
                pins.append(Pin("", index, ""))
            pins.append(Pin("", index, NOTE_MARK.sub("", self._content.lines[index])))
        above = -2
        for row in read_rows(pins):
            index = row.pin.line
            if row.table:
                yield replace(row, table=self._repinned(row.table))
            elif kept := self._without_labels(row, index):
                yield replace(kept, pin=self._pin(index), opens=kept.opens or index != above + 1)
                above = index

    def _repinned(self, table: Table) -> Table:
        header, *rows = (
            tuple(Text.on_line(cell.content, self._pin(cell.pin().line)) for cell in row)
            for row in (table.header, *table.rows)
        )
        return Table(header, tuple(rows))

    def _without_labels(self, row: Row, index: int) -> Row | None:
        if row.opens and (mark := _MARKS.match(row.text)):
            row = row.with_text(row.text[mark.end() :])
        text = _MARK_AFTER_TITLE.sub(" ", _REQUIREMENT_TAG.sub("", _EQUATION_TAG.sub("", row.text)))
        row = replace(row, text=text)
        if index not in self._numbers and row.form is not Form.HEADING:
            return row
        row = _unnumbered(row, self._numbers.get(index, ""))
        if not self._is_title(row.text, index):
            return row
        title = row.text.rstrip(".")
        if index == self._first or not title:
            self.title = self.title or title
            return None
        return row.with_text(f"{title}:")  # A subclause's heading says what its rule is about.

    def _is_title(self, text: str, index: int) -> bool:
        if asserts_something(text) or re.search(r"\b\d|\. ", text):
            return False
        following = "".join(self._content.lines[index + 1 : index + 2]).strip()
        is_section_heading = self._content.lines[index].startswith("§") and not following
        return not following[:1].islower() and (is_section_heading or not text.endswith("."))


def _without_history(lines: Sequence[str], indexes: Sequence[int]) -> Iterator[int]:
    skipped_to = -1
    for index in indexes:
        if lines[index].startswith("["):
            paragraph = lines[index : index + 6]
            paragraph = paragraph[: paragraph.index("")] if "" in paragraph else paragraph
            skipped_to = index + len(paragraph) if _HISTORY.fullmatch(" ".join(paragraph)) else skipped_to
        if index >= skipped_to:
            yield index


def _unnumbered(row: Row, number: str) -> Row:
    written = re.escape(number).replace(r"\ ", r"\s+")
    prefix = (
        re.match(rf"(?i)(?:<[^<>]*>)?(?:§\s?|[a-z]+ )?{written}\b[.:)]?\s*(?:[—–-]\s*)?", row.text) if number else None
    )
    return row.with_text(row.text[prefix.end() :] if prefix else row.text)
