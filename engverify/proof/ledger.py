"""The log of every run, and the evidence files beside it. No result is ever served from here."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple, dataclass, fields
from pathlib import Path
from typing import BinaryIO

import msgspec

from engverify.model.pins import Pin
from engverify.model.writing import write_whole
from engverify.proof.claims import pass_condition
from engverify.proof.output import signs_in
from engverify.proof.receipts import Receipt, command_form
from engverify.proof.seen import Seen, seen_by
from engverify.report.escaping import plain
from engverify.report.saving import slug

FOLDER = ".engverify"
LOG = Path(FOLDER, "verify-log.tsv")


@dataclass(frozen=True, slots=True)
class Row:
    timestamp: str
    claim: str
    command: str
    expected: str
    actual: str
    verdict: str
    evidence_file: str
    duration_ms: str
    run_count: str


COLUMNS = tuple(column.name for column in fields(Row))


@dataclass(frozen=True, slots=True)
class Ledger:
    root: Path

    def record(self, receipt: Receipt) -> Pin:
        """Returns the first line of the evidence file. Raises `OSError` where nothing can be written."""
        claim, runs = receipt.claim, receipt.observation.runs
        stamp = receipt.timestamp.replace(":", "")
        evidence = own_folder(self.root, "evidence") / f"{stamp}-{slug(claim.text)}-{os.urandom(4).hex()}.txt"
        write_whole(evidence, ("\n".join(_evidence(receipt)) + "\n").encode(errors="replace"))
        write_whole(evidence.with_suffix(".json"), json.dumps(asdict(seen_by(claim))).encode())
        row = Row(
            timestamp=receipt.timestamp,
            claim=claim.text,
            command=command_form(claim.predicate),
            expected=pass_condition(claim.predicate),
            actual=receipt.observation.observed,
            verdict=receipt.result,
            evidence_file=evidence.relative_to(self.root).as_posix(),
            duration_ms=str(round(1000 * sum(run.seconds for run in runs))),
            run_count=str(len(runs) or int(receipt.result != "UNVERIFIED")),
        )
        append_row(self.root / LOG, COLUMNS, astuple(row))
        return Pin(row.evidence_file, 1)

    def rows(self) -> list[Row]:
        try:
            lines = (self.root / LOG).read_text(encoding="utf-8", errors="replace").split("\n")
        except OSError:
            return []
        cells = (tuple(map(_from_cell, line.split("\t"))) for line in lines)
        return [Row(*row) for row in cells if len(row) == len(COLUMNS) and row != COLUMNS]

    def seen_for(self, evidence_file: str) -> Seen | None:
        try:
            saved = json.loads((self.root / evidence_file).with_suffix(".json").read_bytes())
            return msgspec.convert(saved, Seen)
        except (OSError, ValueError, msgspec.ValidationError):
            return None


def own_folder(root: Path, *names: str) -> Path:
    """It ignores itself, so git shows no change in the user's checkout."""
    folder = root.joinpath(FOLDER, *names)
    folder.mkdir(parents=True, exist_ok=True)
    if not (ignore := root / FOLDER / ".gitignore").exists():
        write_whole(ignore, b"*\n")
    return folder


def append_row(path: Path, header: Sequence[str], cells: Sequence[str]) -> None:
    with path.open("a+b", buffering=0) as file:
        lock(file, wait=True)
        if size := file.seek(0, os.SEEK_END):
            file.seek(size - 1)
            start = "" if file.read(1) == b"\n" else "\n"  # A writer that was killed may have left half a row.
        else:
            start = "\t".join(header) + "\n"
        unwritten = (start + "\t".join(map(_as_cell, cells)) + "\n").encode()
        try:
            while unwritten:  # A disk that fills takes what it can, and refuses only the next write.
                unwritten = unwritten[file.write(unwritten) :]
        except OSError:
            file.truncate(size)
            raise


def lock(file: BinaryIO, *, wait: bool) -> None:
    """Held until the file is closed or the process dies. Raises `OSError` if it is taken and `wait` is false."""
    if sys.platform == "win32":
        import msvcrt

        file.seek(0)
        msvcrt.locking(file.fileno(), msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)


def _as_cell(text: str) -> str:
    """A cell that starts with a quotation mark is quoted, or a CSV reader would run on into the next."""
    line = plain(text)
    return '"' + line.replace('"', '""') + '"' if line.startswith('"') else line


def _from_cell(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell


def _evidence(receipt: Receipt) -> Iterator[str]:
    yield receipt.line
    for number, run in enumerate(receipt.observation.runs, start=1):
        ending = "timed out" if run.exit_code is None else f"exit {run.exit_code}"
        yield f"--- run {number}: {ending} after {run.seconds:.3f} s; {signs_in(run.output)}"
        yield from ("--- stdout", run.stdout, "--- stderr", run.stderr)
