"""Sets the work against the formula book."""

from __future__ import annotations

from dataclasses import dataclass

from engverify.derive.audit.records import Audit
from engverify.derive.work.records import Work
from engverify.model.packet import Packet


@dataclass(frozen=True)
class Formulas:
    pass


def consult_book(packet: Packet, work: Work, audit: Audit) -> Formulas:
    return Formulas()
