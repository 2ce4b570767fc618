"""Symbols replaced by their values, which leaves a tree of numbers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import reduce

from engverify.derive.work.facts.entries import Entry, Operand, operand_for
from engverify.model.expressions import Binary, Call, Expr, Group, Number, Symbol, Unit, rewrite, symbols, walk
from engverify.notation.names import split_product, symbol_key
from engverify.notation.readings import Policy, Reading
from engverify.notation.symbol_reading import as_symbols
from engverify.notation.units import UnitSystem
from engverify.reading.words import word_lists

Lookup = Callable[[str], Entry | None]

UNIT_OR_SYMBOL = "after a number"
"""Ends the question that a reading answers for `1.6L`."""
LONGEST_SYMBOL = 3
_UNIT, _SYMBOL = "a unit", "a symbol"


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
    def split(name: str) -> tuple[str, ...] | None:
        return None if lookup(name) else split_product(name, _Known(lookup))

    substitution = _Substitution(tree, lookup, units, reading)
    return Substituted(rewrite(with_products_split(tree, split), substitution.change), substitution.operands)


@dataclass
class _Substitution:
    tree: Expr
    lookup: Lookup
    units: UnitSystem
    reading: Reading
    operands: list[Operand] = field(default_factory=list)

    def change(self, node: Expr) -> Expr | None:
        match node:
            case Symbol() if entry := self.lookup(node.name):
                self.operands.append(_as_operand(entry, node))
                return self.operands[-1].node
            case Symbol() if node.name in word_lists("working")["pi"]["spellings"]:
                return Symbol(node.span, "π")
            case Binary(_, "*" | "/", Group() | Call() as left, Symbol() as right) if self._is_unit(right):
                return replace(node, left=rewrite(left, self.change), right=_one_of_unit(right))
            case Number(unit=Unit() as unit) if self._is_read_as_symbols(node, unit):
                return rewrite(as_symbols(node), self._value_or_unit)
        return None

    def _is_unit(self, symbol: Symbol) -> bool:
        """Python's `(3 + 4)*kN`. A single letter is more likely a symbol that nobody defined."""
        return len(symbol.name) > 1 and self.units.knows(symbol.name) and not self.lookup(symbol.name)

    def _is_read_as_symbols(self, number: Number, unit: Unit) -> bool:
        """Where L has a value, `1.6L` is a product or so many litres."""
        spellings = [spelling for spelling, _ in unit.factors]
        if not any(map(self.lookup, spellings)):
            return False
        if not all(self.lookup(spelling) or self.units.knows(spelling) for spelling in spellings):
            return False
        prefers_symbol = all(map(self.lookup, spellings)) and self._is_written_as_a_product(number, unit)
        options = (_SYMBOL, _UNIT) if prefers_symbol else (_UNIT, _SYMBOL)
        return options[self.reading.choose(f"{unit.text} {UNIT_OR_SYMBOL}", Policy.SENSE, options)] == _SYMBOL

    def _is_written_as_a_product(self, number: Number, unit: Unit) -> bool:
        has_symbols = any(symbol.name != "π" for symbol in symbols(self.tree))
        return number.glued and number is not self.tree and (has_symbols or len(unit.text) == 1)

    def _value_or_unit(self, node: Expr) -> Expr | None:
        return self.change(node) or (_one_of_unit(node) if isinstance(node, Symbol) else None)


def _one_of_unit(symbol: Symbol) -> Number:
    return Number(symbol.span, 1.0, 0.0, Unit(symbol.name, ((symbol.name, 1),)))


def _as_operand(entry: Entry, symbol: Symbol) -> Operand:
    operand = operand_for(entry, symbol.span)
    return replace(operand, node=as_difference(operand.node)) if is_difference(symbol_key(symbol.name)) else operand


def is_difference(symbol: str) -> bool:
    names = word_lists("working")["differences"]
    is_marked = symbol.startswith(tuple(names["prefixes"])) or symbol.endswith(tuple(names["suffixes"]))
    return is_marked or symbol in names["symbols"]


def as_difference(number: Number) -> Number:
    if number.unit is None or number.unit.factors not in ((("°C", 1),), (("°F", 1),)):
        return number
    return replace(number, unit=Unit(number.unit.text, (("Δ" + number.unit.factors[0][0], 1),)))


def is_in_words(tree: Expr) -> bool:
    """Some quantity in it is named by words, as in `allowable / limit stress`."""
    return any(_is_a_word(symbol.name) for symbol in symbols(tree))


def _is_a_word(name: str) -> bool:
    return " " in name or (name.isalpha() and name[1:].islower() and len(symbol_key(name)) > LONGEST_SYMBOL)
