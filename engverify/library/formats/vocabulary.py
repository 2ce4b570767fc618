"""The word lists of `formats.toml`."""

from __future__ import annotations

from functools import cache

from engverify.reading.words import word_lists


@cache
def words(name: str) -> frozenset[str]:
    listed = word_lists("formats")[name]
    return frozenset(listed.split() if isinstance(listed, str) else listed)


@cache
def tags(role: str) -> frozenset[str]:
    return frozenset(word_lists("formats")["tags"][role].split())
