"""Markdown to a flat run of rows, each pinned to one line of the user's file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING

from engverify.model.packet import Table
from engverify.model.pins import Pin, Text
from engverify.reading.cases.markup import RESERVED, SHIELD, plain

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_DEEPEST_NESTING = 12
_OWN_MARKER = re.compile(r"(?:[•◦▪‣]\s*|\[[ xX]\]\s+|\((?P<mark>[a-z]|[ivx]{2,4})\)\s+(?![=×*/+-])|[a-z]\)\s+)")
_NUMBERED = re.compile(r"[\s>]*(\d{1,9})[.)](?:\s+|$)")


class Form(Enum):
    PROSE = auto()
    HEADING = auto()
    CODE = auto()
    TABLE = auto()


@dataclass(frozen=True, slots=True)
class Row:
    form: Form
    text: str
    pin: Pin
    opens: bool = True
    """Starts a paragraph or a list item."""
    level: int = 0
    """A heading's level, or the depth of list that other rows are in."""
    marker: str = ""
    """On the first row of a list item: its number, or "-"."""
    table: Table | None = None

    def with_text(self, text: str) -> Row:
        return replace(self, text=text.strip(), opens=True)


def split_lines(text: str) -> list[str]:
    """Lines as an editor counts them; `str.splitlines` would also break at form feeds."""
    return re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))


def pinned_lines(text: str, file: str, first_line: int = 1, cell: int | None = None) -> list[Pin]:
    return [Pin(file, first_line + index, line, cell) for index, line in enumerate(split_lines(text))]


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # People indent prose and write "[1]: ACI 318"; as code or link definitions, those would lose their meaning.
    unwanted = ["code", "reference", "html_block", "inline"]
    return MarkdownIt("commonmark", {"maxNesting": 4 * _DEEPEST_NESTING}).enable("table").disable(unwanted)


def read_rows(pins: Sequence[Pin]) -> list[Row]:
    lines = _shielded([RESERVED.sub("\ufffd", pin.quote) for pin in pins])
    tokens = _parser().parse("\n".join(lines))
    rows: list[Row] = []
    depth, marker = 0, ""
    for index, token in enumerate(tokens):
        first = token.map[0] if token.map else 0
        match token.type:
            case "list_item_open":
                depth, marker = depth + 1, token.info or "-"
            case "list_item_close":
                depth, marker = depth - 1, ""
            case "heading_open":
                rows += _heading(token, _plain_lines(tokens[index + 1].content), pins[first:])
            case "paragraph_open":
                rows += _paragraph(_plain_lines(tokens[index + 1].content), pins, first, depth, marker)
                marker = ""
            case "fence":
                rows += _fence(token, pins, first, depth)
            case "table_open":
                rows += _table_rows(_table(tokens, index, pins), depth)
    return rows


def _plain_lines(content: str) -> list[str]:
    return [line.strip() for line in plain(content.replace(SHIELD, "")).split("\n")]


def _heading(token: Token, lines: list[str], pins: Sequence[Pin]) -> Iterator[Row]:
    """A rule drawn under a paragraph makes it a heading in Markdown, which only a short single line is meant to be."""
    underlined = not token.markup.startswith("#")
    if underlined and (len(lines) > 1 or re.search(r"[.=]|: ", lines[0].lstrip("0123456789."))):
        yield from _paragraph(lines, pins, 0, 0, "")
    elif lines[0]:
        yield Row(Form.HEADING, lines[0], pins[0], level=int(token.tag[1]))


def _paragraph(lines: list[str], pins: Sequence[Pin], first: int, depth: int, marker: str) -> Iterator[Row]:
    for offset, line in enumerate(lines):
        own = _OWN_MARKER.match(line)
        if own and own["mark"] and offset and not re.search(r"(?:[.:;,]|\band|\bor)$", lines[offset - 1]):
            own = None
        text = line[own.end() :] if own else line
        if own and not (marker and offset == 0):
            yield Row(Form.PROSE, text, pins[first + offset], True, depth + 1, "-")
        elif text:
            yield Row(Form.PROSE, text, pins[first + offset], offset == 0, depth, "" if offset else marker)


def _fence(token: Token, pins: Sequence[Pin], first: int, depth: int) -> Iterator[Row]:
    if not re.fullmatch(r"[\w+-]*", token.info.strip()):
        yield Row(Form.CODE, token.info.strip(), pins[first], level=depth)
    lines = [(offset, line.replace(SHIELD, "").strip()) for offset, line in enumerate(token.content.split("\n"), 1)]
    for count, (offset, line) in enumerate(entry for entry in lines if entry[1]):
        yield Row(Form.CODE, line, pins[first + offset], count == 0, depth)


def _table_rows(table: Table, depth: int) -> Iterator[Row]:
    """Markdown takes prose that follows a table without a blank line for more rows."""
    count = next((index for index, row in enumerate(table.rows) if "|" not in row[0].pin().quote), len(table.rows))
    yield Row(Form.TABLE, "", table.header[0].pin(), level=depth, table=Table(table.header, table.rows[:count]))
    rest = [row[0].pin() for row in table.rows[count:]]
    yield from _paragraph(_plain_lines("\n".join(pin.quote for pin in rest)), rest, 0, 0, "")


def _table(tokens: Sequence[Token], start: int, pins: Sequence[Pin]) -> Table:
    rows: list[list[Text]] = []
    places: list[Pin] = []
    for index in range(start, len(tokens)):
        token = tokens[index]
        if token.type == "table_close":
            break
        if token.type == "tr_open" and token.map:
            rows.append([])
            places.append(pins[token.map[0]])
        elif token.type == "inline":
            rows[-1].append(Text.on_line(_plain_lines(token.content)[0], places[-1]))
    for row, pin in zip(rows, places, strict=True):
        # Markdown discards the cells past the header's width; they are kept in the last one.
        cells = re.split(r"(?<!\\)\|", pin.quote.strip(" \t>").strip("|"))
        if len(cells) > len(row):
            row[-1] = Text.on_line(plain("|".join(cells[len(row) - 1 :])).strip(), pin)
    return Table(tuple(rows[0]), tuple(tuple(row) for row in rows[1:]))


def _shielded(lines: list[str]) -> list[str]:
    """Keeps Markdown from eating a sign, a comparator or a number that happens to start a line."""
    lines = _without_wrapper(lines)
    in_maths = _display_maths_lines(lines)
    numbers_seen = {0}
    result = []
    for index, line in enumerate(lines):
        before, after = lines[index - 1] if index else "", "".join(lines[index + 1 : index + 2])
        text = line.lstrip()
        numbered = _NUMBERED.match(line)
        if index in in_maths or _continues_a_formula(before, text, after) or _nests_too_deep(line):
            shield = True
        elif numbered:
            number = int(numbered[1])
            wrapped = before.count("(") > before.count(")") and numbered[0].rstrip().endswith(")")
            shield = wrapped or numbered.end() == len(line) or not {number, number - 1} & numbers_seen
            numbers_seen |= set() if shield else {number}
        else:
            shield = False
        if heading := re.match(r"#+\s*(\d+)[.)]", text):
            numbers_seen.add(int(heading[1]))
        indent = line[: len(line) - len(text)][: 2 * _DEEPEST_NESTING]
        if shield:
            text = SHIELD + text
        elif re.match(r"#{2,6}[A-Z]", text):
            text = re.sub(r"^#+", r"\g<0> ", text)
        result.append(indent + text)
    return result


def _without_wrapper(lines: list[str]) -> list[str]:
    """Blanks the rules round front matter, or a fence round the whole file."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if len(filled) < 2:
        return lines
    first, edges = lines[filled[0]].strip(), set()
    if first == "---":
        edges = {filled[0], next((index for index in filled[1:] if lines[index].strip() == "---"), filled[0])}
    elif re.fullmatch(r"`{3,}(?:markdown|md)", first) and re.fullmatch("`{3,}", lines[filled[-1]].strip()):
        edges = {filled[0], filled[-1]}
    return ["" if index in edges else line for index, line in enumerate(lines)]


def _display_maths_lines(lines: list[str]) -> set[int]:
    inside: set[int] = set()
    opened: int | None = None
    for index, line in enumerate(lines):
        if not line.strip() or line.startswith("#"):
            opened = None
        elif line.count("$$") % 2 or line.count("\\[") != line.count("\\]"):
            if opened is not None:
                inside.update(range(opened + 1, index + 1))
            opened = index if opened is None else None
    return inside


def _continues_a_formula(before: str, text: str, after: str) -> bool:
    """Whether a wrapped line starts with an operator, where Markdown sees a bullet or a quotation."""
    before, sign = before.strip(), text[:2]
    if sign == ">=":
        return True
    if not re.search(r"[\w)%²³°]$", before) or before.startswith((sign[:1] + " ", "#")) or before.endswith("**"):
        return False
    if re.match(r"> ?[\d.]", text):
        return True
    if (
        sign not in ("- ", "+ ", "* ")
        or after.lstrip().startswith(sign)
        or (re.match(r"[-+*] ", before) and sign != "+ ")
    ):
        return False
    operand = r"(?:[\d(]|[^\W\d]{1,2}\w?\b(?! [a-z]{2}| ?=))"
    ends_with_operand = re.search(r"(?:\d|\d\)|\d ?[^\W\d][\w/²³·]{0,4}|[-+*/×=(] ?\w{1,4}\)?)$", before)
    is_working = "=" in text or re.search(r"=[^=:]*$", before)
    return bool(ends_with_operand and is_working and re.match(operand, text[2:]))


def _nests_too_deep(line: str) -> bool:
    """The parser drops what lies past its nesting limit."""
    return bool(re.match(rf"\s*(?:>\s*|[-+*]\s+|\d+[.)]\s+){{{_DEEPEST_NESTING // 2},}}\w", line))
