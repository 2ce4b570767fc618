"""The calculation so far: a live kernel's cells as they were last run, and the values that it holds now."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from engverify import artifacts
from engverify.artifacts import Artifact
from engverify.magics.history import Run, runs_in
from engverify.magics.origin import notebook_path, saved_cell_numbers
from engverify.model.errors import InputError
from engverify.model.notebook import Cell, Notebook
from engverify.reading.cases.rows import pinned_lines
from engverify.report.live import running_cell_id
from engverify.variables import copy_variables

_NOT_SAVED = "No saved notebook was found, so lines are those of In[n] and the Markdown was not checked."
_PARTLY_SAVED = "Cells that have changed since the notebook was saved are named In[n]. Markdown was read as saved."


@dataclass(frozen=True, slots=True)
class _Saved:
    path: Path
    file: str
    cells: tuple[Cell, ...]
    numbers: Mapping[str, int]
    """Each cell's number, by its id."""


def calculation_so_far(shell: Any, namespace: Mapping[str, object]) -> Artifact:
    runs, saved = runs_in(shell, running_cell_id(shell) or ""), _saved(shell)
    cells = list(_merged(runs, saved) if saved else map(_as_run, _latest(runs)))
    code = [index for index, cell in enumerate(cells) if cell.is_code]
    if not any("=" in cells[index].source for index in code):
        raise InputError("nothing has been calculated yet; or give a claim, as in `%verify 2 m × 3 m = 6 m²`")
    values = copy_variables(namespace)
    cells[code[-1]] = replace(cells[code[-1]], values=values)
    is_whole = saved is not None and all(cell.lines[0].file == saved.file for cell in cells)
    return Artifact(
        "",
        sha256("\0".join(cell.source for cell in cells).encode(errors="replace")).hexdigest(),
        saved.file if saved else "this session",
        path=saved.path if saved else None,
        notes=() if is_whole else (_PARTLY_SAVED if saved else _NOT_SAVED,),
        notebook=Notebook(tuple(cells)),
        variables=values,
    )


def _saved(shell: Any) -> _Saved | None:
    if path := notebook_path(shell):
        with suppress(InputError):
            artifact = artifacts.from_file(path)
            assert artifact.notebook
            return _Saved(path, artifact.file, artifact.notebook.cells, saved_cell_numbers(path))
    return None


def _latest(runs: list[Run]) -> list[Run]:
    """Each cell's last run, in the place of its first."""
    return list({run.cell_id or run.count: run for run in runs}.values())


def _as_run(run: Run) -> Cell:
    return Cell(tuple(pinned_lines(run.source, f"In[{run.count}]")), True, (), run.count, outputs_known=False)


def _merged(runs: list[Run], saved: _Saved) -> Iterator[Cell]:
    """In the saved order, leaving out code that this kernel has not run. A new cell follows the one run before it."""
    by_text = {cell.source.strip(): cell.lines[0].cell for cell in saved.cells if cell.is_code}
    placed: dict[int | None, Run] = {}
    added: dict[int | None, list[Run]] = {}
    previous = None
    for run in _latest(runs):
        number = saved.numbers.get(run.cell_id) or by_text.get(run.source.strip())
        if number:
            placed[number], previous = max(run, placed.get(number, run), key=lambda each: each.count), number
        elif run.cell_id:  # Without an id it may be an earlier draft of a saved cell.
            added.setdefault(previous, []).append(run)
    yield from map(_as_run, added.get(None, ()))
    for cell in saved.cells:
        number = cell.lines[0].cell
        if not cell.is_code:
            yield cell
        elif number in placed:
            yield _as_last_run(cell, placed[number])
        yield from map(_as_run, added.get(number, ()))


def _as_last_run(cell: Cell, run: Run) -> Cell:
    """Saved outputs may be those of another session, so the live values are compared in their place."""
    is_saved = cell.source.strip() == run.source.strip()
    return replace(cell, outputs=(), execution_count=run.count, outputs_known=False) if is_saved else _as_run(run)
