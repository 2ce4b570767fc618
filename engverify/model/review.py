"""What a review of one packet returns."""

from __future__ import annotations

from dataclasses import dataclass

from engverify.model.findings import Check, Finding, Flaw, Outcome, Severity
from engverify.model.packet import Packet
from engverify.model.pins import Text


@dataclass(frozen=True, slots=True)
class Review:
    findings: tuple[Finding, ...]
    scope: str
    inputs: tuple[Text, ...] = ()
    """Values and declarations that were taken without a source."""
    corrected_conclusion: tuple[str, ...] = ()
    """The conclusion with each fix carried through; empty when nothing is wrong."""
    sensitivities: tuple[str, ...] = ()
    """How far a governing input can move before a decision flips."""
    clarifying_question: str = ""


def unfinished(packet: Packet, rule: str, what_happened: str, needed: str) -> Review:
    at = next((sentence.pin() for sentence in packet.conclusion.sentences), None)
    message = f"{what_happened}, so nothing was checked."
    finding = Finding(
        Check.CALCULATION, rule, Flaw.UNVERIFIED_CLAIM, Outcome.BLOCKED, Severity.P1, message, at, needed=needed
    )
    return Review((finding,), scope="nothing was checked")


def timed_out(packet: Packet, budget: float) -> Review:
    what_happened = f"The review did not finish within its budget of {budget:g} s"
    return unfinished(packet, "timed-out", what_happened, "Allow more time with --budget, or divide the work.")
