"""Where a text points at evidence items, documents, editions and clauses.

Callers mask these spans before they read quantities, so a span never covers a quantity or part of a formula.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache

from engverify.model.packet import Evidence
from engverify.reading.words import word_lists


class Kind(StrEnum):
    ITEM = "item"
    STANDARD = "standard"
    DESIGNATION = "designation"
    """A code such as SP-207, which may name a document or a piece of plant."""
    FILE = "file"
    LINK = "link"
    CLAUSE = "clause"
    EDITION = "edition"


@dataclass(frozen=True, slots=True)
class Citation:
    start: int
    end: int
    kind: Kind
    items: tuple[str, ...] = ()
    """The evidence items referred to, each by its number or letter alone: "(E1, E3)" gives "1" and "3"."""
    name: str = ""
    """A document's name without its edition."""
    edition: str = ""
    clauses: tuple[str, ...] = ()
    """Such as "22.2", "table 4.3" or "line 40"."""


_YEAR = r"(?:19|20)\d\d"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_WHOLE = r"(?!\w|[.,]\d)"
_SUBPARAGRAPHS = r"(?:\((?:[A-Za-z]|\d{1,2}|[ivx]{1,4})\))*"
_PART_NUMBER = (
    rf"(?:(?:[A-Z]{{1,3}}[-.]?)?\d+[A-Za-z]?(?:[.-][A-Z]?\d+[A-Za-z]?)*(?!\w|[.,]\d{{3}}|\.\d){_SUBPARAGRAPHS}"
    r"|(?:[IVX]{1,5}|[A-Z])(?![\w'’]|\s*=)|\([A-Z]?\d+(?:[.-]\d+)*[a-z]?\))"
)
_JOINER = r"\s*(?:,\s*(?:and\s+|or\s+)?|(?:and|or|to|through)\s+|[&–—-]\s*)"
_RANGE = re.compile(r"to|through|[–—-]")
_OPERATORS = "=≈×*/^+·÷<>≤≥−"
_LONGEST_RANGE = 50
_NUMBERED_KINDS = ("table", "figure", "equation", "annex", "appendix", "page", "note", "exception", "sheet")
_SHORT_KINDS = {"tab": "table", "tbl": "table", "fig": "figure", "eq": "equation", "eqn": "equation", "app": "appendix"}
_SHORT_KINDS |= {"formula": "equation", "p": "page", "pp": "page", "pg": "page", "footnote": "note"}


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(word_lists("citations")[name].split())


@cache
def _either(name: str) -> str:
    return "(?:" + "|".join(sorted(map(re.escape, _words(name)), key=lambda word: (-len(word), word))) + ")"


@lru_cache(maxsize=4096)
def find_citations(text: str) -> tuple[Citation, ...]:
    """In order and without overlaps. "ACI 318-19 §22.2" is two citations: a standard, then a clause."""
    found: list[Citation] = []
    taken = bytearray(len(text))
    for finder in _FINDERS:
        for citation in finder(text):
            if not any(taken[citation.start : citation.end]):
                taken[citation.start : citation.end] = b"\1" * (citation.end - citation.start)
                found.append(citation)
    return tuple(sorted(found, key=lambda citation: citation.start))


def without_citations(text: str) -> str:
    """The text with each citation blanked, so offsets are kept."""
    characters = list(text)
    for citation in find_citations(text):
        characters[citation.start : citation.end] = " " * (citation.end - citation.start)
    return "".join(characters)


def item_key(item: Evidence) -> str:
    """The number or letter by which `Citation.items` refers to the item."""
    mark = re.search(r"(\d+|\b[A-Z])\W*$", item.label)
    return (mark[1].lstrip("0") or "0") if mark else str(item.number)


def cited_items(text: str, evidence: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
    """The items that the text cites by label, in the order of `evidence`."""
    keys = {key for citation in find_citations(text) for key in citation.items}
    # "(2)" and "#2" might be values, so they are never masked; they cite only the items of a plainly numbered list.
    numbered = {a or b for a, b in re.findall(r"(?<=[^\W\d] )\((\d\d?)\)(?=[.,;]|$)|#(\d\d?)(?=[.,;)]|$)", text)}
    return tuple(
        item
        for item in evidence
        if item_key(item) in keys or item.label.removeprefix("Item ") in numbered or _has_own_label(text, item.label)
    )


def _has_own_label(text: str, label: str) -> bool:
    """Labels such as S1 or (2) are citations only because the case's own list uses them."""
    if not re.fullmatch(r"[A-Za-z]{1,4}-?\d+|\(\w+\)|\[[\w-]+\]", label):
        return False
    matches = re.finditer(rf"(?<![\w)]){re.escape(label)}{_WHOLE}", text)
    return any(not _in_formula(text, *match.span()) for match in matches)


def _in_formula(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - 8) : start].rstrip(), text[end : end + 16].lstrip()
    return (
        before.endswith(tuple(_OPERATORS))
        or after.startswith(tuple(_OPERATORS))
        or bool(re.match(r"\\(?:times|cdot)|[x-] [\d(]", after))
    )


def _is_quantity(text: str, end: int) -> bool:
    """Whether the number that ends here is followed by a unit or a multiplication."""
    if not text[end - 1].isdigit():
        return False
    after = text[end : end + 40]
    if re.match(r"\s?[x×*·/^]\s?[\d(]|[\"'′″]\s?[-x×\d]", after):
        return True
    if re.match(r"[ -]in\b(?!\s+(?:the|this|that|its|our|an?|[A-Z§]\w*)\b|\s+§)", after):
        return True
    unit = re.match(r"[ \u00a0\u202f-]?(°?[^\W\d_²³]+|[%°‰])(?![\w'’]*\s*=|_)", after)
    return bool(unit and unit[1] in _words("units"))


def _ends_a_list(text: str, end: int, *, plural: bool, by_comma: bool) -> bool:
    """Whether a further number belongs to the list, as in "Evidence 1 and 2 give", but not "Evidence 1, 4 bolts"."""
    after = text[end : end + 40]
    if _is_quantity(text, end) or after.lstrip().startswith(tuple(_OPERATORS)):
        return False
    word = re.match(r"\s+([^\W\d_]+)", after)
    if not word or plural:
        return True
    return word[1] in ("and", "or") if by_comma else word[1] in _words("after_a_list")


def _links(text: str) -> Iterator[Citation]:
    for match in re.finditer(r"(?:https?://|www\.|\bdoi:\s?|\b10\.\d{4,9}/(?=[A-Za-z(]))[^\s<>\"]*[\w/]", text):
        yield Citation(*match.span(), Kind.LINK, name=match[0])


def _files(text: str) -> Iterator[Citation]:
    pattern = r"(?<![\w./\\~-])((?:[A-Za-z]:)?[\w./\\~-]*\w\.(?:md|markdown|txt|pdf|docx?|xlsx?|csv|html?|xml))\b"
    for match in re.finditer(pattern + r"(?:(?::|#L|,? lines? )(\d+(?:[-–]\d+)?))?", text):
        yield Citation(*match.span(), Kind.FILE, name=match[1], clauses=(f"line {match[2]}",) if match[2] else ())


def _standards(text: str) -> Iterator[Citation]:
    publisher, code = _either("publishers"), _either("named_codes")
    number = r"[A-Z]{0,3}-?\d+[A-Z]{0,2}(?:[.-]\d+[A-Za-z]?|/[A-Z]\d+M?)*"
    amended = rf":\s?{_YEAR}(?:\s?[+/]\s?A(?:C|md ?)?\d*(?::{_YEAR})?)*"
    dated = rf"(?P<edition>{amended}| \((?:{_MONTH} )?{_YEAR}\)|,? {_YEAR}{_WHOLE})?"
    patterns = (
        rf"(?P<name>\d+ C\.?F\.?R\.?)(?: (?:Part |§\s?)?(?P<part>\d+(?:\.\d+)?{_SUBPARAGRAPHS}))?",
        rf"(?P<edition>{_YEAR}) (?:edition of (?:the )?)?(?P<name>{code})\b(?: Standards?\b)?",
        rf"(?P<name>(?:ASME )?{code})\b"
        rf"(?:\)?[ :-]\(?(?P<edition>{_YEAR}){_WHOLE}(?:(?<=\(\d{{4}})\))?|(?![ -]\d{{4}}\b))",
        rf"(?P<name>ASME) (?P<part>U[A-Z]{{1,2}}-\d+{_SUBPARAGRAPHS})",
        rf"(?P<name>(?:OSHA|FAR)) (?P<part>\d+\.\d+{_SUBPARAGRAPHS})",
        rf"(?P<name>(?:NASA|MIL|DOE|FED)-[A-Z]{{1,4}}-\d+(?:[.-]\d+)*)(?P<edition>[A-Z])?{_WHOLE}",
        rf"(?P<name>(?:{publisher}[ /]){{0,3}}{publisher}(?:[ -]{_either('series')}\.?)?[ -]?{number}){_WHOLE}{dated}",
        rf"(?P<name>[A-Z]{{2,6}} {number})(?P<edition>{amended})",
        rf"(?P<name>EC[0-9]){_WHOLE}",
    )
    for pattern in patterns:
        for match in re.finditer(r"(?<![\w.])" + pattern, text):
            if citation := _standard(text, match):
                yield citation


def _standard(text: str, match: re.Match[str]) -> Citation | None:
    parts = match.groupdict()
    name, edition, end = parts["name"], (parts.get("edition") or "").strip(" ,:()"), match.end()
    if edition and end > match.end("name") and _is_quantity(text, end):
        edition, end = "", match.end("name")
    if _is_quantity(text, end) and not re.search(r"\d-\d", name):
        return None
    if " " not in name and not edition and _in_formula(text, match.start(), end):
        return None
    # ISO-style numbers use the hyphen for parts (IEC 60364-5-54), American ones for the year (ACI 318-19).
    by_parts = re.match(r"(?:BS|DIN|EN|IEC|ISO|NF|NIST|SANS|CISPR|PD|VD|ETSI|DNV|Eurocode)", name)
    year = rf"{_YEAR}" if by_parts else rf"{_YEAR}|\d\d[a-z]?"
    if not edition and (dated := re.fullmatch(rf"(.*\d[A-Z]{{0,2}})-({year})", name)):
        name, edition = dated[1], dated[2]
    clauses = (parts["part"],) if parts.get("part") else ()
    if not clauses and (clause := re.match(rf",? ([A-Z]?\d+(?:\.\d+)+[a-z]?{_SUBPARAGRAPHS})(?!\w)", text[end:])):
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
        if not is_value and not _is_quantity(text, after) and not _in_formula(text, end + clause.start(1), after):
            clauses, end = (clause[1],), after
    return Citation(match.start(), end, Kind.STANDARD, name=name, edition=edition, clauses=clauses)


def _clauses(text: str) -> Iterator[Citation]:
    lead = rf"(?i:(?P<word>{_either('part_words')})(?P<s>s)?|(?P<short>{_either('part_abbreviations')})(?P<ss>s)?\.?)"
    pattern = rf"(?:(?P<sign>§§?|¶)\s?|(?<![\w/]){lead}(?:\s|(?<=\.))|(?<![\w.])(?P<p>pp?)\.\s?)(?P<n>{_PART_NUMBER})"
    for match in re.finditer(pattern, text):
        word = (match["word"] or match["short"] or match["p"] or "").lower()
        follows_number = re.search(r"\d ?$", text[max(0, match.start() - 2) : match.start()])
        if _is_quantity(text, match.end()) and not match["sign"] and match["n"].count(".") < 2:
            continue
        if (follows_number and word in ("sec", "p")) or (word and _is_everyday_use(text, match)):
            continue
        if match["n"].startswith("(") and _SHORT_KINDS.get(word, word) not in ("equation", "paragraph", "para"):
            continue
        if word and re.match(r"\s?[=+*×]\s?\d|\(", text[match.end() :]) and word not in ("eq", "equation", "table"):
            continue
        kind = _SHORT_KINDS.get(word, word)
        plural = bool(match["s"] or match["ss"] or match["sign"] == "§§" or word == "pp")
        numbers, end = [match["n"]], match.end()
        while more := re.compile(rf"({_JOINER})({_PART_NUMBER})").match(text, end):
            certain = more[2].count(".") > 1 or (plural and _shape(more[2]) == _shape(numbers[0]))
            if not certain or not _ends_a_list(text, more.end(), plural=True, by_comma=False):
                break
            numbers.append(more[2])
            end = more.end()
        prefix = f"{kind} " if kind in _NUMBERED_KINDS else ""
        clauses = tuple(prefix + (number[1:-1] if number.startswith("(") else number) for number in numbers)
        yield Citation(match.start(), end, Kind.CLAUSE, clauses=clauses)


def _is_everyday_use(text: str, match: re.Match[str]) -> bool:
    """Tells "the figure 0.79" and "note 12 bolts" from "figure 3 shows"."""
    word, number = match["word"] or "", match["n"]
    if word.lower() not in _words("everyday_parts") or not re.fullmatch(r"\d+(?:\.\d+)?", number):
        return False
    before = text[max(0, match.start() - 12) : match.start()].lower().split()[-1:]
    if number.startswith("0") or (word.islower() and before in (["a"], ["the"], ["this"], ["its"])):
        return True
    is_introduced = bool(before) and before[0] in _words("before_a_clause")
    following = re.match(r" ([^\W\d_]+)", text[match.end() :])
    counts_something = following and following[1].islower() and not _may_follow_a_reference(following[1])
    return bool(counts_something) and not is_introduced and (word.islower() or word == "Note")


def _may_follow_a_reference(word: str) -> bool:
    return any(
        form in _words("after_a_list") for form in (word, word.removesuffix("s"), word.removesuffix("ies") + "y")
    )


def _shape(number: str) -> tuple[bool, bool]:
    return number.isdigit(), number.isalpha()


def _bare_clauses(text: str) -> Iterator[Citation]:
    for match in re.finditer(rf"(?<![\w.,])[A-Z]?\d+(?:\.\d+)+[a-z]?{_SUBPARAGRAPHS}(?!\w|\.\d)", text):
        number = match[0]
        before = text[max(0, match.start() - 12) : match.start()].lower().split()
        introduced = bool(before) and before[-1] in _words("before_a_clause")
        lettered = re.match(r"\d{2,}\.\d+\([A-Za-z]\)", number) and (introduced or number.count("(") > 1)
        dotted = number.count(".") > 1 and not _is_quantity(text, match.end())
        if (dotted or lettered) and not _in_formula(text, *match.span()):
            yield Citation(*match.span(), Kind.CLAUSE, clauses=(number,))


def _editions(text: str) -> Iterator[Citation]:
    mark = r"(?:[A-Z]?\d+(?:\.\d+)*[A-Za-z]?|[A-Z])"
    patterns = (
        r"(?P<e>\d+(?:st|nd|rd|th)) (?i:edition\b|edn?\b\.?)",
        rf"(?:{_MONTH} )?(?P<e>{_YEAR}) (?i:edition|issue|revision|version|ed\b\.?)",
        rf"(?<!\d )(?i:{_either('revision_words')})\.? ?(?P<e>(?<![a-z]){mark}){_WHOLE}",
        rf"(?<=\d )(?:[Rr]ev\.|Rev|[Rr]evision|[Ii]ssue|[Vv]ersion|Edition) (?P<e>{mark}){_WHOLE}",
        rf"v(?P<e>\d+(?:\.\d+)+){_WHOLE}",
        r"(?<=, )v(?P<e>\d+)(?=,|\)|$)",
    )
    for pattern in patterns:
        for match in re.finditer(r"(?<![\w/.])" + pattern, text):
            if not _is_quantity(text, match.end()) and not text[match.end() :].lstrip().startswith("="):
                yield Citation(*match.span(), Kind.EDITION, edition=match["e"])
    for match in re.finditer(rf"(?:(?<=\s)|^)(?:[A-Z][a-z]{{2,}}|al\.) (\(({_YEAR})[a-z]?\))", text):
        yield Citation(*match.span(1), Kind.EDITION, edition=match[2])


def _designations(text: str) -> Iterator[Citation]:
    part = rf"(?:§|(?i:{_either('part_words')}|{_either('part_abbreviations')})\b\.? ?[A-Z]?\d)"
    for match in re.finditer(rf"(?<![\w.-])[A-Z]{{2,6}} ?\d+[A-Z]?(?:[.-]\d+[A-Z]?)*(?= {part})", text):
        if not _in_formula(text, *match.span()):
            yield Citation(*match.span(), Kind.DESIGNATION, name=match[0])
    pattern = r"(?<![\w.-])(?:(?:\d+-)?[A-Z]{2,6}(?:-[A-Z]{1,4})*-\d+|(?:\d+-)?[A-Z]-\d{3,})[A-Z]?(?:[-.]\d+)*"
    for match in re.finditer(rf"{pattern}(?!\w){_SUBPARAGRAPHS}", text):
        if not _in_formula(text, *match.span()) and not _is_quantity(text, match.end()):
            yield Citation(*match.span(), Kind.DESIGNATION, name=match[0])


def _bracketed_items(text: str) -> Iterator[Citation]:
    key = r"(?:(?:Ev?|S|R|Ref\.? ?|\^)?[1-9]\d?)"
    for run in re.finditer(rf"(?:\[{key}(?:(?:\s?[,;–]\s?|-| and ){key})*\](?:,? ?(?=\[))?)+", text):
        start, end = run.start(), run.start() + len(run[0].rstrip(", "))
        before = text[max(0, start - 20) : start]
        indexes = re.search(r"(?:\\sqrt|\w\(|(?<![\w/·])(?<!\d )[A-Za-z]{1,2}|_\w+|\d|\))$", before)
        interval = re.search(r"(?:range|interval|within|∈) $", before) and "," in run[0]
        operand = before.rstrip().endswith(tuple(_OPERATORS)) or re.match(r"[*/^×]|\s?[²³]", text[end:])
        if re.search("[A-Z^]", run[0]) or not (indexes or interval or operand):
            yield Citation(start, end, Kind.ITEM, _keys(text[start:end]))


def _named_items(text: str) -> Iterator[Citation]:
    word = rf"(?i:(?:evidence )?{_either('item_words')}(?P<s>s)?\.?)\s(?:(?i:no\.) |#)?E?"
    key = r"(?:\d{1,2}(?!\w|\.\d|,\d{3})|(?<![A-Z])[A-H](?![\w'’]|\s*=))"
    for match in re.finditer(rf"(?<![\w.\\])(?:{word}|(?P<e>E|Ev\.? ?|EV-?)(?=[1-9]))(?P<key>{key})", text):
        start, end = match.span()
        if re.match(r"(?!(?i:refs))[A-Za-z]{4,}\.\s", match[0]):
            continue  # "…in the evidence. A beam…"
        if not match["e"] and _is_quantity(text, end):
            continue
        while more := re.compile(rf"({_JOINER})(E|#)?({key})").match(text, end):
            if more[3].isdigit() != match["key"].isdigit() or (match["e"] and not more[2] and more[1] not in "–-"):
                break
            if match["e"] and more[1].strip() == "-" and more[1] != "-":
                break
            by_comma = more[1].strip() == ","
            if not _ends_a_list(text, more.end(), plural=bool(match["s"] or more[2]), by_comma=by_comma):
                break
            end = more.end()
        if match["e"] and (_in_formula(text, start, end) or re.match(r" - E\d", text[end:])):
            continue
        keys = _keys(text[match.start("key") : end])
        if text[start - 1 : start] + text[end : end + 1] in ("()", "[]") and not _is_argument(text, start - 1, end + 1):
            start, end = start - 1, end + 1
        elif match["e"] and text[start - 1 : start] == "(" and _is_argument(text, start - 1, end + 1):
            continue
        yield Citation(start, end, Kind.ITEM, keys)


def _is_argument(text: str, start: int, end: int) -> bool:
    """Whether the brackets belong to a formula, as in sqrt(E1)."""
    return bool(re.search(r"(?:sqrt|√|ln|log|min|max|[*/×^]\s?)$", text[max(0, start - 5) : start]))


def _keys(listed: str) -> tuple[str, ...]:
    keys: list[str] = []
    position = 0
    for match in re.finditer(r"\d+|\b[A-H]\b", listed):
        key = match[0].lstrip("0") or "0"
        if keys and _RANGE.search(listed[position : match.start()]) and key.isdigit() == keys[-1].isdigit():
            if key.isdigit():
                keys += [str(number) for number in range(int(keys[-1]) + 1, int(key))][:_LONGEST_RANGE]
            else:
                keys += [chr(letter) for letter in range(ord(keys[-1]) + 1, ord(key))]
        keys.append(key)
        position = match.end()
    return tuple(dict.fromkeys(keys))


def _enumerators(text: str) -> Iterator[Citation]:
    """The marks of an inline list: "(1) 1.4D, (2) 1.2D + 1.6L"."""
    marks = [mark for mark in re.finditer(r"(?<!\S)\((\d)\)(?= \S)", text) if not _in_formula(text, *mark.span())]
    if len(marks) > 1 and [int(mark[1]) for mark in marks] == list(range(1, len(marks) + 1)):
        for mark in marks:
            yield Citation(*mark.span(), Kind.CLAUSE)


# Where spans overlap, the earlier finder wins.
_FINDERS: tuple[Callable[[str], Iterator[Citation]], ...] = (
    _links,
    _files,
    _standards,
    _clauses,
    _editions,
    _bracketed_items,
    _named_items,
    _designations,
    _bare_clauses,
    _enumerators,
)
