"""The loads of a sheet by kind, and the combinations of them that the work writes."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from engverify.derive.standards.binding import distance_of, has_symbol
from engverify.derive.standards.sheet import Figure, Line, Operand, Part, Product, Sheet, Sum, sums_in
from engverify.model.pins import Pin
from engverify.notation.dimensions import MASS
from engverify.packs.combinations import Combination
from engverify.packs.phrases import common, phrases

_FACTORS = (0.15, 2.0)
_FACTOR = r"(?<![\w.])(?P<factor>[01]\.\d{1,3})(?![\d.]*\d)"
_LINK = r"(?:\s*[×*·(]\s*|\s+(?:x|times|on|for|of|to)\s+|\s*)(?:the\s+)?"
_TERM = re.compile(rf"{_FACTOR}{_LINK}(?P<load>roof live|[^\W\d_]\w*)")
_JOINT = re.compile(r"(?:\s*loads?\b|\s*actions?\b|[\s),])*(?:[+\-±]|plus|and|minus)\s*")


@dataclass(frozen=True, eq=False)
class Written:
    factors: Combination
    at: Pin
    line: Line
    result: Figure | None = None
    amounts: dict[str, float] = field(default_factory=dict)
    """Each load as it enters the sum, with its sign."""
    figures: tuple[Figure, ...] = ()

    @property
    def is_factored(self) -> bool:
        return max(self.factors.values()) > 1 or self.factors.get("D") == 0.9


@dataclass(frozen=True, slots=True)
class _Term:
    kind: str
    factor: float
    amount: float
    figures: tuple[Figure, ...]


@dataclass(eq=False)
class Loads:
    sheet: Sheet
    _kinds: dict[Figure, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for figure in self.sheet.figures:  # In order, so that each finds the kinds of its inputs.
            self._kinds[figure] = self._kind(figure)

    def kind_of(self, figure: Figure) -> str:
        return self._kinds.get(figure, "")

    def _kind(self, figure: Figure) -> str:
        if not self._could_be_load(figure):
            return ""
        inherited = {self.kind_of(each) for each in figure.inputs if self.kind_of(each)}
        if len(inherited) > 1 or phrases("@factored_load").found_in(" ".join([*figure.symbols, figure.before[-25:]])):
            return ""
        distances = {kind: distance for kind in common("loads") if (distance := _distance(kind, figure)) is not None}
        if distances:
            return min(distances, key=distances.__getitem__)
        is_scaled = any(len(terms) == 1 and self._factor_in(terms[0]) != 1 for terms in figure.sums)
        return inherited.pop() if inherited and not is_scaled and all(len(each) == 1 for each in figure.sums) else ""

    def _could_be_load(self, figure: Figure) -> bool:
        if figure.unit:
            return self.sheet.units.measure(figure.unit).dim[MASS] == 1 and "ksi" not in figure.unit.text
        is_factor = phrases("@not_a_load").found_in(figure.label) or has_symbol("γ* ψ* φ* gamma*", figure.symbols)
        return not is_factor and not figure.is_condition and bool(figure.symbols or figure.value > _FACTORS[1])

    @cached_property
    def written(self) -> list[Written]:
        worked = [each for result in self.sheet.worked for each in self._in_working(result)]
        lines = {each.line for each in worked}
        return [
            *worked,
            *(each for line in self.sheet.lines_of(Part.WORK) if line not in lines for each in in_text(line)),
        ]

    def _in_working(self, result: Figure) -> Iterator[Written]:
        """Of a formula and its substitution, the last that can be read."""
        for link in reversed(result.sums):
            found = [each for terms in sums_in(link) if (each := self._combination(terms, result, terms is link))]
            if found:
                yield from found
                return

    def _combination(self, terms: Sum, result: Figure, is_whole: bool) -> Written | None:
        found = [self._terms(product) for product in terms]
        flat = [term for each in found for term in each]
        factors = {term.kind: term.factor for term in flat}
        is_lone_dead_load = is_whole and list(factors) == ["D"] and factors["D"] > 1
        if not all(found) or not (len(factors) > 1 or is_lone_dead_load):
            return None
        if any(not math.isclose(term.factor, factors[term.kind]) for term in flat):
            return None
        amounts = {kind: sum(term.amount for term in flat if term.kind == kind) for kind in factors}
        figures = tuple(figure for term in flat for figure in term.figures)
        is_lifting = any(map(self.opposes, figures)) or amounts.get("D", 0) * amounts.get("W", 0) < 0
        amounts = {kind: -abs(value) if kind == "W" and is_lifting else abs(value) for kind, value in amounts.items()}
        return Written(factors, result.at, result.line, result, amounts, figures)

    def _terms(self, product: Product) -> list[_Term]:
        """A factor times a load, or times a bracket of loads."""
        for index, operand in reversed(list(enumerate(product.operands))):
            inner = self._loads_in(operand) if not operand.divides else []
            if inner and not (index and operand.symbol == "L" and any(map(self._loads_in, product.operands[:index]))):
                before = Product(1, product.operands[:index])
                factor = self._factor_in(before if index else Product(1, product.operands[1:2]))
                named = tuple(f for each in product.operands if self._is_factor(each) for f in each.figures[:1])
                return [_Term(t.kind, t.factor * factor, t.amount * product.sign, t.figures + named) for t in inner]
        return []

    def _loads_in(self, operand: Operand) -> list[_Term]:
        if len(operand.inner) == 1:
            found = [self._terms(product) for product in operand.inner[0]]
            flat = [term for each in found for term in each]
            return flat if all(found) or {term.kind for term in flat} == {"D"} else []
        loads = [figure for figure in operand.figures if self.kind_of(figure)]
        kinds = {self.kind_of(figure) for figure in loads}
        if len(kinds) != 1 or operand.value is None:
            return []
        return [_Term(kinds.pop(), 1.0, operand.value, tuple(loads[:1]))]

    def opposes(self, figure: Figure) -> bool:
        """It acts against gravity, whatever its sign."""
        labels = (each.label for each in figure.lineage())
        return self.kind_of(figure) == "W" and any(map(phrases("@opposing").found_in, labels))

    def _factor_in(self, product: Product) -> float:
        return round(math.prod(each.value or 1.0 for each in product.operands if self._is_factor(each)), 4)

    def _is_factor(self, operand: Operand) -> bool:
        if operand.value is None or operand.divides or not _FACTORS[0] < operand.value < _FACTORS[1]:
            return False
        if operand.literal and operand.literal.unit:
            return False
        is_measure = operand.symbol and any(each.unit or self.kind_of(each) for each in operand.figures)
        return not is_measure


def _distance(kind: str, figure: Figure) -> int | None:
    load = common("loads")[kind]
    by_words = distance_of(phrases(load["names"]), figure)
    if by_words is not None and not phrases(load.get("unless", "")).found_in(figure.label):
        return by_words - 2 * has_symbol(load["symbols"], figure.symbols) * 100
    return 3 if has_symbol(load["symbols"], figure.symbols) else None


def in_text(line: Line) -> Iterator[Written]:
    """Such as "1.4D + 1.7L" and "1.4 times the dead load plus 1.7 times the live load"."""
    runs: list[Combination] = []
    end = 0
    for match in _TERM.finditer(line.text):
        if kind := _kind_named(match["load"]):
            if not runs or kind in runs[-1] or not _JOINT.fullmatch(line.text[end : match.start()]):
                runs.append({})
            runs[-1][kind], end = float(match["factor"]), match.end()
    yield from (Written(run, line.at, line) for run in runs if len(run) > 1 and "D" in run)


def _kind_named(word: str) -> str:
    loads = common("loads").items()
    named = [
        kind for kind, load in loads if has_symbol(load["symbols"], [word]) or phrases(load["names"]).found_in(word)
    ]
    return named[-1] if named else ""
