"""Finding where a unit starts and ends in running text."""

from __future__ import annotations

import re
from collections.abc import Container
from dataclasses import dataclass
from functools import cache

from engverify.model.expressions import Unit
from engverify.notation import data
from engverify.notation.units import COUNT, UnitSystem

_ATOM = re.compile(r"(?:in|ft|mm|cm|m)H_?2O|Δ?°[CFKR](?![A-Za-z])|[CF]°|[A-Za-zμΩÅε]+|[%‰°$€£]")
_EXPONENT = re.compile(r"\^(?:(-?\d+(?:\.\d+)?)|\((-?\d+(?:\.\d+)?)(?:/([1-9]))?\))|(-1|[2346])(?!\d|\.\d)")
_SEPARATOR = re.compile(r"(?P<per> per (?:every |each )?| (?:a|an|every|each) )| ?[/·*×] ?|[-. ]|")
_ROOT_OF_UNIT = re.compile(r"([·/]?)√(?:(mm|m|in|Hz)\b|\((mm|m|in|Hz)\))")
_NOUN = re.compile(r"[a-z]{3,}(?:-[a-z]+)?(?![\w(])")
_NEXT_WORD = re.compile(r" ([A-Za-z][\w.]*\w|[A-Za-z])")
_Factors = list[tuple[str, float]]


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """What the text as a whole tells about how to read any part of it."""

    units: UnitSystem
    symbols: Container[str] = frozenset()
    uses_inches: bool = True
    decimal_commas: bool = False


@cache
def _joining(name: str) -> frozenset[str]:
    return frozenset(data.table("units")["joining"][name].split())


@cache
def _phrases() -> tuple[re.Pattern[str], dict[str, str]]:
    facts = data.table("units")
    spelled = {phrase: spelling for spelling, phrases in facts["phrases"].items() for phrase in phrases}
    for zero in ("gauge", "absolute"):
        units, marks = facts["pressure"]["units"].split(), facts["pressure"][zero]
        spelled |= {unit + mark: f"{unit} {zero}" for unit in units for mark in marks}
    pattern = "|".join(map(re.escape, sorted(spelled, key=len, reverse=True)))
    return re.compile(rf"(?:{pattern})(?![\w'])"), spelled


@cache
def short_words() -> frozenset[str]:
    return frozenset(data.table("symbols")["scanning"]["short_words"].split())


def read_unit(text: str, at: int, vocabulary: Vocabulary) -> tuple[Unit, int] | None:
    """The longest unit that starts at `at`, and where it ends."""
    found = _UnitReader(text, vocabulary).product(at)
    if found is None:
        return None
    factors, end = found
    return Unit(text[at:end], tuple(factors)), end


class _UnitReader:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text = text
        self.vocabulary = vocabulary

    def product(self, at: int, *, bracketed: bool = False) -> tuple[_Factors, int] | None:
        first = self.atom(at) or self.counted_rate(at)
        if first is None:
            return None
        factors, end = first
        sign = 1
        while step := self.next_factor(end, factors, bracketed):
            more, end, divides = step
            # Once below the line, stay there: J/kg·K is J/(kg·K).
            sign = -1 if divides else sign
            factors += [(spelling, power * sign) for spelling, power in more]
        return factors, end

    def counted_rate(self, at: int) -> tuple[_Factors, int] | None:
        """The counted part of `1400 requests per second`, `20 req/s` or `0.004/°C`."""
        noun = _NOUN.match(self.text, at)
        end = noun.end() if noun and noun[0] not in short_words() else at
        slash = re.match(r"/| ?per |1/", self.text[end : end + 5])
        if not slash or (noun and noun[0] in self.vocabulary.symbols):
            return None
        below = self.atom(end + slash.end())
        if below is None or (
            end == at and slash[0] not in ("per ", "1/") and below[0][0][0] not in ("°C", "°F", "K", "s", "yr")
        ):
            return None
        if end == at and below[0][0][0] in self.vocabulary.symbols:
            return None
        return [(COUNT, 1), *((spelling, -power) for spelling, power in below[0])], below[1]

    def next_factor(self, at: int, before: _Factors, bracketed: bool) -> tuple[_Factors, int, bool] | None:
        if root := _ROOT_OF_UNIT.match(self.text, at):
            return [(root[2] or root[3], 0.5)], root.end(), root[1] == "/"
        separator = _SEPARATOR.match(self.text, at)
        assert separator, "the pattern matches the empty string"
        mark, start = separator[0], separator.end()
        divides = bool(separator["per"]) or "/" in mark
        if self.text.startswith("(", start) and divides and not bracketed:
            inner = self.product(start + 1, bracketed=True)
            closed = inner and self.text.startswith(")", inner[1])
            return (*self.raised(inner[0], inner[1] + 1), True) if inner and closed else None
        found = self.atom(start)
        if found is None:
            noun = _NOUN.match(self.text, start) if mark in ("/", " per ") else None
            counted = noun and noun[0] not in self.vocabulary.symbols and noun[0] not in short_words()
            is_greek = noun and noun[0] in data.table("symbols")["greek"]
            return ([(COUNT, 1)], noun.end(), True) if noun and counted and not is_greek else None
        spelling = found[0][0][0]
        spaced = " " in mark and not bracketed
        is_radius = spelling == "r"  # Far more often than a revolution.
        if (spaced or is_radius) and not separator["per"] and spelling in self.vocabulary.symbols:
            return None
        if separator["per"] and "per" not in mark and spelling not in ("second", "minute", "hour", "day", "year"):
            return None
        if mark == " " and not bracketed and not self.joins_after_space(spelling, found[1], before):
            return None
        if mark == "" and not self.text[at - 1].isdigit() and not spelling.startswith("°"):
            return None
        return (*found, divides)

    def joins_after_space(self, spelling: str, end: int, before: _Factors) -> bool:
        if re.match(r" ?= ?\D| ?[×*] ?[^\W\d]", self.text[end : end + 4]) or before[-1][0] in (spelling, "%", "°"):
            return False
        if spelling == "in":
            return before[-1][0] in ("lb", "lbf", "kip") and not _NEXT_WORD.match(self.text, end)
        return spelling in _joining("after_space") and not (spelling == "A" and _NEXT_WORD.match(self.text, end))

    def atom(self, at: int, *, is_raised: bool = False) -> tuple[_Factors, int] | None:
        pattern, spelled = _phrases()
        if phrase := pattern.match(self.text, at):
            return self.raised([(spelled[phrase[0]], 1)], phrase.end())
        match = _ATOM.match(self.text, at)
        if not match:
            return None
        spelling, end = match[0].replace("_", ""), match.end()
        if power := data.table("units")["joining"]["powers_before"].get(spelling):
            inner = None if is_raised else self.atom(end + 1 + self.text.startswith(". ", end), is_raised=True)
            return inner and ([(name, n * power) for name, n in inner[0]], inner[1])
        if not self.vocabulary.units.knows(spelling):
            custom = re.compile(r"\w+").match(self.text, at)
            known = custom and self.vocabulary.units.knows(custom[0])
            return self.raised([(custom[0], 1)], custom.end()) if custom and known else None
        if spelling == "in" and not self.is_inches(end):
            return None
        factors, end = self.raised([(spelling, 1)], end + (spelling == "in" and self.has_full_stop(end)))
        is_longer_name = spelling[-1].isalpha() and re.match(r"_|\d|'(?!s\b)", self.text[end : end + 3])
        is_call = spelling in ("min", "sec") and self.text.startswith("(", end)
        return None if is_longer_name or is_call else (factors, end)

    def has_full_stop(self, at: int) -> bool:
        return bool(re.match(r"\.(?:[-^/)]| [-+×*/=a-z])", self.text[at : at + 3]))

    def is_inches(self, end: int) -> bool:
        following = _NEXT_WORD.match(self.text, end)
        if not following:
            return self.vocabulary.uses_inches or not self.text.startswith("  ", end)
        word = following[1]
        if word in _joining("never_after_inches") or (word.istitle() and word.isalpha() and len(word) > 2):
            return False
        return word.lower() in _joining("after_inches") or self.vocabulary.uses_inches

    def raised(self, factors: _Factors, at: int) -> tuple[_Factors, int]:
        exponent = _EXPONENT.match(self.text, at)
        if exponent and (exponent[4] != "-1" or factors[0][0] in ("s", "K", "min", "h")):
            power = float(exponent[1] or exponent[2] or exponent[4]) / float(exponent[3] or 1)
            if abs(power) <= 12:
                return [(spelling, n * power) for spelling, n in factors], exponent.end()
        word = _NEXT_WORD.match(self.text, at)
        if word and (worded := data.table("units")["joining"]["powers_after"].get(word[1])):
            return [(spelling, n * worded) for spelling, n in factors], word.end()
        return factors, at
