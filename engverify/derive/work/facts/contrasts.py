"""Words that exclude each other, such as "indoor" and "outdoor"."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from engverify.model.statements import Terms
from engverify.reading.statements.cues import term
from engverify.reading.words import word_lists

Contrast = tuple[Terms, ...]
"""The answers to one question, each as the words that give it."""


@cache
def _contrasts() -> list[Contrast]:
    lines = word_lists("conditions")["contrasts"]["sets"]
    return [tuple(frozenset(map(term, answer.split())) for answer in line.split("|")) for line in lines]


@cache
def condition_words(key: str) -> Terms:
    return frozenset(map(term, word_lists("conditions")["words"][key].split()))


def with_kindred(name: Terms) -> Terms:
    """The name, with the other words for any measure that it speaks of."""
    return name.union(*(group for group in _measures() if group & name))


@cache
def _measures() -> list[Terms]:
    return [frozenset(map(term, group.split())) for group in word_lists("conditions")["measures"]["groups"]]


def contrasts_between(phrases: Iterable[Terms]) -> list[Contrast]:
    """The questions that the phrases answer in different ways."""
    phrases = list(phrases)
    return [contrast for contrast in _contrasts() if len({_answer(contrast, each) for each in phrases} - {None}) > 1]


def _answer(contrast: Contrast, phrase: Terms) -> Terms | None:
    answers = [answer for answer in contrast if answer & phrase]
    return answers[0] if len(answers) == 1 else None


def answered(contrast: Contrast, said: set[str]) -> Terms:
    """The words that were said, where they all give one answer."""
    return (_answer(contrast, frozenset(said)) or frozenset()) & said


def implied(contrast: Contrast, said: set[str], asked: Terms) -> Terms:
    """The synonyms of the one answer that was given, unless it was given in the very words asked."""
    answers = [answer for answer in contrast if answer & said]
    return answers[0] if len(answers) == 1 and not answers[0] & said & asked else frozenset()
