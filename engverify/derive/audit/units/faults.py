"""Labels that the arithmetic does not bear out, and sums of unlike units."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from engverify.derive.audit.nodes import is_typed, is_variable, operands
from engverify.derive.audit.records import Audit, Certainty, Observation
from engverify.derive.audit.showing import name_of, number_text
from engverify.derive.audit.units.estimates import Estimate, in_common, shortfall, single
from engverify.derive.audit.units.judging import Judge, Judgement, Term
from engverify.derive.audit.units.labelling import Label, Labels
from engverify.derive.audit.units.recording import Recorder, dimension_name, unit_name
from engverify.derive.program.trace import Node, Op, Trace
from engverify.notation.dimensions import NONE
from engverify.notation.numerals import show
from engverify.notation.rendering import tidy

_PURE = single(NONE)
_MOST_STEPS_CITED = 8
_CORRECT_IT = "Correct the formula."
_VERBS = {"+": "added to", "-": "taken from"}


class Faults:
    def __init__(self, audit: Audit, trace: Trace, labels: Labels, known: Mapping[Node, Estimate | None]) -> None:
        self._known = known
        self._judge = Judge(known, works_per_length=labels.works_per_length)
        self._labels = Recorder(audit.unit_labels, trace, labels)
        self._sums = Recorder(audit.unlike_units, trace, labels)
        audit.unlike_units += _mismatches(trace)

    def label(self, term: Term, label: Label, stated: Estimate, *, is_certain: bool = False) -> bool:
        """Whether there is anything to report. A quantity's own unit is certain."""
        judgement = Judgement(Certainty.PROVED) if is_certain else self._judge.judge(term, stated)
        if judgement is None:
            return False
        node, (cause, corrected) = term.node, _cause(term, stated)
        message = f"{name_of(node)} is {label.source} as {unit_name(stated)}, but {cause}. {judgement.slip}".rstrip()
        needed = "Correct the arithmetic or the label."
        seen = Observation(judgement.certainty, label.at, message, (node.at,), corrected=corrected, needed=needed)
        self._labels.add(node, seen)
        return True

    def empirical(self, node: Node, label: Label) -> None:
        inputs = filter(None, map(self._known.get, operands(node)))
        assumed = ", ".join(dict.fromkeys(unit_name(each) for each in inputs if each.unit and each.unit.text))
        said = f"it is taken to give {tidy(label.unit.text)} from {assumed or 'its inputs'}"
        self._labels.add(node, Observation(Certainty.NOTED, node.at, f"{name_of(node)} is empirical: {said}."))

    def unlike(self, node: Node, first: Term, second: Term) -> None:
        judgement = self._judge.judge(second, first.estimate)
        if judgement is None or self._hides_a_unit(first, second):
            return
        left, right = (f"{name_of(side.node, 'a term')} in {unit_name(side.estimate)}" for side in (first, second))
        message = f"{right} is {_VERBS.get(node.name, 'compared with')} {left}, with no conversion. {judgement.slip}"
        seen = Observation(judgement.certainty, node.at, message.rstrip(), needed="Convert both to one unit.")
        self._sums.add(node, seen)

    def not_pure(self, term: Term, role: str, *, is_certain: bool = False) -> None:
        """A utilisation, or what goes into `atan`, has no dimension."""
        if shortfall(term.estimate, _PURE) is not None:
            return
        if judgement := Judgement(Certainty.PROVED) if is_certain else self._judge.judge(term, _PURE):
            said = f"{name_of(term.node)} {role}, but its arithmetic gives {dimension_name(term.estimate)}."
            message = f"{said} {judgement.slip}".rstrip()
            self._sums.add(term.node, Observation(judgement.certainty, term.node.at, message, needed=_CORRECT_IT))

    def _hides_a_unit(self, first: Term, second: Term) -> bool:
        return shortfall(first.estimate, second.estimate) is None and self._judge.is_scaled_by_a_property(first)

    def attached(self, node: Node, number: Estimate, unit: Estimate) -> None:
        """`x.magnitude * kN`, where x is not in kN."""
        if shortfall(number, unit) is not None and not in_common(number, unit):
            self._labels.add(node, unconverted(node, number, unit))


def _mismatches(trace: Trace) -> Iterator[Observation]:
    """Operations that quantities refuse. The fault is in one of the steps that led there."""
    refused = {node.at: node for node in trace.nodes if node.op is Op.OPAQUE and "DimensionalityError" in node.name}
    for mismatch in dict.fromkeys(trace.mismatches):
        sources = refused[mismatch.at].lineage() if mismatch.at in refused else set()
        steps = {node.at: None for node in trace.nodes if node in sources and is_variable(node) and not is_typed(node)}
        evidence = tuple(steps)[-_MOST_STEPS_CITED:]
        yield Observation(Certainty.PROVED, mismatch.at, f"{mismatch.why}.", evidence, needed=_CORRECT_IT)


def unconverted(node: Node, number: Estimate, unit: Estimate) -> Observation:
    name = unit_name(unit)
    message = f"{name_of(node.arguments[0])} is in {unit_name(number)}, and is given the unit {name} unconverted."
    return Observation(Certainty.PROVED, node.at, message, needed=f"Convert it to {name} first.")


def _cause(term: Term, stated: Estimate) -> tuple[str, str | None]:
    """Why the label is wrong, and the value that would suit it."""
    ratio, value = shortfall(term.estimate, stated), term.node.value
    if ratio is None:
        return f"its arithmetic gives {dimension_name(term.estimate)}", None
    if term.estimate.unit:
        cause = f"it is in {unit_name(term.estimate)}"
    else:
        cause = f"a factor of {show(max(ratio, 1 / ratio))} is {'missing' if ratio > 1 else 'not divided out'}"
    if not number_text(value):
        return cause, None
    corrected = f"{number_text(value, ratio)} {unit_name(stated)}"
    return f"{cause}: {number_text(value)} should be {corrected}", corrected
