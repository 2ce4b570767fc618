"""Tells a product from a quantity in a formula: the L of `1.2D + 1.6L` is not litres."""

from __future__ import annotations

from dataclasses import replace

from engverify.model.expressions import Binary, Chain, Expr, Number, Unit, WithUnit, numbers, rewrite, symbols, walk
from engverify.notation.symbol_reading import as_symbols
from engverify.notation.unit_text import Vocabulary


def with_formula_symbols(chain: Chain, vocabulary: Vocabulary) -> Chain:
    return replace(chain, links=tuple(_with_symbols(link, vocabulary) for link in chain.links))


def _with_symbols(link: Expr, vocabulary: Vocabulary) -> Expr:
    is_formula = any(symbol.name != "π" for symbol in symbols(link)) or sum(n.glued for n in numbers(link)) > 1
    products = [node for node in walk(link) if isinstance(node, Binary) and node.operator in "*/ "]

    def is_product(number: Number, unit: Unit) -> bool:
        spellings = [spelling for spelling, _ in unit.factors]
        unknown = [spelling for spelling in spellings if spelling not in vocabulary.symbols]
        if not is_formula:
            return not unknown and number.glued
        is_factor = any(number is product.left or number is product.right for product in products)
        multiplies = number.glued or spellings == ["g"] or is_factor
        return (multiplies and all(map(_is_letter, unknown))) or (not unknown and len(spellings) == 1)

    def change(node: Expr) -> Expr | None:
        if isinstance(node, WithUnit) and is_formula and _starts_with_letter(node.unit):
            return rewrite(as_symbols(node), change)
        if isinstance(node, Number) and node.unit and is_product(node, node.unit):
            return as_symbols(node)
        return None

    return rewrite(link, change)


def _is_letter(spelling: str) -> bool:
    return len(spelling) == 1 and spelling.isalpha()


def _starts_with_letter(unit: Unit) -> bool:
    return len(unit.factors[0][0]) == 1 and unit.text[0].isalpha()
