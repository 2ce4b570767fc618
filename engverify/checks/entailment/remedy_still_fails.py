"""A change is recommended for a failed check, and the check fails with it too.

The new value, or the row that is named, takes the place of the one input of its kind, and the check is made again. A
change that passes needs no working. One that could stand for several inputs is left undecided.

Bad:
    The stress is 40000 / 200 = 200 MPa, above 160 MPa, so the tie fails. Increase the area to 220 mm².

Good:
    The stress is 40000 / 200 = 200 MPa, above 160 MPa, so the tie fails. Increase the area to 300 mm².
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.work.deciding.trials import described
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("remedy-still-fails", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for ruling in (each for each in ledger.work.rulings if each.is_on_a_remedy):
        place, working = ruling.place, "; ".join(dict.fromkeys(map(described, ruling.decisive)))
        pins = tuple(dict.fromkeys(side.at for side in ruling.sides))
        if ruling.follows:
            message = f"With this change the check passes: {working}."
            yield RULE.verified(message, place.at, statement=place.statement, evidence=pins, inferred=True)
            continue
        is_sure = any(trial.certain for trial in ruling.failing)
        yield (RULE.contradicted if is_sure else RULE.partial)(
            f"With this change the check still fails: demand against limit is {working}.",
            place.at,
            Severity.P0 if is_sure else Severity.P1,
            statement=place.statement,
            evidence=pins,
            needed="Recommend a larger change, and show the check with it.",
            inferred=True,
        )
