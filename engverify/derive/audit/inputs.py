"""Which typed-in values have a source or a declaration."""

from __future__ import annotations

from dataclasses import dataclass

from engverify.derive.audit import steps
from engverify.derive.audit.nodes import is_typed
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.showing import listed
from engverify.derive.program.trace import Node, Op, Trace
from engverify.model.packet import Packet
from engverify.model.pins import Text
from engverify.notation.constants import is_customary
from engverify.reading.notebooks.claims import is_declared


@dataclass(frozen=True, slots=True)
class Inputs:
    declared: list[Text]
    unsourced: list[Node]

    def observations(self) -> list[Observation]:
        """One for all, so that a real error is not buried among them."""
        if not self.unsourced:
            return []
        first, *others = dict.fromkeys(node.at for node in self.unsourced)
        message = f"These inputs have no source: {listed(self.unsourced)}."
        needed = "Cite a source in each one's comment, or declare it with `# given` or `# assume: reason`."
        return [Observation(Certainty.UNDECIDED, first, message, affects=tuple(others), needed=needed)]


def sort_inputs(trace: Trace, packet: Packet) -> Inputs:
    typed = [each for each in steps.top_level(trace) if is_typed(each.node) and _needs_a_source(each.node)]
    declared = {each.node.at: None for each in typed if is_declared(each.code, each.statement.end_lineno or 0)}
    cited = {claim.conclusion.sentences[0].pin() for claim in packet.claims}
    unsourced = [each.node for each in typed if each.node.at not in declared and each.node.at not in cited]
    return Inputs([Text.on_line(at.quote.strip(), at) for at in declared], unsourced)


def _needs_a_source(typed: Node) -> bool:
    """A running total's zero, a switch and a customary constant do not."""
    values = [node.value for node in typed.lineage() if node.op is Op.LITERAL]
    match values:
        case [float() as only] if is_customary(only):
            return False
    return any(value and not isinstance(value, bool) for value in values)
