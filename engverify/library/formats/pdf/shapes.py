"""What stands on a page. Lengths are in points, with x along the text and y down the page."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

BROKEN = "\ufffe"
"""PDFium's sign for a hyphen at the end of a line."""


@dataclass(slots=True)
class Run:
    """Text on one baseline with no wide gap in it."""

    text: str
    left: float
    right: float
    y: float
    size: float
    turned: bool = False
    """It does not run the way that the rest of the page does."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Rule(NamedTuple):
    """A drawn line: at y from x to x, or at x from y to y."""

    at: float
    start: float
    end: float


class Frame(NamedTuple):
    """The direction of a page's text, as a cosine and a sine."""

    cos: int
    sin: int

    def point(self, x: float, y: float) -> tuple[float, float]:
        return x * self.cos + y * self.sin, x * self.sin - y * self.cos

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x0, y0), (x1, y1) = self.point(left, bottom), self.point(right, top)
        return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


@dataclass(slots=True)
class Drawings:
    across: list[Rule] = field(default_factory=list)
    down: list[Rule] = field(default_factory=list)
    images: list[Box] = field(default_factory=list)


@dataclass(slots=True)
class Page:
    number: int
    printed: str
    box: Box
    runs: list[Run]
    drawings: Drawings

    @property
    def is_scan(self) -> bool:
        """Images cover most of it."""
        covered = sum((image.right - image.left) * (image.bottom - image.top) for image in self.drawings.images)
        return covered > 0.7 * (self.box.right - self.box.left) * (self.box.bottom - self.box.top)


@dataclass(slots=True)
class Block:
    """A table, or a picture if it has no rows."""

    left: float
    right: float
    y: float
    rows: list[list[str]] = field(default_factory=list)
    has_head: bool | None = None
    """None where the layout does not show it."""
    above: list[str] = field(default_factory=list)
    below: list[str] = field(default_factory=list)
    """A title and notes that are ruled in with the table."""
