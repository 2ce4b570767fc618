"""Whether an expression is a formula: both are worked out at points that satisfy the formula, in any arrangement."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from engverify import book
from engverify.book.expressions import evaluate
from engverify.book.forms import Form, value_at
from engverify.derive.formulas.binding import Binding
from engverify.derive.formulas.quantities import Leaf, Quantity, quantities_in
from engverify.model.expressions import Expr, Symbol
from engverify.notation import constants

_SAME, _SAME_SHAPE = 0.006, 0.003
_SURELY_SAME, _SURELY_SAME_SHAPE = 0.0015, 0.0002
_MOST_FACTORS_REMOVED = 3
_LARGEST_ANGLE_IN_RADIANS = 6.3
_LARGEST_COUNT = 12
_FOLDED_CONVERSIONS = (12, 144, 1728, 60, 3600, math.tau / 60, math.pi / 180, 1.49, 1.486)
_ROOTS = (1, 2, 3, 4)


@dataclass(frozen=True, eq=False)
class Trial:
    """A binding, with the units in which its numbers are taken."""

    binding: Binding
    in_known_units: bool
    is_strict: bool = False
    """It may lead to a finding, so a chance agreement must be rare."""

    @cached_property
    def _scales(self) -> dict[str, float]:
        return {name: self._scale(name, quantity) for name, quantity in self.binding.quantities.items()}

    def _scale(self, name: str, quantity: Quantity) -> float:
        if book.unit_of(self.binding.form.kinds[name]) == "rad" and name != self.binding.unknown:
            return quantity.scale or (1.0 if abs(quantity.value) <= _LARGEST_ANGLE_IN_RADIANS else math.pi / 180)
        return (quantity.scale or 1.0) if self.in_known_units else 1.0

    @cached_property
    def _points(self) -> list[tuple[dict[Quantity, float], float]]:
        quantities, unknown = self.binding.quantities, self.binding.unknown
        return [
            (
                {each: point[name] / self._scales[name] for name, each in quantities.items()},
                point[unknown] / self._scales[unknown],
            )
            for point in self.binding.form.points
        ]

    def actual(self, form: Form) -> float:
        """What a form with the same symbols gives for the author's values."""
        return value_at(
            form.tree, {name: each.value * self._scales[name] for name, each in self.binding.quantities.items()}
        )

    def ratio(self, tree: Expr, without: Collection[Quantity] = ()) -> float:
        """The tree over what the formula gives. NaN where that depends on the values."""
        first, tolerance = math.nan, _SURELY_SAME_SHAPE if self.is_strict else _SAME_SHAPE
        for index, (values, expected) in enumerate(self._points):
            ratio = value_with(tree, {**values, **dict.fromkeys(without, 1.0)}) / expected
            if not math.isfinite(ratio) or not ratio or (index and abs(ratio / first - 1) > tolerance):
                return math.nan
            first = first if index else ratio
        return first if self.binding.form.formula.is_signed else abs(first)

    def agrees(self, tree: Expr, without: Collection[Quantity] = ()) -> bool:
        return self.is_unity(self.ratio(tree, without))

    def is_unity(self, ratio: float) -> bool:
        """But for a change of prefix, which is for the check on units to judge."""
        roots = _ROOTS[:1] if self.binding.is_direct else _ROOTS
        tolerance = _SURELY_SAME if self.is_strict else _SAME
        found = (root for root in roots if ratio > 0 and _is_power_of_ten(ratio, root, tolerance))
        return any(root == 1 or self._is_rooted(root) for root in found)

    def _is_rooted(self, root: int) -> bool:
        """The unknown stands in the formula to that power."""
        form, unknown = self.binding.form, self.binding.unknown
        point = form.points[0]
        doubled = evaluate(form.tree, lambda symbol: point[symbol.name] * (2 if symbol.name == unknown else 1))
        return any(math.isclose(doubled / point[form.head], 2.0**power) for power in (root, -root))

    def factors_beside(self, tree: Expr, among: list[Quantity]) -> tuple[Quantity, ...] | None:
        """The fewest spare numbers without which the tree is the formula."""
        if math.isnan(self.ratio(tree)):
            return None
        return next((chosen for chosen in _subsets(among) if self.agrees(tree, chosen)), None)

    def needs_all_of(self, tree: Expr) -> bool:
        """A change can fit just by making a term too small to count."""
        values, _ = self._points[0]
        whole = value_with(tree, values)
        nudged = (
            value_with(tree, {**values, each: values.get(each, each.value) * 1.5}) for each in quantities_in(tree)
        )
        return not any(math.isclose(each, whole, rel_tol=_SAME_SHAPE) for each in nudged)

    def hides_a_conversion(self, tree: Expr) -> bool:
        """Its coefficient is the formula's with a change of units worked in."""
        ratio = self.ratio(tree)
        listed = _FOLDED_CONVERSIONS[-2:] if self.has_every_unit else _FOLDED_CONVERSIONS
        strict = replace(self, is_strict=True)  # 1728 cubic inches are within 0.3% of 1000√3.
        return any(strict.is_unity(ratio * size**power) for size in listed for power in (1, -1))

    @property
    def has_every_unit(self) -> bool:
        return self.in_known_units and has_every_unit(self.binding)


def has_every_unit(binding: Binding) -> bool:
    return all(each.scale or not book.unit_of(binding.form.kinds[name]) for name, each in binding.quantities.items())


def trials_of(binding: Binding) -> list[Trial]:
    if all(each.scale in (None, 1.0) for each in binding.quantities.values()):
        return [Trial(binding, in_known_units=True)]
    return [Trial(binding, in_known_units=True), Trial(binding, in_known_units=False)]


def strict_trial(binding: Binding) -> Trial:
    return Trial(binding, has_every_unit(binding), is_strict=True)


def value_with(tree: Expr, values: Mapping[Quantity, float]) -> float:
    def value_of(symbol: Symbol) -> float:
        assert isinstance(symbol, Leaf)
        return values.get(symbol.quantity, symbol.quantity.value)

    return evaluate(tree, value_of)


def is_factor(quantity: Quantity) -> bool:
    """It is an applied factor or a conversion, rather than a coefficient of the formula."""
    size = abs(quantity.value)
    is_coefficient = quantity.is_number and size >= 1 and size == round(size) and size <= _LARGEST_COUNT - 1
    return not is_coefficient and (not quantity.is_number or size < _LARGEST_COUNT or constants.is_conversion(size))


def _is_power_of_ten(ratio: float, root: int, tolerance: float) -> bool:
    exponent = math.log10(ratio) * root
    return abs(exponent - round(exponent)) <= math.log10(1 + tolerance) * root


def _subsets(among: list[Quantity]) -> Iterator[tuple[Quantity, ...]]:
    for size in range(_MOST_FACTORS_REMOVED + 1):
        yield from combinations(among, size)
