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
from engverify.derive.work.deciding.trials import described, is_superseded
from engverify.derive.work.facts.entries import Origin
from engverify.derive.work.records import Ruling, Trial
from engverify.model.findings import Check, Finding, Severity

RULE = Rule("decision-reversed", Check.ENTAILMENT)


def examine(ledger: Ledger) -> Iterator[Finding]:
    for ruling in (each for each in ledger.work.rulings if not each.is_on_a_remedy):
        place, working = ruling.place, "; ".join(dict.fromkeys(map(described, ruling.decisive)))
        pins = tuple(dict.fromkeys(side.at for side in ruling.sides))
        if ruling.follows:
            yield RULE.verified(f"The verdict follows: {working}.", place.at, statement=place.statement, evidence=pins)
        elif not _is_due_to_wrong_step(ruling):
            is_sure = _is_sure(ruling, ledger)
            yield (RULE.contradicted if is_sure else RULE.partial)(
                f"The verdict does not follow: demand against limit is {working}.",
                place.at,
                Severity.P0 if is_sure else Severity.P1,
                statement=place.statement,
                evidence=pins,
                corrected=_reversed(ruling),
                needed="Reverse the verdict, or change the design.",
                inferred=not is_sure,
            )


def _reversed(ruling: Ruling) -> str:
    word = "required" if ruling.is_on_a_trigger else "acceptable"
    return f"not {word}" if ruling.favourable else word


def _is_due_to_wrong_step(ruling: Ruling) -> bool:
    """The step's own finding says that the decision flips."""
    return ruling.follows_as_written and any(side.is_tainted for side in ruling.sides)


def _is_sure(ruling: Ruling, ledger: Ledger) -> bool:
    if not ruling.is_direct or any(side.origin is Origin.UNTRACED for side in ruling.sides):
        return False
    if ruling.favourable:
        return any(trial.certain and not _is_on_a_stage(trial, ledger) for trial in ruling.decisive)
    # A rejection may rest on a statement that could not be followed.
    return all(trial.certain for trial in ruling.decisive) and not (ledger.work.gaps or ledger.work.choices)


def _is_on_a_stage(trial: Trial, ledger: Ledger) -> bool:
    """One side only leads on to another result, and it was our guess to set it against the limit."""
    pool = ledger.work.pool
    if pool is None:
        return False
    beside = {seen.entry for seen in pool.appearances if seen.sentence is trial.sentence}
    return any(side not in beside and is_superseded(side, pool) for side in trial.sides)
