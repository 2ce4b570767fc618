"""Working in bare numbers, checked again with the units of the quantities that they stand for."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice, product

from engverify.derive.arithmetic.agreement import Agreement, agree
from engverify.derive.arithmetic.conversion import without_nodes
from engverify.derive.work.facts.entries import Operand, Origin, Recipe, operand_for
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.working.forms import is_constant
from engverify.derive.work.working.operands import Bound, is_coefficient
from engverify.derive.work.working.products import fellow_terms
from engverify.derive.work.working.scales import is_plain_number, is_power_of_1000
from engverify.derive.work.working.steps import Site, value_of
from engverify.derive.work.working.substitution import as_difference
from engverify.derive.work.working.temperatures import is_called_a_difference
from engverify.model.expressions import Binary, Call, Expr, Number, Unit, WithUnit, numbers, rewrite, walk
from engverify.notation import constants
from engverify.notation.dimensions import METRE, NONE, TURN, combine, is_pure

MAX_ATTEMPTS = 96
MAX_CONVERSIONS = 4
UNIT_CONSTANT_TOLERANCE = 0.012
"""A unit constant "taken as 1", as for in/h × acres in cfs, is off by under 1%."""
_ROUND_FACTORS = (0.1, 10)
"""More often a share or a multiple than a change of unit."""
_POLE_PAIR_MINUTES = 120
"""The 120 of 120·f/p converts and is a coefficient as well."""

_Choice = dict[int, Operand]
"""By `id` of a bare number: the quantity that it is taken for."""


@dataclass(frozen=True, slots=True)
class UnitCheck:
    holds: bool
    agreement: Agreement
    recipe: Recipe
    has_coefficient: bool
    """Some number could hide a unit, so a mismatch proves nothing."""
    dropped: tuple[Number, ...]
    """The numbers that were taken for conversions."""


def check_units(working: Bound, result: Number, site: Site) -> UnitCheck | None:
    """The first reading that holds, else the first with the right dimensions; None where there is no unit to infer."""
    pool, bare = site.pool, _bare_numbers(working.tree)
    if result.unit is None and not pool.is_case:
        return None
    has_coefficient = has_logarithm(working.tree) or any(_may_hide_a_unit(number, working, pool) for number in bare)
    has_coefficient = has_coefficient or any(map(is_given_at_unit_distance, working.operands))
    failures: list[UnitCheck] = []
    fitted: list[UnitCheck] = []
    for recipe, dropped in islice(_recipes(working, bare, site), MAX_ATTEMPTS):
        if result.unit is None and not _is_a_ratio(recipe.tree, pool):
            continue  # A bare result with a dimension may be in any unit.
        agreement = agree(recipe.tree, result, pool.units)
        if result.unit and _has_lost_its_units(agreement) and any(failure.agreement.sides for failure in failures):
            continue  # The 3600 of a given 3600 kg is no conversion where it leaves nothing to convert.
        read = replace(recipe, answers=agreement.reading.answers)
        check = UnitCheck(_holds(agreement, recipe), agreement, read, has_coefficient, dropped)
        if check.holds and not _is_empirical(agreement):
            return check
        (fitted if check.holds else failures).append(check)
    if fitted:
        # The 6 of a given 6 mm is no coefficient where its unit makes the dimensions come out.
        return next((failure for failure in failures if _has_its_dimensions(failure.agreement)), fitted[0])
    return min(failures, key=lambda failure: failure.agreement.sides is None, default=None)


def is_given_at_unit_distance(operand: Operand) -> bool:
    """ "800 µSv/h at 1 m" is scaled by a ratio of distances whose 1 is not written."""
    sentence, mention = operand.entry.sentence, operand.entry.mention
    return bool(sentence and mention and sentence.plain.startswith((" at 1 m", " at 1 ft"), mention.span[1]))


def _has_lost_its_units(agreement: Agreement) -> bool:
    return agreement.sides is not None and not (agreement.sides.units_checked or agreement.sides.is_empirical)


def _is_empirical(agreement: Agreement) -> bool:
    return agreement.sides is not None and agreement.sides.is_empirical


def _has_its_dimensions(agreement: Agreement) -> bool:
    return agreement.sides is not None and agreement.sides.units_checked and not agreement.sides.is_empirical


def _is_a_ratio(tree: Expr, pool: Pool) -> bool:
    value = value_of(tree, pool.units)
    return value is not None and not any(value.dim)


def is_out_of_scale(check: UnitCheck, result: Number, pool: Pool) -> bool:
    """The dimensions differ by a length "per" which the working is done, and the prefix is wrong as well."""
    value = value_of(check.recipe.tree, pool.units)
    if not (value and value.si and result.unit and result.value):
        return False
    measure = pool.units.measure(result.unit)
    is_per_length = combine(value.dim, measure.dim, -1) in (METRE, combine(NONE, METRE, -1))
    return is_per_length and is_power_of_1000(value.si / measure.scale / result.value)


def stripped(number: Number) -> Number:
    return replace(number, unit=None) if number.unit and number.unit.text != "%" else number


def _bare_numbers(tree: Expr) -> list[Number]:
    """Those that may have had their unit left off: no exponent, and none in `(26 − 6) V`."""
    exponents = [node.right for node in walk(tree) if isinstance(node, Binary) and node.operator == "^"]
    labelled = [node.inner for node in walk(tree) if isinstance(node, WithUnit)]
    covered = {id(number) for part in exponents + labelled for number in numbers(part)}
    return [number for number in numbers(tree) if not number.unit and id(number) not in covered]


def _holds(agreement: Agreement, recipe: Recipe) -> bool:
    sides = agreement.sides
    if agreement.fit.holds or sides is None:
        return agreement.fit.holds
    # A fitted formula may take a speed in turns, where dimensions alone would take radians.
    has_turns = any(operand.entry.measure.dim[TURN] for operand in recipe.operands)
    factors = [1.0, math.tau**2, math.tau**3] if has_turns else [1.0]
    if any(operand.entry.measure.dim[TURN] < 0 for operand in recipe.operands):
        factors += (1 / math.tau,)  # A feed of 0.35 mm/rev is a length of 0.35 mm.
    return any(
        math.isclose(sides.computed, sides.written * factor, rel_tol=UNIT_CONSTANT_TOLERANCE) for factor in factors
    )


def has_logarithm(tree: Expr) -> bool:
    return any(isinstance(node, Call) and node.function.startswith(("log", "ln")) for node in walk(tree))


def _may_hide_a_unit(number: Number, working: Bound, pool: Pool) -> bool:
    if constants.is_structural(number.value) or working.is_conversion(number):
        return False
    entry = working.entry_of(number)
    if entry is None:
        return True
    if not entry.number.unit and entry.is_fact and entry.sentence and len(entry.sentence.units_named) > 1:
        return True  # "The length in metres is 0.6 times the speed in km/h."
    is_stated = entry.origin is not Origin.WORKED_OUT and not is_coefficient(entry, pool)
    return not (entry.number.unit or (is_stated and is_plain_number(number.value)))


def _recipes(working: Bound, bare: list[Number], site: Site) -> Iterator[tuple[Recipe, tuple[Number, ...]]]:
    """The working with units put on its numbers and its conversions taken out, likeliest first."""
    bare_ids = {id(number) for number in bare}
    operands = [operand for operand in working.operands if id(operand.node) in bare_ids]
    for readings in product(*(_readings(operand, working, site) for operand in operands)):
        chosen = {id(old.node): new for old, new in zip(operands, readings, strict=True) if new}
        if not chosen:
            continue
        quantities = {key: operand for key, operand in chosen.items() if not _is_conversion_fact(operand, site.pool)}
        conversions = [
            number
            for number in bare
            if id(number) not in quantities and (id(number) in chosen or working.is_conversion(number))
        ]
        for dropped in _conversions_to_drop(conversions, working):
            yield _recipe(working, quantities, dropped), dropped


def _recipe(working: Bound, quantities: _Choice, dropped: tuple[Number, ...]) -> Recipe:
    nodes = {key: operand.node for key, operand in quantities.items()}
    tree = rewrite(without_nodes(working.tree, dropped), lambda node: nodes.get(id(node)))
    return Recipe(tree, tuple(quantities.get(id(operand.node), operand) for operand in working.operands))


def _conversions_to_drop(conversions: list[Number], working: Bound) -> Iterator[tuple[Number, ...]]:
    """A 12 may convert or be a coefficient, whereas a 746 that stands for no quantity can only be converting."""
    likely = [number for number in conversions if not constants.is_structural(number.value)]
    doubtful = [number for number in conversions if constants.is_structural(number.value)]
    certain = [id(number) for number in likely if not _has_another_use(number, working)]
    candidates = [*likely, *doubtful][:MAX_CONVERSIONS]
    for size in sorted(range(len(candidates) + 1), key=lambda size: abs(size - len(likely))):
        for dropped in combinations(candidates, size):
            if set(certain[:MAX_CONVERSIONS]) <= set(map(id, dropped)):
                yield dropped


def _has_another_use(number: Number, working: Bound) -> bool:
    entry = working.entry_of(number)
    if entry and not any(entry.measure.dim):
        return True
    if number.value in _ROUND_FACTORS:
        return True
    return bool(constants.customary_units(number.value)) or number.value == _POLE_PAIR_MINUTES


def _readings(operand: Operand, working: Bound, site: Site) -> list[Operand | None]:
    """The quantities that a bare number may stand for, one for each unit; None leaves it bare."""
    found: dict[Unit | None, Operand | None] = {}
    is_factor = not _is_in_a_sum(operand.node, working.tree)
    for match in working.matches_for(operand):
        for reading in _readings_of(match, operand.node, is_factor, site):
            found.setdefault(reading.node.unit if reading else None, reading)
    if is_constant(operand.node) and not _is_added_to_its_like(operand, working):
        found.setdefault(None, None)
    return list(found.values())


def _is_added_to_its_like(operand: Operand, working: Bound) -> bool:
    """In `12 + 6 + 90` for outages of 12 min, 6 min and 90 s, the 90 is that outage and no constant."""
    dim = operand.entry.measure.dim
    if operand.gain != 1 or operand.node.value == 1 or not any(dim) or operand.entry.measure.datum:
        return False
    terms = (term for term in fellow_terms(operand.node, working.tree) if isinstance(term, Number))
    return any(entry and entry.measure.dim == dim for entry in map(working.entry_of, terms))


def _readings_of(match: Operand, node: Number, is_factor: bool, site: Site) -> Iterator[Operand | None]:
    entry, dim = match.entry, match.entry.measure.dim
    if entry.number.unit is None or (is_pure(dim) and match.offset):
        yield None
        return
    quantity = _in_its_own_unit(match, node)
    if any(dim):
        yield quantity
        if entry.measure.datum and (site.is_difference or is_called_a_difference(entry)):
            yield replace(quantity, node=as_difference(quantity.node))
        return
    is_whole_percentage = abs(match.gain) == 1
    if not (is_whole_percentage and is_factor):  # Dividing by 72 is not dividing by 72%.
        yield None
    if is_whole_percentage:
        yield quantity


def _is_in_a_sum(number: Number, tree: Expr) -> bool:
    sums = (node for node in walk(tree) if isinstance(node, Binary) and node.operator in "+-")
    return any(number is other for node in sums for other in numbers(node))


def _in_its_own_unit(match: Operand, node: Number) -> Operand:
    """The change of unit is undone; a sign, or the halving of a diameter, is kept."""
    whole, doubled = operand_for(match.entry, node.span), abs(match.gain) * 2
    is_halved = math.isclose(doubled, 1) or math.isclose(doubled, match.entry.measure.scale)
    gain = math.copysign(0.5 if is_halved else 1, match.gain)
    # The working has already read 3,600 kg one way, so its comma cannot explain a factor of 1,000.
    return replace(whole, node=replace(whole.node, value=whole.node.value * gain, comma_is_doubtful=False), gain=gain)


def _is_conversion_fact(operand: Operand, pool: Pool) -> bool:
    """The 3,412 of "1 kW = 3,412 Btu/h"."""
    provision = pool.provision_of.get(operand.entry)
    return bool(provision and provision.is_constant and provision.mention.number)
