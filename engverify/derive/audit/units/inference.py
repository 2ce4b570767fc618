"""One pass over a program's values, giving each plain number its possible units."""

from __future__ import annotations

import math
import re
from dataclasses import replace

from engverify.derive.audit.records import Audit
from engverify.derive.audit.units import estimates
from engverify.derive.audit.units.estimates import Doubt, Estimate, in_common, single
from engverify.derive.audit.units.faults import Faults
from engverify.derive.audit.units.labelling import Label, Labels
from engverify.derive.program.trace import Node, Op, Raw, Trace
from engverify.model.notebook import Notebook
from engverify.notation.constants import spelled_unit
from engverify.notation.dimensions import KELVIN, NONE, RADIAN, is_fractional, is_pure
from engverify.notation.units import UnitSystem
from engverify.reading.notebooks.labels import label_words

_SUMS = ("+", "-")
_COMPARISONS = ("<", "<=", ">", ">=")
_OF_LIKE_VALUES = ("min", "max", "hypot", "sum", "mean", "array", "clip", "linspace", "arange")
_KEEP_THE_UNIT = "abs round float int ceil floor trunc real imag conj item copy neg cumsum diff sort T median".split()
_TAKE_RADIANS = ("sin", "cos", "tan")
_GIVE_RADIANS = ("asin", "acos", "atan", "atan2")
_GIVE_NUMBERS = "exp log log10 log2 sinh cosh tanh len sign erf erfc".split()
_ROOTS = {"sqrt": 0.5, "cbrt": 1 / 3, "square": 2.0}
_CONSTANTS = {"g": "m/s^2", "R": "J/mol/K", "c": "m/s", "mu_0": "H/m", "epsilon_0": "F/m", "sigma": "W/m^2/K^4"}
_RANKINE = 5 / 9


class Inference:
    def __init__(self, notebook: Notebook, trace: Trace, units: UnitSystem, audit: Audit) -> None:
        self.units = units
        self.labels = Labels(notebook, trace, units)
        self.estimates: dict[Node, Estimate | None] = {}
        self.confirmed: set[Node] = set()
        """Values whose label the arithmetic bears out."""
        self.faults = Faults(audit, trace, self.labels, self.estimates)
        for node in trace.nodes:
            self.estimates[node] = None if _carries_units(node) else self._labelled(node, self._computed(node))
            if _carries_units(node):
                self._check_quantity(node)

    def _check_quantity(self, node: Node) -> None:
        own = estimates.of_pint_unit(_pint_unit(node))
        for label in self.labels.of(node):
            self.faults.quantity_label(node, own, label, estimates.of_unit(label.unit, self.units))
        if node.name in ("*", "Quantity") and len(node.arguments) == 2 and node.arguments[1].op is Op.UNIT:
            number = self.estimates[node.arguments[0]]
            if number and number.unit and not number.doubt:
                self.faults.attached(node, number, own)

    def _labelled(self, node: Node, computed: Estimate | None) -> Estimate | None:
        for label in self.labels.of(node):
            computed = self._with_label(node, computed, label)
        binding = self.labels.bindings.get(node)
        if binding and computed and computed.is_bare:
            is_constant = any(source.op is Op.CONSTANT for source in node.arguments)
            is_pure_number = is_constant or self.labels.is_plainly_pure(binding)
            return replace(computed, doubt=Doubt.NONE if is_pure_number else max(computed.doubt, Doubt.UNLABELLED))
        return computed

    def _with_label(self, node: Node, computed: Estimate | None, label: Label) -> Estimate:
        stated = estimates.of_unit(label.unit, self.units)
        if stated.is_reading and self._is_difference(node, computed):
            stated = replace(stated, is_reading=False)
        if computed is None or computed.is_bare:
            return stated
        if agreed := in_common(computed, stated):
            self.confirmed.add(node)
            self.faults.scale_zero(node, computed, label, stated)
            return replace(stated, options=frozenset(agreed), plain=min(agreed))
        if computed.is_empirical:
            self.faults.empirical(node, label)
            return stated
        self.faults.label(node, computed, label, stated)
        # The label or the arithmetic is wrong, or a number hides a unit: nothing later can be proved from it.
        return replace(stated, doubt=Doubt.FITTED)

    def _is_difference(self, node: Node, computed: Estimate | None) -> bool:
        binding = self.labels.bindings.get(node)
        words = re.findall(r"[a-z]+", f"{node.name} {binding.comment if binding else ''}".lower())
        is_named_so = node.name.startswith(("dT", "Δ", "DT")) or bool(label_words("differences") & set(words))
        return is_named_so or (computed is not None and not computed.is_bare and not computed.is_reading)

    def _computed(self, node: Node) -> Estimate | None:
        if node.op is Op.LITERAL or (node.op is Op.CONSTANT and node.name in ("pi", "tau")):
            is_real = isinstance(node.value, int | float) and math.isfinite(node.value)
            return estimates.of_literal(node.value if is_real and node.value is not None else 1, self.units)
        if node.op is Op.CONSTANT and node.name in _CONSTANTS:
            return estimates.of_unit(spelled_unit(_CONSTANTS[node.name]), self.units)
        if node.name == "magnitude" and node.op is Op.CALL:
            return self._magnitude(node)
        parts = [self.estimates[argument] for argument in node.arguments]
        if node.op in (Op.NAME, Op.ELEMENT):
            return parts[0] if parts else None
        if node.op is Op.CALL and node.name not in (*_OF_LIKE_VALUES, "pow", *_ROOTS):
            return self._function(node, parts[0] if parts else None)
        known = [part for part in parts if part]
        return self._operation(node, known) if known and len(known) == len(parts) and node.op is not Op.OPAQUE else None

    def _magnitude(self, node: Node) -> Estimate | None:
        source = node.arguments[0]
        while source.op is Op.NAME and source.value is None:
            source = source.arguments[0]
        if source.value is None and source.name in ("to", "Quantity") and source.arguments[-1].op is Op.UNIT:
            source = source.arguments[-1]
        if not _carries_units(source):
            return None
        estimate = estimates.of_pint_unit(_pint_unit(source))
        return single(estimate.plain[0]) if source.auto_scaled else estimate

    def _operation(self, node: Node, parts: list[Estimate]) -> Estimate | None:
        match node.name, parts:
            case "neg", [only]:
                return only
            case "*" | "/" | "//", [left, right]:
                self.faults.in_product(node, left, right)
                result = estimates.product(left, right, 1 if node.name == "*" else -1)
                is_scaled_reading = (left.is_reading and right.is_bare) or (right.is_reading and left.is_bare)
                return result and replace(result, is_reading=is_scaled_reading)
            case "**" | "pow", [base, _]:
                return self._power(node, base, node.arguments[1].value)
            case root, [base] if root in _ROOTS:
                return self._power(node, base, _ROOTS[root])
            case name, _ if name in (*_SUMS, *_OF_LIKE_VALUES):
                return self._together(node, parts[:2] if name == "linspace" else parts)
            case name, _ if name in _COMPARISONS:
                self._together(node, parts)
        return None

    def _power(self, node: Node, base: Estimate, exponent: Raw) -> Estimate | None:
        if base.is_bare or in_common(base, single(NONE)):
            is_simple = isinstance(exponent, int) and abs(exponent) < 13
            return estimates.raised(base, exponent) if is_simple else replace(base, options=single(NONE).options)
        if not isinstance(exponent, int | float) or not abs(exponent) < 13:
            return None
        self.faults.in_power(node, base, exponent)
        result = estimates.raised(base, exponent)
        is_fitted = result is not None and all(is_fractional(dim) for dim, _ in result.options)
        return result and replace(result, is_empirical=result.is_empirical or is_fitted)

    def _together(self, node: Node, parts: list[Estimate]) -> Estimate | None:
        """Values that are added or compared. A bare number takes the unit of the others."""
        measured = [(argument, part) for argument, part in zip(node.arguments, parts, strict=False) if not part.is_bare]
        if not measured:
            doubt = max(Doubt.COEFFICIENT, *(part.doubt for part in parts))
            return replace(single(NONE, doubt=doubt), is_bare=True)
        first, total = measured[0]
        for argument, part in measured[1:]:
            agreed = in_common(part, total)
            if not agreed:
                self.faults.unlike(node, (first, total), (argument, part))
                return None
            is_reading = (
                total.is_reading != part.is_reading if node.name == "-" else total.is_reading or part.is_reading
            )
            plain = total.plain if total.plain in agreed else min(agreed)
            doubt = min(total.doubt, part.doubt)
            total = replace(total, options=frozenset(agreed), doubt=doubt, is_reading=is_reading, plain=plain)
        return self._beside_bare_number(node, total) if len(measured) < len(parts) and node.name in _SUMS else total

    def _beside_bare_number(self, node: Node, total: Estimate) -> Estimate:
        if in_common(total, single(NONE)):
            return single(NONE, doubt=total.doubt)
        if any(dim == KELVIN for dim, _ in total.options):
            # It is an offset or a reference temperature; the result is then on either scale.
            return replace(
                single(KELVIN, total.plain[1], total.doubt), options=total.options | {(KELVIN, 1.0), (KELVIN, _RANKINE)}
            )
        is_one_plus = any(argument.op is Op.LITERAL and argument.value == 1 for argument in node.arguments)
        if total.is_empirical or (is_one_plus and not total.unit):
            return replace(total, doubt=Doubt.FITTED)
        return total

    def _function(self, node: Node, first: Estimate | None) -> Estimate | None:
        name = node.name
        if name in _KEEP_THE_UNIT:
            return first
        if name in (*_TAKE_RADIANS, "radians", "degrees") and node.arguments:
            self.faults.angle(node, first)
        if name in ("radians", *_GIVE_RADIANS):
            return estimates.of_unit(spelled_unit("rad"), self.units)
        if name == "degrees":
            is_rate = first is not None and not first.is_bare and not is_pure(first.plain[0])
            return None if is_rate else single(RADIAN, math.pi / 180)
        return single(NONE) if name in (*_TAKE_RADIANS, *_GIVE_NUMBERS) else None


def _carries_units(node: Node) -> bool:
    return hasattr(node.value, "dimensionality")


def _pint_unit(node: Node) -> Raw:
    return getattr(node.value, "units", node.value)
