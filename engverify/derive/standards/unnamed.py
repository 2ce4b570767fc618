"""Finds a pack's quantity where it stands in working as a bare number: the 0.9 of `φRn = 0.9 × 58 × 2.5`."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.standards.binding import Reading
from engverify.derive.standards.rows import use_scopes
from engverify.derive.standards.sheet import Figure, Operand, Product
from engverify.packs.schema import Quantity, Unnamed


def unnamed_figures(reading: Reading, name: str) -> Iterator[tuple[Figure, Figure, Product]]:
    """Each number, with the result and the product that it is in."""
    quantity = reading.pack.quantities[name]
    for unnamed in quantity.unnamed:
        for result in reading.sheet.worked:
            for product in result.products if unnamed.beside else _outermost(result):
                usual = next(
                    filter(None, (_usual(reading, quantity, unnamed, each) for each in product.operands)), None
                )
                if (
                    usual
                    and not _has(reading, name, product)
                    and _is_its_place(reading, unnamed, result, product, usual)
                ):
                    yield usual, result, product


def _outermost(result: Figure) -> list[Product]:
    """With those that `min(…)` chooses among."""
    products = [product for terms in result.sums for product in terms]
    chosen = (terms for product in products if len(product.operands) == 1 for terms in product.operands[0].inner)
    return [*products, *(product for terms in chosen for product in terms)]


def _is_its_place(reading: Reading, unnamed: Unnamed, result: Figure, product: Product, figure: Figure) -> bool:
    if reading.says(unnamed.unless, result.name) or (unnamed.beside and not _has(reading, unnamed.beside, product)):
        return False
    return not unnamed.within or any(
        reading.says(unnamed.within, text) for text in use_scopes(result, product, figure)[:2]
    )


def _has(reading: Reading, name: str, product: Product) -> bool:
    return any(each.figure in operand.figures for each in reading.bound[name] for operand in product.operands)


def _usual(reading: Reading, quantity: Quantity, unnamed: Unnamed, operand: Operand) -> Figure | None:
    """The operand, if it has one of the quantity's usual values and is not known to be something else."""
    figure = operand.literal or next(iter(operand.figures), None)
    if not figure or operand.divides != unnamed.divides or figure.value not in unnamed.usual:
        return None
    named = {each.figure for found in reading.bound.values() for each in found}
    is_another = any(
        each.symbols or each in named or (each.unit and reading.value_as(quantity, each) is None)
        for each in operand.figures
    )
    return figure if not is_another and reading.value_as(quantity, figure) == figure.value else None
