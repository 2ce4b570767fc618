"""The start of an evidence item: its label, its labelled fields, and where its source ends and its passage begins."""

from __future__ import annotations

import re
from dataclasses import dataclass

from engverify.reading.cases.markup import hide_maths
from engverify.reading.cases.vocabulary import is_field, phrases
from engverify.reading.citations import Kind, find_citations, without_citations
from engverify.reading.references import DOCUMENT_KINDS, is_given, names_a_document, source_words
from engverify.reading.words import terms

_LONGEST_SOURCE = 220
_WORDED = (
    r"(?i:(?:evidence item|evidence|source|item|reference|ref\.?|exhibit|passage|excerpt|extract|doc(?:ument|\.)?) ?#?)"
    r" ?(?:[ES]?\d{1,3}|[A-Z])"
)
_LABEL = re.compile(
    rf"(?:(?P<worded>{_WORDED}|E[Vv]?-?\d{{1,3}})(?![\w'’]|\.\d)|[\[(](?P<wrapped>{_WORDED}|E\d{{1,3}})[\])]"
    r"|(?P<bare>\[\^?[A-Za-z]{0,3}\d{1,3}\]|\[[A-Z]\]|\(\d{1,2}\)"
    r"|[SR]\d{1,2}(?=[:.]| [(—–])|[A-H](?=[.)] )|\d{1,2}(?=[.)] )))"
    r"(?P<gap>\s*(?:[:.)]|[—–-](?=\s)|—)?\s*)"
)
_KEYED = re.compile(r"(\[[\^@]?[A-Za-z][\w.-]{0,23}\])\s*(?:[:.]|[—–-](?=\s))?\s*")
# "Supply licence, 2020, Schedule 2": a title of any kind, with a date or a numbered part.
_CATALOGUED = re.compile(
    r"[A-Z][^,=:]{4,80}(?:, [^,=:]{1,30})*?, (?:(?:\d\d? )?(?:[A-Z][a-z]{2,8} )?(?:19|20)\d\d"
    r"|(?i:schedule|entry|row|module|issue) [\w-]+)"
    r"(?:, [A-Za-z. ]{1,20}[\w.-]{0,8}){0,3}"
)
_QUOTE = '"“'

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Label:
    text: str
    rest: str
    worded: bool
    """"Evidence 2" or "E2", as opposed to a bare "[2]"."""
    set_off: bool
    """Punctuation parts it from the text, so it is not the subject of a sentence."""


@dataclass(frozen=True, slots=True)
class Head:
    source: Span | None
    passage: Span


def split_label(text: str) -> Label | None:
    match = _LABEL.match(text)
    if not match:
        return _keyed_label(text)
    if re.match(r"[=≈×*/+<>≤≥]", rest := text[match.end() :]):
        return None
    set_off = bool(match["gap"].strip() or not match["worded"] or not rest or rest[0] in "([")
    return Label(match["worded"] or match["wrapped"] or match["bare"], rest, not match["bare"], set_off)


def _keyed_label(text: str) -> Label | None:
    """As in "[DS] Pump datasheet: …", but not "[datasheet] …", where the brackets hold the source itself."""
    keyed = _KEYED.match(text)
    if not keyed:
        return None
    rest = text[keyed.end() :]
    is_a_mark = re.fullmatch(r"\[(?:[\^@].*|[a-z]|[ivx]+|[IVX]+|[A-Z]{1,4}[-.]?\d\d?)\]", keyed[1])
    if (
        (is_a_mark and not _is_source(keyed[1][1:-1]))
        or _leading_source(rest, hide_maths(rest))
        or is_bare_reference(rest)
    ):
        return Label(keyed[1], rest, worded=False, set_off=True)
    return None


def split_field(text: str) -> tuple[str, str] | None:
    """("source", "ACI 318-19") from "Source: ACI 318-19"."""
    match = re.match(r"([A-Za-z§][A-Za-z ]{0,20}?)(?: \([a-z ]+\))?(?:\s*:| [—–] )(?!//)\s*", text)
    if not match:
        return None
    names = ("source", "passage", "location", "title", "remark")
    field = next((name for name in names if is_field(match[1], name)), None)
    return (field, text[match.end() :]) if field else None


def split_head(text: str) -> Head:
    """Finds the source in an item that has no `Source:` field."""
    hidden = hide_maths(text)
    whole = (0, len(text))
    if text.startswith(("(", "[")) and (close := _closing_bracket(text)):
        rest = (_skip(text, close + 1, r"[\s:.,—–]*(?:- )?"), len(text))
        if _is_source(text[1:close]) or (text[close + 1 :].startswith(":") and re.search("[A-Za-z]{3}", text[:close])):
            return Head((1, close), rest)
    if field := re.search(r"[\s(\[—–-]+(?i:source|ref|reference): ?(.+?)[)\]]?\.?$", hidden):
        return Head(field.span(1), (0, field.start()))
    if head := _leading_source(text, hidden):
        return head
    after_dash = re.search(r"(?<=[\"”.])\s*(?:[—–]|--?)\s+(\S.*?)\.?$", hidden)
    in_brackets = re.search(r"\s[(\[]((?:[^()\[\]]|\([^()]*\))+)[)\]]\.?$", hidden)
    for trailing in (after_dash, in_brackets):
        follows_quote = trailing and text.startswith(('"', "“")) and text[: trailing.start()].endswith(('"', "”"))
        if trailing and (follows_quote or _is_source(text[slice(*trailing.span(1))])):
            return Head(trailing.span(1), (0, trailing.start()))
    return Head(_mentioned_source(text), whole)


def _leading_source(text: str, hidden: str) -> Head | None:
    verbs = phrases("reporting").pattern
    separators = (
        rf",? (?:{verbs})(?: that)?[:,]? (?=[{_QUOTE}])"
        rf"|,? (?:says|states)(?: that)?[:,]? |:(?:\s+|$)|[,.]?\s+(?=[{_QUOTE}])",
        r"\s+[—–-]\s+|—",
        r"(?:(?<=[\d)A-Z])|(?<=[a-z]{5}))\.\s+(?=[A-Z$])",
    )
    for separator in separators:
        for match in re.finditer(separator, hidden[:_LONGEST_SOURCE]):
            head = text[: match.start()]
            if any(mark in head for mark in _QUOTE) and not head.endswith(('"', "”")):
                break
            if match[0].startswith(".") and match[0].strip() == "." and not is_bare_reference(head):
                continue
            if _is_source(head) and not _states_something(head):
                start = _skip(text, 0, r"(?i:according to|per|from) ")
                end = start + len(re.sub(rf",? (?:{verbs})$|[\s—–-]+$", "", head[start:]))
                return Head((start, end), (match.end(), len(text)))
    return None


def _mentioned_source(text: str) -> Span | None:
    """The document that a sentence attributes itself to: "Per ACI 318-19 §21.2, φ is 0.9"."""
    citations = [citation for citation in find_citations(text) if citation.kind is not Kind.ITEM]
    for index, citation in enumerate(citations):
        if citation.kind in DOCUMENT_KINDS and not _names_a_material(text, citation.start, citation.end):
            end = citation.end
            for later in citations[index + 1 :]:
                if re.fullmatch(r"[\s,]*(?:and )?", text[end : later.start]):
                    end = later.end
            return citation.start, end
    attributed = re.match(rf"(?i:according to|per|from) (.+?), |(.+?) {phrases('reporting').pattern}", text)
    if (
        attributed
        and _is_source(attributed[attributed.lastindex or 0])
        and not _states_something(attributed[attributed.lastindex or 0])
    ):
        return attributed.span(attributed.lastindex or 0)
    return None


def _names_a_material(text: str, start: int, end: int) -> bool:
    """As in "The plate is ASTM A36 steel", which attributes nothing to the standard."""
    return bool(re.search(r"\b(?:is|are) $", text[:start])) and not re.search(r"\d", without_citations(text[end:]))


def is_bare_reference(text: str) -> bool:
    """A bare reference, with its passage below it or nowhere."""
    if (_ends_at_a_clause(text) or _CATALOGUED.fullmatch(text)) and not _states_something(text):
        return True
    words = (
        re.sub(r"(?<=[a-z] )\d+[a-z]?(?=[,.:](?!\d)|$)", "", without_citations(text))
        if "," in text
        else without_citations(text)
    )
    words = re.sub(r"\b\w+/\d{3,}\b|(?<=\b(?:19|20)\d\d)(?:-\d\d){1,2}\b", "", words)  # File numbers and dates.
    words = re.sub(r"(?<=, )[A-Z]{1,4} \d+[A-Z]?$", "", words)  # A part under the document's own name: "PI 967".
    states = re.search(r"[=<>≤≥]|(?<![\w-])(?!(?:19|20)\d\d\b)\d", words) or phrases("asserting").search(words)
    # Before a comma, "notes" and "reports" are part of a title.
    reports = any(not words.startswith(",", verb.end()) for verb in phrases("reporting").finditer(words))
    return names_a_document(text) and not states and not reports


def _ends_at_a_clause(text: str) -> bool:
    """As in "Harbour direction 7 of 2022, para. 2", whatever words and numbers the title has."""
    clauses = [each for each in find_citations(text) if each.kind is Kind.CLAUSE and each.end == len(text)]
    return (
        bool(clauses) and text[: clauses[0].start].endswith(", ") and not re.search(r"[:;]|\d\.\d", text.split(",")[0])
    )


def _is_source(phrase: str) -> bool:
    if not phrase.strip() or len(phrase) > _LONGEST_SOURCE:
        return False
    designated = any(citation.kind is Kind.DESIGNATION and citation.start == 0 for citation in find_citations(phrase))
    short = len(phrase.split()) <= 8 and not re.search(r"\d", phrase)
    # "Typical values" says where a value is from; "Typical yield strength" says what it is.
    about_what = terms(source_words("origins").sub("", source_words("anonymous").sub("", phrase)))
    vague = short and bool(source_words("anonymous").search(phrase)) and not about_what
    return (
        names_a_document(phrase)
        or bool(_CATALOGUED.fullmatch(phrase))
        or designated
        or vague
        or (short and is_given(phrase))
    )


def _states_something(phrase: str) -> bool:
    return bool(
        re.search(r"[=≤≥<>]|\b(?:is|are|shall|must|may|should|has|have)\b|[a-z]{5}\. [A-Z][a-z]+ [a-z]", phrase)
    )


def _closing_bracket(text: str) -> int | None:
    depth = 0
    for index, character in enumerate(text):
        depth += (character in "([") - (character in ")]")
        if depth == 0:
            return index
    return None


def _skip(text: str, start: int, pattern: str) -> int:
    match = re.compile(pattern).match(text, start)
    return match.end() if match else start
