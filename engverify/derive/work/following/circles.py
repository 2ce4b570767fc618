"""The area of a circle taken with its diameter for its radius, or the other way round."""

from __future__ import annotations

import math
from collections.abc import Iterator

from engverify.derive.work.facts.entries import Entry, Operand
from engverify.derive.work.following.context import Context
from engverify.derive.work.records import Departure
from engverify.derive.work.working.operands import Bound
from engverify.derive.work.working.products import Product, as_product, numeric_powers, outermost_products
from engverify.derive.work.working.scales import nearest_prefix
from engverify.model.statements import Terms
from engverify.notation import constants
from engverify.notation.dimensions import METRE
from engverify.reading.statements.cues import terms_of
from engverify.reading.words import word_lists

_QUARTER = 4.0


def note_circle_slips(context: Context) -> None:
    if context.pool.known_terms & _words("spheres"):
        return
    for judged, site in context.workings:
        if not judged.entry.faulty and (found := next(_slips(judged.working, context.pool.known_terms), None)):
            length, why, corrected = found
            context.work.departures.append(Departure(site.place, why, (length.at,), False, corrected))


def _words(kind: str) -> frozenset[str]:
    return terms_of(word_lists("working")["circles"][kind])


def _slips(working: Bound, known: Terms) -> Iterator[tuple[Entry, str, str]]:
    """The length, what is wrong, and the right form. Unnamed, it is whichever of the two the case speaks of."""
    for product in map(as_product, outermost_products(working.tree)):
        side = sum(exponent for factor, exponent in product if factor == math.pi)
        for operand in _squared_lengths(product, side, working) if abs(side) == 1 else ():
            length, others = operand.entry, _coefficients(product, side, operand, working)
            name = length.name & (_words("diameters") | _words("radii")) or (known if length.is_fact else frozenset())
            is_diameter, is_radius = (bool(name & _words(kind)) for kind in ("diameters", "radii"))
            if is_diameter == is_radius:
                continue
            if is_diameter and not _is_halved(operand):
                if not others:
                    yield length, f"the diameter {length} is squared as if it were the radius", "πd²/4"
            elif others == [(_QUARTER, -1)] and not any(each.node.value == _QUARTER for each in working.operands):
                yield length, f"a radius from {length} is squared as if it were the diameter", "πr²"


def _squared_lengths(product: Product, side: float, working: Bound) -> Iterator[Operand]:
    for operand in working.operands:
        is_sure = len(working.matches_for(operand)) == 1 and operand.entry.measure.dim == METRE
        if is_sure and (operand.node.value, 2 * side) in product:
            yield operand


def _coefficients(product: Product, side: float, length: Operand, working: Bound) -> list[tuple[float, float]]:
    """The numbers beside π that could belong to a formula, with their powers relative to it."""
    named = {length.node.value, *(each.node.value for each in working.operands if each.entry.symbol)} - {_QUARTER}
    others = ((value, power * side) for value, power in numeric_powers(product) if value not in named)
    return [(value, power) for value, power in others if _may_be_a_coefficient(value)]


def _may_be_a_coefficient(value: float) -> bool:
    return constants.is_structural(value) and not constants.is_power_of_ten(value)


def _is_halved(operand: Operand) -> bool:
    doubled = 2 * operand.gain
    return any(
        math.isclose(doubled * nearest_prefix(doubled, whole), whole) for whole in (1, operand.entry.measure.scale)
    )
