"""What the audit of a notebook found, by topic, for the checks to examine."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

from engverify.model.pins import Pin, Text

if TYPE_CHECKING:
    from engverify.derive.audit.study import Study


class Certainty(Enum):
    HOLDS = auto()
    NOTED = auto()
    """A qualification that changes no number."""
    UNDECIDED = auto()
    SUSPECTED = auto()
    PROVED = auto()


@dataclass(frozen=True, slots=True)
class Observation:
    certainty: Certainty
    at: Pin
    message: str
    evidence: tuple[Pin, ...] = ()
    working: str = ""
    corrected: str | None = None
    needed: str = ""
    affects: tuple[Pin, ...] = ()
    inferred: bool = False


@dataclass
class Audit:
    steps: list[Observation] = field(default_factory=list)
    """Assignments that were re-derived, and those that could not be."""
    outputs: list[Observation] = field(default_factory=list)
    unit_labels: list[Observation] = field(default_factory=list)
    unlike_units: list[Observation] = field(default_factory=list)
    angles: list[Observation] = field(default_factory=list)
    temperatures: list[Observation] = field(default_factory=list)
    quotes: list[Observation] = field(default_factory=list)
    formulas: list[Observation] = field(default_factory=list)
    sums: list[Observation] = field(default_factory=list)
    verdicts: list[Observation] = field(default_factory=list)
    captions: list[Observation] = field(default_factory=list)
    twins: list[Observation] = field(default_factory=list)
    ignored: list[Observation] = field(default_factory=list)
    wrong_ends: list[Observation] = field(default_factory=list)
    changed_inputs: list[Observation] = field(default_factory=list)
    counted_twice: list[Observation] = field(default_factory=list)
    unsourced: list[Observation] = field(default_factory=list)
    replays: list[Observation] = field(default_factory=list)
    inputs: list[Text] = field(default_factory=list)
    summary: str = ""
    study: Study | None = None
    """The followed code, its inferred units and its Markdown. None where there is no notebook."""
