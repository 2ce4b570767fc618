"""Sets the work against the rule packs."""

from __future__ import annotations

from dataclasses import dataclass

from engverify.derive.audit.records import Audit
from engverify.derive.work.records import Work
from engverify.model.packet import Packet


@dataclass(frozen=True)
class Standards:
    pass


def consult_packs(packet: Packet, work: Work, audit: Audit) -> Standards:
    return Standards()
