"""A number with no working, as a simple relation of known ones. A match that chance could give explains nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

from engverify.derive.arithmetic.agreement import agree
from engverify.derive.work.facts.entries import Entry, Operand, Origin, worked_out
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.solving import families
from engverify.derive.work.solving.terms import NOWHERE, Term, atom, code_for, is_logarithmic, joined
from engverify.model.expressions import Call, Number
from engverify.model.pins import Pin
from engverify.notation.dimensions import GAIN

_MOST_CHANCE = 0.12
"""The most matches that chance may be expected to give, among relations as good as the one found."""
_WINDOW = 1.5
"""Candidates within this ratio of the number show how crowded its neighbourhood is."""
_MAX_CANDIDATES = 60_000
_MATCHES_TRIED = 6
_NEAR_FAMILIES = 3
_SHORT_FAMILIES = 6
_UNSHOWN_ROUNDING = 0.004
_CARRIED_ROUNDING = 0.01
_TIE = 1.001

_Near = list[tuple[float, Term]]
"""Candidates, each with its relative gap from the number."""


@dataclass(frozen=True, slots=True)
class _Goal:
    number: Number
    code: int
    value: float
    tolerance: float
    rounding: str
    wanted: set[Entry]
    including: Sequence[Entry]

    def provisions_in(self, term: Term) -> int:
        return sum(entry.origin is Origin.EVIDENCE for entry in self.wanted.intersection(term.entries))

    def merit(self, term: Term) -> int:
        """How much it uses of what an answer ought to use; the evidence counts three times a given."""
        return len(self.wanted.intersection(term.entries)) + 2 * self.provisions_in(term)

    def admits(self, term: Term) -> bool:
        starts_in_decibels = all(entry.measure.dim[GAIN] for entry in term.entries[:1])
        has_required = all(entry in term.entries for entry in self.including)
        return has_required and (starts_in_decibels or not is_logarithmic(self.code))


class Search:
    """`recent` are the entries that the text has just spoken of; `named` tells whether its words have a cue."""

    def __init__(
        self,
        pool: Pool,
        entries: list[Entry],
        recent: list[Entry],
        at: Pin,
        named: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self._units = pool.units
        self._recent = recent
        self._at = at
        self._named = named
        self._atoms = [atom(entry) for entry in entries if entry.number.value and math.isfinite(entry.number.value)]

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
        goal = self._goal(target, wanted, rounding, including)
        if not goal.value:
            return None
        found: list[tuple[int, Entry]] = []
        for rank, family in enumerate(islice(self._families(goal), None if far_reaching else _NEAR_FAMILIES)):
            near = _near(family, goal, any_unit=not target.unit and rank < _NEAR_FAMILIES and not rounding)
            is_long = rank >= _SHORT_FAMILIES and not rounding
            found += islice(self._telling(near, goal, goal.tolerance + _UNSHOWN_ROUNDING * is_long), 1)
            # A count is too coarse to tell a short relation from the full one, so the search goes on.
            if found and not rounding:
                break
        return max(found, key=lambda each: each[0])[1] if found else None

    def estimates(self, like: Number) -> list[Term]:
        """Every product or quotient of two known quantities that has this dimension."""
        code = code_for(like, self._units)
        measured = [term for term in self._atoms if term.code]
        return [t for a, b in combinations(measured, 2) for t in families.pairs(a, b) if t.code == code != a.code]

    def _goal(self, target: Number, wanted: set[Entry], rounding: str, including: Sequence[Entry]) -> _Goal:
        value = target.value * (self._units.measure(target.unit).scale if target.unit else 1)
        tolerance = max(target.step / 2 / abs(target.value), 1e-9) if target.value else 1.0
        if rounding:  # The middle of the values that round to the count.
            value, tolerance = value + (0.5 if rounding == "floor" else -0.5), 0.5 / max(0.5, abs(value))
        return _Goal(target, code_for(target, self._units), value, tolerance, rounding, wanted, including)

    def _families(self, goal: _Goal) -> Iterator[Iterable[Term]]:
        """Simplest first."""
        near = [term for term in self._atoms if term.entries[0] in self._recent]
        far = [term for term in self._atoms if term.entries[0] not in self._recent]
        latest = [term for term in map(atom, self._recent) if term.code == goal.code and term.value][:2]
        yield (term for a, b in combinations(latest, 2) for term in families.pairs(a, b))
        yield (term for a, b in combinations(near, 2) for term in families.pairs_and_margins(a, b))
        yield (term for a in near for term in families.singles(a, self._named))
        yield (term for a in near for b in far for term in families.pairs_and_margins(a, b))
        yield (term for a, b in combinations(far, 2) for term in families.pairs(a, b))
        yield (term for a in far for term in families.singles(a, self._named))
        yield families.sums(goal.code, self._atoms)
        yield from self._long_families(goal)

    def _long_families(self, goal: _Goal) -> Iterator[Iterable[Term]]:
        """These draw only on the givens, and on what nothing has used yet."""
        code = goal.code
        fresh = [t for t in self._atoms if t.entries[0] in goal.wanted or t.entries[0].origin is Origin.QUESTION]
        if not is_logarithmic(code):
            yield families.products(code, fresh, goal.rounding)
        if goal.rounding:
            return
        if not is_logarithmic(code):
            yield families.products(code, [*fresh, *families.compounds(fresh)], "", needs_compound=True)
        yield families.mixed(code, fresh)
        yield families.sums_of_products(code, fresh)

    def _telling(self, near: _Near, goal: _Goal, tolerance: float) -> Iterator[tuple[int, Entry]]:
        """The matches that are no coincidence, best first, each with how many of the evidence's values it uses."""
        matches = [term for gap, term in near if gap <= tolerance * _TIE + _CARRIED_ROUNDING * _has_result(term)]
        matches.sort(key=lambda term: (-goal.merit(term), len(term.entries)))
        for term in matches[:_MATCHES_TRIED]:
            if _chance(term, near, goal, tolerance) <= _MOST_CHANCE and (entry := self._entry_for(term, goal)):
                yield goal.provisions_in(term), entry

    def _entry_for(self, term: Term, goal: _Goal) -> Entry | None:
        operands: list[Operand] = []
        tree = term.build(operands)
        tree = Call(NOWHERE, goal.rounding, (tree,)) if goal.rounding else tree
        if not agree(tree, goal.number, self._units).fit.holds:
            return None
        return worked_out(tree, operands, self._at, self._units, goal.number)


def completions(result: Entry, other: Entry, like: Number, at: Pin) -> Iterator[Entry]:
    """The result times or over the other, where that has the dimension of `like`."""
    code = code_for(like, result.units)
    for term in (joined(operator, atom(result), atom(other)) for operator in "*/"):
        operands: list[Operand] = []
        if term.code == code and (entry := worked_out(term.build(operands), operands, at, result.units, like)):
            yield entry


def _near(family: Iterable[Term], goal: _Goal, *, any_unit: bool) -> _Near:
    """`any_unit` is for a bare number, which may be in the unit of the values beside it."""
    found: _Near = []
    for term in islice(family, _MAX_CANDIDATES):
        if term.code == goal.code or any_unit:
            ratio = term.value / goal.value / (1 if term.code == goal.code else term.entries[0].measure.scale)
            if 1 / _WINDOW < ratio < _WINDOW and goal.admits(term):
                found.append((abs(ratio - 1), term))
    return found


def _chance(match: Term, near: _Near, goal: _Goal, tolerance: float) -> float:
    merit, size = goal.merit(match), len(match.entries)
    rivals = {round(gap, 9) for gap, t in near if gap > tolerance and len(t.entries) <= size and goal.merit(t) >= merit}
    return len(rivals) * tolerance / math.log(_WINDOW)


def _has_result(term: Term) -> bool:
    return any(entry.recipe for entry in term.entries)
