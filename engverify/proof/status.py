"""`engverify status`: where the latest receipts stand, and what to do next. It runs none of their commands."""

from __future__ import annotations

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from functools import cache
from itertools import islice
from pathlib import Path

from engverify import artifacts, gather
from engverify.model.errors import InputError
from engverify.model.packet import Access
from engverify.proof.ledger import Row
from engverify.proof.project import Project
from engverify.proof.receipts import Result
from engverify.proof.seen import MOST_FILES, Seen, project_files
from engverify.reading.words import word_lists
from engverify.report import seals
from engverify.report.escaping import plain
from engverify.report.saving import DEFAULT_FOLDER, slug
from engverify.settings import load_settings

RECURRING = 2
_MOST_PAGES = 200


class State(StrEnum):
    CURRENT = "CURRENT"
    VOID = "VOID"
    FAILING = "FAILING"


@dataclass(frozen=True, slots=True)
class Entry:
    state: State
    claim: str
    timestamp: str
    detail: str


def run(options: Namespace) -> int:
    project = Project.here(load_settings())
    rows = project.ledger.rows()
    latest = {(row.claim, row.command): row for row in rows}
    checked = {claim for claim, command in latest if command != "NOT_EXECUTED"}
    # A claim that had no command and has since been given one is known by the later row.
    kept = [row for row in latest.values() if row.command != "NOT_EXECUTED" or row.claim not in checked]
    look_again = cache(Seen.again)
    entries = [_entry(row, project.ledger.seen_for(row.evidence_file), look_again) for row in kept]
    stack, lessons, step = [each.name for each in project.stacks], _lessons(rows), _next_step(entries, project)
    if options.format == "json":
        print(json.dumps({"stack": stack, "claims": list(map(asdict, entries)), "lessons": lessons, "next": step}))
    else:
        print("\n".join(_as_text(stack, entries, lessons, step)))
    return 0


def _entry(row: Row, seen: Seen | None, look_again: Callable[[Seen], Seen]) -> Entry:
    change = seen.change_to(look_again(replace(seen, commits=(), digest=""))) if seen else "its evidence is gone"
    if change:
        return Entry(State.VOID, row.claim, row.timestamp, f"was {row.verdict}, but {change}")
    if row.verdict == Result.PASS:
        return Entry(State.CURRENT, row.claim, row.timestamp, row.verdict)
    return Entry(State.FAILING, row.claim, row.timestamp, f"{row.verdict}, see {row.evidence_file}")


def _lessons(rows: Sequence[Row]) -> list[str]:
    known: dict[str, str] = word_lists("proof")["lessons"]
    flaws = Counter(
        next((lesson for sign, lesson in known.items() if sign in row.actual), f"“{row.claim}” fails; prove it first.")
        for row in rows
        if row.verdict != Result.PASS
    )
    return [f"{count} times: {lesson}" for lesson, count in flaws.most_common() if count >= RECURRING]


def _next_step(entries: Sequence[Entry], project: Project) -> str:
    if failing := [entry for entry in entries if entry.state is State.FAILING]:
        return f"fix: make “{failing[0].claim}” hold, by hand or with `engverify loop`"
    if any(entry.state is State.VOID for entry in entries):
        return "verify: run `engverify prove` again for the void claims"
    cases = dict(_cases(project))
    if lacking := next((name for name, text in cases.items() if _lacks_sources(name, text, project)), None):
        return f"add sources: {lacking} cites a document that is not in the sources"
    if unreviewed := next((name for name in cases if not _has_report(name, project)), None):
        return f"review blind: run `engverify check {unreviewed} --blind --report`"
    if entries or cases:
        return "export: save reports with --report, or share receipts made with --redact"
    return 'verify: nothing has been proved yet; try `engverify prove --claim "tests pass"`'


def _cases(project: Project) -> Iterator[tuple[str, str]]:
    pages = (path for path in islice(project_files(project.root), MOST_FILES) if path.suffix == ".md")
    for path in sorted(pages)[:_MOST_PAGES]:
        with suppress(InputError):
            text = artifacts.read_text(path)[0] if path.is_file() else ""
            if gather.looks_like_case(text) and not seals.saved_report(path):
                yield artifacts.portable_name(path), text


def _lacks_sources(name: str, text: str, project: Project) -> bool:
    options = gather.GatherOptions(sources=project.settings.sources, documents=project.settings.documents)
    try:
        evidence = gather.gather_case(text, file=name, options=options).packet.evidence
    except InputError:
        return False
    return any(item.access is Access.UNOPENED for item in evidence)


def _has_report(name: str, project: Project) -> bool:
    reports = (project.root / DEFAULT_FOLDER).glob(f"{slug(Path(name).stem)}-verification.*")
    return any(report.stat().st_mtime >= Path(name).stat().st_mtime for report in reports if Path(name).exists())


def _as_text(stack: Sequence[str], entries: Sequence[Entry], lessons: Sequence[str], step: str) -> Iterator[str]:
    yield f"Stack: {', '.join(stack) or 'none detected'}"
    for entry in entries:
        yield f"{entry.state:<8} {plain(f'{entry.claim} ({entry.timestamp}: {entry.detail})')}"
    yield from (f"Lesson: {plain(lesson)}" for lesson in lessons)
    yield f"Next: {plain(step)}"
