"""What a command's output says: how many tests ran, and its errors, warnings and tracebacks."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from engverify.reading.words import word_lists

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_LONGEST_LINE = 2000


@dataclass(frozen=True, slots=True)
class Tally:
    passed: int
    failed: int
    skipped: int


@dataclass(frozen=True, slots=True)
class Signs:
    errors: tuple[str, ...]
    warnings: tuple[str, ...]
    tracebacks: tuple[str, ...]

    def __str__(self) -> str:
        return f"errors={len(self.errors)}; warnings={len(self.warnings)}; tracebacks={len(self.tracebacks)}"

    def contradiction(self, *, logs_allowed: bool) -> str | None:
        """A passing test may log the error that it provokes."""
        errors = (line for line in self.errors if not (logs_allowed and _pattern("logged").search(line)))
        return next(errors, None) or next(iter(self.tracebacks), None)


def without_colour(output: str) -> str:
    return _COLOUR.sub("", output)


def signs_in(output: str) -> Signs:
    lines = [line for line in _lines(output) if not _pattern("passing_test").search(line)]
    found = (tuple(filter(_pattern(name).search, lines)) for name in ("error", "warning", "traceback"))
    return Signs(*found)


def tally_in(output: str) -> Tally | None:
    """None where no runner's count can be read."""
    lines = [line for line in _lines(output) if not _pattern("not_a_count").search(line)]
    summary = [line for line in lines if not _pattern("passing_test").search(line)]
    passed, failed, skipped, ran = (_counts(name, summary) for name in ("passed", "failed", "skipped", "ran"))
    if shares := [found for line in summary if (found := _pattern("share").search(line))]:
        good, total = (sum(int(_numbers(found)[place]) for found in shares) for place in (0, 1))
        return Tally(good, max(total - good, sum(failed)), sum(skipped))
    if ran and not passed:
        return Tally(max(0, sum(ran) - sum(failed) - sum(skipped)), sum(failed), sum(skipped))
    if passed or failed or skipped:
        return Tally(sum(passed), sum(failed), sum(skipped))
    return _listed(lines)


def _listed(lines: list[str]) -> Tally | None:
    """For a runner that names each test and gives no total."""
    good, bad = (sum(bool(_pattern(name).search(line)) for line in lines) for name in ("one_ok", "one_bad"))
    return Tally(good, bad, 0) if good or bad or any(map(_pattern("none_ran").search, lines)) else None


def says_success(output: str) -> bool:
    return any(map(_pattern("success").search, _lines(output)))


def _counts(name: str, lines: list[str]) -> list[int]:
    return [int(_numbers(found)[0]) for line in lines for found in _pattern(name).finditer(line)]


def _numbers(found: re.Match[str]) -> list[str]:
    return [group for group in found.groups() if group]


def _lines(output: str) -> list[str]:
    return [line[:_LONGEST_LINE].strip() for line in without_colour(output).splitlines()]


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{each})" for each in word_lists("proof")["output"][name]))
