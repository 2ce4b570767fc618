"""The conclusion claims more than was checked.

It uses a universal ("all", "always", "guarantees"), drops a rule's condition, or decides on a subject or limit state
that no calculation or evidence covers.

Bad:
    The sliding check is satisfied, so the wall is also safe against overturning.

Good:
    The sliding check is satisfied. Overturning was not checked.
"""

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.wording import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("widened-scope", Check.SOURCE_FIDELITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for clause in ledger.wording.of_kind(Kind.WIDENED):
        yield RULE.partial(
            f"“{clause.statement}” outruns the check. {clause.why}",
            clause.text.pin(),
            evidence=clause.pins,
            statement=clause.statement,
            needed="Limit the claim to what was checked, or add the missing check.",
        )
