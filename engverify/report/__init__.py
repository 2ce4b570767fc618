"""The report that a review returns."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from engverify.gate import Verdict
from engverify.model.findings import Finding
from engverify.report import as_json
from engverify.report.record import Record


class Report:
    def __init__(self, record: Record, protected: tuple[Path, ...] = ()) -> None:
        self.record = record
        self._protected = protected

    @property
    def verdict(self) -> Verdict:
        return self.record.judgement.verdict

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.record.review.findings

    def to_dict(self) -> dict[str, Any]:
        return as_json.to_dict(self.record)
