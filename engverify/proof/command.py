"""`engverify prove`, and the part of it that `%verify --prove` shares."""

from __future__ import annotations

import json
import shlex
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from engverify import artifacts
from engverify.gate import Verdict
from engverify.model.errors import InputError
from engverify.model.pins import Pin
from engverify.proof import turn
from engverify.proof.claims import Claim, Command
from engverify.proof.document import read_claims
from engverify.proof.process import termination_as_interrupt
from engverify.proof.project import Project
from engverify.proof.prover import prove
from engverify.proof.receipts import Receipt, command_form, quoted
from engverify.proof.rechecking import ReceiptWatch
from engverify.proof.redaction import redacted, redacted_claim, without_paths
from engverify.proof.reporting import contract, plan, report_on
from engverify.proof.transcript import read_turn
from engverify.report import Report, saving
from engverify.report.escaping import plain
from engverify.settings import load_settings


@dataclass(frozen=True, slots=True)
class Request:
    target: str
    claims: Sequence[Claim]
    source: Path | None = None
    digest: str = ""
    command: Command = ()

    @property
    def in_words(self) -> bool:
        return self.source is None


def from_file(path: Path, project: Project) -> Request:
    claims = read_claims(path, project.settings.unit_definitions)
    return Request(artifacts.portable_name(path), claims, path, artifacts.read_text(path)[1])


def from_words(texts: Sequence[str], at: Pin, project: Project, command: Command = ()) -> Request:
    for text in texts:
        artifacts.from_text(text)  # Refuses what is empty, or is not Unicode.
    claims = [claim for text in texts for claim in project.claims_in(text, at, command=command)]
    if not claims:
        raise InputError('There is no claim to prove. Give one such as "tests pass".')
    return Request("; ".join(texts), claims, command=command)


def proved(
    request: Request, project: Project, timeout: float, *, redact: bool = False, quiet: bool = False
) -> tuple[Report, list[Receipt]]:
    """Unless `quiet`, prints each receipt as it comes: for claims in words, after the plan and before the contract."""

    def show(lines: Iterable[str]) -> None:
        for line in () if quiet else lines:
            print(line, flush=True)

    def hidden(text: str) -> str:
        return without_paths(text, project.root) if redact else text

    if request.in_words:
        show(plan(redacted_claim(claim) if redact else claim) for claim in request.claims)
    receipts = []
    for receipt in prove(request.claims, timeout, project.ledger):
        receipts.append(redacted(receipt) if redact else receipt)
        show([receipts[-1].line])
    contracts = [hidden(line) for line in _contracts(request, receipts)]
    show(contracts)
    report = report_on(
        receipts, timeout, target=hidden(request.target), source=request.source, digest=request.digest, notes=contracts
    )
    report.watch = ReceiptWatch(receipts=receipts, root=project.root)
    return report, receipts


def run(options: Namespace) -> int:
    project = Project.here(load_settings())
    request = _request(options, project)
    if options.report:
        saving.names_a_folder(Path(options.report))  # Refuses a bad name before anything runs.
    if options.dry_run:
        _list(request, options)
        return 0
    with termination_as_interrupt():
        report, receipts = proved(
            request, project, options.timeout_seconds, redact=options.redact, quiet=options.format != "text"
        )
    _print(report, receipts, options)
    if options.report is not None:
        print(plain(f"Saved {report.save(options.report)}"), file=sys.stderr)
    return 0 if report.verdict is Verdict.PASS else 1


def _request(options: Namespace, project: Project) -> Request:
    if bool(options.lines) != (options.transcript is not None):
        raise InputError("--transcript and --lines A:B go together")
    if options.proof and len(options.claim or ()) != 1:
        raise InputError("--command goes with a single --claim")
    if options.claim:
        return from_words(options.claim, Pin(artifacts.CLAIM_FILE, 1), project, options.proof or ())
    if options.transcript is None:
        return from_file(Path(options.file), project)
    path = Path(options.transcript)
    read = read_turn(path, *options.lines)
    return Request(artifacts.portable_name(path), turn.claims_of(read, project), path, read.sha256)


def _contracts(request: Request, receipts: Sequence[Receipt]) -> Iterator[str]:
    """The metric is our own command, since a runner also exits 0 when, say, it ran no test."""
    given = ("--command", shlex.join(request.command)) if request.command else ()
    for receipt in receipts if request.in_words else ():
        yield from contract(receipt, shlex.join(("engverify", "prove", "--claim", receipt.claim.text, *given)))


def _list(request: Request, options: Namespace) -> None:
    for claim in map(redacted_claim, request.claims) if options.redact else request.claims:
        command = command_form(claim.predicate)
        if options.format == "json":
            print(json.dumps({"claim": claim.text, "command": command}))
        else:
            print(plan(claim) if request.in_words else f"DRY_RUN · claim={quoted(claim.text)} · command={command}")


def _print(report: Report, receipts: Sequence[Receipt], options: Namespace) -> None:
    account = list(turn.account(report, receipts)) if options.transcript else []
    if options.format == "json":
        more = {"turn": {"status": turn.status_of(report), "account": account}} if account else {}
        print(json.dumps(report.to_dict() | {"receipts": [receipt.line for receipt in receipts]} | more))
    elif options.format == "md":
        print(report.to_markdown())
    elif account:
        print("\n".join(account))
