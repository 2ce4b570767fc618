"""The lists in `reading/data/wording.toml` and `narration.toml`, as patterns and sets of stems."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from engverify.reading.words import any_of, stem, terms, word_lists

States = tuple[re.Pattern[str], ...]
"""States of which a thing can be in only one."""

_PHRASE_TABLES = ("grammar", "force", "bounds", "scope", "working", "margins", "asides", "obligations")


def split_list(listed: str) -> tuple[str, ...]:
    return tuple(" ".join(entry.split()) for entry in listed.split(","))


def states_of(listed: str) -> States:
    return tuple(any_of(state.split(" | ")) for state in split_list(listed))


@cache
def entries(name: str) -> tuple[str, ...]:
    """`name` is a table and a key of `wording.toml`, such as "force.required"."""
    table, key = name.split(".")
    return split_list(word_lists("wording")[table][key])


@cache
def pattern(name: str) -> re.Pattern[str]:
    return any_of(entries(name))


@cache
def stems(name: str) -> frozenset[str]:
    return frozenset(terms(" ".join(entries(name))))


@cache
def narration(key: str) -> frozenset[str]:
    return frozenset(terms(word_lists("narration")[key]))


@cache
def verdict_stems() -> frozenset[str]:
    lists = word_lists("decisions")
    listed = [*lists["adjectives"].values(), *lists["verbs"].values(), *lists["phrases"].values()]
    return frozenset(terms(" ".join([*listed, lists["context"]["fillers"], "yes"])))


@cache
def force_stems() -> frozenset[str]:
    return frozenset(terms(" ".join(word_lists("wording")["force"].values())))


@cache
def light_stems() -> frozenset[str]:
    """Words that say little about what a clause is about."""
    plain = narration("acts") | narration("comparisons") | narration("neutral") | narration("counts")
    named = narration("quantities") | narration("things") | concern_stems()
    return plain | (verdict_stems() - named) | force_stems() | stems("grammar.authorities")


@cache
def general_stems() -> frozenset[str]:
    """Words that need no source."""
    return (
        light_stems()
        | verdict_stems()
        | narration("quantities")
        | narration("things")
        | narration("subjects")
        | stems("scope.dismissals")
        | stems("margins.words")
        | stems("margins.nouns")
    )


@dataclass(frozen=True, slots=True)
class Concern:
    raised_by: frozenset[str]
    examined_by: frozenset[str]


@cache
def concerns() -> tuple[Concern, ...]:
    listed: list[str] = list(word_lists("wording")["concerns"].values())
    return tuple(Concern(frozenset(terms(entry.split("|")[0])), frozenset(terms(entry))) for entry in listed)


@cache
def concern_stems() -> frozenset[str]:
    return frozenset(stem for concern in concerns() for stem in concern.raised_by)


@cache
def counterparts() -> tuple[States, ...]:
    return tuple(map(states_of, word_lists("wording")["opposites"]["counterparts"]))


@cache
def orders() -> tuple[tuple[re.Pattern[str], re.Pattern[str]], ...]:
    pairs = word_lists("wording")["order"]["pairs"]
    return tuple((any_of(split_list(forward)), any_of(split_list(backward))) for forward, backward in pairs)


@cache
def opposites() -> tuple[States, ...]:
    return tuple(map(states_of, word_lists("wording")["opposites"]["sets"]))


@cache
def synonyms() -> dict[str, frozenset[str]]:
    """For each stem, the stems that may stand for it in a premise."""
    found: dict[str, frozenset[str]] = {}
    for listed in word_lists("wording")["synonyms"]["sets"]:
        group = frozenset(terms(listed))
        found |= {each: found.get(each, frozenset()) | group for each in group}
    return found


@cache
def plural_verbs() -> re.Pattern[str]:
    """The listed verbs without their "s", where a plural subject stands before them."""
    bare = any_of(re.sub(r"ies$", "y", verb).removesuffix("s") for verb in entries("grammar.verbs"))
    return re.compile(rf"(?:(?<=[a-z]{{2}}[^s\W]s )|(?<=they )|(?<=\bwe )|(?<=\bi )){bare.pattern}")


@lru_cache(maxsize=20_000)
def is_content(word: str) -> bool:
    return bool(terms(word)) and stem(word) not in ("let", "here") and not word.endswith(("n't", "'ll", "'ve", "'d"))


def warm_up() -> None:
    for table in _PHRASE_TABLES:
        for key in word_lists("wording")[table]:
            pattern(f"{table}.{key}")
    for load in (general_stems, plural_verbs, concerns, orders, opposites, counterparts, synonyms):
        load()
