"""What a rule module declares, and how it words its findings."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypedDict, Unpack

from engverify.model.findings import Check, Finding, Flaw, Outcome, Severity
from engverify.model.pins import Pin


class Details(TypedDict, total=False):
    evidence: tuple[Pin, ...]
    statement: str
    working: str
    corrected: str | None
    needed: str
    affects: tuple[Pin, ...]
    inferred: bool


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    check: Check

    def verified(self, message: str, at: Pin, **details: Unpack[Details]) -> Finding:
        return Finding(self.check, self.name, None, Outcome.VERIFIED, Severity.P3, message, at, **details)

    def note(self, message: str, at: Pin, **details: Unpack[Details]) -> Finding:
        """A qualification that can change neither a number nor a decision."""
        return Finding(self.check, self.name, None, Outcome.PARTIAL, Severity.P3, message, at, **details)

    def contradicted(
        self, message: str, at: Pin, severity: Severity = Severity.P0, **details: Unpack[Details]
    ) -> Finding:
        return Finding(self.check, self.name, self.check.flaw, Outcome.CONTRADICTED, severity, message, at, **details)

    def partial(self, message: str, at: Pin, severity: Severity = Severity.P2, **details: Unpack[Details]) -> Finding:
        return Finding(self.check, self.name, self.check.flaw, Outcome.PARTIAL, severity, message, at, **details)

    def unverifiable(
        self, message: str, at: Pin, severity: Severity = Severity.P2, **details: Unpack[Details]
    ) -> Finding:
        flaw = Flaw.UNVERIFIED_CLAIM
        return Finding(self.check, self.name, flaw, Outcome.UNVERIFIABLE, severity, message, at, **details)

    def blocked(self, message: str, at: Pin, **details: Unpack[Details]) -> Finding:
        flaw = Flaw.UNVERIFIABLE_SOURCE
        return Finding(self.check, self.name, flaw, Outcome.BLOCKED, Severity.P1, message, at, **details)
