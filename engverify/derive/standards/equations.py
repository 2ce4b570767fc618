"""Works a standard's equations again with the work's own inputs, and compares the results."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice, product

from engverify.derive.standards.binding import Bound, Reading
from engverify.derive.standards.records import Breach, Kind
from engverify.derive.standards.sheet import Figure, Operand, Part
from engverify.packs.formulas import formula
from engverify.packs.schema import Equation, Quantity
from engverify.packs.validation import unit_of

_MOST_RESULTS = 12
_MOST_CHOICES = 48
_MOST_FACTORS = 3
_MOST_SPARE_OPERANDS = 12
_BARE_CONVERSIONS = (1, 12, 1 / 12)
"""Besides powers of ten and SI units, for a result that has no unit: kip-inches and kip-feet."""


def equation_breaches(reading: Reading) -> Iterator[Breach]:
    for equation in reading.pack.equations:
        results = [each for each in reading.bound[equation.quantity] if _is_worked(each.figure)]
        if results and (pins := reading.triggers(equation)) is not None:
            workings = (_Working(reading, equation, each) for each in results[:_MOST_RESULTS])
            if faulty := next((each for each in workings if each.departs()), None):
                figure = faulty.result.figure
                uses = [result.at for result, _ in reading.sheet.uses.get(figure, ())]
                yield Breach(
                    Kind.EQUATION,
                    reading.authority(equation),
                    faulty.message(),
                    figure.at,
                    "Use that equation, or say what permits another.",
                    (*(each.at for each in faulty.steps), *uses[:_MOST_FACTORS], *pins),
                    inferred=True,
                )


def _is_worked(figure: Figure) -> bool:
    return figure.line.part is Part.WORK and bool(figure.sums) and not figure.is_guessed


@dataclass(frozen=True, eq=False)
class _Working:
    """One result, followed back as far as the equation's inputs."""

    reading: Reading
    equation: Equation
    result: Bound

    @property
    def _quantity(self) -> Quantity:
        return self.reading.pack.quantities[self.equation.quantity]

    def departs(self) -> bool:
        figure, says = self.result.figure, self.reading.says
        symbols = (symbol for step in self.steps for each in step.inputs for symbol in each.symbols[:1])
        words = " . ".join([figure.label, *symbols])
        if not all(says(listed, words) for listed in self.equation.about) or not self._expected:
            return False
        if self.reading.is_set_aside(figure) or says("@deliberate|@approximate", figure.line.text):
            return False
        is_right = any(self._fits(value, self._factors) for _, value in self._expected)
        return not (is_right or self._has_unknown_terms() or self._is_put_right())

    def message(self) -> str:
        (text, value), figure = self._expected[0], self.result.figure
        right = figure.shown(value * figure.value / self.result.value)
        right = right if figure.unit or not self._quantity.unit else f"{value:.4g} {self._quantity.unit}"
        return (
            f"The {self._quantity.title} is worked out as {figure.shown()}. {self.reading.pack.name} has {text}, "
            f"which with the same inputs gives {right}{' before any factor' * bool(self.equation.factors)}."
        )

    @cached_property
    def _inputs(self) -> set[Figure]:
        names = {name for text in self.equation.of for name in formula(text).names}
        return {each.figure for name in names for each in self.reading.bound[name]} - {self.result.figure}

    @cached_property
    def steps(self) -> list[Figure]:
        """The result, and the intermediate values between it and the inputs."""
        found = [self.result.figure]
        for step in found:
            earlier = [each for operand in _operands(step) if not self._is_input(operand) for each in operand.figures]
            earlier += filter(None, [step.restates])
            found += [each for each in dict.fromkeys(earlier) if (each.sums or each.restates) and each not in found]
        return found

    def _is_input(self, operand: Operand) -> bool:
        return not self._inputs.isdisjoint(operand.figures)

    @cached_property
    def _expected(self) -> list[tuple[str, float]]:
        """By each form of the equation for which the working has at least half of the inputs."""
        used = {figure for step in self.steps for figure in step.inputs}
        behind = set(self.result.figure.lineage())
        found = []
        for text in self.equation.of:
            names = formula(text).names
            options = [self._values_of(name, used, behind) for name in names]
            needed = [name for name in names if name not in self.equation.absent]
            has = [any(each.figure in behind for each in self.reading.bound[name]) for name in needed]
            if all(has) or (2 * sum(has) >= len(has) and not self.equation.needs_every_input):
                choices = (dict(zip(names, each, strict=True)) for each in islice(product(*options), _MOST_CHOICES))
                found += [(text, value) for value in map(formula(text).value, choices) if 0 < value < math.inf]
        return found

    def _values_of(self, name: str, used: set[Figure], behind: set[Figure]) -> list[float]:
        bound = [each for each in self.reading.bound[name] if each.figure is not self.result.figure]
        groups = ([each for each in bound if each.figure in figures] for figures in (used, behind))
        if taken := next(filter(None, groups), None):
            return list(dict.fromkeys(each.value for each in taken))
        stated = [each.value for each in self.reading.stated(name) if each.figure is not self.result.figure]
        return list(dict.fromkeys(stated or filter(None, [self.equation.absent.get(name)])))

    @cached_property
    def _factors(self) -> list[float]:
        """What the working may multiply the equation by: a resistance factor, a count or a change of units."""
        operands = (each for step in self.steps for each in _operands(step, outermost=True) if not self._is_input(each))
        spare = [each.value ** (-1 if each.divides else 1) for each in operands if each.value and each.value > 0]
        spare = [each for each in spare if each != 1]
        groups = (combinations(spare[:_MOST_SPARE_OPERANDS], size) for size in range(_MOST_FACTORS + 1))
        return [math.prod(each) * own for group in groups for each in group for own in (1, *self.equation.factors)]

    def _fits(self, expected: float, factors: list[float]) -> bool:
        """A slip of prefix is for the check on units to judge."""
        unit = None if self.result.figure.unit else unit_of(self._quantity.unit)
        conversions = (*_BARE_CONVERSIONS, self.reading.sheet.units.measure(unit).scale) if unit else (1,)
        ratios = (
            abs(self.result.value) / (expected * factor * conversion)
            for factor in factors
            for conversion in conversions
        )
        rounding = self.result.figure.step / abs(self.result.figure.value or 1) / 2
        slack = math.log10(1 + self.equation.tolerance + rounding)
        return any(
            abs(math.remainder(math.log10(ratio), 1 if unit else 3)) <= slack
            for ratio in ratios
            if 0 < ratio < math.inf
        )

    def _has_unknown_terms(self) -> bool:
        """It uses a named value that the pack does not know, so it may be a fuller form of the equation."""
        known = {each.figure for bound in self.reading.bound.values() for each in bound}
        known |= {figure for step in self.steps for figure in (step, *filter(None, [step.restates]))}
        operands = (each for step in self.steps for each in _operands(step) if each.figures)
        return any(
            known.isdisjoint(each.figures) and (each.symbol or all(figure.unit for figure in each.figures))
            for each in operands
        )

    def _is_put_right(self) -> bool:
        """The work has the right value as well: it builds on that, or goes on to a cap or the other branch."""
        given = {each for each in self.result.figure.lineage() if each in self._inputs or not each.sums}
        others = [each for each in self.reading.sheet.worked if each not in given and each is not self.result.figure]
        values = filter(None, (self.reading.value_as(self._quantity, each) for each in others))
        wanted = [value * factor for _, value in self._expected for factor in (1, *self.equation.factors)]
        return any(math.isclose(value, each, rel_tol=self.equation.tolerance) for value in values for each in wanted)


def _operands(figure: Figure, *, outermost: bool = False) -> list[Operand]:
    products = [each for terms in figure.sums for each in terms] if outermost else figure.products
    return [operand for each in products for operand in each.operands]
