"""Wording that every format shares. Nothing here is escaped yet."""

from __future__ import annotations

import platform
from collections.abc import Iterable, Iterator
from functools import cache

from engverify.gate import Standing, Verdict
from engverify.model.findings import Check, Finding, Outcome
from engverify.model.pins import Pin
from engverify.report.record import Record

DISCLAIMER = "This report supports a review. It is not an engineering sign-off."
NO_FURTHER_ROUND = (
    "No finding can be repaired: there is no source to fetch and no value to correct. No further round is needed."
)


def within_file(pin: Pin) -> str:
    parts = (_clause(pin.clause), pin.cell and f"cell {pin.cell}", _page(pin), _line(pin))
    return ", ".join(part for part in parts if part)


def _clause(clause: str) -> str:
    kind, _, number = clause.partition(" ")
    if kind in ("line", "page", "sheet"):  # The rest of the place says so.
        return ""
    if kind in ("table", "figure", "annex", "appendix") and " " not in number:
        return f"{kind.capitalize()} {number.upper()}"
    return f"§{clause}" if clause[:1].isdigit() else clause


def _page(pin: Pin) -> str:
    if pin.printed_page in ("", str(pin.page)):
        return f"page {pin.page}" if pin.page else ""
    return f"page {pin.page} (printed {pin.printed_page})" if pin.page else f"printed page {pin.printed_page}"


def _line(pin: Pin) -> str:
    if pin.sheet:
        return f"sheet {pin.sheet}, " + (f"cell {pin.sheet_cell}" if pin.sheet_cell else f"row {pin.line}")
    return f"paragraph {pin.line}" if pin.file.lower().endswith(".docx") else f"line {pin.line}"


def place(pin: Pin | None) -> str:
    return f"{pin.file}, {within_file(pin)}" if pin else ""


def places(pins: Iterable[Pin]) -> str:
    return "; ".join(dict.fromkeys(map(place, pins)))


def message(finding: Finding) -> str:
    marked = finding.inferred and "[inferred]" not in finding.message
    return f"{finding.message} [inferred]" if marked else finding.message


def label(finding: Finding) -> str:
    if finding.outcome is Outcome.VERIFIED:  # A rule is named for the fault, which was not found here.
        return finding.check.title
    return f"{finding.severity} {finding.outcome} · {finding.check.title} · {finding.rule}"


def details(finding: Finding) -> Iterator[tuple[str, str]]:
    """What backs a finding and what follows from it, each under its caption."""
    if finding.working:
        yield "Working", finding.working
    for pin in dict.fromkeys(finding.evidence):
        if pin != finding.at:
            yield "Evidence", _quoted(pin)
    if finding.corrected:
        yield "Corrected", finding.corrected
    if finding.affects:
        is_one_file = all(finding.at and pin.file == finding.at.file for pin in finding.affects)
        yield "Affects", "; ".join(dict.fromkeys(map(within_file if is_one_file else place, finding.affects)))
    if finding.needed and finding.needed != _correct_it(finding):
        yield "Needed", finding.needed


def scope(record: Record) -> str:
    return record.review.scope or "nothing was checked"


def tally(record: Record) -> str:
    passed = len(record.judgement.passed)
    return f"{passed}/{len(Check)} checks passed · statements: {statement_counts(record)} · {record.intake.mode}"


def model_reviews(record: Record) -> Iterator[str]:
    for call in record.intake.model_calls:
        outcome = f"{call.kept} finding{'s' * (call.kept != 1)}" if not call.failure else "did not happen"
        if call.discarded:
            outcome += f", {len(call.discarded)} discarded ({'; '.join(dict.fromkeys(call.discarded))})"
        counts = (call.prompt_tokens, call.completion_tokens)
        tokens = "token use not reported" if None in counts else "{} tokens in, {} out".format(*counts)
        yield f"Second reviewer ({call.role}) {call.model}: {outcome} · {tokens}"


def mark_for(finding: Finding) -> str:
    """So that nothing is told by colour alone."""
    if finding.outcome is Outcome.NOT_APPLICABLE:
        return "–"
    return "✓" if not finding.material else "✗" if finding.outcome is Outcome.CONTRADICTED else "?"


def mark_of(record: Record, check: Check) -> str:
    worst = record.worst_in(check)
    return mark_for(worst) if worst else "?"


@cache
def versions() -> dict[str, str]:
    from importlib.metadata import version

    return {name: version(name) for name in ("engverify", "pint", "sympy")} | {"python": platform.python_version()}


def statement_counts(record: Record) -> str:
    verified, failed, undecided = (f"{record.judgement.count(standing)} {standing}" for standing in Standing)
    if qualified := sum(statement.qualified for statement in record.judgement.statements):
        verified += f" ({qualified} only in part)"
    return f"{verified}, {failed}, {undecided}"


def working_shown(record: Record) -> list[str]:
    """The recomputed values behind the statements that held or, where nothing was computed, their evidence."""
    established = [row for row in record.verified if row.statement]
    shown = (
        [row.working for row in record.verified if row.working]
        or [_quoted(pin) for row in established for pin in row.evidence if pin != row.at]
        or [message(row) for row in established]
    )
    return list(dict.fromkeys(shown))


def _quoted(pin: Pin) -> str:
    return f"{place(pin)}: “{pin.quote.strip()}”" if pin.quote.strip() else place(pin)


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
        remedy = _correct_it(finding)
    elif finding.outcome is Outcome.CONTRADICTED:
        remedy = "Correct or withdraw the statement."
    else:
        return ""
    return f"{place(finding.at)}: {remedy}" if finding.at else remedy


def _correct_it(finding: Finding) -> str:
    return f"Correct it to {finding.corrected}."
