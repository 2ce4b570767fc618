"""The source was opened, and no one sentence or row of it settles the claim.

The finding pins the nearest lines. Name the subject and its case as the source does.

Bad:
    Source: The cover is 30 in in soil and 18 in in rock.
    The cover is 30 in per PL-2 §7

Good:
    The cover in soil is 30 in per PL-2 §7
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.passages import finding
from engverify.checks.rule import Rule
from engverify.derive.citing.records import Result
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("undecided-passage", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for judged in ledger.citing.with_result(Result.UNDECIDED):
        yield finding(RULE, judged)
