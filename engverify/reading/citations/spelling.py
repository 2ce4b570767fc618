"""How the parts of a citation are written, and what shows that a number is a quantity instead."""

from __future__ import annotations

import re
from functools import cache

from engverify.reading.words import word_lists

YEAR = r"(?:19|20)\d\d"
MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
WHOLE = r"(?!\w|[.,]\d)"
SUBPARAGRAPHS = r"(?:\((?:[A-Za-z]|\d{1,2}|[ivx]{1,4})\))*"
JOINER = r"\s*(?:,\s*(?:and\s+|or\s+)?|(?:and|or|to|through)\s+|[&–—-]\s*)"
OPERATORS = "=≈×*/^+·÷<>≤≥−"


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(word_lists("citations")[name].split())


@cache
def either(name: str) -> str:
    return "(?:" + "|".join(sorted(map(re.escape, listed(name)), key=lambda word: (-len(word), word))) + ")"


def in_formula(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - 8) : start].rstrip(), text[end : end + 16].lstrip()
    return (
        before.endswith(tuple(OPERATORS))
        or after.startswith(tuple(OPERATORS))
        or bool(re.match(r"\\(?:times|cdot)|[x-] [\d(]", after))
    )


def is_quantity(text: str, end: int) -> bool:
    """Whether the number that ends here is followed by a unit or a multiplication."""
    if not text[end - 1].isdigit():
        return False
    after = text[end : end + 40]
    if re.match(r"\s?[x×*·/^]\s?[\d(]|[\"'′″]\s?[-x×\d]", after):
        return True
    if re.match(r"[ -]in\b(?!\s+(?:the|this|that|its|our|an?|[A-Z§]\w*)\b|\s+§)", after):
        return True
    unit = re.match(r"[ \u00a0\u202f-]?(°?[^\W\d_²³]+|[%°‰])(?![\w'’]*\s*=|_)", after)
    return bool(unit and unit[1] in listed("units"))


def reports(text: str, end: int) -> bool:
    """Whether what ends here is the subject of a verb such as "requires"."""
    verb = re.match(r" (?:also |only )?([a-z]+)\b", text[end : end + 30])
    return bool(verb and verb[1] in listed("reporting_verbs"))


def ends_a_phrase(text: str, end: int) -> bool:
    """Whether no noun follows that the number ending here could count or describe."""
    following = re.match(r" ([^\W\d_]+)", text[end : end + 30])
    if following:
        return not is_quantity(text, end) and (following[1] in listed("after_a_list") or reports(text, end))
    return bool(re.match(r"\]?(?:[,.;:)](?!\d)|$)", text[end : end + 3]))


def ends_a_list(text: str, end: int, *, plural: bool, by_comma: bool) -> bool:
    """Whether a further number belongs to the list, as in "Evidence 1 and 2 give", but not "Evidence 1, 4 bolts"."""
    after = text[end : end + 40]
    if is_quantity(text, end) or after.lstrip().startswith(tuple(OPERATORS)):
        return False
    word = re.match(r"\s+([^\W\d_]+)", after)
    if not word or plural:
        return True
    return word[1] in ("and", "or") if by_comma else word[1] in listed("after_a_list")


def with_siblings(text: str, clause: str, end: int) -> tuple[tuple[str, ...], int]:
    """Reads on from "195.106(a)" through " and (e)". Returns the clauses, and where the last of them ends."""
    clauses = [clause]
    sibling = re.compile(r"(?:,| and|, and|,? or| &) ((?:\((?:[a-z]|\d{1,2})\))+)")
    while clauses[-1].endswith(")") and (more := sibling.match(text, end)) and ends_a_phrase(text, more.end()):
        # A number takes the place of the last number, and a letter that of the first letter.
        marks = list(re.finditer(r"\(\d+\)" if more[1][1].isdigit() else r"\([a-z]\)", clauses[-1]))
        if not marks:
            break
        replaced = marks[-1] if more[1][1].isdigit() else marks[0]
        clauses.append(clauses[-1][: replaced.start()] + more[1])
        end = more.end()
    return tuple(clauses), end
