"""Inputs and hand-built records for tests of the parts that people touch."""

from engverify.model.findings import Check, Finding, Outcome, Severity
from engverify.model.pins import Pin
from engverify.model.review import Review
from engverify.report import Report
from engverify.report.record import Intake, Record

SOUND = "w = 5 kN/m; L = 6 m; M = wL²/8 = 22.5 kN·m"
WRONG = "w = 5 kN/m; L = 6 m; M = wL²/8 = 25.2 kN·m"

CASE = """\
# Floor beam

## Question

A simply supported beam spans L = 6 m and carries w = 5 kN/m. What is the midspan moment?

## Evidence

1. For a simply supported beam under a uniform load, M = wL²/8.

## Reasoning

PRIVATE-MARKER: I copied this from last year's job.

## Conclusion

M = 5 kN/m × (6 m)² / 8 = 22.5 kN·m [1].
"""


def row(check=Check.CALCULATION, outcome=Outcome.VERIFIED, severity=Severity.P3, line=1, **details):
    defaults = {
        "rule": "some-rule",
        "flaw": None if severity is Severity.P3 else check.flaw,
        "message": "A message.",
        "at": Pin("case.md", line, f"Text of line {line}"),
        "statement": f"Statement {line}",
    }
    return Finding(check=check, outcome=outcome, severity=severity, **(defaults | details))


def clean():
    """What a sound one-line claim leaves: one verified row, and seven checks with nothing to examine."""
    others = [check for check in Check if check is not Check.CALCULATION]
    return [row(), *(row(check, Outcome.NOT_APPLICABLE, at=None, statement="") for check in others)]


def report_of(*extra, review=None, protected=(), **intake):
    findings = tuple(sorted((*clean(), *extra), key=lambda finding: finding.check))
    defaults = {"target": "case.md", "title": "Beam", "slug": "case", "question": "", "file": "case.md"}
    record = Record(
        Intake(**(defaults | {"sha256": "ab" * 32, "budget": 60.0} | intake)),
        Review(findings, **({"scope": "arithmetic and units"} | (review or {}))),
    )
    return Report(record, protected)
