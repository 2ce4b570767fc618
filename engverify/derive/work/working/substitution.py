"""Symbols replaced by their values, which leaves a tree of numbers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import reduce

from engverify.derive.work.facts.entries import Entry, Operand, operand_for
from engverify.model.expressions import Binary, Expr, Group, Number, Symbol, Unit, rewrite, symbols, walk
from engverify.notation.names import split_product, symbol_key
from engverify.notation.readings import Policy, Reading
from engverify.notation.symbol_reading import as_symbols
from engverify.notation.units import UnitSystem

Lookup = Callable[[str], Entry | None]


@dataclass
class Substituted:
    tree: Expr
    operands: list[Operand] = field(default_factory=list)

    @property
    def free(self) -> list[str]:
        return list(dict.fromkeys(symbol.name for symbol in symbols(self.tree) if not is_constant(symbol, self.tree)))


@dataclass(frozen=True, slots=True)
class _Known:
    lookup: Lookup

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and self.lookup(key) is not None


def is_constant(symbol: Symbol, tree: Expr) -> bool:
    if symbol.name == "e":
        return any(isinstance(node, Binary) and node.operator == "^" and node.left is symbol for node in walk(tree))
    return symbol.name == "π"


def with_products_split(tree: Expr, split: Callable[[str], tuple[str, ...] | None]) -> Expr:
    """`wL²` as w·L²: a power binds to the last symbol only."""

    def product(parts: list[Expr]) -> Expr:
        return reduce(lambda left, right: Binary((left.span[0], right.span[1]), " ", left, right), parts)

    def parts_of(symbol: Symbol) -> list[Expr]:
        return [Symbol(symbol.span, name) for name in split(symbol.name) or (symbol.name,)]

    def change(node: Expr) -> Expr | None:
        match node:
            case Binary(span, "^", Symbol() as base, exponent) if len(parts := parts_of(base)) > 1:
                return product([*parts[:-1], Binary(span, "^", parts[-1], rewrite(exponent, change))])
            case Symbol() if len(parts := parts_of(node)) > 1:
                return product(parts)
        return None

    return rewrite(tree, change)


def substitute(tree: Expr, lookup: Lookup, units: UnitSystem, reading: Reading) -> Substituted:
    operands: list[Operand] = []
    has_symbols = any(symbol.name != "π" for symbol in symbols(tree))

    def split(name: str) -> tuple[str, ...] | None:
        return None if lookup(name) else split_product(name, _Known(lookup))

    def change(node: Expr) -> Expr | None:
        match node:
            case Symbol(_, "pi" | "Pi" | "PI") if not lookup(node.name):
                return Symbol(node.span, "π")
            case Symbol() if entry := lookup(node.name):
                operands.append(_as_operand(entry, node))
                return operands[-1].node
            case Binary(span, "*" | "/", Group() | Number() as left, Symbol() as right) if _is_unit(
                right, left, lookup, units
            ):
                return Binary(
                    span,
                    node.operator,
                    rewrite(left, change),
                    Number(right.span, 1.0, 0.0, Unit(right.name, ((right.name, 1),))),
                )
            case Number(unit=Unit() as unit) if all(lookup(spelling) for spelling, _ in unit.factors[:1]):
                return collision(node, unit)
        return None

    def collision(number: Number, unit: Unit) -> Expr | None:
        if not all(lookup(spelling) or units.knows(spelling) for spelling, _ in unit.factors):
            return None
        prefers_symbol = (
            number.glued
            and number is not tree
            and (has_symbols or len(unit.text) == 1)
            and all(lookup(s) for s, _ in unit.factors)
        )
        options = ("a symbol", "a unit") if prefers_symbol else ("a unit", "a symbol")
        if options[reading.choose(f"{unit.text} after a number", Policy.SENSE, options)] == "a unit":
            return None
        return rewrite(as_symbols(number), lambda part: change(part) or _leftover_unit(part))

    return Substituted(rewrite(with_products_split(tree, split), change), operands)


def _leftover_unit(node: Expr) -> Expr | None:
    return Number(node.span, 1.0, 0.0, Unit(node.name, ((node.name, 1),))) if isinstance(node, Symbol) else None


def _is_unit(symbol: Symbol, left: Expr, lookup: Lookup, units: UnitSystem) -> bool:
    """Python's `(3 + 4)*kN`. A single letter is more likely a symbol that nobody defined."""
    return isinstance(left, Group) and len(symbol.name) > 1 and units.knows(symbol.name) and not lookup(symbol.name)


def _as_operand(entry: Entry, symbol: Symbol) -> Operand:
    operand = operand_for(entry, symbol.span)
    return replace(operand, node=as_difference(operand.node)) if is_difference(symbol_key(symbol.name)) else operand


def is_difference(symbol: str) -> bool:
    return (
        symbol.startswith(("Δ", "δ"))
        or symbol in ("dT", "DT", "dt", "LMTD")
        or symbol.endswith(("rise", "diff", "drop"))
    )


def as_difference(number: Number) -> Number:
    if number.unit is None or number.unit.factors not in ((("°C", 1),), (("°F", 1),)):
        return number
    return replace(number, unit=Unit(number.unit.text, (("Δ" + number.unit.factors[0][0], 1),)))


def is_in_words(tree: Expr) -> bool:
    """Some quantity in it is named by words, as in `allowable / limit stress`."""
    names = (symbol.name for symbol in symbols(tree))
    return any(" " in name or (name.isalpha() and name[1:].islower() and len(symbol_key(name)) > 3) for name in names)
