"""Wording that every format shares. Nothing here is escaped yet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from engverify.gate import Standing, Verdict
from engverify.model.findings import Check, Finding, Outcome
from engverify.model.pins import Pin
from engverify.report.record import Record

DISCLAIMER = "This report supports a review. It is not an engineering sign-off."
NO_FURTHER_ROUND = (
    "No finding can be repaired: there is no source to fetch and no value to correct. No further round is needed."
)


def within_file(pin: Pin) -> str:
    parts = (pin.clause, pin.cell and f"cell {pin.cell}", pin.page and f"page {pin.page}", f"line {pin.line}")
    return ", ".join(part for part in parts if part)


def place(pin: Pin | None) -> str:
    return f"{pin.file}, {within_file(pin)}" if pin else ""


def places(pins: Iterable[Pin]) -> str:
    return "; ".join(dict.fromkeys(map(place, pins)))


def message(finding: Finding) -> str:
    marked = finding.inferred and "[inferred]" not in finding.message
    return f"{finding.message} [inferred]" if marked else finding.message


def label(finding: Finding) -> str:
    return f"{finding.severity} {finding.outcome} · {finding.check.title} · {finding.rule}"


def details(finding: Finding) -> Iterator[tuple[str, str]]:
    """What backs a finding and what follows from it, each under its caption."""
    if finding.working:
        yield "Working", finding.working
    for pin in dict.fromkeys(finding.evidence):
        if pin != finding.at:
            yield "Evidence", f"{place(pin)}: “{pin.quote.strip()}”" if pin.quote.strip() else place(pin)
    if finding.corrected:
        yield "Corrected", finding.corrected
    if finding.affects:
        yield "Affects", places(finding.affects)
    if finding.needed:
        yield "Needed", finding.needed


def scope(record: Record) -> str:
    return record.review.scope or "nothing was checked"


def tally(record: Record) -> str:
    judgement = record.judgement
    counts = ", ".join(f"{judgement.count(standing)} {standing}" for standing in Standing)
    return f"{len(judgement.passed)}/{len(Check)} checks passed · statements: {counts} · {record.intake.mode}"


def working_shown(record: Record) -> list[str]:
    """The recomputed values behind the statements that held."""
    return list(dict.fromkeys(row.working for row in record.verified if row.working))


def corrected_conclusion(record: Record) -> list[str]:
    return list(record.review.corrected_conclusion) or [
        f"{place(row.at)}: {row.corrected}" for row in record.issues if row.corrected and row.at
    ]


def remedies(record: Record) -> list[str]:
    """What the author can do to change the verdict."""
    if record.judgement.verdict is Verdict.PASS:
        return []
    found = [_remedy(row) for row in record.issues]
    if record.review.clarifying_question:
        found.append(f"Answer this: {record.review.clarifying_question}")
    return list(dict.fromkeys(filter(None, found))) or [NO_FURTHER_ROUND]


def _remedy(finding: Finding) -> str:
    if finding.needed:
        remedy = finding.needed
    elif finding.corrected:
        remedy = f"Correct it to {finding.corrected}"
    elif finding.outcome is Outcome.CONTRADICTED:
        remedy = "Correct or withdraw the statement."
    else:
        return ""
    return f"{place(finding.at)}: {remedy}" if finding.at else remedy
