"""What setting a claim against the library's passages found, for the checks to examine."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto

from engverify.model.pins import Pin, Text


class Result(Enum):
    STATED = auto()
    """The passage says it, or the value is within the passage's limit."""
    MISSTATED = auto()
    WRONG_UNIT = auto()
    WRONG_CLAUSE = auto()
    COMPUTED = auto()
    MISCOMPUTED = auto()
    UNDECIDED = auto()

    @property
    def holds(self) -> bool:
        return self in (Result.STATED, Result.COMPUTED)


@dataclass(frozen=True, slots=True)
class Judged:
    claim: Text
    result: Result
    why: str
    evidence: tuple[Pin, ...] = ()
    corrected: str | None = None
    working: str = ""
    is_found: bool = False
    """The passage came from a search, and the claim does not cite it."""
    is_inferred: bool = False

    def also(self, why: str, *evidence: Pin) -> Judged:
        return replace(
            self, why=f"{self.why} {why}".strip(), evidence=tuple(dict.fromkeys((*self.evidence, *evidence)))
        )

    def undecided(self, why: str, *evidence: Pin) -> Judged:
        return replace(self.also(why, *evidence), result=Result.UNDECIDED, corrected=None)


@dataclass(frozen=True, slots=True)
class Remark:
    """Something else in the library that bears on a claim."""

    claim: Text
    why: str
    evidence: tuple[Pin, ...]
    is_material: bool = False


@dataclass(frozen=True, slots=True)
class Citing:
    judged: tuple[Judged, ...] = ()
    rivals: tuple[Remark, ...] = ()
    exceptions: tuple[Remark, ...] = ()

    def with_result(self, *results: Result) -> tuple[Judged, ...]:
        return tuple(each for each in self.judged if each.result in results)


def place_of(pin: Pin) -> str:
    file = pin.file.rpartition("/")[2]
    kind, _, number = pin.clause.rpartition(" ")
    number, bracket, rest = number.partition("(")
    clause = f"{kind.capitalize()} {number.upper()}" if kind else f"§{number.upper()}{bracket}{rest}" if number else ""
    return f"{clause} of {file}" if clause else f"page {pin.page} of {file}" if pin.page else f"{file}:{pin.line}"
