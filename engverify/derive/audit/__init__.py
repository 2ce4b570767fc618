"""The audit of a notebook or script: follows its code, then sets the values against everything that describes them."""

from __future__ import annotations

from engverify.derive.audit import replays, steps
from engverify.derive.audit.inputs import account_for_inputs
from engverify.derive.audit.outputs import compare_outputs, follow_notebook
from engverify.derive.audit.prose import arithmetic, captions, formulas, verdicts
from engverify.derive.audit.prose.quoted import Quotes
from engverify.derive.audit.records import Audit, Certainty, Observation
from engverify.derive.audit.study import Study
from engverify.derive.audit.suspicions import changed_inputs, twins
from engverify.derive.audit.suspicions.governing import Governing
from engverify.derive.audit.units.inference import Inference
from engverify.model.notebook import Notebook
from engverify.model.packet import Packet
from engverify.notation.units import unit_system


def audit_notebook(notebook: Notebook, packet: Packet) -> Audit:
    audit = Audit()
    program = follow_notebook(notebook)
    cells, trace = program.cells, program.trace
    audit.outputs = compare_outputs(program)
    inference = Inference(notebook, trace, unit_system(packet.unit_definitions), audit)
    audit.unlike_units += [
        Observation(Certainty.PROVED, mismatch.at, f"{mismatch.why}.", needed="Correct the formula.")
        for mismatch in dict.fromkeys(trace.mismatches)
    ]
    calculated = [binding for binding in steps.top_level(trace) if not steps.is_input(binding)]
    audit.steps = [*steps.rederived(calculated, inference), *steps.unfollowed(calculated, trace)]
    followed = [binding.node for binding in calculated if binding.node.value is not None and not binding.node.supplied]
    with_units = sum(node in inference.confirmed or hasattr(node.value, "units") for node in followed)
    audit.summary = f"{len(followed)} of {len(calculated)} steps re-derived, {with_units} with units"
    study = Study(notebook, cells, trace, inference, inference.units)
    audit.replays = list(replays.failures(notebook))
    _compare_with_text(study, audit)
    _look_for_slips(study, audit)
    if unsourced := account_for_inputs(study, packet, audit):
        audit.summary += f"; {unsourced} input{' has' if unsourced == 1 else 's have'} no source"
    return audit


def _compare_with_text(study: Study, audit: Audit) -> None:
    audit.quotes = list(Quotes(study).observations())
    audit.formulas = list(formulas.observations(study))
    audit.sums = list(arithmetic.observations(study))
    audit.verdicts = list(verdicts.observations(study))
    audit.captions = list(captions.observations(study))


def _look_for_slips(study: Study, audit: Audit) -> None:
    governing = Governing(study)
    audit.ignored, audit.wrong_ends = list(governing.ignored()), list(governing.wrong_ends())
    audit.twins = list(twins.observations(study))
    audit.changed_inputs = list(changed_inputs.observations(study))
