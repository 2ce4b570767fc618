"""Deciding one predicate against the live state."""

from __future__ import annotations

import re
import stat
from dataclasses import replace
from pathlib import Path
from statistics import median

from engverify.proof.claims import (
    Claim,
    Executed,
    ExitsZero,
    FileExists,
    Metric,
    OutputMatches,
    Scrutiny,
    StringPresent,
    Unusable,
)
from engverify.proof.output import says_success, signs_in, tally_in, without_colour
from engverify.proof.process import Execution, execute
from engverify.proof.receipts import Observation, Result
from engverify.proof.thresholds import NUMBER, UnitMismatch

_SHOWN_CHARACTERS = 400
_LONGEST_NUMBER = 40
_NUMBER_SO_FAR = re.compile(r"(?:(?<![\w-])-)?(?:\d+(?:,\d{3})*\.?\d*)?$")
_NEXT_FIELD = re.compile(r"\s+\w+[=:]")
_PART_OF_A_WORD = re.compile(r"\S*")


def observe(claim: Claim, timeout: float) -> Observation:
    match claim.predicate:
        case Unusable(why=why):
            return Observation(Result.UNVERIFIED, why)
        case FileExists(path=path):
            return _file_exists(claim.folder / path)
        case StringPresent(path=path, string=string):
            return _string_present(claim.folder / path, string)
        case predicate:
            try:
                return _executed(predicate, claim.folder, timeout)
            except OSError as error:
                return Observation(Result.UNVERIFIED, f"could_not_execute={error}")


def _file_exists(path: Path) -> Observation:
    try:
        return _static("regular_file", stat.S_ISREG(path.stat().st_mode))
    except (FileNotFoundError, NotADirectoryError):
        return _static("regular_file", False)
    except OSError as error:
        return Observation(Result.UNVERIFIED, f"could_not_stat={error}")


def _string_present(path: Path, string: str) -> Observation:
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # Reading a pipe could wait for ever.
            return Observation(Result.UNVERIFIED, "could_not_read=not a regular file")
        text = path.read_bytes().decode()
    except (OSError, UnicodeDecodeError) as error:
        return Observation(Result.UNVERIFIED, f"could_not_read={error}")
    return _static("string_present", string in text or string in text.replace("\r\n", "\n"))


def _static(name: str, holds: bool) -> Observation:
    return Observation(Result.PASS if holds else Result.FAIL, f"{name}={str(holds).lower()}")


def _executed(predicate: Executed, folder: Path, timeout: float) -> Observation:
    runs: tuple[Execution, ...] = ()
    for _ in range(predicate.runs if isinstance(predicate, Metric) else 1):
        run = execute(predicate.command, folder, timeout)
        runs = (*runs, run)
        if run.exit_code is None:
            return Observation(Result.FAIL, f"timed_out_after={timeout:g}s", runs)
        if run.exit_code:
            return Observation(Result.FAIL, _streams(run), runs, shortfall=_failing_share(run))
        if isinstance(predicate, ExitsZero | Metric) and (objection := _objection(predicate, run)):
            return replace(objection, runs=runs)
    if isinstance(predicate, Metric):
        return _measured(predicate, runs)
    if isinstance(predicate, OutputMatches) and not _is_exactly(run.stdout, predicate.string):
        return Observation(Result.FAIL, _streams(run), runs)
    return Observation(Result.PASS, _streams(run), runs)


def _is_exactly(output: str, expected: str) -> bool:
    return output in (expected, f"{expected}\n", f"{expected}\r\n")


def _failing_share(run: Execution) -> float:
    tally = tally_in(run.output)
    return tally.failed / (tally.failed + tally.passed) if tally and tally.failed else 1.0


def _objection(predicate: ExitsZero | Metric, run: Execution) -> Observation | None:
    """Why exit 0 is not enough."""
    if predicate.scrutiny is Scrutiny.NONE:
        return None
    are_tests = predicate.scrutiny is Scrutiny.TESTS
    if are_tests and (why := _against_tests(run.output, predicate.tests if isinstance(predicate, ExitsZero) else None)):
        return _failure(why, run)
    if line := signs_in(run.output).contradiction(logs_allowed=are_tests):
        return _failure(f"error_despite_exit_0={_excerpt(line)}", run)
    if are_tests and isinstance(predicate, ExitsZero) and tally_in(run.output) is None:
        is_settled = predicate.tests is None and says_success(run.output)
        return None if is_settled else _failure("ambiguous=no test result in the output", run, ambiguous=True)
    return None


def _against_tests(output: str, claimed: int | None) -> str:
    if not output.strip():
        return "empty_output=true"
    tally = tally_in(output)
    if tally is None:
        return ""
    if tally.failed:
        return f"tests_passed={tally.passed} of {tally.passed + tally.failed}"
    if not tally.passed:
        return "no_tests_run=true"
    return "" if claimed in (None, tally.passed) else f"tests_passed={tally.passed}, not {claimed}"


def _failure(why: str, run: Execution, *, ambiguous: bool = False) -> Observation:
    return Observation(Result.FAIL, f"{_streams(run)}; {why}", ambiguous=ambiguous)


def _measured(metric: Metric, runs: tuple[Execution, ...]) -> Observation:
    threshold, values = metric.threshold, []
    for run in runs:
        try:
            found = _values(metric, run)
        except UnitMismatch as error:
            return Observation(Result.UNVERIFIED, f"could_not_compare={error}", runs)
        if len(set(map(threshold.holds, found))) != 1:
            why = "values on both sides of the threshold" if found else "no value matches the pattern"
            return replace(_failure(f"ambiguous={why}", run, ambiguous=True), runs=runs)
        values.append(found[-1])
    middle = median(values)
    observed = f"median={threshold.written(middle)}; runs={', '.join(map(threshold.written, values))}"
    observed += f"; threshold={threshold}"
    if all(map(threshold.holds, values)):
        return Observation(Result.PASS, observed, runs)
    flaky = "; flaky=true" if any(map(threshold.holds, values)) else ""
    worst = max(threshold.shortfall(value) for value in values if not threshold.holds(value))
    return Observation(Result.FAIL, observed + flaky, runs, shortfall=worst)


def _values(metric: Metric, run: Execution) -> list[float]:
    if metric.pattern is None:
        texts = [f"{run.seconds:.3f} s"]
    else:
        texts = [_captured(found) for found in re.finditer(metric.pattern, without_colour(run.output), re.MULTILINE)]
    return [value for value in map(metric.threshold.value_in, texts) if value is not None]


def _captured(found: re.Match[str]) -> str:
    """The number and its unit: from two groups, or from the output where the first group's number starts."""
    named, groups = found.groupdict(), found.re.groups
    value: str | int = "value" if "value" in named else min(1, groups)
    number = re.search(NUMBER, found[value] or "")
    if number is None:
        return ""
    start = _whole_number_start(found.string, found.start(value) + number.start())
    unit = named.get("unit") or (found[2] if groups == 2 and not named else None)
    if unit and not unit[0].isdigit() and unit[0] not in ".,":
        return f"{found.string[start : found.start(value) + number.end()]} {unit}"
    return _NEXT_FIELD.split(found.string[start:].partition("\n")[0])[0]


def _whole_number_start(output: str, start: int) -> int:
    """A pattern for digits finds the 1 of "2500.1 s", and the 3 of "-3 dB"."""
    lead = _NUMBER_SO_FAR.search(output, max(0, start - _LONGEST_NUMBER), start)
    return lead.start() if lead else start


def _streams(run: Execution) -> str:
    return f"stdout={_excerpt(run.stdout)}; stderr={_excerpt(run.stderr)}"


def _excerpt(text: str) -> str:
    """The end, where runners put their summary. It starts on a whole word, so that no path is cut in two."""
    text = " ".join(without_colour(text).split())
    if len(text) > _SHOWN_CHARACTERS:
        return "…" + _PART_OF_A_WORD.sub("", text[-_SHOWN_CHARACTERS:], count=1)
    return text or "<empty>"
