"""How far a provision applies to the case in hand, and why."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

from engverify.derive.work.facts.provision import Provision
from engverify.model.pins import Pin


class Standing(IntEnum):
    RULED_OUT = 0
    """A number or a label shows that it does not apply."""
    PASSED_OVER = 1
    """The question's words point to a sibling, or deny its condition."""
    DORMANT = 2
    """Nothing in the question meets its condition."""
    OPEN = 3
    APPLIES = 4


@dataclass(frozen=True, slots=True)
class Applicability:
    standing: Standing
    why: str = ""
    evidence: tuple[Pin, ...] = ()
    instead: Provision | None = None
