"""A number's unit read as symbols instead: `1.6L` as 1.6 times L."""

from __future__ import annotations

from dataclasses import replace

from engverify.model.expressions import Binary, Expr, Number, Symbol


def as_symbols(number: Number) -> Expr:
    assert number.unit
    start, end = number.span
    product: Expr = replace(number, unit=None, glued=False, span=(start, end - len(number.unit.text)))
    for spelling, power in number.unit.factors:
        factor: Expr = Symbol((end - len(number.unit.text), end), spelling)
        if abs(power) != 1:
            factor = Binary(factor.span, "^", factor, Number((end, end), abs(power)))
        product = Binary(number.span, " " if power > 0 else "/", product, factor)
    return product
