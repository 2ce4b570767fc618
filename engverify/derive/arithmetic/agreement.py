"""Does a written result agree with its working? The rounding rule, applied under every reading of the notation."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum

from engverify.derive.arithmetic.conversion import Converted, convert
from engverify.derive.arithmetic.values import DimensionMismatch, Undefined
from engverify.model.expressions import Expr, literal
from engverify.notation.numerals import figures
from engverify.notation.readings import Policy, Reading, explore
from engverify.notation.units import UnitSystem

HIDDEN_ROUNDING = 0.005
_FLOAT_NOISE = 1e-9


class Fit(IntEnum):
    """Best first."""

    EXACT = 0
    ROUNDED = 1
    AMBIGUOUS = 2
    WRONG = 3
    UNDEFINED = 4
    MISMATCHED = 5

    @property
    def holds(self) -> bool:
        return self <= Fit.ROUNDED


@dataclass(frozen=True, slots=True)
class Agreement:
    fit: Fit
    reading: Reading
    sides: Converted | None = None
    reason: str = ""
    rivals: tuple[tuple[str, float], ...] = ()
    """For ambiguous notation: each reading's name, and the value that it gives."""


def rounding_fit(sides: Converted, result: Expr) -> Fit:
    written = literal(result)
    half_step = written.step / 2 * (abs(sides.written / written.value) if written.value else 1) if written else 0.0
    gap = abs(sides.computed - sides.written) - _FLOAT_NOISE * max(abs(sides.computed), abs(sides.written))
    if not sides.written and written and written.step >= 1:
        half_step = _FLOAT_NOISE
    if gap <= half_step:
        return Fit.EXACT
    carried = half_step + sides.slack + (0.0 if written else sides.written_slack)
    # Whoever writes five figures did not round to three on the way.
    surplus = max(0, figures(written.value, written.step) - 4) if written and written.step else 0
    hidden = HIDDEN_ROUNDING / 5**surplus * abs(sides.computed) if sides.hides_rounding else 0.0
    return Fit.ROUNDED if gap <= max(carried, hidden) else Fit.WRONG


def agree(tree: Expr, result: Expr, units: UnitSystem) -> Agreement:
    return settle(lambda reading: (tree, result), units, rounding_fit)


def settle(
    sides_under: Callable[[Reading], tuple[Expr, Expr]], units: UnitSystem, judge: Callable[[Converted, Expr], Fit]
) -> Agreement:
    def attempt(reading: Reading) -> Agreement:
        tree, result = sides_under(reading)
        try:
            sides = convert(tree, result, units, reading)
        except DimensionMismatch as mismatch:
            return Agreement(Fit.MISMATCHED, reading, reason=str(mismatch))
        except Undefined as undefined:
            return Agreement(Fit.UNDEFINED, reading, reason=str(undefined))
        return Agreement(judge(sides, result), reading, sides)

    return _verdict([agreement for _, agreement in explore(attempt)])


def _verdict(attempts: list[Agreement]) -> Agreement:
    sensible = [attempt for attempt in attempts if attempt.sides]
    if not sensible:
        return min(attempts, key=lambda attempt: attempt.fit)
    if len(sensible) == 1:
        return sensible[0]
    plainest = min(_departures(attempt, Policy.SENSE) for attempt in sensible)
    sensible = [attempt for attempt in sensible if _departures(attempt, Policy.SENSE) == plainest]
    best: dict[tuple[tuple[str, int], ...], Agreement] = {}
    for attempt in sensible:
        key = _answers(attempt, Policy.DEFAULT) + _answers(attempt, Policy.OPEN)
        best[key] = min(best.get(key, attempt), attempt, key=lambda candidate: candidate.fit)
    usual = [attempt for attempt in best.values() if not _answers(attempt, Policy.DEFAULT)] or [*best.values()][:1]
    holding = [attempt for attempt in best.values() if attempt.fit.holds]
    failing = [attempt for attempt in usual if not attempt.fit.holds]
    if not failing or not holding:
        return (failing or usual)[0]
    return _ambiguous(failing[0], holding[0])


def _answers(attempt: Agreement, policy: Policy) -> tuple[tuple[str, int], ...]:
    picks = attempt.reading.picks.items()
    return tuple((question, pick.index) for question, pick in picks if pick.policy is policy and pick.index)


def _departures(attempt: Agreement, policy: Policy) -> tuple[int, tuple[tuple[str, int], ...]]:
    answers = _answers(attempt, policy)
    return sum(index for _, index in answers), answers


def _ambiguous(failing: Agreement, holding: Agreement) -> Agreement:
    assert failing.sides and holding.sides
    question, ours, theirs = next(
        (question, pick, other)
        for question, pick in holding.reading.picks.items()
        if pick.policy in (Policy.DEFAULT, Policy.OPEN)
        and (other := failing.reading.picks.get(question, replace(pick, index=0))).index != pick.index
    )
    rivals = (ours.options[ours.index], holding.sides.computed), (ours.options[theirs.index], failing.sides.computed)
    return replace(holding, fit=Fit.AMBIGUOUS, reason=question, rivals=rivals)
