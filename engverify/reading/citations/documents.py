"""Links, files, standards, other designations, and editions."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.reading.citations.records import Citation, Kind
from engverify.reading.citations.spelling import MONTH, SUBPARAGRAPHS, WHOLE, YEAR, either, in_formula, is_quantity


def find_links(text: str) -> Iterator[Citation]:
    for match in re.finditer(r"(?:https?://|www\.|\bdoi:\s?|\b10\.\d{4,9}/(?=[A-Za-z(]))[^\s<>\"]*[\w/]", text):
        yield Citation(*match.span(), Kind.LINK, name=match[0])


def find_files(text: str) -> Iterator[Citation]:
    pattern = r"(?<![\w./\\~-])((?:[A-Za-z]:)?[\w./\\~-]*\w\.(?:md|markdown|txt|pdf|docx?|xlsx?|csv|html?|xml))\b"
    for match in re.finditer(pattern + r"(?:(?::|#L|,? lines? )(\d+(?:[-–]\d+)?))?", text):
        yield Citation(*match.span(), Kind.FILE, name=match[1], clauses=(f"line {match[2]}",) if match[2] else ())


def find_standards(text: str) -> Iterator[Citation]:
    publisher, code = either("publishers"), either("named_codes")
    number = r"[A-Z]{0,3}-?\d+[A-Z]{0,2}(?:[.-]\d+[A-Za-z]?|/[A-Z]\d+M?)*"
    amended = rf":\s?{YEAR}(?:\s?[+/]\s?A(?:C|md ?)?\d*(?::{YEAR})?)*"
    dated = rf"(?P<edition>{amended}| \((?:{MONTH} )?{YEAR}\)|,? {YEAR}{WHOLE})?"
    patterns = (
        rf"(?P<name>\d+ C\.?F\.?R\.?)(?: (?:Part |§\s?)?(?P<part>\d+(?:\.\d+)?{SUBPARAGRAPHS}))?",
        rf"(?P<edition>{YEAR}) (?:edition of (?:the )?)?(?P<name>{code})\b(?: Standards?\b)?",
        rf"(?P<name>(?:ASME )?{code})\b"
        rf"(?:\)?[ :-]\(?(?P<edition>{YEAR}){WHOLE}(?:(?<=\(\d{{4}})\))?|(?![ -]\d{{4}}\b))",
        rf"(?P<name>ASME) (?P<part>U[A-Z]{{1,2}}-\d+{SUBPARAGRAPHS})",
        rf"(?P<name>(?:OSHA|FAR)) (?P<part>\d+\.\d+{SUBPARAGRAPHS})",
        rf"(?P<name>(?:NASA|MIL|DOE|FED)-[A-Z]{{1,4}}-\d+(?:[.-]\d+)*)(?P<edition>[A-Z])?{WHOLE}",
        rf"(?P<name>(?:{publisher}[ /]){{0,3}}{publisher}(?:[ -]{either('series')}\.?)?[ -]?{number}){WHOLE}{dated}",
        rf"(?P<name>[A-Z]{{2,6}} {number})(?P<edition>{amended})",
        rf"(?P<name>EC[0-9]){WHOLE}",
    )
    for pattern in patterns:
        for match in re.finditer(r"(?<![\w.])" + pattern, text):
            if citation := _standard(text, match):
                yield citation


def _standard(text: str, match: re.Match[str]) -> Citation | None:
    parts = match.groupdict()
    name, edition, end = parts["name"], (parts.get("edition") or "").strip(" ,:()"), match.end()
    if edition and end > match.end("name") and is_quantity(text, end):
        edition, end = "", match.end("name")
    if is_quantity(text, end) and not re.search(r"\d-\d", name):
        return None
    if " " not in name and not edition and in_formula(text, match.start(), end):
        return None
    # ISO-style numbers use the hyphen for parts (IEC 60364-5-54), American ones for the year (ACI 318-19).
    by_parts = re.match(r"(?:BS|DIN|EN|IEC|ISO|NF|NIST|SANS|CISPR|PD|VD|ETSI|DNV|Eurocode)", name)
    year = rf"{YEAR}" if by_parts else rf"{YEAR}|\d\d[a-z]?"
    if not edition and (dated := re.fullmatch(rf"(.*\d[A-Z]{{0,2}})-({year})", name)):
        name, edition = dated[1], dated[2]
    clauses = (parts["part"],) if parts.get("part") else ()
    if not clauses and (clause := re.match(rf",? ([A-Z]?\d+(?:\.\d+)+[a-z]?{SUBPARAGRAPHS})(?!\w)", text[end:])):
        after = end + clause.end()
        by_comma = clause[0].startswith(",") and clause[1].count(".") < 2 and "(" not in clause[1]
        is_value = (
            by_comma
            or clause[1].startswith("0")
            or (
                re.fullmatch(r"\d\.\d+", clause[1])
                and not re.match(r"[,:)]| (?:says|gives|requires|states)", text[after:])
            )
        )
        if not is_value and not is_quantity(text, after) and not in_formula(text, end + clause.start(1), after):
            clauses, end = (clause[1],), after
    return Citation(match.start(), end, Kind.STANDARD, name=name, edition=edition, clauses=clauses)


def find_editions(text: str) -> Iterator[Citation]:
    mark = r"(?:[A-Z]?\d+(?:\.\d+)*[A-Za-z]?|[A-Z])"
    patterns = (
        r"(?P<e>\d+(?:st|nd|rd|th)) (?i:edition\b|edn?\b\.?)",
        rf"(?:{MONTH} )?(?P<e>{YEAR}) (?i:edition|issue|revision|version|ed\b\.?)",
        rf"(?<!\d )(?i:{either('revision_words')})\.? ?(?P<e>(?<![a-z]){mark}){WHOLE}",
        rf"(?<=\d )(?:[Rr]ev\.|Rev|[Rr]evision|[Ii]ssue|[Vv]ersion|Edition) (?P<e>{mark}){WHOLE}",
        rf"v(?P<e>\d+(?:\.\d+)+){WHOLE}",
        r"(?<=, )v(?P<e>\d+)(?=,|\)|$)",
    )
    for pattern in patterns:
        for match in re.finditer(r"(?<![\w/.])" + pattern, text):
            if not is_quantity(text, match.end()) and not text[match.end() :].lstrip().startswith("="):
                yield Citation(*match.span(), Kind.EDITION, edition=match["e"])
    for match in re.finditer(rf"(?:(?<=\s)|^)(?:[A-Z][a-z]{{2,}}|al\.) (\(({YEAR})[a-z]?\))", text):
        yield Citation(*match.span(1), Kind.EDITION, edition=match[2])


def find_designations(text: str) -> Iterator[Citation]:
    part = rf"(?:§|(?i:{either('part_words')}|{either('part_abbreviations')})\b\.? ?[A-Z]?\d)"
    for match in re.finditer(rf"(?<![\w.-])[A-Z]{{2,6}} ?\d+[A-Z]?(?:[.-]\d+[A-Z]?)*(?= {part})", text):
        if not in_formula(text, *match.span()):
            yield Citation(*match.span(), Kind.DESIGNATION, name=match[0])
    pattern = r"(?<![\w.-])(?:(?:\d+-)?[A-Z]{2,6}(?:-[A-Z]{1,4})*-\d+|(?:\d+-)?[A-Z]-\d{3,})[A-Z]?(?:[-.]\d+)*"
    for match in re.finditer(rf"{pattern}(?!\w){SUBPARAGRAPHS}", text):
        if not in_formula(text, *match.span()) and not is_quantity(text, match.end()):
            yield Citation(*match.span(), Kind.DESIGNATION, name=match[0])
