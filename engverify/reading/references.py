"""What a source line says about its document: which one, which edition, and which parts."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from engverify.reading.citations import Citation, Kind, find_citations, without_citations
from engverify.reading.citations.spelling import reports
from engverify.reading.codes import Key, document_key
from engverify.reading.words import any_of, terms, word_lists

DOCUMENT_KINDS = (Kind.STANDARD, Kind.FILE, Kind.LINK)

ANGLED_NAME = re.compile(r" <(\w{1,6})>")
"""Part of a model's name, as in "SQ80 <6V>", and no comparison."""
_BETWEEN_PARTS = re.compile(r"[\s,()]*(?:and |with |at |in )?")
_BEFORE_ITS_DOCUMENT = re.compile(r",? (?:of|in) (?:the |our )?")
# "Supplier schedule, 2024, line 3": a title of any kind, with a date or a place in it.
_DATED_TITLE = re.compile(
    r"[A-Z][^,=:]{4,80}(?:, (?:[A-Z][a-z]{2,8} )?(?:19|20)\d\d(?:-\d\d){0,2}"
    r"|, (?:condition|line|item|entry|row) \d{1,3})+\.?"
)
_NAME_WORD = r"[^\W_][\w'’&-]*"


@dataclass(frozen=True, slots=True)
class Reference:
    """One document and the parts of it that are meant. Without a name, it is a clause of some unnamed document."""

    start: int
    end: int
    name: str = ""
    kind: Kind | None = None
    """None where the name is in words, as in "the pump manual"."""
    edition: str = ""
    clauses: tuple[str, ...] = ()

    @property
    def key(self) -> Key:
        return document_key(self.name) if self.kind else terms(self.name)


@cache
def source_words(name: str) -> re.Pattern[str]:
    return any_of(word_lists("sources")[name])


def names_a_document(phrase: str) -> bool:
    kinds = {citation.kind for citation in find_citations(phrase)}
    if kinds & {*DOCUMENT_KINDS, Kind.EDITION, Kind.CLAUSE}:
        return True
    if _DATED_TITLE.fullmatch(phrase):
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


@lru_cache(maxsize=4096)
def find_references(text: str) -> tuple[Reference, ...]:
    """The documents that running text refers to, each joined to its edition and clauses."""
    references: list[Reference] = []
    for citation in find_citations(text):
        if citation.kind is Kind.ITEM or (citation.kind is Kind.CLAUSE and not citation.clauses):
            continue
        last = references[-1] if references else None
        if last and _belongs_to(last, citation, text[last.end : citation.start]):
            references[-1] = _extended(last, citation)
        else:
            references.append(_extended(Reference(citation.start, citation.end), citation))
    named = [reference if reference.name else _named_in_words(text, reference) for reference in references]
    named += _attributed_in_words(text, named)
    named += _dated_in_words(text, named)
    named += _titled_in_words(text, named)
    return tuple(sorted(named, key=lambda reference: reference.start))


def read_source(text: str) -> Reference:
    """An evidence item's source line, all of which is about one document."""
    citations = [citation for citation in find_citations(text) if citation.kind is not Kind.ITEM]
    reference = Reference(0, len(text))
    words = without_citations(text)
    names = [citation for citation in citations if citation.name and not _is_only_mentioned(text, citation)]
    for citation in [*names[:1], *(citation for citation in citations if not citation.name or citation in names[1:])]:
        reference = _extended(reference, citation)
    first = citations[0].start if citations else len(text)
    year = re.search(r"(?<![\w.-])(?:19|20)\d\d(?!\w|[.-]\d)", words)
    title = re.sub(r"\b(?:19|20)\d\d\b|\([^()]*\)?", " ", text[:first] if text[:first].strip() else words)
    name = reference.name or " ".join(title.split()).strip(" ,;:")
    return replace(reference, end=len(text), name=name, edition=reference.edition or (year[0] if year else ""))


def is_attribution(text: str, reference: Reference) -> bool:
    """Whether the text leans on the document, as opposed to naming a product or a piece of plant by it."""
    if reference.clauses or reference.kind in (Kind.FILE, Kind.LINK) or _follows_attribution(text, reference.start):
        return True
    if reference.kind is Kind.STANDARD:
        is_product = source_words("products").match(text[reference.end :].lstrip())
        return not is_product and not _is_model_number(text, reference)
    return bool(reference.name) and (bool(reference.edition) or _is_speaking(text, reference))


def _is_model_number(text: str, reference: Reference) -> bool:
    """As in "the Advent Solar AS160", which is no Australian standard."""
    is_bare = re.fullmatch(r"[A-Z]{2}\d+[A-Z]*", reference.name) and not reference.edition
    maker = re.search(r" ([A-Z][a-z]+) $", text[: reference.start])
    is_made = maker is not None and not names_a_document(maker[1])
    return bool(is_bare) and is_made and not reports(text, reference.end)


def _is_speaking(text: str, reference: Reference) -> bool:
    """As in "SP-207 specifies" and "the Acme manual gives", but not "pump P-104 gives"."""
    if source_words("document_words").search(text, reference.start, reference.end):
        return reports(text, reference.end) or text.startswith(":", reference.end)
    return bool(source_words("sayings").match(text, reference.end + 1))


def _is_only_mentioned(text: str, citation: Citation) -> bool:
    """As in "Designers' guide to EN 1993", or "Site survey, panel LP-3"."""
    before = text[: citation.start]
    if citation.kind is Kind.DESIGNATION:
        return "," in before
    return citation.kind is Kind.STANDARD and bool(source_words("companions").search(before))


def _belongs_to(last: Reference, citation: Citation, between: str) -> bool:
    if not citation.name:
        repeats_edition = citation.kind is Kind.EDITION and last.edition
        return bool(_BETWEEN_PARTS.fullmatch(between)) and not repeats_edition
    if last.name:
        is_alias = between == " (" and last.key == document_key(citation.name)
        return is_alias or (last.kind is Kind.STANDARD and citation.kind is Kind.DESIGNATION and between in (" ", ", "))
    return bool(_BEFORE_ITS_DOCUMENT.fullmatch(between))


def _extended(reference: Reference, citation: Citation) -> Reference:
    is_paragraph = reference.kind is Kind.STANDARD and citation.kind is Kind.DESIGNATION
    return Reference(
        reference.start,
        citation.end,
        reference.name or citation.name,
        reference.kind or (citation.kind if citation.name else None),
        reference.edition
        or (
            citation.edition
            if not reference.name or not citation.name or document_key(citation.name) == reference.key
            else ""
        ),
        (*reference.clauses, *citation.clauses, *([citation.name] if is_paragraph else [])),
    )


def _named_in_words(text: str, reference: Reference) -> Reference:
    """Finds "the pump manual" in "Table 3 of the pump manual" and in "the pump manual, Table 3"."""
    link = _BEFORE_ITS_DOCUMENT.match(text, reference.end)
    if link and (name := _name_from(text, link.end())):
        return replace(reference, end=link.end() + len(name), name=name)
    before = re.search(
        rf"((?:{_NAME_WORD} ){{0,6}}{_NAME_WORD})[,:]? \(?$", text[max(0, reference.start - 120) : reference.start]
    )
    words = before[1].split(" ") if before else []
    names_kind = bool(words) and bool(source_words("document_words").search(" ".join(words[-2:])))
    count = 0
    for word in reversed(words):
        is_title_word = word[0].isupper() and len(word) > 2 and not _follows_a_number(words, len(words) - count - 1)
        if (
            not terms(word)
            or word.isdigit()
            or not (names_kind or is_title_word)
            or source_words("attributions").fullmatch(word)
        ):
            break
        count += 1
    if not before or not count:
        return reference
    name = " ".join(words[-count:])
    return replace(reference, start=text.rindex(name, 0, reference.start), name=name)


def _follows_a_number(words: list[str], index: int) -> bool:
    return index > 0 and words[index - 1].isdigit()


def _name_from(text: str, start: int) -> str:
    """The words from `start` that name a document: a run with a word such as "manual", or a capitalised one."""
    run = re.compile(rf"(?:{_NAME_WORD} ){{0,6}}{_NAME_WORD}").match(text, start)
    words = run[0].split(" ") if run else []
    phrase = " ".join(words[: next((index for index, word in enumerate(words) if not terms(word)), len(words))])
    if kinds := list(
        source_words("document_words").finditer(source_words("not_documents").sub(lambda m: " " * len(m[0]), phrase))
    ):
        return phrase[: kinds[-1].end()]
    capitalised = re.match(r"[A-Z][\w'’&-]{2,}(?: [A-Z][\w'’&-]+)*", phrase)
    return capitalised[0] if capitalised else ""


def _attributed_in_words(text: str, known: list[Reference]) -> list[Reference]:
    """Finds "according to the pump manual", which has no number to find it by."""
    found = []
    for attribution in re.finditer(rf"(?i)(?:{source_words('attributions').pattern}) (?:the|our) ", text):
        name = _name_from(text, attribution.end())
        start, end = attribution.end(), attribution.end() + len(name)
        if names_a_document(name) and not any(other.start <= end + 2 and start < other.end for other in known):
            found.append(Reference(start, end, name))
    return found


def _dated_in_words(text: str, known: list[Reference]) -> list[Reference]:
    """Finds "the 2024 Alder Drainage Manual"."""
    found = []
    for year in re.finditer(r"\b[Tt]he ((?:19|20)\d\d) ", text):
        name = _name_from(text, year.end())
        start, end = year.start(1), year.end() + len(name)
        if names_a_document(name) and not any(other.start < end and start < other.end for other in known):
            found.append(Reference(start, end, name, edition=year[1]))
    return found


def _titled_in_words(text: str, known: list[Reference]) -> list[Reference]:
    """Finds "the EPANET manual says" and "per Acme handbook": a proper name, a kind of document, and a use of it."""
    found: list[Reference] = []
    for word in re.finditer(r"(?<![\w'’-])(?:[A-Z]{2}|(?<=[a-z] )[A-Z][a-z])", text):
        name = _name_from(text, word.start())
        title = Reference(word.start(), word.start() + len(name), name)
        is_used = " " in name and (_is_speaking(text, title) or _follows_attribution(text, title.start))
        is_new = not any(other.start <= title.end + 2 and title.start < other.end for other in (*known, *found))
        if is_used and is_new and names_a_document(name) and not find_citations(name):
            found.append(title)
    return found


def _follows_attribution(text: str, start: int) -> bool:
    words = source_words("attributions").pattern
    return bool(re.search(rf"(?i)(?:{words}) (?:the |our )?$", text[max(0, start - 30) : start]))
