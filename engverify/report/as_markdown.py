"""A report as Markdown, a section at a time. Other programs parse the line under the verdict."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from engverify.gate import Statement, Verdict
from engverify.model.findings import Finding, Outcome
from engverify.model.packet import Access, Evidence
from engverify.model.pins import Pin
from engverify.model.variable import Variable
from engverify.report import phrases
from engverify.report.escaping import code, markdown, table_cell
from engverify.report.record import Record
from engverify.variables import unit_symbols

_ACCESS = {
    Access.GIVEN: "names no outside document",
    Access.OPENED: "opened",
    Access.AS_QUOTED: "as quoted, original not opened",
    Access.UNOPENED: "could not be opened",
}


def to_markdown(record: Record) -> str:
    return "\n\n".join(sections(record)) + "\n"


def sections(record: Record) -> list[str]:
    parts = (_verdict, _findings, _corrected, _trail, _restated, _sources, _undecided, _what_would_change)
    closing = (_inputs, _pins, _intake)
    return ["\n\n".join(part(record)) for part in (*parts, *closing)]


def _verdict(record: Record) -> Iterator[str]:
    judgement = record.judgement
    yield f"## Verdict: {judgement.verdict}"
    yield record.machine_verdict
    yield f"Scope: {markdown(phrases.scope(record))}"
    yield f"Subject: {markdown(record.intake.title)}"
    yield f"Status: {judgement.status} · grade: {judgement.grade} · {phrases.tally(record)}"
    if record.review.clarifying_question:
        yield f"**Clarifying question:** {markdown(record.review.clarifying_question)}"
    yield f"*{phrases.DISCLAIMER}*"


def _findings(record: Record) -> Iterator[str]:
    yield "## Findings"
    yield "### Checks that passed"
    passed = []
    for check in record.judgement.passed:
        rows = [row for row in record.review.findings if row.check is check]
        examined = sum(row.outcome is not Outcome.NOT_APPLICABLE for row in rows)
        summary = f"{examined} examined" if examined else markdown(rows[0].message)
        passed.append(f"**{check.value} {check.title}:** {summary}")
    yield _bullets(passed, "None.")
    yield "### Issues found"
    yield _bullets(map(_finding, record.issues), "None.")
    if record.notes:
        yield "### Notes"
        yield _bullets(map(_finding, record.notes))
    if record.verified:
        yield "### Working and quotes for what held"
        yield _bullets(map(_finding, record.verified))


def _finding(finding: Finding) -> str:
    flag = f" ({code(finding.flaw)})" if finding.flaw else ""
    lines = [f"**{phrases.label(finding)}**{flag}: {markdown(phrases.message(finding))}"]
    if finding.at:
        lines.append(f"At {markdown(phrases.place(finding.at))}: {code(finding.at.quote)}".rstrip(": "))
    lines += [f"{caption}: {markdown(text)}" for caption, text in phrases.details(finding)]
    return "\n  - ".join(lines)


def _corrected(record: Record) -> Iterator[str]:
    yield "## Corrected Conclusion"
    if record.judgement.verdict is Verdict.PASS:
        otherwise = "No correction is needed."
    elif record.judgement.status is Outcome.CONTRADICTED:
        otherwise = "The conclusion cannot stand as written; see the issues above."
    else:
        otherwise = "Nothing was shown to be wrong, so there is no correction. The issues above remain open."
    yield _bullets(map(markdown, phrases.corrected_conclusion(record)), otherwise)


def _trail(record: Record) -> Iterator[str]:
    yield "## Evidence Trail (Line-Pinned)"
    rows = []
    for number, row in enumerate(record.review.findings, start=1):
        pins = list(dict.fromkeys(pin for pin in (row.at, *row.evidence) if pin))
        files = list(dict.fromkeys(pin.file for pin in pins))
        where = phrases.places(pins) if len(files) > 1 else "; ".join(dict.fromkeys(map(phrases.within_file, pins)))
        cells = (
            str(number),
            f"{row.check.title}: {table_cell(phrases.message(row))}",
            table_cell("; ".join(files)) or "—",
            table_cell(where) or "—",
            f"{row.outcome} ({row.severity})",
        )
        rows.append(cells)
    yield _table(("#", "Finding", "Source", "Location (§/line)", "Verdict on claim"), rows)


def _restated(record: Record) -> Iterator[str]:
    yield "## Claim as Restated"
    yield _bullets(map(_statement, record.judgement.statements), "No statement that could be true or false was found.")
    yield f"Statements: {phrases.statement_counts(record)}."


def _inputs(record: Record) -> Iterator[str]:
    intake = record.intake
    rows = [("Question", intake.question, intake.file)] if intake.question else []
    rows += [("Taken without a source", text.content, phrases.place(text.pin())) for text in record.review.inputs]
    rows += [("Notebook variable", _variable(each), "") for each in intake.variables]
    rows += [("Inferred", row.message, phrases.place(row.at)) for row in record.notes if row.inferred]
    rows += [
        (f"Citation: {_ACCESS[item.access]}", item.source.content, phrases.place(item.at))
        for item in intake.evidence
        if item.source
    ]
    yield "## Inputs, Assumptions and Citations"
    yield _table(("Kind", "What", "Where"), ([table_cell(text) or "—" for text in row] for row in rows))


def _variable(variable: Variable) -> str:
    return f"{variable.name} = {variable.magnitude:.12g} {unit_symbols(variable.unit) if variable.unit else ''}"


def _pins(record: Record) -> Iterator[str]:
    found = (pin for row in record.review.findings for pin in (row.at, *row.evidence) if pin and pin.quote.strip())
    hashes = {record.intake.file: record.intake.sha256, **dict(record.intake.source_hashes)}
    by_file: dict[str, dict[str, Pin]] = {}
    for pin in sorted(found, key=lambda pin: (pin.cell or pin.page or 0, pin.line)):
        by_file.setdefault(pin.file, {})[phrases.within_file(pin)] = pin
    yield "## Quoted Lines"
    for file, pins in by_file.items():
        yield code(file) + (f", SHA-256 {code(hashes[file])}" if file in hashes else "")
        yield _table(("Location", "Text"), ([table_cell(where), table_cell(pin.quote)] for where, pin in pins.items()))
    yield from ["No line was quoted."] * (not by_file)


def _table(head: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in rows]
    return "\n".join([f"| {' | '.join(head)} |", "|" + " --- |" * len(head), *lines]) if lines else "None."


def _statement(statement: Statement) -> str:
    standing = "qualified" if statement.qualified else statement.standing
    return f"**{standing}:** {code(statement.text)}{_in_brackets(phrases.place(statement.at))}"


def _sources(record: Record) -> Iterator[str]:
    yield "## Governing Sources"
    yield _bullets((_source(item, record) for item in record.intake.evidence), "No source was cited.")


def _source(item: Evidence, record: Record) -> str:
    passages = [passage for passage in (item.passage, item.original) if passage]
    texts = [sentence for passage in passages for sentence in passage.sentences]
    texts += [cell for passage in passages for table in passage.tables for row in table.rows for cell in row]
    lines = {(pin.file, pin.page, pin.line) for text in texts for pin in text.lines}
    used_by = [
        str(number)
        for number, row in enumerate(record.review.findings, start=1)
        if any((pin.file, pin.page, pin.line) in lines for pin in row.evidence)
    ]
    facts = [_ACCESS[item.access]]
    if item.context_only:
        facts.append("context only")
    if used_by:
        facts.append(f"evidence for trail {'rows' if len(used_by) > 1 else 'row'} {', '.join(used_by)}")
    files = dict.fromkeys((pin.file, pin.sha256) for text in texts for pin in text.lines if pin.sha256)
    facts += [f"{code(file)} has SHA-256 {code(sha256)}" for file, sha256 in files]
    name = item.source.content if item.source else item.title or f"Evidence {item.label}"
    return f"{markdown(name)}{_in_brackets(phrases.place(item.at))}: {'; '.join(facts)}"


def _undecided(record: Record) -> Iterator[str]:
    yield "## What Could Not Be Verified"
    undecided = (row for row in record.issues if row.outcome in (Outcome.UNVERIFIABLE, Outcome.BLOCKED))
    yield _bullets(
        (
            f"{markdown(phrases.message(row))}{_in_brackets(phrases.place(row.at))}"
            + (f"\n  - Needed: {markdown(row.needed)}" if row.needed else "")
            for row in undecided
        ),
        "No statement was left undecided.",
    )


def _what_would_change(record: Record) -> Iterator[str]:
    yield "## What Would Change the Verdict"
    changes = (*phrases.remedies(record), *record.review.sensitivities)
    yield _bullets(map(markdown, changes), "A change to an input, or to a source, that this review took as given.")
    yield "Gate rules that fired:" if record.judgement.fired else "No gate rule fired."
    if record.judgement.fired:
        yield _bullets(f"{code(rule.name)} ({rule.verdict}): {rule.reason}" for rule in record.judgement.fired)


def _intake(record: Record) -> Iterator[str]:
    intake = record.intake
    items = {
        "Question": markdown(intake.question) or "not stated",
        "Artifact": code(intake.file) + (f", cell {intake.cell}" if intake.cell else ""),
        "Artifact SHA-256": code(intake.sha256),
        "Mode": str(intake.mode),
        "Jurisdiction": markdown(intake.jurisdiction) or "not stated",
        "Edition": markdown("; ".join(intake.editions)) or "not stated",
        "Time budget": f"{intake.budget:g} s",
    }
    if intake.unit_definitions:
        items["Custom units"] = ", ".join(map(code, intake.unit_definitions))
    if intake.isolation or intake.withheld_lines:
        items["Withheld lines"] = _ranges(intake.withheld_lines) or "none"
    items["Packet SHA-256"] = code(intake.packet_sha256)
    items["Versions"] = ", ".join(f"{name} {version}" for name, version in phrases.versions().items())
    if intake.isolation:
        items["Confinement"] = markdown("; ".join(intake.isolation.confinement)) or "no kernel started"
    notes = (*phrases.model_reviews(record), *intake.notes)
    yield "## Intake"
    yield _bullets([*(f"{name}: {value}" for name, value in items.items()), *map(markdown, notes)])


def _ranges(numbers: Iterable[int]) -> str:
    present = set(numbers)
    starts = sorted(number for number in present if number - 1 not in present)
    ends = sorted(number for number in present if number + 1 not in present)
    return ", ".join(str(start) if start == end else f"{start}–{end}" for start, end in zip(starts, ends, strict=True))


def _in_brackets(text: str) -> str:
    return f" ({markdown(text)})" if text else ""


def _bullets(items: Iterable[str], otherwise: str = "") -> str:
    return "\n".join(f"- {item}" for item in items) or otherwise
