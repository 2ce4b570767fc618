"""Working whose numbers lack a dimension that its result has, and what should have supplied it."""

from __future__ import annotations

from dataclasses import replace

from engverify.derive.work.facts.entries import Entry, Origin, Recipe
from engverify.derive.work.working.inferred_units import UnitCheck, bare_numbers
from engverify.derive.work.working.operands import Bound
from engverify.derive.work.working.steps import Site
from engverify.model.expressions import Binary, Group, Number, swapped
from engverify.notation.constants import spelled_unit
from engverify.notation.dimensions import MASS

STANDARD_GRAVITY = 9.81
_GRAVITY_AS_WRITTEN = (9.8, 9.807, 9.80665, 9.81, 10, 32.2, 32.174, 386, 386.4)
NEAREST_IMPOSTOR = 2.0
"""A number put in place of a given is within this factor of it."""
_USUAL_COEFFICIENTS = (0, 0.25, 0.5, 1, 2)


def with_gravity(working: Bound, inferred: UnitCheck, result: Number, site: Site) -> Recipe | None:
    """The working times g, where it takes a mass and lacks just an acceleration."""
    bare, recipe = bare_numbers(working.tree), inferred.recipe
    if not any(operand.entry.measure.dim[MASS] for operand in recipe.operands):
        return None
    unmatched = [number for number in bare if working.entry_of(number) is None]
    if any(number.value in _GRAVITY_AS_WRITTEN or number.value > 4 for number in unmatched if number.value < 1000):
        return None
    span = recipe.tree.span
    tree = Binary(span, "*", Group(span, recipe.tree), Number(span, STANDARD_GRAVITY, 0.01, spelled_unit("m/s^2")))
    agreement = site.agree(tree, result)
    return replace(recipe, tree=tree) if agreement.sides and not agreement.fit.holds else None


def in_place_of_a_given(working: Bound, inferred: UnitCheck, result: Number, site: Site) -> Number | None:
    """The 7 of `14 × 7²/8` for a span of 6 m: it passes for a coefficient, and stands where the span belongs."""
    tree = inferred.recipe.tree
    for number in bare_numbers(tree):
        if number.value in _USUAL_COEFFICIENTS or working.entry_of(number):
            continue
        for given in _idle_givens(working, site):
            is_near = 1 / NEAREST_IMPOSTOR <= number.value / given.number.value <= NEAREST_IMPOSTOR
            if is_near and site.agree(swapped(tree, number, replace(number, unit=given.number.unit)), result).sides:
                return number
    return None


def _idle_givens(working: Bound, site: Site) -> list[Entry]:
    pool = site.pool
    used = pool.operands | {match.entry for operand in working.operands for match in working.matches_for(operand)}
    givens = (entry for entry in pool.entries if entry.origin in (Origin.QUESTION, Origin.DECLARED))
    return [given for given in givens if given not in used and given.number.unit and given.number.value]
