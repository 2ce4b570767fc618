"""A formula's value once its symbols are bound: with units carried through, or as a fitted formula wants them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

from engverify.derive.work.facts.entries import Entry, Operand, alike, in_unit, operand_for, worked_out
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.solving.binding import could_be, definition_of, measures
from engverify.derive.work.solving.coherence import is_coherent
from engverify.derive.work.solving.vocabulary import has_own_senses, is_in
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
from engverify.notation.dimensions import BASES, PRESSURE, is_fractional, is_pure, si_unit
from engverify.notation.readings import Reading

_MILLION = 1e6
Bound = dict[str, Entry]
_Units = dict[str, Unit | None]


@dataclass(frozen=True)
class Formula:
    """`tree` is the provision's formula, or that formula rearranged for `unknown`. `like` gives the unit."""

    provision: Provision
    tree: Expr
    pool: Pool
    like: Number | None
    unknown: str = ""

    def value(self, bound: Bound) -> Entry | None:
        return self.coherent_value(bound) or self.fitted_value(bound)

    def coherent_value(self, bound: Bound) -> Entry | None:
        """With the units of its inputs carried through, unless the evidence says which units it takes."""
        filled = self._filled(bound)
        if self._prescribes_units(bound) or not (filled.is_coherent() or filled.has_pounds()):
            return None
        entry = filled.with_units()
        return entry if entry and (self.like or self._could_give(entry.number)) else None

    def fitted_value(self, bound: Bound) -> Entry | None:
        filled, declared = self._filled(bound), self._declared(bound)
        if self._prescribes_units(bound):
            own = Number((0, 0), 1.0, unit=self._own_unit)
            is_wanted = self.like is None or self.like.unit is None or alike(own, self.like, self.pool.units)
            return filled.on_magnitudes(declared, self._own_unit) if is_wanted else None
        if self.like and not self._could_give(self.like):
            return None
        if any(declared.values()) and self.like:
            return filled.on_magnitudes(declared, None)
        return filled.as_fitted()

    @cached_property
    def _own_unit(self) -> Unit | None:
        result = self.unknown or self.provision.symbol
        return definition_of(result, self.pool).unit if result else self.provision.mention.unit_named

    def _declared(self, bound: Bound) -> _Units:
        return {name: definition_of(name, self.pool).unit for name in bound}

    def _prescribes_units(self, bound: Bound) -> bool:
        return bool(self._own_unit) and (any(self._declared(bound).values()) or _has_fitted_constant(self.tree))

    def _could_give(self, number: Number) -> bool:
        """With no dimensions to check, the result's own symbol has to be of the right kind."""
        if is_fractional(self.pool.units.measure(number.unit).dim) if number.unit else False:
            return False
        result = self.unknown or self.provision.symbol
        return not result or could_be(result, number, self.pool) or (self.like is None and not has_own_senses(result))

    def _filled(self, bound: Bound) -> _Filled:
        tree = self.tree
        if self.provision.sentence.has("millions") and not self.unknown:
            tree = Binary(tree.span, "*", Group(tree.span, tree), Number(tree.span, _MILLION))
        return _Filled(self.provision, tree, bound, self.pool, self.like)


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
        if (periods := self._periods()) and (self.like is None or self.like.unit is None):
            return self.on_magnitudes(periods, None)
        if self.like is None or not _has_fractional_power(self.tree):
            return None
        if not self._takes_si():
            return self.with_units()
        result = _in_si(self.like.unit, self.pool)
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

    def _periods(self) -> _Units:
        """The units for an exponent that counts years or bits, and for a rate per year beside it."""
        counted = {name: entry.number.unit for name, entry in self.bound.items() if name in _exponents(self.tree)}
        period = next(filter(None, counted.values()), None)
        if period is None:
            return {}
        per_period = Unit(f"1/{period.text}", tuple((name, -power) for name, power in period.factors))
        return counted | {name: per_period for name, entry in self.bound.items() if measures(entry, per_period)}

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
    return not all(is_whole) or has_root


def _in_declared_unit(entry: Entry, declared: Unit | None) -> Operand:
    """A bare magnitude, as a fitted formula wants it. An angle keeps its degrees for the sine's sake."""
    if is_in("degree", entry.number):
        return operand_for(entry)
    own = entry.number.unit
    target = declared if declared and own else own if any(entry.measure.dim) else None
    offset, one = (in_unit(magnitude, own, target, entry.units) for magnitude in (0.0, 1.0))
    gain = one - offset
    return Operand(Number((0, 0), gain * entry.number.value + offset), entry, gain, offset)
