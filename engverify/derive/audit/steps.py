"""Which assignments were re-derived, and which could not be."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator

from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.showing import number_text
from engverify.derive.audit.units.inference import Inference
from engverify.derive.program.trace import Binding, Node, Op, Trace
from engverify.notation.rendering import tidy

_MOST_NAMES_LISTED = 6


def is_input(binding: Binding) -> bool:
    """Typed in, with no other variable in it."""
    pending = list(binding.node.arguments)
    while pending:
        node = pending.pop()
        if node.op is Op.OPAQUE or (node.op is Op.NAME and not _is_unit(node)):
            return False
        pending += () if node.op is Op.NAME else node.arguments
    return True


def _is_unit(node: Node) -> bool:
    return node.op is Op.UNIT or (
        node.op is not Op.OPAQUE and bool(node.arguments) and all(map(_is_unit, node.arguments))
    )


def top_level(trace: Trace) -> list[Binding]:
    """One for each assignment outside functions: its last run."""
    last = {each.site: each for each in trace.bindings if not each.function and not isinstance(each.statement, ast.For)}
    return [each for each in last.values() if each.node.value is None or not _is_alias_of_unit(each.node)]


def _is_alias_of_unit(node: Node) -> bool:
    return (
        all(source.op in (Op.UNIT, Op.NAME, Op.OPERATOR) for source in node.lineage())
        and node.arguments[0].op is not Op.NAME
    )


def rederived(steps: list[Binding], inference: Inference) -> Iterator[Observation]:
    for binding in steps:
        node = binding.node
        if node.value is not None and not node.supplied:
            estimate = inference.estimates[node]
            unit = f" {tidy(estimate.unit.text)}" if estimate and estimate.unit else ""
            formula = f" = {ast.unparse(binding.expression)}" if binding.expression else ""
            result = f" = {text}{unit}".rstrip() if (text := number_text(node.value)) else ""
            yield Observation(
                Certainty.HOLDS, node.at, f"`{node.name}` re-derives.", working=f"{node.name}{formula}{result}"
            )


def unfollowed(steps: list[Binding], trace: Trace) -> Iterator[Observation]:
    """One observation for each cause, so that a real error is not buried among gaps."""
    causes: dict[Node, str] = {}
    for node in trace.nodes:
        inherited = next((causes[source] for source in node.arguments if source in causes), "")
        if node.supplied or node.value is None:
            causes[node] = inherited or node.name
    by_cause: dict[str, list[Node]] = defaultdict(list)
    for binding in steps:
        if binding.node in causes:
            by_cause[causes[binding.node]].append(binding.node)
    for cause, nodes in by_cause.items():
        names = list(dict.fromkeys(f"`{node.name}`" for node in nodes))
        listed = ", ".join(names[:_MOST_NAMES_LISTED]) + " and more" * (len(names) > _MOST_NAMES_LISTED)
        yield Observation(
            Certainty.UNDECIDED,
            nodes[0].at,
            f"Could not follow {cause}, so these were not re-derived: {listed}.",
            affects=tuple(dict.fromkeys(node.at for node in nodes[1:])),
            needed="Check these by other means.",
        )
