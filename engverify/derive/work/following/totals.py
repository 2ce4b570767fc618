"""A total that stands under a column or a list, with no working of its own."""

from __future__ import annotations

from functools import reduce

from engverify.derive.arithmetic.agreement import agree
from engverify.derive.work.following.context import Context
from engverify.model.expressions import Binary, Expr, Number
from engverify.model.statements import Mention, Sentence

FEWEST_ROWS = 3
"""A sum of two is found as any other relation is."""


def column_sum(mention: Mention, sentence: Sentence, context: Context) -> Expr | None:
    """The lines straight above it, added up, if they come to the stated number."""
    total = mention.number
    if total is None or not total.unit or len(mention.chain.links) > 1 or not sentence.has("total"):
        return None
    if context.pool.has_cue("sign"):
        return None  # Under a sign convention, a row may lack a minus that we cannot see.
    column = _column_above(total, sentence, context)
    for size in range(len(column), FEWEST_ROWS - 1, -1):
        terms: list[Expr] = [*column[-size:]]
        working = reduce(lambda left, right: Binary(total.span, "+", left, right), terms)
        if agree(working, total, context.pool.units).fit.holds:
            return working
    return None


def _column_above(total: Number, sentence: Sentence, context: Context) -> list[Number]:
    """The last number in the total's unit on each line, up to the first line that has none."""
    on_line = {
        each.pin(mention.span).line: mention.number
        for each in context.sentences
        for mention in each.mentions
        if mention.number and mention.number.unit == total.unit
    }
    column: list[Number] = []
    line = sentence.pin(total.span).line - 1
    while line in on_line:
        column.insert(0, on_line[line])
        line -= 1
    return column
