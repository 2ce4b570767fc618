"""Values and their places, as a finding names them."""

from __future__ import annotations

from engverify.derive.program.trace import Node, Op, Raw, Trace
from engverify.model.pins import Pin
from engverify.notation.numerals import show

_MOST_LINES_LISTED = 12
_MOST_NAMES_LISTED = 8


def name_of(node: Node, otherwise: str = "The value") -> str:
    while (
        node.op in (Op.CALL, Op.ELEMENT) and node.name in ("magnitude", "round", "float", "abs", "") and node.arguments
    ):
        node = node.arguments[0]
    return f"`{node.name}`" if node.op is Op.NAME else otherwise


def listed(nodes: list[Node]) -> str:
    names = list(dict.fromkeys(f"`{node.name}`" for node in nodes))
    rest = len(names) - _MOST_NAMES_LISTED
    return ", ".join(names[:_MOST_NAMES_LISTED]) + f" and {rest} more" * (rest > 0)


def number_text(value: Raw | None, factor: float = 1.0, figures: int = 4) -> str:
    """Empty for anything but a scalar."""
    if hasattr(value, "units") and value is not None:
        magnitude = number_text(value.magnitude, factor, figures)
        return magnitude and f"{magnitude} {value.units:~P}".rstrip()
    if isinstance(value, complex):
        return f"{value * factor:.{figures}g}"
    is_real = isinstance(value, int | float) or getattr(value, "ndim", None) == 0
    return show(float(value) * factor, figures) if is_real and value is not None and abs(value) < 1e300 else ""


def later_lines(origin: Node, trace: Trace) -> tuple[Pin, ...]:
    """The assignments that a wrong value goes on into."""
    tainted, lines = {origin}, dict[Pin, None]()
    for node in trace.nodes[trace.nodes.index(origin) + 1 :]:
        if not tainted.isdisjoint(node.arguments):
            tainted.add(node)
            lines |= {node.at: None} if node.op is Op.NAME and node.at != origin.at else {}
    return tuple(lines)[:_MOST_LINES_LISTED]
