"""How far an input can move before the decision flips."""

from __future__ import annotations

import math

from engverify.derive.work.deciding.trials import described, passes, slack
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.records import Trial
from engverify.notation.rendering import quantity

MOVES = (1.1, 1.5, 3.0, 20.0)
"""The ratios by which an input is moved, either way, in search of a flip."""
BISECTIONS = 12
MOST_INPUTS = 12


def sensitivities(trials: list[Trial]) -> list[str]:
    """For the tightest trial, the input that flips it soonest."""
    trial = tightest(trials)
    if trial is None:
        return []
    soonest, to_beat = None, math.inf
    for entry in _inputs(trial)[:MOST_INPUTS]:
        if (ratio := _flipping_ratio(trial, entry, to_beat)) and abs(math.log(ratio)) < to_beat:
            soonest, to_beat = (ratio, entry), abs(math.log(ratio))
    if soonest is None:
        return []
    ratio, entry = soonest
    name = f"{entry.symbol} = " if entry.symbol else ""
    moved = quantity(entry.number.value * ratio, entry.number.unit, 3)
    return [
        f"The check {described(trial)} flips if {name}{entry} (line {entry.at.line}) moves to {moved}, "
        f"a change of {ratio - 1:+.1%}."
    ]


def tightest(trials: list[Trial]) -> Trial | None:
    return min((trial for trial in trials if math.isfinite(slack(trial))), key=slack, default=None)


def _inputs(trial: Trial) -> list[Entry]:
    sources = trial.demand.lineage() | trial.capacity.lineage()
    own = (Origin.QUESTION, Origin.DECLARED, Origin.NOTEBOOK)
    inputs = (entry for entry in sources if entry.origin in own and entry.number.value)
    return sorted(inputs, key=lambda entry: (entry.at.line, entry.number.span))


def _flipping_ratio(trial: Trial, entry: Entry, to_beat: float) -> float | None:
    """Gives up once the logarithm of the ratio is sure to be larger than `to_beat`."""
    now = passes(trial)

    def flips(ratio: float) -> bool:
        overrides = {entry: entry.number.value * ratio}
        # With both sides among the overrides, neither is worked out a second time.
        overrides |= {side: side.value(overrides) for side in (trial.demand, trial.capacity)}
        is_defined = math.isfinite(overrides[trial.demand] + overrides[trial.capacity])
        return is_defined and passes(trial, overrides) != now

    far = next((ratio for move in MOVES for ratio in (move, 1 / move) if flips(ratio)), None)
    if far is None:
        return None
    near = 1.0
    for _ in range(BISECTIONS):
        if abs(math.log(near)) > to_beat:
            return None
        middle = math.sqrt(near * far)
        near, far = (near, middle) if flips(middle) else (middle, far)
    return far
