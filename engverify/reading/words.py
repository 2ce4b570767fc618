"""Word lists, which live in `data/`, and the stems by which two phrases are compared."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import snowballstemmer

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")


@cache
def word_lists(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text(encoding="utf-8"))


def any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    """Matches the longest of the phrases that stands as whole words, in either case."""
    choices = "|".join(re.escape(phrase) for phrase in sorted(phrases, key=len, reverse=True))
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word.lower().replace("’", "'")))


@cache
def function_words() -> frozenset[str]:
    return frozenset(word_lists("common")["function_words"].split())


def terms(text: str) -> tuple[str, ...]:
    """The stems of the words that carry content, in order."""
    return tuple(stem(word) for word in _WORD.findall(text) if word.lower() not in function_words())
