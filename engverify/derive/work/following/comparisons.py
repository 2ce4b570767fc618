"""Judges a comparison written in notation, on unrounded values and again on the written ones."""

from __future__ import annotations

import math
from dataclasses import replace

from engverify.derive.arithmetic.agreement import Fit, settle
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.situation import HOLDS
from engverify.derive.work.records import Comparison, Place, Step, Work
from engverify.derive.work.working.steps import Site
from engverify.model.expressions import Expr, Number, Symbol, literal


def compare(place: Place, left: Entry, relation: str, right: Entry, work: Work) -> None:
    def fit_of(first: float, second: float) -> Fit:
        return Fit.EXACT if HOLDS[relation](first, second) else Fit.WRONG

    def judged_at(first: float, second: float) -> tuple[Fit, str]:
        if not (math.isfinite(first) and math.isfinite(second)):
            return Fit.UNDEFINED, "one side has no value"
        if left.number.unit is None or right.number.unit is None:
            return fit_of(left.value_in(right, {left: first}), second), ""
        pair = replace(left.number, value=first), replace(right.number, value=second)
        agreement = settle(lambda _: pair, left.units, lambda sides, _: fit_of(sides.computed, sides.written))
        return agreement.fit, agreement.reason

    fit, reason = judged_at(left.value(), right.value())
    if fit in (Fit.EXACT, Fit.WRONG):
        as_written, _ = judged_at(left.number.value, right.number.value)
        work.comparisons.append(Comparison(place, left, relation, right, fit.holds, as_written.holds))
    elif not (left.faulty or right.faulty):
        work.steps.append(Step(place, fit, str(left), str(right), reason=reason, units_checked=True))


def opposite_sides(links: list[Expr], before: list[Entry | None], after: list[list[Expr]], site: Site) -> list[Entry]:
    """What a number is compared with and could pass for a rounding of: the 0.902 of `0.902 ≤ 0.90`."""
    number = literal(links[-1])
    if number is None or not all(literal(link) or isinstance(link, Symbol) for link in links):
        return []
    if not (before or after or site.mention.bound):
        return []
    matches = list(site.pool.restated_by(number))
    rounded = [entry for entry in matches if not math.isclose(entry.value_in(number), number.value)]
    if not before and not after:
        # In words, "just over 0.9" may be a rounding, unless something else is that limit.
        said = {seen.entry for seen in site.pool.appearances if seen.sentence is site.place.sentence}
        return [entry for entry in rounded if entry in said] if set(matches) - said else []
    later = [group[0] for group in after]
    return [e for e in rounded if e in before or any(_is_better_told_by(link, e, number, site) for link in later)]


def _is_better_told_by(link: Expr, entry: Entry, number: Number, site: Site) -> bool:
    if isinstance(link, Symbol):
        return site.pool.named(link.name) is entry
    other = literal(link)
    return other is not None and _gap(entry, other) < _gap(entry, number)


def _gap(entry: Entry, number: Number) -> float:
    return abs(entry.value_in(number) / number.value - 1) if number.value else math.inf
