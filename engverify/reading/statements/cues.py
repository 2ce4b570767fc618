"""Finds cue phrases, and reduces words to the terms by which two phrases are compared."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from engverify.model.statements import Cue
from engverify.reading.statements.grammar import either, inside
from engverify.reading.words import function_words, stem, word_lists

RELATIONS = ("≤", "≥", "<", ">")
OPPOSITE = {"≤": ">", "≥": "<", "<": "≥", ">": "≤"}
MIRRORED = {"≤": "≥", "≥": "≤", "<": ">", ">": "<"}
TOKEN = re.compile(r"n't|n/a|i\.e|[^\W_]+?(?=n't)|[^\W_]+(?:'s)?")

_PLACE_BEFORE_NOUN = re.compile(rf"(?i:{either('places')}) (?!{either('opens_object')}\b)[a-z]")

Phrase = tuple[str, ...]


@cache
def _synonyms() -> dict[str, str]:
    groups = [group.split() for group in word_lists("quantities")["synonyms"]["groups"]]
    return {stem(word): stem(group[0]) for group in groups for word in group}


@lru_cache(maxsize=20_000)
def term(word: str) -> str:
    """The word's stem, or its first synonym's."""
    singular = word.lower().removesuffix("s")
    if singular in word_lists("quantities")["synonyms"]["unstemmed"]:
        return singular + "_"
    return _synonyms().get(stem(word), stem(word))


def terms_of(words: str) -> frozenset[str]:
    return frozenset(term(word) for word in TOKEN.findall(words) if word.lower() not in function_words())


@cache
def stems(table: str, key: str) -> frozenset[str]:
    return terms_of(word_lists("cues")[table][key])


def find_cues(prose: str) -> tuple[Cue, ...]:
    cues = list(_all_cues(prose))
    roundings = [cue.span for cue in cues if cue.kind == "rounding"]
    set_phrases = [cue.span for cue in cues if cue.kind in (*RELATIONS, "stating", "idiom")]

    def is_part_of_another(cue: Cue) -> bool:
        """The "up to" of "rounded up to", the "no" of "no more than", the "at" of "at least"."""
        if cue.kind in RELATIONS:
            is_adjective = _PLACE_BEFORE_NOUN.match(prose, cue.span[0])  # "the inside radius"
            return inside(cue.span[0], roundings) or bool(is_adjective)
        longer = [span for span in set_phrases if span != cue.span]
        return cue.kind in ("negation", "preposition") and inside(cue.span[0], longer)

    return tuple(cue for cue in cues if not is_part_of_another(cue))


@cache
def _phrases() -> dict[str, list[tuple[Phrase, str]]]:
    """By first word: each phrase's words and kind, longest first."""
    lists = word_lists("cues")
    kinds = {**lists["kinds"], **lists["comparators"]}
    kinds |= {f"trailing {relation}": phrases for relation, phrases in lists["trailing_comparators"].items()}
    by_first: dict[str, list[tuple[Phrase, str]]] = {}
    for kind, phrases in kinds.items():
        for phrase in phrases.split(","):
            words = tuple(TOKEN.findall(phrase))
            by_first.setdefault(words[0], []).append((words, kind))
    return {first: sorted(found, key=lambda each: -len(each[0])) for first, found in by_first.items()}


def _all_cues(prose: str) -> Iterator[Cue]:
    """Cues of one kind never overlap, and nor do comparators."""
    tokens = list(TOKEN.finditer(prose))
    words = [token[0].lower() for token in tokens]
    covered_to: dict[str, int] = {}
    for index, word in enumerate(words):
        for phrase, kind in _phrases().get(word, ()):
            family, end = "comparator" if kind in RELATIONS else kind, index + len(phrase)
            if tuple(words[index:end]) == phrase and index >= covered_to.get(family, 0):
                covered_to[family] = end
                yield Cue(kind, (tokens[index].start(), tokens[end - 1].end()))
