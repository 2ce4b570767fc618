"""Parsed notation. Every node has its span in the plain text that it was read from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Unit:
    """A unit as spelled: `kN/m²` has the factors (("kN", 1), ("m", -2))."""

    text: str
    factors: tuple[tuple[str, float], ...]


@dataclass(frozen=True, slots=True)
class Number:
    span: Span
    value: float
    step: float = 0.0
    """The place value of the last significant digit; 0 for an exact fraction."""
    unit: Unit | None = None
    glued: bool = False
    """No space, or a `*`, stands before the unit, so `1.6L` may be a product."""
    comma_is_doubtful: bool = False
    """`2,125` was read as thousands, and could be a decimal."""
    slack: float = 0.0
    """How far the true value may lie from this one, because it was rounded earlier."""


@dataclass(frozen=True, slots=True)
class Symbol:
    span: Span
    name: str


@dataclass(frozen=True, slots=True)
class Group:
    span: Span
    inner: Expr


@dataclass(frozen=True, slots=True)
class WithUnit:
    span: Span
    inner: Expr
    unit: Unit


@dataclass(frozen=True, slots=True)
class Negative:
    span: Span
    inner: Expr


@dataclass(frozen=True, slots=True)
class Binary:
    span: Span
    operator: str
    """One of + - * / ^, or a space for implicit multiplication."""
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Call:
    span: Span
    function: str
    arguments: tuple[Expr, ...]


Expr = Number | Symbol | Group | WithUnit | Negative | Binary | Call
_LEAVES = (Number, Symbol)


@dataclass(frozen=True, slots=True)
class Chain:
    """`links[i] relations[i] links[i + 1]`; a lone expression has one link."""

    links: tuple[Expr, ...]
    relations: tuple[str, ...] = ()

    @property
    def span(self) -> Span:
        return self.links[0].span[0], self.links[-1].span[1]


def children(node: Expr) -> tuple[Expr, ...]:
    match node:
        case Binary():
            return node.left, node.right
        case Call():
            return node.arguments
        case Group() | WithUnit() | Negative():
            return (node.inner,)
    return ()


def walk(node: Expr) -> Iterator[Expr]:
    """Parents first, then left to right."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        if not isinstance(current, _LEAVES):
            pending += children(current)[::-1]


def numbers(node: Expr) -> list[Number]:
    return [part for part in walk(node) if isinstance(part, Number)]


def symbols(node: Expr) -> list[Symbol]:
    return [part for part in walk(node) if isinstance(part, Symbol)]


def ungrouped(node: Expr) -> Expr:
    while isinstance(node, Group):
        node = node.inner
    return node


def literal(node: Expr) -> Number | None:
    """The node as one signed number, if that is all it is."""
    match ungrouped(node):
        case Number() as number:
            return number
        case Negative(span, inner) if (positive := literal(inner)) is not None:
            return replace(positive, span=span, value=-positive.value)
        case WithUnit(span, inner, unit) if (bare := literal(inner)) is not None and bare.unit is None:
            return replace(bare, span=span, unit=unit)
    return None


def rewrite(node: Expr, change: Callable[[Expr], Expr | None]) -> Expr:
    """A copy in which each topmost node that `change` answers for is replaced."""
    if (changed := change(node)) is not None:
        return changed
    match node:
        case Binary():
            return Binary(node.span, node.operator, rewrite(node.left, change), rewrite(node.right, change))
        case Call():
            return Call(node.span, node.function, tuple(rewrite(argument, change) for argument in node.arguments))
        case Group() | Negative():
            return type(node)(node.span, rewrite(node.inner, change))
        case WithUnit():
            return WithUnit(node.span, rewrite(node.inner, change), node.unit)
    return node


def swapped(root: Expr, old: Expr, new: Expr) -> Expr:
    return rewrite(root, lambda node: new if node is old else None)
