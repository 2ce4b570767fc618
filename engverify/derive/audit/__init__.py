"""The audit of a notebook or script: follows its code, then sets the values against everything that describes them."""

from __future__ import annotations

from engverify.derive.audit import steps
from engverify.derive.audit.records import Audit, Certainty, Observation
from engverify.derive.audit.units.inference import Inference
from engverify.derive.program import follow_program
from engverify.model.notebook import Notebook
from engverify.model.packet import Packet
from engverify.notation.units import unit_system
from engverify.reading.notebooks.code import read_code


def audit_notebook(notebook: Notebook, packet: Packet) -> Audit:
    audit = Audit()
    cells = [read_code(cell) for cell in notebook.cells if cell.is_code]
    trace = follow_program(cells)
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
    return audit
