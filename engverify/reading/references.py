"""What a source line says about its document: which one, which edition, and which parts."""

from __future__ import annotations

import re
from functools import cache

from engverify.reading.citations import Kind, find_citations
from engverify.reading.words import any_of, terms, word_lists

DOCUMENT_KINDS = (Kind.STANDARD, Kind.FILE, Kind.LINK)


@cache
def source_words(name: str) -> re.Pattern[str]:
    return any_of(word_lists("sources")[name])


def names_a_document(phrase: str) -> bool:
    kinds = {citation.kind for citation in find_citations(phrase)}
    if kinds & {*DOCUMENT_KINDS, Kind.EDITION, Kind.CLAUSE}:
        return True
    return bool(source_words("document_words").search(source_words("not_documents").sub("", phrase)))


def is_given(source: str) -> bool:
    """Whether the source is the case itself or the author's own observation: "given", "site measurement"."""
    rest, count = source_words("given").subn("", source)
    return bool(count) and not names_a_document(rest) and len(terms(rest)) <= 3 and not is_anonymous(source)


def is_anonymous(source: str) -> bool:
    """Whether nobody could find the source from this description: "typical values", "unknown table"."""
    identifying = {*DOCUMENT_KINDS, Kind.DESIGNATION, Kind.EDITION}
    if any(citation.kind in identifying for citation in find_citations(source)):
        return False
    if not terms(source):
        return True
    mark = source_words("anonymous").search(source)
    if not mark:
        return False
    # "LM317 datasheet, typical characteristics" has a name before the vague word.
    return not re.search(r"[A-Za-z]\d|\d[A-Za-z]|[A-Z]{2}|\s[A-Z][a-z]|'s\b", source[: mark.start()])
