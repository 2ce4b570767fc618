"""A value enters the working with the wrong sign.

Bad:
    Question:   Temperatures run from −25 °C to +40 °C.
    Conclusion: ΔT = 40 − 25 = 15 °C

Good:
    Question:   Temperatures run from −25 °C to +40 °C.
    Conclusion: ΔT = 40 − (−25) = 65 °C
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("lost-sign", Check.UNITS_AND_SIGNS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for slip in ledger.work.sign_slips:
        yield RULE.partial(
            f"The sign looks wrong: {slip.why}.",
            slip.place.at,
            Severity.P1,
            statement=slip.place.statement,
            evidence=(slip.source.at,),
            needed="Enter the value with its own sign.",
            inferred=True,
        )
