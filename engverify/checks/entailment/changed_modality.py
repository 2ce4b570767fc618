"""A source's statement is reported with another force.

Advice becomes a requirement, a prohibition becomes advice, a typical value becomes a guaranteed one, or a minimum
becomes a maximum. It is P0 when the answer rests on the statement, and P2 otherwise.

Bad:
    Evidence: Designers are encouraged to keep utilisation at or below 0.90.
    The utilisation is within the mandatory cap of 0.90.

Good:
    Evidence: Designers are encouraged to keep utilisation at or below 0.90.
    The utilisation is within the recommended 0.90.
"""

from collections.abc import Iterator

from engverify.checks.departures import departure
from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.wording import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("changed-modality", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for clause in ledger.wording.of_kind(Kind.CHANGED_MODALITY):
        yield departure(RULE, clause, "Report the provision with the force and direction that the source gives it.")
