"""The kinds of relation that known quantities may stand in. `code` is the dimension that is looked for."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, product

from engverify.derive.work.facts.entries import Origin
from engverify.derive.work.solving.terms import (
    GAIN_CODE,
    GRAVITY,
    LENGTH_CODE,
    ONE,
    TWO,
    Term,
    applied,
    chained,
    circle,
    circumference,
    is_logarithmic,
    joined,
    trigonometric,
)
from engverify.derive.work.solving.vocabulary import is_followed_by, is_in, names_for
from engverify.notation.dimensions import GAIN, LENGTH

_SAME_VALUE = 2e-3
_LARGEST_CHANGE = 0.5
_LARGEST_FACTOR = 2.0
# How many quantities a sum may be drawn from, and how many it may have.
_ADDENDS, _MOST_ADDED = 9, 6


def singles(term: Term, named: Callable[[str], bool]) -> Iterator[Term]:
    """Relations of one quantity; those that keep its dimension count only where the words name them."""
    if _is_angle(term):
        yield from trigonometric(term)
    yield from (joined(operator, term, TWO) for operator, cue in (("/", "halving"), ("*", "doubling")) if named(cue))
    if term.code or term.value > _LARGEST_FACTOR or named("dividing"):
        yield joined("/", ONE, term)
    if term.code == 0 and named("complement"):
        yield from (joined("-", ONE, term), joined("-", term, ONE), joined("+", ONE, term))
    if term.code and named("weighing"):
        yield from (joined(operator, term, GRAVITY) for operator in "*/")
    if term.code == LENGTH_CODE:
        yield from (circle(term), joined("*", term, term))
        yield from [circumference(term)] if term.entries[0].name & names_for("diameter") else []
    if term.is_share and term.entries[0].name & names_for("gradient"):
        yield applied("atan", math.atan(term.value), term)
    if term.code == 0 and 0 < term.value < 1 and names_for("cosine") <= term.entries[0].name:
        angle = applied("acos", math.acos(term.value), term)
        yield from (angle, *trigonometric(angle))


def among(terms: list[Term], relations: Callable[[Term, Term], Iterator[Term]]) -> Iterator[Term]:
    return (term for a, b in combinations(terms, 2) for term in relations(a, b))


def last_two_alike(recent: list[Term]) -> Iterator[Term]:
    """A utilisation or a margin, of the two like quantities that were spoken of last."""
    pair = next(((a, b) for a, b in combinations(recent, 2) if a.code == b.code != 0), None)
    return pairs_and_margins(*pair) if pair else iter(())


def pairs(first: Term, second: Term) -> Iterator[Term]:
    if _undoes(first, second) or _undoes(second, first):
        return
    is_scalable = not any(term.is_reading or _is_angle(term) for term in (first, second))
    yield from [joined("*", first, second)] if is_scalable else []
    for a, b in (first, second), (second, first):
        if (is_scalable or a.code == b.code) and not math.isclose(a.value, b.value, rel_tol=_SAME_VALUE):
            yield joined("/", a, b)
        if _can_add(a, b):
            yield joined("-", a, b)
        if b.is_share:
            yield from (joined(operator, a, form) for form in forms_of(b) if form is not b for operator in "*/")
    if _can_add(first, second):
        yield joined("+", first, second)


def differences(first: Term, second: Term) -> Iterator[Term]:
    if _can_add(first, second):
        yield from (joined("-", first, second), joined("-", second, first))


def pairs_and_margins(first: Term, second: Term) -> Iterator[Term]:
    """Also their difference as a share of either."""
    yield from pairs(first, second)
    for a, b in ((first, second), (second, first)) if first.code == second.code else ():
        yield from (joined("/", joined("-", a, b), base) for base in (a, b))


def sums(code: int, terms: list[Term]) -> Iterator[Term]:
    """Three or more like terms, each added or taken off."""
    peers = [term for term in terms if term.code == code or (is_logarithmic(code) and _is_level_or_gain(term))]
    for size in range(3, _MOST_ADDED + 1):
        for chosen in combinations(peers[:_ADDENDS], size):
            yield from (replace(total, code=code) for total in _signed_sums(chosen))


def forms_of(share: Term) -> list[Term]:
    """A small percentage adds or takes off, unless it is a share "of" something; a large one is a fraction."""
    entry = share.entries[0]
    is_part = entry.sentence and entry.mention and is_followed_by("part", entry.sentence, entry.mention)
    changes = [joined("-", ONE, share), joined("+", ONE, share)] if share.value <= _LARGEST_CHANGE else []
    return changes if changes and entry.has_cue("addition") and not is_part else [share, *changes]


def _is_angle(term: Term) -> bool:
    return is_in("degree", term.entries[0].number)


def _undoes(result: Term, other: Term) -> bool:
    """A formula's result that the conclusion never states, set against one of its own inputs."""
    return result.entries[0].origin is Origin.WORKED_OUT and bool(result.sources & other.sources)


def _can_add(left: Term, right: Term) -> bool:
    are_decibels = all(term.entries and term.entries[0].measure.dim[GAIN] for term in (left, right))
    return left.code == right.code or (GAIN_CODE in (left.code, right.code) and are_decibels)


def _is_level_or_gain(term: Term) -> bool:
    """In decibels, and not in decibels per metre."""
    dim = term.entries[0].measure.dim
    return bool(dim[GAIN]) and dim[LENGTH] >= 0


def _signed_sums(chosen: tuple[Term, ...]) -> Iterator[Term]:
    """Each pattern of signs once, starting from its first positive term."""
    for first in range(len(chosen)):
        rest = chosen[:first] + chosen[first + 1 :]
        for signs in product("+-", repeat=len(rest)):
            if "+" not in signs[:first]:
                yield chained(chosen[first], zip(signs, rest, strict=True))
