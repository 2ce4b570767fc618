"""A claim gives inputs and a result, and its source gives the formula. The formula is worked in the source's units.

A symbol that the claim leaves out is looked up in the tables that the clause refers to.

Bad:
    Source: P = 2 S t / D
    Per PL-2 §3, S = 50 ksi, t = 0.5 in and D = 20 in give a pressure of 5,000 psi

Good:
    Per PL-2 §3, S = 50 ksi, t = 0.5 in and D = 20 in give a pressure of 2,500 psi
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.passages import finding
from engverify.checks.rule import Rule
from engverify.derive.citing.records import Result
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("formula-of-source", Check.CALCULATION)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for judged in ledger.citing.with_result(Result.COMPUTED, Result.MISCOMPUTED):
        yield finding(RULE, judged)
