"""The conclusion relies on a provision whose condition, given in words, the case does not meet or does not show.

A condition that the source insists on ("only where", "provided that", "may … if") must be affirmed by the question, by
other evidence, or by a declaration or inference in the conclusion. One that merely describes the provision ("for a
solid bar") need only not be contradicted. The match is made on words alone, so the finding is never `contradicted`: it
is `partial`, P1, whether the question says otherwise, speaks of the subject in other terms or is silent. A range given
in numbers is left to `condition-not-met`, and reported here if nothing tested it.

Bad:
    Question: The flow is turbulent. Evidence: E1: For laminar flow only, f = 64/Re.
    f = 64 / 40000 = 0.0016 (E1).

Good:
    Question: The flow is laminar. Evidence: E1: For laminar flow only, f = 64/Re.
    f = 64 / 1600 = 0.04 (E1).
"""

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.wording import Fit, Premise
from engverify.derive.work.records import Role
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("outside-stated-scope", Check.APPLICABILITY)

_FAULTS = {
    Fit.DENIED: "The evidence says “{source}”, but the question says “{fact}”.",
    Fit.DISPLACED: "The working takes its figure from “{source}”, though the evidence says “{fact}”.",
    Fit.OTHER_TERMS: "The evidence sets the condition “{condition}”, and the question says only “{fact}”.",
}


def examine(ledger: Ledger) -> Iterator[Finding]:
    work = ledger.work
    doubted = [each.provision for each in work.leftovers if each.role is Role.CONDITION]
    reported = {each.item.number for each in (*doubted, *(misuse.provision for misuse in work.misuses)) if each.item}
    misused = {misuse.provision.item.number for misuse in work.misuses if misuse.provision.item}
    tested = {test.key.sentence.text for _, test, _ in work.in_range}
    tested |= {side.sentence.text for trial in work.trials for side in trial.sides if side.sentence}
    used = {provision.sentence.text for provision in work.used}
    for premise in ledger.wording.premises:
        if premise.if_used and used.isdisjoint(premise.if_used):
            continue
        is_settled = premise.fit is Fit.LEFT_TO_NUMBERS and (premise.source in tested or premise.item in reported)
        if premise.item not in misused and premise.fit is not Fit.LEFT_TO_READER and not is_settled:
            yield _finding(premise)


def _finding(premise: Premise) -> Finding:
    evidence = (premise.source.pin(), *([premise.fact.pin()] if premise.fact else []))
    if premise.fit is Fit.AFFIRMED:
        return RULE.verified(
            f"The condition “{premise.condition}” is met.", premise.at, evidence=evidence, inferred=True
        )
    if premise.fact is None:
        message = f"The evidence sets the condition “{premise.condition}”, and nothing in the case shows that it holds."
        needed = "State or show that it holds."
        return RULE.partial(message, premise.at, Severity.P1, evidence=evidence, needed=needed, inferred=True)
    wording = {"source": premise.source.content, "condition": premise.condition, "fact": premise.fact.content}
    return RULE.partial(
        _FAULTS[premise.fit].format(**wording),
        premise.at,
        Severity.P1,
        evidence=evidence,
        needed="Use a provision that covers this case, or show that this one does.",
        inferred=True,
    )
