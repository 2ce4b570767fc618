"""The depths at which an expression can be read: each intermediate value as a symbol, or as its own working."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from engverify.book import dimension_of
from engverify.derive.formulas.naming import named_kinds
from engverify.derive.formulas.quantities import Leaf, Quantity, quantities_in
from engverify.model.expressions import Expr, rewrite, walk
from engverify.notation.dimensions import is_pure

_MOST_VIEWS = 24
_FACTORS = (0.04, 50.0)
"""The range of a factor or a count that has no label."""
_MOST_QUANTITIES = 12
_MOST_NODES = 80


@dataclass(frozen=True, eq=False)
class View:
    tree: Expr
    opened: tuple[Quantity, ...] = ()

    @cached_property
    def quantities(self) -> list[Quantity]:
        return quantities_in(self.tree)

    @cached_property
    def incidental(self) -> list[Quantity]:
        """Those that may be coefficients, conversions or factors."""
        return list(filter(_may_be_incidental, self.quantities))

    @cached_property
    def measured(self) -> list[Quantity]:
        return [each for each in self.quantities if each not in self.incidental]

    @cached_property
    def depth(self) -> int:
        """How many other lines it takes in."""
        return sum(not each.is_part for each in self.opened)


def _may_be_incidental(quantity: Quantity) -> bool:
    if quantity.is_number:
        return True
    if quantity.dim is not None or quantity.is_part:
        return quantity.dim is not None and is_pure(quantity.dim)
    is_measured = any(each.words and not is_pure(dimension_of(kind)) for kind, each in named_kinds(quantity).items())
    return not is_measured and _FACTORS[0] <= abs(quantity.value) <= _FACTORS[1]


def views_of(tree: Expr) -> list[View]:
    """Those that keep to the line itself come first."""
    found, seen = [View(tree)], {tree}
    for index in range(_MOST_VIEWS):
        if index == len(found):
            break
        for view in _deeper(found[index]):
            if _is_small(view) and view.tree not in seen:
                seen.add(view.tree)
                found.append(view)
        found[index + 1 :] = sorted(found[index + 1 :], key=lambda view: view.depth)
    return [view for view in found[:_MOST_VIEWS] if _is_small(view)]


def _is_small(view: View) -> bool:
    return len(view.quantities) <= _MOST_QUANTITIES and sum(1 for _ in walk(view.tree)) <= _MOST_NODES


def _deeper(view: View) -> Iterator[View]:
    for quantity in view.quantities:
        if quantity.definition is not None:
            yield View(_opened(view.tree, quantity), (*view.opened, quantity))


def _opened(tree: Expr, quantity: Quantity) -> Expr:
    return rewrite(tree, lambda n: quantity.definition if isinstance(n, Leaf) and n.quantity is quantity else None)
