"""A formula's value on one binding of its symbols, and which of several such values are plausible."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.working.substitution import is_constant
from engverify.model.expressions import Expr, symbols
from engverify.notation.names import symbol_key

_TIED_SCORES = 0.05
_SAME_VALUE = 1e-3


@dataclass(frozen=True, slots=True)
class Derivation:
    entry: Entry
    formulas: tuple[Provision, ...]
    score: float
    weakest: float
    """The fit of its least certain binding."""
    is_in_words: bool = False
    """It rests on our reading of a method that the evidence states in words."""
    bound: Mapping[str, Entry] = field(default_factory=dict, compare=False)


def taken_as(entry: Entry, score: float) -> Derivation:
    """A known value standing for a symbol, with no formula behind it."""
    return Derivation(entry, (), score, score)


def variables_of(tree: Expr) -> list[str]:
    names = (symbol.name for symbol in symbols(tree) if not is_constant(symbol, tree))
    return list(dict.fromkeys(name for name in names if symbol_key(name) != "π"))


def most_plausible(found: list[Derivation]) -> list[Derivation]:
    """Those that score best, one for each distinct value. More than one means a doubt."""
    best = max((derivation.score for derivation in found), default=0.0)
    tied = [derivation for derivation in found if best - derivation.score <= _TIED_SCORES]
    distinct: list[Derivation] = []
    for new in [derivation for derivation in tied if derivation.entry.number.value > 0] or tied:
        value = new.entry.number.value
        if not any(math.isclose(kept.entry.number.value, value, rel_tol=_SAME_VALUE) for kept in distinct):
            distinct.append(new)
    return distinct
