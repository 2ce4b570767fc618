"""A verdict does not follow from the comparisons under it.

A favourable verdict needs every demand within its limit, on unrounded values; an unfavourable one needs a failure.

Bad:
    Pu = 200 kips and the design strength is 183 kips, so the plate is adequate.

Good:
    Pu = 200 kips and the design strength is 183 kips, so the plate is not adequate.
"""

from __future__ import annotations

from collections.abc import Iterator

from engverify.checks.rule import Rule
from engverify.derive.ledger import Ledger
from engverify.derive.work.deciding.trials import described
from engverify.derive.work.facts.entries import Origin
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("decision-reversed", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for ruling in ledger.work.rulings:
        trials, place = ruling.failing or ruling.trials, ruling.place
        sides = [side for trial in trials for side in (trial.demand, trial.capacity)]
        working, pins = (
            "; ".join(dict.fromkeys(map(described, trials))),
            tuple(dict.fromkeys(side.at for side in sides)),
        )
        if ruling.follows:
            yield RULE.verified(f"The verdict follows: {working}.", place.at, statement=place.statement, evidence=pins)
        elif not (ruling.follows_as_written and any(side.is_tainted for side in sides)):
            is_sure = (
                any(trial.certain for trial in trials)
                if ruling.favourable
                else all(trial.certain for trial in trials) and not ledger.work.gaps
            )
            is_sure = is_sure and ruling.is_direct and all(side.origin is not Origin.UNTRACED for side in sides)
            yield (RULE.contradicted if is_sure else RULE.partial)(
                f"The verdict does not follow: demand against limit is {working}.",
                place.at,
                Severity.P0 if is_sure else Severity.P1,
                statement=place.statement,
                evidence=pins,
                corrected="not acceptable" if ruling.favourable else "acceptable",
                needed="Reverse the verdict, or change the design.",
                inferred=not is_sure,
            )
