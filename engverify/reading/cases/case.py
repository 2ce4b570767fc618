"""A whole case file, or a claim, as passages."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engverify.model.errors import InputError
from engverify.model.packet import Evidence, Passage
from engverify.model.pins import Pin, Text
from engverify.reading.cases.evidence import read_evidence
from engverify.reading.cases.labels import without_paragraph_numbers
from engverify.reading.cases.passages import read_passage, split_sentences
from engverify.reading.cases.pointers import with_citations_spelled_out
from engverify.reading.cases.rows import Form, Row, read_rows
from engverify.reading.cases.sections import Role, section_name, sort_rows

# A dash before anything but an equation or a word may be the minus sign of a wrapped sum.
_LIST_MARKER = re.compile(r"\s*(?:\d{1,2}[.)]\s+|•\s*|[-*]\s+(?=[^\W\d]\S*\s*=|[A-Za-z]{3,} [a-z]))(?=\S)")


@dataclass(frozen=True, slots=True)
class Case:
    title: str
    question: Passage
    evidence: tuple[Evidence, ...]
    conclusion: Passage
    withheld_lines: tuple[int, ...]
    heading: Text | None
    """The title, where it only names the subject."""


def read_case(lines: Sequence[Pin]) -> Case:
    sections = sort_rows(read_rows(lines))
    evidence, introduction = read_evidence(sections.rows[Role.EVIDENCE])
    question = read_passage([*without_paragraph_numbers(sections.rows[Role.QUESTION]), *introduction])
    concluding = without_paragraph_numbers(sections.rows[Role.CONCLUSION])
    conclusion = read_passage(with_citations_spelled_out(concluding, evidence, question))
    if not conclusion.sentences and not conclusion.tables:
        raise InputError(
            f"{lines[0].file}: the case has no conclusion to verify. "
            "Write it under a 'Conclusion' heading or after 'Conclusion:'."
        )
    withheld = _line_numbers(sections.rows[Role.REASONING])
    heading = Text.on_line(sections.heading.text, sections.heading.pin) if sections.heading else None
    return Case(sections.title, question, evidence, conclusion, withheld, heading)


def has_case_sections(lines: Sequence[Pin]) -> bool:
    """`Given:` and `Result:` also occur in a plain calculation, so they do not make a case."""
    rows = read_rows(lines)
    firm = [(row, name.role) for row in rows if (name := section_name(row)) and name.firm]
    if any(row.form is Form.HEADING or role is Role.REASONING for row, role in firm):
        return True
    named = sort_rows(rows).named if len(rows) > 1 else set()  # A row opens one section at most.
    return len(named) > 1 and (Role.EVIDENCE in named or any(role is Role.QUESTION for _, role in firm))


def read_claim(lines: Sequence[Pin]) -> Passage:
    """A claim is not Markdown: it is only divided into list items and sentences."""
    paragraphs: list[list[Row]] = [[]]
    is_a_list = sum(bool(_LIST_MARKER.match(pin.quote)) for pin in lines) > 1
    for pin in lines:
        if is_a_list and (marker := _LIST_MARKER.match(pin.quote)):
            paragraphs.append([Row(Form.PROSE, pin.quote[marker.end() :].strip(), pin)])
        elif pin.quote.strip():
            paragraphs[-1].append(Row(Form.PROSE, pin.quote.strip(), pin))
        else:
            paragraphs.append([])
    return Passage(tuple(sentence for rows in paragraphs if rows for sentence in split_sentences(rows)))


def _line_numbers(rows: Sequence[Row]) -> tuple[int, ...]:
    numbers = {row.pin.line for row in rows}
    for row in rows:
        if row.table:
            numbers.update(range(row.pin.line, row.pin.line + len(row.table.rows) + 2))
    return tuple(sorted(numbers))
