"""The record that the checks examine."""

from __future__ import annotations

from dataclasses import dataclass

from engverify.derive.wording import Wording, judge_wording
from engverify.model.packet import Packet


@dataclass(frozen=True)
class Ledger:
    packet: Packet
    wording: Wording


def derive(packet: Packet) -> Ledger:
    return Ledger(
        packet=packet,
        wording=judge_wording(packet),
    )
