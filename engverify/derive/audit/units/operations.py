"""The unit of each operation's result, from the units of its operands."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

from engverify.derive.audit.nodes import COMPARISONS, definition, factors, real, scalar
from engverify.derive.audit.records import Audit, Observation
from engverify.derive.audit.units import estimates, temperatures
from engverify.derive.audit.units.angles import TRIGONOMETRY, angle_fault
from engverify.derive.audit.units.estimates import Doubt, Estimate, carries_units, in_common, single
from engverify.derive.audit.units.faults import Faults
from engverify.derive.audit.units.judging import Term
from engverify.derive.audit.units.labelling import Labels
from engverify.derive.audit.units.recording import Recorder
from engverify.derive.program.trace import Node, Op, Raw, Trace
from engverify.model.expressions import Unit
from engverify.notation import constants
from engverify.notation.dimensions import KELVIN, NONE, RADIAN, is_fractional, is_pure
from engverify.notation.units import UnitSystem

_SUMS = ("+", "-")
_OF_LIKE_VALUES = ("min", "max", "hypot", "sum", "mean", "array", "clip", "linspace", "arange")
_KEEP_THE_UNIT = (
    *("abs", "round", "float", "int", "ceil", "floor", "trunc", "real", "imag", "conj"),
    *("item", "copy", "neg", "cumsum", "diff", "sort", "T", "median"),
)
_GIVE_RADIANS = ("radians", "asin", "acos", "atan", "atan2")
_GIVE_NUMBERS = (*TRIGONOMETRY, "exp", "log", "log10", "log2", "sinh", "cosh", "tanh", "len", "sign", "erf", "erfc")
_ROOTS = {"sqrt": 0.5, "cbrt": 1 / 3, "square": 2.0}
_CONSTANTS = {"g": "m/s^2", "R": "J/mol/K", "c": "m/s", "mu_0": "H/m", "epsilon_0": "F/m", "sigma": "W/m^2/K^4"}
_EITHER_ABSOLUTE_SCALE = frozenset({(KELVIN, 1.0), (KELVIN, 5 / 9)})
_LARGEST_POWER = 12
_RADIATION_POWER = 4
_PURE = single(NONE)


class Operations:
    def __init__(
        self, audit: Audit, trace: Trace, labels: Labels, known: Mapping[Node, Estimate | None], units: UnitSystem
    ) -> None:
        self._labels, self._known, self._units = labels, known, units
        self.faults = Faults(audit, trace, labels, known)
        self.temperatures = Recorder(audit.temperatures, trace, labels)
        self._angles = Recorder(audit.angles, trace, labels)

    def result_of(self, node: Node) -> Estimate | None:
        parts = [self._known[argument] for argument in node.arguments]
        match node.op:
            case Op.LITERAL | Op.CONSTANT:
                return self._number(node)
            case Op.NAME | Op.ELEMENT:
                return next(iter(parts), None)
            case Op.CALL if node.name == "magnitude":
                return self._magnitude(node.arguments[0])
            case Op.OPERATOR if node.name == "/" and (unit := self._as_unit(node.arguments[1])):
                return unit  # `force / kN` is the number of kilonewtons.
            case Op.CALL if node.name not in (*_OF_LIKE_VALUES, "pow", *_ROOTS):
                return self._function(node, next(iter(parts), None))
        known = [Term(argument, part) for argument, part in zip(node.arguments, parts, strict=True) if part]
        return self._operation(node, known) if known and len(known) == len(parts) and node.op is not Op.OPAQUE else None

    def _as_unit(self, node: Node) -> Estimate | None:
        """A unit, or a variable named for one and of its size, as `kN = 1000 * N` is."""
        if not carries_units(node) or node.value is None:
            return None
        own = estimates.of_quantity(node)
        if node.is_unit:
            return own
        if not self._units.knows(node.name) or not (size := real(node.value.magnitude)):
            return None
        named = estimates.of_unit(Unit(node.name, ((node.name, 1),)), self._units)
        return named if estimates.in_common(single(own.plain[0], own.plain[1] * size), named) else None

    def _number(self, node: Node) -> Estimate | None:
        if node.op is Op.LITERAL or node.name in ("pi", "tau"):
            size = abs(node.value) if isinstance(node.value, complex) else node.value
            return estimates.of_literal(size if real(size) is not None else 1, self._units)
        spelled = _CONSTANTS.get(node.name)
        return estimates.of_unit(constants.spelled_unit(spelled), self._units) if spelled else None

    def _magnitude(self, quantity: Node) -> Estimate | None:
        source = quantity if quantity.value is not None else definition(quantity)
        if source.value is None and source.name in ("to", "Quantity") and source.arguments[-1].op is Op.UNIT:
            source = source.arguments[-1]
        if not carries_units(source):
            return None
        estimate = estimates.of_quantity(source)
        if source.auto_scaled:
            return single(estimate.plain[0])
        scale = _conversions_in(quantity)
        return replace(estimate, options=estimate.options | {(estimate.plain[0], estimate.plain[1] / scale)})

    def _function(self, node: Node, first: Estimate | None) -> Estimate | None:
        if node.name in _KEEP_THE_UNIT:
            return first
        if node.name in (*TRIGONOMETRY, "radians", "exp"):
            _record(self._angles, node, angle_fault(node, first, self._labels))
        if first and node.name in (*TRIGONOMETRY, "asin", "acos", "atan"):
            self.faults.not_pure(Term(node.arguments[0], first), f"goes into {node.name}()")
        if node.name in _GIVE_RADIANS:
            return estimates.of_unit(constants.spelled_unit("rad"), self._units)
        if node.name == "degrees":
            is_rate = first is not None and not is_pure(first.plain[0])
            return None if is_rate else single(RADIAN, math.pi / 180)
        return _PURE if node.name in _GIVE_NUMBERS else None

    def _operation(self, node: Node, terms: list[Term]) -> Estimate | None:
        match node.name, terms:
            case "neg", [only]:
                return only.estimate
            case "*" | "/" | "//", [left, right]:
                return self._product(node, left, right)
            case "**" | "pow", [base, exponent]:
                return self._power(node, base, exponent.node.value)
            case root, [base] if root in _ROOTS:
                return self._power(node, base, _ROOTS[root])
            case name, _ if name in (*_SUMS, *_OF_LIKE_VALUES):
                return self._together(node, terms[:2] if name == "linspace" else terms)
            case name, _ if name in COMPARISONS:
                self._together(node, terms)
        return None

    def _product(self, node: Node, left: Term, right: Term) -> Estimate | None:
        _record(self.temperatures, node, temperatures.in_product(node, left, right, self._known))
        first, second = left.estimate, right.estimate
        result = estimates.product(first, second, 1 if node.name == "*" else -1)
        is_scaled_reading = (first.is_reading and second.is_bare) or (second.is_reading and first.is_bare)
        return result and replace(result, is_reading=is_scaled_reading)

    def _power(self, node: Node, term: Term, exponent: Raw) -> Estimate | None:
        base, power = term.estimate, real(exponent)
        is_modest = power is not None and abs(power) <= _LARGEST_POWER
        if base.is_bare or in_common(base, _PURE):
            is_whole = is_modest and isinstance(exponent, int)
            return estimates.raised(base, exponent) if is_whole else replace(base, options=_PURE.options, unit=None)
        if power is None or not is_modest:
            return None
        if base.is_reading and power == _RADIATION_POWER:
            self.temperatures.add(node, temperatures.not_absolute(node, term, "a fourth power"))
        result = estimates.raised(base, power)
        is_fitted = result is not None and all(is_fractional(dim) for dim, _ in result.options)
        return result and replace(result, is_empirical=result.is_empirical or is_fitted)

    def _together(self, node: Node, terms: list[Term]) -> Estimate | None:
        """Values that are added or compared. A bare number takes the unit of the others."""
        measured = [term for term in terms if not term.estimate.is_bare]
        if not measured:
            doubt = max(Doubt.COEFFICIENT, *(term.estimate.doubt for term in terms))
            return replace(single(NONE, doubt=doubt), is_bare=True)
        total = measured[0].estimate
        for term in measured[1:]:
            if not in_common(term.estimate, total):
                self.faults.unlike(node, Term(measured[0].node, total), term)
                return None
            total = _merged(total, term.estimate, is_difference=node.name == "-")
        return _beside_bare_number(node, total) if len(measured) < len(terms) and node.name in _SUMS else total


def _record(recorder: Recorder, node: Node, fault: Observation | None) -> None:
    if fault:
        recorder.add(node, fault)


def _conversions_in(quantity: Node) -> float:
    """What a quantity was scaled by before its magnitude was taken: the 100 of `(100 * out / fuel).magnitude`."""
    source = definition(quantity)
    while source.name == "to" and source.op is Op.CALL:
        source = definition(source.arguments[0])
    parts = factors(source)
    if any(node.is_unit for node, _ in parts) and not getattr(source.value, "dimensionless", False):
        return 1.0
    numbers = ((scalar(node) or 1.0, power) for node, power in parts if node.op is Op.LITERAL)
    return math.prod(number**power for number, power in numbers if constants.is_power_of_ten(number)) or 1.0


def _merged(total: Estimate, part: Estimate, *, is_difference: bool) -> Estimate:
    agreed = in_common(part, total)
    is_reading = total.is_reading != part.is_reading if is_difference else total.is_reading or part.is_reading
    plain = total.plain if total.plain in agreed else min(agreed)
    doubt = min(total.doubt, part.doubt)
    return replace(total, options=frozenset(agreed), doubt=doubt, is_reading=is_reading, plain=plain)


def _beside_bare_number(node: Node, total: Estimate) -> Estimate:
    if in_common(total, _PURE):
        return single(NONE, doubt=total.doubt)
    if any(dim == KELVIN for dim, _ in total.options):
        # It is an offset or a reference temperature; the result is then on either scale.
        return replace(single(KELVIN, total.plain[1], total.doubt), options=total.options | _EITHER_ABSOLUTE_SCALE)
    is_one_plus = any(argument.op is Op.LITERAL and argument.value == 1 for argument in node.arguments)
    return replace(total, doubt=Doubt.FITTED) if total.is_empirical or (is_one_plus and not total.unit) else total
