"""Ranks pieces for a search. Rarity is counted in the documents searched, so the rest of the cache has no say."""

from __future__ import annotations

import heapq
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise
from typing import Generic, TypeVar

from engverify.library.index.entries import Extent
from engverify.reading.words import stem, terms, word_lists

K = TypeVar("K")

_MOST_WORDS = 40
_FEWEST_REQUIRED, _MOST_REQUIRED = 2, 8
_WORD = re.compile(r"\d+(?:[.,]\d+)+|[^\W_]+")
# A claimed value may be the very thing that is wrong, so it must not choose the passage that will judge it.
_NUMBER_WEIGHT = 0.4
_WEAK_WORD_WEIGHT = 0.35
_SYNONYM_WEIGHT = 0.75
_SYNONYM_SHARE = 0.25
_HEADING_WEIGHT = 0.85
_PHRASE_WEIGHT = 0.3
_WORTH_RANKING = 0.3
_USUAL_LENGTH = 400
_LENGTH_PENALTY = 0.12


@dataclass(frozen=True, slots=True)
class Query:
    words: tuple[str, ...]
    phrases: tuple[tuple[int, int], ...]
    """The indexes of words that stand side by side."""

    @property
    def expressions(self) -> list[str]:
        """For FTS5: each word in the text, in the headings and in other words, then each phrase."""
        words = [f'{column}: "{word}"' for column in ("text", "headings") for word in self.words]
        kindred = [" OR ".join(f'"{other}"' for other in _kindred(word)) or '""' for word in self.words]
        return words + kindred + [f'"{self.words[first]} {self.words[second]}"' for first, second in self.phrases]

    @property
    def nearly_all(self) -> str:
        """For FTS5: every telling word or its synonym, or all but one of many. Empty if too few are telling."""
        telling = [word for word in self.words if _telling(word) == 1.0][:_MOST_REQUIRED]
        each = ["(" + " OR ".join(f'"{one}"' for one in (word, *_kindred(word))) + ")" for word in telling]
        groups = combinations(each, len(each) - (len(each) > _FEWEST_REQUIRED + 2))
        return " OR ".join(f"({' AND '.join(group)})" for group in groups) if len(each) >= _FEWEST_REQUIRED else ""


@dataclass(frozen=True, slots=True)
class Matches:
    """One document's answer to `Query.expressions`."""

    rows: Sequence[Sequence[int]]
    extents: Sequence[Extent]


@dataclass(frozen=True)
class Hit(Generic[K]):
    document: K
    lines: range
    share: float
    """Of the words sought, weighted by rarity."""


def read_query(text: str) -> Query:
    written = _WORD.findall(unicodedata.normalize("NFKC", text).lower())
    spellings: dict[tuple[str, ...], str] = {}
    for word in written:
        if terms(word):
            spellings.setdefault(terms(word), word)
    words = tuple(spellings.values())[:_MOST_WORDS]
    places = {terms(word): index for index, word in enumerate(words)}
    pairs = ((terms(first), terms(second)) for first, second in pairwise(written))
    phrases = ((places[first], places[second]) for first, second in pairs if first in places and second in places)
    return Query(words, tuple(dict.fromkeys(phrases))[:_MOST_WORDS])


def best_hits(query: Query, matches: Mapping[K, Matches], limit: int) -> list[Hit[K]]:
    weights = _weights(query, list(matches.values()))
    ranked: list[tuple[float, Hit[K]]] = []
    for document, found in matches.items():
        shares, bonuses = _shares(query, found, weights), _phrase_bonuses(query, found, weights)
        ranks = _ranks(shares, bonuses, found.extents)
        for row in heapq.nlargest(limit, sorted(ranks), key=ranks.__getitem__):
            ranked.append((ranks[row], Hit(document, found.extents[row].lines, min(1.0, shares[row]))))
    return [hit for _, hit in heapq.nlargest(limit, ranked, key=lambda pair: pair[0])]


def _weights(query: Query, matches: Sequence[Matches]) -> list[float]:
    """They add up to 1."""
    pieces = sum(len(found.extents) for found in matches)
    weights = []
    for index, word in enumerate(query.words):
        # A rare word for a common thing, such as "worker" for "employee", is no better a guide than the common one.
        kindred = sum(len(found.rows[2 * len(query.words) + index]) for found in matches)
        holders = max(1, sum(len(found.rows[index]) for found in matches) + kindred * _SYNONYM_SHARE)
        weights.append(_telling(word) * math.log(1 + (pieces + 1) / holders))
    return [weight / sum(weights) for weight in weights]


def _telling(word: str) -> float:
    if word[0].isdigit():
        return _NUMBER_WEIGHT
    return _WEAK_WORD_WEIGHT if len(word) < 3 or stem(word) in _weak_stems() else 1.0


@cache
def _weak_stems() -> frozenset[str]:
    """Units, which a source may spell otherwise, and words such as "needs", which say nothing of the subject."""
    words = f"{word_lists('citations')['units']} {word_lists('citing')['empty']}"
    return frozenset(map(stem, words.split()))


def _kindred(word: str) -> list[str]:
    return [other for other in _synonyms().get(stem(word), ()) if stem(other) != stem(word)]


@cache
def _synonyms() -> dict[str, list[str]]:
    lists = word_lists("citing")
    groups = [group.split() for group in lists["synonyms"]]
    spelled_out = {stem(short): [full] for short, full in lists["abbreviations"].items()}
    return spelled_out | {stem(word): group for group in groups for word in group}


def _shares(query: Query, found: Matches, weights: Sequence[float]) -> dict[int, float]:
    shares: dict[int, float] = defaultdict(float)
    for index, weight in enumerate(weights):
        in_text, in_headings, in_other_words = found.rows[index : 3 * len(query.words) : len(query.words)]
        strengths = dict.fromkeys(in_other_words, _SYNONYM_WEIGHT)
        strengths |= dict.fromkeys(in_headings, _HEADING_WEIGHT) | dict.fromkeys(in_text, 1.0)
        for row, strength in strengths.items():
            shares[row] += weight * strength
    return shares


def _phrase_bonuses(query: Query, found: Matches, weights: Sequence[float]) -> dict[int, float]:
    bonuses: dict[int, float] = defaultdict(float)
    for (first, second), rows in zip(query.phrases, found.rows[3 * len(query.words) :], strict=True):
        for row in rows:
            bonuses[row] += _PHRASE_WEIGHT * (weights[first] + weights[second]) / 2
    return bonuses


def _ranks(shares: Mapping[int, float], bonuses: Mapping[int, float], extents: Sequence[Extent]) -> dict[int, float]:
    least = max(shares.values(), default=0.0) * _WORTH_RANKING
    rows = (row for row, share in shares.items() if share >= least and extents[row].length)
    return {row: (shares[row] + bonuses[row]) * _brevity(extents[row].length) for row in rows}


def _brevity(length: int) -> float:
    """A long piece holds more of any words by chance."""
    return 1 / (1 + _LENGTH_PENALTY * math.log(1 + length / _USUAL_LENGTH))
