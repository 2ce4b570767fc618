"""Working that takes one column of a table from one row, and another column from another row."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from engverify.derive.work.facts.entries import alike
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.following.context import Context
from engverify.derive.work.records import Departure
from engverify.derive.work.working.operands import Bound


def note_crossed_rows(context: Context) -> None:
    for judged, site in context.workings:
        if crossing := next(_crossings(judged.working, context.pool), None):
            first, second, expected = crossing
            why = f"{first.shown} and {second.shown} are from different rows, and the first row has {expected.shown}"
            context.work.departures.append(Departure(site.place, why, (first.at, second.at), certain=False))


def _crossings(working: Bound, pool: Pool) -> Iterator[tuple[Provision, Provision, Provision]]:
    """Two cells, and the one that belongs with the first. Each number can be nothing but that cell."""
    matches = [working.matches_for(operand) for operand in working.operands]
    possible = {match.entry for found in matches for match in found}
    sources = (pool.provision_of.get(found[0].entry) for found in matches if len(found) == 1)
    for first, second in combinations([cell for cell in sources if cell and cell.row and cell.column], 2):
        if first.item is not second.item or first.row == second.row or _are_alike(first, second):
            continue
        mates = [_cell_beside(first, second, pool), _cell_beside(second, first, pool)]
        if mates[0] and all(mate and mate.entry not in possible for mate in mates):
            yield first, second, mates[0]


def _cell_beside(cell: Provision, other: Provision, pool: Pool) -> Provision | None:
    """In the row of one and the column of the other, where that column holds one kind of quantity."""
    beside = (each for each in pool.provisions if each.row == cell.row and each.column == other.column)
    return next((each for each in beside if _are_alike(each, other)), None)


def _are_alike(first: Provision, second: Provision) -> bool:
    return bool(first.entry and second.entry and alike(first.entry.number, second.entry.number, first.entry.units))
