"""One pass over a program's values, giving each plain number its possible units and holding it to its labels."""

from __future__ import annotations

from dataclasses import replace

from engverify.derive.audit.nodes import factors, is_typed, operands, scalar
from engverify.derive.audit.records import Audit
from engverify.derive.audit.roles import is_named, role_terms, role_words
from engverify.derive.audit.units import estimates, temperatures
from engverify.derive.audit.units.estimates import Doubt, Estimate, carries_units, in_common, shortfall
from engverify.derive.audit.units.faults import unconverted
from engverify.derive.audit.units.judging import Term
from engverify.derive.audit.units.labelling import Label, Labels
from engverify.derive.audit.units.operations import Operations
from engverify.derive.program.trace import Binding, Node, Op, Trace
from engverify.model.notebook import Notebook
from engverify.notation.dimensions import is_pure
from engverify.notation.units import UnitSystem
from engverify.reading.statements.cues import terms_of

_ABSOLUTE_SCALES = ("K", "°R")
_DIFFERENCE_PREFIXES = ("dT", "Δ", "DT")
_NAMED_AS_PURE = "is named as a ratio"
_NEVER_AMPLITUDES = (1, 2, 4, 100, 180)


class Inference:
    def __init__(self, notebook: Notebook, trace: Trace, units: UnitSystem, audit: Audit) -> None:
        self.units = units
        self.labels = Labels(notebook, trace, units)
        self.estimates: dict[Node, Estimate | None] = {}
        self.confirmed: set[Node] = set()
        """Values whose label the arithmetic bears out."""
        self._operations = Operations(audit, trace, self.labels, self.estimates, units)
        self._faults, self._temperatures = self._operations.faults, self._operations.temperatures
        for node in trace.nodes:
            if carries_units(node):
                self.estimates[node] = None
                self._check_quantity(node)
            else:
                self.estimates[node] = self._labelled(node, self._operations.result_of(node))

    def _check_quantity(self, node: Node) -> None:
        """A quantity keeps its own unit, so only a label of another dimension is wrong."""
        own = estimates.of_quantity(node)
        for label in self.labels.of(node):
            stated = estimates.of_unit(label.unit, self.units)
            if shortfall(own, stated) is None and not is_typed(node):
                self._faults.label(Term(node, own), label, stated, is_certain=True)
        if _is_named_as_pure(node) and not is_typed(node):
            self._faults.not_pure(Term(node, own), _NAMED_AS_PURE, is_certain=True)
        if node.name in ("*", "Quantity") and len(node.arguments) == 2 and node.arguments[1].is_unit:
            self._check_attached_unit(node, own)

    def _check_attached_unit(self, node: Node, own: Estimate) -> None:
        number = self.estimates[node.arguments[0]]
        if number is None or number.unit is None or number.doubt:
            return
        if number.is_reading and temperatures.is_absolute(own):
            self._temperatures.add(node, unconverted(node, number, own))
        elif not is_pure(own.plain[0]) or not is_pure(number.plain[0]) or node.name == "Quantity":
            self._faults.attached(node, number, own)

    def _labelled(self, node: Node, computed: Estimate | None) -> Estimate | None:
        labels, binding = self.labels.of(node), self.labels.bindings.get(node)
        if binding and computed and self._may_hide_a_unit(node, computed):
            computed = self._as_typed(binding, computed)
        if computed and not labels and _is_named_as_pure(node):
            self._faults.not_pure(Term(node, computed), _NAMED_AS_PURE)
        for label in labels:
            computed = self._with_label(node, computed, label, is_first=label is labels[0])
        return computed

    def _may_hide_a_unit(self, variable: Node, computed: Estimate) -> bool:
        """It has no label, and is a typed number or one resolved, as in `10 * cos(theta)`."""
        if computed.is_bare:
            return True
        parts = [part for part, _ in factors(variable.arguments[0])]
        has_amplitude = any(part.op is Op.LITERAL and scalar(part) not in _NEVER_AMPLITUDES for part in parts)
        is_resolved = all(part.op in (Op.LITERAL, Op.CALL) for part in parts) and is_pure(computed.plain[0])
        return has_amplitude and is_resolved and not any(part.name == "magnitude" for part in parts)

    def _as_typed(self, binding: Binding, computed: Estimate) -> Estimate:
        if binding.node.arguments[0].op is Op.CONSTANT:
            return computed
        if self.labels.is_plainly_pure(binding):
            return replace(computed, doubt=Doubt.NONE, is_bare=True)
        return replace(computed, doubt=max(computed.doubt, Doubt.UNLABELLED), is_bare=True)

    def _with_label(self, node: Node, computed: Estimate | None, label: Label, *, is_first: bool) -> Estimate:
        stated = estimates.of_unit(label.unit, self.units)
        if stated.is_reading and self._is_difference(node, computed):
            stated = replace(stated, is_reading=False)
        if computed is None or computed.is_bare:
            return stated
        if agreed := in_common(computed, stated):
            self.confirmed.add(node)
            if is_first:
                self._check_zero(node, computed, label)
            return replace(stated, options=frozenset(agreed), plain=min(agreed))
        if computed.is_empirical:
            self._faults.empirical(node, label)
            return stated
        is_reported = self._faults.label(Term(node, computed), label, stated)
        # With one variable, the comment may describe the number beside it: `pull = 4e8 * area  # Pa`.
        is_trusted = not is_reported and len(operands(node)) > 1 and computed.doubt > Doubt.NONE
        return stated if is_trusted else replace(stated, doubt=Doubt.FITTED)

    def _check_zero(self, node: Node, computed: Estimate, label: Label) -> None:
        """`T = t_celsius  # K`."""
        if computed.is_reading and computed.unit and label.unit.text in _ABSOLUTE_SCALES and node.op is Op.NAME:
            where = f"a value {label.source} as {label.unit.text}"
            self._temperatures.add(node, temperatures.not_absolute(node, Term(node.arguments[0], computed), where))

    def _is_difference(self, node: Node, computed: Estimate | None) -> bool:
        if node.name.startswith(_DIFFERENCE_PREFIXES) or is_named(node, "difference"):
            return True
        if terms_of(self.labels.comment_on(node)) & role_terms("difference"):
            return True
        # Other labelled values gave it, and none was a reading.
        return computed is not None and not computed.is_bare and not computed.is_reading


def _is_named_as_pure(node: Node) -> bool:
    """By its first piece: `util_shear` is a ratio, and `cost_util` is not."""
    return node.op is Op.NAME and node.name.partition("_")[0].lower() in role_words("pure")
