"""Reads a sheet in one pack's terms: which figures are its quantities, and which of its conditions hold."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import islice, product

from engverify.derive.standards.records import Authority
from engverify.derive.standards.sheet import Figure, Line, Part, Sheet
from engverify.derive.work.facts.entries import in_unit
from engverify.model.pins import Pin
from engverify.notation.dimensions import compatible
from engverify.packs.formulas import formula
from engverify.packs.phrases import Phrases
from engverify.packs.schema import Conditions, Entry, Pack, Quantity
from engverify.packs.validation import unit_of

_BARE_SCALES = (1.0, 1e-3, 1e-6, 1e3, 1e-9)
"""A number with no unit may be in pascals or in metres."""
_MOST_WORDS_AFTER = 2
_MOST_WORDS_BEFORE = 12
_MOST_CHOICES = 200
_MOST_MATCHES = 30
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, eq=False)
class Bound:
    """A figure as a value of one of the pack's quantities."""

    figure: Figure
    value: float
    """In the quantity's unit."""
    by_symbol: bool = False


@dataclass(eq=False)
class Reading:
    sheet: Sheet
    pack: Pack
    edition: int | None
    is_named: bool
    _phrases: dict[str, Phrases] = field(default_factory=dict)
    _spans: dict[tuple[str, str], list[tuple[int, int]]] = field(default_factory=dict)

    def phrases(self, listed: str) -> Phrases:
        if listed not in self._phrases:
            self._phrases[listed] = Phrases(listed, self.pack.topics)
        return self._phrases[listed]

    def says(self, listed: str, text: str) -> bool:
        return bool(self.spans(listed, text))

    def spans(self, listed: str, text: str) -> list[tuple[int, int]]:
        if (listed, text) not in self._spans:
            self._spans[listed, text] = [
                match.span() for match in islice(self.phrases(listed).matches(text), _MOST_MATCHES)
            ]
        return self._spans[listed, text]

    def line_saying(self, listed: str, lines: Iterable[Line]) -> Line | None:
        return next((line for line in lines if self.says(listed, line.text)), None)

    def authority(self, entry: Entry) -> Authority:
        return Authority(self.pack.name, entry.clause, entry.confirmed_by)

    @cached_property
    def facts(self) -> list[Line]:
        """What is said of this design, as against what the standard says of all."""
        return [line for line in self.sheet.lines if not self.says(self.pack.designations, line.source)]

    @cached_property
    def all_text(self) -> str:
        return " . ".join(line.text for line in self.sheet.lines)

    def covers(self, editions: Sequence[int]) -> bool:
        return not editions or self.edition is None or self.edition in editions

    def is_excused(self, conditions: Conditions) -> bool:
        return not self.covers(conditions.editions) or self.says(conditions.unless, self.all_text)

    def triggers(self, conditions: Conditions) -> list[Pin] | None:
        """The lines by which the conditions are known to hold, or None where they are not."""
        lines = [self.line_saying(listed, self.facts) for listed in conditions.when]
        if None in lines or self.is_excused(conditions):
            return None
        outcomes = self.values(conditions.where) if conditions.where else [1.0]
        if not outcomes or not all(outcomes):
            return None
        return [*(line.at for line in lines if line), *self.pins_of(conditions.where)]

    @cached_property
    def bound(self) -> dict[str, list[Bound]]:
        """Each figure goes to the quantity whose symbol it has, or else whose name stands nearest."""
        found: dict[str, list[Bound]] = {name: [] for name in self.pack.quantities}
        for figure in (each for each in self.sheet.figures if not each.is_condition):
            claims = {name: claim for name in found if (claim := self._claim(self.pack.quantities[name], figure))}
            nearest = min((distance for distance, _ in claims.values()), default=0)
            for name, (distance, value) in claims.items():
                if distance == nearest:
                    found[name].append(Bound(figure, value, by_symbol=distance < 0))
        return found

    def _claim(self, quantity: Quantity, figure: Figure) -> tuple[int, float] | None:
        if not (quantity.names or quantity.by_unit or has_symbol(quantity.symbols, figure.symbols)):
            return None
        value = self.value_as(quantity, figure)
        distance = None if value is None else self._distance(quantity, figure)
        if value is None or distance is None or self.says(quantity.unless, figure.name):
            return None
        return distance, value

    def _distance(self, quantity: Quantity, figure: Figure) -> int | None:
        if has_symbol(quantity.symbols, figure.symbols):
            return -1 if not quantity.needs or self.says(quantity.needs, self.all_text) else None
        if quantity.unit and not figure.unit and not figure.omits_unit:
            return None
        return 0 if quantity.by_unit and figure.unit else distance_of(self.phrases(quantity.names), figure)

    def value_as(self, quantity: Quantity, figure: Figure) -> float | None:
        """In the quantity's unit; None where the figure's unit or size shows it to be something else."""
        unit, units = unit_of(quantity.unit), self.sheet.units
        if figure.unit:
            is_alike = (
                compatible(units.measure(figure.unit).dim, units.measure(unit).dim) if unit else figure.unit.text == "%"
            )
            values = [in_unit(figure.value, figure.unit, unit, units)] if is_alike else []
        else:
            values = [figure.value * scale for scale in _BARE_SCALES[: None if unit and self.sheet.is_code else 1]]
        return next((value for value in values if quantity.range[0] <= value <= quantity.range[1]), None)

    def stated(self, name: str, near: Line | None = None) -> list[Bound]:
        """The values that the design has for a quantity: those on the line, else its own, else its evidence's."""
        found = [each for each in self.bound[name] if not self.is_set_aside(each.figure)]
        facts = set(self.facts)
        groups = (
            [each for each in found if each.figure.line is near and near.part is not Part.EVIDENCE],
            [each for each in found if each.figure.line.part is not Part.EVIDENCE],
            [each for each in found if each.figure.line in facts],
        )
        chosen = next(filter(None, groups), [])
        takes_largest = self.pack.quantities[name].take == "largest"
        return [max(chosen, key=lambda each: each.value)] if chosen and takes_largest else chosen

    def is_set_aside(self, figure: Figure) -> bool:
        is_denied = re.search(r"\b(?:not|never|than|instead of)\s*(?:the\s*)?$", figure.before)
        return figure not in self.sheet.uses and bool(is_denied or self.says("@set_aside", figure.label))

    def values(self, amount: float | str, near: Line | None = None) -> list[float]:
        """One for each choice among the values of its quantities; none where a quantity is not stated."""
        names = formula(amount).names
        choices = product(*({each.value for each in self.stated(name, near)} for name in names))
        found = (formula(amount).value(dict(zip(names, each, strict=True))) for each in islice(choices, _MOST_CHOICES))
        return [value for value in found if math.isfinite(value)]

    def pins_of(self, amount: float | str, near: Line | None = None) -> Iterator[Pin]:
        for name in formula(amount).names if amount else ():
            yield from (each.figure.at for each in self.stated(name, near)[:2])


def has_symbol(patterns: str, symbols: Iterable[str]) -> bool:
    return any(fnmatchcase(symbol, pattern) for symbol in symbols for pattern in patterns.split())


def distance_of(names: Phrases, figure: Figure) -> int | None:
    """How far the nearest of the names stands from the figure. One straight after it is the nearest."""
    before = [len(_WORD.findall(figure.before[match.end() :])) for match in names.matches(figure.before)]
    after = [len(_WORD.findall(figure.after[: match.start()])) for match in names.matches(figure.after)]
    reach = _MOST_WORDS_BEFORE if figure.omits_unit and figure.symbols else _MOST_WORDS_AFTER
    return min(
        [
            *(2 * words + 1 for words in before if words <= _MOST_WORDS_BEFORE),
            *(6 * words for words in after if words <= reach),
        ],
        default=None,
    )
