"""What a review of one packet returns."""

from __future__ import annotations

from dataclasses import dataclass

from engverify.model.findings import Finding
from engverify.model.pins import Text


@dataclass(frozen=True, slots=True)
class Review:
    findings: tuple[Finding, ...]
    scope: str
    inputs: tuple[Text, ...] = ()
    """Values and declarations that were taken without a source."""
    corrected_conclusion: tuple[str, ...] = ()
    """The conclusion with each fix carried through; empty when nothing is wrong."""
    sensitivities: tuple[str, ...] = ()
    """How far a governing input can move before a decision flips."""
    clarifying_question: str = ""
