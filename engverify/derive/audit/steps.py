"""Which assignments were re-derived, and which could not be."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator

from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.showing import listed, number_text
from engverify.derive.audit.substitution import substituted
from engverify.derive.audit.units.inference import Inference
from engverify.derive.program.trace import Binding, Field, Node, Op, Trace
from engverify.model.pins import Pin
from engverify.notation.rendering import tidy

_HEADERS = (ast.For, ast.With)


def top_level(trace: Trace) -> list[Binding]:
    """One for each assignment outside functions: its last run. Figures, and names for units, are left out."""
    last = {
        each.site: each for each in trace.bindings if not each.function and not isinstance(each.statement, _HEADERS)
    }
    return [each for each in last.values() if not each.node.is_unit and not each.node.is_drawing]


def rederived(steps: list[Binding], inference: Inference) -> Iterator[Observation]:
    for binding in steps:
        node = binding.node
        if node.value is not None and not node.supplied:
            estimate = inference.estimates[node]
            unit = f" {tidy(estimate.unit.text)}" if estimate and estimate.unit else ""
            formula = _formula(binding) + (f" = {values}" if (values := substituted(node)) else "")
            result = f" = {text}{unit}".rstrip() if (text := number_text(node.value)) else ""
            yield Observation(
                Certainty.HOLDS, node.at, f"`{node.name}` re-derives.", working=f"{node.name}{formula}{result}"
            )


def _formula(binding: Binding) -> str:
    try:
        return f" = {ast.unparse(binding.expression)}" if binding.expression else ""
    except (RecursionError, ValueError):
        return ""


def unfollowed(steps: list[Binding], trace: Trace) -> Iterator[Observation]:
    """One observation for each cause, so that a real error is not buried among gaps."""
    causes = _causes(trace)
    gaps: dict[str, list[Node | Pin]] = defaultdict(list)
    for mishap in trace.skipped:
        gaps[mishap.why].append(mishap.at)
    for node in (*(binding.node for binding in steps), *_outcomes(trace)):
        if node in causes and not node.is_drawing:
            gaps[causes[node]].append(node)
    yield from (_gap(cause, places) for cause, places in gaps.items())
    assumed = {mishap.why: mishap.at for mishap in reversed(trace.assumed)}
    for what, at in assumed.items():
        yield Observation(Certainty.UNDECIDED, at, f"The audit assumes that {what}.", needed="Confirm it.")


def _outcomes(trace: Trace) -> Iterator[Node]:
    """Values that are shown or tested, which need not have been assigned."""
    for display in trace.displays:
        yield from (
            part.node for part in display.words.parts if isinstance(part, Field) and part.node.op is not Op.NAME
        )
    yield from (branch.test for branch in trace.branches if branch.taken is None)
    yield from trace.unknown_calls


def _causes(trace: Trace) -> dict[Node, str]:
    """For each value that we did not derive, the first thing that stood in the way."""
    causes: dict[Node, str] = {}
    for node in trace.nodes:
        if node.supplied or node.value is None:
            inherited = next(
                (causes[source] for source in node.arguments if source in causes and not source.supplied), ""
            )
            causes[node] = inherited or node.name or "a step"
    return causes


def _gap(cause: str, places: list[Node | Pin]) -> Observation:
    lines = list(dict.fromkeys(each.at if isinstance(each, Node) else each for each in places))
    named = [each for each in places if isinstance(each, Node) and each.op is Op.NAME]
    lost, taken = [each for each in named if not each.supplied], [each for each in named if each.supplied]
    message = f"Could not follow {cause}" + f", so these were not re-derived: {listed(lost)}" * bool(lost)
    message += f". Checking went on from what was saved for {listed(taken)}" * bool(taken)
    return Observation(
        Certainty.UNDECIDED, lines[0], f"{message}.", affects=tuple(lines[1:]), needed="Check these by other means."
    )
