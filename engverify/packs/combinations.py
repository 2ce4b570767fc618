"""Load combinations as a pack writes them: `1.2D + 1.6(Lr|S|R) + (L|0.5W)`."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import product

from engverify.packs.phrases import common
from engverify.packs.schema import Combinations

Combination = dict[str, float]
"""The factor on each kind of load."""

_TERM = re.compile(r"(\d+\.?\d*)?(?:([A-Za-z]+)|\((.+)\))")
_MOST_TERMS = 7
_SAME_FACTOR = 0.006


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


def combinations_of(listed: Combinations) -> list[Combination]:
    return [combination for written in listed.of for combination in expand(written)]


def lists(listed: Combinations, factors: Combination) -> bool:
    """Loads that the work does not have are left out of a combination."""
    return any(
        all(abs(each.get(kind, -1.0) - factor) <= _SAME_FACTOR for kind, factor in factors.items())
        for each in combinations_of(listed)
    )


def effect(combination: Combination, amounts: dict[str, float]) -> float:
    return sum(factor * amounts.get(kind, 0.0) for kind, factor in combination.items())


def shown(combination: Combination, listed: Combinations) -> str:
    """In the letters that the pack uses."""
    letters = {kind: alias for alias, kind in common("load_aliases").items() if alias in "".join(listed.of)}
    return " + ".join(f"{round(factor, 3)}{letters.get(kind, kind)}" for kind, factor in combination.items())
