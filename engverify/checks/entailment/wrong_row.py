"""A value is read from the wrong row or column of a table or list.

Bad:
    Evidence:   Use 0.80 for 4-6 conductors and 0.70 for 7-9.
    Conclusion: The factor for nine conductors is 0.80.

Good:
    Evidence:   Use 0.80 for 4-6 conductors and 0.70 for 7-9.
    Conclusion: The factor for nine conductors is 0.70.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.provisions import misused, named, unused
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.work.records import Role
from engverify.model.findings import Check, Finding

RULE = Rule("wrong-row", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for misuse in ledger.work.misuses:
        if misuse.is_wrong_row:
            yield misused(RULE, misuse)
    for leftover in ledger.work.leftovers:
        if leftover.role is Role.BRANCH:
            message = (
                f"Nothing in the case shows why {leftover.other} applies and {named(leftover.provision)} does not."
            )
            needed = "State the condition in the question, in the source's own terms."
            if leftover.changes_answer:
                yield unused(RULE, leftover, message, needed)
            else:
                yield RULE.unverifiable(message, leftover.at, evidence=(leftover.provision.at,), needed=needed)
