"""The evidence confines a method, in words, to cases of which this is not one.

The match is made on words alone, so the finding is `partial`, P1. A range given in numbers is left to
`condition-not-met`.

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
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("outside-stated-scope", Check.APPLICABILITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    reported = {misuse.provision.sentence.text for misuse in ledger.work.misuses}
    for breach in ledger.wording.breaches:
        if breach.restriction not in reported:
            yield RULE.partial(
                f"The evidence says “{breach.restriction.content}”, but the question says “{breach.fact.content}”.",
                breach.at,
                Severity.P1,
                evidence=(breach.restriction.pin(), breach.fact.pin()),
                needed="Use a provision that covers this case, or show that this one does.",
                inferred=True,
            )
