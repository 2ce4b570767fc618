"""The record that the checks examine."""

from __future__ import annotations

from dataclasses import dataclass

from engverify.model.packet import Packet


@dataclass(frozen=True)
class Ledger:
    packet: Packet


def derive(packet: Packet) -> Ledger:
    return Ledger(
        packet=packet,
    )
