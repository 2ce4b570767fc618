"""The state of a program being followed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from engverify.derive.program.trace import Channel, Display, Mishap, Node, Op, Raw, Site, Trace, Words
from engverify.derive.program.values import (
    LARGEST_INTEGER_BITS,
    MOST_STEPS,
    OutOfSteps,
    Scope,
    Unfollowable,
    Value,
    magnitude_of,
    nodes_in,
    raw,
    require_size,
)
from engverify.model.pins import Pin
from engverify.reading.notebooks.code import Code


class Machine:
    code: Code
    at: Pin

    def __init__(self, supplied: Mapping[Site, Raw]) -> None:
        self.supplied = supplied
        self.trace = Trace()
        self.globals = self.scope = Scope()
        self.starred: list[str] = []
        """Modules whose names are all in scope, latest first."""
        self.steps = 0
        self.loops = 0
        self.running: Code | None = None
        """The cell being run; `code` is the one that holds the current line."""
        self.registry: Any = None
        """The pint registry, once the notebook has defined units of its own."""

    def step(self) -> None:
        self.steps += 1
        if self.steps > MOST_STEPS:
            raise OutOfSteps

    def node(self, op: Op, name: str, value: Raw | None, inputs: Iterable[Value] = ()) -> Node:
        arguments = tuple(node for each in inputs for node in nodes_in(each))
        auto_scaled = any(node.auto_scaled for node in arguments) and hasattr(value, "units")
        if auto_scaled and value is not None and value.dimensionless:
            value, auto_scaled = value.m_as(""), False
        made = Node(op, name, value, arguments, self.at, auto_scaled)
        self.trace.nodes.append(made)
        return made

    def opaque(self, why: str, *inputs: Value) -> Node:
        return self.node(Op.OPAQUE, why, None, inputs)

    def compute(self, op: Op, name: str, function: Callable[..., Raw], *inputs: Value, **options: Value) -> Node:
        """The node keeps its operation where its value is unknown, since its unit may still be worked out."""
        try:
            value = _checked(function(*map(raw, inputs), **{key: raw(each) for key, each in options.items()}))
        except Unfollowable as reason:
            if all(node.value is not None for node in nodes_in(inputs)):
                return self.opaque(str(reason), *inputs)
            value = None
        except Exception as error:  # Libraries raise many types, and each means only that this step has no value.
            if type(error).__name__ == "DimensionalityError":
                self.trace.mismatches.append(Mishap(self.at, str(error)))
            return self.opaque(f"{name} fails here ({type(error).__name__})", *inputs)
        return self.node(op, name, value, inputs)

    def wrapped(self, value: Raw, *inputs: Value) -> Value:
        """A plain Python value as one of ours."""
        if isinstance(value, list | tuple):
            return type(value)(self.wrapped(each, *inputs) for each in value)
        if value is None or isinstance(value, str):
            return value
        return self.node(Op.ELEMENT if inputs else Op.LITERAL, "", value, inputs)

    def show(self, channel: Channel, words: Words) -> None:
        assert self.running
        self.trace.displays.append(Display(channel, words, self.running, self.at))

    def show_unknown(self) -> None:
        self.show(Channel.UNKNOWN, Words(()))

    def replace(self, old: Value, new: Callable[[str], Value]) -> None:
        """After a change in place, in every variable that holds the same object."""
        for scope in self.scope.chain():
            for name, held in list(scope.variables.items()):
                is_shared = isinstance(old, Node) and isinstance(held, Node) and _is_same_object(old, held)
                if held is old or is_shared:
                    scope.variables[name] = new(name)

    def forget(self, changed: Value, why: str) -> None:
        """It was changed in a way that we did not follow."""
        if isinstance(changed, dict):
            changed.update({key: self.opaque(why) for key in changed})
        elif isinstance(changed, list):
            changed[:] = [self.opaque(why) for _ in changed]
        self.replace(changed, lambda _: self.opaque(why, changed))


def _is_same_object(first: Node, second: Node) -> bool:
    is_mutable = hasattr(first.value, "ito") or hasattr(first.value, "fill")
    return is_mutable and first.value is second.value


def _checked(value: Raw) -> Raw:
    if isinstance(value, int) and value.bit_length() > LARGEST_INTEGER_BITS:
        raise Unfollowable("a number past the limit")
    magnitude = magnitude_of(value)
    require_size(getattr(magnitude, "size", 1))
    is_numeric = isinstance(magnitude, int | float | complex) or hasattr(magnitude, "dimensionality")
    if not is_numeric and getattr(getattr(magnitude, "dtype", None), "kind", "O") not in "biufc":
        raise Unfollowable("a value that is no number")
    return value
