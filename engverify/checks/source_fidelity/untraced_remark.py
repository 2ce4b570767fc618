"""A remark traces to nothing in the question, the evidence or the working.

Words that only name a number or narrate the calculation need no source, nor does a statement declared with `Assume:`.
It is P2, or P1 where the remark brings in a figure from which a result is drawn.

Bad:
    U = 0.183 W/m²K. The render will keep its colour for decades.

Good:
    U = 0.183 W/m²K.
"""

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.wording import UNSAID, Kind
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("untraced-remark", Check.SOURCE_FIDELITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for clause in ledger.wording.of_kind(Kind.UNTRACED, Kind.UNSOURCED_FIGURE):
        if clause.why == UNSAID and ledger.work.has_judged(clause.sentence, clause.statement):
            continue
        yield RULE.partial(
            f"“{clause.statement}” is unsupported. {clause.why}",
            clause.text.pin(),
            Severity.P1 if clause.kind is Kind.UNSOURCED_FIGURE and clause.decisive else Severity.P2,
            evidence=clause.pins,
            statement=clause.statement,
            needed="Cite a source for the remark, declare it as an assumption, or remove it.",
        )
