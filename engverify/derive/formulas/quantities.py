"""A calculation as the book sees it, whether it came from prose or from code."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from engverify.book.expressions import NOWHERE
from engverify.derive.formulas.setting import Setting
from engverify.model.expressions import Expr, Symbol, Unit, walk
from engverify.model.pins import Pin
from engverify.model.statements import Terms
from engverify.notation.dimensions import ANGLE, CYCLE, TIME, TURN, Dimension
from engverify.reading.statements.cues import terms_of


@dataclass(eq=False)
class Quantity:
    label: str
    at: Pin
    value: float = math.nan
    """As it enters the arithmetic."""
    symbol: str = ""
    terms: Terms = frozenset()
    afterwords: Terms = frozenset()
    """What follows it in its clause, which may tell it from others of its kind."""
    dim: Dimension | None = None
    scale: float | None = None
    """The size in SI units of one of `value`."""
    offset: float = 0.0
    unit: Unit | None = None
    """What `shown_value` is in."""
    shown_value: float = math.nan
    is_number: bool = False
    """It is written as a bare number, so it may be a coefficient."""
    definition: Expr | None = None
    """How it was computed."""
    is_part: bool = False
    """A sum inside an expression, which has no name of its own."""
    origin: object = None
    """The same for each appearance of one value."""

    @property
    def si(self) -> float:
        return self.value * (self.scale or 1.0) + self.offset


@dataclass(frozen=True, slots=True)
class Leaf(Symbol):
    quantity: Quantity


def leaf(quantity: Quantity) -> Leaf:
    return Leaf(NOWHERE, quantity.label, quantity)


def quantities_in(tree: Expr) -> list[Quantity]:
    return list(dict.fromkeys(node.quantity for node in walk(tree) if isinstance(node, Leaf)))


def lineage(quantity: Quantity) -> Iterator[Quantity]:
    """Itself, and everything that it was computed from."""
    seen, pending = {quantity}, [quantity]
    while pending:
        yield (current := pending.pop())
        new = [each for each in quantities_in(current.definition) if each not in seen] if current.definition else []
        seen.update(new)
        pending += new


def turns(dim: Dimension) -> float:
    """What takes a count of turns to radians."""
    return float(math.tau ** dim[TURN])


def terms_of_unit(dim: Dimension | None) -> Terms:
    """Hertz and radians a second have one dimension, so their names stand as words."""
    if dim is None or dim[TIME] != -1 or any(dim[:TIME]):
        return frozenset()
    return terms_of("hertz" if dim[CYCLE] else "radian" if dim[ANGLE] else "")


@dataclass(frozen=True, eq=False)
class Calculation:
    result: Quantity
    tree: Expr | None
    """None for a value that is only stated."""
    setting: Setting
    at: Pin
    is_code: bool = False
    evidence: tuple[Pin, ...] = ()
    is_faulted: bool = False
    """Another check has shown its own step to be wrong."""
    statement: str = ""
    """As the check on arithmetic words it, where that check holds."""
    is_chosen: bool = False
    """The text gives several formulas for it, so the cases that it describes are not all this one."""
    is_answer: bool = False
    """The conclusion states it as its own."""
    is_guessed: bool = False
    """The tree is ours, for a result that shows no working."""
    is_swept: bool = False
    """One turn of a loop, which may run past any range on purpose."""


@dataclass
class Sheet:
    """All that one review calculates and states."""

    calculations: list[Calculation] = field(default_factory=list)
    known: list[Quantity] = field(default_factory=list)
    meetings: list[frozenset[object]] = field(default_factory=list)
    """The origins of all that goes into each comparison."""
    choices: list[frozenset[object]] = field(default_factory=list)
    """The origins of the values that each `min`, `max` or `where` chooses between."""
