"""Working in bare numbers, checked again with the units of the quantities that they stand for."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice, product

from engverify.derive.arithmetic.agreement import Agreement, agree
from engverify.derive.arithmetic.conversion import without_nodes
from engverify.derive.arithmetic.evaluation import Evaluation
from engverify.derive.arithmetic.values import DimensionMismatch, Undefined
from engverify.derive.work.facts.entries import Operand, Origin, Recipe, operand_for
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.working.operands import Bound, is_constant
from engverify.model.expressions import Binary, Call, Expr, Number, numbers, rewrite, walk
from engverify.notation import constants
from engverify.notation.dimensions import METRE, NONE, TURN, combine, is_pure
from engverify.notation.readings import Reading

MAX_ATTEMPTS = 96
# A unit constant "taken as 1", as for in/h × acres in cfs, is off by under 1%.
_TOLERANCE = 0.012


@dataclass(frozen=True, slots=True)
class UnitCheck:
    holds: bool
    agreement: Agreement
    recipe: Recipe
    has_coefficient: bool
    """Some number could hide a unit, so a mismatch proves nothing."""


def check_units(bound: Bound, result: Number, pool: Pool) -> UnitCheck | None:
    """None where no bare number stands for a quantity with a unit."""
    exponents = {
        id(n)
        for node in walk(bound.tree)
        if isinstance(node, Binary) and node.operator == "^"
        for n in numbers(node.right)
    }
    bare = [operand for operand in bound.operands if operand.node.unit is None and id(operand.node) not in exponents]
    options = [_readings(operand, bound, pool) for operand in bare]
    if not any(reading for readings in options for reading in readings) or result.unit is None:
        return None
    loose = [n for n in numbers(bound.tree) if not n.unit and id(n) not in exponents]
    has_coefficient = _has_coefficient(bound, loose, pool) or any(
        isinstance(node, Call) and node.function.startswith(("log", "ln")) for node in walk(bound.tree)
    )
    first: UnitCheck | None = None
    for recipe in islice(_recipes(bound, bare, options, loose, pool), MAX_ATTEMPTS):
        agreement = agree(recipe.tree, result, pool.units)
        sides = agreement.sides
        holds = agreement.fit.holds or bool(sides and math.isclose(sides.computed, sides.written, rel_tol=_TOLERANCE))
        holds = holds or _differs_by_turns(agreement, recipe)
        check = UnitCheck(holds, agreement, replace(recipe, answers=agreement.reading.answers), has_coefficient)
        if holds:
            return check
        if first is None or (sides and not first.agreement.sides):
            first = check
    return first


def _differs_by_turns(agreement: Agreement, recipe: Recipe) -> bool:
    """A fitted formula may take a speed in turns, where dimensions alone would take radians."""
    sides = agreement.sides
    if not sides or not sides.written or not any(operand.entry.measure.dim[TURN] for operand in recipe.operands):
        return False
    return any(math.isclose(sides.computed / sides.written, math.tau**power, rel_tol=_TOLERANCE) for power in (2, 3))


def is_out_of_scale(check: UnitCheck, result: Number, pool: Pool) -> bool:
    """The dimensions differ by something "per" which the working is done, and the prefix is wrong as well."""
    try:
        value = Evaluation(check.recipe.tree, pool.units, Reading()).value()
    except (DimensionMismatch, Undefined):
        return False
    measure = pool.units.measure(result.unit) if result.unit else None
    differs = combine(value.dim, measure.dim, -1) if measure else NONE
    if not measure or not value.si or not result.value or differs not in (METRE, combine(NONE, METRE, -1)):
        return False
    exponent = math.log10(abs(value.si / measure.scale / result.value)) / 3
    return round(exponent) != 0 and abs(exponent - round(exponent)) < 0.002


def _readings(operand: Operand, bound: Bound, pool: Pool) -> list[Operand | None]:
    """The quantities that a bare number may stand for; None leaves it bare."""
    found: dict[object, Operand | None] = {}
    for match in bound.rivals.get(id(operand.node), [operand]):
        entry = match.entry
        has_unit = entry.number.unit and not (
            is_pure(entry.measure.dim) and (match.offset or not any(entry.measure.dim))
        )
        if not has_unit:
            found.setdefault(None, None)
        if not has_unit and not (entry.number.unit and match.gain == 1 and not match.offset):
            continue
        whole = operand_for(entry, operand.node.span)
        halved = (
            0.5 if math.isclose(abs(match.gain) * 2, 1) or math.isclose(abs(match.gain) * 2, entry.measure.scale) else 1
        )
        gain = math.copysign(halved, match.gain)
        found.setdefault(
            entry.number.unit, replace(whole, node=replace(whole.node, value=whole.node.value * gain), gain=gain)
        )
    if is_constant(operand.node):
        found.setdefault(None, None)
    return list(found.values())


def _has_coefficient(bound: Bound, loose: list[Number], pool: Pool) -> bool:
    matched = {id(operand.node): operand.entry for operand in bound.operands}
    for number in loose:
        entry = matched.get(id(number))
        if constants.is_structural(number.value) or (entry and entry.number.unit):
            continue
        provision = pool.provision_of.get(entry) if entry else None
        is_factor = (
            entry
            and entry.origin is not Origin.WORKED_OUT
            and 0.1 <= number.value <= 5
            and not (provision and provision.is_constant)
        )
        if not is_factor and not constants.is_conversion(number.value):
            return True
    return False


def _recipes(
    bound: Bound, bare: list[Operand], options: list[list[Operand | None]], loose: list[Number], pool: Pool
) -> Iterator[Recipe]:
    for chosen in product(*options):
        if not any(chosen):
            continue
        swaps = {id(old.node): new for old, new in zip(bare, chosen, strict=True) if new}
        swaps |= {
            id(old.node): None for old, new in zip(bare, chosen, strict=True) if new and _is_conversion_fact(new, pool)
        }  # type: ignore[arg-type]
        conversions = [
            n for n in loose if not swaps.get(id(n)) and (id(n) in swaps or constants.is_conversion(n.value))
        ]
        conversions.sort(key=lambda number: constants.is_structural(number.value))
        sure = sum(not constants.is_structural(number.value) for number in conversions)
        matched = {id(operand.node) for operand in bound.operands if not operand.entry.number.unit}
        # A 746 that stands for no quantity can only be converting.
        certain = [
            n
            for n in conversions[:sure]
            if id(n) not in matched and not constants.customary_units(n.value) and n.value != 120
        ]
        sizes = sorted(range(len(conversions[:4]) + 1), key=lambda size: abs(size - sure))
        for dropped in (subset for size in sizes for subset in combinations(conversions[:4], size)):
            if not all(any(number is other for other in dropped) for number in certain[:4]):
                continue
            tree = rewrite(
                without_nodes(bound.tree, dropped),
                lambda node, swaps=swaps: new.node if (new := swaps.get(id(node))) else None,
            )  # type: ignore[misc]
            operands = [swaps.get(id(operand.node)) or operand for operand in bound.operands]
            yield Recipe(tree, tuple(operands))


def _is_conversion_fact(operand: Operand, pool: Pool) -> bool:
    """The 3,412 of "1 kW = 3,412 Btu/h"."""
    provision = pool.provision_of.get(operand.entry)
    return bool(provision and provision.is_constant and provision.mention.number)


def stripped(tree: Expr) -> Expr:
    return rewrite(
        tree,
        lambda node: (
            replace(node, unit=None) if isinstance(node, Number) and node.unit and node.unit.text != "%" else None
        ),
    )
