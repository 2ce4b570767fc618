"""Links, files, standards, other designations, and editions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from engverify.reading.citations.records import Citation, Kind
from engverify.reading.citations.spelling import (
    MONTH,
    SUBPARAGRAPHS,
    WHOLE,
    YEAR,
    either,
    ends_a_phrase,
    in_formula,
    is_quantity,
    listed,
    reports,
    with_siblings,
)
from engverify.reading.words import terms

_QUOTES = "\"'"
_SHEET = r"'[^']{1,31}'|\"[^\"]{1,31}\"|[A-Z]\w*"
_CELLS = r"\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?"
_PLACE_IN_FILE = (
    r"(?::|#L|,? (?:lines?|rows?) )(?P<line>\d+(?:[-–]\d+)?)|#page=(?P<page>\d+)"
    rf"|,? (?:[Ss]heet|[Tt]ab) (?P<sheet>{_SHEET})(?:,? cells? {_CELLS})?|[,:]? ?(?P<book>{_SHEET})!{_CELLS}"
)
# Also with a space before the first, as in "1926.502 (b)(1)".
_SPACED_SUBPARAGRAPHS = rf"(?: (?=\([a-z]\)(?:\(|[,.:;)]|$| [a-z]+s\b)))?{SUBPARAGRAPHS}"


def find_links(text: str) -> Iterator[Citation]:
    for match in re.finditer(
        r"(?:https?://|www\.|\bdoi:\s?|\b10\.\d{4,9}/(?=[A-Za-z(]|\d{7}|\d{4}-\d{3}))[^\s<>\"]*[\w/]", text
    ):
        yield Citation(*match.span(), Kind.LINK, name=match[0])


def find_files(text: str) -> Iterator[Citation]:
    suffix = r"\.(?i:md|markdown|txt|pdf|docx?|xlsx?|[ct]sv|html?|xml)\b"
    if not re.search(suffix, text):  # Far quicker than the whole pattern, which tries every word.
        return
    quoted = rf"(?<!\w)[\"“'‘`](?P<quoted>[^\"“”'‘’`\s][^\"“”'‘’`]{{0,150}}{suffix})[\"”'’`]"
    plain = rf"(?<![\w./\\~-])(?P<plain>(?:[A-Za-z]:)?[\w./\\~-]*\w(?: ?\(\w+\))?{suffix})"
    for match in re.finditer(rf"(?:{quoted}|{plain})(?:{_PLACE_IN_FILE})?", text):
        start = match.start() if match["quoted"] else _start_of_name(text, match.start())
        name = match["quoted"] or text[start : match.end("plain")]
        places = {"line": match["line"], "page": match["page"], "sheet": match["sheet"] or match["book"]}
        clauses = tuple(f"{kind} {place.strip(_QUOTES)}" for kind, place in places.items() if place)
        yield Citation(start, match.end(), Kind.FILE, name=name, clauses=clauses)


def _start_of_name(text: str, last_word: int) -> int:
    """Takes in the words before "Manual.pdf" in "per Pump User Manual.pdf", where it is plain that they belong."""
    offset = max(0, last_word - 100)
    opening = r"(?:(?:\b(?i:per|see|according to) (?:the )?|\()(?=[A-Z\d])|^(?=\d* ?[A-Z]{2}))"
    run = re.search(rf"{opening}((?:[\w.-]*\w ){{1,6}})$", text[offset:last_word])
    words = run[1].split() if run else []
    is_prose = any(not terms(word) or word in listed("reporting_verbs") | listed("units") for word in words)
    ends_in_a_value = bool(words) and words[-1][0].isdigit() and not text[last_word].isupper()
    return offset + run.start(1) if run and not is_prose and not ends_in_a_value else last_word


def find_standards(text: str) -> Iterator[Citation]:
    for pattern in _standards():
        for match in pattern.finditer(text):
            if citation := _standard(text, match):
                yield citation


@cache
def _standards() -> list[re.Pattern[str]]:
    publisher, code = either("publishers"), either("named_codes")
    number = r"[A-Z]{0,3}-?\d+[A-Z]{0,2}(?:[.-]\d+[A-Za-z]?|/[A-Z]\d+M?)*"
    amended = rf":\s?{YEAR}(?:\s?[+/]\s?A(?:C|md ?)?\d*(?::{YEAR})?)*"
    dated = rf"(?P<edition>{amended}| \((?:{MONTH} )?{YEAR}\)|,? {YEAR}{WHOLE})?"
    patterns = (
        rf"(?P<name>(?:Title )?\d+ ?C\.?F\.?R\b\.?|\d+ ?CFR(?=\d)|CFR(?= (?:§\s?)?\d+\.\d))"
        rf"(?: ?(?:[Pp]art |§\s?)?(?P<part>\d+(?:\.\d+)?{_SPACED_SUBPARAGRAPHS}))?(?P<edition> \({YEAR}\))?",
        rf"(?P<edition>{YEAR}) (?:edition of (?:the )?)?(?P<name>{code})\b(?: Standards?\b)?",
        rf"(?P<name>(?:ASME )?{code})\b(?: Standards?\b)?"
        rf"(?:\)?[ :-]\(?(?P<edition>{YEAR}){WHOLE}(?:(?<=\(\d{{4}})\))?|(?![ -]\d{{4}}\b))",
        rf"(?P<name>ASME) (?P<part>U[A-Z]{{1,2}}-\d+{SUBPARAGRAPHS})",
        rf"(?P<name>OSHA|FAR) (?:[Pp]art |§\s?)?(?P<part>\d+\.\d+{_SPACED_SUBPARAGRAPHS})",
        rf"(?P<name>OSHA|FAR) (?:[Pp]art |(?=19\d\d))(?P<part>\d+){WHOLE}",
        rf"(?P<name>NASA[ /-](?:{either('nasa_series')}[ -]?(?:[A-Z]-)?\d+(?:[.-]\d+)*|\d{{4}}(?=[A-Z]\b)))"
        rf"(?P<edition>[A-Z])?{WHOLE}",
        rf"(?:FAA )?(?P<name>AC ?(?:\d+\.\d+-\d+|\d+/\d{{4}}-\d+|\d+-\d+(?=[B-G]\b)))(?P<edition>[A-H])?{WHOLE}",
        rf"FAA (?P<name>AC ?\d+-\d+)(?P<edition>[A-Z])?{WHOLE}",
        r"(?P<name>(?:MS|NASM) ?\d{5})(?P<edition>[A-Z])?(?![\w-]|[.,]\d)",
        rf"(?P<name>(?:NASA|MIL|DOE|FED)-[A-Z]{{1,4}}-\d+(?:[.-]\d+)*)(?P<edition>[A-Z])?{WHOLE}",
        rf"(?P<name>(?:{publisher}[ /]){{0,3}}{publisher}(?:[ -]{either('series')}\.?)?[ -]?{number}){WHOLE}{dated}",
        rf"(?P<name>[A-Z]{{2,6}} {number})(?P<edition>{amended})",
        rf"(?P<name>EC[0-9]){WHOLE}",
    )
    return [re.compile(r"(?<![\w.])" + pattern) for pattern in patterns]


def _standard(text: str, match: re.Match[str]) -> Citation | None:
    parts = match.groupdict()
    name, edition, end = _usual_name(parts["name"]), (parts.get("edition") or "").strip(" ,:()"), match.end()
    if edition and end > match.end("name") and is_quantity(text, end):
        edition, end = "", match.end("name")
    if is_quantity(text, end) and not re.search(r"\d-\d", name):
        return None
    if " " not in name and not edition and in_formula(text, match.start(), end):
        return None
    if not edition:
        name, edition = _without_year(name)
    part = (parts.get("part") or "").replace(" ", "")
    if not part and (following := _clause_after(text, end) or _tag_after(text, end, name)):
        is_tag = following.lastindex == 2
        part, end = " ".join(following.groups()).lower() if is_tag else following[1], following.end()
    clauses, end = with_siblings(text, part, end) if part else ((), end)
    return Citation(match.start(), end, Kind.STANDARD, name=name, edition=edition, clauses=clauses)


def _without_year(name: str) -> tuple[str, str]:
    """ISO-style numbers use the hyphen for parts (IEC 60364-5-54), American ones for the year (ACI 318-19)."""
    by_parts = re.match(r"(?:AC ?\d|NASA|BS|DIN|EN|IEC|ISO|NF|NIST|SANS|CISPR|PD|VD|ETSI|DNV|Eurocode)", name)
    year = YEAR if by_parts else rf"{YEAR}|\d\d[a-z]?"
    dated = re.fullmatch(rf"(.*\d[A-Z]{{0,2}})-({year})", name)
    return (dated[1], dated[2]) if dated else (name, "")


def _clause_after(text: str, end: int) -> re.Match[str] | None:
    """A dotted number straight after a standard is its clause, unless it could as well be a value."""
    clause = re.compile(rf",? ([A-Z]?\d+(?:\.\d+)+[a-z]?{SUBPARAGRAPHS})(?!\w)").match(text, end)
    if not clause or is_quantity(text, clause.end()) or in_formula(text, *clause.span(1)):
        return None
    number = clause[1]
    by_comma = clause[0].startswith(",") and number.count(".") < 2 and "(" not in number
    is_set_off = text.startswith((",", ":", ")"), clause.end()) or reports(text, clause.end())
    is_small = re.fullmatch(r"\d\.\d+", number) and not is_set_off
    return None if by_comma or is_small or number.startswith("0") else clause


def _usual_name(name: str) -> str:
    name = re.sub(r"^(?:Title )?(\d+) ?C\.?F\.?R\.?$", r"\1 CFR", name)
    return re.sub(r"^NASA[ -](?=\d)", "NASA-STD-", name)


def _tag_after(text: str, end: int, name: str) -> re.Match[str] | None:
    """A requirement's own number, as in "NASA-STD-5020B [TFSR 14]", or a whole section, as in "ADA 405"."""
    tag = re.compile(r",? (?:(?i:requirement) )?\[?([A-Z]{3,5})[ -]?(\d{1,4})\]?").match(text, end)
    if tag and any(tag[1] in listed(kind) for kind in ("not_tags", "publishers", "named_codes")):
        return None
    if not tag and name in listed("named_codes"):
        tag = re.compile(r" (\d{3})").match(text, end)
    is_subject = bool(tag and tag.lastindex == 2 and re.match(r" [a-z]+s (?:the|an?|no|that)\b", text[tag.end() :]))
    return (
        tag if tag and (ends_a_phrase(text, tag.end()) or (is_subject and not is_quantity(text, tag.end()))) else None
    )


def find_editions(text: str) -> Iterator[Citation]:
    mark = r"(?:[A-Z]?\d+(?:\.\d+)*[A-Za-z]?|[A-Z])"
    patterns = (
        r"(?P<e>\d+(?:st|nd|rd|th)) (?i:edition\b|edn?\b\.?)",
        rf"(?:{MONTH} )?(?P<e>{YEAR}) (?i:edition|issue|revision|version|ed\b\.?)",
        rf"(?<!\d )(?i:{either('revision_words')})\.? ?(?P<e>(?<![a-z]){mark}){WHOLE}",
        rf"(?<=\d )(?:[Rr]ev\.|Rev|[Rr]evision|[Ii]ssue|[Vv]ersion|Edition) (?P<e>{mark}){WHOLE}",
        rf"v(?P<e>\d+(?:\.\d+)+){WHOLE}",
        r"(?<=, )v(?P<e>\d+)(?=,|\)|$)",
        r"(?<=, )[Rr]elease (?P<e>\d+(?:\.\d+)*)(?=[,:)]|$)",
    )
    for pattern in patterns:
        for match in re.finditer(r"(?<![\w/.])" + pattern, text):
            if not is_quantity(text, match.end()) and not text[match.end() :].lstrip().startswith("="):
                yield Citation(*match.span(), Kind.EDITION, edition=match["e"])
    for match in re.finditer(rf"(?:(?<=\s)|^)(?:[A-Z][a-z]{{2,}}|al\.) (\(({YEAR})[a-z]?\))", text):
        yield Citation(*match.span(1), Kind.EDITION, edition=match[2])


def find_versioned_titles(text: str) -> Iterator[Citation]:
    """As in "the EPANET 2.2 user manual", where 2.2 is no quantity."""
    title = rf"(?i:(?:users?['’]?s?['’]? |reference |technical )?{either('manuals')})\b"
    for match in re.finditer(rf"(?<![\w.-])((?:[A-Z]{{3,}}|[A-Z][a-z]+[A-Z]\w*) \d+(?:\.\d+)+) {title}", text):
        yield Citation(*match.span(), Kind.DESIGNATION, name=match[1])


def find_designations(text: str) -> Iterator[Citation]:
    code = r"[A-Z]{2,6} ?\d+[A-Z]?(?:[.-]\d+[A-Z]?)*"
    part = rf"(?:§|(?i:{either('part_words')}|{either('part_abbreviations')})\b\.? ?[A-Z]?\d)"
    for match in re.finditer(rf"(?<![\w.-])(?:{code}|\d{{4}}[B-E])(?= {part})", text):
        if not in_formula(text, *match.span()):
            yield Citation(*match.span(), Kind.DESIGNATION, name=match[0])
    pattern = r"(?<![\w.-])(?:(?:\d+-)?[A-Z]{2,6}(?:-[A-Z]{1,4})*-\d+|(?:\d+-)?[A-Z]-\d{3,})[A-Z]?(?:[-.]\d+)*"
    for match in re.finditer(rf"{pattern}(?!\w){SUBPARAGRAPHS}", text):
        if not in_formula(text, *match.span()) and not is_quantity(text, match.end()):
            yield Citation(*match.span(), Kind.DESIGNATION, name=match[0])
