"""What following a program leaves behind: every value, with the values that it was computed from."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from engverify.model.pins import Pin
from engverify.reading.notebooks.code import Code

Raw = Any
"""A bool, int, float, complex, numpy array, or pint quantity or unit."""
Site = tuple[Pin, str]
"""An assignment: its line, and the name that it binds."""


@dataclass(frozen=True, slots=True)
class Rounded:
    """A value that is known only to within `error`, in its own unit."""

    value: Raw
    error: float = 0.0


class Op(Enum):
    LITERAL = auto()
    CONSTANT = auto()
    """From a library, such as `pi`."""
    UNIT = auto()
    NAME = auto()
    """Its one argument, bound to a variable or a parameter."""
    OPERATOR = auto()
    """`name` is one of + - * / // % ** @ neg not and or < <= > >= == !="""
    CALL = auto()
    """`name` is a function, method or attribute in its usual spelling: sqrt, asin, max, to, magnitude, Quantity."""
    ELEMENT = auto()
    OPAQUE = auto()
    """`name` says what could not be followed."""


@dataclass(eq=False, slots=True)
class Node:
    op: Op
    name: str
    value: Raw | None
    """None where it is not known."""
    arguments: tuple[Node, ...]
    at: Pin
    auto_scaled: bool = False
    """A forallpeople value, which picks its own prefix when shown."""
    supplied: bool = False
    """Its value came from a saved output or a kernel, and not from us."""
    error: float = 0.0
    """How far it may be off, in its own unit, through the rounding of saved outputs that it rests on."""
    is_unit: bool = False
    """Made of units alone, such as `kN / m`."""
    is_drawing: bool = False
    """A figure or a part of one."""

    def lineage(self) -> set[Node]:
        found, pending = {self}, [self]
        while pending:
            new = [node for node in pending.pop().arguments if node not in found]
            found.update(new)
            pending += new
        return found


@dataclass(frozen=True, eq=False, slots=True)
class Binding:
    """One execution of an assignment, or one turn of a loop's variable."""

    node: Node
    code: Code
    statement: ast.stmt
    expression: ast.expr | None
    """What it was set to, where it has an expression to itself."""
    comment: str
    function: str = ""
    in_loop: bool = False

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def site(self) -> Site:
        return self.node.at, self.node.name


@dataclass(frozen=True, slots=True)
class Field:
    """A value written into text. `text` is None where the value, or the way that it is written, is not known."""

    node: Node
    spec: str
    text: str | None


@dataclass(frozen=True, slots=True)
class Words:
    """A string with values in it."""

    parts: tuple[str | Field, ...]

    @property
    def text(self) -> str | None:
        pieces = [part if isinstance(part, str) else part.text for part in self.parts]
        return None if None in pieces else "".join(filter(None, pieces))


class Channel(Enum):
    PRINTED = auto()
    RESULT = auto()
    DISPLAYED = auto()
    UNKNOWN = auto()
    """A step that was not followed, which may have shown anything."""


@dataclass(frozen=True, eq=False, slots=True)
class Display:
    channel: Channel
    words: Words
    code: Code
    at: Pin
    cause: Pin
    """The cell's own statement that led to it; `at` may be in a function that another cell defines."""


@dataclass(frozen=True, eq=False, slots=True)
class Branch:
    """An `if` statement or expression, or an `assert`. `taken` is None where its test has no value."""

    test: Node
    taken: bool | None
    code: Code
    syntax: ast.If | ast.IfExp | ast.Assert


@dataclass(frozen=True, slots=True)
class Mishap:
    at: Pin
    why: str


@dataclass
class Trace:
    nodes: list[Node] = field(default_factory=list)
    """In the order computed, so each comes after its arguments."""
    bindings: list[Binding] = field(default_factory=list)
    parameters: dict[Node, str] = field(default_factory=dict)
    """The name by which each value first entered one of the notebook's own functions."""
    displays: list[Display] = field(default_factory=list)
    branches: list[Branch] = field(default_factory=list)
    skipped: list[Mishap] = field(default_factory=list)
    """Statements and cells that were not followed."""
    unknown_calls: list[Node] = field(default_factory=list)
    """Calls that stand as statements and were handed numbers: each may be a check, such as `require(u < 1)`."""
    assumed: list[Mishap] = field(default_factory=list)
    """Where the code alone does not settle what happened, as with a widget that may have been moved."""
    mismatches: list[Mishap] = field(default_factory=list)
    """Operations on quantities whose dimensions do not allow them."""
    after: dict[Code, dict[str, Node]] = field(default_factory=dict)
    """The notebook's numeric variables at the end of each cell."""
