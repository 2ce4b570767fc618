"""The gate: one pure function from findings to a verdict."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from engverify.model.findings import Check, Finding, Flaw, Outcome, Severity
from engverify.model.pins import Pin

MIN_LINE_PINNED = 0.8
MIN_CONFIDENCE = 0.7


class Verdict(StrEnum):
    """Worst first."""

    BLOCKED = "BLOCKED"
    PARTIAL = "PARTIAL"
    PASS = "PASS"


class Grade(StrEnum):
    PERFECT = "PERFECT"
    VERIFIED = "VERIFIED"
    PARTIAL = "PARTIAL"
    FEEDBACK = "FEEDBACK"
    FAILED = "FAILED"


class Standing(StrEnum):
    VERIFIED = "verified"
    FAILED = "failed"
    UNDECIDED = "undecided"


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    at: Pin | None
    standing: Standing
    qualified: bool
    """It counts as verified, but with a qualification that bears on the verdict."""


@dataclass(frozen=True, slots=True)
class GateRule:
    name: str
    verdict: Verdict
    reason: str


class LinePinned(NamedTuple):
    pinned: int
    total: int


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict
    fired: tuple[GateRule, ...]
    status: Outcome
    flaw: Flaw | None
    confidence: float
    grade: Grade
    passed: tuple[Check, ...]
    line_pinned: LinePinned
    statements: tuple[Statement, ...]

    def count(self, standing: Standing) -> int:
        return sum(statement.standing is standing for statement in self.statements)


def gate(findings: Iterable[Finding]) -> Judgement:
    rows = sorted(findings, key=by_importance)
    material = [row for row in rows if row.material]
    # A check that left no row never ran, so it has not passed.
    passed = tuple(sorted({row.check for row in rows} - {row.check for row in material}))
    examined = [row for row in rows if row.outcome is not Outcome.NOT_APPLICABLE]
    line_pinned = LinePinned(sum(bool(row.at or row.evidence) for row in examined), len(examined))
    statements = _statements(examined)
    decided = sum(statement.standing is not Standing.UNDECIDED for statement in statements)
    confidence = decided / len(statements) if statements else 0.0

    fired = _blocking_rules(rows) + _qualifying_rules(rows, passed, line_pinned, confidence)
    verdict = fired[0].verdict if fired else Verdict.PASS
    return Judgement(
        verdict=verdict,
        fired=fired,
        status=min((row.outcome for row in material), key=list(Outcome).index, default=Outcome.VERIFIED),
        flaw=next((row.flaw for row in rows if row.flaw), None) if fired else None,
        confidence=confidence,
        grade=_grade(verdict, examined),
        passed=passed,
        line_pinned=line_pinned,
        statements=statements,
    )


def by_importance(finding: Finding) -> tuple[Severity, tuple[bool, int, int, str], int, Check, str]:
    """Most severe first; among equals the earliest line, since a root cause comes before what it affects."""
    worst_first = list(Outcome).index(finding.outcome)
    return finding.severity, _place(finding.at), worst_first, finding.check, finding.flaw or ""


def _place(pin: Pin | None) -> tuple[bool, int, int, str]:
    return (False, pin.cell or 0, pin.line, pin.file) if pin else (True, 0, 0, "")


def _statements(rows: Sequence[Finding]) -> tuple[Statement, ...]:
    groups: dict[tuple[tuple[bool, int, int, str], str], list[Finding]] = defaultdict(list)
    for row in rows:
        if row.statement:
            groups[_place(row.at), row.statement].append(row)
    return tuple(_statement(text, group) for (_, text), group in sorted(groups.items()))


def _statement(text: str, rows: Sequence[Finding]) -> Statement:
    standing = _standing(rows)
    return Statement(text, rows[0].at, standing, standing is Standing.VERIFIED and any(row.material for row in rows))


def _standing(rows: Sequence[Finding]) -> Standing:
    if any(row.outcome is Outcome.CONTRADICTED for row in rows):
        return Standing.FAILED
    if any(row.material and row.outcome in (Outcome.UNVERIFIABLE, Outcome.BLOCKED) for row in rows):
        return Standing.UNDECIDED
    return Standing.VERIFIED


def _anything_established(rows: Sequence[Finding]) -> bool:
    return any(row.establishes for row in rows)


def _blocking_rules(rows: Sequence[Finding]) -> tuple[GateRule, ...]:
    severities = {row.severity for row in rows}
    return _fired(
        Verdict.BLOCKED,
        (Severity.P0 in severities, "wrong", "A number or a decision is wrong (P0)."),
        (Severity.P1 in severities, "unsupported", "The answer rests on something unsupported or unopened (P1)."),
        (not _anything_established(rows), "nothing-established", "No statement was established."),
    )


def _qualifying_rules(
    rows: Sequence[Finding], passed: Sequence[Check], line_pinned: LinePinned, confidence: float
) -> tuple[GateRule, ...]:
    flaws = {row.flaw for row in rows}
    pinned, total = line_pinned
    return _fired(
        Verdict.PARTIAL,
        (
            any(row.severity is Severity.P2 for row in rows),
            "could-change",
            "A finding could change a number or a decision (P2).",
        ),
        (len(passed) < len(Check), "checks-not-passed", f"Only {len(passed)} of the {len(Check)} checks passed."),
        (
            total > 0 and pinned / total < MIN_LINE_PINNED,
            "too-few-pinned",
            f"Only {pinned} of {total} findings point at a line; {MIN_LINE_PINNED:.0%} must.",
        ),
        (confidence < MIN_CONFIDENCE, "low-confidence", f"Under {MIN_CONFIDENCE:.0%} of the statements were decided."),
        (Flaw.SYNTHESIS_OVERREACH in flaws, "overreach", "The claim goes further than what was checked."),
        (Flaw.ENTAILMENT_FAILURE in flaws, "not-entailed", "A statement does not follow from its evidence."),
        (
            any(row.rule == "unearned-margin" and row.flaw for row in rows),
            "unearned-margin",
            "Margin language is not backed by the numbers.",
        ),
        (
            bool(flaws & {Flaw.OMISSION, Flaw.MISSING_FACTOR}),
            "unused-evidence",
            "Evidence that could change the answer went unused.",
        ),
    )


def _fired(verdict: Verdict, *rules: tuple[bool, str, str]) -> tuple[GateRule, ...]:
    return tuple(GateRule(name, verdict, reason) for holds, name, reason in rules if holds)


def _grade(verdict: Verdict, examined: Sequence[Finding]) -> Grade:
    if verdict is Verdict.PASS:
        return Grade.PERFECT if all(row.outcome is Outcome.VERIFIED for row in examined) else Grade.VERIFIED
    if any(row.outcome is Outcome.CONTRADICTED or row.severity is Severity.P0 for row in examined):
        return Grade.FEEDBACK
    return Grade.PARTIAL if _anything_established(examined) else Grade.FAILED
