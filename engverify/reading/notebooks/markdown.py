"""A Markdown cell as sentences and tables, without what a reader never sees."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache

from engverify.model.notebook import Cell
from engverify.model.packet import Passage
from engverify.model.pins import Pin, Text
from engverify.reading.cases.passages import read_passage
from engverify.reading.cases.rows import Form, read_rows
from engverify.reading.words import any_of, word_lists

_UNSEEN = re.compile(r"<!--.*?-->|~~.*?~~|<(?:s|del|strike)>.*?</\w+>|!\[[^\]]*\]\([^)]*\)|<img [^>]*>", re.DOTALL)
_BETWEEN_FORMULAS = re.compile(r",?\s*\\q?quad\b")
_LONGEST_LINE = 5_000


@cache
def text_phrases(name: str) -> re.Pattern[str]:
    return any_of(phrase.strip() for phrase in word_lists("notebooks")["text"][name].split(","))


def read_markdown(cell: Cell) -> Passage:
    shown = _UNSEEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), cell.source)
    lines = _BETWEEN_FORMULAS.sub(" ; ", shown).split("\n")
    pins = [replace(pin, quote=line[:_LONGEST_LINE]) for pin, line in zip(cell.lines, lines, strict=False)]
    passage = read_passage(row for row in read_rows(pins) if row.form not in (Form.CODE, Form.HEADING))
    saved = {pin.line: pin for pin in cell.lines}
    tables = tuple(
        replace(table, rows=tuple(tuple(_repinned(text, saved) for text in row) for row in table.rows))
        for table in passage.tables
    )
    return Passage(tuple(_repinned(sentence, saved) for sentence in passage.sentences), tables)


def _repinned(text: Text, saved: dict[int, Pin]) -> Text:
    return replace(text, lines=tuple(saved[pin.line] for pin in text.lines))
