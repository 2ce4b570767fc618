"""Which notebook cell each of a kernel's inputs came from. IPython keeps the text, and not the cell."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary


@dataclass(frozen=True, slots=True)
class Run:
    count: int
    source: str
    cell_id: str
    """Empty for what ran before the extension was loaded, and where the front end sends none."""


class _Recorder:
    def __init__(self) -> None:
        self.cell_ids: dict[int, str] = {}
        self.failed: set[int] = set()

    def __call__(self, result: Any) -> None:
        if result is not None and result.execution_count:
            self.cell_ids[result.execution_count] = result.info.cell_id or ""
            self.failed |= set() if result.success else {result.execution_count}


_recorders: WeakKeyDictionary[Any, _Recorder] = WeakKeyDictionary()


def start_recording(shell: Any) -> None:
    if shell not in _recorders:
        shell.events.register("post_run_cell", _recorders.setdefault(shell, _Recorder()))


def stop_recording(shell: Any) -> None:
    if recorder := _recorders.pop(shell, None):
        shell.events.unregister("post_run_cell", recorder)


def runs_in(shell: Any, running_cell_id: str = "") -> list[Run]:
    """Every input that ran without an error, ending with the one that is running."""
    recorder = _recorders.get(shell, _Recorder())
    inputs = shell.history_manager.input_hist_raw if shell.history_manager else []
    cell_ids = {len(inputs) - 1: running_cell_id} | recorder.cell_ids
    numbered = ((count, source) for count, source in enumerate(inputs) if source.strip())
    return [Run(count, source, cell_ids.get(count, "")) for count, source in numbered if count not in recorder.failed]
