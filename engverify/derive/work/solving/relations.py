"""A number with no working, as a simple relation of known ones. A match that chance could give explains nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations, islice, product

from engverify.derive.arithmetic.agreement import agree
from engverify.derive.work.facts.entries import Entry, Operand, Origin, operand_for, worked_out
from engverify.derive.work.facts.pool import Pool
from engverify.model.expressions import Binary, Call, Expr, Group, Number, Symbol
from engverify.model.pins import Pin
from engverify.notation.constants import spelled_unit
from engverify.notation.dimensions import ANGLE, BIT, GAIN, LENGTH, METRE, Dimension

MOST_CHANCE = 0.12
MAX_CANDIDATES = 60_000
_NOWHERE = (0, 0)
_WINDOW = 1.5
_Build = Callable[[list[Operand]], Expr]


@dataclass(frozen=True, slots=True)
class Term:
    """A candidate value in SI units. `code` packs its dimension into an integer that adds under multiplication."""

    value: float
    code: int
    entries: tuple[Entry, ...]
    build: _Build


def code_of(dim: Dimension) -> int:
    counted = (*dim[:ANGLE], dim[BIT])
    return sum(round(exponent * 6) << (9 * index) for index, exponent in enumerate(counted))


_GAIN_CODE = 6 << (9 * GAIN)


def _is_logarithmic(code: int) -> bool:
    return bool(round(code / _GAIN_CODE * 6) % 512)


def atom(entry: Entry) -> Term:
    def build(operands: list[Operand]) -> Expr:
        operands.append(operand_for(entry))
        return operands[-1].node

    return Term(entry.number.value * entry.measure.scale, code_of(entry.measure.dim), (entry,), build)


def constant(value: float, unit: str = "", code: int = 0) -> Term:
    node: Expr = (
        Symbol(_NOWHERE, "π")
        if value == math.pi
        else Number(_NOWHERE, value, unit=spelled_unit(unit) if unit else None)
    )
    return Term(value, code, (), lambda _: node)


def joined(operator: str, left: Term, right: Term) -> Term:
    a, b = left.value, right.value
    value = (
        a + b
        if operator == "+"
        else a - b
        if operator == "-"
        else a * b
        if operator == "*"
        else a / b
        if b
        else math.inf
    )
    code = left.code if operator in "+-" else left.code + (right.code if operator == "*" else -right.code)
    if operator == "-" and left.code == right.code and _is_logarithmic(left.code) and left.code != _GAIN_CODE:
        code = _GAIN_CODE

    def build(operands: list[Operand]) -> Expr:
        sides = (part.build(operands) for part in (left, right))
        first, second = (Group(_NOWHERE, side) if isinstance(side, Binary) else side for side in sides)
        return Binary(_NOWHERE, operator, first, second)

    return Term(value, code, left.entries + right.entries, build)


ONE, TWO = constant(1), constant(2)
GRAVITY = constant(9.81, "m/s^2", code_of(METRE) - (12 << 18))


def _is_share(term: Term) -> bool:
    unit = term.entries[0].number.unit if len(term.entries) == 1 else None
    return unit is not None and unit.text in ("%", "percent", "per cent")


def _can_add(left: Term, right: Term) -> bool:
    return left.code == right.code or (
        _GAIN_CODE in (left.code, right.code)
        and all(t.entries and t.entries[0].measure.dim[GAIN] for t in (left, right))
    )


def pairs(first: Term, second: Term) -> Iterator[Term]:
    yield joined("*", first, second)
    for a, b in (first, second), (second, first):
        if not math.isclose(a.value, b.value, rel_tol=2e-3):
            yield joined("/", a, b)
        if _can_add(a, b):
            yield joined("-", a, b)
        if _is_share(b):
            yield from (joined(operator, a, form) for form in _forms(b) if form is not b for operator in "*/")
    if _can_add(first, second):
        yield joined("+", first, second)


def _shares_of_difference(first: Term, second: Term) -> Iterator[Term]:
    for a, b in ((first, second), (second, first)) if first.code == second.code else ():
        yield from (joined("/", joined("-", a, b), base) for base in (a, b))


def singles(term: Term, named: Callable[[str], bool]) -> Iterator[Term]:
    """Relations of one quantity; those that keep its dimension count only where the words name them."""
    yield from (joined(operator, term, TWO) for operator, cue in (("/", "halving"), ("*", "doubling")) if named(cue))
    yield joined("/", ONE, term)
    if term.code == 0 and named("complement"):
        yield joined("-", ONE, term)
        yield joined("-", term, ONE)
        yield joined("+", ONE, term)
    if term.code and named("weighing"):
        yield from (joined(operator, term, GRAVITY) for operator in "*/")
    if term.code == code_of(METRE):
        yield _circle(term)


class Search:
    def __init__(
        self,
        pool: Pool,
        entries: list[Entry],
        recent: list[Entry],
        at: Pin,
        named: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self.named = named
        self.pool = pool
        self.at = at
        self.recent = recent
        self.atoms = [atom(entry) for entry in entries if entry.number.value and math.isfinite(entry.number.value)]

    def families(self, code: int, wanted: set[Entry], *, far_reaching: bool, rounding: str) -> Iterator[Iterable[Term]]:
        """Simplest first. Longer relations draw only on what nothing has used yet."""
        near = [term for term in self.atoms if term.entries[0] in self.recent]
        far = [term for term in self.atoms if term.entries[0] not in self.recent]
        latest = [atom(entry) for entry in self.recent if code_of(entry.measure.dim) == code and entry.number.value][:2]
        yield (term for a, b in combinations(latest, 2) for term in pairs(a, b))
        yield (term for a, b in combinations(near, 2) for term in (*pairs(a, b), *_shares_of_difference(a, b)))
        yield (term for a in near for term in singles(a, self.named))
        if not far_reaching:
            return
        yield (term for a in near for b in far for term in (*pairs(a, b), *_shares_of_difference(a, b)))
        yield (term for a, b in combinations(far, 2) for term in pairs(a, b))
        yield (term for a in far for term in singles(a, self.named))
        fresh = [term for term in self.atoms if term.entries[0] in wanted or term.entries[0].origin is Origin.QUESTION]
        yield _sums(code, self.atoms)
        if not _is_logarithmic(code):
            yield _products(code, fresh, rounding)
        if rounding:
            return
        if not _is_logarithmic(code):
            yield _products(code, [*fresh, *_compounds(fresh)], rounding, needs_compound=True)
        yield _mixed(code, fresh)
        yield _sums_of_products(code, fresh)

    def find(
        self,
        target: Number,
        wanted: set[Entry],
        *,
        far_reaching: bool,
        rounding: str = "",
        including: Sequence[Entry] = (),
    ) -> Entry | None:
        """`wanted` holds the facts that an answer ought to use. `rounding` is ceil or floor, for a count."""
        measure = self.pool.units.measure(target.unit) if target.unit else None
        code = code_of(measure.dim) if measure else 0
        goal = target.value * (measure.scale if measure else 1)
        half = max(target.step / 2, 1e-9 * abs(target.value)) / abs(target.value) if target.value else 1.0
        if rounding:
            goal, half = goal + (0.5 if rounding == "floor" else -0.5), 0.5 / max(0.5, abs(goal))
        found: list[tuple[int, Entry]] = []
        factors = {entry for entry in wanted if entry.origin is Origin.EVIDENCE}

        def merit(term: Term) -> int:
            return len(wanted & set(term.entries)) + 2 * len(factors & set(term.entries))

        for rank, family in enumerate(self.families(code, wanted, far_reaching=far_reaching, rounding=rounding)):
            loose = measure is None and rank < 3 and not rounding
            near = [
                (abs(ratio - 1), term)
                for term in islice(family, MAX_CANDIDATES)
                if (term.code == code or loose)
                and goal
                and all(entry in term.entries for entry in including)
                and (not _is_logarithmic(code) or all(e.measure.dim[GAIN] for e in term.entries[:1]))
                for ratio in [_ratio(term, goal, loose and term.code != code)]
                if 1 / _WINDOW < ratio < _WINDOW
            ]
            tolerance = half + (0.0 if rounding else 0.004 * (rank > 5))
            matches = sorted(
                (t for gap, t in near if gap <= tolerance * 1.001 + 0.01 * _carries_rounding(t)),
                key=lambda t: (-merit(t), len(t.entries)),
            )
            for term in matches[:6]:
                rivals = {
                    round(gap, 9)
                    for gap, t in near
                    if gap > tolerance and merit(t) >= merit(term) and len(t.entries) <= len(term.entries)
                }
                if len(rivals) * tolerance / math.log(_WINDOW) <= MOST_CHANCE and (
                    entry := self.entry_for(term, target, rounding)
                ):
                    found.append((len(factors & set(term.entries)), entry))
                    break
            # A count is too coarse to tell a short relation from the full one, so the search goes on.
            if found and not rounding:
                break
        return max(found, key=lambda each: each[0])[1] if found else None

    def entry_for(self, term: Term, target: Number, rounding: str = "") -> Entry | None:
        operands: list[Operand] = []
        tree = term.build(operands)
        tree = Call(_NOWHERE, rounding, (tree,)) if rounding else tree
        if not agree(tree, target, self.pool.units).fit.holds:
            return None
        return worked_out(tree, operands, self.at, self.pool.units, target)

    def estimates(self, like: Number) -> list[Term]:
        """Every product or quotient of two known quantities that has this dimension."""
        code = code_of(self.pool.units.measure(like.unit).dim) if like.unit else 0
        return [
            t
            for a, b in combinations(self.atoms, 2)
            if a.code and b.code
            for t in pairs(a, b)
            if t.code == code != a.code
        ]


def completions(result: Entry, other: Entry, like: Number, at: Pin) -> Iterator[Entry]:
    """The result times or over the other, where that has the dimension of `like`."""
    code = code_of(result.units.measure(like.unit).dim) if like.unit else 0
    for term in (joined(operator, atom(result), atom(other)) for operator in "*/"):
        operands: list[Operand] = []
        if term.code == code and (entry := worked_out(term.build(operands), operands, at, result.units, like)):
            yield entry


def _ratio(term: Term, goal: float, in_own_unit: bool) -> float:
    return term.value / goal / (term.entries[0].measure.scale if in_own_unit else 1)


def _carries_rounding(term: Term) -> bool:
    return any(entry.recipe for entry in term.entries)


def _forms(share: Term) -> list[Term]:
    """A small percentage adds or takes off, unless it is a share "of" something; a large one is a fraction."""
    entry = share.entries[0]
    is_part = bool(entry.sentence and entry.mention and entry.sentence.plain.startswith(" of ", entry.mention.span[1]))
    changes = [joined("-", ONE, share), joined("+", ONE, share)] if share.value <= 0.5 else []
    return changes if changes and entry.has_cue("addition") and not is_part else [share, *changes]


def _ways(factor: Term, rounding: str) -> list[tuple[str, Term]]:
    """A factor never makes a required count smaller, or a permitted one larger."""
    ways = [(operator, form) for form in (_forms(factor) if _is_share(factor) else [factor]) for operator in "*/"]
    if not rounding or not 0.3 < ways[0][1].value < 2:
        return ways
    return [
        (operator, form) for operator, form in ways if ((form.value > 1) == (operator == "*")) == (rounding == "ceil")
    ]


def _scaled(base: Term, factors: list[Term], rounding: str) -> Iterator[Term]:
    for size in range(min(len(factors), 4) + 1):
        for chosen in combinations(factors, size):
            for ways in product(*(_ways(factor, rounding) for factor in chosen)):
                fractions = {
                    operator
                    for operator, form in ways
                    if 0.3 < form.value < 2 and not _is_share(form) and not form.entries[0].has_cue("dividing")
                }
                # Factors that the evidence lists side by side act the same way.
                if (
                    len(fractions) < 2
                    or rounding
                    or len({form.entries[0].symbol[:1] for _, form in ways}) > 1
                    or not ways[0][1].entries[0].symbol
                ):
                    yield _total(ways, base)


def _total(terms: Iterable[tuple[str, Term]], first: Term) -> Term:
    return reduce(lambda total, part: joined(part[0], total, part[1]), terms, first)


def _signed_sums(chosen: tuple[Term, ...], code: int) -> Iterator[Term]:
    for first in range(len(chosen)):
        rest = chosen[:first] + chosen[first + 1 :]
        for signs in product("+-", repeat=len(rest)):
            if "+" not in signs[:first]:
                yield replace(_total(zip(signs, rest, strict=True), chosen[first]), code=code)


def _sums(code: int, terms: list[Term]) -> Iterator[Term]:
    peers = [
        term
        for term in terms
        if term.code == code
        or (_is_logarithmic(code) and term.entries[0].measure.dim[GAIN] and not term.entries[0].measure.dim[LENGTH] < 0)
    ]
    for size in range(3, min(len(peers), 6) + 1):
        for chosen in combinations(peers[:9], size):
            yield from _signed_sums(chosen, code)


def _sums_of_products(code: int, terms: list[Term]) -> Iterator[Term]:
    """Two or three like terms, each a rate times its amount."""
    parts = [joined("*", a, b) for a, b in combinations(terms, 2) if a.code + b.code == code]
    for size in (2, 3):
        for chosen in combinations(parts[:24], size):
            if len({entry for part in chosen for entry in part.entries}) == 2 * size:
                yield _total((("+", part) for part in chosen[1:]), chosen[0])


def _mixed(code: int, terms: list[Term]) -> Iterator[Term]:
    for a, b in combinations(terms, 2):
        for c in (term for term in terms if term is not a and term is not b):
            if a.code == b.code != 0 and code in (a.code + c.code, a.code - c.code, c.code - a.code):
                for inner in (joined("+", a, b), joined("-", a, b) if a.value > b.value else joined("-", b, a)):
                    yield from (
                        term
                        for term in pairs(inner, c)
                        if c.code != code or term.value not in (inner.value + c.value, abs(inner.value - c.value))
                    )
            for inner in (joined("*", a, b), joined("/", a, b), joined("/", b, a)) if c.code == code else ():
                yield from (
                    (joined("+", inner, c), joined("-", inner, c), joined("-", c, inner)) if inner.code == code else ()
                )


def _compounds(terms: list[Term]) -> Iterator[Term]:
    """Differences of like givens, areas of circles, and gravity."""
    given = [term for term in terms if term.entries[0].origin is Origin.QUESTION]
    yield GRAVITY
    for a, b in combinations(given, 2):
        if a.code == b.code != 0 and sum(term.code == a.code for term in given) <= 3:
            yield joined("-", a, b) if a.value > b.value else joined("-", b, a)
    yield from (_circle(term) for term in terms if term.code == code_of(METRE) and "diamet" in term.entries[0].name)


def _circle(diameter: Term) -> Term:
    return joined("/", joined("*", constant(math.pi), joined("*", diameter, diameter)), constant(4))


def _products(code: int, terms: list[Term], rounding: str, *, needs_compound: bool = False) -> Iterator[Term]:
    measured = [term for term in terms if term.code and not _is_logarithmic(term.code)][:14]
    factors = [term for term in terms if not term.code and term.value != 1][:7]
    for size in range(0 if code == 0 else 1, 6):
        for chosen in combinations(measured, size):
            if needs_compound == all(len(term.entries) == 1 for term in chosen) or not _are_independent(chosen):
                continue
            for signs in product((1, -1), repeat=size):
                codes = [term.code * sign for term, sign in zip(chosen, signs, strict=True)]
                if sum(codes) == code and not _has_idle_part(codes, chosen):
                    ordered = [
                        ("*" if sign > 0 else "/", term)
                        for sign, term in sorted(zip(signs, chosen, strict=True), key=lambda pair: -pair[0])
                    ]
                    start = ordered.pop(0)[1] if ordered and ordered[0][0] == "*" else ONE
                    yield from _scaled(_total(ordered, start), factors, rounding)


def _are_independent(chosen: tuple[Term, ...]) -> bool:
    sources = [source for term in chosen for source in set().union(*(entry.lineage() for entry in term.entries))]
    return len(set(sources)) == len(sources)


def _has_idle_part(codes: list[int], chosen: tuple[Term, ...]) -> bool:
    """Some of the factors cancel each other's dimensions, so the dimensions do not call for them."""
    for size in range(2, len(codes)):
        for part in combinations(range(len(codes)), size):
            is_scaling = size == 2 == len(codes) - 1 and all(
                e.origin is Origin.QUESTION for i in part for e in chosen[i].entries
            )
            if not sum(codes[index] for index in part) and not is_scaling:
                return True
    return False
