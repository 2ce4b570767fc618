"""A builder's turn: what was asked for and what was said to be done, held against the live state."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engverify.gate import Verdict
from engverify.model.findings import Outcome
from engverify.proof.claims import Claim, Unusable
from engverify.proof.project import Project
from engverify.proof.receipts import Receipt, Result
from engverify.proof.reporting import remedy
from engverify.proof.transcript import Turn
from engverify.report import Report
from engverify.report.escaping import plain


def claims_of(turn: Turn, project: Project) -> list[Claim]:
    """What was both asked for and claimed is checked once, in the builder's words."""
    claims: dict[object, Claim] = {}
    for message in (*turn.request, *filter(None, (turn.closing,))):
        for claim in project.claims_in(message.text, message.at, trusted=False):
            claims[claim.predicate, claim.folder] = _without_option(claim)
    return list(claims.values())


def status_of(report: Report) -> str:
    if report.verdict is Verdict.PASS:
        return "verified"
    return "failed" if report.status is Outcome.CONTRADICTED else "unsure"


def account(report: Report, receipts: Sequence[Receipt]) -> Iterator[str]:
    verified, failed, unverified = ([each for each in receipts if each.result is result] for result in Result)
    yield f"STATUS: {status_of(report)}"
    yield f"CONFIDENCE: {report.grade}"
    yield from _section("What was verified", [_named(each) for each in verified])
    yield from _section("What was not verified", [f"{_named(each)}: {each.result}" for each in (*failed, *unverified)])
    yield from _section(
        "Feedback given",
        [f"“{each.claim.text}” is false: {each.observation.observed}. {remedy(each)}" for each in failed],
    )
    needed = [remedy(each) for each in unverified] if receipts else ["A turn that says what was done."]
    yield from _section("Needed next time", needed)
    counts = f"{len(verified)} verified, {len(failed)} failed, {len(unverified)} unverified"
    yield f"Counts: {len(receipts)} claims, {counts}"


def _without_option(claim: Claim) -> Claim:
    """`--command` goes with `--claim`, so it is no remedy here."""
    if not isinstance(claim.predicate, Unusable):
        return claim
    needed = claim.predicate.needed.replace("Give it with --command, or", "To check it,")
    return replace(claim, predicate=replace(claim.predicate, needed=needed))


def _named(receipt: Receipt) -> str:
    return f"{receipt.claim.text} (line {receipt.claim.at.line})"


def _section(title: str, items: Sequence[str]) -> Iterator[str]:
    yield f"{title}:"
    yield from (f"  - {plain(item)}" for item in items or ["nothing"])
