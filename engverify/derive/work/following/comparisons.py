"""Judges a comparison written in notation, on unrounded values and again on the written ones."""

from __future__ import annotations

import math
from dataclasses import replace

from engverify.derive.arithmetic.agreement import Fit, settle
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.situation import HOLDS
from engverify.derive.work.records import Comparison, Place, Step, Work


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
