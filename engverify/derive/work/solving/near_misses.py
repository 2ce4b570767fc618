"""A formula with one slip in it, for recognising working that set out to follow it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from engverify.model.expressions import Binary, Call, Expr, Group, Number, swapped, walk
from engverify.notation.constants import is_structural
from engverify.notation.rendering import render

_SMALLEST_TELLING_TREE = 7
"""Nodes. With one slip, a smaller formula is any other."""
_MISTAKEN_FOR = {"log10": "ln", "log": "ln", "ln": "log10", "sin": "cos", "cos": "sin", "tan": "sin"}


def near_misses(formula: Expr, smallest: int = _SMALLEST_TELLING_TREE) -> Iterator[tuple[Expr, str]]:
    """Each with what is wrong in it."""
    nodes = list(walk(formula))
    for node in nodes if len(nodes) >= smallest else ():
        for new, slip in _slips(node):
            yield swapped(formula, node, new), slip


def _slips(node: Expr) -> Iterator[tuple[Expr, str]]:
    match node:
        case Binary(span, "+" | "-" as sign, Binary(_, "^", first, power), Binary(_, "^", second, _)):
            yield Binary(span, "^", Group(span, Binary(span, sign, first, second)), power), "the power is taken last"
    match node:
        case Call(_, function) if function in _MISTAKEN_FOR:
            yield replace(node, function=_MISTAKEN_FOR[function]), f"{_MISTAKEN_FOR[function]} stands for {function}"
        case Call(_, "sqrt", (inner,)):
            yield inner, "the root is left out"
        case Binary(_, "+" | "-"):
            yield replace(node, operator="-" if node.operator == "+" else "+"), "a term has the opposite sign"
        case Binary(_, "*" | " " | "/"):
            slip = "it multiplies where that divides" if node.operator == "/" else "it divides where that multiplies"
            yield replace(node, operator="*" if node.operator == "/" else "/"), slip
        case Binary(_, "^", base, Number() as power) if is_structural(power.value):
            for other in (value for value in (1, 2, 3, 4) if abs(value - power.value) == 1):
                yield replace(node, right=replace(power, value=other)) if other > 1 else base, "a power differs"


def omissions(formula: Expr) -> Iterator[tuple[Expr, str]]:
    """With one factor or term left out."""
    for node in (each for each in walk(formula) if isinstance(each, Binary) and each.operator != "^"):
        yield swapped(formula, node, node.left), f"{render(node.right)} is left out"
        if node.operator in ("*", " ", "+"):
            yield swapped(formula, node, node.right), f"{render(node.left)} is left out"
