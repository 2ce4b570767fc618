"""The words of `reading/data/deciding.toml`, ready to be matched."""

from __future__ import annotations

import re
from functools import cache

from engverify.model.statements import Terms
from engverify.reading.statements.cues import terms_of
from engverify.reading.words import any_of, word_lists


@cache
def phrases(kind: str) -> re.Pattern[str]:
    return any_of(word_lists("deciding")["phrases"][kind])


@cache
def pattern(kind: str) -> re.Pattern[str]:
    return re.compile(word_lists("deciding")["patterns"][kind])


@cache
def names(kind: str) -> Terms:
    return terms_of(word_lists("deciding")["names"][kind])


def opens_with(kind: str, text: str) -> bool:
    """Whether the text's first word, after any punctuation and any "since", starts one of the phrases."""
    return bool(phrases(kind).match(pattern("lead_in").sub("", text)))
