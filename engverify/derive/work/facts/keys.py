"""Tests a quantity in a condition against the value that the case has for it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from engverify.derive.work.facts.entries import Entry, Origin, alike, in_unit
from engverify.derive.work.facts.provision import Key
from engverify.model.expressions import Binary, Expr, Group, Number, Symbol
from engverify.notation.dimensions import METRE

HOLDS: dict[str, Callable[[float, float], bool]] = {
    "≤": lambda a, b: a <= b or math.isclose(a, b),
    "≥": lambda a, b: a >= b or math.isclose(a, b),
    "<": lambda a, b: a < b and not math.isclose(a, b),
    ">": lambda a, b: a > b and not math.isclose(a, b),
    "≠": lambda a, b: not math.isclose(a, b),
    "=": math.isclose,
}
_SAME_SYMBOL = 10
"""An affinity that no shared words reach."""
_SAME_POINT = 2e-3
"""The relative gap that a change of unit can leave between a value and its row."""
_LARGEST_COMMON_COUNT = 3
"""Numbers up to this one match a row by chance."""

Evaluate = Callable[[Expr], Entry | None]


@dataclass(frozen=True, slots=True)
class KeyTest:
    key: Key
    holds: bool
    subject: Entry
    certain: bool


def decide(key: Key, values: list[Entry], evaluate: Evaluate) -> KeyTest | None:
    """None where the case has no value for the key, or several that disagree."""
    if key.mention.number is None:
        return _between_symbols(key, evaluate)
    if key.is_range and (expression := _expression_limited(key)):
        if subject := evaluate(expression):
            return KeyTest(key, _fits(key, subject), subject, certain=True)
        if key.mention.subject:
            return None
    return _against_values(key, key.mention.number, values)


def _between_symbols(key: Key, evaluate: Evaluate) -> KeyTest | None:
    """`S < L` is tested as one difference, so that both sides cannot bind to the same value."""
    mention = key.mention
    if mention.subject is None:
        return None
    gap = evaluate(Binary(mention.span, "-", mention.subject, Group(mention.span, mention.chain.links[-1])))
    if not gap or not gap.inputs or not mention.bound:
        return None
    return KeyTest(key, HOLDS[mention.bound](gap.value(), 0.0) != key.excludes, gap.inputs[0], certain=False)


def _expression_limited(key: Key) -> Expr | None:
    """The `h/t` of "h/t ≤ 72" or of "where h/t exceeds 72"."""
    mention, sentence = key.mention, key.sentence
    for other in sentence.mentions:
        is_formula_before = not other.number and other.clause == mention.clause and other.span < mention.span
        if is_formula_before and any(a < other.span[0] and mention.span[0] < b for a, b in sentence.conditions):
            return mention.subject or other.chain.links[0]
    return None if isinstance(mention.subject, Symbol) else mention.subject


def _against_values(key: Key, number: Number, values: list[Entry]) -> KeyTest | None:
    affinities = {entry: _affinity(key, entry) for entry in values if _could_be_subject(key, number, entry)}
    top = max(affinities.values(), default=0)
    if not key.is_range:
        subjects = _subjects_of_point(key, number, affinities)
    elif top:
        subjects = [entry for entry, affinity in affinities.items() if affinity == top]
    else:
        subjects = _unnamed_subjects(key, number, list(affinities))
    outcomes = {_fits(key, subject) for subject in subjects}
    if len(outcomes) != 1:
        return None
    return KeyTest(key, outcomes.pop(), subjects[0], certain=bool(top) or len(affinities) == 1)


def _could_be_subject(key: Key, number: Number, entry: Entry) -> bool:
    if entry.sentence is key.sentence:
        return False
    is_alike = alike(entry.number, number, entry.units)
    if not key.is_range:
        is_stray_ratio = entry.origin is Origin.RESULT and not any(entry.measure.dim) and not _affinity(key, entry)
        return not is_stray_ratio and (is_alike or (not entry.number.unit and entry.number.value == number.value))
    is_stray_factor = entry.origin is Origin.EVIDENCE and not entry.symbol and not entry.number.unit
    if not is_alike or (is_stray_factor and _affinity(key, entry) <= 1):
        return False
    limits_a_count = not number.unit and number.value.is_integer() and not key.mention.symbol
    return not limits_a_count or _could_be_count(key, entry)


def _could_be_count(key: Key, entry: Entry) -> bool:
    is_factor = entry.origin is Origin.EVIDENCE and entry.number.value < 2
    if entry.recipe or (entry.symbol and not is_factor):
        return True
    mention = entry.mention
    if mention is None or mention.number is None or mention.chain.relations or not entry.number.value.is_integer():
        return False
    if mention.in_words:
        return bool(mention.counted & (key.mention.counted or key.sentence.terms()))
    return bool(mention.counted or mention.name)


def _has_unit(number: Number) -> bool:
    return number.unit is not None and number.unit.text != "%"


def _subjects_of_point(key: Key, number: Number, affinities: dict[Entry, int]) -> list[Entry]:
    """For "at 40 °C": any value that equals it, else the best named."""

    def is_telling(entry: Entry) -> bool:
        return not key.mention.in_words and entry.number.value > _LARGEST_COMMON_COUNT

    related = [entry for entry, affinity in affinities.items() if affinity or _has_unit(number)]
    fitting = [entry for entry in affinities if _fits(key, entry) and (entry in related or is_telling(entry))]
    top = max(affinities.values(), default=0)
    return fitting or [entry for entry in related if affinities[entry] == top]


def _unnamed_subjects(key: Key, number: Number, candidates: list[Entry]) -> list[Entry]:
    """With no word in common, the unit alone ties a value to the key."""
    # A case has many lengths, so an unnamed one proves nothing.
    is_one_of_many_lengths = len(candidates) > 1 and candidates[0].measure.dim == METRE and key.mention.name
    if not _has_unit(number) or key.mention.symbol or is_one_of_many_lengths:
        return []
    given = [entry for entry in candidates if entry.origin is Origin.QUESTION]
    return given or [entry for entry in candidates if entry.origin is Origin.RESULT] or candidates


def _affinity(key: Key, entry: Entry) -> int:
    mention = key.mention
    if mention.symbol and entry.symbol == mention.symbol:
        return _SAME_SYMBOL
    name = mention.name or frozenset().union(*(m.name for m in key.sentence.mentions if m.is_key and m.upper))
    counted = mention.counted & entry.mention.counted if entry.mention else frozenset()
    return len(name & entry.name) + len(counted) + len(mention.counted & entry.name)


def _fits(key: Key, subject: Entry) -> bool:
    low, high, bound = key.mention.number, key.mention.upper, key.mention.bound
    assert low
    value = subject.value_in(low)
    if high:
        top = in_unit(high.value, high.unit, low.unit, subject.units)
        fits = HOLDS["≥"](value, low.value) and HOLDS["≤"](value, top)
    else:
        fits = HOLDS[bound](value, low.value) if bound else math.isclose(value, low.value, rel_tol=_SAME_POINT)
    return fits != key.excludes
