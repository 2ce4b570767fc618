"""Which documents and clauses a claim cites. Some citations show as such only against the library."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from engverify.library.shelf import Opened, Shelf, Unopened
from engverify.model.packet import Passage
from engverify.model.pins import Text
from engverify.reading.citations import Kind
from engverify.reading.references import ANGLED_NAME, Reference, find_references, is_attribution, source_words
from engverify.reading.words import any_of, terms, word_lists

_MOST_TABLES_TRIED = 3
_FEWEST_WORDS = 3
_BARE_CLAUSE = re.compile(
    r"\b(?:per|under|by|in|meets?|satisf(?:y|ies)|violates?|complies with) "
    r"((?:\d+\.\d{3,}|\d{3,}\.\d+)(?:\(\w{1,4}\))*)(?=[.,;:)]?$|[,;:)])"
)
_SECTION_BEFORE = re.compile(
    r"(?:^|\b(?:per|under|by|in|meets|satisfies|violates|with|to|of|from) |(?:[,;:] |\()(?=\d{3}))"
    r"(\d+\.\d{3,}|\d{3,}\.\d+),? $"
)
_SECTION_AFTER = re.compile(r" in (\d+\.\d{3,}|\d{3,}\.\d+)(?=\.?$|[,;:)]| (?:says|gives|lists|sets|shows|puts|has)\b)")
_QUANTITY = re.compile(r"\d ?(?!per |by |under )(?:[A-Za-z]{1,5}|%)(?: of)? $")
_NUMBER_AFTER = re.compile(r" (\d{1,2}-\d{1,3}[a-z]?|[A-Z](?:\.\d+)+)(?=[,;:)]|\.?$| [a-z]{3,}s\b)")
_MODEL = re.compile(r"\b[A-Z]{2,}-?\d")
_WORKING = re.compile(r"[=≈].*[\d)] ?[×*·/+^]|[×*·/+^] ?[\d(].*[=≈]|[<>≤≥]")


@dataclass(frozen=True, slots=True)
class Cited:
    source: Text
    reference: Reference
    found: Opened | Unopened


def cited_by(claim: Passage, shelf: Shelf, open_reference: Callable[[Reference], Opened | Unopened]) -> list[Cited]:
    found: dict[tuple[str, str, tuple[str, ...]], Cited] = {}
    for sentence in claim.sentences:
        for reference in _references(sentence.content, shelf, is_report=may_report_a_source(claim)):
            key = (reference.name, reference.edition, reference.clauses)
            if key not in found:
                found[key] = Cited(sentence.slice(reference.start, reference.end), reference, open_reference(reference))
    has_a_source = any(isinstance(each.found, Opened) for each in found.values())
    words = words_of(claim, ())
    citations = [each for each in found.values() if not _is_reported(each, found.values())]
    return [each for each in citations if not _names_a_thing(each, words, shelf, has_a_source=has_a_source)]


def _is_reported(cited: Cited, citations: Iterable[Cited]) -> bool:
    """In "§4 requires a test per ASTM E595", that standard is part of what §4 says."""
    if isinstance(cited.found, Opened) or cited.reference.kind is not Kind.STANDARD or cited.reference.clauses:
        return False
    earlier = (each.found for each in citations if each.reference.start == 0 and each is not cited)
    texts = (text.content for found in earlier if isinstance(found, Opened) for text in found.passage.sentences)
    return any(_squeezed(cited.source.content) in _squeezed(text) for text in texts)


def may_report_a_source(claim: Passage) -> bool:
    """One sentence with a subject in words. Arithmetic needs no source, so it never waits for the index."""
    if len(claim.sentences) != 1 or _WORKING.search(ANGLED_NAME.sub("", claim.sentences[0].content)):
        return False
    text = claim.sentences[0].content
    return sum(len(stem) > 2 and stem[0].isalpha() for stem in terms(text)) + bool(_MODEL.search(text)) >= _FEWEST_WORDS


def words_of(claim: Passage, without: Sequence[Cited]) -> str:
    words = " ".join(sentence.content for sentence in claim.sentences)
    for cited in without:
        words = words.replace(cited.source.content, " ")
    return words


def _references(text: str, shelf: Shelf, *, is_report: bool) -> list[Reference]:
    """Those that any reader would see, and names that only the library shows to be documents."""
    written = [reference for reference in find_references(text) if is_attribution(text, reference)]
    written = [_with_its_section(_without_quantity(reference, text), text) for reference in written]
    written = [_with_number_after(reference, text, shelf) for reference in written]
    written = written or (_bare_clauses(text, shelf) if is_report else [])
    if any(reference.name for reference in written) or not (is_report or written):
        return written
    named = shelf.mentioned_in(text)[:1]
    if not named or not written:
        return written or named
    return [_in_document(reference, named[0], text) for reference in written]


def _without_quantity(reference: Reference, text: str) -> Reference:
    """In "with a 40 psig MAOP, §4 allows…", the capitals name the quantity and no document."""
    name = f"{reference.name}, "
    if (
        reference.name.isalpha()
        and text.startswith(name, reference.start)
        and _QUANTITY.search(text[: reference.start])
    ):
        return Reference(reference.start + len(name), reference.end, clauses=reference.clauses)
    return reference


def _with_its_section(reference: Reference, text: str) -> Reference:
    """Joins the bare number of "per 1926.1408 Table A", or of "Table A in 1926.1408", to its table."""
    if not reference.name and (after := _SECTION_AFTER.match(text, reference.end)):
        return replace(reference, end=after.end(), clauses=(after[1], *reference.clauses))
    section = None if reference.name else _SECTION_BEFORE.search(text, 0, reference.start)
    return (
        replace(reference, start=section.start(1), clauses=(section[1], *reference.clauses)) if section else reference
    )


def _with_number_after(reference: Reference, text: str, shelf: Shelf) -> Reference:
    """The 1-7 or A.4 straight after a document's name is a clause if the document has one of that number."""
    number = None if reference.clauses else _NUMBER_AFTER.match(text, reference.end)
    with_clause = replace(reference, end=number.end(), clauses=(number[1],)) if number else None
    return with_clause if with_clause and isinstance(shelf.open(with_clause), Opened) else reference


def _bare_clauses(text: str, shelf: Shelf) -> list[Reference]:
    """The 192.111 of "0.60 under 192.111" is a clause if the library has one of that number."""
    numbered = (Reference(*match.span(1), clauses=(match[1],)) for match in _BARE_CLAUSE.finditer(text))
    return [reference for reference in numbered if isinstance(shelf.open(reference), Opened)]


def _in_document(clause: Reference, name: Reference, text: str) -> Reference:
    """Joins "Table 3" to "EPANET", and takes in the name where the two stand together."""
    start, end = min(clause.start, name.start), max(clause.end, name.end)
    is_adjacent = not terms(text[min(clause.end, name.end) : max(clause.start, name.start)])
    span = (start, end) if is_adjacent else (clause.start, clause.end)
    return replace(name, start=span[0], end=span[1], clauses=clause.clauses)


def _names_a_thing(cited: Cited, words: str, shelf: Shelf, *, has_a_source: bool) -> bool:
    """ "AS160" and "ASTM A53" look like standards. Beside a citation, or as a row's name, each is the subject."""
    reference, name = cited.reference, cited.source.content
    if reference.kind is not Kind.STANDARD or reference.clauses or shelf.named_by(reference):
        return False
    if _is_introduced_as_source(name, words):
        return False
    if has_a_source:
        return True
    hits = shelf.search(words, limit=_MOST_TABLES_TRIED)
    labels = (row[0].content for hit in hits for table in hit.passage.tables for row in table.rows)
    return any(_squeezed(name) in _squeezed(label) for label in labels)


def _is_introduced_as_source(name: str, words: str) -> bool:
    """As in "per ASTM A53", "ASTM A53 requires" and "(ASTM A53)"."""
    before, _, after = words.partition(name)
    is_attributed = any(not terms(before[match.end() :]) for match in source_words("attributions").finditer(before))
    stands_apart = not terms(after) or after.startswith((":", ")"))
    reports = any_of(word_lists("citing")["phrases"]["reporting"]).match(after.lstrip())
    return is_attributed or stands_apart or bool(reports)


def _squeezed(name: str) -> str:
    return re.sub(r"[\s-]", "", name).casefold()
