"""The record that the checks examine."""

from __future__ import annotations

from dataclasses import dataclass

from engverify.derive.audit import audit_notebook
from engverify.derive.audit.records import Audit
from engverify.derive.sourcing import Sourcing, derive_sourcing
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


def derive(packet: Packet) -> Ledger:
    sourcing, wording = derive_sourcing(packet), judge_wording(packet)
    set_aside = {use.item.number for use in sourcing.uses if use.context_only}
    audit = audit_notebook(packet.notebook, packet) if packet.notebook else Audit()
    return Ledger(packet, sourcing, wording, follow_work(packet, wording, set_aside), audit)
