"""The word lists of `data/cases.toml`, in the forms that the reader uses."""

from __future__ import annotations

import re
from functools import cache

from engverify.reading.citations import without_citations
from engverify.reading.decisions import find_decisions
from engverify.reading.words import any_of, word_lists


@cache
def phrases(name: str) -> re.Pattern[str]:
    return any_of(word_lists("cases")["words"][name])


@cache
def sentence_words(name: str) -> frozenset[str]:
    return frozenset(word_lists("cases")["sentences"][name].split())


def is_field(name: str, field: str) -> bool:
    return name.strip().lower() in word_lists("cases")["fields"][field]


def asserts_something(heading: str) -> bool:
    """Tells "Beam B2 is adequate" from "Adequacy of beam B2" and "Is beam B2 adequate?"."""
    if heading.endswith("?") or (phrases("asking").match(heading) and not re.search(r"[:—–]| - ", heading)):
        return False
    if phrases("instructing").match(heading) and not re.match(r"\w+ of\b", heading):
        return True
    words = re.sub(r"\bNo\. ?\d|\bCAN\b(?! BE| ?NOT)|\w+(?:-\w+)+", "", without_citations(heading))
    words = re.sub(r"\b((?:at|of|for|on) (?:the )?\w+) works$", r"\1", words)  # "… at Brookfoot works"
    if not re.search(r"\w[^su]s\b", words):  # With no plural to agree with, "the second pass" ends in a noun.
        words = re.sub(r"(?<=[a-z] )(?:pass|fit)(?=$| (?:on|of|for|at|in) )", "", words)
    return bool(re.search(r"[=<>≤≥≈✓✔✅❌]", words) or phrases("asserting").search(words) or find_decisions(words))
