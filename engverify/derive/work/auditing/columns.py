"""Two like columns of a table, and a sentence that says in words when each is to be used."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from engverify.derive.work.auditing.effects import effect_of
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import telling
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Applicability, Standing
from engverify.derive.work.records import Misuse
from engverify.model.statements import Sentence, Terms

_NEXT_CASE = re.compile(r";|,? (?:and|but) |, or ")


def wrong_columns(usage: Usage) -> Iterator[Misuse]:
    """ "A is the stress area through the thread, and the gross area through the shank", and the case has threads."""
    cells = [cell for cell in usage.pool.provisions if cell.item and cell.row and cell.column]
    for used in filter(usage.is_used, cells):
        for idle in (cell for cell in cells if cell.row is used.row and not usage.is_noticed(cell)):
            if not (used.entry and idle.entry and comparable(used.entry, idle.entry)):
                continue
            if rule := next((rule for rule in usage.pool.evidence if _calls_for(usage, rule, idle, used)), None):
                why = f"the source calls for {idle.entry} in this case"
                applicability = Applicability(Standing.PASSED_OVER, why, (rule.pin(), idle.at), idle)
                effect = effect_of(usage, {used.entry: idle.entry.value_in(used.entry)})
                yield Misuse(used, applicability, usage.line_of(used.entry), effect.text, None)


def _calls_for(usage: Usage, rule: Sentence, idle: Provision, used: Provision) -> bool:
    edges = [0, *(joint.start() for joint in _NEXT_CASE.finditer(rule.plain)), len(rule.plain)]
    parts = [[word.term for word in rule.words_in(span)] for span in pairwise(edges)]
    theirs, ours = _case_for(idle, used, parts), _case_for(used, idle, parts)
    if not (theirs and ours):
        return False
    asked = usage.pool.asked_setting
    return bool(telling(theirs - ours) & asked) and not telling(ours - theirs) & asked


def _case_for(cell: Provision, other: Provision, parts: list[list[str]]) -> Terms:
    """The words of the one part that names its column: those after the name, or else those before it."""
    head = {word.term for word in cell.marks} - {word.term for word in other.marks}
    naming = [part for part in parts if head and head.issubset(part)]
    if len(naming) != 1:
        return frozenset()
    return frozenset(naming[0][max(map(naming[0].index, head)) + 1 :] or naming[0]) - head
