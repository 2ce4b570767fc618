"""Questions about one value of a trace, and the expression that gave it."""

from __future__ import annotations

from collections.abc import Iterator
from numbers import Real

from engverify.derive.program.trace import Node, Op, Raw
from engverify.derive.program.values import magnitude_of

COMPARISONS = ("<", "<=", ">", ">=")
_LARGEST = 1e300
_KEEP_THE_MEANING = ("round", "float", "abs", "to", "magnitude", "*", "/")
_MOST_FACTORS = 200
_REALS = (float, int, Real)  # The abstract class is slow to ask, so it comes last.


def scalar(node: Node) -> float | None:
    """A real number, or a quantity's magnitude."""
    return real(magnitude_of(node.value))


def real(value: Raw) -> float | None:
    is_real = isinstance(value, _REALS) and not isinstance(value, bool)
    return float(value) if is_real and abs(value) < _LARGEST else None


def is_quantity(node: Node) -> bool:
    return hasattr(node.value, "units")


def is_variable(node: Node) -> bool:
    return node.op is Op.NAME and not node.is_unit


def definition(node: Node) -> Node:
    """What a variable was set to, through any number of other names."""
    while node.op is Op.NAME and node.arguments:
        node = node.arguments[0]
    return node


def terms(assigned: Node) -> Iterator[Node]:
    """The nodes of its own expression, down to the variables in it."""
    pending, seen = list(assigned.arguments), set[Node]()
    while pending:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            yield node
            pending += () if node.op is Op.NAME else node.arguments


def operands(node: Node) -> list[Node]:
    """The variables in its own expression, from left to right."""
    return [term for term in terms(node) if is_variable(term)][::-1]


def is_typed(node: Node) -> bool:
    """Typed in, with no other variable in it."""
    return not any(term.op is Op.OPAQUE or is_variable(term) for term in terms(node))


def factors(node: Node) -> list[tuple[Node, int]]:
    """The factors of a product or quotient, each with 1 or -1 as its power."""
    found: list[tuple[Node, int]] = []
    pending = [(node, 1)]
    while pending and len(found) < _MOST_FACTORS:
        part, power = pending.pop()
        if part.op is Op.OPERATOR and part.name in ("*", "/") and len(part.arguments) == 2:
            pending += [(part.arguments[1], power if part.name == "*" else -power), (part.arguments[0], power)]
        else:
            found.append((part, power))
    return found


def shown_variable(node: Node) -> Node:
    """The `x` of `round(x.to("kN").magnitude / 1000, 2)`."""
    while node.op is not Op.NAME and node.name in _KEEP_THE_MEANING:
        varying = [part for part in node.arguments if part.op not in (Op.LITERAL, Op.CONSTANT) and not part.is_unit]
        if len(varying) != 1 or (node.name == "/" and varying[0] is not node.arguments[0]):
            break
        node = varying[0]
    return node
