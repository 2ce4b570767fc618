"""A value that its source puts in place of another: "For crowds, increase 1.2 to 1.5"."""

from __future__ import annotations

from itertools import pairwise

from engverify.derive.work.facts.provision import Provision
from engverify.reading.statements.series import states_change

Change = tuple[Provision, Provision]


def find_changes(provisions: list[Provision]) -> list[Change]:
    """Each old value with its new one. An old value that was stated before is only a reference to that."""
    changes = []
    for index, (old, new) in enumerate(pairwise(provisions)):
        if old.sentence is new.sentence and states_change(old.mention, new.mention, old.sentence):
            earlier = [each for each in provisions[:index] if each.is_payload and each.shown == old.shown]
            old.is_constant = bool(earlier)
            changes.append((earlier[-1] if earlier else old, new))
    return changes


def attach_change(old: Provision, new: Provision) -> None:
    """The old value is for all other cases, or for none if the change has no condition."""
    if old.siblings:
        return
    new.bound = new.bound or old.bound
    if new.entry and old.entry:
        new.symbol = new.entry.symbol = old.symbol
        new.entry.name |= old.entry.name
    if not (new.marks or new.keys):
        old.governed_by = new
        return
    if old.sentence is new.sentence:
        old.marks, old.keys = [], []
    old.siblings = new.siblings = [old, new]
    old.is_fallback = old.is_conditional = new.is_conditional = True
