"""From a packet to findings, with no I/O: the one function that direct and blind mode share."""

from engverify.checks import run_checks
from engverify.derive.ledger import derive
from engverify.model.packet import Packet
from engverify.model.review import Review


def review(packet: Packet) -> Review:
    return Review(run_checks(derive(packet)), scope="")
