"""A value enters the working with the wrong sign, unit or zero.

Among them: a negative temperature that loses its sign, a deduction that is added, megahertz in a formula that takes
gigahertz, a percentage beside a plain fraction, minutes added to seconds, 273 added to a temperature difference, and
gauge pressure where the evidence takes absolute. So is an amount taken off with nothing in the case to say why, and
working whose units give its result only once an operation is reversed or an idle quantity is put in.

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

RULE = Rule("misentered-value", Check.UNITS_AND_SIGNS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for slip in ledger.work.misentries:
        yield RULE.partial(
            f"In this working, {slip.why}.",
            slip.place.at,
            Severity.P1,
            statement=slip.place.statement,
            evidence=(slip.source.at,),
            needed="Enter the value as the evidence takes it.",
            inferred=True,
        )
