"""The loads of a sheet by kind, and the combinations of them that the work writes."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from engverify.derive.standards.binding import distance_of, has_symbol
from engverify.derive.standards.sheet import Figure, Line, Operand, Part, Product, Sheet, Sum, sums_in
from engverify.derive.work.facts.entries import in_unit
from engverify.model.pins import Pin
from engverify.notation.dimensions import LENGTH, MASS
from engverify.packs.combinations import Combination
from engverify.packs.phrases import common, phrases
from engverify.packs.validation import unit_of

LOAD_FACTORS = (1.2, 1.25, 1.35, 1.4, 1.5, 1.6, 1.7)
_ALLOWABLE_WIND = ("W", 0.6)
FACTOR_RANGE = (0.15, 2.0)
_LEAST_ALONE = 1.3
"""A smaller factor on dead load alone is part of a combination, or an allowance."""
_STRESS = 5e6
"""Pascals past which a pressure is a strength or a modulus."""
_NAME = 25
_AS_NEAR_AS_A_SYMBOL = 4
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
    is_called_factored: bool = False
    """It reduces a load, and is still offered as the factored load of strength design."""

    @property
    def is_factored(self) -> bool:
        return max(self.factors.values()) > 1 or self.factors.get("D") == 0.9 or self.is_called_factored

    @property
    def is_one_variable_load(self) -> bool:
        return len(self.factors) == 1 and "D" not in self.factors


@dataclass(frozen=True, slots=True)
class _Term:
    kind: str
    factor: float
    amount: float
    figures: tuple[Figure, ...]
    rest: float = 1.0
    """What else multiplies it, such as a width."""


@dataclass(eq=False)
class Loads:
    sheet: Sheet
    _kinds: dict[Figure, str] = field(default_factory=dict)
    _factored: dict[Figure, list[_Term]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for figure in self.sheet.figures:  # In order, so that each finds the kinds of its inputs.
            self._kinds[figure] = self._kind(figure)

    def kind_of(self, figure: Figure) -> str:
        """Empty for anything but one unfactored load."""
        return self._kinds.get(figure, "")

    def stated(self, like: Figure) -> dict[str, tuple[float, Figure]]:
        """Each load that has one value in the units of `like`. One that lifts is negative."""
        found: dict[str, dict[float, Figure]] = {}
        for figure in filter(self.kind_of, self.sheet.figures):
            if amount := self._amount_like(figure, like):
                found.setdefault(self.kind_of(figure), {}).setdefault(abs(amount), figure)
        single = {kind: values.popitem() for kind, values in found.items() if len(values) == 1}
        return {kind: (-size if self._lifts(figure) else size, figure) for kind, (size, figure) in single.items()}

    @cached_property
    def written(self) -> list[Written]:
        worked = [each for result in self.sheet.worked for each in self._in_working(result)]
        parts = {figure for each in worked if len(each.factors) > 1 and each.result for figure in each.result.inputs}
        worked = [each for each in worked if len(each.factors) > 1 or each.result not in parts]
        told = [each for line in self.sheet.lines_of(Part.WORK) for each in in_text(line)]
        told += (each for line in self.sheet.lines_of(Part.WORK) if self.sheet.is_code for each in _dead_alone(line))
        worded = {each.line for each in told}
        worked = [each for each in worked if not (each.result and each.result.is_guessed and each.line in worded)]
        known = [(each.line, each.factors) for each in worked]
        return [*worked, *(self._with_amounts(each) for each in told if (each.line, each.factors) not in known)]

    def _kind(self, figure: Figure) -> str:
        inherited = set(filter(None, map(self.kind_of, figure.inputs)))
        is_factored = _is_named_factored(figure)
        if not self._could_be_load(figure) or len(inherited) > 1 or is_factored or self._factored_term(figure):
            return ""
        distances: dict[str, int] = {
            kind: distance for kind in common("loads") if (distance := _distance(kind, figure)) is not None
        }
        if distances:
            return min(distances, key=distances.__getitem__)
        return inherited.pop() if inherited and all(len(each) == 1 for each in figure.sums) else ""

    def _could_be_load(self, figure: Figure) -> bool:
        if figure.unit:
            measure = self.sheet.units.measure(figure.unit)
            return measure.dim[MASS] == 1 and not (measure.dim[LENGTH] < 0 and figure.value * measure.scale > _STRESS)
        is_factor = phrases("@not_a_load").found_in(figure.before[-_NAME:]) or has_symbol("γ* ψ* φ*", figure.symbols)
        return not is_factor and not figure.is_condition and bool(figure.symbols or figure.value > FACTOR_RANGE[1])

    def _amount_like(self, figure: Figure, like: Figure) -> float | None:
        units = self.sheet.units
        if figure.unit and like.unit:
            is_alike = units.measure(figure.unit).dim == units.measure(like.unit).dim
            return in_unit(figure.value, figure.unit, like.unit, units) if is_alike else None
        is_named = distance_of(phrases(common("loads")[self.kind_of(figure)]["names"]), figure) is not None
        is_peer = is_named and bool(figure.sums) == bool(like.sums) and not figure.unit
        return figure.value if is_peer or figure is like else None

    def _lifts(self, figure: Figure) -> bool:
        labels = (each.label for each in figure.lineage())
        return self.kind_of(figure) == "W" and (figure.value < 0 or any(map(phrases("@opposing").found_in, labels)))

    def _with_amounts(self, written: Written) -> Written:
        """Those of a combination in symbols or words are the loads that are stated elsewhere."""
        result = next((figure for figure in reversed(self.sheet.worked) if figure.line is written.line), None)
        dead = [figure for figure in self.sheet.figures if self.kind_of(figure) == "D"]
        stated = self.stated(dead[-1]) if dead else {}
        if not (result or self.sheet.is_code) or not set(written.factors) <= set(stated):
            return replace(written, result=result)
        amounts = {kind: stated[kind][0] for kind in written.factors}
        return replace(written, result=result, amounts=amounts, figures=tuple(stated[kind][1] for kind in amounts))

    def _in_working(self, result: Figure) -> Iterator[Written]:
        """Of a formula and its substitution, the last that can be read."""
        for link in reversed(result.sums):
            if found := [each for terms in sums_in(link) if (each := self._combination(terms, result))]:
                yield from found
                return

    def _combination(self, terms: Sum, result: Figure) -> Written | None:
        flat = self._sum(terms)
        if not flat and not result.is_guessed and (pair := self._by_factors_alone(terms)):
            return Written(pair, result.at, result.line, result)
        factors = {term.kind: term.factor for term in flat}
        is_dead_load_alone = list(factors) == ["D"] and factors["D"] > _LEAST_ALONE and len(terms) == 1
        is_whole = len(factors) > 1 or is_dead_load_alone or self._is_factored_alone(flat, terms, result)
        if not is_whole or any(term.factor != factors[term.kind] for term in flat):
            return None
        amounts = {kind: sum(term.amount for term in flat if term.kind == kind) for kind in factors}
        figures = tuple(figure for term in flat for figure in term.figures)
        is_lifting = any(map(self._lifts, figures)) or amounts.get("D", 0) * amounts.get("W", 0) < 0
        amounts = {kind: -abs(value) if kind == "W" and is_lifting else abs(value) for kind, value in amounts.items()}
        are_alike = len({round(term.rest, 6) for term in flat}) == 1
        is_called_factored = min(factors.values()) < 1 and self._is_for_strength_design(result)
        return Written(
            factors, result.at, result.line, result, amounts if are_alike else {}, figures, is_called_factored
        )

    def _is_factored_alone(self, flat: list[_Term], terms: Sum, result: Figure) -> bool:
        """One variable load times a load factor, and not times a width that happens to look like one."""
        if len(flat) != 1 or len(terms) != 1 or flat[0].kind == "D" or not _is_named_factored(result):
            return False
        (term,), (product,) = flat, terms
        is_usual = term.factor in LOAD_FACTORS or (term.kind, term.factor) == _ALLOWABLE_WIND
        is_written = any(each.value == term.factor for each in product.operands)
        return is_usual and is_written and not any(self._measures(each, term.factor) for each in self.sheet.figures)

    def _measures(self, figure: Figure, value: float) -> bool:
        """As it is written, or in metres or feet."""
        if not figure.unit:
            return False
        converted = (in_unit(figure.value, figure.unit, unit_of(name), self.sheet.units) for name in ("m", "ft"))
        return any(math.isclose(each, value) for each in (figure.value, *converted))

    def _is_for_strength_design(self, result: Figure) -> bool:
        """By its name, and by the nearest words that name a method."""
        if not _is_named_factored(result) or phrases("@serviceability|@service_load").found_in(result.label):
            return False
        own = " . ".join(line.text for line in self.sheet.lines_of(Part.QUESTION, Part.WORK))
        scopes = (
            text for text in (result.line.text, own) if phrases("@strength_design|@allowable_design").found_in(text)
        )
        nearest = next(scopes, "")
        return bool(nearest) and not phrases("@allowable_design").found_in(nearest)

    def _by_factors_alone(self, terms: Sum) -> Combination:
        """`1.4 × a + 1.7 × b` is dead and live load, whatever the two are called."""
        leading = [each.operands[0] for each in terms if len(each.operands) == 2 and each.sign > 0]
        values = [each.value for each in leading if each.value in LOAD_FACTORS and each.value and self._is_factor(each)]
        kinds = {self.kind_of(figure) for each in terms for figure in each.operands[-1].figures}
        is_pair = len(terms) == len(values) == 2 and values[0] < values[1] and kinds <= {"", "D", "L"}
        return dict(zip("DL", values, strict=True)) if is_pair else {}

    def _sum(self, terms: Sum) -> list[_Term]:
        """None at all where one is not a load, unless it is added to dead load alone, as a self-weight is."""
        found: list[list[_Term]] = []
        for product in terms:
            found.append(self._terms(product, {term.kind for each in found for term in each}))
        flat = [term for each in found for term in each]
        return flat if all(found) or {(term.kind, term.factor) for term in flat} == {("D", 1)} else []

    def _terms(self, product: Product, taken: set[str]) -> list[_Term]:
        """A factor times a load, or times a bracket of loads."""
        loads = {operand: self._loads_in(operand, taken) for operand in product.operands if not operand.divides}
        carriers = [operand for operand, terms in loads.items() if terms]
        if not carriers:
            return []
        carrier = next((each for each in carriers if not (each.literal and self._is_factor(each))), carriers[-1])
        index = product.operands.index(carrier)
        factors = list(filter(self._is_factor, product.operands[:index] if index else product.operands[1:2]))
        rest = _value_of([each for each in product.operands if each is not carrier and each not in factors])
        named = tuple(figure for each in factors if each.symbol for figure in each.figures)
        return [
            _Term(
                t.kind,
                round(t.factor * _value_of(factors), 4),
                t.amount * product.sign,
                t.figures + named,
                t.rest * rest,
            )
            for t in loads[carrier]
        ]

    def _loads_in(self, operand: Operand, taken: set[str]) -> list[_Term]:
        """Of two loads that have the same value, it is the first that the sum has not had."""
        if len(operand.inner) == 1:
            return self._sum(operand.inner[0])
        of_kind = {self.kind_of(figure): figure for figure in reversed(operand.figures)}
        kinds = sorted((kind for kind in common("loads") if kind in of_kind), key=taken.__contains__)
        if kinds and operand.value is not None:
            return [_Term(kinds[0], 1.0, operand.value, (of_kind[kinds[0]],))]
        return self._factored_term(operand.figures[0]) if operand.figures else []

    def _factored_term(self, figure: Figure) -> list[_Term]:
        """For a figure that is one load times its factor."""
        if figure not in self._factored:
            self._factored[figure] = []
            terms = self._sum(figure.sums[-1]) if figure.sums and len(figure.sums[-1]) == 1 else []
            self._factored[figure] = terms if len(terms) == 1 and terms[0].factor in LOAD_FACTORS else []
        return self._factored[figure]

    def _is_factor(self, operand: Operand) -> bool:
        if operand.value is None or operand.divides or not FACTOR_RANGE[0] < operand.value < FACTOR_RANGE[1]:
            return False
        is_measure = operand.symbol and any(each.unit or self.kind_of(each) for each in operand.figures)
        return not is_measure and not (operand.literal and operand.literal.unit)


def _is_named_factored(figure: Figure) -> bool:
    return bool(phrases("@factored_load").found_in(" ".join([*figure.symbols, figure.before[-_NAME:]])))


def _value_of(operands: list[Operand]) -> float:
    return math.prod((each.value or 1.0) ** (-1 if each.divides else 1) for each in operands)


def _distance(kind: str, figure: Figure) -> int | None:
    load = common("loads")[kind]
    by_words = distance_of(phrases(load["names"]), figure)
    has_letter = has_symbol(load["symbols"], figure.symbols)
    if by_words is not None and not phrases(load.get("unless", "")).found_in(figure.label):
        return -1 if has_letter else by_words
    return _AS_NEAR_AS_A_SYMBOL if has_letter else None


def in_text(line: Line) -> Iterator[Written]:
    """Such as "1.4D + 1.7L" and "1.4 times the dead load plus 1.7 times the live load"."""
    runs: list[Combination] = []
    end = 0
    for match in _TERM.finditer(line.text):
        if kind := kind_named(match["load"]):
            if not runs or kind in runs[-1] or not _JOINT.fullmatch(line.text[end : match.start()]):
                runs.append({})
            runs[-1][kind], end = float(match["factor"]), match.end()
    yield from (Written(run, line.at, line) for run in runs if len(run) > 1 and "D" in run)


def _dead_alone(line: Line) -> Iterator[Written]:
    """The "1.4D" in a table of combinations."""
    terms = [(kind_named(match["load"]), float(match["factor"])) for match in _TERM.finditer(line.text)]
    is_in_a_sum = any(each.factors["D"] > _LEAST_ALONE for each in in_text(line))
    factors = {factor for kind, factor in terms if kind == "D" and factor in LOAD_FACTORS and factor > _LEAST_ALONE}
    yield from (Written({"D": factor}, line.at, line) for factor in factors if not is_in_a_sum)


def kind_named(word: str) -> str:
    loads = common("loads").items()
    named = [
        kind for kind, load in loads if has_symbol(load["symbols"], [word]) or phrases(load["names"]).found_in(word)
    ]
    return named[-1] if named else ""
