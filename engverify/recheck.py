"""`engverify recheck`: whether a saved report still stands. It reads the report's data, and runs none of its code."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import chdir, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from engverify import artifacts
from engverify.api import verify_artifact
from engverify.artifacts import Artifact
from engverify.library.content import UnreadableError
from engverify.library.documents import read_bytes, read_content
from engverify.model.errors import InputError
from engverify.model.variable import Variable
from engverify.proof.rechecking import is_proof, voided
from engverify.report import Report, seals
from engverify.report.as_json import SCHEMA
from engverify.report.freshness import hash_of
from engverify.settings import load_settings

Json = dict[str, Any]
_Place = tuple[int | None, int]


def recheck(path: Path, sources: Sequence[str] | None = None) -> list[str]:
    """Why the report is void; empty if it is current."""
    saved, edited = _read(path)
    folders = [Path(folder).resolve() for folder in sources] if sources else None
    edits = ["the report's own text has been edited"] * edited
    try:
        if is_proof(saved):
            return edits + list(voided(saved, path))
        with chdir(_base_folder(path, saved["intake"])):
            return edits + list(_changes(saved, folders))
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
    names = [intake["artifact"]["file"], *intake["source_folders"]]
    folders = (Path.cwd(), *report.resolve().parents)
    return max(folders, key=lambda folder: sum((folder / name).exists() for name in names))


def _changes(saved: Json, folders: list[Path] | None) -> Iterator[str]:
    intake, file = saved["intake"], saved["intake"]["artifact"]["file"]
    if intake["text"] is None and not Path(file).is_file():
        yield f"{file} was not found"
        return
    artifact = _artifact(intake)
    if artifact.is_file and artifact.sha256 != intake["artifact"]["sha256"]:
        yield f"{file} has changed"
    if artifact.is_file or Path(file).is_file():
        yield from _moved(saved, file, _lines_of_artifact(Path(file)), only_if_gone=not artifact.is_file)
    fresh = _verified(artifact, saved, folders)
    for name, digest in intake["source_hashes"].items():
        found = fresh.watch.files.get(name)
        if found is None:
            yield f"{name} is no longer among the sources that this opens"
        elif hash_of(found[0]) != digest:
            yield f"{name} has changed"
            yield from _moved(saved, name, _lines_of_source(found[0]))
    now = fresh.to_dict()
    if now["verdict"] != saved["verdict"]:
        yield f"a fresh verification gives {now['verdict']}, not {saved['verdict']}"
    elif _issues(now) != _issues(saved):
        yield "a fresh verification finds other issues"


def _artifact(intake: Json) -> Artifact:
    about = intake["artifact"]
    if intake["text"] is None:
        return artifacts.from_file(about["file"])
    return replace(
        artifacts.from_text(intake["text"], file=about["file"], first_line=about["line"]), cell=about["cell"]
    )


def _verified(artifact: Artifact, saved: Json, folders: list[Path] | None) -> Report:
    intake = saved["intake"]
    settings = load_settings(
        sources=folders or [name for name in intake["source_folders"] if Path(name).is_dir()] or None,
        as_quoted=bool(intake["as_quoted"]),
        jurisdiction=intake["jurisdiction"] or "",
        editions=intake["editions"],
    )
    variables = tuple(
        Variable(each["name"], float(each["magnitude"]), each["unit"] and tuple(map(tuple, each["unit"])))
        for each in intake["variables"]
    )
    return verify_artifact(replace(artifact, variables=variables), settings, saved["mode"])


def _issues(report: Json) -> list[tuple[str, str, str, str]]:
    material = (each for each in report["findings"] if each["severity"] != "P3")
    return sorted((each["rule"], each["outcome"], each["severity"], each["statement"]) for each in material)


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


def _moved(saved: Json, file: str, lines: dict[_Place, str], *, only_if_gone: bool = False) -> Iterator[str]:
    """`only_if_gone` is for a claim typed in a notebook, whose other cells may change freely."""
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
        elif not only_if_gone:
            yield f"{file}, {_named((part, line), kind)}: it has moved to {_named(now, kind)}, with its text unchanged"


def _named(place: _Place, kind: str) -> str:
    return f"{kind} {place[0]}, " * bool(place[0]) + f"line {place[1]}"
