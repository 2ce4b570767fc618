"""The record that the checks examine."""

from __future__ import annotations

from dataclasses import dataclass

from engverify.derive.sourcing import Sourcing, derive_sourcing
from engverify.derive.wording import Wording, judge_wording
from engverify.model.packet import Packet


@dataclass(frozen=True)
class Ledger:
    packet: Packet
    sourcing: Sourcing
    wording: Wording


def derive(packet: Packet) -> Ledger:
    return Ledger(
        packet=packet,
        sourcing=derive_sourcing(packet),
        wording=judge_wording(packet),
    )
