"""A claim, and the predicate that decides it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from engverify.model.pins import Pin
from engverify.proof.thresholds import Threshold

METRIC_RUNS = 3
NO_PREDICATE = "no predicate supplied"

Command = tuple[str, ...]


class Scrutiny(StrEnum):
    """What is read besides the exit code."""

    NONE = "exit 0"
    ERRORS = "exit 0, and no error in the output"
    TESTS = "exit 0, at least one test ran, none failed, and no error in the output"


@dataclass(frozen=True, slots=True)
class ExitsZero:
    command: Command
    scrutiny: Scrutiny = Scrutiny.NONE
    tests: int | None = None
    """How many tests the claim says pass."""
    is_a_test: bool = False
    """The command judges the work, and is not itself the work."""


@dataclass(frozen=True, slots=True)
class OutputMatches:
    command: Command
    string: str


@dataclass(frozen=True, slots=True)
class Metric:
    command: Command
    pattern: str | None
    """None measures how long the command takes."""
    threshold: Threshold
    runs: int = METRIC_RUNS
    scrutiny: Scrutiny = Scrutiny.NONE


@dataclass(frozen=True, slots=True)
class RefContains:
    commit: str
    ref: str
    repo: str = "."

    @property
    def command(self) -> Command:
        elsewhere = () if self.repo == "." else ("-C", self.repo)
        return ("git", *elsewhere, "merge-base", "--is-ancestor", self.commit, self.ref)


@dataclass(frozen=True, slots=True)
class FileExists:
    path: str


@dataclass(frozen=True, slots=True)
class StringPresent:
    path: str
    string: str


@dataclass(frozen=True, slots=True)
class Unusable:
    """Stands where a predicate is missing, unknown or malformed."""

    why: str
    needed: str


Executed = ExitsZero | OutputMatches | Metric | RefContains
Predicate = Executed | FileExists | StringPresent | Unusable


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    predicate: Predicate
    folder: Path
    """Commands run here, and paths start here."""
    at: Pin


def pass_condition(predicate: Predicate) -> str:
    match predicate:
        case ExitsZero(scrutiny=scrutiny, tests=tests):
            return str(scrutiny) if tests is None else f"{scrutiny}; {tests} tests pass"
        case OutputMatches(string=string):
            return f"exit 0, and the output is exactly {string!r}"
        case Metric(threshold=threshold, runs=runs, pattern=pattern):
            measured = "value" if pattern else "time"
            subject = f"the median {measured} of {runs} runs" if runs > 1 else f"the {measured}"
            return f"exit 0, and {subject} is {threshold}"
        case RefContains(commit=commit, ref=ref):
            return f"{commit} is an ancestor of {ref}"
        case FileExists(path=path):
            return f"{path} is a regular file"
        case StringPresent(path=path, string=string):
            return f"{path} contains {string!r}"
        case Unusable():
            return "a predicate that can be checked"
