"""Tells a product from a quantity in a formula: the L of `1.2D + 1.6L` is not litres."""

from __future__ import annotations

import re
from dataclasses import replace

from engverify.model.expressions import (
    Binary,
    Chain,
    Expr,
    Number,
    Unit,
    WithUnit,
    numbers,
    rewrite,
    symbols,
    ungrouped,
    walk,
)
from engverify.notation.constants import is_structural
from engverify.notation.symbol_reading import as_symbols
from engverify.notation.unit_text import Vocabulary
from engverify.reading.statements.grammar import either, listed

_EXPLAINED = re.compile(
    rf"\b{either('introduces_symbol')} ([B-Z]) {either('follows_introduced_symbol')} "
    r"|[a-z] ([B-Z]) (?:[a-z]{4,},|in )"
)
"""The H of "and H in metres", and the L of "of length L metres,"."""


def with_formula_symbols(chain: Chain, prose: str, vocabulary: Vocabulary) -> Chain:
    """`prose` is the rest of the sentence, which may say what a letter stands for."""
    explained = frozenset(match[1] or match[2] for match in _EXPLAINED.finditer(prose))
    return replace(chain, links=tuple(_with_symbols(link, explained, vocabulary) for link in chain.links))


def _with_symbols(link: Expr, explained: frozenset[str], vocabulary: Vocabulary) -> Expr:
    is_formula = any(symbol.name != "π" for symbol in symbols(link)) or sum(n.glued for n in numbers(link)) > 1
    products = [node for node in walk(link) if isinstance(node, Binary) and node.operator in "*/ "]

    def is_product(number: Number, unit: Unit) -> bool:
        spellings = [spelling for spelling, _ in unit.factors]
        if explained.issuperset(spellings) and (is_formula or unit.factors[0][1] != 1):
            return True
        if explained.intersection(spellings) and len(spellings) > 1 and all(map(_is_letter, spellings)):
            return True  # `0.161 V/A`, where V is the volume.
        letters = listed("letters_before_units") if number.glued else ()
        unknown = [each for each in spellings if each not in vocabulary.symbols and each not in letters]
        if not is_formula:
            return number.glued and (not unknown or _is_no_usual_rate(number, spellings))
        is_factor = any(number is ungrouped(side) for product in products for side in (product.left, product.right))
        multiplies = number.glued or spellings == ["g"] or is_factor
        return (multiplies and all(map(_is_letter, unknown))) or (not unknown and len(spellings) == 1)

    def change(node: Expr) -> Expr | None:
        if isinstance(node, WithUnit) and is_formula and _starts_with_letter(node.unit):
            return rewrite(as_symbols(node), change)
        if isinstance(node, Number) and node.unit and is_product(node, node.unit):
            return as_symbols(node)
        return None

    return rewrite(link, change)


def _is_no_usual_rate(number: Number, spellings: list[str]) -> bool:
    """`2T/d` is twice a torque over a diameter, and not two teslas a day."""
    is_a_quotient = len(spellings) == 2 and all(map(_is_letter, spellings)) and is_structural(number.value)
    return is_a_quotient and spellings[0].isupper() and spellings[1] not in listed("usual_divisors")


def _is_letter(spelling: str) -> bool:
    return len(spelling) == 1 and spelling.isalpha()


def _starts_with_letter(unit: Unit) -> bool:
    return len(unit.factors[0][0]) == 1 and unit.text[0].isalpha()
