"""Conditions on something that was used, which nothing in the case shows to hold."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.records import Leftover, Role

ADJACENT = 3
"""Words fewer than this many characters apart have nothing between them."""


def untested_ranges(usage: Usage) -> Iterator[Leftover]:
    pool = usage.pool
    for formula in filter(usage.is_adopted, pool.formulas):
        if formula.item and (keys := pool.situation.untested(formula)):
            condition = next((p for p in pool.provisions if p.mention is keys[0].mention), formula)
            if not usage.is_noticed(condition):
                yield Leftover(condition, Role.CONDITION, pool.formulas_used[formula].at)


def unmet_restrictions(usage: Usage) -> Iterator[Leftover]:
    """A value "for glulam only", used where the question never says glulam."""
    for provision in usage.pool.provisions:
        if provision.item and _is_restricted_in_words(provision) and usage.is_adopted(provision):
            met = sum(word.term in usage.pool.asked_setting for word in provision.marks)
            if met < len(provision.marks) / 2:
                yield Leftover(provision, Role.CONDITION, usage.line_of(provision.entry))


def _is_restricted_in_words(provision: Provision) -> bool:
    if not provision.marks or provision.keys or provision.siblings:
        return False
    end = provision.marks[-1].span[1]
    return provision.sentence.has("only", (end, end + ADJACENT))
