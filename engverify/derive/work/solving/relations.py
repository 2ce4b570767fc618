"""A number with no working, as a simple relation of known ones. A match that chance could give explains nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice

from engverify.derive.arithmetic.agreement import agree
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.solving import families
from engverify.derive.work.solving.alternatives import source_bits
from engverify.derive.work.solving.products import Products
from engverify.derive.work.solving.terms import Term, atom, code_for, entry_for, is_logarithmic, joined
from engverify.model.expressions import Number
from engverify.model.pins import Pin
from engverify.notation.dimensions import GAIN
from engverify.notation.numerals import figures

# The most matches that chance may be expected to give, among relations as good as the one found.
_CHANCE_IF_SHORT = 0.1
_CHANCE_IF_LONG = 0.04
TELLING_FIGURES = 3
"""With fewer, a number is the rounding of some relation or other."""
_WINDOW = 1.5
"""Candidates within this ratio of the number show how crowded its neighbourhood is."""
_NARROW_WINDOW = 0.1
"""Sums of like values bunch together, so the crowd is also counted close by."""
_FURTHEST_MISTAKE = 2.2
_MAX_CANDIDATES = 20_000
_MATCHES_TRIED = 6
_UNSHOWN_ROUNDING = 0.004
_CARRIED_ROUNDING = 0.01
_TIE = 1.001
_FLOAT_NOISE = 1e-9

_Near = list[tuple[float, Term]]
"""Candidates, each with its relative gap from the number."""


@dataclass(frozen=True, slots=True)
class Scope:
    """The text has just spoken of `recent`. Long relations draw on `inputs`, and ought to use `wanted`."""

    entries: list[Entry]
    recent: list[Entry] = field(default_factory=list)
    inputs: set[Entry] = field(default_factory=set)
    wanted: set[Entry] = field(default_factory=set)
    named: Callable[[str], bool] = lambda _: False
    """Whether the number's words have a cue of some kind."""
    is_far_reaching: bool = True
    cited: set[Entry] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class _Goal:
    number: Number
    code: int
    value: float
    tolerance: float
    rounding: str
    including: Sequence[Entry]

    def admits(self, term: Term) -> bool:
        starts_in_decibels = all(entry.measure.dim[GAIN] for entry in term.entries[:1])
        starts_in_decibels = starts_in_decibels or any(_is_a_loss_rate(entry) for entry in term.entries[1:2])
        has_required = all(entry in term.entries for entry in self.including)
        return has_required and (starts_in_decibels or not is_logarithmic(self.code))


@dataclass(frozen=True, slots=True)
class _Family:
    terms: Iterable[Term]
    is_long: bool = False
    is_sum: bool = False
    is_expected: bool = False
    """Its few members are what an author would state here, so a match is no chance."""
    must_be_exact: bool = False
    any_unit: bool = False
    """A bare number may be in the unit of the values beside it."""


class Search:
    def __init__(self, pool: Pool, scope: Scope, at: Pin) -> None:
        self._pool = pool
        self._scope = scope
        self._at = at

    def find(self, target: Number, rounding: str = "", including: Sequence[Entry] = ()) -> Entry | None:
        """`rounding` is ceil or floor, for a count."""
        goal = self._goal(target, rounding, including)
        found: list[tuple[Term, Entry]] = []
        for family in self._families(goal) if goal.value else ():
            found += islice(self._telling(family, goal), 1)
            # A count is too coarse to tell a short relation from the full one, so the search goes on.
            if found and not rounding:
                break
        return max(found, key=lambda each: self._provisions_in(each[0]))[1] if found else None

    def nearest_using(self, needed: set[Entry], target: Number, rounding: str = "") -> Entry | None:
        """Of the long relations that use all of these, the one that comes closest to the number."""
        goal = self._goal(target, rounding, ())
        if not goal.value or is_logarithmic(goal.code):
            return None
        products = self._products(goal, _FURTHEST_MISTAKE)
        for family in products.plain(), products.compound():
            if complete := [term for term in islice(family, _MAX_CANDIDATES) if needed <= set(term.entries)]:
                best = min(complete, key=lambda term: (len(term.entries), abs(math.log(term.value / goal.value))))
                return entry_for(best, self._at, self._pool.units, target, rounding)
        return None

    @cached_property
    def _atoms(self) -> list[Term]:
        entries = [entry for entry in self._scope.entries if entry.number.value and math.isfinite(entry.number.value)]
        bits = source_bits(entries, self._pool)
        return [replace(atom(entry), sources=bits[entry]) for entry in entries]

    @cached_property
    def _inputs(self) -> list[Term]:
        return [term for term in self._atoms if term.entries[0] in self._scope.inputs]

    def _provisions_in(self, term: Term) -> int:
        return sum(entry.origin is Origin.EVIDENCE for entry in self._scope.wanted.intersection(term.entries))

    def _merit(self, term: Term) -> int:
        """How much it uses of what an answer ought to use; the evidence counts three times a given."""
        return len(self._scope.wanted.intersection(term.entries)) + 2 * self._provisions_in(term)

    def _goal(self, target: Number, rounding: str, including: Sequence[Entry]) -> _Goal:
        units = self._pool.units
        value = target.value * (units.measure(target.unit).scale if target.unit else 1)
        tolerance = max(target.step / 2 / abs(target.value), 1e-9) if target.value else 1.0
        if rounding:  # The middle of the values that round to the count.
            value, tolerance = value + (0.5 if rounding == "floor" else -0.5), 0.5 / max(0.5, abs(value))
        return _Goal(target, code_for(target, units), value, tolerance, rounding, including)

    def _products(self, goal: _Goal, window: float) -> Products:
        return Products(goal.code, self._inputs, (goal.value / window, goal.value * window), goal.rounding)

    def _families(self, goal: _Goal) -> Iterator[_Family]:
        """Simplest first."""
        scope, is_bare = self._scope, not goal.number.unit and not goal.rounding
        by_entry = {term.entries[0]: term for term in self._atoms}
        near = [by_entry[entry] for entry in scope.recent if entry in by_entry]
        far = [term for term in self._atoms if term.entries[0] not in scope.recent]
        latest = [term for term in near if term.code == goal.code][:2]
        yield _Family(families.among(latest, families.pairs), any_unit=is_bare)
        yield _Family(families.last_two_alike(near) if not goal.code else (), is_expected=True)
        yield _Family(families.among(near, families.pairs_and_margins), any_unit=is_bare)
        yield _Family((term for a in near for term in families.singles(a, scope.named)), any_unit=is_bare)
        yield from self._families_at_hand(goal, near)
        is_coarse = figures(goal.number.value, goal.number.step) < TELLING_FIGURES
        if is_coarse and not goal.code and not scope.is_far_reaching:
            return  # A round percentage is exactly some ratio or other.
        one_step = partial(_Family, must_be_exact=is_coarse and not scope.is_far_reaching)
        yield one_step(term for a in near for b in far for term in families.pairs_and_margins(a, b))
        yield one_step(families.among(far, families.pairs))
        yield one_step(term for a in far for term in families.singles(a, scope.named))
        if scope.is_far_reaching:
            yield from self._long_families(goal, near)

    def _families_at_hand(self, goal: _Goal, near: list[Term]) -> Iterator[_Family]:
        """Single steps from the question's values, and from those of the sources that the sentence cites."""
        cited = [term for term in self._atoms if term.entries[0] in self._scope.cited]
        given = [term for term in self._atoms if term.entries[0].origin is Origin.QUESTION]
        peers = [term for term in given if goal.number.unit and term.entries[0].number.unit == goal.number.unit]
        readings = [term for term in self._atoms if term.is_reading and term.entries[0].is_fact]
        latest = [term for term in near if term.entries[0].origin is Origin.RESULT][:1]
        yield _Family(families.among(peers, families.differences))
        yield _Family(families.among(readings, families.differences), is_expected=len(readings) == 2)
        yield _Family(term for a in latest for b in (*given, *cited) for term in families.differences(a, b))
        yield _Family(term for a in cited if not a.code for term in families.singles(a, self._scope.named))

    def _long_families(self, goal: _Goal, near: list[Term]) -> Iterator[_Family]:
        addends = [term for term in self._atoms if term in near or term.entries[0] in self._scope.inputs]
        yield _Family(families.sums(goal.code, addends), is_long=True, is_sum=True)
        if is_logarithmic(goal.code):
            return
        products = self._products(goal, _WINDOW)
        yield _Family(products.plain(), is_long=True)
        if not goal.rounding:
            yield _Family(products.compound(), is_long=True)

    def _telling(self, family: _Family, goal: _Goal) -> Iterator[tuple[Term, Entry]]:
        """The matches that are no coincidence, best first."""
        near = _near(family, goal)
        reach = goal.tolerance * _TIE + _UNSHOWN_ROUNDING * (family.is_long and not goal.rounding)
        matches = [(gap, term) for gap, term in near if gap <= reach + _CARRIED_ROUNDING * _has_result(term)]
        if family.must_be_exact:
            matches = [(gap, term) for gap, term in matches if gap < _FLOAT_NOISE]
        # A relation that gives the very digits comes before one that only comes near them.
        exact = goal.tolerance * _TIE if family.is_long else _FLOAT_NOISE
        matches.sort(key=lambda m: (m[0] > exact, -self._merit(m[1]), len(m[1].entries), m[0]))
        most_chance = _CHANCE_IF_LONG if family.is_long and not goal.rounding else _CHANCE_IF_SHORT
        for gap, term in matches[:_MATCHES_TRIED]:
            tolerance = max(goal.tolerance, gap * family.is_long, _spacing(term, goal) * family.is_sum)
            if not family.is_expected and self._chance(term, near, tolerance, family) > most_chance:
                continue
            entry = entry_for(term, self._at, self._pool.units, goal.number, goal.rounding)
            if entry and entry.recipe and agree(entry.recipe.tree, goal.number, self._pool.units).fit.holds:
                yield term, entry

    def _chance(self, match: Term, near: _Near, tolerance: float, family: _Family) -> float:
        merit, size = self._merit(match), math.inf if family.is_long else len(match.entries)
        rivals = {
            round(gap, 9) for gap, t in near if gap > tolerance and len(t.entries) <= size and self._merit(t) >= merit
        }
        close_by = sum(gap < _NARROW_WINDOW for gap in rivals) if family.is_sum else 0
        return tolerance * max(len(rivals) / math.log(_WINDOW), close_by / _NARROW_WINDOW)


def completions(result: Entry, other: Entry, like: Number, at: Pin, pool: Pool) -> Iterator[Entry]:
    """The result times or over the other, where that has the dimension of `like`."""
    for term in (joined(operator, atom(result), atom(other)) for operator in "*/"):
        if term.code == code_for(like, pool.units) and (entry := entry_for(term, at, pool.units, like)):
            yield entry


def _near(family: _Family, goal: _Goal) -> _Near:
    found: _Near = []
    for term in islice(family.terms, _MAX_CANDIDATES):
        if term.code == goal.code or (family.any_unit and term.entries):
            ratio = term.value / goal.value / (1 if term.code == goal.code else term.entries[0].measure.scale)
            if 1 / _WINDOW < ratio < _WINDOW and goal.admits(term):
                found.append((abs(ratio - 1), term))
    return found


def _spacing(total: Term, goal: _Goal) -> float:
    """Sums of whole numbers are whole, so writing one as 87.0 makes it no harder to hit."""
    steps = (min(entry.number.step, 1.0) * entry.measure.scale for entry in total.entries)
    return min(steps, default=0.0) / 2 / abs(goal.value)


def _is_a_loss_rate(entry: Entry) -> bool:
    """So many decibels per kilometre or per splice, which may stand second in its product."""
    return bool(entry.measure.dim[GAIN]) and entry.number.unit is not None and len(entry.number.unit.factors) > 1


def _has_result(term: Term) -> bool:
    return any(entry.recipe for entry in term.entries)
