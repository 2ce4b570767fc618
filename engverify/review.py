"""From a packet to findings, with no I/O: the one function that direct and blind mode share."""

from __future__ import annotations

from engverify.checks import internal_error, rule_modules, run_checks
from engverify.derive import wording
from engverify.derive.ledger import Ledger, derive
from engverify.model.errors import InputError
from engverify.model.findings import Check, Finding, Outcome
from engverify.model.packet import Access, Packet, Passage
from engverify.model.pins import Pin, Text
from engverify.model.review import Review

_WARM_UP_CLAIMS = ("w = 5 kN/m; L = 6 m; M = wL²/8 = 25.2 kN·m, so the beam is adequate", "σ = M/S, so S = M/σ")


def review(packet: Packet) -> Review:
    try:
        ledger = derive(packet)
    except InputError:
        raise
    except Exception as error:  # A fault of ours must block the verdict, not end the batch.
        return Review(tuple(internal_error(check, "Reading the input", error) for check in Check), "nothing checked")
    findings = run_checks(ledger)
    return Review(
        findings,
        _scope(ledger),
        inputs=(*ledger.work.inputs, *ledger.audit.inputs),
        corrected_conclusion=tuple(ledger.work.corrected),
        sensitivities=tuple(ledger.work.sensitivities),
        clarifying_question=_clarifying_question(packet, findings),
    )


def warm_up() -> None:
    """Loads all that is loaded on first use, so that a forked kernel starts ready."""
    wording.warm_up()
    for check in Check:
        rule_modules(check)
    for claim in _WARM_UP_CLAIMS:
        review(Packet(Passage((Text.on_line(claim, Pin("", 1)),))))


def _scope(ledger: Ledger) -> str:
    packet, work = ledger.packet, ledger.work
    if packet.notebook:
        return ledger.audit.summary
    counts = {access: sum(item.access is access for item in packet.evidence) for access in Access}
    if not packet.evidence and not packet.question.sentences:
        if work.identities and not work.steps:
            return "algebra"
        has_units = all(step.units_checked for step in work.steps)
        return "arithmetic and units" if has_units and (work.steps or work.comparisons) else "arithmetic only"
    phrases = {
        Access.OPENED: "{} opened source{}",
        Access.AS_QUOTED: "{} source{} as quoted, originals not opened",
        Access.UNOPENED: "the quotes of {} unopened source{}",
        Access.GIVEN: "{} given item{}",
    }
    parts = [
        phrase.format(counts[access], "s" * (counts[access] > 1))
        for access, phrase in phrases.items()
        if counts[access]
    ]
    return f"conclusion against {' and '.join(parts) or 'the question'}"


def _clarifying_question(packet: Packet, findings: tuple[Finding, ...]) -> str:
    """Asked only where the input is too vague to be false."""
    is_decided = any(f.statement and f.outcome in (Outcome.VERIFIED, Outcome.CONTRADICTED) for f in findings)
    if is_decided or packet.evidence or packet.notebook or any(f.rule == "ambiguous-notation" for f in findings):
        return ""
    claim = " ".join(sentence.content for sentence in packet.conclusion.sentences)[:80]
    return (
        f"What should “{claim}” be checked against: which quantity, with what value and unit, "
        "from what working or source?"
    )
