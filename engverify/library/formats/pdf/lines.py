"""Runs that share a baseline, as lines."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engverify.library.formats.aligned import Piece
from engverify.library.formats.characters import tidy
from engverify.library.formats.pdf.shapes import Run

_COLUMN_GAP = 1.0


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
    return [line for line in map(_line, groups) if line.text]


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
    return [Piece(left, right, tidy(text)) for left, right, text in pieces]
