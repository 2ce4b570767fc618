"""The working is not the formula that it claims to apply.

Right arithmetic on the wrong formula is wrong. The evidence's formula is evaluated on our own binding of its symbols
and set against the conclusion's result. A number that stands in place of an unused given is reported here too, and so
are a diameter squared as a radius, a factor that is applied the wrong way up, one item taken for several, and a value
that is stated or worked out and then left aside for another.

The step is left undecided where its units do not give its result and no one change would mend them, where it divides
by a factor or subtracts a term with no rule for doing so, and where a given that could matter is never used.

Bad:
    Evidence:   M = wL²/8
    Conclusion: M = 5 × 6² / 12 = 15 kN·m

Good:
    Evidence:   M = wL²/8
    Conclusion: M = 5 × 6² / 8 = 22.5 kN·m
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("departs-from-formula", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for departure in ledger.work.departures:
        place = departure.place
        message = f"{departure.why[0].upper()}{departure.why[1:]}."
        if departure.corrected is None:
            yield RULE.unverifiable(message, place.at, statement=place.statement, needed=departure.needed)
            continue
        yield (RULE.contradicted if departure.certain else RULE.partial)(
            message,
            place.at,
            Severity.P0 if departure.certain else Severity.P1,
            statement=place.statement,
            evidence=departure.evidence,
            corrected=departure.corrected,
            needed="Apply the formula as the evidence gives it.",
            inferred=not departure.certain,
        )
