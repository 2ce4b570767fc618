"""A selected size or count is below the required value, or is not the minimum that was asked for.

A required count rounds up. Where the smallest or largest is asked for, a safe answer that is not it is still wrong.

Bad:
    18.6 mm² is required. Install the nearest stock size, 16 mm².

Good:
    18.6 mm² is required. Install the next stock size, 25 mm².
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.model.findings import Check, Finding

RULE = Rule("wrong-selection", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for choice in ledger.work.choices:
        place, required = choice.place, choice.required.shown()
        if choice.suffices and (choice.best in (None, choice.chosen) or not choice.must_be_best):
            yield RULE.verified(
                f"{choice.chosen} satisfies {required}.", place.at, statement=place.statement, evidence=choice.evidence
            )
        elif choice.suffices and (ledger.work.leftovers or ledger.work.gaps):
            continue  # The requirement may be more than the value that was followed.
        elif not choice.required.is_tainted:
            fault = "is not the nearest that satisfies" if choice.suffices else "does not satisfy"
            yield RULE.contradicted(
                f"{choice.chosen} {fault} {required}"
                + (f"; {choice.best} is." if choice.suffices else f"; {choice.best or 'no listed size'} does."),
                place.at,
                statement=place.statement,
                evidence=choice.evidence,
                corrected=choice.best,
                needed=f"Select {choice.best}." if choice.best else "Select a size that satisfies it.",
            )
