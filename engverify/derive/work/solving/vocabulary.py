"""What the words and units around a quantity say about it, from `reading/data/quantities.toml`."""

from __future__ import annotations

from functools import cache

from engverify.model.expressions import Number, Unit
from engverify.model.statements import Mention, Sentence, Terms
from engverify.notation.constants import spelled_unit
from engverify.reading.statements.cues import terms_of
from engverify.reading.words import word_lists


@cache
def names_for(kind: str) -> Terms:
    return terms_of(word_lists("quantities")["names"][kind])


@cache
def customary_senses(letter: str) -> tuple[tuple[Terms, Unit | None], ...]:
    """What a letter usually stands for: the words for each sense, and a unit of its dimension."""
    senses = word_lists("quantities")["symbols"].get(letter, "")
    pairs = (sense.split(":") for sense in senses.split("|") if sense)
    return tuple((terms_of(words), spelled_unit(unit.strip()) if unit.strip() else None) for words, unit in pairs)


def is_in(kind: str, number: Number) -> bool:
    """Whether its unit is one of the spellings of `percent` or `degree`."""
    return number.unit is not None and number.unit.text in word_lists("quantities")["units"][kind]


def is_followed_by(kind: str, sentence: Sentence, mention: Mention) -> bool:
    rest = sentence.plain[mention.span[1] :]
    phrases = word_lists("quantities")["after"][kind]
    return any(rest.startswith(f" {phrase}") and not rest[len(phrase) + 1 :][:1].isalpha() for phrase in phrases)


def is_preceded_by(kind: str, sentence: Sentence, mention: Mention) -> bool:
    lead = " " + sentence.plain[: mention.span[0]]
    return any(lead.endswith(f" {phrase} ") for phrase in word_lists("quantities")["before"][kind])


def is_joined_by(kind: str, sentence: Sentence, first: Mention, second: Mention) -> bool:
    return sentence.plain[first.span[1] : second.span[0]].strip() in word_lists("quantities")["between"][kind]


@cache
def subscript_senses(subscript: str) -> Terms:
    return terms_of(word_lists("quantities")["subscripts"].get(subscript, ""))


@cache
def units_for(word: str) -> tuple[Unit | None, ...]:
    """The dimensions that a word such as "pressure" can name; empty for a word that names none."""
    senses = (sense for symbol in word_lists("quantities")["symbols"] for sense in customary_senses(symbol))
    return tuple(dict.fromkeys(unit for words, unit in senses if word in words))


def has_own_senses(symbol: str) -> bool:
    """It is one such as Re, whose meaning is fixed; a single letter may stand for anything."""
    return len(symbol) > 1 and bool(customary_senses(symbol))
