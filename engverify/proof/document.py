"""Reading a claims file. A fault in one claim leaves that claim unverified, and the others stand."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from engverify import artifacts
from engverify.model.errors import InputError
from engverify.model.pins import Pin
from engverify.proof.claims import (
    NO_PREDICATE,
    Claim,
    Command,
    ExitsZero,
    FileExists,
    Metric,
    OutputMatches,
    Predicate,
    RefContains,
    StringPresent,
    Unusable,
)
from engverify.proof.thresholds import Threshold, read_threshold

_SHAPE = '{"claims": [{"claim": "tests pass", "type": "tests_pass", "command": ["pytest", "-q"]}]}'
_LIST_START = re.compile(r'"claims"\s*:\s*\[')
_BETWEEN_ENTRIES = re.compile(r"[\s,]*")
_UNUSABLE_CHARACTER = re.compile("[\0\ud800-\udfff]")


class _Malformed(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class _Fields:
    entry: Mapping[str, object]
    definitions: tuple[str, ...]

    def text(self, name: str, *, may_be_empty: bool = False) -> str:
        value = self.entry.get(name)
        if not isinstance(value, str) or _UNUSABLE_CHARACTER.search(value) or not (value or may_be_empty):
            raise _Malformed(f"{name} must be a {'' if may_be_empty else 'non-empty '}string")
        return value

    def command(self) -> Command:
        value = self.entry.get("command")
        words = value if isinstance(value, list) else []
        if not (words and words[0] and all(isinstance(w, str) and not _UNUSABLE_CHARACTER.search(w) for w in words)):
            raise _Malformed("command must be a non-empty array of strings")
        return tuple(words)

    def revision(self, name: str) -> str:
        if self.text(name).startswith("-"):
            raise _Malformed(f"{name} must not start with -")
        return self.text(name)

    def repo(self) -> str:
        return self.text("repo") if "repo" in self.entry else "."

    def pattern(self) -> str:
        try:
            return re.compile(self.text("pattern")).pattern
        except (re.error, OverflowError) as error:
            raise _Malformed(f"pattern is not a regular expression: {error}") from None

    def threshold(self) -> Threshold:
        if threshold := read_threshold(self.text("threshold"), self.definitions):
            return threshold
        raise _Malformed("threshold must be a comparison with a number and a known unit, such as < 2 s")


_TYPES: dict[str, Callable[[_Fields], Predicate]] = {
    "tests_pass": lambda fields: ExitsZero(fields.command(), is_a_test=True),
    "command_exit_zero": lambda fields: ExitsZero(fields.command()),
    "file_exists": lambda fields: FileExists(fields.text("path")),
    "string_present": lambda fields: StringPresent(fields.text("path"), fields.text("string")),
    "git_ref_contains": lambda fields: RefContains(fields.revision("commit"), fields.revision("ref"), fields.repo()),
    "output_matches": lambda fields: OutputMatches(fields.command(), fields.text("string", may_be_empty=True)),
    "metric": lambda fields: Metric(fields.command(), fields.pattern(), fields.threshold()),
}


def read_claims(path: Path, definitions: tuple[str, ...] = ()) -> list[Claim]:
    text, _ = artifacts.read_text(path)
    entries = _entries(text, path)
    lines, starts = text.split("\n"), _starting_lines(text)
    claims = []
    for number, entry in enumerate(entries, start=1):
        line = next(starts, 1)
        at = Pin(artifacts.portable_name(path), line, lines[line - 1])
        name = entry if isinstance(entry, str) else entry.get("claim") if isinstance(entry, dict) else None
        if isinstance(name, str) and name.strip():
            predicate = _predicate(_Fields(entry if isinstance(entry, dict) else {}, definitions))
        else:
            name, predicate = f"claim {number}", _malformed("claim must be a non-empty string")
        claims.append(Claim(name.encode(errors="replace").decode(), predicate, path.absolute().parent, at))
    return claims


def _entries(text: str, path: Path) -> list[object]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}") from None
    entries = document.get("claims") if isinstance(document, dict) else None
    if not isinstance(entries, list) or not entries:
        raise InputError(f"{path}: holds no claims; expected {_SHAPE}")
    return entries


def _starting_lines(text: str) -> Iterator[int]:
    start = _LIST_START.search(text)
    position = start.end() if start else len(text)
    while gap := _BETWEEN_ENTRIES.match(text, position):
        try:
            _, position = json.JSONDecoder().raw_decode(text, gap.end())
        except ValueError:
            return
        yield text.count("\n", 0, gap.end()) + 1


def _predicate(fields: _Fields) -> Predicate:
    kind = fields.entry.get("type")
    choose = f"Give the claim a type: {', '.join(_TYPES)}."
    if kind is None:
        return Unusable(NO_PREDICATE, choose)
    if not isinstance(kind, str) or kind not in _TYPES:
        return Unusable(f"unknown predicate type {kind!r}", choose)
    try:
        return _TYPES[kind](fields)
    except _Malformed as error:
        return _malformed(str(error))


def _malformed(why: str) -> Unusable:
    return Unusable(f"malformed predicate: {why}", f"Correct the claim: {why}.")
