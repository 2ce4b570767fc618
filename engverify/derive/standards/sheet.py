"""A case, a claim or a notebook in the one form that packs are set against: lines, and the figures on them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Generic, TypeVar

from engverify.model.expressions import Unit
from engverify.model.pins import Pin
from engverify.notation.rendering import quantity
from engverify.notation.units import UnitSystem
from engverify.packs.phrases import spelled

_NAME_BEFORE, _NAME_AFTER = 7, 4
_DEEPEST = 24
_MOST_OPERANDS = 60
_FIGURES_SHOWN = 4
Tree = TypeVar("Tree")


class Part(Enum):
    QUESTION = auto()
    EVIDENCE = auto()
    WORK = auto()


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    at: Pin
    part: Part
    around: str = ""
    """The text that introduces it: the lines before it, or the heading of its cell."""
    source: str = ""
    """For evidence: the document that it is quoted from."""
    is_opened: bool = False
    asks: bool = False


@dataclass(eq=False)
class Figure:
    value: float
    unit: Unit | None
    line: Line
    at: Pin
    symbols: tuple[str, ...] = ()
    before: str = ""
    after: str = ""
    notation: str = ""
    """Its formula and working, as written."""
    step: float = 0.0
    sums: tuple[Sum, ...] = ()
    """Each way in which it is worked out."""
    is_condition: bool = False
    """A bound, a threshold or one of a list of options, and so no value of the design."""
    omits_unit: bool = False
    """It is written where units are often left out: in code, or in a size such as 200 × 50."""
    is_taken: bool = True
    """False for evidence that the work makes no visible use of."""
    is_guessed: bool = False
    """Its working is not shown, and a search found one that fits."""
    restates: Figure | None = None

    @cached_property
    def label(self) -> str:
        return spelled(" ".join([self.before, self.notation or " ".join(self.symbols), self.after]))

    @cached_property
    def name(self) -> str:
        """The words next to it, without its working."""
        return " ".join([*self.before.split()[-_NAME_BEFORE:], *self.symbols, *self.after.split()[:_NAME_AFTER]])

    @cached_property
    def products(self) -> list[Product]:
        return [product for each in self.sums for product in products_in(each)]

    @cached_property
    def inputs(self) -> list[Figure]:
        found = (figure for product in self.products for operand in product.operands for figure in operand.figures)
        return list(dict.fromkeys([*found, *filter(None, [self.restates])]))

    def lineage(self) -> list[Figure]:
        found = {self: None}
        pending = [self]
        while pending:
            new = [figure for figure in pending.pop().inputs if figure not in found]
            found |= dict.fromkeys(new)
            pending += new
        return list(found)

    def shown(self, value: float | None = None) -> str:
        return quantity(self.value if value is None else value, self.unit, _FIGURES_SHOWN)


@dataclass(frozen=True, eq=False)
class Operand:
    value: float | None = None
    figures: tuple[Figure, ...] = ()
    """What it may be: a number in working is every earlier figure of that value."""
    symbol: str = ""
    literal: Figure | None = None
    """Itself, where it is written as a number."""
    inner: tuple[Sum, ...] = ()
    """A bracket, or a function's arguments."""
    divides: bool = False


@dataclass(frozen=True, eq=False)
class Product:
    sign: int
    operands: tuple[Operand, ...]


Sum = tuple[Product, ...]


def products_in(terms: Sum) -> Iterator[Product]:
    return (product for each in sums_in(terms) for product in each)


def sums_in(terms: Sum) -> Iterator[Sum]:
    yield terms
    for product in terms:
        for inner in (inner for operand in product.operands for inner in operand.inner):
            yield from sums_in(inner)


@dataclass(frozen=True)
class Flattener(Generic[Tree]):
    """Turns any tree of arithmetic into sums of products."""

    split: Callable[[Tree], tuple[str, Sequence[Tree]]]
    """A node's operator (+ - * / neg, or any other word) and its arguments; none for a leaf."""
    leaf: Callable[[Tree, bool], Operand]

    def terms(self, node: Tree, sign: int = 1, depth: int = 0) -> Sum:
        operator, parts = self.split(node)
        if operator in ("+", "-", "neg") and depth < _MOST_OPERANDS:
            signs = {"+": (1, 1), "-": (1, -1), "neg": (-1,)}[operator]
            return tuple(
                t for part, own in zip(parts, signs, strict=False) for t in self.terms(part, sign * own, depth + 1)
            )
        return (Product(sign, tuple(self._operands(node, False, depth))),)

    def _operands(self, node: Tree, divides: bool, depth: int) -> Iterator[Operand]:
        operator, parts = self.split(node)
        if not parts:
            yield self.leaf(node, divides)
        elif depth >= _DEEPEST:
            yield Operand()
        elif operator in ("*", "/"):
            for index, part in enumerate(parts):
                yield from self._operands(part, divides != (operator == "/" and index > 0), depth + 1)
        else:
            inner = [node] if operator in ("+", "-", "neg") else parts
            yield Operand(inner=tuple(self.terms(part, 1, depth + 1) for part in inner), divides=divides)


@dataclass(frozen=True, eq=False)
class Decision:
    line: Line
    words: str
    """The verdict's own clause."""
    favourable: bool


@dataclass(eq=False)
class Sheet:
    units: UnitSystem
    is_code: bool = False
    lines: list[Line] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    trials: list[tuple[Figure, Figure]] = field(default_factory=list)
    """Each demand, and the capacity that it is set against."""

    def lines_of(self, *parts: Part) -> list[Line]:
        return [line for line in self.lines if line.part in parts]

    @cached_property
    def worked(self) -> list[Figure]:
        return [figure for figure in self.figures if figure.line.part is Part.WORK]

    @cached_property
    def uses(self) -> dict[Figure, list[tuple[Figure, Product]]]:
        """The results that each figure goes into."""
        found: dict[Figure, list[tuple[Figure, Product]]] = {}
        for result in self.worked:
            for product in result.products:
                for operand in product.operands:
                    for figure in (*operand.figures, *filter(None, [operand.literal])):
                        found.setdefault(figure, []).append((result, product))
        return found

    @property
    def rejects(self) -> bool:
        """Its last word is that the design fails."""
        return bool(self.decisions) and not self.decisions[-1].favourable

    @cached_property
    def numbers(self) -> list[float]:
        """Every number that the work states or computes with."""
        operands = (operand for figure in self.worked for product in figure.products for operand in product.operands)
        stated = [figure.value for figure in self.figures if figure.line.part is not Part.QUESTION and figure.is_taken]
        return [*stated, *(operand.value for operand in operands if operand.value is not None)]
