"""A notebook or a script as it was saved: its lines, and the text that each cell last showed."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from engverify.model.pins import Pin
from engverify.model.variable import Variable


class OutputKind(StrEnum):
    PRINTED = "printed"
    RESULT = "result"
    """The value of a cell's last expression."""
    DISPLAYED = "displayed"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Output:
    kind: OutputKind
    text: str
    markup: str = ""
    """Its LaTeX or Markdown form, where it has one."""


@dataclass(frozen=True, slots=True)
class Cell:
    lines: tuple[Pin, ...]
    is_code: bool
    outputs: tuple[Output, ...] = ()
    execution_count: int | None = None
    values: tuple[Variable, ...] = ()
    """What a kernel held after it: every cell's in a replay, and only the last one's in a live session."""
    outputs_known: bool = True
    """False for a live session's cell whose latest run has not been saved."""
    replay_error: str = ""

    @property
    def source(self) -> str:
        return "\n".join(pin.quote for pin in self.lines)


@dataclass(frozen=True, slots=True)
class Notebook:
    """Cells that hold no text are left out; each pin has its cell's number. A script is one cell with no number."""

    cells: tuple[Cell, ...]
    is_python_2: bool = False
