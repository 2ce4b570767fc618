"""A formula's value once its symbols are bound: with units carried through, or as a fitted formula wants them."""

from __future__ import annotations

import math

from engverify.derive.work.facts.entries import Entry, Operand, alike, in_unit, operand_for, worked_out
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.solving.binding import definition_of
from engverify.derive.work.solving.vocabulary import is_in
from engverify.derive.work.working.substitution import substitute
from engverify.model.expressions import Binary, Expr, Group, Number, Symbol, Unit, WithUnit, numbers, rewrite
from engverify.notation.constants import is_structural
from engverify.notation.readings import Reading

_MILLION = 1e6


def value_of(
    provision: Provision, tree: Expr, bound: dict[str, Entry], pool: Pool, like: Number | None, unknown: str = ""
) -> Entry | None:
    """`tree` is the provision's formula, or that formula rearranged for `unknown`."""
    if provision.sentence.has("millions") and not unknown:
        tree = Binary(tree.span, "*", Group(tree.span, tree), Number(tree.span, _MILLION))
    declared = {name: definition_of(name, pool).unit for name in bound}
    result = unknown or provision.symbol
    own_unit = definition_of(result, pool).unit if result else provision.mention.unit_named
    declares_inputs = any(declared.values())
    if not (own_unit and (declares_inputs or _has_fitted_constant(tree))):
        entry = _with_units(provision, tree, bound, pool, like)
        if entry or not declares_inputs:
            return entry
    operands = {name: _in_declared_unit(entry, declared[name]) for name, entry in bound.items()}
    whole = _on_magnitudes(tree, operands, own_unit or (like.unit if like else None))
    return worked_out(whole, list(operands.values()), provision.at, pool.units, like) if whole else None


def _has_fitted_constant(tree: Expr) -> bool:
    return any(not number.unit and not is_structural(number.value) for number in numbers(tree))


def _with_units(
    provision: Provision, tree: Expr, bound: dict[str, Entry], pool: Pool, like: Number | None
) -> Entry | None:
    filled = substitute(tree, bound.get, pool.units, Reading())
    entry = worked_out(filled.tree, filled.operands, provision.at, pool.units, like)
    if entry is None or like is None:
        return entry
    has_units = any(any(source.measure.dim) for source in bound.values())
    if has_units == bool(like.unit and any(pool.units.measure(like.unit).dim)):
        return entry
    # A bare number agrees with any unit, so here the dimensions have yet to be compared.
    unconverted = worked_out(filled.tree, filled.operands, provision.at, pool.units)
    return entry if unconverted and alike(unconverted.number, like, pool.units) else None


def _on_magnitudes(tree: Expr, operands: dict[str, Operand], unit: Unit | None) -> Expr | None:
    if any(math.isnan(operand.node.value) for operand in operands.values()):
        return None

    def magnitude(node: Expr) -> Expr | None:
        return operands[node.name].node if isinstance(node, Symbol) and node.name in operands else None

    plain = rewrite(tree, magnitude)
    return WithUnit(tree.span, Group(tree.span, plain), unit) if unit else plain


def _in_declared_unit(entry: Entry, declared: Unit | None) -> Operand:
    """A bare magnitude, as a fitted formula wants it. An angle keeps its degrees for the sine's sake."""
    if is_in("degree", entry.number):
        return operand_for(entry)
    own = entry.number.unit
    target = declared if declared and own else own if any(entry.measure.dim) else None
    offset, one = (in_unit(magnitude, own, target, entry.units) for magnitude in (0.0, 1.0))
    gain = one - offset
    return Operand(Number((0, 0), gain * entry.number.value + offset), entry, gain, offset)
