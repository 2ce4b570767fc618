"""A Celsius or Fahrenheit reading where an absolute temperature is needed."""

from __future__ import annotations

from collections.abc import Mapping

from engverify.derive.audit.nodes import definition, factors, operands, scalar
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.showing import name_of
from engverify.derive.audit.units.estimates import Estimate
from engverify.derive.audit.units.judging import Term
from engverify.derive.audit.units.recording import unit_name
from engverify.derive.program.trace import Node, Op
from engverify.notation import constants
from engverify.notation.dimensions import KELVIN, TEMPERATURE

_GAS_CONSTANT_TOLERANCE = 0.004


def is_absolute(estimate: Estimate) -> bool:
    is_difference = estimate.unit is not None and "Δ" in estimate.unit.text
    return estimate.plain[0] == KELVIN and not estimate.is_reading and not is_difference


def in_product(node: Node, left: Term, right: Term, known: Mapping[Node, Estimate | None]) -> Observation | None:
    if node.name == "/" and right.estimate.is_reading and left.estimate.plain[0] == KELVIN:
        return not_absolute(node, left if left.estimate.is_reading else right, "a ratio")
    if node.name == "/" and left.estimate.is_reading and _is_taken_over_its_own_difference(left.node, right.node):
        return not_absolute(node, left, "a ratio")
    for term, other in ((left, right), (right, left)):
        if term.estimate.is_reading and any(_is_gas_constant(part, known) for part, _ in factors(other.node)):
            return not_absolute(node, term, "the gas law")
    return None


def _is_taken_over_its_own_difference(above: Node, below: Node) -> bool:
    """As in Carnot's `T_cold / (T_hot - T_cold)`. Any other value in °C may itself be a difference."""
    difference = definition(below)
    is_difference = difference.op is Op.OPERATOR and difference.name == "-"
    return is_difference and not {above, *operands(above)}.isdisjoint(difference.arguments)


def _is_gas_constant(node: Node, known: Mapping[Node, Estimate | None]) -> bool:
    estimate, value = known.get(node), scalar(node)
    if estimate is None or value is None:
        return False
    is_typed_in_place = node.op is Op.LITERAL or estimate.is_bare
    scales = [1.0] if is_typed_in_place else [scale for dim, scale in estimate.options if dim[TEMPERATURE] == -1]
    return any(constants.is_listed("gas_constants", value * scale, _GAS_CONSTANT_TOLERANCE) for scale in scales)


def not_absolute(node: Node, reading: Term, where: str) -> Observation:
    scale = unit_name(reading.estimate) if reading.estimate.unit else "°C or °F"
    said = f"{name_of(reading.node, 'A temperature')} is in {scale}"
    message = f"{said}, and goes into {where}, which needs an absolute one."
    return Observation(Certainty.PROVED, node.at, message, needed="Convert it to kelvins or rankines first.")
