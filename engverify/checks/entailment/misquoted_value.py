"""The conclusion gives a named quantity another value than its source does.

Bad:
    Evidence:   Grade 50 has Fy = 50 ksi.
    Conclusion: Fy = 55 ksi (E1).

Good:
    Evidence:   Grade 50 has Fy = 50 ksi.
    Conclusion: Fy = 50 ksi (E1).
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.work.records import Source
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("misquoted-value", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for trace in ledger.work.traces:
        if trace.kind is Source.MISQUOTED and trace.origin and trace.entry:
            is_sure = trace.origin.is_fact and (
                (bool(trace.entry.symbol) and trace.entry.symbol == trace.origin.symbol)
                or not ledger.packet.question.sentences
            )
            yield (RULE.contradicted if is_sure else RULE.partial)(
                f"{trace.written} is stated where line {trace.origin.at.line} has {trace.origin}.",
                trace.place.at,
                Severity.P0 if is_sure else Severity.P1,
                statement=trace.place.statement,
                evidence=(trace.origin.at,),
                corrected=str(trace.origin),
                needed=f"Use {trace.origin}, or show where {trace.written} comes from.",
                inferred=not is_sure,
            )
