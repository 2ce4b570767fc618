"""A result that rests on two values of one input."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.showing import number_text
from engverify.derive.audit.steps import is_input
from engverify.derive.audit.study import Study
from engverify.derive.program.trace import Node, Op

_COMPARING = ("-", "/", "min", "max", "array")
"""Setting one case against another is meant to use both."""


def observations(study: Study) -> Iterator[Observation]:
    typed = [
        each.node
        for each in study.trace.bindings
        if not (each.function or each.in_loop) and is_input(each) and number_text(each.node.value)
    ]
    values: dict[str, set[str]] = {}
    for node in typed:
        values.setdefault(node.name, set()).add(number_text(node.value))
    rests_on = {node: frozenset({node}) for node in typed if len(values[node.name]) > 1}
    reported: set[str] = set()
    for node in study.trace.nodes if rests_on else ():
        sources = [rests_on[part] for part in node.arguments if part in rests_on]
        if not sources or node.op is Op.OPAQUE:
            continue
        rests_on[node] = frozenset().union(*sources)
        for old, new in _clashes(sources) if not _compares_cases(node, study) else ():
            if old.name not in reported and _is_same_quantity(old, new, study):
                reported.add(old.name)
                message = f"This rests on both `{old.name}` = {number_text(old.value)} and its later value, {number_text(new.value)}."
                needed = "Work the earlier steps again with the new value, or give it another name."
                yield Observation(Certainty.SUSPECTED, node.at, message, (old.at, new.at), needed=needed)


def _clashes(sources: list[frozenset[Node]]) -> Iterator[tuple[Node, Node]]:
    for old in sorted(sources[0], key=lambda node: node.name):
        for new in (node for others in sources[1:2] for node in others - sources[0]):
            if old.name == new.name and old not in sources[1] and number_text(old.value) != number_text(new.value):
                first, second = sorted((old, new), key=lambda node: (node.at.cell or 0, node.at.line))
                yield first, second


def _compares_cases(node: Node, study: Study) -> bool:
    """Two results of one formula, as in `new / old` or `first + second`."""
    if node.name not in (*_COMPARING, "+", "<", ">", "<=", ">="):
        return False
    names = [
        {part.name for part in side.lineage() if part.op is Op.NAME and part.arguments[0].op is Op.LITERAL}
        for side in node.arguments
    ]
    return len(names) != 2 or names[0] == names[1]


def _is_same_quantity(old: Node, new: Node, study: Study) -> bool:
    """A name that is used again for something else has another unit or another description."""
    first, second = study.estimate(old), study.estimate(new)
    if first and second and first.plain[0] != second.plain[0]:
        return False
    words = [study.description(node) for node in (old, new)]
    return not all(words) or bool(words[0] & words[1])
