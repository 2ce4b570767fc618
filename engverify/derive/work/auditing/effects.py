"""What other inputs would do to the answer, which sets a finding's severity."""

from __future__ import annotations

import math
from typing import NamedTuple

from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.deciding.trials import described, passes
from engverify.derive.work.facts.entries import Overrides

SAME_RESULT = 1e-3
"""A result that moves by less than this share has not changed."""


class Effect(NamedTuple):
    text: str
    changes_answer: bool


def effect_of(usage: Usage, overrides: Overrides) -> Effect:
    return _on_selections(usage, overrides) or _on_trials(usage, overrides) or _on_results(usage, overrides)


def _on_selections(usage: Usage, overrides: Overrides) -> Effect | None:
    for selection in usage.selections:
        best = selection.best(overrides)
        if not selection.covers(selection.chosen, overrides) or (selection.must_be_best and best != selection.best()):
            needed = selection.required.shown(overrides)
            return Effect(f"{needed} would be needed, so the choice becomes {best or 'a larger one'}", True)
    return None


def _on_trials(usage: Usage, overrides: Overrides) -> Effect | None:
    for trial in usage.trials:
        if passes(trial) != passes(trial, overrides):
            return Effect(f"the check would read {described(trial, overrides)}, so the decision flips", True)
    for trial in reversed(usage.trials):
        if set(overrides) & (trial.demand.lineage() | trial.capacity.lineage()):
            return Effect(f"the check would read {described(trial, overrides)}, so the decision stands", False)
    return None


def _on_results(usage: Usage, overrides: Overrides) -> Effect:
    for result in reversed(usage.answers):
        if not math.isclose(result.value(), result.value(overrides), rel_tol=SAME_RESULT):
            return Effect(f"the result would be {result.shown(overrides)}, not {result}", True)
    if usage.trials:
        return Effect("no result changes", False)
    return Effect("the answer would be " + ", ".join(entry.shown(overrides) for entry in overrides), True)
