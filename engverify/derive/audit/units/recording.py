"""Files what was found about units, with the labels that it rests on, and names units in messages."""

from __future__ import annotations

from dataclasses import replace

from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.showing import later_lines
from engverify.derive.audit.units.estimates import Estimate, is_unity
from engverify.derive.audit.units.labelling import Labels
from engverify.derive.program.trace import Node, Op, Trace
from engverify.model.pins import Pin
from engverify.notation.dimensions import is_pure, si_unit
from engverify.notation.numerals import show
from engverify.notation.rendering import tidy

_MOST_LABELS_CITED = 8
_MOST_NODES_SEARCHED = 200
_PURE = "a pure number"


class Recorder:
    def __init__(self, topic: list[Observation], trace: Trace, labels: Labels) -> None:
        self._topic, self._trace, self._labels = topic, trace, labels
        self._lines: set[Pin] = set()

    def add(self, node: Node, observation: Observation) -> None:
        """Once a line, however often a loop or a function runs it."""
        if observation.at in self._lines:
            return
        self._lines.add(observation.at)
        affects = later_lines(node, self._trace) if observation.certainty is Certainty.PROVED else ()
        evidence = tuple(dict.fromkeys([*observation.evidence, *self._labelled_inputs(node)]))
        self._topic.append(replace(observation, evidence=evidence, affects=affects, inferred=True))

    def _labelled_inputs(self, node: Node) -> list[Pin]:
        pins, sources = [], list(node.arguments)
        for source in sources:
            if found := self._labels.of(source) if source.op is Op.NAME else []:
                pins.append(found[0].at)
            elif len(sources) < _MOST_NODES_SEARCHED:
                sources.extend(source.arguments)
        return pins[:_MOST_LABELS_CITED]


def unit_name(estimate: Estimate) -> str:
    if estimate.unit:
        return tidy(estimate.unit.text) or _PURE
    dimension = dimension_name(estimate)
    return dimension if is_unity(estimate.plain[1]) else f"units of {show(estimate.plain[1])} {dimension}"


def dimension_name(estimate: Estimate) -> str:
    dim = estimate.plain[0]
    return _PURE if is_pure(dim) else si_unit(dim)
