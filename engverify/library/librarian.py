"""Turns what the shelf opens into a packet's evidence."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from engverify.library.enquiry import Cited, cited_by, may_report_a_source, words_of
from engverify.library.opening import open_lines
from engverify.library.shelf import Opened, Shelf, Unopened
from engverify.model.packet import Access, Evidence, Passage, Reach, Table
from engverify.reading.cases.passages import texts_of
from engverify.reading.codes import same_document
from engverify.reading.references import (
    Reference,
    is_anonymous,
    is_given,
    read_source,
)

if TYPE_CHECKING:
    from engverify.library.holdings import Document

_MOST_FOUND, _MOST_NEIGHBOURS, _MOST_RIVALS = 20, 5, 2
_INTRODUCTION_LINES = 40
_MOST_NAMED_VALUES = 2
_SIDE = re.compile(r"(?i)\b(?:above|below|beneath)\b")

Consulted = tuple[Opened, Reach]


class Librarian:
    """Serves one review, and remembers which files it opened for it."""

    def __init__(self, shelf: Shelf, editions: Sequence[str]) -> None:
        self._shelf = shelf
        self._declared = [read_source(edition) for edition in editions]
        self.opened: dict[str, Path] = {}

    def for_claim(self, claim: Passage) -> tuple[tuple[Evidence, ...], tuple[Evidence, ...]]:
        """One item for each reference, pinned to where the claim makes it; and the other passages to consult."""
        citations = cited_by(claim, self._shelf, lambda reference: self._open(reference, ()))
        words = words_of(claim, citations)
        cited: list[Evidence] = []
        consulted: list[Consulted] = []
        for number, citation in enumerate(citations, start=1):
            item, others = self._cited(number, citation, words)
            cited.append(item)
            consulted += others
        if not citations and may_report_a_source(claim):
            consulted = self._search(words)
        return tuple(cited), tuple(self._evidence(*each, claim) for each in consulted)

    def _cited(self, number: int, citation: Cited, words: str) -> tuple[Evidence, list[Consulted]]:
        source, found = citation.source, citation.found
        item = Evidence(number, f"Source {number}", source.pin(), Passage(), source=source, access=Access.OPENED)
        if isinstance(found, Opened):
            return self._holding(item, found, Reach.CITED), self._around(found, words)
        # What is cited is too long to read whole, so it is searched.
        hits = self._search(words, found.document, found.lines) if found.document else []
        if not hits:
            return replace(item, access=Access.UNOPENED, tried=found.tried), []
        (best, _), *rest = hits
        return self._holding(item, best, Reach.FOUND), rest + self._elsewhere(words, best.document)

    def _around(self, cited: Opened, words: str) -> list[Consulted]:
        """What the clause refers to, where else its document speaks of the subject, and other documents on it."""
        referred = [(found, Reach.REFERRED) for found in self._shelf.referred_to(cited)]
        editions = (
            self._shelf.open_clause(other, cited.clause) for other in self._shelf.other_editions(cited.document)
        )
        rivals = [(found, Reach.OTHER_EDITION) for found in editions if isinstance(found, Opened)]
        is_worked = words.count("=") > _MOST_NAMED_VALUES  # Only the cited clause's formulas are applied.
        neighbours = [] if is_worked else self._search(words, cited.document, limit=_MOST_NEIGHBOURS)
        neighbours += self._enclosing(cited, words)
        return referred + _introduction(cited) + neighbours + rivals + self._elsewhere(words, cited.document)

    def _enclosing(self, cited: Opened, words: str) -> list[Consulted]:
        """A table of distances may leave it to the paragraphs beside it whether they are above or below."""
        parent = cited.clause.rpartition("(")[0]
        if not (parent and cited.passage.tables and _SIDE.search(words)):
            return []
        found = self._shelf.open_clause(cited.document, parent)
        return [(found, Reach.FOUND)] if isinstance(found, Opened) else []

    def _elsewhere(self, words: str, document: Document) -> list[Consulted]:
        """Like another edition's, these passages can only disagree. They never decide."""
        if words.count("=") > 1:
            return []  # A formula's result is not compared with other documents' values.
        return [(found, Reach.OTHER_EDITION) for found in self._shelf.on_same_subject(words, document, _MOST_RIVALS)]

    def _search(
        self, words: str, within: Document | None = None, lines: Collection[int] = (), limit: int = _MOST_FOUND
    ) -> list[Consulted]:
        return [(hit, Reach.FOUND) for hit in self._shelf.search(words, within, limit, lines)]

    def _evidence(self, found: Opened, reach: Reach, claim: Passage) -> Evidence:
        at = claim.sentences[0].pin()
        return self._holding(Evidence(0, found.document.name, at, Passage(), access=Access.OPENED), found, reach)

    def _holding(self, item: Evidence, found: Opened, reach: Reach) -> Evidence:
        self.opened[found.document.name] = found.document.path
        return replace(item, passage=found.passage, title=found.title, reach=reach, headings=_headings(found))

    def with_original(self, item: Evidence, *, as_quoted: bool) -> Evidence:
        """An item that only names its source takes the library's text as its passage."""
        if not item.source or is_given(item.source.content) or is_anonymous(item.source.content):
            return item
        quoted = [text.content for text in texts_of(item.passage)]
        found = self._open(read_source(item.source.content), quoted)
        if isinstance(found, Opened):
            if quoted:
                return replace(item, original=found.passage, access=Access.OPENED)
            return replace(item, passage=found.passage, access=Access.OPENED)
        if found.absent and as_quoted:
            return replace(item, access=Access.AS_QUOTED)
        alternative = " Or pass --as-quoted to accept the quote." if found.absent and quoted else ""
        return replace(item, access=Access.UNOPENED, tried=found.tried + alternative)

    def _open(self, reference: Reference, quoted: Sequence[str]) -> Opened | Unopened:
        declared = (known.edition for known in self._declared if same_document(known.key, reference.key))
        found = self._shelf.open(replace(reference, edition=reference.edition or next(declared, "")), quoted)
        if isinstance(found, Opened):
            self.opened[found.document.name] = found.document.path
        return found


def _has_formulas(table: Table) -> bool:
    return any(re.search(r"[A-Za-z]\^", cell.content) for row in table.rows for cell in row[1:])


def _introduction(cited: Opened) -> list[Consulted]:
    """The text above a table of formulas, which has the equation that they are the terms of."""
    content = cited.document.content
    if not content or not cited.lines or not any(map(_has_formulas, cited.passage.tables)):
        return []
    above = range(max(0, cited.lines[0] - _INTRODUCTION_LINES), cited.lines[0])
    found = open_lines(cited.document, content, list(above), "")
    return [(found, Reach.REFERRED)] if isinstance(found, Opened) else []


def _headings(found: Opened) -> tuple[str, ...]:
    """The document's names, then the titles of the parts that the passage lies in."""
    content = found.document.content
    clauses = content.clauses if content and found.lines else ()
    titles = (clause.title.partition(". ")[0] for clause in clauses if clause.start <= found.lines[0] < clause.end)
    return " ".join(found.document.identity.names), *filter(None, titles)
