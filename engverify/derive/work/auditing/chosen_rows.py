"""A size that is chosen on one column of a table, where another column limits something that the question gives."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import phrase_pattern
from engverify.derive.work.deciding.trials import described, passes
from engverify.derive.work.facts.entries import Origin
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.records import Leftover, Role
from engverify.reading.statements.cues import terms_of


def unchecked_columns(usage: Usage) -> Iterator[Leftover]:
    """The coupling is picked by its torque, and its "maximum bore" is never set against the shaft."""
    pool = usage.pool
    chosen = (pool.provision_of.get(selection.chosen) for selection in usage.selections)
    rows = [each.row for each in chosen if each and each.row and pool.shows_working]
    for trial in usage.trials if rows else ():
        cell = next(
            filter(None, (pool.provision_of.get(side) for side in trial.sides if side.origin is Origin.EVIDENCE)), None
        )
        is_unshown = usage.mentioned.isdisjoint(trial.sides) and all(side.is_fact for side in trial.sides)
        if cell and cell.row in rows and is_unshown and passes(trial) and _is_asked_for(usage, cell):
            yield Leftover(cell, Role.LIMIT, usage.last_line, f"the check would read {described(trial)}", False)
            return


def _is_asked_for(usage: Usage, cell: Provision) -> bool:
    """A check that we could make for the author is still theirs to show, where a source says to make it."""
    head = terms_of(cell.head_text.partition("(")[0])
    rules = (
        each
        for each in usage.pool.evidence
        if each.has("modal") or phrase_pattern("asks_for_a_check").search(each.plain)
    )
    return any(head and head <= rule.terms() for rule in rules)
