"""Sets the work against the rule packs. They find faults; they establish nothing."""

from __future__ import annotations

from engverify.derive.audit.records import Audit
from engverify.derive.standards.records import Standards as Standards
from engverify.derive.standards.selecting import select_packs
from engverify.derive.work.records import Work
from engverify.model.packet import Packet


def consult_packs(packet: Packet, work: Work, audit: Audit) -> Standards:
    selected = select_packs(packet)
    if not selected:
        return Standards()
    from engverify.derive.standards.consulting import find_breaches

    return Standards(find_breaches(packet, work, audit, selected))
