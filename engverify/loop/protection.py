"""The files that judge the work. A builder that changes one has moved the target, not reached it."""

from __future__ import annotations

import json
import os
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from engverify.loop.repository import Change
from engverify.proof.claims import Claim, Command, ExitsZero, FileExists, StringPresent
from engverify.reading.words import word_lists

_ASSERTION = re.compile(r"""^\W*(assert(?:\b|_|[A-Z]).*?)(?:\\n)?["',\s]*$""", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Protection:
    target: str
    patterns: Sequence[str]
    """The user's own, and the source folders."""
    subjects: Sequence[str] = ()
    """Files that a claim is about, which may change whatever they are called."""
    scripts: Sequence[str] = ()
    """Those that a test or a guard runs, which may not."""

    def with_claims(self, claims: Sequence[Claim], tree: Path) -> Protection:
        subjects, scripts = [], []
        for claim in claims:
            match claim.predicate:
                case FileExists(path=path) | StringPresent(path=path):
                    subjects.append(_within(tree, claim.folder / path))
                case ExitsZero(command=command, is_a_test=True):
                    scripts.append(_within(tree, claim.folder / _script(command)))
        return replace(self, subjects=subjects, scripts=scripts)

    def breaches(self, changes: Sequence[Change]) -> Iterator[str]:
        for change in changes:
            if self._is_protected(change):
                yield f"{change.path} judges the work, and may not be changed"
            elif lost := _assertions(change.before) - _assertions(change.after):
                yield f"{change.path} lost the check “{next(iter(lost))}”"

    def _is_protected(self, change: Change) -> bool:
        known, path = word_lists("proof")["protected"], PurePosixPath(change.path)
        if change.path == self.target:
            return path.suffix.lower() == ".json" and _parsed(path, change.before) != _parsed(path, change.after)
        if _fits(change.path, self.patterns) or (change.path in self.scripts and change.before is not None):
            return True
        if change.path in self.subjects:
            return False
        if sections := known["sections"].get(path.name):
            before, after = _parsed(path, change.before), _parsed(path, change.after)
            return any(_section(before, name) != _section(after, name) for name in sections)
        return _fits(change.path, known["always"]) or (change.before is not None and _fits(change.path, known["tests"]))


def _within(tree: Path, path: Path) -> str:
    return Path(os.path.relpath(tree / path, tree)).as_posix()


def _script(command: Command) -> str:
    """The program, or the file that an interpreter is given."""
    program, *arguments = command
    if Path(program).stem.rstrip("0123456789") not in word_lists("proof")["protected"]["interpreters"]:
        return program
    return next((word for word in arguments if not word.startswith("-")), program)


def _fits(path: str, patterns: Sequence[str]) -> bool:
    """A pattern names a file or a folder, at any depth."""
    places = (PurePosixPath(path), *PurePosixPath(path).parents[:-1])
    return any(place.match(pattern) for place in places for pattern in patterns if PurePosixPath(pattern).parts)


def _assertions(text: str | None) -> Counter[str]:
    lines = (line for line in (text or "").splitlines() if not line.lstrip(' \t"').startswith(("#", "//")))
    return Counter(found[1] for line in lines if (found := _ASSERTION.match(line)))


def _parsed(path: PurePosixPath, text: str | None) -> object:
    try:
        return (tomllib.loads if path.suffix == ".toml" else json.loads)((text or "").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None


def _section(table: object, dotted: str) -> object:
    for key in dotted.split("."):
        table = table.get(key) if isinstance(table, dict) else None
    return table
