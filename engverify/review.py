"""From a packet to findings, with no I/O: the one function that direct and blind mode share."""

from __future__ import annotations

from dataclasses import replace

from engverify.checks import internal_error, run_checks
from engverify.checks.calculation import undecided_step
from engverify.derive.ledger import Ledger, derive
from engverify.model.errors import InputError
from engverify.model.findings import Check, Finding, Flaw, Outcome, Severity
from engverify.model.packet import Access, Packet
from engverify.model.review import Review


def review(packet: Packet) -> Review:
    reviewed = _checked(packet)
    if any(finding.material or finding.establishes for finding in reviewed.findings):
        return reviewed
    return replace(reviewed, findings=(*reviewed.findings, _nothing_to_verify(packet)))


def _nothing_to_verify(packet: Packet) -> Finding:
    """The gate blocks such work, and this row says why."""
    return Finding(
        Check.CALCULATION,
        "nothing-to-verify",
        Flaw.UNVERIFIED_CLAIM,
        Outcome.UNVERIFIABLE,
        Severity.P2,
        "Nothing here can be shown right or wrong: it has only givens, assumptions or remarks.",
        next((sentence.pin() for sentence in packet.conclusion.sentences), None),
        needed="State a result, a comparison or a decision.",
    )


def _checked(packet: Packet) -> Review:
    try:
        ledger = derive(packet)
    except InputError:
        raise
    except Exception as error:  # A fault of ours must block the verdict, not end the batch.
        return Review(tuple(internal_error(check, "Reading the input", error) for check in Check), "nothing checked")
    findings = _with_claims(run_checks(ledger), packet.claims) if packet.claims else run_checks(ledger)
    return Review(
        findings,
        _audit_scope(ledger, findings) if packet.notebook else _scope(ledger),
        inputs=(*ledger.work.inputs, *ledger.audit.inputs),
        corrected_conclusion=tuple(ledger.work.corrected),
        sensitivities=tuple(ledger.work.sensitivities),
        clarifying_question=_clarifying_question(packet, findings),
    )


def _with_claims(own: tuple[Finding, ...], claims: tuple[Packet, ...]) -> tuple[Finding, ...]:
    cited = [finding for claim in claims for finding in _cited_claim(claim)]
    # A standard that is cited twenty times and is not in the sources is one gap.
    by_remedy: dict[str, list[Finding]] = {}
    for finding in (each for each in cited if each.outcome is Outcome.BLOCKED):
        by_remedy.setdefault(finding.needed or finding.message, []).append(finding)
    unopened = [
        replace(first, affects=tuple(each.at for each in rest if each.at)) for first, *rest in by_remedy.values()
    ]
    examined = [each for each in (*own, *cited) if each.outcome not in (Outcome.NOT_APPLICABLE, Outcome.BLOCKED)]
    examined += [*unopened, *(each for each in own if each.outcome is Outcome.BLOCKED)]
    idle = [each for each in own if each.check not in {row.check for row in examined}]
    return (*examined, *idle)


def _cited_claim(claim: Packet) -> list[Finding]:
    try:
        findings = _checked(claim).findings
    except InputError as error:
        at = claim.conclusion.sentences[0].pin()
        return [undecided_step.RULE.unverifiable(f"This citation could not be checked: {error}", at)]
    # Until its source is opened, nothing else about the claim can be decided.
    return [each for each in findings if each.outcome is Outcome.BLOCKED] or list(findings)


def _audit_scope(ledger: Ledger, findings: tuple[Finding, ...]) -> str:
    """It leads with what matters most."""
    errors, doubts = (
        sum(each.material and each.outcome is kind for each in findings)
        for kind in (Outcome.CONTRADICTED, Outcome.PARTIAL)
    )
    lead = f"{errors or 'no'} error{'s' * (errors != 1)}" + f", {doubts} suspected" * bool(doubts)
    return f"{lead}; {ledger.audit.summary}"


def _scope(ledger: Ledger) -> str:
    packet, work = ledger.packet, ledger.work
    if any(judged.is_found for judged in ledger.citing.judged):
        return "claim against a passage found by search, not cited"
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
    is_specific = any(f.rule in ("ambiguous-notation", "undecided-passage") for f in findings)
    if is_decided or packet.evidence or packet.notebook or is_specific:
        return ""
    claim = " ".join(sentence.content for sentence in packet.conclusion.sentences)[:80]
    return (
        f"What should “{claim}” be checked against: which quantity, with what value and unit, "
        "from what working or source?"
    )
