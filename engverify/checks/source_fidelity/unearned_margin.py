"""Margin language ("ample", "comfortably", "a very large reserve") that no figure backs.

The figures in or just before the sentence must show a margin of at least 10%, or 30% for a superlative, and the
margin may not be claimed for something that was never quantified.

Bad:
    185 kip-ft < 195 kip-ft, which leaves ample reserve.

Good:
    185 kip-ft < 195 kip-ft, which leaves a reserve of 5%.
"""

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.wording import Kind
from engverify.model.findings import Check, Finding

RULE = Rule("unearned-margin", Check.SOURCE_FIDELITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for clause in ledger.wording.of_kind(Kind.UNEARNED_MARGIN):
        yield RULE.partial(
            f"“{clause.statement}” claims a margin. {clause.why}",
            clause.text.pin(),
            evidence=clause.pins,
            statement=clause.statement,
            needed="State the margin as a figure, against the demand that it is meant for.",
        )
