"""The record that the checks examine."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from engverify.derive.audit import audit_notebook
from engverify.derive.audit.records import Audit
from engverify.derive.citing import Citing, judge_citing, narrowed
from engverify.derive.formulas import Formulas, consult_book
from engverify.derive.phasors import follow_phasors
from engverify.derive.sourcing import Sourcing, derive_sourcing
from engverify.derive.standards import Standards, consult_packs
from engverify.derive.wording import Wording, judge_wording
from engverify.derive.work import follow_work
from engverify.derive.work.records import Work
from engverify.model.packet import Packet


@dataclass(frozen=True)
class Ledger:
    packet: Packet
    sourcing: Sourcing
    wording: Wording
    work: Work
    audit: Audit
    citing: Citing

    @cached_property
    def standards(self) -> Standards:
        return consult_packs(self.packet, self.work, self.audit)

    @cached_property
    def formulas(self) -> Formulas:
        return consult_book(self.packet, self.work, self.audit)


def derive(packet: Packet) -> Ledger:
    sourcing = derive_sourcing(packet)
    audit = audit_notebook(packet.notebook, packet) if packet.notebook else Audit()
    if phasors := follow_phasors(packet):
        return Ledger(packet, sourcing, Wording(), phasors, audit, Citing())
    citing = judge_citing(packet)
    if citing.judged and packet.evidence:
        return Ledger(packet, sourcing, Wording(), Work(), audit, citing)
    followed = narrowed(packet)
    wording = judge_wording(followed)
    work = follow_work(followed, wording, sourcing.set_aside)
    if citing.judged and not _stands_by_itself(work):
        return Ledger(packet, sourcing, Wording(), Work(), audit, citing)
    return Ledger(packet, sourcing, wording, work, audit, Citing())


def _stands_by_itself(work: Work) -> bool:
    """A claim that its own figures or the notebook's variables decide is not about whatever a search turns up."""
    return bool(work.steps or work.comparisons or work.identities or any(trace.origin for trace in work.traces))
