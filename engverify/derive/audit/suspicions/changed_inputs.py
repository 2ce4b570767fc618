"""A result that rests on two values of one input."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from engverify.derive.audit.nodes import COMPARISONS, is_typed, is_variable
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.showing import number_text, stated
from engverify.derive.audit.study import Study
from engverify.derive.program.trace import Node, Op

_COMBINE_CASES = ("+", "-", "/", "min", "max", "array", *COMPARISONS)


def observations(study: Study) -> Iterator[Observation]:
    rests_on = {node: frozenset({node}) for node in _changed_inputs(study)}
    reported: set[str] = set()
    for node in study.trace.nodes if rests_on else ():
        sources = [rests_on[part] for part in node.arguments if part in rests_on]
        if not sources or node.op is Op.OPAQUE:
            continue
        rests_on[node] = frozenset().union(*sources)
        for old, new in _clashes(sources, study):
            if old.name not in reported and _is_same_quantity(old, new, study) and not _combines_cases(node):
                reported.add(old.name)
                message = f"This rests on both {stated(old)} and its later value, {number_text(new.value)}."
                needed = "Work the earlier steps again with the new value, or give it another name."
                yield Observation(Certainty.SUSPECTED, node.at, message, (old.at, new.at), needed=needed)


def _changed_inputs(study: Study) -> list[Node]:
    by_name = defaultdict(list)
    for binding in study.trace.bindings:
        if not (binding.function or binding.in_loop) and is_typed(binding.node) and number_text(binding.node.value):
            by_name[binding.name].append(binding.node)
    changed = (nodes for nodes in by_name.values() if len({number_text(node.value) for node in nodes}) > 1)
    return [node for nodes in changed for node in nodes]


def _clashes(sources: list[frozenset[Node]], study: Study) -> Iterator[tuple[Node, Node]]:
    """Two values of one input that meet here for the first time, the earlier first."""
    if len(sources) != 2:
        return
    left, right = sources
    sides = (sorted(side, key=study.order.__getitem__) for side in (left - right, right - left))
    for first, second in product(*sides):
        if first.name == second.name and number_text(first.value) != number_text(second.value):
            yield (first, second) if study.order[first] < study.order[second] else (second, first)


def _combines_cases(node: Node) -> bool:
    """Two results of one formula, as in `new / old`, are meant to use both values."""
    if node.name not in _COMBINE_CASES:
        return False
    inputs = [{part.name for part in side.lineage() if is_variable(part) and is_typed(part)} for side in node.arguments]
    return len(inputs) != 2 or inputs[0] == inputs[1]


def _is_same_quantity(old: Node, new: Node, study: Study) -> bool:
    """A name that is used again for something else has another unit or another description."""
    first, second = study.estimate(old), study.estimate(new)
    if first and second and first.plain[0] != second.plain[0]:
        return False
    words = study.description(new)
    return not words or words >= study.description(old)
