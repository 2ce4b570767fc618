"""The terms by which a claim and a source's sentence are compared."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from itertools import pairwise

from engverify.reading.statements.cues import TOKEN, term
from engverify.reading.words import any_of, function_words, word_lists

DESIGNATION = re.compile(
    r"(?<![\w.^/])(?:[A-Z][A-Za-z]{0,5}-?\d[A-Za-z\d]*(?:-[A-Z\d][A-Za-z\d]*)*(?![\w']|\.\d| ?=)"
    r"(?: \d{2,4}(?= [\[(]| (?:has|is)\b| (?!inch|feet|foot|pound|percent|degree|volt)[a-z]{4}|$))?"
    r"|(?:\d{1,2}/\d{1,2}|# ?\d{1,2}) ?- ?\d\d(?![\w/.]))"
)
"""A model, grade or thread size: `CS5P-220M`, `A-286`, `1/4-28`."""
SUBSCRIPTED = re.compile(r"\b[A-Za-z]_[A-Za-z\d]{1,4}\b")
NAME_MARK = "@"


@cache
def phrases(name: str) -> re.Pattern[str]:
    return any_of(word_lists("citing")["phrases"][name])


@lru_cache(maxsize=16_384)
def says(name: str, text: str) -> bool:
    return bool(phrases(name).search(text))


def phrases_in(name: str, text: str) -> set[str]:
    return {phrase.lower() for phrase in phrases(name).findall(text)}


@cache
def _synonyms() -> dict[str, str]:
    groups = [group.split() for group in word_lists("citing")["synonyms"]]
    return {term(word): term(group[0]) for group in groups for word in group}


@cache
def _empty() -> frozenset[str]:
    return frozenset(map(term, word_lists("citing")["empty"].split()))


@cache
def light_terms() -> frozenset[str]:
    return rough_terms(word_lists("citing")["light"])


@cache
def _abbreviations() -> dict[str, list[str]]:
    return {term(short): list(map(term, full.split())) for short, full in word_lists("citing")["abbreviations"].items()}


@lru_cache(maxsize=20_000)
def meanings(stem: str) -> tuple[str, ...]:
    """What one of the reader's terms counts as: nothing, its synonym, or itself and the words that it abbreviates."""
    if stem in _empty() or stem.isdigit():
        return ()
    stem = stem.removesuffix("i") if stem.endswith("ifi") else stem  # "verified" and "verification"
    return tuple(_synonyms().get(each, each) for each in (stem, *_abbreviations().get(stem, ())))


def tokens(text: str) -> frozenset[str]:
    """As typed, numbers included, for telling apart labels that have the same words."""
    return frozenset(re.findall(r"[^\W_]+(?:\.\d+)?", text.lower()))


@lru_cache(maxsize=4096)
def standard_numbers(text: str) -> frozenset[str]:
    """The 53 of "ASTM A53" and of "ASTM A 53/A53M", and the 5 of "API Spec 5L"."""
    return frozenset(re.findall(rf"{phrases('specifiers').pattern}(?: Spec\.?)? (?:[A-Z] ?)?(\d+)", text))


def symbol_term(symbol: str) -> str:
    """The same for V_SF and VSF."""
    return term(symbol.replace("_", ""))


def symbol_terms(symbol: str) -> set[str]:
    """Typed without its underscore, C_1 looks like a model's name."""
    joined = symbol.replace("_", "")
    return name_terms(joined) if DESIGNATION.fullmatch(joined) else {symbol_term(symbol)}


def name_terms(designation: str) -> set[str]:
    """A model such as "S16 170" is also of the series "S16"."""
    names = {designation, designation.partition(" ")[0]} if designation[0].isalpha() else {designation}
    return {NAME_MARK + re.sub(r"[ #-]", "", name).lower() for name in names}


@lru_cache(maxsize=8192)
def rough_terms(text: str) -> frozenset[str]:
    """Without reading the sentence, which is too slow for every line of a long clause."""
    words = (word for word in TOKEN.findall(text) if word[0].isalpha() and word.lower() not in function_words())
    stems = {meaning for word in words for meaning in meanings(term(word))}
    stems.update(*map(symbol_terms, SUBSCRIPTED.findall(text)))
    return frozenset(stems.union(*map(name_terms, DESIGNATION.findall(text))))


@lru_cache(maxsize=4096)
def compounds(text: str) -> frozenset[tuple[str, str]]:
    """The terms that stand side by side, as in "fuel tank", and the parts of such a word as "midrail"."""
    pairs = [(match[1], match[2]) for match in re.finditer(r"\b([A-Za-z]{3,})(?=[ -]([A-Za-z]{3,}))", text)]
    content = (pair for pair in pairs if not function_words().intersection(map(str.lower, pair)))
    sides = [(meanings(term(first))[-1:], meanings(term(second))[:1]) for first, second in content]
    parts = (meanings(term(word))[1:] for word in TOKEN.findall(text))
    return frozenset([(a[0], b[0]) for a, b in sides if a and b] + [pair for each in parts for pair in pairwise(each)])


@cache
def _contrasts() -> dict[str, frozenset[str]]:
    groups = [rough_terms(group) for group in word_lists("citing")["contrasts"]]
    members = frozenset[str]().union(*groups)
    return {each: frozenset[str]().union(*(group for group in groups if each in group)) - {each} for each in members}


def opposites(stem: str) -> frozenset[str]:
    return _contrasts().get(stem, frozenset())


@cache
def _stand_ins() -> list[tuple[frozenset[str], frozenset[str]]]:
    return [(rough_terms(source), rough_terms(claimed)) for source, claimed in word_lists("citing")["stand_ins"]]


def stand_ins(stated: set[str]) -> frozenset[str]:
    """What a claim may say for a source's terms."""
    return frozenset[str]().union(*(claimed for source, claimed in _stand_ins() if source & stated))
