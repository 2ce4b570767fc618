"""Working that is written after its result: "5.0 kPa (0.2 × 25)", or "38 kN·m, from 10.5 × 5.4²/8"."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from engverify.derive.arithmetic.agreement import agree
from engverify.derive.work.following.context import Context
from engverify.derive.work.working.scales import is_prefix_apart
from engverify.model.expressions import Expr, Symbol, literal, numbers, symbols
from engverify.model.statements import Mention, Sentence

LONGEST_GAP = 40
"""Characters between the result and its working."""


def workings_after_results(sentence: Sentence, context: Context) -> Iterator[tuple[Mention, Mention]]:
    """Only where the two agree, since "6 bolts (2 × 20 mm)" may describe and not compute."""
    if not context.pool.is_case:
        return
    for result, working in pairwise(sentence.mentions):
        is_close = working.span[0] - result.span[1] <= LONGEST_GAP
        if is_close and result.number and _is_a_lone_result(result) and _is_bare_working(working):
            agreement = agree(working.chain.links[0], result.number, context.pool.units)
            if agreement.fit.holds or is_prefix_apart(agreement):
                yield result, working


def _is_a_lone_result(mention: Mention) -> bool:
    *head, last = mention.chain.links
    is_named_only = all(isinstance(link, Symbol) for link in head) and set(mention.chain.relations) <= {"=", "≈"}
    return is_named_only and literal(last) is not None and not mention.upper


def _is_bare_working(mention: Mention) -> bool:
    return len(mention.chain.links) == 1 and _is_arithmetic(mention.chain.links[0])


def _is_arithmetic(link: Expr) -> bool:
    return len(numbers(link)) > 1 and all(symbol.name == "π" for symbol in symbols(link))
