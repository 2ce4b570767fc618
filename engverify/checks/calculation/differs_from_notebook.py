"""A value in the claim differs from the notebook's variable of that name.

The claim is checked with its own value. Declare it with `Given:` if the difference is meant.

Bad:
    (the notebook has L = 7 m)  w = 5 kN/m; L = 6 m; wL²/8 = 22.5 kN·m

Good:
    (the notebook has L = 7 m)  Given: L = 6 m; w = 5 kN/m; wL²/8 = 22.5 kN·m
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.work.records import Source
from engverify.model.findings import Check, Finding

RULE = Rule("differs-from-notebook", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for trace in ledger.work.traces:
        if trace.kind is Source.STALE and trace.origin:
            yield RULE.partial(
                f"The claim has {trace.written}, and the notebook's {trace.origin.symbol} is {trace.origin}.",
                trace.place.at,
                statement=trace.place.statement,
                needed="Use the notebook's value, or declare this one with “Given:”.",
            )
