"""Receipts as findings, so that proved claims pass through the same gate and reports as any other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from engverify.model.findings import Check, Finding, Flaw, Outcome, Severity
from engverify.model.review import Review
from engverify.proof.claims import Claim, Unusable, pass_condition
from engverify.proof.output import signs_in
from engverify.proof.receipts import Receipt, Result, command_form
from engverify.report import Report
from engverify.report.escaping import plain
from engverify.report.record import Intake, Record
from engverify.report.saving import slug

_CHECK = Check.CALCULATION
_SCOPE = "the claims' own predicates, on the files as they were at the time"
_NOT_EXAMINED = "A claim that is proved by a command or a file has nothing for this check."
_JUDGED = {
    Result.PASS: ("predicate-failed", None, Outcome.VERIFIED, Severity.P3),
    Result.FAIL: ("predicate-failed", Flaw.FAILED_PREDICATE, Outcome.CONTRADICTED, Severity.P0),
    Result.UNVERIFIED: ("predicate-unverified", Flaw.UNVERIFIED_CLAIM, Outcome.UNVERIFIABLE, Severity.P1),
}


def report_on(
    receipts: Sequence[Receipt],
    timeout: float,
    *,
    target: str,
    source: Path | None = None,
    digest: str = "",
    notes: Sequence[str] = (),
) -> Report:
    """`source` is the file that the claims came from, and `digest` the hash of what was read from it."""
    others = (
        Finding(check, "nothing-to-examine", None, Outcome.NOT_APPLICABLE, Severity.P3, _NOT_EXAMINED)
        for check in Check
        if check is not _CHECK or not receipts
    )
    findings = sorted((*map(_finding, receipts), *others), key=lambda finding: finding.check)
    questions = (each.claim.predicate.needed for each in receipts if isinstance(each.claim.predicate, Unusable))
    intake = Intake(
        target=target,
        title=target,
        slug=slug(source.stem if source else target),
        question="",
        file=receipts[0].claim.at.file if receipts else target,
        cell=receipts[0].claim.at.cell if receipts else None,
        sha256=digest or sha256(target.encode(errors="replace")).hexdigest(),
        budget=timeout,
        notes=tuple(notes),
    )
    review = Review(tuple(findings), _SCOPE, clarifying_question=next((q for q in questions if "?" in q), ""))
    return Report(Record(intake, review), (source.resolve(),) if source else ())


def remedy(receipt: Receipt) -> str:
    predicate = receipt.claim.predicate
    if isinstance(predicate, Unusable):
        return predicate.needed
    if receipt.result is Result.UNVERIFIED:
        return f"Remove the obstacle: {receipt.observation.observed}"
    return f"Change the work until {command_form(predicate)} gives this: {pass_condition(predicate)}."


def plan(claim: Claim) -> str:
    lines = [f"Claim: {claim.text}", f"Command: {command_form(claim.predicate)}"]
    lines.append(
        f"Needed: {claim.predicate.needed}"
        if isinstance(claim.predicate, Unusable)
        else f"Passes when: {pass_condition(claim.predicate)}"
    )
    return "\n  ".join(map(plain, lines))


def contract(receipt: Receipt, metric: str) -> Iterator[str]:
    """`metric` is the command that exits 0 if and only if the claim holds."""
    runs = receipt.observation.runs
    counts = f" ({signs_in(runs[-1].output)})" if runs else ""
    yield f"Contract: {plain(receipt.claim.text)}"
    yield f"  Metric: {plain(metric)}"
    yield f"  Threshold: {plain(pass_condition(receipt.claim.predicate))}"
    yield f"  Evidence file: {receipt.evidence.file if receipt.evidence else 'not kept'}{counts}"
    yield "  Rollback trigger: the metric exits non-zero after a change"


def _finding(receipt: Receipt) -> Finding:
    claim, holds = receipt.claim, receipt.result is Result.PASS
    verb = "holds" if holds else "failed" if receipt.result is Result.FAIL else "could not be checked"
    return Finding(
        _CHECK,
        *_JUDGED[receipt.result],
        message=f"“{claim.text}” {verb}. Required: {pass_condition(claim.predicate)}.",
        at=claim.at,
        evidence=(receipt.evidence,) if receipt.evidence else (),
        statement=claim.text,
        working=receipt.line,
        needed="" if holds else remedy(receipt),
    )
