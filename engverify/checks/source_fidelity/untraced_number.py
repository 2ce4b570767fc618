"""A number traces to no given, source line or derivation.

It is P1 where a result rests on it, and P2 in a side remark. A number that does trace is pinned to its origin.

Bad:
    Evidence:   θ_JA is 62 °C/W.
    Conclusion: T = 60 + 45 × 1.11 = 110 °C

Good:
    Evidence:   θ_JA is 62 °C/W.
    Conclusion: T = 60 + 62 × 1.11 = 129 °C
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.work.records import Source
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("untraced-number", Check.SOURCE_FIDELITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for trace in ledger.work.traces:
        at, statement = trace.place.at, trace.place.statement
        if trace.kind is Source.RESTATED and trace.origin:
            message = f"{trace.written} is the value on line {trace.origin.at.line}."
            yield RULE.verified(
                message,
                at,
                statement=statement if trace.origin.is_fact or trace.origin.recipe else "",
                evidence=(trace.origin.at,),
            )
        elif trace.kind is Source.FROM_NOWHERE:
            yield RULE.partial(
                f"{trace.written} is not in the question or the evidence, and no working gives it.",
                at,
                Severity.P1 if trace.entry in ledger.work.feeds_answer else Severity.P2,
                statement=statement,
                needed=f"Cite a source for {trace.written}, show its working, or declare it with “Assume:”.",
            )
