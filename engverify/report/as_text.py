"""A report for the terminal. Only our own words start a line."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.gate import Verdict
from engverify.model.findings import Check, Finding, Outcome
from engverify.report import phrases
from engverify.report.escaping import plain
from engverify.report.record import Record

_COLOURS = {Verdict.PASS: 32, Verdict.PARTIAL: 33, Verdict.BLOCKED: 31}


def to_text(record: Record, *, colour: bool = False) -> str:
    verdict = record.judgement.verdict
    word = f"\x1b[1;{_COLOURS[verdict]}m{verdict}\x1b[0m" if colour else verdict
    body = (f"  {line}" if line else "" for line in _body(record))
    return "\n".join((f"{word}  {plain(record.intake.target)}", *body))


def _body(record: Record) -> Iterator[str]:
    yield f"Scope: {plain(phrases.scope(record))}"
    if record.review.clarifying_question:
        yield f"Question: {plain(record.review.clarifying_question)}"
    for working in phrases.working_shown(record):
        yield f"Holds: {plain(working)}"
    for note in record.notes:
        yield f"Note: {plain(phrases.message(note))}"
    if record.judgement.verdict is not Verdict.PASS:
        for finding in record.issues:
            yield ""
            yield from _issue(finding)
        yield ""
        yield from _way_forward(record)
        yield from (f"{check.value} {check.title:<16} {_worst(record, check)}" for check in Check)
    yield phrases.tally(record)


def _issue(finding: Finding) -> Iterator[str]:
    yield phrases.label(finding) + (f" ({plain(phrases.place(finding.at))})" if finding.at else "")
    yield f"  {plain(phrases.message(finding))}"
    for caption, text in phrases.details(finding):
        yield f"  {caption}: {plain(text)}"


def _way_forward(record: Record) -> Iterator[str]:
    lines = [f"Corrected conclusion: {plain(line)}" for line in record.review.corrected_conclusion[:1]]
    lines += [f"  {plain(line)}" for line in record.review.corrected_conclusion[1:]]
    if not record.issues:
        lines += [rule.reason for rule in record.judgement.fired]
    if phrases.remedies(record) == [phrases.NO_FURTHER_ROUND]:
        lines.append(phrases.NO_FURTHER_ROUND)
    if lines:
        yield from (*lines, "")


def _worst(record: Record, check: Check) -> str:
    rows = [row for row in record.review.findings if row.check is check]
    if material := [row.outcome for row in rows if row.material]:
        return min(material, key=list(Outcome).index)
    if not rows:
        return "not run"
    return "nothing to examine" if all(row.outcome is Outcome.NOT_APPLICABLE for row in rows) else "passed"
