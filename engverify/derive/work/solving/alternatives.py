"""Values of the evidence of which a calculation takes one or the other, and never both."""

from __future__ import annotations

import math

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Pool

_SHARED_NAME = 0.6
"""The share of the shorter name that two sources have in common when they speak of one thing."""


def alternatives_to(entry: Entry, pool: Pool) -> list[Entry]:
    """The other rows of its table, and what other sources give for the same thing."""
    return [other for other in pool.provision_of if other is not entry and are_alternatives(entry, other, pool)]


def are_alternatives(first: Entry, second: Entry, pool: Pool) -> bool:
    if not first.origin is second.origin is Origin.EVIDENCE:
        return False
    one, other = pool.provision_of[first], pool.provision_of[second]
    if one.is_constant or other.is_constant or not alike(first.number, second.number, pool.units):
        return False
    if first.symbol and second.symbol:
        return first.symbol == second.symbol
    if other in one.siblings:  # Factors listed in one sentence may well all apply.
        return bool(one.row) or not (pool.is_live(first) and pool.is_live(second))
    shared = len(first.name & second.name)
    is_same_thing = shared >= max(2, _SHARED_NAME * max(len(first.name), len(second.name)))
    return is_same_thing and one.item is not other.item and one.is_key == other.is_key


def source_bits(entries: list[Entry], pool: Pool) -> dict[Entry, int]:
    """A bit for each value that an entry rests on. Alternatives share one, so that no relation has both."""
    bits: dict[Entry, int] = {}
    lineages = {entry: entry.lineage() for entry in entries}
    for source in dict.fromkeys([*entries, *(source for lineage in lineages.values() for source in lineage)]):
        shared = (
            bit for other, bit in bits.items() if _are_twins(source, other) or are_alternatives(source, other, pool)
        )
        bits[source] = next(shared, 1 << len(bits))
    return {entry: sum({bits[source] for source in lineage}) for entry, lineage in lineages.items()}


def _are_twins(first: Entry, second: Entry) -> bool:
    """One value, stated twice."""
    if (
        not (first.is_fact and second.is_fact)
        or first.measure.dim != second.measure.dim
        or first.sentence is second.sentence
    ):
        return False
    is_same_value = math.isclose(first.number.value * first.measure.scale, second.number.value * second.measure.scale)
    return is_same_value and (not any(first.measure.dim) or bool(first.name & second.name))
