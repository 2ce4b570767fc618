"""What the rule packs found, for the checks to examine."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from engverify.model.pins import Pin


class Kind(Enum):
    OUTSIDE_RULES = auto()
    MIXED_METHODS = auto()
    FOREIGN_COMBINATION = auto()
    LIMIT = auto()
    LIMIT_STATE = auto()
    SKIPPED_COMBINATION = auto()
    FACTOR = auto()
    OMITTED_FACTOR = auto()
    EQUATION = auto()
    GRADE = auto()
    MIXED_STANDARDS = auto()
    SOURCE_DISAGREES = auto()


@dataclass(frozen=True, slots=True)
class Authority:
    """The entry of a pack that a finding rests on."""

    standard: str
    clause: str
    confirmed_by: str


@dataclass(frozen=True, slots=True)
class Breach:
    kind: Kind
    authority: Authority
    message: str
    at: Pin
    needed: str
    evidence: tuple[Pin, ...] = ()
    corrected: str | None = None
    proved: bool = False
    """The work leaves no doubt that the entry applies, and the departure is on the unsafe side."""
    inferred: bool = False
    is_on_loads: bool = False
    """It faults a whole load combination, and so each of its factors."""


@dataclass(frozen=True, slots=True)
class Standards:
    breaches: tuple[Breach, ...] = ()
