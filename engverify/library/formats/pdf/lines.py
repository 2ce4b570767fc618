"""Runs that share a baseline, as lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engverify.library.formats.aligned import Piece
from engverify.library.formats.characters import tidy, with_set_fractions
from engverify.library.formats.pdf.shapes import Run

_COLUMN_GAP = 1.0
_SPACED_THOUSAND = re.compile(r"(?<=\d), (?=000\b)")
"""TeX puts a space after the comma of 2,000 in a formula."""
_TAG = re.compile(r"\((?:Eq\. ?)?[A-Z]?[\d.-]+[a-z]?\) ?")


@dataclass(slots=True)
class Line:
    runs: list[Run]
    pieces: list[Piece]
    text: str
    left: float
    right: float
    y: float
    size: float


def lines_of(runs: Iterable[Run]) -> list[Line]:
    """From the top down."""
    groups: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.y):
        if groups and run.y - groups[-1][0].y < 0.5 * max(run.size, groups[-1][0].size):
            groups[-1].append(run)
        else:
            groups.append([run])
    return [line for line in map(_line, _with_their_tags(groups)) if line.text]


def _with_their_tags(groups: list[list[Run]]) -> list[list[Run]]:
    """An equation's number is often set a little above or below it."""
    for position, (tag, *rest) in enumerate(list(groups)):
        if not rest and _TAG.fullmatch(tag.text):
            near = (group for group in groups[max(0, position - 1) : position + 2] if _is_equation_beside(group, tag))
            if equation := next(near, None):
                equation.append(groups[position].pop())
    return [group for group in groups if group]


def _is_equation_beside(group: Sequence[Run], tag: Run) -> bool:
    is_beside = all(run.right < tag.left and abs(run.y - tag.y) < 2 * tag.size for run in group)
    return is_beside and any("=" in run.text for run in group)


def text_of(runs: Iterable[Run]) -> str:
    return " ".join(line.text for line in lines_of(runs))


def _line(runs: list[Run]) -> Line:
    runs.sort(key=lambda run: run.left)
    main = max(runs, key=lambda run: len(run.text))
    pieces = _pieces(runs, main.size)
    text = " ".join(piece.text for piece in pieces).strip()
    return Line(runs, pieces, text, runs[0].left, pieces[-1].right, main.y, main.size)


def _pieces(runs: Sequence[Run], size: float) -> list[Piece]:
    pieces = [Piece(runs[0].left, runs[0].right, runs[0].text)]
    for run in runs[1:]:
        left, right, text = pieces[-1]
        if run.left - right > _COLUMN_GAP * size:
            pieces.append(Piece(run.left, run.right, run.text))
        elif not (text.endswith(run.text) and run.left < right - 0.8 * (run.right - run.left)):  # Bold by overprinting
            is_close = abs(run.left - right) < 0.12 * size and not (text[-1].isdigit() and run.text[0].isdigit())
            pieces[-1] = Piece(left, max(right, run.right), text + " " * (not is_close) + run.text)
    return [
        Piece(left, right, _SPACED_THOUSAND.sub(",", tidy(with_set_fractions(text)))) for left, right, text in pieces
    ]
