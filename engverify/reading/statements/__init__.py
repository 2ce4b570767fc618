"""Reads the quantities, formulas and working in a packet's sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.model.packet import Packet, Passage
from engverify.model.pins import Text
from engverify.model.statements import Section, Statements
from engverify.notation.names import split_product, symbol_key
from engverify.notation.numerals import uses_decimal_commas
from engverify.notation.plain import plain
from engverify.notation.unit_text import Vocabulary, short_words
from engverify.notation.units import unit_system
from engverify.reading.statements.definitions import read_definitions
from engverify.reading.statements.sentences import read_sentence
from engverify.reading.statements.tables import read_table, rows_as_sentences

_ASSIGNED = re.compile(r"(?:^|[;,:(→]|[^\W\d]{2} |\. ) ?([^\W\d][\w']*(?:,[^\W_]+)?) ?[=≈≡](?= ?(\S*))")
_DEFINED = re.compile(r"\b(?:where|with|and) ([^\W\da]) (?:is|in|the) ")
_INCHES = re.compile(r"\d ?(?:ft|psi|ksi|kips?|lbf?|psf|inch(?:es)?|feet)\b|\d\"|\bin(?:\^|[.,;)]|$| [-+×*/=])")


def read_statements(packet: Packet) -> Statements:
    passages = [packet.question, *(item.passage for item in packet.evidence), packet.conclusion]
    vocabulary = _vocabulary(packet, "\n".join(plain(text.content).text for p in passages for text in _texts(p)))

    def section(passage: Passage, *, states_formulas: bool) -> Section:
        sentences = tuple(
            read_sentence(text, vocabulary, packet.evidence, states_formulas=states_formulas)
            for text in _with_continuations(passage.sentences)
        )
        grids = (read_table(table, sentences, vocabulary, packet.evidence) for table in passage.tables)
        return Section(sentences, tuple(grids))

    question = section(packet.question, states_formulas=True)
    evidence = {item.number: section(item.passage, states_formulas=True) for item in packet.evidence}
    rows = [row for table in packet.conclusion.tables for row in rows_as_sentences(table, vocabulary)]
    in_order = tuple(sorted([*packet.conclusion.sentences, *rows], key=lambda text: text.pin().line))
    conclusion = section(Passage(in_order), states_formulas=False)
    stated = [sentence for part in (question, *evidence.values()) for sentence in part.sentences]
    return Statements(question, evidence, conclusion.sentences, read_definitions(stated, vocabulary))


def _texts(passage: Passage) -> Iterator[Text]:
    yield from passage.sentences
    for table in passage.tables:
        yield from (cell for row in (table.header, *table.rows) for cell in row)


def _vocabulary(packet: Packet, whole: str) -> Vocabulary:
    assigned = [match for line in whole.split("\n") for match in _ASSIGNED.finditer(line)]
    names = {symbol_key(match[1]) for match in assigned if len(match[1]) < 3 or match[1] not in short_words()}
    names |= {symbol_key(match[1]) for match in _DEFINED.finditer(whole)} if packet.evidence else set()
    names |= {symbol_key(variable.name) for variable in packet.variables}
    # In `mgh = 353 J` the left side is a product of givens, where it is used nowhere else.
    products = {
        symbol_key(match[1])
        for match in assigned
        if not packet.question.sentences
        and len(re.findall(rf"(?<!\w){re.escape(match[1])}(?!\w)", whole)) == 1
        and split_product(match[1], names - {symbol_key(match[1])})
    }
    return Vocabulary(
        unit_system(packet.unit_definitions),
        frozenset(names - products),
        uses_inches=bool(re.search(_INCHES.pattern, whole, re.MULTILINE)) or not packet.question.sentences,
        decimal_commas=uses_decimal_commas(whole),
    )


def _with_continuations(sentences: tuple[Text, ...]) -> list[Text]:
    """A line that opens with `=` goes on from the line above."""
    joined: list[Text] = []
    for text in sentences:
        if joined and re.match(r"[$&\s]*(?:[=≈]|\\approx)(?!>)", text.content):
            above = joined.pop()
            starts = (*above.starts, *(start + len(above.content) + 1 for start in text.starts))
            text = Text(f"{above.content} {text.content}", above.lines + text.lines, starts)
        joined.append(text)
    return joined
