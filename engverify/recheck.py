"""`engverify recheck`: whether a saved report still stands. It reads the report's data, and runs none of its code."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import chdir, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from engverify import artifacts
from engverify.api import verify_artifact
from engverify.artifacts import Artifact
from engverify.checks.calculation import stale_output
from engverify.gate import Verdict
from engverify.library.content import UnreadableError
from engverify.library.documents import read_bytes, read_content
from engverify.model.errors import InputError
from engverify.model.variable import Variable
from engverify.proof.rechecking import is_proof, voided
from engverify.report import Report, seals
from engverify.report.as_json import SCHEMA
from engverify.report.basis import Kernel, audited_hash, cell_hash
from engverify.report.freshness import hash_of
from engverify.reviewers.calls import FINDING_RULE, NO_REVIEW_RULE
from engverify.settings import load_settings

Json = dict[str, Any]
_Place = tuple[int | None, int]
_MODEL_RULES = (FINDING_RULE, NO_REVIEW_RULE)
_NOT_A_FILE = re.compile(rf"{artifacts.CLAIM_FILE}|In\[\d+\]")


def recheck(path: Path, sources: Sequence[str] | None = None, *, run: bool = False) -> list[str]:
    """Why the report is void; empty if it is current. `run` replays the audited notebook, never the report."""
    saved, edited = _read(path)
    folders = [Path(folder).resolve() for folder in sources] if sources else None
    edits = ["the report's own text has been edited"] * edited
    try:
        if is_proof(saved):
            return edits + list(voided(saved, path))
        with chdir(_base_folder(path, saved["intake"])):
            return edits + _changes(saved, folders, run=run)
    except (LookupError, TypeError, AttributeError, ValueError):
        raise InputError(f"{path}: the report's data is damaged") from None


def _read(path: Path) -> tuple[Json, bool]:
    text, _ = artifacts.read_text(path)
    found = seals.saved_report(path) if path.suffix.lower() in (".ipynb", ".json") else None
    if found is None:
        raise InputError(f"{path}: not a report that engverify saved as .ipynb or .json")
    saved = json.loads(text)
    saved = saved["metadata"]["engverify"] if path.suffix.lower() == ".ipynb" else saved
    if saved.get("schema") != SCHEMA:
        raise InputError(f"{path}: its schema is {saved.get('schema')}, and this engverify reads {SCHEMA}; upgrade")
    return saved, found.edited


def _base_folder(report: Path, intake: Json) -> Path:
    """Paths in a report start at the folder where it was made: this one, or one above the report."""
    names = [intake["basis"]["notebook"] or intake["artifact"]["file"], *intake["source_folders"]]
    folders = (Path.cwd(), *report.resolve().parents)
    return max(folders, key=lambda folder: sum((folder / name).exists() for name in names))


def _changes(saved: Json, folders: list[Path] | None, *, run: bool) -> list[str]:
    intake = saved["intake"]
    file, kernel = intake["basis"]["notebook"] or intake["artifact"]["file"], intake["basis"]["kernel"]
    if kernel == Kernel.LIVE and not intake["basis"]["notebook"]:
        return ["it is of a session that had no saved notebook, so nothing is left to compare with"]
    has_file = intake["text"] is None or not _NOT_A_FILE.fullmatch(file)
    if has_file and not Path(file).is_file():
        return [f"{file} was not found"]
    changes = list(_changes_in(file, saved)) if has_file else []
    runs = run and bool(kernel) and not changes  # Code that has changed is not what the user agreed to run.
    fresh = _verified(_artifact(intake), saved, folders, run=runs)
    changes += _changes_in_sources(saved, fresh)
    now = fresh.to_dict()
    if runs or not kernel or (kernel == Kernel.LIVE and _rows(now) == _rows(saved)):
        return [*changes, *_disagreements(saved, now, has_run=runs)]
    if not changes:
        why = "this report also rests on what a kernel computed; add --run to run it again and compare"
        raise InputError(f"{file} and its sources are unchanged, but {why}")
    return changes


def _disagreements(saved: Json, now: Json, *, has_run: bool) -> Iterator[str]:
    before, values = (each["intake"]["basis"]["values"] for each in (saved, now))
    if has_run and (differing := [name for name, digest in before.items() if values.get(name) != digest]):
        yield f"a fresh run gives other values for {', '.join(differing)}"
    # No model is asked again, so its findings lower the fresh verdict just as they lowered the first.
    severities = {each["severity"] for each in saved["findings"] if each["rule"] in _MODEL_RULES}
    ceilings = (Verdict.PARTIAL if severity == "P2" else Verdict.BLOCKED for severity in severities)
    verdict = min((Verdict(now["verdict"]), *ceilings), key=list(Verdict).index)
    if verdict != saved["verdict"]:
        yield f"a fresh verification gives {verdict}, not {saved['verdict']}"
    elif _issues(now) != _issues(saved):
        yield "a fresh verification finds other issues"


def _changes_in(file: str, saved: Json) -> Iterator[str]:
    intake, path = saved["intake"], Path(file)
    if intake["basis"]["cells"]:
        changes = list(_changed_cells(path, intake["basis"]))
        yield from changes
        if changes:
            yield from _moved(saved, file, _lines_of_artifact(path))
    elif intake["text"] is not None:  # One of a file's independent claims.
        if intake["text"].strip() not in map(str.strip, _lines_of_artifact(path).values()):
            yield f"{file}, line {intake['artifact']['line']}: its text differs"
    elif hash_of(path) != intake["artifact"]["sha256"]:
        yield f"{file} has changed"
        yield from _moved(saved, file, _lines_of_artifact(path))


def _changed_cells(path: Path, basis: Json) -> Iterator[str]:
    """An audit is of every cell. A claim is of its own cell and those that set its variables."""
    cells = artifacts.as_notebook(artifacts.read_text(path)[0], path.name).cells
    is_audit, before = basis["kernel"] is not None, basis["cells"]
    hashes = ((cell.lines[0].cell, (audited_hash if is_audit else cell_hash)(cell.source)) for cell in cells)
    now = {number: digest for number, digest in hashes if digest}
    if gone := sum(digest not in now.values() for digest in before):
        yield f"{path} as saved lacks {gone} of the cells that were checked: they were edited, deleted or never saved"
    if is_audit and (new := [str(number) for number, digest in now.items() if digest not in before]):
        yield f"{path}, cell {', '.join(new)}: not part of what was checked"
    elif is_audit and not gone and list(now.values()) != before:
        yield f"{path}: its cells have been reordered or repeated"


def _changes_in_sources(saved: Json, fresh: Report) -> Iterator[str]:
    for name, digest in saved["intake"]["source_hashes"].items():
        found = fresh.watch.files.get(name)
        if found is None:
            yield f"{name} is no longer among the sources that this opens"
        elif hash_of(found[0]) != digest:
            yield f"{name} has changed"
            yield from _moved(saved, name, _lines_of_source(found[0]))


def _artifact(intake: Json) -> Artifact:
    about = intake["artifact"]
    if intake["text"] is None:
        return artifacts.from_file(about["file"])
    return replace(
        artifacts.from_text(intake["text"], file=about["file"], first_line=about["line"]), cell=about["cell"]
    )


def _verified(artifact: Artifact, saved: Json, folders: list[Path] | None, *, run: bool) -> Report:
    intake = saved["intake"]
    settings = load_settings(
        sources=folders or [name for name in intake["source_folders"] if Path(name).is_dir()] or None,
        as_quoted=bool(intake["as_quoted"]),
        jurisdiction=intake["jurisdiction"] or "",
        editions=intake["editions"],
        budget=intake["budget"],
        run=run,
    )
    variables = tuple(
        Variable(each["name"], float(each["magnitude"]), each["unit"] and tuple(map(tuple, each["unit"])))
        for each in intake["variables"]
    )
    return verify_artifact(replace(artifact, variables=variables), settings, saved["mode"])


def _own_findings(report: Json) -> list[Json]:
    return [each for each in report["findings"] if each["rule"] not in _MODEL_RULES]


def _issues(report: Json) -> list[tuple[str, str, str, str]]:
    material = (each for each in _own_findings(report) if each["severity"] != "P3")
    return sorted((each["rule"], each["outcome"], each["severity"], each["statement"]) for each in material)


def _rows(report: Json) -> list[tuple[str, ...]]:
    """All that an audit found, with its numbers, but for outputs that agree: a live session compares values instead."""
    examined = (each for each in _own_findings(report) if each["outcome"] != "not_applicable")
    rows = (each for each in examined if each["rule"] != stale_output.RULE.name or each["severity"] != "P3")
    return sorted((each["rule"], each["outcome"], each["message"], each["working"]) for each in rows)


def _lines_of_artifact(path: Path) -> dict[_Place, str]:
    text, _ = artifacts.read_text(path)
    if path.suffix.lower() == ".ipynb":
        with suppress(InputError):
            cells = artifacts.as_notebook(text, path.name).cells
            return {(pin.cell, pin.line): pin.quote for cell in cells for pin in cell.lines}
    return {(None, number): line for number, line in enumerate(text.split("\n"), start=1)}


def _lines_of_source(path: Path) -> dict[_Place, str]:
    try:
        content = read_content(path.suffix, read_bytes(path))
    except UnreadableError:
        return {}
    lines: dict[_Place, str] = defaultdict(str)
    # One line of a file can hold several cells of a table.
    for place, line in zip(content.places, content.lines, strict=True):
        lines[place.page or None, place.line] += f"{place.quote} {line} "
    return dict(lines)


def _moved(saved: Json, file: str, lines: dict[_Place, str]) -> Iterator[str]:
    pins = (pin for each in saved["findings"] for pin in (each["at"], *each["evidence"]) if pin and pin["file"] == file)
    quotes = {
        (pin["cell"] or pin["page"], pin["line"], "cell" if pin["cell"] else "page"): pin["quote"].strip()
        for pin in pins
    }
    for (part, line, kind), quote in quotes.items():
        if not quote or quote in lines.get((part, line), "") or "{{" in lines.get((part, line), ""):
            continue
        now = min(
            (place for place, text in lines.items() if quote in text),
            key=lambda place: abs(place[1] - line),
            default=None,
        )
        if now is None:
            yield f"{file}, {_named((part, line), kind)}: its text differs"
        else:
            yield f"{file}, {_named((part, line), kind)}: it has moved to {_named(now, kind)}, with its text unchanged"


def _named(place: _Place, kind: str) -> str:
    return f"{kind} {place[0]}, " * bool(place[0]) + f"line {place[1]}"
