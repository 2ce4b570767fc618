"""What other inputs would do to the answer, which sets a finding's severity."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import telling
from engverify.derive.work.deciding.operations import last_operator
from engverify.derive.work.deciding.trials import described, passes, slack
from engverify.derive.work.facts.entries import Entry, Origin, Overrides
from engverify.derive.work.solving.binding import measures
from engverify.derive.work.solving.vocabulary import units_for

SAME_RESULT = 1e-3
"""A result that moves by less than this share has not changed."""


class Effect(NamedTuple):
    text: str
    changes_answer: bool | None
    """None where that cannot be computed."""


UNKNOWN = Effect("", None)


def effect_of(usage: Usage, overrides: Overrides) -> Effect:
    if any(math.isnan(value) for value in overrides.values()):
        return UNKNOWN
    moved = [result for result in reversed(usage.answers) if _moves(result, overrides)]
    return (
        _on_selections(usage, overrides)
        or _flipped_trial(usage, overrides)
        or _on_result([result for result in moved if _is_asked_for(usage, result)], overrides)
        or _standing_trial(usage, overrides)
        or _standing_margin(usage, moved, overrides)
        or _on_result(moved, overrides)
        or _on_nothing_computed(usage, overrides)
    )


def could_overturn(usage: Usage, overrides: Overrides) -> bool:
    """A check that passes would fail; or, with nothing checked, a result would move."""
    if not usage.trials:
        return any(_moves(result, overrides) for result in usage.answers)
    return any(passes(trial) and not passes(trial, overrides) for trial in usage.trials)


def is_safe_choice(usage: Usage, used: Entry, other: Entry) -> bool:
    """The other value would only ease the checks, which pass as they are or are said to be for the worst case."""
    swap = {used: other.value_in(used)}
    gains = [slack(trial, swap) - slack(trial) for trial in usage.trials]
    is_meant = all(map(passes, usage.trials)) or any(sentence.has("worst") for sentence in usage.sentences)
    return is_meant and any(gain > 0 for gain in gains) and all(gain >= 0 for gain in gains)


def worst(effects: Iterable[Effect], default: Effect = UNKNOWN) -> Effect:
    order = (False, None, True)
    return max(effects, key=lambda effect: order.index(effect.changes_answer), default=default)


def _moves(result: Entry, overrides: Overrides) -> bool:
    after = result.value(overrides)
    return not math.isnan(after) and not math.isclose(result.value(), after, rel_tol=SAME_RESULT)


def asks_for_a_figure(usage: Usage) -> bool:
    """Beside a selection, it takes a second request: "What is the movement, and what is the smallest seal?"."""
    return len(usage.pool.asked("asks_value")) > bool(usage.selections)


def _is_asked_for(usage: Usage, result: Entry) -> bool:
    """The "pull" of "What pull does it develop, and is that enough?". With a selection, the size is the answer."""
    if not asks_for_a_figure(usage):
        return False
    asked = (s.terms(s.clause_at(cue.span[0])) for s in usage.pool.asking for cue in s.found("asks_value"))
    name = telling(result.name | result.called)
    kind = {word for word in name if any(unit and measures(result, unit) for unit in units_for(word))}
    return bool(name) and any(len(name & words) > len(name) / 2 or kind & words for words in asked)


def _on_selections(usage: Usage, overrides: Overrides) -> Effect | None:
    for selection in usage.selections:
        best = selection.best(overrides)
        if not selection.covers(selection.chosen, overrides) or (
            selection.must_be_best and best not in (selection.best(), selection.choice.chosen)
        ):
            needed = selection.required.shown(overrides)
            return Effect(f"{needed} would be needed, so the choice becomes {best or 'a larger one'}", True)
    return None


def _flipped_trial(usage: Usage, overrides: Overrides) -> Effect | None:
    for trial in usage.trials:
        if passes(trial) != passes(trial, overrides):
            return Effect(f"the check would read {described(trial, overrides)}, so the decision flips", True)
    return None


def _standing_trial(usage: Usage, overrides: Overrides) -> Effect | None:
    for trial in reversed(usage.trials):
        if set(overrides) & (trial.demand.lineage() | trial.capacity.lineage()):
            return Effect(f"the check would read {described(trial, overrides)}, so the decision stands", False)
    return None


def _standing_margin(usage: Usage, moved: list[Entry], overrides: Overrides) -> Effect | None:
    """With no comparison written, what is "to spare" is the check: the decision stands while that keeps its sign."""
    last = next(iter(moved), None)
    if last is None or last_operator(last) != "-" or not (last.has_cue("margin") or last.has_cue("difference")):
        return None
    if not any(sentence.verdicts for sentence in usage.sentences) or last.value() * last.value(overrides) <= 0:
        return None
    return Effect(f"the margin would be {last.shown(overrides)}, so the decision stands", False)


def _on_result(moved: list[Entry], overrides: Overrides) -> Effect | None:
    return Effect(f"the result would be {moved[0].shown(overrides)}, not {moved[0]}", True) if moved else None


def _on_nothing_computed(usage: Usage, overrides: Overrides) -> Effect:
    if any(entry.origin is Origin.UNTRACED or entry.faulty for entry in usage.pool.entries):
        return UNKNOWN  # It may have gone into a result that we could not follow.
    if usage.trials:
        return Effect("no result changes", False)
    return Effect("the answer would be " + ", ".join(entry.shown(overrides) for entry in overrides), True)
