"""The evidence trail: one row for each finding, in the order of the eight checks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engverify.report import phrases
from engverify.report.escaping import plain
from engverify.report.record import Record

if TYPE_CHECKING:
    from pandas import DataFrame


def rows(record: Record) -> list[dict[str, int | str]]:
    return [
        {
            "check": finding.check.value,
            "name": finding.check.title,
            "outcome": finding.outcome.value,
            "severity": finding.severity.value,
            "finding": plain(phrases.message(finding)),
            "location": plain(phrases.place(finding.at)),
            "working": plain(finding.working),
            "corrected": plain(finding.corrected or ""),
            "evidence": plain(phrases.places(finding.evidence)),
            "statement": plain(finding.statement),
            "rule": finding.rule,
            "flaw": finding.flaw.value if finding.flaw else "",
        }
        for finding in record.review.findings
    ]


def to_frame(record: Record) -> DataFrame:
    import pandas as pd

    data = rows(record)
    return pd.DataFrame(data, index=pd.RangeIndex(1, len(data) + 1, name="#"))
