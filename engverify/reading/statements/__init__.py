"""Reads the quantities, formulas and working in a packet's sentences."""

from __future__ import annotations

import re

from engverify.model.packet import Packet, Passage
from engverify.model.pins import Text
from engverify.model.statements import Section, Statements
from engverify.reading.statements.definitions import read_definitions, with_meanings
from engverify.reading.statements.roles import with_roles
from engverify.reading.statements.sentences import read_sentence
from engverify.reading.statements.tables import read_table, rows_as_sentences, side_by_side
from engverify.reading.statements.vocabulary import read_vocabulary

_CONTINUATION = re.compile(r"[$&\s]*(?:[=≈]|\\approx)(?!>)")


def read_statements(packet: Packet) -> Statements:
    vocabulary = read_vocabulary(packet)

    def section(passage: Passage, *, states_formulas: bool) -> Section:
        sentences = tuple(
            read_sentence(text, vocabulary, packet.evidence, states_formulas=states_formulas)
            for text in _with_continuations(passage.sentences)
        )
        tables = (part for table in passage.tables for part in side_by_side(table))
        grids = (read_table(table, sentences, vocabulary, packet.evidence) for table in tables)
        return Section(sentences, tuple(grids))

    question = section(packet.question, states_formulas=True)
    evidence = {
        item.number: with_roles(section(item.passage, states_formulas=True), vocabulary) for item in packet.evidence
    }
    rows = [row for table in packet.conclusion.tables for row in rows_as_sentences(table, vocabulary)]
    in_order = tuple(sorted([*packet.conclusion.sentences, *rows], key=lambda text: text.pin().line))
    conclusion = section(Passage(in_order), states_formulas=False)
    stated = [sentence for part in (question, *evidence.values()) for sentence in part.sentences]
    definitions = read_definitions(stated, vocabulary)
    evidence = {number: with_meanings(part, definitions) for number, part in evidence.items()}
    title = section(Passage((packet.title,) if packet.title else ()), states_formulas=False)
    return Statements(question, evidence, conclusion.sentences, definitions, title.sentences)


def _with_continuations(sentences: tuple[Text, ...]) -> list[Text]:
    """A line that opens with `=` goes on from the line above."""
    joined: list[Text] = []
    for text in sentences:
        if joined and _CONTINUATION.match(text.content):
            above = joined.pop()
            starts = (*above.starts, *(start + len(above.content) + 1 for start in text.starts))
            text = Text(f"{above.content} {text.content}", above.lines + text.lines, starts)
        joined.append(text)
    return joined
