"""The audit of a notebook or script: follows its code, then sets the values against everything that describes them."""

from __future__ import annotations

from engverify.derive.audit import replays, steps
from engverify.derive.audit.inputs import sort_inputs
from engverify.derive.audit.nodes import is_quantity, is_typed
from engverify.derive.audit.outputs import compare_outputs, follow_notebook
from engverify.derive.audit.prose import arithmetic, captions, formulas, quoted, verdicts
from engverify.derive.audit.records import Audit
from engverify.derive.audit.study import Study
from engverify.derive.audit.suspicions import changed_inputs, counted_twice, ignored, twins, wrong_ends
from engverify.derive.audit.units.inference import Inference
from engverify.model.notebook import Notebook
from engverify.model.packet import Packet
from engverify.notation.units import unit_system


def audit_notebook(notebook: Notebook, packet: Packet) -> Audit:
    followed = follow_notebook(notebook)
    audit = Audit(outputs=compare_outputs(followed), replays=list(replays.failures(notebook)))
    study = Study(followed, Inference(notebook, followed.trace, unit_system(packet.unit_definitions), audit))
    audit.study = study
    _account_for_steps(study, audit)
    _account_for_inputs(study, packet, audit)
    _compare_with_text(study, audit)
    _look_for_slips(study, audit)
    return audit


def _account_for_steps(study: Study, audit: Audit) -> None:
    calculated = [binding for binding in steps.top_level(study.trace) if not is_typed(binding.node)]
    audit.steps = [*steps.rederived(calculated, study.inference), *steps.unfollowed(calculated, study.trace)]
    derived = [binding.node for binding in calculated if binding.node.value is not None and not binding.node.supplied]
    with_units = sum(node in study.inference.confirmed or is_quantity(node) for node in derived)
    audit.summary = f"{len(derived)} of {len(calculated)} steps re-derived, {with_units} with units"


def _account_for_inputs(study: Study, packet: Packet, audit: Audit) -> None:
    inputs = sort_inputs(study.trace, packet)
    audit.inputs, audit.unsourced = inputs.declared, inputs.observations()
    if count := len(inputs.unsourced):
        audit.summary += f"; {count} input{' has' if count == 1 else 's have'} no source"


def _compare_with_text(study: Study, audit: Audit) -> None:
    audit.quotes = list(quoted.observations(study))
    audit.formulas = list(formulas.observations(study))
    audit.sums = list(arithmetic.observations(study))
    audit.verdicts = list(verdicts.observations(study))
    audit.captions = list(captions.observations(study))


def _look_for_slips(study: Study, audit: Audit) -> None:
    audit.ignored = list(ignored.observations(study))
    audit.wrong_ends = list(wrong_ends.observations(study))
    audit.twins = list(twins.observations(study))
    audit.changed_inputs = list(changed_inputs.observations(study))
    audit.counted_twice = list(counted_twice.observations(study))
