"""Rows for the saved outputs that agree, and for the cells whose outputs settle nothing."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from engverify.derive.audit.outputs.following import Followed
from engverify.derive.audit.outputs.pairing import Pairing
from engverify.derive.audit.outputs.readings import Match, Reading
from engverify.derive.audit.records import Certainty, Observation
from engverify.model.notebook import OutputKind
from engverify.model.pins import Pin
from engverify.reading.notebooks.code import LINE_MAGIC

_RERUN = "Restart the kernel, run every cell and save."
_MOST_VALUES_QUOTED = 6


def agreeing(followed: Followed) -> Iterator[Observation]:
    """A value that was taken from an output is no check on that output."""
    by_line: dict[Pin, list[Reading]] = {}
    for reading in followed.readings:
        by_line.setdefault(reading.at, []).append(reading)
    for at, readings in by_line.items():
        checked = [each for each in readings if each.match is Match.AGREES and not each.node.supplied]
        if checked and all(each.match is not Match.DIFFERS for each in readings):
            values = ", ".join(dict.fromkeys(each.shown.text[:40] for each in checked[:_MOST_VALUES_QUOTED]))
            source = "kernel's value" if checked[0].from_kernel else "saved output"
            yield Observation(Certainty.HOLDS, at, f"The {source} is what the code gives: {values}.")


def unsettled(followed: Followed, explained: set[Pin]) -> Iterator[Observation]:
    """`explained` are the lines already reported as stale."""
    cells = [pairing for pairing in followed.pairings if _does_something(pairing) and pairing.code.cell.outputs_known]
    has_kernel = any(code.cell.values for code in followed.cells)
    ran = [pairing for pairing in cells if pairing.code.cell.outputs or pairing.code.cell.execution_count is not None]
    yield from _errors(ran)
    if not ran:
        if cells and cells[0].code.cell.lines[0].cell is not None and not has_kernel:
            yield Observation(Certainty.NOTED, _start(cells[0]), "The notebook was saved with no outputs to compare.")
        return
    has_counts = any(pairing.code.cell.execution_count is not None for pairing in ran)
    saved = {pairing.code for pairing in ran}
    never_run = [_start(each) for each in cells if each.code not in saved and (has_counts or each.missing)]
    if not has_kernel:
        yield from _grouped(never_run, "This cell was never run, so the saved outputs take no account of it")
    unmatched = [at for pairing in ran if not _error_in(pairing) for at in _unmatched(pairing) if at not in explained]
    yield from _grouped(unmatched, "What this line shows could not be matched with the saved output")


def _does_something(pairing: Pairing) -> bool:
    """More than a magic such as `%verify`."""
    return any(not (isinstance(each, ast.Expr) and _is_magic(each.value)) for each in pairing.code.body)


def _is_magic(syntax: ast.expr) -> bool:
    return isinstance(syntax, ast.Call) and isinstance(syntax.func, ast.Name) and syntax.func.id == LINE_MAGIC


def _start(pairing: Pairing) -> Pin:
    return pairing.code.pin(pairing.code.body[0].lineno)


def _error_in(pairing: Pairing) -> str:
    return next((output.text for output in pairing.code.cell.outputs if output.kind is OutputKind.ERROR), "")


def _errors(ran: list[Pairing]) -> Iterator[Observation]:
    for pairing in ran:
        if error := " ".join(_error_in(pairing).split())[:200]:
            message = f"This cell stopped on an error when it was last run ({error})."
            yield Observation(Certainty.UNDECIDED, _start(pairing), message, needed=f"Correct it. {_RERUN}")


def _unmatched(pairing: Pairing) -> Iterator[Pin]:
    yield from pairing.unread
    yield from (each.at for each in pairing.readings if each.match is Match.UNREADABLE and not each.from_kernel)
    is_captured = pairing.code.magic == "capture" or not pairing.code.cell.outputs
    for line in () if is_captured else pairing.missing:
        is_known = all(each.node.value is not None for each in line.fields)
        if is_known and (line.fields or pairing.extra):
            yield line.display.cause
    has_stray_number = any(character.isdigit() for text in pairing.extra for character in text)
    if has_stray_number and not (pairing.has_gaps or pairing.missing or pairing.code.magic):
        yield _start(pairing)


def _grouped(lines: list[Pin], message: str) -> Iterator[Observation]:
    if lines:
        first, *others = dict.fromkeys(lines)
        more = f" ({len(others)} more like it)" * bool(others)
        yield Observation(Certainty.UNDECIDED, first, f"{message}{more}.", affects=tuple(others), needed=_RERUN)
