"""The sums in a piece of working, term by term."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from engverify.derive.work.facts.entries import Entry, Operand, Recipe
from engverify.derive.work.working.products import signed_terms
from engverify.model.expressions import Binary, Expr, Negative, numbers, walk

Slips = Iterator[tuple[str, Entry]]
"""What is wrong in a step, and the value that it is about."""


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
                yield [_term(sign, part, recipe) for sign, part in signed_terms(node, through_negatives=True)]


def terms_in(result: Entry) -> list[Term]:
    return [term for terms in sums_in(result) for term in terms]


def _term(sign: int, part: Expr, recipe: Recipe) -> Term:
    operands = [operand for operand in recipe.operands if any(operand.node is number for number in numbers(part))]
    minuses = sum(isinstance(node, Negative) for node in walk(part))
    lost_minuses = sum(operand.gain < 0 and not operand.offset for operand in operands)
    return Term(-sign if (minuses + lost_minuses) % 2 else sign, operands)
