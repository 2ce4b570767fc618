"""The words around a calculation, from the nearest outwards."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from engverify import book
from engverify.reading.words import stem

_WORD = re.compile(r"FoS|[A-Z]{2,}(?![a-z])|[A-Z]?[a-zà-ÿ]+|\d+(?:ph|φ)?|[α-ω][a-z]?|[^\W\d_]|[.;:,]")
_ARTICLE = re.compile(r"(?:(?<= and )|(?<= at )|(?<= on ))(?:an?|the) (?=\w)")
_LONGEST_TEXT = 50_000
_WORDS_DENIED = 2


@lru_cache(maxsize=4096)
def _spelled(text: str) -> str:
    """Its stems, with a space on each side of each. `sigma_hoop` and `sigmaHoop` are two words."""
    return _ARTICLE.sub("", f" {' '.join(map(stem, _WORD.findall(text[:_LONGEST_TEXT])))} ")


@cache
def _phrases(listed: str) -> tuple[str, ...]:
    return tuple(_spelled(phrase) for phrase in listed.split(",") if phrase.strip())


@cache
def _denial() -> re.Pattern[str]:
    words = "|".join(phrase.strip() for phrase in _phrases(book.cues()["denying"]))
    return re.compile(rf" (?:{words})(?: \w+){{0,{_WORDS_DENIED}}}$")


@lru_cache(maxsize=16384)
def says(text: str, listed: str) -> bool:
    spelled = _spelled(text)
    return any(phrase in spelled for phrase in _phrases(listed))


@lru_cache(maxsize=4096)
def _cases_in(text: str, facet: str) -> frozenset[str]:
    spelled, entry = _spelled(text), book.facets()[facet]
    return _described_by(spelled, entry.cases) or _described_by(spelled, entry.hints)


def _described_by(spelled: str, cases: dict[str, str]) -> frozenset[str]:
    return frozenset(
        case
        for case, listed in cases.items()
        for phrase in _phrases(listed)
        if phrase in spelled
        for found in re.finditer(re.escape(phrase), spelled)
        if not _denial().search(spelled[max(0, found.start() - 60) : found.start()])
    )


@cache
def _facet_of(case: str) -> str:
    return next(name for name, facet in book.facets().items() if case in facet.cases)


def is_convention(case: str) -> bool:
    return book.facets()[_facet_of(case)].is_convention


@dataclass(frozen=True, eq=False)
class Setting:
    own: str
    """Its name, comment and caption, or its clause."""
    near: str
    """Its sentence, or the text that introduces its cell."""
    wider: tuple[str, ...] = ()
    outcome: str = ""
    """What the author concludes from it."""

    @cached_property
    def layers(self) -> tuple[str, ...]:
        return self.own, self.near, *self.wider

    def anywhere(self, listed: str) -> bool:
        return any(says(text, listed) for text in self.layers)

    def beside(self, listed: str) -> bool:
        return says(self.own, listed) or says(self.near, listed)

    def described(self, case: str) -> frozenset[str]:
        """The cases of its facet that the nearest words describe."""
        facet = _facet_of(case)
        found = next(filter(None, (_cases_in(text, facet) for text in self.layers)), None)
        usual = book.facets()[facet].usual
        if not found or (not _cases_in(self.own, facet) and any(usual in _cases_in(t, facet) for t in self.layers)):
            return frozenset(filter(None, [*(found or ()), usual]))
        return found

    def spells_out(self, listed: str) -> bool:
        """In its own words, letter for letter: "emission" has the stem of "emissivity"."""
        own = " ".join(_WORD.findall(self.own)).lower()
        return any(phrase.strip() in own for phrase in listed.split(","))

    def is_own(self, case: str) -> bool:
        return case in _cases_in(self.own, _facet_of(case))

    def excluded(self, cases: tuple[str, ...]) -> list[str]:
        stated = (case for case in cases if not is_convention(case) or self._mentions_its_facet(case))
        return [case for case in stated if (described := self.described(case)) and case not in described]

    def _mentions_its_facet(self, case: str) -> bool:
        return any(_cases_in(text, _facet_of(case)) for text in self.layers)

    def describes(self, cases: tuple[str, ...]) -> bool:
        """It settles them, and not only by what is usual."""
        return any(case != book.facets()[_facet_of(case)].usual for case in cases) and self.settles(cases)

    def has_a_view_on(self, cases: tuple[str, ...]) -> bool:
        """It describes one of them or another case of its facet, and not only by what is usual."""
        return any(self.described(case) - {book.facets()[_facet_of(case)].usual} for case in cases)

    def settles(self, cases: tuple[str, ...]) -> bool:
        return all(self.described(case) == {case} for case in cases)
