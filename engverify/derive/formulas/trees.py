"""Pieces of a calculation's tree that are built alike from prose and from code."""

from __future__ import annotations

import math
from dataclasses import replace

from engverify.book.expressions import PI, joined, number, written
from engverify.derive.formulas.comparing import value_with
from engverify.derive.formulas.quantities import Leaf, Quantity, leaf, quantities_in
from engverify.model.expressions import Binary, Expr
from engverify.model.pins import Pin
from engverify.notation.numerals import show
from engverify.reading.statements.cues import terms_of

_ZEROS = (273.0, 273.15, 459.67, 460.0)
_PI_TOLERANCE = 1e-3


def as_number(value: float, at: Pin) -> Expr:
    if math.isclose(value, math.pi, rel_tol=_PI_TOLERANCE):
        return replace(PI)
    if math.isclose(value, math.tau, rel_tol=_PI_TOLERANCE):
        return joined(as_number(2, at), "*", replace(PI))
    return leaf(Quantity(show(value, 6) if value % 1 else f"{value:g}", at, value, is_number=True))


def as_exponent(tree: Expr) -> Expr:
    """One number, unless it has a variable."""
    parts = quantities_in(tree)
    is_fixed = all(each.is_number or each.label[:1].isdigit() for each in parts)
    return number(value_with(tree, {})) if is_fixed else tree


def as_part(total: Binary, measured: Quantity) -> Leaf:
    """A sum as one value, which is of the kind of its terms."""
    parts = [each for each in quantities_in(total) if not each.is_number]
    measured.label, measured.definition, measured.is_part = written(total), total, True
    measured.value, measured.offset = value_with(total, {}), 0.0
    if parts and all(isinstance(side, Leaf) and not side.quantity.is_number for side in (total.left, total.right)):
        measured.symbol = parts[0].symbol.partition("_")[0]
        measured.terms |= parts[0].terms | (terms_of("difference") if total.operator == "-" else frozenset())
        if measured.dim is None:
            measured.dim, measured.scale = parts[0].dim, parts[0].scale
        if total.operator == "-" and measured.symbol[:1] in ("T", "p", "P"):
            measured.symbol = "Δ" + measured.symbol[0]
    return leaf(measured)


def zero_shift(total: Binary) -> Leaf | None:
    """`T + 273.15` is the same temperature, on its absolute scale."""
    left, right = total.left, total.right
    if total.operator != "+" or not isinstance(left, Leaf) or not isinstance(right, Leaf):
        return None
    if right.quantity.value not in _ZEROS:
        return None
    reading = left.quantity
    value = reading.value + right.quantity.value
    return leaf(replace(reading, label=written(total), value=value, offset=0.0, definition=None))
