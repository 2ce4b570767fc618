"""Tables whose cells are marked out by drawn rules."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from engverify.library.formats.pdf.lines import lines_of, text_of
from engverify.library.formats.pdf.shapes import Block, Drawings, Rule, Run
from engverify.library.formats.tables import is_numeric

_REACH = 3.0
_NARROWEST_CELL = 5.0
_MOST_CELLS = 6_000

Position = tuple[int, int]


@dataclass(slots=True)
class Lattice:
    """Rules that touch one another."""

    across: list[Rule]
    down: list[Rule]


def lattices(drawings: Drawings) -> list[Lattice]:
    groups: list[tuple[set[Rule], list[Rule]]] = []
    levels = [rule.at for rule in drawings.across]
    for upright in drawings.down:
        level = drawings.across[
            bisect_right(levels, upright.start - _REACH) : bisect_right(levels, upright.end + _REACH)
        ]
        met = {rule for rule in level if rule.start - _REACH < upright.at < rule.end + _REACH}
        touched = [group for group in groups if not met.isdisjoint(group[0])]
        if met:
            groups = [group for group in groups if met.isdisjoint(group[0])]
            groups.append((met.union(*(g[0] for g in touched)), [upright, *(rule for g in touched for rule in g[1])]))
    return [Lattice(sorted(across), down) for across, down in groups]


def ruled_table(lattice: Lattice, runs: Sequence[Run]) -> tuple[Block, list[Run]] | None:
    """The table, and the runs that are not in it."""
    xs = _edges(lattice.down, lattice.across)
    ys = _edges(lattice.across, lattice.down)
    if len(xs) < 3 or len(ys) < 2 or len(xs) * len(ys) > _MOST_CELLS:
        return None
    owners = _owners(lattice, xs, ys)
    held: dict[Position, list[Run]] = defaultdict(list)
    outside: list[Run] = []
    for run in runs:
        at = (bisect_right(ys, run.y - 0.3 * run.size) - 1, bisect_right(xs, min(run.left + 2, run.right)) - 1)
        (held[owners[at]] if at in owners else outside).append(run)
    columns = sorted({column for _, column in held})
    if len(columns) < 2 or len(held) < len(set(owners.values())) / 5:
        return None  # A frame, or the grid of a chart.
    bands = [[owners[row, column] for column in columns] for row in sorted({row for row, _ in held})]
    return _block(bands, held, Block(xs[0], xs[-1], ys[0])), outside


def _edges(rules: Sequence[Rule], crossing: Sequence[Rule]) -> list[float]:
    """A table with open sides ends where the rules that cross it do."""
    ends = (min(rule.start for rule in crossing), max(rule.end for rule in crossing))
    edges: list[float] = []
    for at in sorted((*(rule.at for rule in rules), *ends)):
        if not edges or at - edges[-1] > _NARROWEST_CELL:
            edges.append(at)
    return edges


def _owners(lattice: Lattice, xs: Sequence[float], ys: Sequence[float]) -> dict[Position, Position]:
    """For each square of the lattice, the top left square of the cell that it is part of."""
    uprights = [[rule for rule in lattice.down if 0 <= rule.at - x <= _NARROWEST_CELL] for x in xs]
    owners: dict[Position, Position] = {}
    for row, (top, bottom) in enumerate(pairwise(ys)):
        overhead = [rule for rule in lattice.across if 0 <= rule.at - top <= _NARROWEST_CELL]
        for column, (left, right) in enumerate(pairwise(xs)):
            if column and not _is_drawn(uprights[column], (top + bottom) / 2):
                owners[row, column] = owners[row, column - 1]
            elif row and not _is_drawn(overhead, (left + right) / 2):
                owners[row, column] = owners[row - 1, column]
            else:
                owners[row, column] = (row, column)
    return owners


def _is_drawn(rules: Iterable[Rule], at: float) -> bool:
    return any(rule.start <= at <= rule.end for rule in rules)


def _block(bands: list[list[Position]], held: dict[Position, list[Run]], block: Block) -> Block:
    while len(bands) > 1 and len(set(bands[0])) == 1:
        block.above.append(text_of(held[bands.pop(0)[0]]))
    while len(bands) > 1 and len(set(bands[-1])) == 1:
        block.below[:0] = _notes(held[bands.pop()[0]])
    for band in bands:
        block.rows += _rows([held[owner] for owner in band])
    return block


def _notes(runs: Sequence[Run]) -> list[str]:
    notes: list[str] = []
    for line in lines_of(runs):
        if notes and not line.text.startswith("Note "):
            notes[-1] += f" {line.text}"
        else:
            notes.append(line.text)
    return notes


def _rows(cells: Sequence[Sequence[Run]]) -> Iterator[list[str]]:
    """One row, unless rows of numbers stand one below another with no rule between them."""
    stacks = [lines_of(runs) for runs in cells]
    numbers = [stack for stack in stacks if len(stack) > 1 and all(is_numeric(line.text) for line in stack)]
    tallest = max(numbers, key=len, default=[])
    is_stacked = len(tallest) > 2 or (len(numbers) > 1 and all(len(stack) == 2 for stack in stacks))
    if not is_stacked or sum(len(stack) >= len(tallest) for stack in stacks) < 2:
        yield [" ".join(line.text for line in stack) for stack in stacks]
        return
    tops = [line.y - 0.5 * line.size for line in tallest[1:]]
    for row in range(len(tallest)):
        yield [
            " ".join(
                line.text
                for line in stack
                if (len(stack) == 1 and not is_numeric(line.text)) or bisect_right(tops, line.y) == row
            )
            for stack in stacks
        ]
