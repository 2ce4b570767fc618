"""Our own evaluator for a notebook's Python. It records how each value arose, and runs none of the notebook's code."""

from __future__ import annotations

from collections.abc import Mapping

from engverify.derive.program.machine import Machine
from engverify.derive.program.statements import Executor
from engverify.derive.program.trace import Raw, Site, Trace
from engverify.reading.notebooks.code import Code


def follow_program(cells: list[Code], supplied: Mapping[Site, Raw] | None = None) -> Trace:
    """Top to bottom. `supplied` gives values for assignments that cannot be followed."""
    machine = Machine(supplied or {})
    executor = Executor(machine)
    for code in cells:
        executor.run_cell(code)
    return machine.trace
