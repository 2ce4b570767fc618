"""A threshold such as "< 2 s", and the measured values that are held against it."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from engverify.model.expressions import Unit
from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.notation.units import unit_system
from engverify.reading.words import word_lists

NUMBER = r"[-+]?(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
}
_VALUE = re.compile(rf"\s*({NUMBER})(?![.,:]?\d)[ \t]*(.*)")
_SPELLINGS = str.maketrans({"µ": "μ", "²": "^2", "³": "^3"})
_KEPT_DIGITS = 12
"""Enough to drop the noise of a conversion, so that 2000 ms is neither under nor over 2 s."""


class UnitMismatch(ValueError):
    """The value does not measure what the threshold measures."""


@dataclass(frozen=True, slots=True)
class Threshold:
    relation: str
    limit: float
    unit: str = ""
    definitions: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.relation} {self.written(self.limit)}"

    def written(self, value: float) -> str:
        return f"{value:.{_KEPT_DIGITS}g} {self.unit}".rstrip()

    def holds(self, value: float) -> bool:
        return _RELATIONS[self.relation](value, self.limit)

    def shortfall(self, value: float) -> float:
        """From 0 at the limit, towards 1 far from it."""
        return abs(value - self.limit) / (abs(value - self.limit) + (abs(self.limit) or 1))

    def value_in(self, text: str) -> float | None:
        """The number that starts the text, in this threshold's unit. A bare number is taken to be in that unit."""
        found = _VALUE.match(text)
        if not found or not math.isfinite(value := float(found[1].replace(",", ""))):
            return None
        if not self.unit or found[2].strip() == self.unit:
            return value
        theirs, ours = _unit_in(found[2], self.definitions), _unit_in(self.unit, self.definitions)
        if theirs is None or ours is None:
            if found[2][:1].isalpha():  # "1m30s", or a unit that is not known: the bare number could mean anything.
                raise UnitMismatch(f"the unit of '{found[0].strip()}' is not known")
            return value
        if self._has_second_part(found[2][len(theirs.text) :], theirs):
            raise UnitMismatch(f"'{found[0].strip()}' is written in two units")
        return self._converted(value, theirs, ours)

    def _has_second_part(self, rest: str, first: Unit) -> bool:
        """As "1 min 30 s" has."""
        found = re.match(r" ?\d[\d.]* ?(.+)", rest)
        second = _unit_in(found[1], self.definitions) if found else None
        measure = unit_system(self.definitions).measure
        return second is not None and measure(second).dim == measure(first).dim

    def _converted(self, value: float, theirs: Unit, ours: Unit) -> float:
        if theirs.factors == ours.factors:
            return value
        source, target = map(unit_system(self.definitions).measure, (theirs, ours))
        if source.dim != target.dim or source.per_decade or target.per_decade:
            raise UnitMismatch(f"{theirs.text} cannot be compared with {ours.text}")
        offset = 0.0 if source.datum is None or target.datum is None else source.datum - target.datum
        return float(f"{(value * source.scale + offset) / target.scale:.{_KEPT_DIGITS}g}")


@cache
def comparators() -> dict[str, str]:
    return {word: relation for relation, words in word_lists("proof")["comparators"].items() for word in words}


def comparator_pattern() -> str:
    words = sorted(comparators(), key=len, reverse=True)
    return "|".join(rf"\b{re.escape(word)}" if word[0].isalpha() else re.escape(word) for word in words)


def read_threshold(text: str, definitions: tuple[str, ...] = ()) -> Threshold | None:
    found = re.fullmatch(rf"\s*({comparator_pattern()})\s*({NUMBER})\s*(.*?)\s*", text, re.IGNORECASE)
    if not found or not math.isfinite(limit := float(found[2].replace(",", ""))):
        return None
    unit = _unit_in(found[3], definitions)
    if found[3] and (unit is None or unit.text != found[3].translate(_SPELLINGS)):
        return None
    return Threshold(comparators()[found[1].lower()], limit, found[3], definitions)


def _unit_in(text: str, definitions: tuple[str, ...]) -> Unit | None:
    text = text.translate(_SPELLINGS)
    found = read_unit(text, 0, Vocabulary(unit_system(definitions))) if text else None
    return found[0] if found and not text[found[1] : found[1] + 1].isalnum() else None
