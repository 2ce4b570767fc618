"""Which typed-in values have a source or a declaration."""

from __future__ import annotations

from engverify.derive.audit import steps
from engverify.derive.audit.records import Audit, Certainty, Observation
from engverify.derive.audit.showing import listed
from engverify.derive.audit.study import Study
from engverify.derive.program.trace import Binding, Op
from engverify.model.packet import Packet
from engverify.model.pins import Text
from engverify.notation.constants import is_customary
from engverify.reading.notebooks.claims import is_declared


def account_for_inputs(study: Study, packet: Packet, audit: Audit) -> int:
    """Returns how many have neither."""
    cited = {claim.conclusion.sentences[0].pin() for claim in packet.claims}
    typed = [each for each in steps.top_level(study.trace) if steps.is_input(each) and _needs_a_source(each)]
    declared = [each for each in typed if is_declared(each.code, each.statement.end_lineno or 0)]
    audit.inputs += [Text.on_line(at.quote.strip(), at) for at in dict.fromkeys(each.node.at for each in declared)]
    bare = [each.node for each in typed if each not in declared and each.node.at not in cited]
    if bare:
        audit.unsourced.append(
            Observation(
                Certainty.UNDECIDED,
                bare[0].at,
                f"These inputs have no source: {listed(bare)}.",
                affects=tuple(dict.fromkeys(node.at for node in bare[1:])),
                needed="Cite a source in each one's comment, or declare it with `# given` or `# assume: reason`.",
            )
        )
    return len(bare)


def _needs_a_source(binding: Binding) -> bool:
    """A running total's zero, a switch and a customary constant do not."""
    typed = [node.value for node in binding.node.lineage() if node.op is Op.LITERAL]
    is_constant = len(typed) == 1 and isinstance(typed[0], float) and is_customary(typed[0])
    return any(value and not isinstance(value, bool) for value in typed) and not is_constant
