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
from engverify.reading.statements.sentences import read_sentence
from engverify.reading.words import stem


def read_table(
    table: Table, sentences: tuple[Sentence, ...], vocabulary: Vocabulary, evidence: tuple[Evidence, ...]
) -> Grid:
    header, *rows = (
        tuple(read_sentence(cell, vocabulary, evidence, states_formulas=False) for cell in row)
        for row in (table.header, *table.rows)
    )
    unit_column = next((index for index, head in enumerate(header) if head.terms() == {stem("unit")}), None)
    above = [sentence for sentence in sentences if sentence.pin().line < table.header[0].pin().line]
    introduced = re.search(r"\bin (?=\S+,? (?:are|is|for|as)\b|\S+[:.]$)", above[-1].plain) if above else None
    common = read_unit(above[-1].plain, introduced.end(), vocabulary) if introduced else None
    named = []
    for row in rows:
        row_unit = _whole_unit(row[unit_column].plain, vocabulary) if unit_column is not None else common and common[0]
        cells = [
            replace(
                cell,
                mentions=tuple(
                    _headed(m, head, row[0] if index else None, row_unit, vocabulary) for m in cell.mentions
                ),
            )
            for index, (head, cell) in enumerate(zip(header, row, strict=False))
        ]
        named.append(tuple(cells))
    return Grid(header, tuple(named))


def rows_as_sentences(table: Table, vocabulary: Vocabulary) -> Iterator[Text]:
    """Each row of a table of results as a line of working: `Area: 0.6 × 0.4 = 0.24 m²`."""
    heads = [read_sentence(cell, vocabulary, (), states_formulas=False) for cell in table.header]
    for row in table.rows:
        line, previous = "", ""
        for head, cell in zip(heads, row, strict=False):
            text, unit = cell.content.strip(), _unit_in(head, vocabulary)
            is_number = bool(re.fullmatch(r"[-+−]?[\d.,]+", text))
            if previous[-1:].isdigit() and _whole_unit(plain(text).text, vocabulary):
                line += f" {text}"
            elif (
                re.match(r"\$?[-+−≈]?\s?\d", text)
                and re.search(r"[\d)}²³] ?[-+−×*/·^x] ?[\d(]|\\frac", previous)
                and not re.search(r"[=<>≤≥]", previous)
            ):
                line += f" = {text}"
            elif text:
                label = re.split(r" ?[(\[]|, ", head.text.content)[0] + " " if line and text[0].isdigit() else ""
                line += (", " if ":" in line else ": " if line else "") + label + text
            line += f" {unit.text}" if unit and is_number else ""
            previous = text or previous
        yield Text.on_line(line, row[0].pin())


def _whole_unit(text: str, vocabulary: Vocabulary) -> Unit | None:
    found = read_unit(text.strip(), 0, vocabulary)
    return found[0] if found and found[1] == len(text.strip()) else None


def _unit_in(head: Sentence, vocabulary: Vocabulary) -> Unit | None:
    for opening in re.finditer(r"[(\[]|, |\bin |/ ", head.plain):
        found = read_unit(head.plain, opening.end(), vocabulary)
        if found and head.plain[found[1] :].strip()[:1] in ("", ")", "]", ","):
            return found[0]
    if stem("percentage") in head.terms() or head.plain.strip().startswith("%"):
        return Unit("%", (("%", 1),))
    return _whole_unit(head.plain, vocabulary) if len(head.plain) > 1 else None


def _symbol_in(head: Sentence, vocabulary: Vocabulary) -> str:
    words = re.split(r" ?[(\[]|, ", head.plain)[0].split()
    last = words[-1] if words else ""
    return symbol_key(last) if re.fullmatch(r"[^\W\d][\w',]*", last) and is_symbol_like(last, vocabulary) else ""


def _headed(
    mention: Mention, head: Sentence, row_head: Sentence | None, row_unit: Unit | None, vocabulary: Vocabulary
) -> Mention:
    heads = [head, row_head] if row_head else [head]
    unit = next((found for part in heads if (found := _unit_in(part, vocabulary))), row_unit if row_head else None)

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
        symbol=mention.symbol or next((found for part in heads if (found := _symbol_in(part, vocabulary))), ""),
        name=mention.name.union(*(part.terms() for part in heads)),
    )
