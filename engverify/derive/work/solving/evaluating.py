"""A formula's value once its symbols are bound: with units carried through, or as a fitted formula wants them."""

from __future__ import annotations

import math
from dataclasses import dataclass

from engverify.derive.work.facts.entries import Entry, Operand, alike, in_unit, operand_for, worked_out
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.solving.binding import definition_of
from engverify.derive.work.solving.coherence import is_coherent
from engverify.derive.work.solving.vocabulary import is_in
from engverify.derive.work.working.substitution import substitute
from engverify.model.expressions import (
    Binary,
    Call,
    Expr,
    Group,
    Number,
    Symbol,
    Unit,
    WithUnit,
    literal,
    numbers,
    rewrite,
    walk,
)
from engverify.notation.constants import is_power_of_ten, is_structural
from engverify.notation.dimensions import BASES, PRESSURE, is_pure, si_unit
from engverify.notation.readings import Reading

_MILLION = 1e6
_Units = dict[str, Unit | None]


def value_of(
    provision: Provision, tree: Expr, bound: dict[str, Entry], pool: Pool, like: Number | None, unknown: str = ""
) -> Entry | None:
    """`tree` is the provision's formula, or that formula rearranged for `unknown`."""
    if provision.sentence.has("millions") and not unknown:
        tree = Binary(tree.span, "*", Group(tree.span, tree), Number(tree.span, _MILLION))
    formula = _Filled(provision, tree, bound, pool, like)
    declared = {name: definition_of(name, pool).unit for name in bound}
    result = unknown or provision.symbol
    own_unit = definition_of(result, pool).unit if result else provision.mention.unit_named
    if own_unit and _has_fitted_constant(tree):
        return formula.on_magnitudes(declared, own_unit)
    if formula.is_coherent() or formula.has_pounds():
        return formula.with_units() or (formula.on_magnitudes(declared, own_unit) if any(declared.values()) else None)
    if any(declared.values()) and (own_unit or like):
        return formula.on_magnitudes(declared, own_unit)
    return formula.as_fitted()


@dataclass(frozen=True, slots=True)
class _Filled:
    provision: Provision
    tree: Expr
    bound: dict[str, Entry]
    pool: Pool
    like: Number | None

    def is_coherent(self) -> bool:
        return is_coherent(self.tree, self.bound, self.like, self.pool.units)

    def has_pounds(self) -> bool:
        """These are a mass or a force as the working needs, which only the full evaluation can tell."""
        units = (entry.number.unit for entry in self.bound.values())
        return any(unit and any(name.startswith(("lb", "ton")) for name, _ in unit.factors) for unit in units)

    def with_units(self) -> Entry | None:
        like, units, at = self.like, self.pool.units, self.provision.at
        filled = substitute(self.tree, self.bound.get, units, Reading())
        entry = worked_out(filled.tree, filled.operands, at, units, like)
        if entry is None or like is None:
            return entry
        has_units = any(any(source.measure.dim) for source in self.bound.values())
        if has_units == bool(like.unit and any(units.measure(like.unit).dim)):
            return entry
        # A bare number agrees with any unit, so here the dimensions have yet to be compared.
        unconverted = worked_out(filled.tree, filled.operands, at, units)
        return entry if unconverted and alike(unconverted.number, like, units) else None

    def as_fitted(self) -> Entry | None:
        """A formula that names no units and whose dimensions do not work: `(1 + r)^n` for n years, or Manning's."""
        exponents = {name: self.bound[name].number.unit for name in _exponents(self.tree) if name in self.bound}
        if any(exponents.values()) and all(
            is_pure(self.bound[name].measure.dim) for name in self.bound.keys() - exponents
        ):
            is_bare = self.like is None or self.like.unit is None
            return self.on_magnitudes(exponents, None) if is_bare else None
        if not _has_fractional_power(self.tree):
            return None
        if not self._takes_si():
            return self.with_units()
        result = _in_si(self.like.unit, self.pool) if self.like else None
        in_si = {name: _in_si(entry.number.unit, self.pool) for name, entry in self.bound.items()}
        return self.on_magnitudes(in_si, result) if result else None

    def on_magnitudes(self, declared: _Units, own_unit: Unit | None) -> Entry | None:
        operands = {name: _in_declared_unit(entry, declared.get(name)) for name, entry in self.bound.items()}
        if any(math.isnan(operand.node.value) for operand in operands.values()):
            return None

        def magnitude(node: Expr) -> Expr | None:
            return operands[node.name].node if isinstance(node, Symbol) and node.name in operands else None

        span, plain = self.tree.span, rewrite(self.tree, magnitude)
        unit = own_unit or (self.like.unit if self.like else None)
        whole = WithUnit(span, Group(span, plain), unit) if unit else plain
        return worked_out(whole, list(operands.values()), self.provision.at, self.pool.units, self.like)

    def _takes_si(self) -> bool:
        """Metric formulas do, but for those on material strengths, which take N/mm² and mm as they are written."""
        measures = [entry.measure for entry in self.bound.values() if not is_pure(entry.measure.dim)]
        is_metric = all(_is_metric(measure.scale) for measure in measures)
        return is_metric and not any(measure.dim == PRESSURE and measure.scale >= _MILLION for measure in measures)


def _is_metric(scale: float) -> bool:
    per_time = (scale * seconds for seconds in (1, 60, 3600, 86400))
    return any(math.isclose(each, 1) or is_power_of_ten(each) for each in per_time)


def _in_si(unit: Unit | None, pool: Pool) -> Unit | None:
    dim = pool.units.measure(unit).dim if unit else ()
    factors = tuple((base, power) for base, power in zip(BASES, dim, strict=False) if power)
    return Unit(si_unit(dim), factors) if factors else None


def _has_fitted_constant(tree: Expr) -> bool:
    return any(not number.unit and not is_structural(number.value) for number in numbers(tree))


def _powers(tree: Expr) -> list[Expr]:
    return [node.right for node in walk(tree) if isinstance(node, Binary) and node.operator == "^"]


def _exponents(tree: Expr) -> set[str]:
    return {node.name for power in _powers(tree) for node in walk(power) if isinstance(node, Symbol)}


def _has_fractional_power(tree: Expr) -> bool:
    has_root = any(isinstance(node, Call) and node.function == "sqrt" for node in walk(tree))
    is_whole = [number is not None and number.value % 1 == 0 for number in map(literal, _powers(tree))]
    return not all(is_whole) or (has_root and any(n.value != 2 for n in numbers(tree)))


def _in_declared_unit(entry: Entry, declared: Unit | None) -> Operand:
    """A bare magnitude, as a fitted formula wants it. An angle keeps its degrees for the sine's sake."""
    if is_in("degree", entry.number):
        return operand_for(entry)
    own = entry.number.unit
    target = declared if declared and own else own if any(entry.measure.dim) else None
    offset, one = (in_unit(magnitude, own, target, entry.units) for magnitude in (0.0, 1.0))
    gain = one - offset
    return Operand(Number((0, 0), gain * entry.number.value + offset), entry, gain, offset)
