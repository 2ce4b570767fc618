"""Reading order: down each column of a page in turn."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from engverify.library.formats.pdf.lines import lines_of
from engverify.library.formats.pdf.shapes import Block, Run

_FEWEST_LINES = 4
_FEWEST_CHARACTERS = 22
_NARROWEST_COLUMN = 110

Item = Run | Block


def regions(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Parts of the page in the order that they are read. Each is read from the top down."""
    for gutter in _gutters(items):
        bands = _bands(items, gutter)
        if not any(_is_two_columns(band, gutter) for band in bands):
            continue
        single: list[Item] = []
        for band in bands:
            if _is_two_columns(band, gutter):
                yield single
                single = []
                yield [item for item in band if item.left < gutter]
                yield from regions([item for item in band if item.left >= gutter])
            else:
                single += band
        yield single
        return
    yield items


def _gutters(items: Sequence[Item]) -> list[float]:
    """Just left of each place, well into the page, where several lines start."""
    margin = min((item.left for item in items), default=0.0)
    starts = Counter(round(item.left / 3) * 3 for item in items if item.left > margin + _NARROWEST_COLUMN)
    return sorted(start - 4.0 for start, count in starts.most_common(6) if count >= _FEWEST_LINES - 1)


def _bands(items: Sequence[Item], gutter: float) -> list[list[Item]]:
    """Whatever crosses the gutter, such as a title or a wide table, is a band of its own."""
    bands: list[list[Item]] = [[]]
    for item in sorted(items, key=lambda item: item.y):
        if item.left < gutter < item.right:
            bands += [[item], []]
        else:
            bands[-1].append(item)
    return bands


def _is_two_columns(band: Sequence[Item], gutter: float) -> bool:
    if len(band) < 2 * _FEWEST_LINES:
        return False
    runs = [item for item in band if isinstance(item, Run)]
    return _is_prose([r for r in runs if r.left < gutter]) and _is_prose([r for r in runs if r.left >= gutter])


def _is_prose(runs: Sequence[Run]) -> bool:
    """Mostly full lines of words, which the cells of a table are not."""
    lines = lines_of(runs)
    long = [line for line in lines if any(len(piece.text) >= _FEWEST_CHARACTERS for piece in line.pieces)]
    wrapped = sum(line.text[0].islower() for line in long)
    return len(long) >= max(_FEWEST_LINES, 0.4 * len(lines)) and wrapped >= 2
