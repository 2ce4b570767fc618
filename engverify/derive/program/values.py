"""What a variable can hold besides a number, and the limits on all of them."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from engverify.derive.program.limits import MOST_ELEMENTS, Unfollowable, require_size
from engverify.derive.program.trace import Field, Node, Raw, Words
from engverify.reading.notebooks.code import Code

Value = Any
"""A Node, str, Words, None, list, tuple, dict, slice, Function, Object or Named. Dict keys are raw."""


@dataclass(eq=False)
class Scope:
    variables: dict[str, Value] = field(default_factory=dict)
    parent: Scope | None = None
    function: str = ""
    is_class: bool = False
    method: Function | None = None
    """The function being run, for `super()`."""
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
    decorator: str = ""
    """One whose effect we know, such as `property`."""
    is_followed: bool = True
    bound: tuple[Value, ...] = ()
    """The `self` of a method."""


@dataclass(eq=False)
class Object:
    """A class, an instance or a namespace."""

    name: str
    attributes: dict[str, Value] = field(default_factory=dict)
    parent: Object | None = None
    """An instance's class, or a class's base."""
    is_class: bool = False
    fields: tuple[str, ...] | None = None
    """Of a dataclass or a named tuple."""
    is_open: bool = False
    """It has a base that we cannot see, or was changed by a step that we did not follow."""

    def chain(self) -> Iterator[Object]:
        owner: Object | None = self
        while owner:
            yield owner
            owner = owner.parent


class Once(list[Value]):
    """A generator, a `zip` or a `map`, which a loop empties."""


@dataclass(frozen=True)
class Named:
    """A module or something in it, by its dotted path. With an `owner`, it is that value's method."""

    path: str
    owner: Value = None


def raw(value: Value, instead: Mapping[Node, Raw] | None = None) -> Raw:
    """Without its history. Raises where any part of it is not known. `instead` gives other values for some nodes."""
    if isinstance(value, Node) and value.value is not None and not instead:
        return value.value
    size = 0

    def plain(part: Value) -> Raw:
        nonlocal size
        # A list can hold one list many times over, so its own length says little.
        size += element_count(part) if isinstance(part, Node) else 1
        require_size(size / 2)
        match part:
            case Node(value=None):
                raise Unfollowable(part.name)
            case Node():
                return instead[part] if instead and part in instead else part.value
            case Words() if part.text is not None and not any(node.error for node in nodes_in(part)):
                return part.text
            case list() | tuple():
                return type(part)(map(plain, part))
            case dict():
                return {key: plain(each) for key, each in part.items()}
            case Function() | Named() | Words() | Object():
                raise Unfollowable("a value that is no number")
        return part

    return plain(value)


def nodes_in(value: Value) -> Iterator[Node]:
    if isinstance(value, Node):
        return iter((value,))
    return _nodes_inside(value)


def _nodes_inside(value: Value) -> Iterator[Node]:
    pending, opened = [value], set[int]()
    for _ in range(2 * MOST_ELEMENTS):
        if not pending:
            return
        part = pending.pop()
        if isinstance(part, Node):
            yield part
        elif id(part) not in opened:
            opened.add(id(part))
            pending += reversed(_contents(part))


def _contents(value: Value) -> list[Value]:
    match value:
        case Words():
            return [part.node for part in value.parts if isinstance(part, Field)]
        case list() | tuple():
            return list(value)
        case dict():
            return list(value.values())
        case Object():
            return list(value.attributes.values())
    return []


def element_count(value: Value) -> int:
    if isinstance(value, Node):
        return int(getattr(magnitude_of(value.value), "size", 1))
    if isinstance(value, Words):
        return sum(len(part) if isinstance(part, str) else 1 for part in value.parts)
    return len(value) if isinstance(value, str | list | tuple | dict) else 1


def magnitude_of(value: Raw) -> Raw:
    return getattr(value, "magnitude", value)


def is_array(value: Value) -> bool:
    return isinstance(value, Node) and bool(getattr(magnitude_of(value.value), "ndim", 0))
