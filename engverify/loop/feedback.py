"""What the builder is told: each finding with its place and correction, and why its last round was discarded."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.loop.assessment import Assessment
from engverify.loop.progress import Progress
from engverify.model.findings import Finding
from engverify.proof.output import without_colour
from engverify.proof.receipts import Receipt, Result
from engverify.proof.reporting import remedy
from engverify.report import phrases
from engverify.report.escaping import plain

_OUTPUT_LINES = 40
_RULES = (
    "Repair the work in the current folder; it is committed for you. A round is discarded if it deletes or weakens a "
    "claim, changes the question, evidence, sources, tests or settings, or makes the build, lint or tests fail."
)


def feedback(target: str, standing: Assessment, progress: Progress) -> str:
    record = standing.report.record
    lines = [f"Round {len(progress.rounds) + 1} of {progress.budget}: {plain(target)} is {standing.report.verdict}."]
    lines += [record.machine_verdict, _RULES]
    if progress.rounds and (objection := progress.rounds[-1].objection):
        lines += ["", f"Your last round was discarded, and its changes are gone: {plain(objection)}"]
    if standing.receipts:
        lines += [line for each in standing.receipts if each.result is not Result.PASS for line in _receipt(each)]
    else:
        lines += [line for issue in record.issues for line in _issue(issue)]
    if corrected := phrases.corrected_conclusion(record):
        lines += ["", "Corrected conclusion:", *(f"  {plain(line)}" for line in corrected)]
    if record.review.clarifying_question and not standing.receipts:
        lines += ["", f"Question: {plain(record.review.clarifying_question)}"]
    return "\n".join(lines) + "\n"


def _issue(issue: Finding) -> Iterator[str]:
    yield ""
    yield phrases.label(issue)
    if issue.at:
        yield f"  At {plain(phrases.place(issue.at))}: {plain(issue.at.quote)}"
    yield f"  {plain(phrases.message(issue))}"
    yield from (f"  {caption}: {plain(text)}" for caption, text in phrases.details(issue))


def _receipt(receipt: Receipt) -> Iterator[str]:
    yield from ("", receipt.line, f"  Needed: {plain(remedy(receipt))}")
    for run in receipt.observation.runs[-1:]:
        yield from (f"  | {line}" for line in without_colour(run.output).splitlines()[-_OUTPUT_LINES:])
