"""What the formula book found, for the checks to examine."""

from __future__ import annotations

from dataclasses import dataclass, field

from engverify.derive.audit.records import Observation


@dataclass(frozen=True, slots=True)
class Fault:
    seen: Observation
    statement: str
    """Empty unless another check has decided it, so that the book never adds to the confidence."""


@dataclass(frozen=True)
class Formulas:
    near_misses: list[Fault] = field(default_factory=list)
    outside_range: list[Fault] = field(default_factory=list)
    impossible: list[Fault] = field(default_factory=list)
