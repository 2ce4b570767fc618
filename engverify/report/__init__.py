"""The report that a review returns."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from engverify.gate import Grade, Verdict
from engverify.model.findings import Finding, Flaw, Outcome
from engverify.report import as_html, as_json, as_markdown, as_text, saving, trail
from engverify.report.phrases import DISCLAIMER
from engverify.report.record import Record
from engverify.settings import AnyPath

if TYPE_CHECKING:
    from pandas import DataFrame


class Report:
    """The result of one review. It shows itself in Jupyter and prints as text."""

    def __init__(self, record: Record, protected: tuple[Path, ...] = ()) -> None:
        self.record = record
        self.protected = protected

    @property
    def verdict(self) -> Verdict:
        """Equal to "PASS", "PARTIAL" or "BLOCKED"."""
        return self.record.judgement.verdict

    @property
    def status(self) -> Outcome:
        """The worst outcome that bears on the verdict: it tells "wrong" from "could not decide"."""
        return self.record.judgement.status

    @property
    def flaw(self) -> Flaw | None:
        return self.record.judgement.flaw

    @property
    def grade(self) -> Grade:
        return self.record.judgement.grade

    @property
    def confidence(self) -> float:
        """The share of statements that were decided; not a probability."""
        return self.record.judgement.confidence

    @property
    def scope(self) -> str:
        return self.record.review.scope

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.record.review.findings

    @property
    def trail(self) -> DataFrame:
        """One row for each finding, in the order of the eight checks."""
        return trail.to_frame(self.record)

    def to_dict(self) -> dict[str, Any]:
        return as_json.to_dict(self.record)

    def to_markdown(self) -> str:
        return as_markdown.to_markdown(self.record)

    def save(self, path: AnyPath | None = None, *, overwrite: bool = False) -> Path:
        """Write the report as `.ipynb`, `.md` or `.json`, and return where.

        A folder, by default `outputs`, receives `<slug>-verification.ipynb`. An earlier report that nobody has edited
        is replaced; any other file only with `overwrite`; the work under review and the sources, never.
        """
        return saving.save(self.record, Path(path or saving.DEFAULT_FOLDER), self.protected, overwrite=overwrite)

    def __bool__(self) -> bool:
        """So that `assert verify(...)` cannot succeed on a claim that did not pass."""
        return self.verdict is Verdict.PASS

    def __repr__(self) -> str:
        return f"{as_text.to_text(self.record)}\n  {DISCLAIMER}"

    def _repr_html_(self) -> str | None:
        return as_html.to_html(self.record)
