"""The cited clause does not say it, and another clause of the same document does. The finding names that clause.

Bad:
    Source: 6.1 The bearing factor is 2.0. 6.2 The fitting factor is 1.15.
    The fitting factor is 1.15 per AW-3 §6.1

Good:
    The fitting factor is 1.15 per AW-3 §6.2
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.passages import finding
from engverify.checks.rule import Rule
from engverify.derive.citing.records import Result
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("wrong-clause", Check.APPLICABILITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for judged in ledger.citing.with_result(Result.WRONG_CLAUSE):
        yield finding(RULE, judged)
