"""What the formula book found, for the checks to examine."""

from __future__ import annotations

from dataclasses import dataclass, field

from engverify.derive.audit.records import Observation


@dataclass(frozen=True)
class Formulas:
    near_misses: list[Observation] = field(default_factory=list)
    outside_range: list[Observation] = field(default_factory=list)
    impossible: list[Observation] = field(default_factory=list)
