"""A setting that stands between a name and its equals sign: the 40 °C of "Rating at 40 °C = 32 A" equals nothing."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from engverify.model.expressions import Chain, Number, literal
from engverify.notation.constants import is_power_of_ten
from engverify.notation.dimensions import compatible
from engverify.notation.runs import Run
from engverify.notation.unit_text import Vocabulary
from engverify.reading.statements.grammar import either

_NAME_THEN_PREPOSITION = re.compile(rf"\w {either('before_setting')} $")
_FURTHEST_SLIP = 4.0
"""Like values that are closer than this, or a power of ten apart, are a conversion that may be wrong."""


def with_settings_apart(runs: list[Run], plain: str, vocabulary: Vocabulary) -> Iterator[Run]:
    for run in runs:
        chain = run.chain
        is_named = chain and chain.relations[:1] == ("=",) and _NAME_THEN_PREPOSITION.search(plain, 0, run.span[0])
        if chain and is_named and _is_a_setting(chain, vocabulary):
            rest = Chain(chain.links[1:], chain.relations[1:])
            yield from (Run(chain.links[0].span, Chain(chain.links[:1]), run.leading), Run(rest.span, rest))
        else:
            yield run


def _is_a_setting(chain: Chain, vocabulary: Vocabulary) -> bool:
    first, result = literal(chain.links[0]), next(filter(None, map(literal, chain.links[1:])), None)
    return bool(first and first.unit and result and not _may_convert(first, result, vocabulary))


def _may_convert(first: Number, result: Number, vocabulary: Vocabulary) -> bool:
    if not (first.unit and result.unit):
        return math.isclose(first.value, result.value * 100)  # "At 85% = 0.85".
    before, after = vocabulary.units.measure(first.unit), vocabulary.units.measure(result.unit)
    if not compatible(before.dim, after.dim):
        return False
    if before.datum or after.datum or not result.value:
        return first.unit != result.unit
    ratio = abs(first.value * before.scale / (result.value * after.scale))
    return first.unit != result.unit and (1 / _FURTHEST_SLIP < ratio < _FURTHEST_SLIP or is_power_of_ten(ratio))
