"""Follows a notebook, going on from its saved outputs where a step cannot be followed."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from engverify.derive.audit.outputs.pairing import Pairing, pair_outputs
from engverify.derive.audit.outputs.readings import Reading
from engverify.derive.audit.outputs.recovering import recovered
from engverify.derive.program import follow_program
from engverify.derive.program.trace import Rounded, Site, Trace
from engverify.model.notebook import Notebook
from engverify.model.pins import Pin
from engverify.reading.notebooks.code import Code, read_code

_MOST_ROUNDS = 4
"""A recovered value can open a branch that shows another."""
MOST_NODES_AGAIN = 150_000
"""In all, over the times that one notebook is followed again for one purpose."""


@dataclass(frozen=True)
class Followed:
    notebook: Notebook
    cells: list[Code]
    trace: Trace
    """Nodes that rest on saved outputs have an `error`."""
    supplied: dict[Site, Rounded]
    pairings: list[Pairing]

    @cached_property
    def positions(self) -> dict[Pin, int]:
        """Of each line's cell. In a live session, cells have no numbers."""
        return {pin: index for index, code in enumerate(self.cells) for pin in code.cell.lines}

    @cached_property
    def readings(self) -> list[Reading]:
        return [reading for pairing in self.pairings for reading in pairing.readings]


def follow_notebook(notebook: Notebook) -> Followed:
    cells = [read_code(cell) for cell in notebook.cells if cell.is_code]
    followed = _follow(notebook, cells, {})
    for _ in range(min(_MOST_ROUNDS, max(1, MOST_NODES_AGAIN // (len(followed.trace.nodes) + 1)))):
        supplied = recovered(followed.readings, followed.trace) | followed.supplied
        if len(supplied) == len(followed.supplied):
            break
        followed = _follow(notebook, cells, supplied)
    return followed


def _follow(notebook: Notebook, cells: list[Code], supplied: dict[Site, Rounded]) -> Followed:
    trace = follow_program(cells, supplied)
    return Followed(notebook, cells, trace, supplied, pair_outputs(cells, trace))
