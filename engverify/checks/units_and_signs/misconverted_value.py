"""A known value is entered with its digits intact and its scale wrong.

Bad:
    Question:   The joists are at 400 mm centres.
    Conclusion: w = 4.4 kN/m² × 0.040 m = 0.176 kN/m

Good:
    Question:   The joists are at 400 mm centres.
    Conclusion: w = 4.4 kN/m² × 0.40 m = 1.76 kN/m
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.work.records import Source
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("misconverted-value", Check.UNITS_AND_SIGNS)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for trace in ledger.work.traces:
        if trace.kind is Source.MISCONVERTED and trace.origin and trace.entry:
            # Under another name it may be another quantity: a rise of 43 in needs 43 ft of ramp.
            is_named_alike = not trace.entry.name or not trace.entry.name.isdisjoint(trace.origin.name)
            is_sure = bool(trace.entry.number.unit) and (is_named_alike or not ledger.packet.question.sentences)
            yield (RULE.contradicted if is_sure else RULE.partial)(
                f"{trace.written} has the digits of {trace.origin}, and is not the same quantity.",
                trace.place.at,
                Severity.P0 if is_sure else Severity.P1,
                statement=trace.place.statement,
                evidence=(trace.origin.at,),
                corrected=str(trace.origin),
                needed=f"Convert {trace.origin} again.",
                inferred=True,
            )
