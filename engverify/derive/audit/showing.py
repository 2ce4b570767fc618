"""Values and their places, as a finding names them."""

from __future__ import annotations

from engverify.derive.audit.nodes import real
from engverify.derive.program.trace import Node, Op, Raw, Trace
from engverify.model.pins import Pin
from engverify.notation.numerals import show

_MOST_LINES_LISTED = 12
_MOST_NAMES_LISTED = 8
_WRAPPERS = ("magnitude", "round", "float", "abs", "")


def name_of(node: Node, otherwise: str = "The value") -> str:
    while node.op in (Op.CALL, Op.ELEMENT) and node.name in _WRAPPERS and node.arguments:
        node = node.arguments[0]
    return f"`{node.name}`" if node.op is Op.NAME else otherwise


def stated(node: Node) -> str:
    """Its name with its value, or the value alone."""
    return " = ".join(filter(None, (name_of(node, ""), number_text(node.value))))


def listed(nodes: list[Node]) -> str:
    names = list(dict.fromkeys(f"`{node.name}`" for node in nodes))
    rest = len(names) - _MOST_NAMES_LISTED
    return ", ".join(names[:_MOST_NAMES_LISTED]) + (f" and {rest} more" if rest > 0 else "")


def number_text(value: Raw, factor: float = 1.0, figures: int = 4) -> str:
    """Empty for anything but a scalar."""
    if hasattr(value, "units"):
        magnitude = number_text(value.magnitude, factor, figures)
        return magnitude and f"{magnitude} {value.units:~P}".rstrip()
    if isinstance(value, complex):
        return f"{value * factor:.{figures}g}"
    plain = value.item() if getattr(value, "ndim", None) == 0 else value
    number = float(plain) if isinstance(plain, bool) else real(plain)
    return "" if number is None else show(number * factor, figures)


def later_lines(origin: Node, trace: Trace) -> tuple[Pin, ...]:
    """The assignments that a wrong value goes on into."""
    tainted, lines = {origin}, dict[Pin, None]()
    for node in trace.nodes:
        if not tainted.isdisjoint(node.arguments):
            tainted.add(node)
            if node.op is Op.NAME and node.at != origin.at:
                lines[node.at] = None
    return tuple(lines)[:_MOST_LINES_LISTED]
