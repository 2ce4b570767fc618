"""What a variable can hold besides a number, and the limits on all of them."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from engverify.derive.program.trace import Field, Node, Raw, Words
from engverify.reading.notebooks.code import Code

MOST_STEPS = 200_000
"""Statements and expressions evaluated in one cell."""
MOST_TURNS = 5_000
MOST_ELEMENTS = 100_000
DEEPEST_CALL = 30
LARGEST_INTEGER_BITS = 2_000

Value = Any
"""A Node, str, Words, None, list, tuple, dict, slice, Function or Named. Dict keys are raw."""


class Unfollowable(Exception):
    """The message says what could not be followed."""


class OutOfSteps(Exception):
    pass


@dataclass(eq=False)
class Scope:
    variables: dict[str, Value] = field(default_factory=dict)
    parent: Scope | None = None
    function: str = ""
    global_names: set[str] = field(default_factory=set)

    def chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


@dataclass(frozen=True, eq=False)
class Function:
    name: str
    syntax: ast.FunctionDef | ast.Lambda
    defaults: dict[str, Value]
    scope: Scope
    code: Code


@dataclass(frozen=True)
class Named:
    """A module or something in it, by its dotted path. With an `owner`, it is that value's method."""

    path: str
    owner: Value = None


def raw(value: Value) -> Raw:
    """Without its history. Raises where any part of it is not known."""
    match value:
        case Node(value=None):
            raise Unfollowable(value.name)
        case Node():
            return value.value
        case Words() if value.text is not None:
            return value.text
        case list() | tuple():
            return type(value)(map(raw, value))
        case dict():
            return {key: raw(each) for key, each in value.items()}
        case Function() | Named() | Words():
            raise Unfollowable("a value that is no number")
    return value


def nodes_in(value: Value, depth: int = 0) -> Iterator[Node]:
    match value:
        case Node():
            yield value
        case Words():
            yield from (part.node for part in value.parts if isinstance(part, Field))
        case list() | tuple() | dict() if depth < 4:
            for each in value.values() if isinstance(value, dict) else value:
                yield from nodes_in(each, depth + 1)


def magnitude_of(value: Raw) -> Raw:
    return getattr(value, "magnitude", value)


def is_array(value: Value) -> bool:
    return isinstance(value, Node) and bool(getattr(magnitude_of(value.value), "ndim", 0))


def require_size(count: float) -> None:
    if count > MOST_ELEMENTS:
        raise Unfollowable(f"more than {MOST_ELEMENTS:,} elements")
