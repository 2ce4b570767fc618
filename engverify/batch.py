"""`engverify check`: many targets in, one result each out, in the order given."""

from __future__ import annotations

import json
import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from pathlib import Path

from engverify import artifacts, gather
from engverify.api import verify_artifact
from engverify.artifacts import Artifact
from engverify.gate import Verdict
from engverify.model.errors import InputError
from engverify.model.findings import Outcome
from engverify.model.progress import Progress, listening
from engverify.options import settings_from
from engverify.report import Report, as_text, saving, seals
from engverify.report.escaping import markdown, plain
from engverify.report.phrases import DISCLAIMER
from engverify.settings import Settings

FEWEST_IN_PARALLEL = 8
"""Below this, starting the workers costs more than they save."""
_BAR_WIDTH = 20


class Exit(IntEnum):
    PASSED = 0
    NOT_PASSED = 1
    UNUSABLE = 2


@dataclass(frozen=True, slots=True)
class Job:
    target: str
    """As the user gave it."""
    work: Artifact | Path | InputError


def check(options: Namespace) -> Exit:
    settings = settings_from(options)
    jobs = [job for kind, given in options.inputs for job in _jobs(kind, given, settings)]
    if options.report and not saving.names_a_folder(Path(options.report)) and len(jobs) > 1:
        raise InputError(f"--report {options.report} is one file, but there are {len(jobs)} inputs; name a folder")

    printer = _Printer(options.format or "text")
    worst = Exit.PASSED
    with _mapper(_workers(jobs, options)) as apply:
        results = apply(partial(_verified, settings=settings, mode=options.mode), jobs)
        for done, job in enumerate(jobs):
            printer.progress(f"{_bar(done / len(jobs))} {done}/{len(jobs)} {job.target}")
            with listening(partial(printer.within, done, len(jobs))):
                result = next(results)
            worst = max(worst, _delivered(job, result, options, printer))
    printer.summary()
    return worst


def _workers(jobs: list[Job], options: Namespace) -> int:
    files = sum(isinstance(job.work, Path) for job in jobs)
    is_worth_it = files >= FEWEST_IN_PARALLEL or options.run
    return max(1, min(len(jobs), options.jobs or ((os.cpu_count() or 1) if is_worth_it else 1)))


@contextmanager
def _mapper(workers: int) -> Iterator[Callable[..., Iterator[Report | str]]]:
    if workers == 1:
        yield map
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers)
    try:
        yield pool.map
    except BrokenExecutor:
        raise InputError("a worker process was killed; the results above stand. Try again with --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _bar(share: float) -> str:
    return f"[{'#' * round(share * _BAR_WIDTH):<{_BAR_WIDTH}}]"


def _verified(job: Job, settings: Settings, mode: str | None) -> Report | str:
    """The report, or why there is none."""
    try:
        if isinstance(job.work, InputError):
            raise job.work
        artifact = artifacts.from_file(job.work) if isinstance(job.work, Path) else job.work
        return verify_artifact(artifact, settings, mode)
    except InputError as error:
        return str(error)
    except Exception as error:  # A fault of ours on one target must not end the batch.
        return f"stopped on an internal error ({type(error).__name__}: {error})"


def _delivered(job: Job, report: Report | str, options: Namespace, printer: _Printer) -> Exit:
    if isinstance(report, str):
        printer.unusable(job.target, report)
        return Exit.UNUSABLE
    printer.result(job.target, report)
    if options.report is not None:
        try:
            _tell(f"Saved {report.save(options.report)}")
        except InputError as error:
            _tell(f"engverify: {error}")
            return Exit.UNUSABLE
    return Exit.NOT_PASSED if fails(report, options.fail_on) else Exit.PASSED


def fails(report: Report, fail_on: str | None) -> bool:
    return report.status is Outcome.CONTRADICTED if fail_on else report.verdict is not Verdict.PASS


def _jobs(kind: str, given: str, settings: Settings) -> Iterable[Job]:
    try:
        if kind == "claim":
            return [Job(given, artifacts.from_text(given))]
        if kind == "claims_from":
            return [Job(claim.text.strip(), claim) for claim in artifacts.claims_in(Path(given))]
        if not os.path.isdir(given):
            return [Job(given, Path(given))]
        if jobs := list(_jobs_in(Path(given), settings)):
            return jobs
        raise InputError(f"{given}: the folder holds no case, notebook or script")
    except InputError as error:
        return [Job(given, error)]


def _jobs_in(folder: Path, settings: Settings) -> Iterator[Job]:
    for path in artifacts.files_in(folder, settings.sources):
        if seals.saved_report(path):
            _tell(f"Skipped {path}: it is a saved report")
        elif path.name.lower() == "readme.md" and not is_case(path):
            _tell(f"Skipped {path}: it is not a case")
        else:
            yield Job(str(path), path)


def is_case(path: Path) -> bool:
    try:
        return gather.looks_like_case(artifacts.read_text(path)[0])
    except InputError:
        return True  # Its own result will say why it cannot be read.


def _tell(message: str) -> None:
    print(plain(message), file=sys.stderr)


class _Printer:
    """Results go to stdout, and everything else to stderr."""

    def __init__(self, output_format: str) -> None:
        self._format = output_format
        self._counts: Counter[str] = Counter()
        capable = os.environ.get("TERM") != "dumb"
        self._colour = capable and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        self._live = capable and sys.stderr.isatty()

    def progress(self, message: str) -> None:
        if self._live:
            print(f"\r\x1b[K{plain(message)[:70]}", end="", file=sys.stderr, flush=True)

    def within(self, done: int, total: int, progress: Progress) -> None:
        if progress.is_slow:
            self.progress(f"{_bar((done + progress.share) / total)} {done}/{total} {progress.doing}")

    def result(self, target: str, report: Report) -> None:
        self._count(report.verdict)
        if self._format == "json":
            print(json.dumps(report.to_dict() | {"target": target}), flush=True)
        elif self._format == "md":
            print(report.to_markdown(), flush=True)
        else:
            print(as_text.to_text(report.record, colour=self._colour), end="\n\n", flush=True)

    def unusable(self, target: str, message: str) -> None:
        self._count("unusable")
        if self._format == "json":
            print(json.dumps({"target": target, "error": message}), flush=True)
            return
        if self._format == "md":
            print(f"## Not checked: {markdown(target)}\n\n{markdown(message)}\n", flush=True)
        _tell(f"engverify: {message}" if target in message else f"engverify: {target[:80]}: {message}")

    def summary(self) -> None:
        if self._format != "text":
            return
        if self._counts.total() > 1:
            kinds = (*reversed(Verdict), "unusable")
            print(", ".join(f"{self._counts[kind]} {kind}" for kind in kinds if self._counts[kind]))
        if self._counts.total() > self._counts["unusable"]:
            print(DISCLAIMER)

    def _count(self, kind: str) -> None:
        self._counts[kind] += 1
        self.progress("")
