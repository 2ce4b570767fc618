"""A report for the terminal, with diagnostics as a compiler prints them."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator

from engverify.gate import Verdict
from engverify.model.findings import Check, Finding
from engverify.report import phrases
from engverify.report.escaping import plain
from engverify.report.record import Record
from engverify.report.underlining import excerpt, offending_span

_COLOURS = {Verdict.PASS: 32, Verdict.PARTIAL: 33, Verdict.BLOCKED: 31}
_MOST_WORKING_SHOWN = 6


def to_text(record: Record, *, colour: bool = False) -> str:
    verdict = record.judgement.verdict
    word = f"\x1b[1;{_COLOURS[verdict]}m{verdict}\x1b[0m" if colour else verdict
    # Indented, so that only our own words start a line.
    body = (f"  {line}" if line else "" for line in (*_body(record), *map(plain, phrases.model_reviews(record))))
    return "\n".join((f"{word}  {plain(record.intake.target)}", *body))


def _body(record: Record) -> Iterator[str]:
    held, passes = phrases.working_shown(record), record.judgement.verdict is Verdict.PASS
    scope = f"Scope: {plain(phrases.scope(record))}"
    if passes and len(held) == 1 and not record.notes:
        yield f"Holds: {plain(held[0])} · {scope} · {len(Check)}/{len(Check)} checks passed"
        return
    yield scope
    if record.review.clarifying_question:
        yield f"Question: {plain(record.review.clarifying_question)}"
    yield from (f"Holds: {plain(working)}" for working in held[:_MOST_WORKING_SHOWN])
    if len(held) > _MOST_WORKING_SHOWN:
        yield f"Holds: {len(held) - _MOST_WORKING_SHOWN} more steps; --format md lists them"
    yield from (f"Note: {plain(phrases.message(note))}" for note in record.notes)
    if not passes:
        for finding in record.issues:
            yield from ("", *_diagnostic(finding))
        yield from ("", *_way_forward(record))
        marks = [f"{phrases.mark_of(record, check)} {check.title:<17}" for check in Check]
        yield from ("".join(marks[:4]).rstrip(), "".join(marks[4:]).rstrip())
    yield phrases.tally(record)


def _diagnostic(finding: Finding) -> Iterator[str]:
    yield plain(f"{_locator(finding)}{finding.severity} {finding.outcome}: {phrases.message(finding)} [{finding.rule}]")
    if finding.at and (parts := excerpt(finding)):
        before, fault, after = (plain(f"|{part}|")[1:-1] for part in parts)  # The bars keep its spaces.
        gutter = f"{finding.at.line:>4}"
        yield f"{gutter} | {before}{fault}{after}"
        yield f"{' ' * len(gutter)} | {' ' * _width(before)}{'^' * _width(fault)}"
    yield from (f"     {caption}: {plain(text)}" for caption, text in phrases.details(finding))


def _locator(finding: Finding) -> str:
    if finding.at is None:
        return ""
    cell = f"cell {finding.at.cell}:" if finding.at.cell else ""
    return f"{finding.at.file}:{cell}{finding.at.line}:{offending_span(finding)[0] + 1}: "


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(each) else 1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def _way_forward(record: Record) -> Iterator[str]:
    lines = [f"Corrected conclusion: {plain(line)}" for line in record.review.corrected_conclusion[:1]]
    lines += [f"  {plain(line)}" for line in record.review.corrected_conclusion[1:]]
    if not record.issues:
        lines += [rule.reason for rule in record.judgement.fired]
    if phrases.remedies(record) == [phrases.NO_FURTHER_ROUND]:
        lines.append(phrases.NO_FURTHER_ROUND)
    if lines:
        yield from (*lines, "")
