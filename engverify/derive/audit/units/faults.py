"""Decides whether a disagreement between units is proved, suspected or explained, and words it."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import replace

from engverify.derive.audit.records import Audit, Certainty, Observation
from engverify.derive.audit.showing import later_lines, name_of, number_text
from engverify.derive.audit.units.estimates import Doubt, Estimate, in_common, is_round, is_unity, shortfall, single
from engverify.derive.audit.units.labelling import Label, Labels
from engverify.derive.program.trace import Node, Op, Trace
from engverify.model.pins import Pin
from engverify.notation import constants
from engverify.notation.dimensions import KELVIN, METRE, NONE, TEMPERATURE, combine, compatible, is_pure, si_unit
from engverify.notation.numerals import show
from engverify.notation.rendering import tidy

_DEGREES = single(NONE, math.pi / 180)
_RADIANS = single(NONE)
_ANGLE_NAME = re.compile(r"(?i)theta|phi|alpha|beta|delta|psi|ang|slope|pitch|incl|[θφαβδ]")
_VERBS = {"+": "added to", "-": "taken from"}
_COEFFICIENT_PARTS = (2.0, 0.5)
"""What is left of a literal that holds a coefficient with its conversion, as the 120 of 120·f/p does."""


class Faults:
    def __init__(self, audit: Audit, trace: Trace, labels: Labels, estimates: Mapping[Node, Estimate | None]) -> None:
        self._audit, self._trace, self._labels, self._estimates = audit, trace, labels, estimates
        self._seen: set[tuple[int, Pin]] = set()

    def _add(self, topic: list[Observation], node: Node, observation: Observation) -> None:
        """Once a line, however often a loop or a function runs it."""
        if (id(topic), observation.at) not in self._seen:
            self._seen.add((id(topic), observation.at))
            is_wrong = observation.certainty is Certainty.PROVED
            affects = later_lines(node, self._trace) if is_wrong else ()
            evidence = tuple(dict.fromkeys([*observation.evidence, *self._labelled_inputs(node)]))
            topic.append(replace(observation, evidence=evidence, affects=affects, inferred=True))

    def _labelled_inputs(self, node: Node) -> list[Pin]:
        pins, pending = [], list(node.arguments)
        while pending and len(pins) < 8:
            source = pending.pop(0)
            found = self._labels.of(source) if source.op is Op.NAME else []
            pins += [label.at for label in found[:1]]
            pending += () if found or len(pending) > 100 else source.arguments
        return pins

    def _certainty(self, first: Estimate, second: Estimate) -> Certainty | None:
        doubt, ratio = max(first.doubt, second.doubt), shortfall(first, second)
        if first.is_empirical or second.is_empirical:
            return None
        if ratio is None:
            is_per_length = self._labels.works_per_length and _differ_by_a_length(first, second)
            if doubt > Doubt.COEFFICIENT or is_per_length:
                return None
            return Certainty.SUSPECTED if doubt else Certainty.PROVED
        if any(is_unity(ratio / part) for part in _COEFFICIENT_PARTS):
            return None
        is_thousands = is_round(ratio) and round(math.log10(ratio)) % 3 == 0
        if doubt <= Doubt.COEFFICIENT or (doubt is Doubt.UNLABELLED and is_thousands):
            return Certainty.PROVED
        return Certainty.SUSPECTED if doubt is Doubt.UNLABELLED and is_round(ratio) else None

    def label(self, node: Node, computed: Estimate, label: Label, stated: Estimate) -> None:
        certainty, ratio = self._certainty(computed, stated), shortfall(computed, stated)
        if certainty is None:
            return
        unit, said = _unit_name(stated), f"{name_of(node)} is {label.source} as {_unit_name(stated)}"
        if ratio is None:
            message, corrected = f"{said}, but its arithmetic gives {_dimension_name(computed)}.", None
        else:
            corrected = f"{number_text(node.value, ratio)} {unit}" if number_text(node.value) else None
            factor = f"a factor of {show(max(ratio, 1 / ratio))} is {'missing' if ratio > 1 else 'not divided out'}"
            cause = f"it is in {_unit_name(computed)}" if computed.unit else factor
            message = f"{said}, but {cause}" + (
                f": {number_text(node.value)} should be {corrected}." if corrected else "."
            )
        needed = "Correct the arithmetic or the label."
        observation = Observation(certainty, label.at, message, (node.at,), corrected=corrected, needed=needed)
        self._add(self._audit.unit_labels, node, observation)

    def quantity_label(self, node: Node, own: Estimate, label: Label, stated: Estimate) -> None:
        """A quantity keeps its own unit, so only a label of another dimension is wrong."""
        is_input = all(source.op is not Op.NAME for source in node.lineage() - {node})
        if shortfall(own, stated) is None and not is_input:
            self.label(node, own, label, stated)

    def empirical(self, node: Node, label: Label) -> None:
        inputs = (self._estimates.get(source) for source in _nearest_names(node))
        assumed = ", ".join(dict.fromkeys(_unit_name(each) for each in inputs if each and each.unit and each.unit.text))
        message = (
            f"{name_of(node)} is empirical: it is taken to give {tidy(label.unit.text)} from {assumed or 'its inputs'}."
        )
        self._add(self._audit.unit_labels, node, Observation(Certainty.NOTED, node.at, message))

    def unlike(self, node: Node, first: tuple[Node, Estimate], second: tuple[Node, Estimate]) -> None:
        if certainty := self._certainty(second[1], first[1]):
            sides = [f"{name_of(side, 'a term')} in {_described(estimate)}" for side, estimate in (second, first)]
            message = f"{sides[0]} is {_VERBS.get(node.name, 'compared with')} {sides[1]}, with no conversion."
            needed = "Convert both to one unit."
            self._add(self._audit.unlike_units, node, Observation(certainty, node.at, message, needed=needed))

    def attached(self, node: Node, number: Estimate, unit: Estimate) -> None:
        """`x.magnitude * kN`, where x is not in kN."""
        source, is_rescaled = node.arguments[0], shortfall(number, unit) is not None and not in_common(number, unit)
        if is_rescaled or (
            number.is_reading and unit.plain[0] == KELVIN and not unit.is_reading and not _is_delta(unit)
        ):
            message = (
                f"{name_of(source)} is in {_unit_name(number)}, and is given the unit {_unit_name(unit)} unconverted."
            )
            topic = self._audit.temperatures if number.is_reading else self._audit.unit_labels
            needed = f"Convert it to {_unit_name(unit)} first."
            self._add(topic, node, Observation(Certainty.PROVED, node.at, message, needed=needed))

    def angle(self, node: Node, angle: Estimate | None) -> None:
        argument = node.arguments[0]
        wanted, other = (_DEGREES, _RADIANS) if node.name == "radians" else (_RADIANS, _DEGREES)
        if angle is None or (not angle.is_bare and (in_common(angle, wanted) or not in_common(angle, other))):
            return
        if angle.is_bare and not (wanted is _RADIANS and _looks_like_degrees(argument)):
            return
        is_ratio = wanted is _DEGREES and not angle.unit
        certainty = (
            Certainty.SUSPECTED if angle.is_bare or is_ratio or angle.doubt > Doubt.UNLABELLED else Certainty.PROVED
        )
        given, taken = ("radians", "degrees") if wanted is _DEGREES else ("degrees", "radians")
        verb = "seems to be" if certainty is Certainty.SUSPECTED else "is"
        message = f"{name_of(argument, 'The angle')} {verb} in {given}, and {node.name}() takes {taken}."
        corrected = None
        if node.name in ("sin", "cos", "tan") and isinstance(argument.value, int | float):
            corrected = show(getattr(math, node.name)(math.radians(argument.value)))
            message += f" It gives {number_text(node.value)}, and should give {corrected}."
        needed = f"Pass it in {taken}."
        self._add(
            self._audit.angles, node, Observation(certainty, node.at, message, corrected=corrected, needed=needed)
        )

    def in_product(self, node: Node, left: Estimate, right: Estimate) -> None:
        for (side, estimate), (other, partner) in _both_ways(node, left, right):
            is_ratio = node.name == "/" and left.is_reading and right.is_reading
            is_gas_law = partner.plain[0][TEMPERATURE] == -1 and any(map(self._is_gas_constant, other.lineage()))
            if estimate.is_reading and (is_ratio or (node.name == "*" and is_gas_law)):
                self._not_absolute(node, side, estimate, "a ratio" if is_ratio else "the gas law")
            elif estimate.is_reading and node.name == "/" and side is node.arguments[1] and left.plain[0] == KELVIN:
                self._not_absolute(node, side, estimate, "a ratio")

    def _is_gas_constant(self, node: Node) -> bool:
        estimate = self._estimates.get(node)
        if not estimate or not estimate.unit or not isinstance(node.value, int | float):
            return False
        return any(constants.is_listed("gas_constants", node.value * scale, 0.004) for _, scale in estimate.options)

    def in_power(self, node: Node, base: Estimate, exponent: float) -> None:
        if base.is_reading and exponent == 4:
            self._not_absolute(node, node.arguments[0], base, "a fourth power")

    def scale_zero(self, node: Node, computed: Estimate, label: Label, stated: Estimate) -> None:
        if computed.is_reading and computed.unit and label.unit.text in ("K", "°R") and node.op is Op.NAME:
            if self._labels.of(node)[0] is label:
                self._not_absolute(node, node.arguments[0], computed, f"a value {label.source} as {_unit_name(stated)}")

    def _not_absolute(self, node: Node, reading: Node, estimate: Estimate, where: str) -> None:
        scale = _unit_name(estimate) if estimate.unit else "°C or °F"
        message = (
            f"{name_of(reading, 'A temperature')} is in {scale}, and goes into {where}, which needs an absolute one."
        )
        needed = "Convert it to kelvins or rankines first."
        self._add(self._audit.temperatures, node, Observation(Certainty.PROVED, node.at, message, needed=needed))


def _both_ways(
    node: Node, left: Estimate, right: Estimate
) -> list[tuple[tuple[Node, Estimate], tuple[Node, Estimate]]]:
    first, second = (node.arguments[0], left), (node.arguments[1], right)
    return [(first, second), (second, first)]


def _nearest_names(node: Node) -> list[Node]:
    found, pending = [], list(node.arguments)
    while pending and len(found) < 12:
        source = pending.pop(0)
        found += [source] * (source.op is Op.NAME)
        pending += () if source.op is Op.NAME else source.arguments
    return found


def _looks_like_degrees(angle: Node) -> bool:
    """A typed whole number past one turn in radians."""
    typed = angle.arguments[0] if angle.op is Op.NAME else angle
    is_angle = angle.op is not Op.NAME or bool(_ANGLE_NAME.search(angle.name))
    return (
        is_angle and typed.op is Op.LITERAL and isinstance(typed.value, int | float) and math.tau < typed.value <= 360
    )


def _differ_by_a_length(first: Estimate, second: Estimate) -> bool:
    return any(compatible(combine(first.plain[0], METRE, power), second.plain[0]) for power in (1, -1))


def _is_delta(estimate: Estimate) -> bool:
    return bool(estimate.unit and "Δ" in estimate.unit.text)


def _unit_name(estimate: Estimate) -> str:
    return tidy(estimate.unit.text) or "a pure number" if estimate.unit else _dimension_name(estimate)


def _dimension_name(estimate: Estimate) -> str:
    dim = estimate.plain[0]
    return "a pure number" if is_pure(dim) else si_unit(dim)


def _described(estimate: Estimate) -> str:
    if estimate.unit or is_unity(estimate.plain[1]):
        return _unit_name(estimate)
    return f"units of {show(estimate.plain[1])} {_dimension_name(estimate)}"
