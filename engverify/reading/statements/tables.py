"""Tables: each cell is a sentence whose numbers take their unit, symbol and name from the heads."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from engverify.model.expressions import Chain, Number, Unit
from engverify.model.packet import Evidence, Table
from engverify.model.pins import Text
from engverify.model.statements import Grid, Mention, Sentence
from engverify.notation.names import symbol_key
from engverify.notation.plain import plain
from engverify.notation.runs import is_symbol_like
from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.reading.statements.grammar import either
from engverify.reading.statements.mentions import as_limit
from engverify.reading.statements.sentences import read_sentence
from engverify.reading.words import stem

_UNIT_OF_TABLE = re.compile(rf"\bin (?=\S+,? {either('follows_table_unit')}\b|\S+[:.]$)")
_HEAD_NAME_ENDS = re.compile(r" ?[(\[]|, ")
_BARE_NUMBER = re.compile(r"[-+−]?[\d.,]+")
_STARTS_WITH_NUMBER = re.compile(r"\$?[-+−≈]?\s?\d")
_WORKING = re.compile(r"[\d)}²³] ?[-+−×*/·^x] ?[\d(]|\\frac")

Row = tuple[Sentence, ...]


def side_by_side(table: Table) -> list[Table]:
    """`Altitude | Factor | Ambient | Factor` is two tables."""
    heads = [head.content.strip() for head in table.header]
    width = len(heads) // 2
    if width < 2 or len(heads) % 2 or heads[1:width] != heads[width + 1 :]:
        return [table]
    halves = slice(width), slice(width, None)
    return [
        Table(table.header[half], tuple(row[half] for row in table.rows if any(cell.content for cell in row[half])))
        for half in halves
    ]


def read_table(
    table: Table, sentences: tuple[Sentence, ...], vocabulary: Vocabulary, evidence: tuple[Evidence, ...]
) -> Grid:
    header, *rows = (
        tuple(read_sentence(cell, vocabulary, evidence, states_formulas=False) for cell in row)
        for row in (table.header, *table.rows)
    )
    header = _with_keys_headed(header, vocabulary)
    unit_column = next((index for index, head in enumerate(header) if head.terms() == {stem("unit")}), None)
    common_unit = _unit_introduced(table, sentences, vocabulary)

    def unit_of(row: Row) -> Unit | None:
        return common_unit if unit_column is None else whole_unit(row[unit_column].plain, vocabulary)

    return Grid(header, tuple(tuple(_headed_cells(row, header, unit_of(row), vocabulary)) for row in rows))


def _with_keys_headed(header: Row, vocabulary: Vocabulary) -> Row:
    """A table may run across the page, with its keys in the header: `Span (m) | 4 | 6 | 8`."""
    corner, *keys = header
    if len(keys) < 2 or not all(len(key.mentions) == 1 and not key.words for key in keys):
        return header
    return corner, *(replace(key, mentions=(_headed(key.mentions[0], corner, None, None, vocabulary),)) for key in keys)


def _unit_introduced(table: Table, sentences: tuple[Sentence, ...], vocabulary: Vocabulary) -> Unit | None:
    """From the sentence above the table: "Ratings in kW are as follows"."""
    above = [sentence.plain for sentence in sentences if sentence.pin().line < table.header[0].pin().line]
    introduced = _UNIT_OF_TABLE.search(above[-1]) if above else None
    found = read_unit(above[-1], introduced.end(), vocabulary) if introduced else None
    return found[0] if found else None


def _headed_cells(row: Row, header: Row, row_unit: Unit | None, vocabulary: Vocabulary) -> Iterator[Sentence]:
    for column, (head, cell) in enumerate(zip(header, row, strict=False)):
        row_head = row[0] if column else None
        yield replace(cell, mentions=tuple(_headed(m, head, row_head, row_unit, vocabulary) for m in cell.mentions))


def rows_as_sentences(table: Table, vocabulary: Vocabulary) -> Iterator[Text]:
    """Each row of a table of results as a line of working: `Area: 0.6 × 0.4 = 0.24 m²`."""
    heads = [read_sentence(cell, vocabulary, (), states_formulas=False) for cell in table.header]
    for row in table.rows:
        line, previous = "", ""
        for head, cell in zip(heads, row, strict=False):
            text, unit = cell.content.strip(), unit_in(head, vocabulary)
            if text:
                line += _joint(line, previous, text, head, vocabulary) + text
                previous = text
            if unit and _BARE_NUMBER.fullmatch(text):
                line += f" {unit.text}"
        yield Text.on_line(line, row[0].pin())


def _joint(line: str, previous: str, text: str, head: Sentence, vocabulary: Vocabulary) -> str:
    """What stands between the line so far, which ends with the cell `previous`, and the next cell."""
    if not line:
        return ""
    if previous[-1].isdigit() and whole_unit(plain(text).text, vocabulary):
        return " "
    awaits_result = _WORKING.search(previous) and not re.search(r"[=<>≤≥]", previous)
    if awaits_result and _STARTS_WITH_NUMBER.match(text):
        return " = "
    label = _HEAD_NAME_ENDS.split(head.text.content)[0] + " " if text[0].isdigit() else ""
    return (", " if ":" in line else ": ") + label


def whole_unit(text: str, vocabulary: Vocabulary) -> Unit | None:
    found = read_unit(text.strip(), 0, vocabulary)
    return found[0] if found and found[1] == len(text.strip()) else None


def unit_in(head: Sentence, vocabulary: Vocabulary) -> Unit | None:
    for opening in re.finditer(r"[(\[]|, |\bin |/ ", head.plain):
        found = read_unit(head.plain, opening.end(), vocabulary)
        if found and head.plain[found[1] :].strip()[:1] in ("", ")", "]", ","):
            return found[0]
    if stem("percentage") in head.terms() or head.plain.strip().startswith("%"):
        return Unit("%", (("%", 1),))
    is_label = any(":" in word.term for word in head.words)  # The class T3 is no cubic tesla.
    return whole_unit(head.plain, vocabulary) if len(head.plain) > 1 and not is_label else None


def _symbol_in(head: Sentence, vocabulary: Vocabulary) -> str:
    words = _HEAD_NAME_ENDS.split(head.plain)[0].split()
    last = words[-1] if words else ""
    return symbol_key(last) if re.fullmatch(r"[^\W\d][\w',]*", last) and is_symbol_like(last, vocabulary) else ""


def _headed(
    mention: Mention, head: Sentence, row_head: Sentence | None, row_unit: Unit | None, vocabulary: Vocabulary
) -> Mention:
    mention = as_limit(mention)
    heads = [head, row_head] if row_head else [head]
    unit = next((found for part in heads if (found := unit_in(part, vocabulary))), row_unit if row_head else None)

    def with_unit(number: Number | None) -> Number | None:
        return replace(number, unit=unit) if number and not number.unit and not mention.in_words else number

    number, chain = with_unit(mention.number), mention.chain
    if number and chain.links[-1].span == number.span:
        chain = Chain((*chain.links[:-1], number), chain.relations)
    return replace(
        mention,
        chain=chain,
        number=number,
        upper=with_unit(mention.upper),
        symbol=mention.symbol or next(filter(None, (_symbol_in(part, vocabulary) for part in heads)), ""),
        name=mention.name.union(*(part.terms() for part in heads)),
    )
