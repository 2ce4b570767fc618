"""A premise of the conclusion contradicts the question.

The conclusion denies a stated fact, or puts the subject in another state or class. It is P0 when the answer rests on
the premise, and P2 otherwise.

Bad:
    Question: The beam is a cantilever.
    The beam is simply supported, so M = wL²/8.

Good:
    Question: The beam is a cantilever.
    The beam is a cantilever, so M = wL²/2.
"""

from collections.abc import Iterator

from engverify.checks.departures import departure
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.wording import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("false-premise", Check.APPLICABILITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for clause in ledger.wording.of_kind(Kind.FALSE_PREMISE):
        yield departure(RULE, clause, "Work from the facts that the question states.")
