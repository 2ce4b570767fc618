"""A mass that is entered where its weight belongs."""

from __future__ import annotations

from dataclasses import replace

from engverify.derive.work.facts.entries import Recipe
from engverify.derive.work.working.inferred_units import UnitCheck
from engverify.derive.work.working.operands import Bound
from engverify.derive.work.working.steps import Site
from engverify.model.expressions import Binary, Group, Number
from engverify.notation.constants import spelled_unit
from engverify.notation.dimensions import MASS

GRAVITY = Number((0, 0), 9.81, 0.01, spelled_unit("m/s^2"))
_MAY_HOLD_GRAVITY = (4, 1000)
"""An unexplained number between these could be g, in some unit or rounded to 10."""


def with_gravity(working: Bound, inferred: UnitCheck, result: Number, site: Site) -> Recipe | None:
    """The working times g, where it takes a mass and lacks just an acceleration."""
    recipe, (low, high) = inferred.recipe, _MAY_HOLD_GRAVITY
    if not any(operand.entry.measure.dim[MASS] for operand in recipe.operands):
        return None
    if any(low < number.value < high for number in working.unmatched()):
        return None
    tree = Binary(recipe.tree.span, "*", Group(recipe.tree.span, recipe.tree), GRAVITY)
    agreement = site.agree(tree, result)
    return replace(recipe, tree=tree) if agreement.sides and not agreement.fit.holds else None
