"""The report that a review returns."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engverify.gate import Grade, Verdict
from engverify.model.findings import Finding, Flaw, Outcome
from engverify.report import as_html, as_json, as_markdown, as_text, saving, trail
from engverify.report.escaping import plain
from engverify.report.freshness import Watch
from engverify.report.phrases import DISCLAIMER
from engverify.report.record import Record
from engverify.settings import AnyPath

if TYPE_CHECKING:
    from pandas import DataFrame


class Report:
    """The result of one review. It shows itself in Jupyter and prints as text."""

    def __init__(
        self,
        record: Record,
        protected: tuple[Path, ...] = (),
        watch: Watch | None = None,
        redo: Callable[[], Report] | None = None,
    ) -> None:
        self.record = record
        self.protected = protected
        self.watch = watch or Watch()
        self.redo = redo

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

    @property
    def stale(self) -> list[str]:
        """What has changed among the variables and files that it used; empty while it is current."""
        return self.watch.changes()

    def again(self) -> Report:
        """The same check, on the files and variables as they are now."""
        assert self.redo, "a report from verify() knows how it was made"
        return self.redo()

    def panel(self) -> Any:
        """The trail as an interactive panel."""
        # The panel is built on reports, so it is found by name only when asked for.
        return import_module("engverify.panel").Panel(self)

    def to_dict(self) -> dict[str, Any]:
        return as_json.to_dict(self.record)

    def to_markdown(self) -> str:
        return as_markdown.to_markdown(self.record)

    def save(self, path: AnyPath | None = None, *, overwrite: bool = False) -> Path:
        """Write the report as `.ipynb`, `.html`, `.md`, `.csv` or `.json`, and return where.

        A folder, by default `outputs`, receives `<slug>-verification.ipynb`. An earlier report that nobody has edited
        is replaced; any other file only with `overwrite`; the work under review and the sources, never.
        """
        return saving.save(self.record, Path(path or saving.DEFAULT_FOLDER), self.protected, overwrite=overwrite)

    def __bool__(self) -> bool:
        """So that `assert verify(...)` cannot succeed on a claim that did not pass, or no longer stands."""
        return self.verdict is Verdict.PASS and not self.stale

    def __repr__(self) -> str:
        return self._text(self.stale)

    def _text(self, changes: list[str]) -> str:
        stale = "".join(f"\n  Stale: {plain(change)}" for change in changes)
        return f"{as_text.to_text(self.record)}{stale}\n  {DISCLAIMER}"

    def _repr_html_(self) -> str | None:
        return as_html.to_html(self.record, stale=self.stale)

    def _ipython_display_(self) -> None:
        """As an output that can be replaced once the report is stale."""
        from engverify.report.live import show

        show(self.forms, self.watch)

    def forms(self) -> dict[str, str]:
        """What Jupyter shows, by media type."""
        stale = self.stale  # It hashes every source that was used.
        return {"text/plain": self._text(stale), "text/html": as_html.to_html(self.record, stale=stale)}
