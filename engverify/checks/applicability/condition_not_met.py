"""A formula or value is used outside its stated range, or where its condition is false.

Bad:
    Evidence:   Nu = 0.023 Re^0.8 Pr^0.4 is valid for Re ≥ 10000.
    Conclusion: Re = 1830, so Nu = 17.3.

Good:
    Evidence:   Nu = 0.023 Re^0.8 Pr^0.4 is valid for Re ≥ 10000.
    Conclusion: Re = 32060, so Nu = 170.7.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.provisions import misused, named
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.work.records import Role
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("condition-not-met", Check.APPLICABILITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for misuse in ledger.work.misuses:
        if not misuse.is_wrong_row:
            yield misused(RULE, misuse)
    for leftover in ledger.work.leftovers:
        if leftover.role is Role.CONDITION:
            message = (
                f"The source sets a condition, at {named(leftover.provision)}, that nothing in the case shows to hold."
            )
            pins = (leftover.provision.at,)
            yield RULE.partial(
                message, leftover.at, Severity.P1, evidence=pins, needed="Show that it holds.", inferred=True
            )
    for provision, test, at in ledger.work.in_range:
        message = f"{test.subject.shown()} is within the stated range of {named(provision)}."
        yield RULE.verified(message, at, evidence=(provision.at, test.subject.at))
