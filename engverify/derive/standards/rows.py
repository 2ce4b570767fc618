"""Which rows of a pack's table may apply to a figure. Where the work does not settle it, all of them may."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from engverify.derive.standards.binding import Reading
from engverify.derive.standards.sheet import Figure, Line, Part, Product
from engverify.model.pins import Pin
from engverify.packs.schema import Row, Values

_WIDE_SCOPES = 3
_CONVERTED = 0.02
"""Grades in other units are rounded: 60 ksi is 420 MPa."""


@dataclass(frozen=True, slots=True)
class Expected:
    spans: tuple[tuple[float, float], ...]
    """Each allowed value, as a range."""
    cases: tuple[str, ...]
    pins: tuple[Pin, ...]

    @property
    def least(self) -> float:
        return min(low for low, _ in self.spans)

    @property
    def most(self) -> float:
        return max(high for _, high in self.spans)

    def admits(self, value: float, table: Values, *, converted: bool = False, step: float = 0.0) -> bool:
        slack = max(abs(value) * max(table.tolerance, _CONVERTED * converted), min(step / 2, abs(value) * _CONVERTED))
        if table.bound == "at most":
            return value <= self.most + slack
        if table.bound == "at least":
            return value >= self.least - slack
        return any(low - slack <= value <= high + slack for low, high in self.spans)


def near_scopes(figure: Figure) -> list[str]:
    origin = figure.restates or figure
    return [figure.label, origin.label, f"{figure.line.text} . {origin.line.text}"]


def use_scopes(result: Figure, product: Product, factor: Figure) -> list[str]:
    """What a calculation is about, from its own operands outwards."""
    beside = [figure for operand in product.operands if factor not in operand.figures for figure in operand.figures[:1]]
    symbols = " ".join(operand.symbol for operand in product.operands if factor not in operand.figures)
    own = f"{symbols} . {' '.join(symbol for figure in beside for symbol in figure.symbols)}"
    behind = [figure for figure in beside if figure.sums]
    formulas = (" ".join(each.symbol for term in figure.products for each in term.operands) for figure in behind)
    return [f"{result.label} . {own}", " . ".join([*(each.label for each in behind), *formulas]), result.line.text]


def wide_scopes(reading: Reading, line: Line) -> list[str]:
    parts = ((Part.WORK, Part.QUESTION), (Part.EVIDENCE,))
    return [line.around, *(" . ".join(each.text for each in reading.facts if each.part in part) for part in parts)]


def expected(
    reading: Reading, table: Values, scopes: Sequence[str], line: Line, reach: int | None = None
) -> Expected | None:
    """A row's first condition must be met within `reach` scopes. Of rival rows, the one met nearest applies."""
    unlisted = Row(when=(table.others,), value=0)
    rows = [*(row for row in table.rows if not reading.is_excused(row)), *[unlisted] * bool(table.others)]
    rows = _nearest(reading, rows, scopes, reach)
    if unlisted in rows:
        return None
    rows = [row for row in rows if _may_hold(reading, row, table, line)]
    columns = _nearest_columns(reading, table, scopes)
    spans = [_spans(reading, row, line, columns) for row in rows]
    if not rows or not all(spans):
        return None
    pins = [pin for row in rows for amount in (row.where, *row.amounts) for pin in reading.pins_of(amount, line)]
    said = (reading.line_saying(listed, reading.facts) for row in rows[:2] for listed in row.when)
    cases = (row.case or _case(reading, row, scopes) for row in rows)
    return Expected(
        tuple(dict.fromkeys(span for each in spans for span in each)),
        tuple(dict.fromkeys(filter(None, cases))),
        (*pins, *(each.at for each in said if each)),
    )


def _nearest(reading: Reading, rows: list[Row], scopes: Sequence[str], reach: int | None) -> list[Row]:
    distance: dict[str, int | None] = {}
    for slot in range(max((len(row.when) for row in rows), default=0)):
        distance |= _distances(reading, {row.when[slot] for row in rows if slot < len(row.when)}, scopes)
    met = [row for row in rows if row.when and all(distance[listed] is not None for listed in row.when)]
    met = [row for row in met if reach is None or (distance[row.when[0]] or 0) < reach]
    for slot in range(max((len(row.when) for row in met), default=0)):
        nearest = min((distance[row.when[slot]] or 0 for row in met if slot < len(row.when)), default=0)
        met = [row for row in met if slot >= len(row.when) or distance[row.when[slot]] == nearest]
    # A row that adds a condition to another's is an exception to it.
    met = [row for row in met if not any(set(row.when) < set(other.when) for other in met)]
    return met or [row for row in rows if not row.when and reach is None]


def _distances(reading: Reading, lists: set[str], scopes: Sequence[str]) -> dict[str, int | None]:
    """The first scope that has each list's words. The "shear" of a rival's "block shear" does not count."""
    found: dict[str, int | None] = dict.fromkeys(lists)
    for index, text in reversed(list(enumerate(scopes))):
        spans = [(listed, span) for listed in lists for span in reading.spans(listed, text)]
        for listed, (start, end) in spans:
            if not any(other != listed and a <= start and end <= b and b - a > end - start for other, (a, b) in spans):
                found[listed] = index
    return found


def _nearest_columns(reading: Reading, table: Values, scopes: Sequence[str]) -> list[int]:
    """The lines around a figure say little of its column, so beyond its own line every column named may apply."""
    distance = _distances(reading, set(table.columns), [*scopes[:-_WIDE_SCOPES], " . ".join(scopes[-_WIDE_SCOPES:])])
    nearest = min((each for each in distance.values() if each is not None), default=None)
    return [index for index, listed in enumerate(table.columns) if distance[listed] == nearest]


def _may_hold(reading: Reading, row: Row, table: Values, line: Line) -> bool:
    outcomes = reading.values(row.where, line) if row.where else [1.0]
    return any(outcomes) if outcomes else table.bound == "exactly" or len(table.rows) > 1


def _spans(reading: Reading, row: Row, line: Line, columns: list[int]) -> list[tuple[float, float]]:
    amounts = [row.amounts[index] for index in columns] or row.amounts
    values = [value for amount in amounts for value in reading.values(amount, line)]
    if row.up_to is None:
        return [(value, value) for value in values]
    tops = reading.values(row.up_to, line)
    return [(min(values), max(tops))] if values and tops else []


def _case(reading: Reading, row: Row, scopes: Sequence[str]) -> str:
    """The work's own words for it."""
    words = (next(filter(None, map(reading.phrases(listed).found_in, scopes)), "") for listed in row.when)
    return ", ".join(words)
