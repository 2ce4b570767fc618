"""How a target stands at one commit."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from engverify import artifacts, gather
from engverify.api import verify_artifact
from engverify.gate import Verdict
from engverify.model.findings import Finding, Outcome, Severity
from engverify.model.packet import Packet
from engverify.model.pins import Pin
from engverify.proof.claims import Unusable
from engverify.proof.command import from_file, proved
from engverify.proof.project import Project
from engverify.proof.receipts import Receipt, Result
from engverify.report import Report, phrases

_WEIGHTS = {Severity.P0: 4.0, Severity.P1: 4.0, Severity.P2: 1.0, Severity.P3: 0.0}
"""Unsupported weighs as much as wrong, so that hiding a fault gains nothing."""


@dataclass(frozen=True, slots=True)
class Assessment:
    report: Report
    weight: float
    """Of what is still open. A round has to lower it."""
    is_repairable: bool
    receipts: Sequence[Receipt] = ()
    case: Packet | None = None
    lines: Sequence[Pin] = ()
    """Those of a notebook or script."""


@dataclass(frozen=True, slots=True)
class Target:
    path: str
    """From the top of the repository."""
    project: Project
    """The user's own, so that the builder can change neither the settings nor the sources."""
    mode: str | None
    timeout: float

    def assess(self, tree: Path) -> Assessment:
        with chdir(tree):  # Findings then name files as the builder knows them.
            return self._claims() if self.path.lower().endswith(".json") else self._calculation()

    def _claims(self) -> Assessment:
        report, receipts = proved(from_file(Path(self.path), self.project), self.project, self.timeout, quiet=True)
        unmet = [receipt for receipt in receipts if receipt.result is not Result.PASS]
        # Half is for failing at all, and half for how far from passing.
        weight = sum((1 + receipt.observation.shortfall) / 2 for receipt in unmet)
        return Assessment(report, weight, any(not isinstance(r.claim.predicate, Unusable) for r in unmet), receipts)

    def _calculation(self) -> Assessment:
        artifact, settings = artifacts.from_file(self.path), self.project.settings
        report = verify_artifact(artifact, settings, self.mode)
        issues = report.record.issues
        weight = 0.0 if report.verdict is Verdict.PASS else 1 + sum(_WEIGHTS[issue.severity] for issue in issues)
        is_repairable = any(map(_is_repairable, issues)) and phrases.remedies(report.record) != [
            phrases.NO_FURTHER_ROUND
        ]
        if artifact.notebook:
            lines = [pin for cell in artifact.notebook.cells for pin in cell.lines]
            return Assessment(report, weight, is_repairable, lines=lines)
        options = gather.GatherOptions(settings.sources, settings.as_quoted, documents=settings.documents)
        case = gather.gather_case(artifact.text, file=artifact.file, options=options).packet
        return Assessment(report, weight, is_repairable, case=case)


def _is_repairable(issue: Finding) -> bool:
    """Only the user can supply a source that could not be opened."""
    return issue.outcome is not Outcome.BLOCKED
