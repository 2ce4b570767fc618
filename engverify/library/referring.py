"""What a passage refers to: "Table 3", "§192.111", "paragraph (b)(2) of this section"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from engverify.library.locating import length_of, locate
from engverify.library.opening import LONGEST_PASSAGE, Opened, Unopened, open_in, open_lines
from engverify.model.pins import Text
from engverify.reading.cases.passages import texts_of
from engverify.reading.references import Reference, find_references, source_words

_PATH = r"(?:\(\w{1,5}\) ?)+"
_MORE_PATHS = rf"(?:(?:, ?(?:and |or )?|and |or |through ){_PATH})*"


def clauses_referred_to(opened: Opened) -> Iterator[Reference]:
    """One reference for each clause."""
    for text in texts_of(opened.passage):
        relative = list(_relative(text, opened.clause))
        absolute = [
            replace(reference, clauses=(clause,))
            for reference in find_references(text.content)
            if _is_to_follow(text, reference, relative)
            for clause in reference.clauses
        ]
        yield from sorted((*relative, *absolute), key=lambda reference: reference.start)


def open_from(opened: Opened, clause: str) -> Opened | Unopened:
    """A table of the passage's own section comes before any other of that number."""
    content, section = opened.document.content, re.split("[(,]", opened.clause)[0]
    if content and section and " " in clause:
        lines = locate(content, [section, clause]).extents.get(clause)
        if lines and length_of(content, lines) <= LONGEST_PASSAGE:
            return open_lines(opened.document, content, lines, clause)
    return open_in(opened.document, [clause])


def _is_to_follow(text: Text, reference: Reference, relative: list[Reference]) -> bool:
    is_relative = any(near.start <= reference.start < near.end for near in relative)
    return not is_relative and not _is_another_document(reference) and not _is_listed_only(text, reference)


def _is_listed_only(text: Text, reference: Reference) -> bool:
    """A line such as "§ 4.2 Walls" belongs to a list of contents, and does not make §4.2 a part of the passage."""
    line = text.pin(reference.end - 1).quote.strip()
    entry = re.match(r"§\s?(\d[\w.-]*\w)(?:\s+[A-Z][a-z]|$)", line)
    return bool(entry and entry[1] in reference.clauses)


def _is_another_document(reference: Reference) -> bool:
    """As in "Table 3 of the pump manual". A capitalised word before a clause, as in "See Table 3", names none."""
    return reference.kind is None and bool(source_words("document_words").search(reference.name))


def _relative(text: Text, cited: str) -> Iterator[Reference]:
    pattern = (
        rf"(?i:{source_words('subparagraphs').pattern}) ({_PATH}{_MORE_PATHS})(?:of (?:§ ?|[Ss]ection )(\d[\w.-]*\w))?"
    )
    for match in re.finditer(pattern, text.content):
        section = match[2] or (text.pin(match.start()).clause or cited).split("(")[0]
        for path in re.findall(_PATH, match[1]):
            yield Reference(*match.span(), clauses=(section + path.replace(" ", ""),))
