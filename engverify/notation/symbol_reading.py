"""A number's unit read as symbols instead: `1.6L` as 1.6 times L."""

from __future__ import annotations

from dataclasses import replace

from engverify.model.expressions import Binary, Expr, Number, Symbol, WithUnit


def as_symbols(number: Number | WithUnit) -> Expr:
    assert number.unit
    start, end = number.span
    bare = start, end - len(number.unit.text)
    product = number.inner if isinstance(number, WithUnit) else replace(number, unit=None, glued=False, span=bare)
    for spelling, power in number.unit.factors:
        factor: Expr = Symbol((end - len(number.unit.text), end), spelling)
        if abs(power) != 1:
            factor = Binary(factor.span, "^", factor, Number((end, end), abs(power)))
        product = Binary(number.span, " " if power > 0 else "/", product, factor)
    return product
