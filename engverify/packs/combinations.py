"""Load combinations as a pack writes them: `1.2D + 1.6(Lr|S|R) + (L|0.5W)`."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import product

from engverify.packs.phrases import common

Combination = dict[str, float]
"""The factor on each kind of load."""

_TERM = re.compile(r"(\d+\.?\d*)?(?:([A-Za-z]+)|\((.+)\))")
_MOST_TERMS = 7


@lru_cache(maxsize=512)
def expand(written: str) -> tuple[Combination, ...]:
    """One for each choice among the alternatives. Raises ValueError for any other notation."""
    terms = written.replace(" ", "").split("+")
    if len(terms) > _MOST_TERMS:
        raise ValueError(f"“{written}” has more than {_MOST_TERMS} terms")
    return tuple(dict(choice) for choice in product(*map(_choices, terms)))


def _choices(term: str) -> list[tuple[str, float]]:
    match = _TERM.fullmatch(term)
    if not match:
        raise ValueError(f"“{term}” is not a factor and a load, such as 1.6L or 0.5(Lr|S)")
    factor = float(match[1] or 1)
    if match[3]:
        return [(kind, factor * own) for each in match[3].split("|") for kind, own in _choices(each)]
    kind = common("load_aliases").get(match[2], match[2])
    if kind not in common("loads"):
        raise ValueError(f"“{kind}” is not one of the loads {', '.join([*common('loads'), *common('load_aliases')])}")
    return [(kind, factor)]


def shown(combination: Combination) -> str:
    return " + ".join(f"{factor:.4g}{kind}" if factor != 1 else f"1.0{kind}" for kind, factor in combination.items())
