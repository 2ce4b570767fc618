"""A receipt: what was checked and what was seen. Other programs parse its line, so the line's form is fixed."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum

from engverify.model.pins import Pin
from engverify.proof.claims import Claim, FileExists, Predicate, StringPresent, Unusable
from engverify.proof.process import Execution

# What would end the line or a field, or steer a terminal. JSON leaves these as they are.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|(?<= )·(?= )")


class Result(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    UNVERIFIED = "UNVERIFIED"


@dataclass(frozen=True, slots=True)
class Observation:
    result: Result
    observed: str
    runs: tuple[Execution, ...] = ()
    ambiguous: bool = False
    """It ran and exited 0, but its output does not settle the claim."""
    shortfall: float = 1.0
    """How far a failure is from passing, from 0 to 1, where that can be measured."""

    @property
    def exit_code(self) -> int | None:
        return self.runs[-1].exit_code if self.runs else None


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass(frozen=True, slots=True)
class Receipt:
    claim: Claim
    observation: Observation
    evidence: Pin | None = None
    timestamp: str = field(default_factory=now)

    @property
    def result(self) -> Result:
        return self.observation.result

    @property
    def line(self) -> str:
        exit_code = self.observation.exit_code
        fields = (
            self.result,
            f"claim={quoted(self.claim.text)}",
            f"command={command_form(self.claim.predicate)}",
            f"exit_code={'N/A' if exit_code is None else exit_code}",
            f"observed={quoted(self.observation.observed)}",
            f"timestamp={self.timestamp}",
        )
        return " · ".join(fields)


def quoted(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return _UNSAFE.sub(lambda character: f"\\u{ord(character[0]):04x}", text)


def command_form(predicate: Predicate) -> str:
    match predicate:
        case Unusable():
            return "NOT_EXECUTED"
        case FileExists(path=path):
            return f"STATIC file_exists(path={quoted(path)})"
        case StringPresent(path=path, string=string):
            return f"STATIC string_present(path={quoted(path)},string={quoted(string)})"
        case _:
            return f"EXEC {quoted(predicate.command)}"
