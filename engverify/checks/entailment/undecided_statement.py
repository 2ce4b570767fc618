"""A statement in words that no line of the question or evidence settles either way.

Bad:
    The beam is safe.

Good:
    M = 22.5 kN·m < 30 kN·m, so the beam is adequate.
"""

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.wording import UNSAID, Clause, Kind
from engverify.model.findings import Check, Finding

RULE = Rule("undecided-statement", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for clause in ledger.wording.of_kind(Kind.UNDECIDED):
        if clause.why == UNSAID and _states_a_choice(clause, ledger):
            continue
        yield RULE.unverifiable(
            f"“{clause.statement}” could not be decided. {clause.why}",
            clause.text.pin(),
            evidence=clause.pins,
            statement=clause.statement,
            needed="A source line that says it, or the figures and the limit that it rests on.",
        )


def _states_a_choice(clause: Clause, ledger: Ledger) -> bool:
    """As in "the smallest pump is P3", which the numbers have judged."""
    places = (choice.place for choice in ledger.work.choices)
    return any(place.sentence.text == clause.sentence and place.statement in clause.statement for place in places)
