"""From a clause's number to its lines, and from lines to a pinned passage."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from engverify.library.documents import Content
from engverify.library.outline import subparagraph
from engverify.model.packet import Passage
from engverify.model.pins import Pin
from engverify.reading.cases.passages import read_passage
from engverify.reading.cases.rows import Form, Row, read_rows
from engverify.reading.cases.vocabulary import asserts_something
from engverify.reading.words import terms

_BEST_MATCHES = 3


def clause_lines(content: Content, clause: str) -> list[int]:
    """Indexes into `content.lines`; empty if the document has no such clause."""
    kind, _, number = clause.rpartition(" ")
    if kind == "line":
        first, *last = (int(part) for part in re.split("[-–]", number[:20]) if part)
        return _whole_paragraphs(content.lines, first - 1, max([first, *last]) - 1)
    if kind == "equation":
        return _equation_lines(content, number)
    # Contents pages repeat a heading; the clause itself is the one with text under it.
    for name, path in _readings(clause):
        if extents := [found.lines for found in content.clauses if found.number == name]:
            extent = max(extents, key=lambda lines: sum(len(content.lines[index].strip()) for index in lines))
            return subparagraph(content.lines, extent, path) if path else list(extent)
    return []


def _readings(clause: str) -> list[tuple[str, list[str]]]:
    number = clause.split("(")[0]
    return [(clause.lower(), []), (number.lower(), re.findall(r"\((\w+)\)", clause))]


def _whole_paragraphs(lines: Sequence[str], first: int, last: int) -> list[int]:
    """A line is read with its paragraph, or a table row with its table, so that no condition is cut off."""
    if first < 0 or last >= len(lines) or not any(line.strip() for line in lines[first : last + 1]):
        return []
    while first and lines[first - 1].strip():
        first -= 1
    while last + 1 < len(lines) and lines[last + 1].strip():
        last += 1
    return list(range(first, last + 1))


def _equation_lines(content: Content, number: str) -> list[int]:
    """The clause that holds the equation, since that is where its symbols and conditions are."""
    mark = re.escape(number)
    tag = re.compile(
        rf"\s\((?:Eq(?:uation|\.)? ?)?{mark}\)\W*$|\\tag\{{{mark}\}}|^\W*Eq(?:uation|\.)? ?\(?{mark}\)?[:.*]+\s"
    )
    for index, line in enumerate(content.lines):
        if tag.search(line) and "=" in "".join(content.lines[max(0, index - 1) : index + 3]):
            holders = [found.lines for found in content.clauses if index in found.lines]
            return list(holders[-1]) if holders else _whole_paragraphs(content.lines, index, index)
    return []


def lines_like(content: Content, within: Iterable[int], quoted: Iterable[str]) -> list[int]:
    """The paragraphs that share the most words with each quoted sentence."""
    allowed = set(within)
    extents = [lines for lines in _paragraphs(content.lines) if lines.start in allowed]
    paragraphs = [(lines, set(terms(" ".join(content.lines[lines.start : lines.stop])))) for lines in extents]
    found: set[int] = set()
    for sentence in quoted:
        wanted = set(terms(sentence))
        ranked = sorted(paragraphs, key=lambda paragraph: (-len(paragraph[1] & wanted), len(paragraph[1])))
        found.update(index for lines, words in ranked[:_BEST_MATCHES] if words & wanted for index in lines)
    return sorted(found)


def _paragraphs(lines: Sequence[str]) -> Iterator[range]:
    start = 0
    for index, line in enumerate([*lines, ""]):
        if not line.strip() or (len(line) > 200 and "|" not in line):
            yield range(start, min(index + 1, len(lines)))
            start = index + 1


def read_lines(content: Content, file: str, indexes: Sequence[int], clause: str) -> tuple[str, Passage]:
    """The heading, and the text without its clause numbers, which would be taken for quantities."""
    pins: list[Pin] = []
    for position, index in enumerate(indexes):
        if position and index != indexes[position - 1] + 1:
            pins.append(Pin(file, index, ""))
        pins.append(Pin(file, index + 1, content.lines[index], clause=clause, sha256=content.sha256))
    numbers = {line + 1: found.number for found in content.clauses for line in found.lines[:1]}
    titles: list[str] = []
    rows: list[Row] = []
    for row in read_rows(pins):
        if mark := re.match(r"(?:\((?:\d{1,2}|[A-Za-z])\) ?)+(?=[A-Z])", row.text):
            row = row.with_text(row.text[mark.end() :])
        if tag := re.search(r"\s{2,}\((?:Eq\. ?)?[\w.-]+\)$|\s*\\tag\{[\w.-]+\}", row.text):
            row = replace(row, text=row.text[: tag.start()] + row.text[tag.end() :])
        if row.pin.line in numbers or row.form is Form.HEADING:
            row = _unnumbered(row, numbers.get(row.pin.line, ""))
            if not row.table and not asserts_something(row.text) and not re.search(r"\d|\. |\.$", row.text):
                titles.append(row.text)
                if len(titles) == 1 or not row.text:
                    continue
                row = row.with_text(f"{row.text}:")  # A subclause's heading says what its rule is about.
        rows.append(row if rows and rows[-1].pin.line == row.pin.line - 1 else replace(row, opens=True))
    return (titles[0] if titles else ""), read_passage(rows)


def _unnumbered(row: Row, number: str) -> Row:
    written = re.escape(number).replace(r"\ ", r"\s+")
    prefix = (
        re.match(rf"(?i)(?:<[^<>]*>)?(?:§\s?|[a-z]+ )?{written}\b[.:)]?\s*(?:[—–-]\s*)?", row.text) if number else None
    )
    return row.with_text(row.text[prefix.end() :] if prefix else row.text)
