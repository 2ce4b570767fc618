"""Our own evaluator for a notebook's Python. It records how each value arose, and runs none of the notebook's code."""

from __future__ import annotations

from collections.abc import Mapping

from engverify.derive.program.machine import Machine
from engverify.derive.program.statements import Executor
from engverify.derive.program.trace import Rounded, Site, Trace
from engverify.reading.notebooks.code import Code


def follow_program(
    cells: list[Code], supplied: Mapping[Site, Rounded] | None = None, altered: Mapping[Site, float] | None = None
) -> Trace:
    """Top to bottom. `supplied` gives values for assignments that cannot be followed.

    `altered` replaces the magnitudes of assignments that can, to see what another input would have given.
    """
    machine = Machine(supplied or {}, altered or {})
    executor = Executor(machine)
    for code in cells:
        executor.run_cell(code)
    return machine.trace
