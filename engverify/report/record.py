"""Everything that a report says, before it is put in any format."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from engverify.gate import Judgement, by_importance, gate
from engverify.model.findings import Check, Finding, Outcome
from engverify.model.packet import Evidence
from engverify.model.review import Review
from engverify.model.variable import Variable
from engverify.notation.units import UnitSystem, unit_system
from engverify.report.basis import Basis
from engverify.reviewers.calls import ModelCall


class Mode(StrEnum):
    DIRECT = "direct"
    BLIND = "blind"


@dataclass(frozen=True, slots=True)
class Isolation:
    """What kept a blind review blind."""

    confinement: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Intake:
    target: str
    """A file's name, a claim's text, or the title of a case typed in a cell."""
    title: str
    slug: str
    """Names the saved report."""
    question: str
    file: str
    sha256: str
    budget: float
    cell: int | None = None
    jurisdiction: str = ""
    editions: tuple[str, ...] = ()
    unit_definitions: tuple[str, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    withheld_lines: tuple[int, ...] = ()
    isolation: Isolation | None = None
    notes: tuple[str, ...] = ()
    packet_sha256: str = ""
    as_quoted: bool = False
    source_folders: tuple[str, ...] = ()
    source_hashes: tuple[tuple[str, str], ...] = ()
    text: str | None = None
    """For work that has no file of its own, with its withheld lines blank."""
    first_line: int = 1
    variables: tuple[Variable, ...] = ()
    """The notebook's variables that the text names."""
    basis: Basis = field(default_factory=Basis)
    model_calls: tuple[ModelCall, ...] = ()

    @property
    def mode(self) -> Mode:
        return Mode.BLIND if self.isolation else Mode.DIRECT


@dataclass(frozen=True)
class Record:
    intake: Intake
    review: Review

    @cached_property
    def judgement(self) -> Judgement:
        return gate(self.review.findings)

    @property
    def issues(self) -> list[Finding]:
        """The findings that bear on the verdict, most important first."""
        return sorted((row for row in self.review.findings if row.material or row.flaw), key=by_importance)

    @property
    def verified(self) -> list[Finding]:
        return [row for row in self._harmless if row.outcome is Outcome.VERIFIED]

    @property
    def verified_working(self) -> list[Finding]:
        return list({row.working: row for row in self.verified if row.working}.values())

    @property
    def units(self) -> UnitSystem:
        return unit_system(self.intake.unit_definitions)

    def worst_in(self, check: Check) -> Finding | None:
        rows = (row for row in self.review.findings if row.check is check)
        return min(rows, key=lambda row: (row.severity, list(Outcome).index(row.outcome)), default=None)

    @property
    def notes(self) -> list[Finding]:
        """Qualifications that can change neither a number nor a decision."""
        return [row for row in self._harmless if row.outcome not in (Outcome.VERIFIED, Outcome.NOT_APPLICABLE)]

    @property
    def _harmless(self) -> list[Finding]:
        return [row for row in self.review.findings if not (row.material or row.flaw)]

    @property
    def machine_verdict(self) -> str:
        judgement = self.judgement
        pinned, total = judgement.line_pinned
        return (
            f"MACHINE_VERDICT: {judgement.verdict} | FLAW: {judgement.flaw or 'none'}"
            f" | CONFIDENCE: {judgement.confidence:.2f} | CHECKS_PASSED: {len(judgement.passed)}/{len(Check)}"
            f" | LINE_PINNED: {pinned}/{total}"
        )
