"""One page as lines, tables and pictures in reading order."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engverify.library.formats.aligned import Piece, aligned_tables
from engverify.library.formats.pdf.columns import Item, regions
from engverify.library.formats.pdf.fractions import with_fractions
from engverify.library.formats.pdf.lines import Line, lines_of
from engverify.library.formats.pdf.ruled import lattices, ruled_table
from engverify.library.formats.pdf.runs import with_scripts
from engverify.library.formats.pdf.shapes import Block, Page, Run

_WIDEST_ROW_GAP = 3.2
_MISREAD_POUND = re.compile(r"\b[Ii]b(?=[fs]?\b)")


@dataclass(frozen=True, slots=True)
class Column:
    parts: list[Line | Block]
    right: float


def read_layout(page: Page) -> list[Column]:
    runs, blocks = page.runs, list[Block]()
    bars = set(page.drawings.across)
    found = lattices(page.drawings)
    bars.difference_update(*(lattice.across for lattice in found))
    if not page.is_scan:  # The sizes and baselines of recognised text are too rough to show a power.
        runs = with_scripts(runs)
        if bars:
            runs = with_scripts(with_fractions(runs, sorted(bars)))
        blocks += [Block(image.left, image.right, image.top) for image in page.drawings.images]
    else:
        for run in runs:
            run.text = _MISREAD_POUND.sub("lb", run.text)
    for lattice in found:
        if table := ruled_table(lattice, runs):
            blocks.append(table[0])
            runs = table[1]
    items: list[Item] = [*(run for run in runs if not run.turned), *blocks]
    return [_column(region) for region in regions(items) if region]


def _column(items: Sequence[Item]) -> Column:
    lines = lines_of(item for item in items if isinstance(item, Run))
    parts: list[Line | Block] = [*lines, *(item for item in items if isinstance(item, Block))]
    parts.sort(key=lambda part: part.y)
    return Column(list(_with_aligned_tables(parts)), max((line.right for line in lines), default=0.0))


def _with_aligned_tables(parts: Sequence[Line | Block]) -> Iterator[Line | Block]:
    spaced: list[Line | Block | None] = []
    for above, part in zip((None, *parts), parts, strict=False):
        is_far = isinstance(part, Line) and above and part.y - above.y > _WIDEST_ROW_GAP * part.size
        spaced += [None, part] if is_far else [part]
    pieces: list[Sequence[Piece]] = [part.pieces if isinstance(part, Line) else () for part in spaced]
    for table in aligned_tables(pieces):
        rows = [*([table.head] if table.head else []), *(cells for _, cells in table.rows)]
        spaced[table.lines.start : table.lines.stop] = [None] * len(table.lines)
        spaced[table.lines.start] = Block(0, 0, 0, rows, has_head=bool(table.head))
    return (part for part in spaced if part)
