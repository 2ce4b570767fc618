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
    chained,
    circle,
    gap_between,
    is_logarithmic,
    joined,
)
from engverify.derive.work.solving.vocabulary import is_followed_by, names_for
from engverify.notation.dimensions import GAIN, LENGTH

_SAME_VALUE = 2e-3
_LARGEST_CHANGE = 0.5
_FACTOR_RANGE = (0.3, 2.0)
# How many quantities a relation may be drawn from, and how many it may have.
_ADDENDS, _MOST_ADDED = 9, 6
_MEASURED, _MOST_MULTIPLIED = 14, 5
_FACTORS, _MOST_FACTORS = 7, 4
_PARTS = 24
_MOST_LIKE_GIVENS = 3

_Way = tuple[str, Term]


def singles(term: Term, named: Callable[[str], bool]) -> Iterator[Term]:
    """Relations of one quantity; those that keep its dimension count only where the words name them."""
    yield from (joined(operator, term, TWO) for operator, cue in (("/", "halving"), ("*", "doubling")) if named(cue))
    yield joined("/", ONE, term)
    if term.code == 0 and named("complement"):
        yield from (joined("-", ONE, term), joined("-", term, ONE), joined("+", ONE, term))
    if term.code and named("weighing"):
        yield from (joined(operator, term, GRAVITY) for operator in "*/")
    if term.code == LENGTH_CODE:
        yield circle(term)


def pairs(first: Term, second: Term) -> Iterator[Term]:
    yield joined("*", first, second)
    for a, b in (first, second), (second, first):
        if not math.isclose(a.value, b.value, rel_tol=_SAME_VALUE):
            yield joined("/", a, b)
        if _can_add(a, b):
            yield joined("-", a, b)
        if b.is_share:
            yield from (joined(operator, a, form) for form in _forms(b) if form is not b for operator in "*/")
    if _can_add(first, second):
        yield joined("+", first, second)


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


def sums_of_products(code: int, terms: list[Term]) -> Iterator[Term]:
    """Two or three like terms, each a rate times its amount."""
    parts = [joined("*", a, b) for a, b in combinations(terms, 2) if a.code + b.code == code]
    for size in (2, 3):
        for chosen in combinations(parts[:_PARTS], size):
            if len({entry for part in chosen for entry in part.entries}) == 2 * size:
                yield chained(chosen[0], (("+", part) for part in chosen[1:]))


def mixed(code: int, terms: list[Term]) -> Iterator[Term]:
    """Three quantities, as in `(a + b) × c` or `a × b + c`."""
    for a, b in combinations(terms, 2):
        for c in (term for term in terms if term is not a and term is not b):
            if a.code == b.code != 0 and code in (a.code + c.code, a.code - c.code, c.code - a.code):
                yield from _scaled_sums(a, b, c, code)
            if c.code == code:
                yield from _shifted_products(a, b, c)


def compounds(terms: list[Term]) -> Iterator[Term]:
    """Gravity, differences of like givens, and areas of circles."""
    given = [term for term in terms if term.entries[0].origin is Origin.QUESTION]
    yield GRAVITY
    for a, b in combinations(given, 2):
        if a.code == b.code != 0 and sum(term.code == a.code for term in given) <= _MOST_LIKE_GIVENS:
            yield gap_between(a, b)
    lengths = (term for term in terms if term.code == LENGTH_CODE)
    yield from (circle(term) for term in lengths if term.entries[0].name & names_for("diameter"))


def products(code: int, terms: list[Term], rounding: str, *, needs_compound: bool = False) -> Iterator[Term]:
    """Products and quotients that the dimensions call for, with any of the pure factors."""
    measured = [term for term in terms if term.code and not is_logarithmic(term.code)][:_MEASURED]
    factors = [term for term in terms if not term.code and term.value != 1][:_FACTORS]
    for size in range(0 if code == 0 else 1, _MOST_MULTIPLIED + 1):
        for chosen in combinations(measured, size):
            has_compound = any(len(term.entries) != 1 for term in chosen)
            if has_compound == needs_compound and _are_independent(chosen):
                for base in _with_dimension(code, chosen):
                    yield from _scaled(base, factors, rounding)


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


def _scaled_sums(a: Term, b: Term, c: Term, code: int) -> Iterator[Term]:
    for inner in joined("+", a, b), gap_between(a, b):
        plain_sums = (inner.value + c.value, abs(inner.value - c.value)) if c.code == code else ()
        yield from (term for term in pairs(inner, c) if term.value not in plain_sums)


def _shifted_products(a: Term, b: Term, c: Term) -> Iterator[Term]:
    for inner in joined("*", a, b), joined("/", a, b), joined("/", b, a):
        if inner.code == c.code:
            yield from (joined("+", inner, c), joined("-", inner, c), joined("-", c, inner))


def _with_dimension(code: int, chosen: tuple[Term, ...]) -> Iterator[Term]:
    for signs in product((1, -1), repeat=len(chosen)):
        codes = [term.code * sign for term, sign in zip(chosen, signs, strict=True)]
        if sum(codes) == code and not _has_idle_part(codes, chosen):
            above = [term for term, sign in zip(chosen, signs, strict=True) if sign > 0] or [ONE]
            below = [term for term, sign in zip(chosen, signs, strict=True) if sign < 0]
            yield chained(above[0], [*(("*", term) for term in above[1:]), *(("/", term) for term in below)])


def _are_independent(chosen: tuple[Term, ...]) -> bool:
    sources = [s for term in chosen for s in {source for entry in term.entries for source in entry.lineage()}]
    return len(set(sources)) == len(sources)


def _has_idle_part(codes: list[int], chosen: tuple[Term, ...]) -> bool:
    """Some factors cancel each other's dimensions. Scaling one quantity by a ratio of two givens is allowed."""
    for size in range(2, len(codes)):
        for part in combinations(range(len(codes)), size):
            are_given = all(entry.origin is Origin.QUESTION for index in part for entry in chosen[index].entries)
            if not sum(codes[index] for index in part) and not (len(codes) == 3 and are_given):
                return True
    return False


def _scaled(base: Term, factors: list[Term], rounding: str) -> Iterator[Term]:
    for size in range(_MOST_FACTORS + 1):
        for chosen in combinations(factors, size):
            for ways in product(*(_ways(factor, rounding) for factor in chosen)):
                if rounding or not _opposes_like_factors(ways):
                    yield chained(base, ways)


def _opposes_like_factors(ways: tuple[_Way, ...]) -> bool:
    """Factors of one family, such as Ca and Cg, all multiply or all divide."""
    operators = {
        operator
        for operator, form in ways
        if _is_near_one(form) and not form.is_share and not form.entries[0].has_cue("dividing")
    }
    initials = {form.entries[0].symbol[:1] for _, form in ways}
    return len(operators) > 1 and len(initials) == 1 and "" not in initials


def _is_near_one(factor: Term) -> bool:
    return _FACTOR_RANGE[0] < factor.value < _FACTOR_RANGE[1]


def _forms(share: Term) -> list[Term]:
    """A small percentage adds or takes off, unless it is a share "of" something; a large one is a fraction."""
    entry = share.entries[0]
    is_part = entry.sentence and entry.mention and is_followed_by("part", entry.sentence, entry.mention)
    changes = [joined("-", ONE, share), joined("+", ONE, share)] if share.value <= _LARGEST_CHANGE else []
    return changes if changes and entry.has_cue("addition") and not is_part else [share, *changes]


def _ways(factor: Term, rounding: str) -> list[_Way]:
    """A factor never makes a required count smaller, or a permitted one larger."""
    ways = [(operator, form) for form in (_forms(factor) if factor.is_share else [factor]) for operator in "*/"]
    if not rounding or not _is_near_one(ways[0][1]):
        return ways
    return [way for way in ways if _enlarges(way) == (rounding == "ceil")]


def _enlarges(way: _Way) -> bool:
    operator, factor = way
    return (factor.value > 1) == (operator == "*")
