"""Cells that failed when the notebook was run again from the top."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.audit.records import Certainty, Observation
from engverify.model.notebook import Notebook, OutputKind


def failures(notebook: Notebook) -> Iterator[Observation]:
    for cell in (cell for cell in notebook.cells if cell.replay_error):
        failed_before = any(output.kind is OutputKind.ERROR for output in cell.outputs)
        if cell.replay_error.startswith("NameError") and cell.execution_count and not failed_before:
            message = f"This cell ran only because of hidden state. From the top it gives {cell.replay_error}."
            yield Observation(Certainty.PROVED, cell.lines[0], message, needed="Define it in a cell above.")
        else:
            message = f"The replay stopped at this cell, on {cell.replay_error}."
            needed = "Install what it needs, mend the cell, or allow more time with --budget."
            yield Observation(Certainty.UNDECIDED, cell.lines[0], message, needed=needed)
