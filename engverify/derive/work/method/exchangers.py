"""The end differences of a heat exchanger, paired for the other arrangement of its streams."""

from __future__ import annotations

import math
from collections.abc import Iterator

from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.method.words import phrases
from engverify.derive.work.records import Departure, Place
from engverify.model.expressions import Number, numbers
from engverify.notation.dimensions import KELVIN

_TERMINALS = 4


def mispaired_ends(pool: Pool) -> Iterator[Departure]:
    """The two inlets face each other only in parallel flow, so only there is their difference an end's."""
    asked = " ".join(sentence.plain for sentence in pool.question)
    is_counter, is_parallel = (bool(phrases(kind).search(asked)) for kind in ("counterflow", "parallel_flow"))
    given = [each for each in pool.entries if each.origin is Origin.QUESTION and each.measure.dim == KELVIN]
    if is_counter == is_parallel or len(given) != _TERMINALS or len({each.number.unit for each in given}) > 1:
        return
    coldest, low, high, hottest = sorted(each.number.value for each in given)
    for result in (each for each in pool.results if each.sentence and each.mention and _takes_two(each)):
        ends = [each.number.value for each in result.lineage()] + [n.value for n in _written(result)]
        has_inlets = all(any(math.isclose(end, each) for each in ends) for end in (hottest - coldest, high - low))
        has_opposed = all(any(math.isclose(end, each) for each in ends) for end in (hottest - low, high - coldest))
        if has_inlets != has_opposed and has_inlets == is_counter and result.sentence and result.mention:
            ours, theirs = ("counterflow", "parallel flow") if is_counter else ("parallel flow", "counterflow")
            why = f"it takes the end differences of {theirs}, and the question has {ours}"
            yield Departure(Place(result.sentence, result.mention.span), why, (given[0].at,), certain=False)


def _takes_two(result: Entry) -> bool:
    """It is a mean of differences, and no difference itself."""
    return result.measure.dim == KELVIN and len(_written(result)) > 2


def _written(result: Entry) -> list[Number]:
    return list(numbers(result.recipe.tree)) if result.recipe else []
