"""Findings: the rows of the evidence trail."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from engverify.model.pins import Pin


class Flaw(StrEnum):
    CODE_MISAPPLICATION = "code_misapplication"
    UNIT_SIGN_ERROR = "unit_sign_error"
    OMISSION = "omission"
    MISSING_FACTOR = "missing_factor"
    CALCULATION_ERROR = "calculation_error"
    SYNTHESIS_OVERREACH = "synthesis_overreach"
    CONFLICTING_STANDARD = "conflicting_standard"
    ENTAILMENT_FAILURE = "entailment_failure"
    UNVERIFIABLE_SOURCE = "unverifiable_source"
    UNVERIFIED_CLAIM = "unverified_claim"
    FAILED_PREDICATE = "failed_predicate"


class Check(IntEnum):
    APPLICABILITY = 1
    UNITS_AND_SIGNS = 2
    COMPLETENESS = 3
    FACTORS = 4
    CALCULATION = 5
    SOURCE_FIDELITY = 6
    CONFLICTS = 7
    ENTAILMENT = 8

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def flaw(self) -> Flaw:
        """The first eight flaws are listed in the order of their checks."""
        return list(Flaw)[self - 1]


class Outcome(StrEnum):
    """Worst first."""

    CONTRADICTED = "contradicted"
    BLOCKED = "blocked"
    PARTIAL = "partial"
    UNVERIFIABLE = "unverifiable"
    VERIFIED = "verified"
    NOT_APPLICABLE = "not_applicable"


class Severity(StrEnum):
    """Worst first, so `min` gives the most severe."""

    P0 = "P0"
    P1 = "P1"
    P2 = "P2"
    P3 = "P3"


@dataclass(frozen=True, slots=True)
class Finding:
    check: Check
    rule: str
    flaw: Flaw | None
    outcome: Outcome
    severity: Severity
    message: str
    at: Pin | None = None
    evidence: tuple[Pin, ...] = ()
    statement: str = ""
    """The atomic statement that this row judges; empty for a row about the review as a whole."""
    working: str = ""
    corrected: str | None = None
    needed: str = ""
    """What would decide or repair it; empty when nothing can."""
    affects: tuple[Pin, ...] = ()
    """Later lines that carry the same root cause."""
    inferred: bool = False
    proof: str = ""
    """For algebra: sympy source that tests it again."""

    @property
    def material(self) -> bool:
        return self.severity is not Severity.P3

    @property
    def establishes(self) -> bool:
        return self.outcome is Outcome.VERIFIED and bool(self.statement) and not self.material
