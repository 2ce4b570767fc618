"""Turns what the shelf opens into a packet's evidence."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from engverify.library.opening import open_lines
from engverify.library.shelf import Opened, Shelf, Unopened
from engverify.model.packet import Access, Evidence, Passage, Reach, Table
from engverify.model.pins import Text
from engverify.reading.cases.passages import texts_of
from engverify.reading.citations import Kind
from engverify.reading.codes import same_document
from engverify.reading.references import (
    Reference,
    find_references,
    is_anonymous,
    is_attribution,
    is_given,
    read_source,
    source_words,
)
from engverify.reading.words import any_of, terms, word_lists

if TYPE_CHECKING:
    from engverify.library.holdings import Document

MOST_FOUND, _MOST_NEIGHBOURS = 20, 5
_MOST_ROWS_TRIED = 3
_INTRODUCTION_LINES = 40
_FEWEST_WORDS = 3
_BARE_CLAUSE = re.compile(r"\b(?:per|under|by|in|meets) (\d+\.\d{3,}|\d{3,}\.\d+)(?=[.,;:)]?$|[,;:)])")
_WORKING = re.compile(r"[=≈].*[\d)] ?[×*·/+^]|[×*·/+^] ?[\d(].*[=≈]|[<>≤≥]")

Consulted = tuple[Opened, Reach]


@dataclass(frozen=True, slots=True)
class _Citation:
    source: Text
    reference: Reference
    found: Opened | Unopened


class Librarian:
    """Serves one review, and remembers which files it opened for it."""

    def __init__(self, shelf: Shelf, editions: Sequence[str]) -> None:
        self._shelf = shelf
        self._declared = [read_source(edition) for edition in editions]
        self.opened: dict[str, Path] = {}

    def for_claim(self, claim: Passage) -> tuple[tuple[Evidence, ...], tuple[Evidence, ...]]:
        """One item for each reference, pinned to where the claim makes it; and the other passages to consult."""
        citations = self._citations(claim)
        words = _without(claim, citations)
        cited: list[Evidence] = []
        consulted: list[Consulted] = []
        for number, citation in enumerate(citations, start=1):
            item, others = self._cited(number, citation, words)
            cited.append(item)
            consulted += others
        if not citations and _may_report_a_source(claim):
            consulted = self._search(words)
        return tuple(cited), tuple(self._evidence(*each, claim) for each in consulted)

    def _citations(self, claim: Passage) -> list[_Citation]:
        found: dict[tuple[str, str, tuple[str, ...]], _Citation] = {}
        for sentence in claim.sentences:
            for reference in self._references(sentence.content, is_report=_may_report_a_source(claim)):
                key = (reference.name, reference.edition, reference.clauses)
                if key not in found:
                    source = sentence.slice(reference.start, reference.end)
                    found[key] = _Citation(source, reference, self._open(reference, ()))
        citations = list(found.values())
        return [each for each in citations if not self._names_a_thing(each, citations, claim)]

    def _references(self, text: str, *, is_report: bool) -> list[Reference]:
        """Those that any reader would see, and names that only the library shows to be documents."""
        written = [reference for reference in find_references(text) if is_attribution(text, reference)]
        written = written or (self._bare_clauses(text) if is_report else [])
        if any(reference.name for reference in written) or not (is_report or written):
            return written
        named = self._shelf.mentioned_in(text)[:1]
        if not named or not written:
            return written or named
        (name,) = named
        return [_in_document(reference, name, text) for reference in written]

    def _bare_clauses(self, text: str) -> list[Reference]:
        """The 192.111 of "0.60 under 192.111" is a clause if the library has one of that number."""
        numbered = (Reference(*match.span(1), clauses=(match[1],)) for match in _BARE_CLAUSE.finditer(text))
        return [reference for reference in numbered if isinstance(self._shelf.open(reference), Opened)]

    def _names_a_thing(self, citation: _Citation, citations: list[_Citation], claim: Passage) -> bool:
        """ "AS160" and "ASTM A53" look like standards. As the name of a row, each is what the claim is about."""
        reference = citation.reference
        if reference.kind is not Kind.STANDARD or reference.clauses or self._shelf.named_by(reference):
            return False
        if _is_introduced_as_source(citation.source, claim):
            return False
        opened = [each.found for each in citations if isinstance(each.found, Opened)]
        if opened:
            return True
        hits = self._shelf.search(_without(claim, []), limit=_MOST_ROWS_TRIED)
        labels = (row[0].content for hit in hits for table in hit.passage.tables for row in table.rows)
        return any(_squeezed(citation.source.content) in _squeezed(label) for label in labels)

    def _cited(self, number: int, citation: _Citation, words: str) -> tuple[Evidence, list[Consulted]]:
        source, found = citation.source, citation.found
        item = Evidence(number, f"Source {number}", source.pin(), Passage(), source=source, access=Access.OPENED)
        if isinstance(found, Opened):
            return _holding(item, found, Reach.CITED), self._around(found, words)
        # What is cited is too long to read whole, so it is searched.
        hits = self._search(words, found.document, found.lines) if found.document else []
        if not hits:
            return replace(item, access=Access.UNOPENED, tried=found.tried), []
        (best, _), *rest = hits
        self.opened[best.document.name] = best.document.path
        return _holding(item, best, Reach.FOUND), rest

    def _around(self, cited: Opened, words: str) -> list[Consulted]:
        """What the clause refers to, where else its document speaks of the subject, and its other editions."""
        referred = [(found, Reach.REFERRED) for found in self._shelf.referred_to(cited)]
        editions = (
            self._shelf.open_clause(other, cited.clause) for other in self._shelf.other_editions(cited.document)
        )
        rivals = [(found, Reach.OTHER_EDITION) for found in editions if isinstance(found, Opened)]
        neighbours = self._search(words, cited.document, limit=_MOST_NEIGHBOURS)
        return referred + _introduction(cited) + neighbours + rivals

    def _search(
        self, words: str, within: Document | None = None, lines: Collection[int] = (), limit: int = MOST_FOUND
    ) -> list[Consulted]:
        return [(hit, Reach.FOUND) for hit in self._shelf.search(words, within, limit, lines)]

    def _evidence(self, found: Opened, reach: Reach, claim: Passage) -> Evidence:
        self.opened[found.document.name] = found.document.path
        at = claim.sentences[0].pin()
        return _holding(Evidence(0, found.document.name, at, Passage(), access=Access.OPENED), found, reach)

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


def _in_document(clause: Reference, name: Reference, text: str) -> Reference:
    """Joins "Table 3" to "EPANET", and takes in the name where the two stand together."""
    start, end = min(clause.start, name.start), max(clause.end, name.end)
    is_adjacent = not terms(text[min(clause.end, name.end) : max(clause.start, name.start)])
    span = (start, end) if is_adjacent else (clause.start, clause.end)
    return replace(name, start=span[0], end=span[1], clauses=clause.clauses)


def _is_introduced_as_source(source: Text, claim: Passage) -> bool:
    """As in "per ASTM A53", "ASTM A53 requires" and "(ASTM A53)"."""
    before, _, after = _without(claim, []).partition(source.content)
    is_attributed = any(not terms(before[match.end() :]) for match in source_words("attributions").finditer(before))
    stands_apart = not terms(after) or after.startswith((":", ")"))
    return (
        is_attributed
        or stands_apart
        or bool(any_of(word_lists("citing")["phrases"]["reporting"]).match(after.lstrip()))
    )


def _holding(item: Evidence, found: Opened, reach: Reach) -> Evidence:
    return replace(item, passage=found.passage, title=found.title, reach=reach, headings=_headings(found))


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


def _squeezed(name: str) -> str:
    return re.sub(r"[\s-]", "", name).casefold()


def _without(claim: Passage, citations: Sequence[_Citation]) -> str:
    words = " ".join(sentence.content for sentence in claim.sentences)
    for citation in citations:
        words = words.replace(citation.source.content, " ")
    return words


def _may_report_a_source(claim: Passage) -> bool:
    """One sentence with a subject in words. Arithmetic needs no source, so it never waits for the index."""
    if len(claim.sentences) != 1 or _WORKING.search(claim.sentences[0].content):
        return False
    return sum(len(stem) > 2 and stem[0].isalpha() for stem in terms(claim.sentences[0].content)) >= _FEWEST_WORDS
