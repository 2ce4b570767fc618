"""Which documents a reference means, and which ones a text names without citing them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from engverify.library.descriptions import is_file_named
from engverify.library.origins import doi_in, link_key
from engverify.reading.citations import Kind
from engverify.reading.codes import name_parts, region_of
from engverify.reading.references import Reference, read_source, source_words
from engverify.reading.words import any_of, terms

if TYPE_CHECKING:
    from engverify.library.holdings import Document

_WORD = re.compile(r"[^\W_]+(?:\.\d+)*")
_SHORTEST_ACRONYM = 3


def is_meant(document: Document, reference: Reference) -> bool:
    if reference.kind is Kind.FILE:
        return is_file_named(document.name, reference.name)
    if reference.kind is Kind.LINK:
        return _is_copy_of(document, reference.name)
    if terms(reference.name) and terms(reference.name) in map(terms, document.description.aliases):
        return True
    # "The datasheet" could be any datasheet, so without a clause to confirm it, it names none.
    vague = reference.kind is None and not terms(source_words("document_words").sub("", reference.name))
    return document.identity.is_named_by(reference) and (not vague or bool(reference.clauses))


def _is_copy_of(document: Document, link: str) -> bool:
    if document.origin and document.origin.is_at(link):
        return True
    if not doi_in(link):
        return False
    own = [document.description.doi] if document.description.doi else document.identity.names
    return link_key(link) in (link_key(name) for name in own if doi_in(name))


def in_edition(documents: Sequence[Document], edition: str) -> list[Document]:
    """One that states no edition will do, unless another states the one that is wanted."""
    possible = [document for document in documents if document.identity.is_edition(edition)]
    stated = [document for document in possible if edition and document.identity.edition]
    return stated or possible


def regulation_part(reference: Reference) -> str:
    """The 1910 of "29 CFR 1910.29". A title of regulations is published a few parts at a time."""
    part = re.match(r"\d+", reference.clauses[0]) if reference.clauses and "cfr" in reference.key else None
    return part[0] if part else ""


def holds_part(document: Document, part: str) -> bool:
    clauses = document.content.clauses if document.content else ()
    return any(clause.number.partition(".")[0] == part for clause in clauses)


def is_foreign(document: Document, jurisdiction: str) -> bool:
    """Whether the settings place the document in another country than the work."""
    own = document.description.jurisdiction
    regions = {region_of(own), region_of(jurisdiction)} if own and jurisdiction else {""}
    return len(regions) > 1 and "" not in regions


def nearest(documents: Sequence[Document], jurisdiction: str) -> list[Document]:
    """Of several that fit a reference, those for the place of the work."""
    place = jurisdiction.casefold()
    local = [document for document in documents if place and document.description.jurisdiction.casefold() == place]
    return local or [document for document in documents if not is_foreign(document, jurisdiction)] or list(documents)


def is_other_edition(document: Document, other: Document) -> bool:
    return document.sha256 != other.sha256 and any(is_meant(other, name) for name in _designations(document))


def _designations(document: Document) -> Iterator[Reference]:
    for name in document.identity.names:
        reference = read_source(name.replace("_", " "))
        if reference.kind in (Kind.STANDARD, Kind.DESIGNATION) or len(terms(reference.name)) > 1:
            yield Reference(0, 0, reference.name, reference.kind)


def mentions(document: Document, text: str) -> Iterator[Reference]:
    """An alias anywhere, or capitalised words that begin one of the document's names, such as "Sandia PV module"."""
    if document.description.aliases:
        aliases = any_of(document.description.aliases).finditer(text)
        yield from (Reference(*alias.span(), alias[0]) for alias in aliases)
    words = list(_WORD.finditer(text))
    for name in document.identity.names:
        own = terms(name.replace("_", " "))
        first = next((term for term in own if term.isalpha()), "")
        for position, word in enumerate(words):
            if word[0][0].isupper() and terms(word[0]) == (first,):
                yield from _mention_from(text, words[position:], {*own, *name_parts(name)})


def _mention_from(text: str, words: Sequence[re.Match[str]], own: set[str]) -> Iterator[Reference]:
    start, end, count = words[0].start(), words[0].end(), 1
    for word in words[1:]:
        if text[end : word.start()] not in (" ", "-") or not terms(word[0]) or not own.issuperset(terms(word[0])):
            break
        end, count = word.end(), count + 1
    name = text[start:end]
    is_acronym = name.isupper() and len(name) >= _SHORTEST_ACRONYM
    is_title = count > 1 and not name[1:].islower()
    kind = source_words("document_words").match(text, end + 1) or source_words("collections").match(text, end + 1)
    if is_acronym or is_title or kind or source_words("document_words").search(name, 1):
        yield Reference(start, kind.end() if kind else end, name)
