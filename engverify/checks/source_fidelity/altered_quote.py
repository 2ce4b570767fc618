"""A quoted passage does not say what its source says.

Each quoted sentence and table row is compared with the library's copy. A changed number, unit, comparator, operator,
negation or modal is P0. A quote that the clause does not contain is P1. One that drops a condition, or uses other
words, is P2.

Bad:
    Source:  The cover should be at least 40 mm.
    Passage: "The cover shall be at least 30 mm."

Good:
    Source:  The cover shall be not less than 40 mm.
    Passage: "The cover must be at least 40 mm."
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.sourcing.quotes import Fidelity
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("altered-quote", Check.SOURCE_FIDELITY)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for quote in ledger.sourcing.quotes:
        label, at, lines = quote.item.label, quote.quoted.pin(), quote.lines
        needed = "Quote the source word for word."
        match quote.fidelity:
            case Fidelity.FAITHFUL:
                yield RULE.verified(f"{label} agrees with its source: “{quote.original}”", at, evidence=lines)
            case Fidelity.ALTERED:
                message = (
                    f"{label} changes its source's meaning: {quote.difference}. The source says: “{quote.original}”"
                )
                yield RULE.contradicted(message, at, evidence=lines, corrected=quote.original, needed=needed)
            case Fidelity.CUT:
                message = f"{label} quotes only part of a rule: {quote.difference}. The source says: “{quote.original}”"
                yield RULE.partial(message, at, evidence=lines, needed="Quote the whole sentence.")
            case Fidelity.REWORDED:
                message = f"{label} rewords its source: {quote.difference}. The source says: “{quote.original}”"
                yield RULE.unverifiable(message, at, evidence=lines, needed=needed)
            case Fidelity.MISSING:
                message = f"The cited part of the source has nothing like this from {label}: “{quote.quoted.content}”"
                yield RULE.partial(message, at, Severity.P1, evidence=lines, needed="Cite the clause that says it.")
