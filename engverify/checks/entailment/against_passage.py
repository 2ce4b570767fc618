"""A claim is set against the one sentence or table row of its source that it is about.

The claim's words and its other figures choose the sentence or row. Only then is its value compared, in any unit, or
tested against the limit. The same number elsewhere in the clause is no support.

Bad:
    Source: Top rails shall withstand at least 200 lb. Midrails shall withstand at least 150 lb.
    Midrails must withstand at least 200 lb per GR-1 §4

Good:
    Midrails must withstand at least 667 N per GR-1 §4
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.passages import finding
from engverify.checks.rule import Rule
from engverify.derive.citing.records import Result
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("against-passage", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for judged in ledger.citing.with_result(Result.STATED, Result.MISSTATED):
        yield finding(RULE, judged)
