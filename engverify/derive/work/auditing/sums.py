"""The sums in a piece of working, term by term."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from engverify.derive.work.facts.entries import Entry, Operand, Recipe
from engverify.model.expressions import Binary, Expr, Group, Negative, numbers, walk


class Term(NamedTuple):
    sign: int
    """On the true values: −1 for 25 written in place of −25 °C."""
    operands: list[Operand]

    @property
    def lone(self) -> Operand | None:
        return self.operands[0] if len(self.operands) == 1 else None


def sums_in(result: Entry) -> Iterator[list[Term]]:
    if recipe := result.recipe:
        for node in walk(recipe.tree):
            if isinstance(node, Binary) and node.operator in "+-":
                yield [_term(sign, part, recipe) for sign, part in _signed_parts(node)]


def terms_in(result: Entry) -> list[Term]:
    return [term for terms in sums_in(result) for term in terms]


def _term(sign: int, part: Expr, recipe: Recipe) -> Term:
    operands = [operand for operand in recipe.operands if any(operand.node is number for number in numbers(part))]
    minuses = sum(isinstance(node, Negative) for node in walk(part))
    lost_minuses = sum(operand.gain < 0 and not operand.offset for operand in operands)
    return Term(-sign if (minuses + lost_minuses) % 2 else sign, operands)


def _signed_parts(node: Expr, sign: int = 1) -> Iterator[tuple[int, Expr]]:
    match node:
        case Binary(_, "+" | "-", left, right):
            yield from _signed_parts(left, sign)
            yield from _signed_parts(right, sign if node.operator == "+" else -sign)
        case Group():
            yield from _signed_parts(node.inner, sign)
        case Negative():
            yield from _signed_parts(node.inner, -sign)
        case _:
            yield sign, node
