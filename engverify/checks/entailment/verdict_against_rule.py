"""A verdict that rests on no number goes the other way from the rule and the stated facts.

The match is made on words alone, so the finding is `partial`, P1: it blocks the verdict and asks for a second look.

Bad:
    Question: The backups are not encrypted. Evidence: Backups shall be encrypted.
    The backups comply.

Good:
    Question: The backups are not encrypted. Evidence: Backups shall be encrypted.
    The backups do not comply.
"""

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.wording import Kind
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("verdict-against-rule", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for clause in ledger.wording.of_kind(Kind.NON_SEQUITUR):
        yield RULE.partial(
            f"“{clause.statement}” does not follow. {clause.why}",
            clause.text.pin(),
            Severity.P1,
            evidence=clause.pins,
            statement=clause.statement,
            needed="Reverse the verdict, or state the fact that supports it.",
            inferred=True,
        )
