"""A statement says the opposite of its source, or puts two things in the opposite order.

It is P0 when the answer rests on the statement, and P2 otherwise.

Bad:
    Evidence: The pump is primed before the discharge valve is opened.
    The discharge valve is opened before the pump is primed.

Good:
    Evidence: The pump is primed before the discharge valve is opened.
    The discharge valve is opened after the pump is primed.
"""

from collections.abc import Iterator

from engverify.checks.departures import departure
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.wording import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("reversed-statement", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for clause in ledger.wording.of_kind(Kind.NEGATED, Kind.SWAPPED):
        yield departure(RULE, clause, "Say what the source says, and draw the conclusion again.")
