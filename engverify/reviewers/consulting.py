"""One reviewer's opinion of one packet."""

from __future__ import annotations

from dataclasses import replace

from engverify.model.findings import Check, Finding, Flaw, Outcome, Severity
from engverify.model.packet import Packet
from engverify.reviewers.briefing import Briefing, briefing_on, instructions
from engverify.reviewers.calls import NO_REVIEW_RULE, ModelCall
from engverify.reviewers.client import Usage, complete
from engverify.reviewers.confirming import UnconfirmedError, as_text, confirmed
from engverify.reviewers.endpoints import Reviewer
from engverify.reviewers.replies import NoReviewError, Objection, objections_in
from engverify.reviewers.roles import ENTAILMENT

_MOST_OBJECTIONS = 20


def consult(reviewer: Reviewer, packet: Packet, seconds: float) -> tuple[ModelCall, list[Finding]]:
    call, briefing = ModelCall(reviewer.role, reviewer.model), briefing_on(packet)
    try:
        if packet.notebook:
            raise NoReviewError("a model is never sent code, so it cannot review a notebook or script")
        completion = complete(reviewer, instructions(reviewer.role), briefing.text.strip(), seconds)
        usage = completion.usage or Usage()
        call = replace(call, prompt_tokens=usage.prompt_tokens, completion_tokens=usage.completion_tokens)
        objections = tuple(dict.fromkeys(objections_in(completion.content())))
        if len(objections) > _MOST_OBJECTIONS:
            raise NoReviewError(f"its reply was malformed: more than {_MOST_OBJECTIONS} findings")
    except NoReviewError as error:
        return _missing(replace(call, failure=as_text(str(error))), packet)
    except Exception as error:  # Whatever the library raises, the engine's findings must not be lost.
        return _missing(replace(call, failure=f"the request failed ({type(error).__name__})"), packet)
    return _sifted(objections, call, briefing, packet)


def _sifted(
    objections: tuple[Objection, ...], call: ModelCall, briefing: Briefing, packet: Packet
) -> tuple[ModelCall, list[Finding]]:
    findings, discarded = [], []
    for objection in objections:
        try:
            finding = confirmed(objection, call.model, briefing, packet.unit_definitions)
        except UnconfirmedError as error:
            discarded.append(str(error))
        else:
            is_entailment = call.role == ENTAILMENT
            findings.append(
                replace(finding, check=Check.ENTAILMENT, flaw=Check.ENTAILMENT.flaw) if is_entailment else finding
            )
    return replace(call, kept=len(findings), discarded=tuple(discarded)), findings


def _missing(call: ModelCall, packet: Packet) -> tuple[ModelCall, list[Finding]]:
    finding = Finding(
        Check.ENTAILMENT if call.role == ENTAILMENT else Check.COMPLETENESS,
        NO_REVIEW_RULE,
        Flaw.UNVERIFIED_CLAIM,
        Outcome.UNVERIFIABLE,
        Severity.P2,
        f"The review by {call.model} did not happen: {call.failure}.",
        needed="Leave out --model." if packet.notebook else "Run it again, with another model or a larger --budget.",
    )
    return call, [finding]
