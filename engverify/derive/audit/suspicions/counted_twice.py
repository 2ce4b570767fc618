"""One loss or allowance that is taken twice on the way to a result."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.audit.nodes import factors, is_typed, is_variable, scalar
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.showing import stated
from engverify.derive.audit.study import Study
from engverify.derive.program.trace import Node, Op
from engverify.notation.dimensions import KELVIN, METRE, NONE

_MOST_TERMS = 200
_LEAST_SHARE = 0.5
"""A factor between this and 1, such as `1 - slip`, passes on the same quantity."""


def observations(study: Study) -> Iterator[Observation]:
    reported: set[Node] = set()
    for binding in study.trace.bindings:
        if binding.function or binding.in_loop:
            continue
        own = _deductions(binding.node.arguments[0], through_variables=False)
        earlier = {node: at for node, at in _deductions(binding.node.arguments[0]) if at.at != binding.node.at}
        repeated = (node for node, _ in own if node in earlier and not _may_come_in_pairs(node, study))
        for node in (node for node in repeated if node not in reported):
            reported.add(node)
            message = f"{stated(node)} is taken off here, and was already taken off on the way here."
            needed = "Check that it is meant to count twice."
            yield Observation(Certainty.SUSPECTED, binding.node.at, message, (earlier[node].at,), needed=needed)


def _deductions(result: Node, *, through_variables: bool = True) -> list[tuple[Node, Node]]:
    """Each input that is subtracted from what becomes the result, with its subtraction."""
    found, pending = [], [result]
    for _ in range(_MOST_TERMS):
        if not pending:
            break
        node = pending.pop()
        if node.op is Op.OPERATOR and node.name == "-" and _is_an_input(node.arguments[-1]):
            found.append((node.arguments[-1], node))
        if through_variables or node.op is not Op.NAME:
            pending += _carried(node)
    return found


def _is_an_input(node: Node) -> bool:
    return is_variable(node) and is_typed(node) and bool(scalar(node))


def _may_come_in_pairs(node: Node, study: Study) -> bool:
    """A length, such as cover, is often taken off at both faces. So may be what has no unit."""
    estimate = study.known_unit(node)
    return estimate is None or estimate.plain[0] in (METRE, KELVIN, NONE)


def _carried(node: Node) -> list[Node]:
    if node.op is Op.NAME or (node.op is Op.OPERATOR and node.name == "-"):
        return list(node.arguments[:1])
    if node.op is not Op.OPERATOR or node.name != "*":
        return []
    others = [part for part, _ in factors(node) if not _LEAST_SHARE <= (scalar(part) or 0.0) <= 1]
    return others if len(others) == 1 else []
