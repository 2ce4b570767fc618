"""The word lists of `reading/data/auditing.toml`."""

from __future__ import annotations

import re
from functools import cache

from engverify.model.statements import Mention, Sentence, Terms
from engverify.reading.statements.cues import stems, terms_of
from engverify.reading.words import any_of, word_lists


@cache
def phrases(key: str) -> tuple[str, ...]:
    return tuple(" ".join(phrase.split()) for phrase in word_lists("auditing")["words"][key].split(","))


@cache
def phrase_pattern(key: str) -> re.Pattern[str]:
    return any_of(phrases(key))


@cache
def names(key: str) -> Terms:
    return terms_of(word_lists("auditing")["names"][key])


def is_followed_by(key: str, sentence: Sentence, offset: int) -> bool:
    return sentence.plain.startswith(tuple(f" {phrase} " for phrase in phrases(key)), offset)


def is_included(sentence: Sentence, mention: Mention) -> bool:
    """ "The rating includes a factor of 1.5", and unlike "shall include a margin of 20%"."""
    return bool(phrase_pattern("included").search(sentence.plain)) and not sentence.has("modal", mention.clause)


def is_prohibition(sentence: Sentence) -> bool:
    return bool(phrase_pattern("prohibition").search(sentence.plain))


def telling(terms: Terms) -> Terms:
    """Without words such as "value" and "design", which could be said of anything."""
    return terms - stems("roles", "generic")


def has_any(sentence: Sentence, *kinds: str) -> bool:
    return any(sentence.has(kind) for kind in kinds)
