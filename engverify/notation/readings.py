"""Notation that can be read in more than one way, and the search over its readings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeVar

MAX_READINGS = 64
T = TypeVar("T")


class Policy(Enum):
    SENSE = auto()
    """The first option that makes the dimensions agree; values play no part."""
    DEFAULT = auto()
    """The first option. A claim that holds only under another is ambiguous."""
    OPEN = auto()
    """No default. A claim that holds under some and not others is ambiguous."""
    EITHER = auto()
    """Each option is a sound thing to write."""


@dataclass(frozen=True, slots=True)
class Pick:
    policy: Policy
    options: Sequence[str]
    index: int


@dataclass(slots=True)
class Reading:
    """One answer to each question that the notation raised; unasked questions get their first option."""

    answers: dict[str, int] = field(default_factory=dict)
    picks: dict[str, Pick] = field(default_factory=dict)

    def choose(self, question: str, policy: Policy, options: Sequence[str]) -> int:
        if question not in self.picks:
            self.picks[question] = Pick(policy, options, self.answers.get(question, 0))
        return self.picks[question].index

    def again(self) -> Reading:
        return Reading(dict(self.answers))


def explore(attempt: Callable[[Reading], T]) -> list[tuple[Reading, T]]:
    """The attempt under every reading, those nearest the default first."""
    results: list[tuple[Reading, T]] = []
    pending = [Reading()]
    while pending and len(results) < MAX_READINGS:
        reading = pending.pop(0)
        results.append((reading, attempt(reading)))
        answers = dict(reading.answers)
        for question, pick in reading.picks.items():
            if question not in answers:
                pending += [Reading({**answers, question: index}) for index in range(1, len(pick.options))]
                answers[question] = 0
    return results
