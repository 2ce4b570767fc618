"""Long relations: a product that the dimensions call for, times pure factors, plus or minus a like value."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, permutations, product

from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.solving.families import forms_of
from engverify.derive.work.solving.terms import (
    GRAVITY,
    LENGTH_CODE,
    ONE,
    Term,
    chained,
    circle,
    circumference,
    code_of,
    gap_between,
    is_logarithmic,
    joined,
    trigonometric,
)
from engverify.derive.work.solving.vocabulary import is_in, names_for
from engverify.notation.dimensions import dimension
from engverify.notation.units import COUNT

# How many quantities a relation may be drawn from, and how many it may have.
_MEASURED, _MOST_MULTIPLIED = 12, 5
_FACTORS, _MOST_FACTORS = 7, 4
_MOST_ALIKE = 3
_MOST_BASES = 400
_FACTOR_RANGE = (0.3, 2.0)
_DENSITY_CODE = code_of(dimension(kilogram=1, meter=-3))

_Way = tuple[str, Term]
"""An operator, and what it multiplies or divides by."""


@dataclass(frozen=True, slots=True)
class _Product:
    ways: tuple[_Way, ...] = ()
    value: float = 1.0
    code: int = 0
    sources: int = 0

    def extended(self, operator: str, term: Term) -> _Product:
        power = 1 if operator == "*" else -1
        value, code = self.value * term.value**power, self.code + power * term.code
        return _Product((*self.ways, (operator, term)), value, code, self.sources | term.sources)

    def as_term(self) -> Term:
        ways = sorted(self.ways, key=lambda way: way[0])
        return chained(ways[0][1], ways[1:]) if ways and ways[0][0] == "*" else chained(ONE, ways)


class Products:
    """Those of dimension `code` whose value lies within `span`. `rounding` is ceil or floor, for a count."""

    def __init__(self, code: int, terms: list[Term], span: tuple[float, float], rounding: str) -> None:
        self._code = code
        self._low, self._high = sorted(span)
        self._measured = [term for term in terms if term.code and not is_logarithmic(term.code)][:_MEASURED]
        self._pure = list(filter(_may_be_a_factor, terms))[:_FACTORS]
        self._scalings = [each for each in _scalings(self._pure, rounding) if rounding or not _is_contrary(each)]
        self._parts = _products_by_code([term for term in self._measured if not term.is_reading])

    def plain(self) -> Iterator[Term]:
        return self._scaled(self._completions(_Product()))

    def compound(self) -> Iterator[Term]:
        """One factor is itself worked out, as in `(load + hook) × g / falls`; or a like value is added."""
        plain = list(self._completions(_Product()))
        for start in _starts(self._measured):
            yield from self._scaled(self._completions(start))
        if not self._code:
            return
        for addend in (term for term in self._measured if term.code == self._code and _may_be_added(term)):
            for base in (base for base in plain if not base.sources & addend.sources):
                yield from self._shifted(base, addend)
        yield from self._scaled(_sums(plain, self._for_each_item()))

    def _for_each_item(self) -> list[_Product]:
        """ "7.5 cfm per person" for 40 people."""
        rates = [term for term in self._measured if term.code == self._code and _is_per_item(term.entries[0])]
        counts = [term for term in self._pure if _is_a_count(term.entries[0])]
        return [_Product().extended("*", rate).extended("*", count) for rate, count in product(rates, counts)]

    def _completions(self, start: _Product) -> Iterator[_Product]:
        for part in self._parts.get(self._code - start.code, ()):
            ways = start.ways + part.ways
            if not start.sources & part.sources and len(ways) <= _MOST_MULTIPLIED and self._is_purposeful(ways):
                yield _Product(ways, start.value * part.value, self._code, start.sources | part.sources)

    def _is_purposeful(self, ways: tuple[_Way, ...]) -> bool:
        """Factors may cancel where the product takes in all that is offered, as a heat over a latent heat does."""
        taken = {entry for _, term in ways for entry in term.entries}
        left_out = sum(term.entries[0] not in taken for term in self._measured)
        return not _has_idle_part(ways) or (left_out <= 1 and len({abs(term.code) for _, term in ways}) == len(ways))

    def _fitting(self, value: float, sources: int, shift: float = 0.0) -> list[_Product]:
        low, high = self._low - shift, self._high - shift
        return [each for each in self._scalings if low < value * each.value < high and not each.sources & sources]

    def _scaled(self, bases: Iterable[_Product]) -> Iterator[Term]:
        for base, _ in zip(bases, range(_MOST_BASES), strict=False):
            fitting = [each for each in self._fitting(base.value, base.sources) if _keeps_tolerances(base, each)]
            term = base.as_term() if fitting else ONE
            yield from (chained(term, scaling.ways) for scaling in fitting)

    def _shifted(self, base: _Product, addend: Term) -> Iterator[Term]:
        """The factors come first and the addend after, as with a fixed allowance."""
        for operator, shift in ("+", addend.value), ("-", -addend.value):
            for scaling in self._fitting(base.value, base.sources | addend.sources, shift):
                if len(base.ways) + len(scaling.ways) > 1:
                    yield joined(operator, chained(base.as_term(), scaling.ways), addend)


def _may_be_a_factor(term: Term) -> bool:
    """An angle in the evidence says which row applies, so its tangent fits only by chance."""
    entry = term.entries[0]
    is_quoted_angle = entry.origin is Origin.EVIDENCE and is_in("degree", entry.number)
    return not term.code and term.value != 1 and not is_quoted_angle


def _products_by_code(terms: list[Term]) -> dict[int, list[_Product]]:
    """Shortest first. None uses a fact twice, or two facts that are alternatives."""
    found = [_Product()]
    for term in terms:
        unfinished = [each for each in found if len(each.ways) < _MOST_MULTIPLIED and not each.sources & term.sources]
        unfinished = [each for each in unfinished if sum(t.code == term.code for _, t in each.ways) < _MOST_ALIKE]
        found += [each.extended(operator, term) for each in unfinished for operator in "*/"]
    by_code: dict[int, list[_Product]] = defaultdict(list)
    for each in sorted(found, key=lambda each: len(each.ways)):
        by_code[each.code].append(each)
    return by_code


def _has_idle_part(ways: tuple[_Way, ...]) -> bool:
    """Some factors cancel each other's dimensions. Scaling one quantity by a ratio of another kind is allowed."""
    codes = [term.code if operator == "*" else -term.code for operator, term in ways]
    if len(codes) == 3 and any(_are_in_proportion(a, b) for (_, a), (_, b) in combinations(ways, 2)):
        return len(set(map(abs, codes))) == 1
    return any(not sum(part) for size in range(2, len(codes)) for part in combinations(codes, size))


def _are_in_proportion(first: Term, second: Term) -> bool:
    """Two values of one thing, or a dose and the strength of a solution."""
    if first.code != second.code or not len(first.entries) == len(second.entries) == 1:
        return False
    one, other = first.entries[0], second.entries[0]
    return first.code == _DENSITY_CODE or (first.value != second.value and bool(one.name & other.name))


def _may_be_added(term: Term) -> bool:
    """A limit is compared with the answer, and is no part of it."""
    entry = term.entries[0]
    if entry.origin is Origin.EVIDENCE:
        return entry.has_cue("addition") or bool(entry.name & names_for("addend"))
    return not (entry.mention and entry.mention.bound) and not entry.name & names_for("limit")


def _starts(terms: list[Term]) -> Iterator[_Product]:
    """Each compound above or below the line, with or without gravity."""
    plain = [_Product().extended(operator, term) for term in _compounds(terms) if term.value for operator in "*/"]
    yield from plain
    if not any(term.code == GRAVITY.code for term in terms):
        yield from (start.extended(operator, GRAVITY) for start in (_Product(), *plain) for operator in "*/")


def _compounds(terms: list[Term]) -> Iterator[Term]:
    """Sums and differences of like values, totals of rates times amounts, and the measures of a circle."""
    groups: dict[int, list[Term]] = defaultdict(list)
    for term in terms:
        groups[term.code].append(term)
    few = [group for group in groups.values() if 1 < len(group) <= _MOST_ALIKE]
    for a, b in (pair for group in few for pair in combinations(group, 2) if not pair[0].sources & pair[1].sources):
        yield gap_between(a, b)
        yield from [] if a.is_reading else [joined("+", a, b)]
    additive = [group for group in few if not group[0].is_reading]
    for rates, amounts in (pair for pair in combinations(additive, 2) if len(pair[0]) == len(pair[1])):
        for order in permutations(amounts):
            first, *rest = (joined("*", rate, amount) for rate, amount in zip(rates, order, strict=True))
            yield chained(first, (("+", part) for part in rest))
    for term in groups[LENGTH_CODE]:
        if term.entries[0].name & names_for("diameter"):
            yield from (circle(term), circumference(term))


def _is_per_item(entry: Entry) -> bool:
    return entry.number.unit is not None and (COUNT, -1) in entry.number.unit.factors


def _is_a_count(entry: Entry) -> bool:
    return entry.origin is Origin.QUESTION and not entry.number.unit and bool(entry.mention and entry.mention.counted)


def _sums(plain: list[_Product], counted: list[_Product]) -> Iterator[_Product]:
    """Two like terms, to which the factors then apply together."""
    for first, second in combinations(
        [*(each for each in plain if len(each.ways) == 2 or _is_addend(each)), *counted], 2
    ):
        if not first.sources & second.sources:
            yield _Product().extended("*", joined("+", first.as_term(), second.as_term()))


def _is_addend(part: _Product) -> bool:
    return len(part.ways) == 1 and _may_be_added(part.ways[0][1])


def _scalings(factors: list[Term], rounding: str) -> list[_Product]:
    found = [_Product()]
    for factor in factors:
        unfinished = [each for each in found if len(each.ways) < _MOST_FACTORS and not each.sources & factor.sources]
        found += [each.extended(*way) for each, way in product(unfinished, _ways(factor, rounding))]
    return found


def _ways(factor: Term, rounding: str) -> list[_Way]:
    """A factor never makes a required count smaller, or a permitted one larger."""
    is_angle = is_in("degree", factor.entries[0].number)
    forms = trigonometric(factor) if is_angle else forms_of(factor) if factor.is_share else [factor]
    ways = [(operator, form) for form in forms if form.value and math.isfinite(form.value) for operator in "*/"]
    if not rounding or not ways or not _is_near_one(ways[0][1]):
        return ways
    return [
        (operator, form) for operator, form in ways if ((form.value > 1) == (operator == "*")) == (rounding == "ceil")
    ]


def _is_near_one(factor: Term) -> bool:
    return _FACTOR_RANGE[0] < factor.value < _FACTOR_RANGE[1]


def _is_contrary(scaling: _Product) -> bool:
    """Factors of one family, such as Ca and Cg, all multiply or all divide."""
    operators = {
        operator
        for operator, form in scaling.ways
        if _is_near_one(form) and not form.is_share and not form.entries[0].has_cue("dividing")
    }
    initials = {form.entries[0].symbol[:1] for _, form in scaling.ways}
    return len(operators) > 1 and len(initials) == 1 and "" not in initials


def _keeps_tolerances(base: _Product, scaling: _Product) -> bool:
    """The 20% of "22 µF ±20%" goes on the same side of the line as the 22 µF."""
    for operator, factor in scaling.ways:
        share = factor.entries[0]
        if share.mention and share.mention.is_tolerance:
            sides = {side for side, term in base.ways if any(_is_beside(entry, share) for entry in term.entries)}
            if sides and operator not in sides:
                return False
    return True


def _is_beside(entry: Entry, share: Entry) -> bool:
    return entry.sentence is share.sentence and entry.origin is not Origin.RESULT and entry.name <= share.name
