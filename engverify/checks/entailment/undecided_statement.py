"""A statement in words that no line of the question or evidence settles either way.

This includes a bare rejection where the question asks only for a value and no limit is shown to fail.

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
        if clause.why == UNSAID and ledger.work.has_judged(clause.sentence, clause.statement):
            continue
        yield RULE.unverifiable(
            f"“{clause.statement}” could not be decided. {clause.why}",
            clause.text.pin(),
            evidence=clause.pins,
            statement=clause.statement,
            needed="A source line that says it, or the figures and the limit that it rests on.",
        )
    for clause in ledger.wording.volunteered:
        if not _has_a_sure_failure(clause, ledger):
            yield RULE.unverifiable(
                f"“{clause.statement}” could not be decided. No limit is shown to fail.",
                clause.text.pin(),
                statement=clause.statement,
                needed="The figure and the limit that it fails.",
            )


def _has_a_sure_failure(clause: Clause, ledger: Ledger) -> bool:
    """Of any two figures one is the larger, so a guess at which is the limit confirms nothing."""
    rulings = [ruling for ruling in ledger.work.rulings if ruling.place.sentence.text == clause.sentence]
    return not rulings or any(trial.certain for ruling in rulings for trial in ruling.failing)
