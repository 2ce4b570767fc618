"""The evidence demands, in words, a check or review that the conclusion never addresses.

An obligation is passed over when its condition does not hold here, or when the question leaves it to another check.

Bad:
    Evidence: Lateral buckling shall also be checked.
    M = 22.5 kN·m < 30 kN·m, so the beam is adequate.

Good:
    Question: Lateral buckling is checked separately. Evidence: Lateral buckling shall also be checked.
    M = 22.5 kN·m < 30 kN·m, so the beam is adequate in bending.
"""

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("unaddressed-obligation", Check.COMPLETENESS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for obligation in ledger.wording.obligations:
        demand, evidence = obligation.text.content, (obligation.text.pin(),)
        if obligation.addressed_by:
            yield RULE.verified(f"“{demand}” is addressed.", obligation.addressed_by.pin(), evidence=evidence)
        else:
            yield RULE.partial(
                f"The evidence says “{demand}”, and the conclusion never addresses it.",
                obligation.at,
                evidence=evidence,
                needed="Make the check, or say why it does not apply.",
            )
