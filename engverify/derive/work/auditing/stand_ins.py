"""A number in the working that no source states, beside a stated value of about its size that nothing used."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from engverify.derive.work.auditing.excuses import is_excused
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.records import Leftover, Role
from engverify.model.expressions import Binary, Number, numbers, walk
from engverify.notation.constants import is_conversion, is_power_of_ten, is_structural

NEAR = 1.5
"""A number within this factor of a stated value may have been entered in its place."""
LARGEST_COEFFICIENT = 12
"""Formulas quoted from memory hold small numbers, such as the 8 of wL²/8."""
PREFIXES = (1, 1e-3, 1e3)
"""A bare number may be the value in the next unit up or down."""


def displaced_values(usage: Usage) -> Iterator[Leftover]:
    """Alone, the 24 of `15 × 24` may be the hours in a day; beside an idle "21 connections" it is not."""
    strays = [(step, number) for step in _written_steps(usage) for number in _unsourced_numbers(usage, step)]
    idle = [provision for provision in usage.pool.provisions if _is_idle_value(usage, provision)] if strays else []
    for (step, number), provision in product(strays, idle):
        if provision.entry and _is_near(number, provision.entry):
            yield Leftover(provision, Role.CASE, step.at, f"the working has {number.value:g}, which no source states")


def _written_steps(usage: Usage) -> Iterator[Entry]:
    return (entry for entry in usage.pool.entries if entry in usage.relied_on and entry not in usage.pool.guessed)


def _unsourced_numbers(usage: Usage, step: Entry) -> Iterator[Number]:
    recipe = step.recipe
    if recipe is None or not (step.mention and step.mention.chain.relations):
        return
    sourced = [operand.node for operand in recipe.operands if _is_sourced(operand.entry)]
    sums = (node for node in walk(recipe.tree) if isinstance(node, Binary) and node.operator in "+-")
    addends = [side for node in sums for side in (node.left, node.right)]
    for number in numbers(recipe.tree):
        converts = step.units_follow and is_conversion(number.value) and number not in addends
        if not (converts or number in sourced or _is_constant(usage, number.value)):
            yield number


def _is_sourced(operand: Entry) -> bool:
    """Not a constant that we supplied, nor a step that we had to suppose."""
    return operand.origin is not Origin.WORKED_OUT or len(operand.inputs) == 1 or operand.mention is not None


def _is_constant(usage: Usage, value: float) -> bool:
    if value <= 0 or (is_structural(value) and value <= LARGEST_COEFFICIENT) or is_power_of_ten(value):
        return True
    return any(p.is_constant and p.entry and p.entry.number.value == value for p in usage.pool.provisions)


def _is_idle_value(usage: Usage, provision: Provision) -> bool:
    mention = provision.mention
    if usage.is_noticed(provision) or provision.entry in usage.keyed or mention.in_words or mention.upper:
        return False
    return not is_excused(usage, provision) if provision.item else not (provision.is_constant or mention.options)


def _is_near(number: Number, stated: Entry) -> bool:
    if number.unit:
        values = [stated.value_in(number)]
    else:
        values = [stated.value() * prefix for prefix in (PREFIXES if any(stated.measure.dim) else (1,))]
    return any(value > 0 and 1 / NEAR < number.value / value < NEAR and number.value != value for value in values)
