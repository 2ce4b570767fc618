"""Degrees where a function takes radians, and the reverse."""

from __future__ import annotations

import math

from engverify.derive.audit.nodes import definition, scalar
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.roles import is_named, role_terms
from engverify.derive.audit.showing import name_of, number_text
from engverify.derive.audit.units.estimates import Doubt, Estimate, in_common, single
from engverify.derive.audit.units.labelling import Labels
from engverify.derive.program.trace import Node, Op
from engverify.notation.dimensions import ANGLE, NONE
from engverify.notation.numerals import show
from engverify.reading.statements.cues import terms_of

TRIGONOMETRY = {"sin": math.sin, "cos": math.cos, "tan": math.tan}
_DEGREES = single(NONE, math.pi / 180)
_RADIANS = single(NONE)
_FULL_TURN = 360
_FEWEST_CERTAIN_DEGREES = 10


def angle_fault(call: Node, angle: Estimate | None, labels: Labels) -> Observation | None:
    if angle is None:
        return None
    if call.name == "radians":
        return _converted_twice(call, angle)
    if call.name == "exp" and angle.plain[0][ANGLE] <= 0:
        return None  # Only the angle of a belt's wrap or of a phasor concerns it.
    certainty = _is_typed_in_degrees(call.arguments[0], labels) if angle.is_bare else _is_in_degrees(angle)
    return certainty and _given_degrees(call, certainty)


def _is_in_degrees(angle: Estimate) -> Certainty | None:
    if in_common(angle, _RADIANS) or not in_common(angle, _DEGREES):
        return None
    return Certainty.SUSPECTED if angle.doubt is Doubt.FITTED else Certainty.PROVED


def _is_typed_in_degrees(angle: Node, labels: Labels) -> Certainty | None:
    """With no label, a typed angle of more than one turn in radians."""
    typed, value = definition(angle), scalar(angle) or 0.0
    if typed.op is not Op.LITERAL or not math.tau < value <= _FULL_TURN:
        return None
    is_described = bool(terms_of(labels.comment_on(angle)) & role_terms("angle"))
    if angle.op is Op.NAME and not (is_named(angle, "angle") or is_described):
        return None
    is_plain = value >= _FEWEST_CERTAIN_DEGREES and (2 * value).is_integer()
    return Certainty.PROVED if is_plain and angle.op is Op.NAME else Certainty.SUSPECTED


def _given_degrees(call: Node, certainty: Certainty) -> Observation:
    angle, verb = call.arguments[0], "is" if certainty is Certainty.PROVED else "seems to be"
    message = f"{name_of(angle, 'The angle')} {verb} in degrees, and {call.name}() takes radians."
    value, corrected = scalar(angle), None
    if call.name in TRIGONOMETRY and value is not None:
        corrected = show(TRIGONOMETRY[call.name](math.radians(value)))
        message += f" It gives {number_text(call.value)}, and should give {corrected}."
    return Observation(certainty, call.at, message, corrected=corrected, needed="Pass it in radians.")


def _converted_twice(call: Node, angle: Estimate) -> Observation | None:
    if angle.is_bare or in_common(angle, _DEGREES) or not in_common(angle, _RADIANS):
        return None
    certainty, verb = (Certainty.PROVED, "is") if angle.unit else (Certainty.SUSPECTED, "seems to be")
    message = f"{name_of(call.arguments[0], 'The angle')} {verb} in radians, and radians() takes degrees."
    return Observation(certainty, call.at, message, needed="Pass it in degrees.")
