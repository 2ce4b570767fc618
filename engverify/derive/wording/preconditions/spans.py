"""A stretch of a sentence, with the words and numbers in it, and the lists by which it is read."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from engverify.derive.wording.phrases import VALUE, Phrase, Word
from engverify.derive.wording.vocabulary import States, opposites, split_list, states_of
from engverify.reading.words import any_of, terms, word_lists

_NUMBER = re.compile(r"(?<![\w.^])(?<!\^[{(])\d+(?:,\d{3})*(?:\.\d+)?")


@cache
def cue(name: str) -> re.Pattern[str]:
    """`name` is a table and a key of `preconditions.toml`."""
    table, key = name.split(".")
    return any_of(split_list(word_lists("preconditions")[table][key]))


@cache
def cue_stems(name: str) -> frozenset[str]:
    table, key = name.split(".")
    return frozenset(terms(word_lists("preconditions")[table][key]))


@cache
def contrasts() -> tuple[States, ...]:
    return (*map(states_of, word_lists("preconditions")["states"]["sets"]), *opposites())


@cache
def sides() -> tuple[States, ...]:
    return tuple(map(states_of, word_lists("preconditions")["states"]["sides"]))


@dataclass(frozen=True, slots=True)
class Stretch:
    phrase: Phrase
    start: int
    end: int

    @classmethod
    def of(cls, phrase: Phrase) -> Stretch:
        return cls(phrase, 0, len(phrase.prose))

    @property
    def prose(self) -> str:
        return self.phrase.prose[self.start : self.end]

    @property
    def written(self) -> str:
        return self.phrase.text.content[self.start : self.end].strip(" ,.;")

    @property
    def words(self) -> list[Word]:
        return [word for word in self.phrase.words if self.start <= word.start < self.end]

    @property
    def telling(self) -> list[Word]:
        """The words that could tell one case from another."""
        return [word for word in self.words if word.stem not in cue_stems("words.empty") and len(word.written) > 1]

    @property
    def numbers(self) -> set[float]:
        found = _NUMBER.finditer(self.phrase.text.content, self.start, self.end)
        return {float(match[0].replace(",", "")) for match in found if self.phrase.prose[match.start()] == VALUE}

    def find(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.search(self.phrase.prose, self.start, self.end)

    def split(self, joint: re.Pattern[str]) -> list[Stretch]:
        cuts = [at for match in joint.finditer(self.phrase.prose, self.start, self.end) for at in match.span()]
        edges = [self.start, *cuts, self.end]
        return [Stretch(self.phrase, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def after(self, offset: int) -> Stretch:
        return Stretch(self.phrase, offset, self.end)

    def before(self, offset: int) -> Stretch:
        return Stretch(self.phrase, self.start, offset)
