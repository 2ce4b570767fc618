"""Working in bare numbers whose units cannot give its result, whichever quantities the numbers are taken for.

A fitted formula or an unstated "per metre" fails in that way too, so a step is faulted only where one change mends it.
Any other such step is left undecided.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice, product

from engverify.derive.work.auditing.sums import terms_in
from engverify.derive.work.facts.entries import Entry, operand_for
from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.method.words import is_a_rate_in_words, is_spread_over_a_length, text_after
from engverify.derive.work.records import Departure, Misentry
from engverify.derive.work.solving.coherence import KEEP_DIMENSION
from engverify.derive.work.solving.vocabulary import names_for
from engverify.derive.work.working.forms import is_constant
from engverify.derive.work.working.inferred_units import is_given_at_unit_distance
from engverify.derive.work.working.operands import is_coefficient, without_exponents
from engverify.derive.work.working.products import ROOTS, as_product, coefficient_of
from engverify.derive.work.working.scales import is_plain_number
from engverify.model.expressions import (
    Binary,
    Call,
    Expr,
    Group,
    Negative,
    Number,
    Symbol,
    Unit,
    WithUnit,
    numbers,
    swapped,
    walk,
)
from engverify.notation import constants
from engverify.notation.dimensions import ANGLE, BIT, GAIN, METRE, NONE, Dimension, combine, dimension
from engverify.notation.rendering import render
from engverify.notation.units import UnitSystem

_MOST_READINGS = 200
_MERE_COEFFICIENTS = {0.5, 1, 2, 4, 8, 12, 24, 60, 365, 1000, 3600, 1e6}
_COULOMB_OR_CELSIUS = "C"
_USUAL_BASES = (dimension(second=1), dimension(kilogram=1), METRE, dimension(meter=2), dimension(meter=3))
_ACCELERATION = dimension(meter=1, second=-2)

Readings = frozenset[Dimension] | None
"""The dimensions that something may have; None where it may have any."""
_PURE = frozenset({NONE})
_Changes = Iterator[tuple[Expr, str, Entry]]
"""The working with one change, that change in words, and the quantity that it concerns."""


def incoherent_steps(steps: list[WrittenStep], is_a_formula: Callable[[WrittenStep], bool]) -> Iterator[Misentry]:
    for reader in _misfits(steps, is_a_formula):
        step = reader.step
        changes = chain(_inversions(step), _insertions(step))
        mends = ((change, source) for tree, change, source in changes if reader.fits(tree))
        for change, source in islice(mends, 1):
            yield Misentry(step.place, f"the units do not give {step.result}, as they would {change}", source)


def unmended_steps(steps: list[WrittenStep], is_a_formula: Callable[[WrittenStep], bool]) -> Iterator[Departure]:
    for step in (reader.step for reader in _misfits(steps, is_a_formula)):
        if step.result.number.unit or any(any(source.measure.dim) for source in step.worked.inputs):
            why = f"the units of the quantities in this working do not give {step.result}"
            yield Departure(step.place, why, (), certain=False, needed="Write each number with its unit.")


def _misfits(steps: list[WrittenStep], is_a_formula: Callable[[WrittenStep], bool]) -> Iterator[_Reader]:
    """A step that is just what the evidence prescribes needs no units of its own."""
    bare: dict[Entry, Readings] = {}
    for step in steps:
        reader = _Reader(step, bare)
        if not step.result.number.unit:
            bare[step.result] = reader.of(step.tree) or None
        hides_a_distance = any(map(is_given_at_unit_distance, step.recipe.operands))
        if not (hides_a_distance or _changes_scale(step) or reader.may_fit(step.tree) or is_a_formula(step)):
            yield reader


def _changes_scale(step: WrittenStep) -> bool:
    """As from °C to °F."""
    inputs = step.worked.inputs
    return len(inputs) == 1 and bool(inputs[0].measure.datum) and inputs[0].measure.dim == step.result.measure.dim


def is_coherent(step: WrittenStep) -> bool:
    return _Reader(step, {}).fits(step.tree)


def _inversions(step: WrittenStep) -> _Changes:
    for node in walk(step.tree):
        if isinstance(node, Binary) and node.operator in "*/" and (operands := step.operands_in(node.right)):
            operator, verb = ("/", "dividing") if node.operator == "*" else ("*", "multiplying")
            tree = swapped(step.tree, node, replace(node, operator=operator))
            yield tree, f"on {verb} by {render(node.right)}", operands[0].entry


def _insertions(step: WrittenStep) -> _Changes:
    """None where a number that passes for a coefficient could be the missing quantity in another form."""
    factors = without_exponents(step.tree)
    loose = {number.value for number in factors if not number.unit and not step.operand(number)}
    is_plain = loose <= _MERE_COEFFICIENTS and bool(step.result.number.unit or step.formulas)
    for idle, number, operator in product(step.idle_quantities, factors, "*/") if is_plain else ():
        added = Binary(number.span, operator, number, operand_for(idle).node)
        yield swapped(step.tree, number, added), f"with {idle}, which is never used", idle


class _Reader:
    def __init__(self, step: WrittenStep, bare: dict[Entry, Readings]) -> None:
        self.step = step
        self.units = step.pool.units
        self.bare = bare
        """For earlier results that were written with no unit."""
        self._numbers = {id(number): self._meanings(number) for number in numbers(step.tree) if not number.unit}

    def may_fit(self, tree: Expr) -> bool:
        found, wanted = self.of(tree), self._wanted()
        return found is None or bool(found if wanted is None else found & wanted)

    def fits(self, tree: Expr) -> bool:
        return self.of(tree) is not None and self.may_fit(tree)

    def _wanted(self) -> Readings:
        result = self.step.result
        if not result.number.unit:
            pool = self.step.pool
            is_intermediate = any(result in later.inputs and later not in pool.rounded for later in pool.results)
            return (
                None
                if is_a_rate_in_words(result) or (is_intermediate and not self.step.name & names_for("quotient"))
                else _PURE
            )
        found = None if is_a_rate_in_words(result) else self._entry(result)
        ones = (each for each in self.step.pool.entries if each.is_fact and each.number.value == 1 and each.number.unit)
        for one in (each for each in ones if len(each.number.unit.factors if each.number.unit else ()) > 1):
            found = found and found | {combine(dim, one.measure.dim, -1) for dim in found}  # 1.0 kg/L goes unwritten.
        if found and is_spread_over_a_length(self.step):
            return found | {combine(dim, METRE, power) for dim in found for power in (1, -1)}
        return found

    def of(self, node: Expr) -> Readings:
        match node:
            case Number():
                return _of_unit(node.unit, self.units) if node.unit else self._numbers.get(id(node), _PURE)
            case Symbol():
                return _PURE
            case Group() | Negative():
                return self.of(node.inner)
            case WithUnit():
                return _of_unit(node.unit, self.units)
            case Binary(_, "+" | "-", left, right):
                return _shared([self.of(left), self.of(right)])
            case Binary(_, "^", base, exponent):
                is_fitted = any(map(self.step.operand, numbers(exponent)))
                return None if is_fitted else _joined(_PURE, self.of(base), coefficient_of(as_product(exponent)))
            case Binary(_, operator, left, right):
                return _joined(self.of(left), self.of(right), -1 if operator == "/" else 1)
            case Call(_, function, arguments) if function in ROOTS:
                return _joined(_PURE, self.of(arguments[0]), ROOTS[function])
            case Call(_, function, arguments):
                return _shared(list(map(self.of, arguments))) if function in KEEP_DIMENSION else _PURE

    def _meanings(self, number: Number) -> Readings:
        meanings = self.step.meanings(number)
        found = [self._entry(entry) for entry in meanings]
        is_only_converted = all(entry.number.value != number.value for entry in meanings)
        if found and is_only_converted and any(f"{number.value:g} ×" in each.plain for each in self.step.pool.evidence):
            found.append(_PURE)  # The 1.2 of "1.2 × (…)" need not be a given 1200 ns.
        if is_constant(number):
            found += [_PURE, *(_of_unit(unit, self.units) for unit in constants.customary_units(number.value))]
        if not found or None in found:
            return None
        return frozenset(dim for each in found for dim in each or ())

    def _entry(self, entry: Entry) -> Readings:
        number, pool = entry.number, self.step.pool
        if number.unit:
            found = _of_unit(number.unit, self.units)
            if found and (is_a_rate_in_words(entry) or _is_said_of_one_unit(entry)):
                return self._per_something(entry, found)
            if found is None:
                return None
            return found | _PURE if is_coefficient(entry, pool) else found
        if entry.recipe:
            return self.bare.get(entry)
        names_units = bool(entry.sentence and entry.sentence.units_named)
        if is_coefficient(entry, pool):
            is_a_multiple = is_plain_number(number.value) and text_after(entry).startswith(" times ")
            return _PURE if number.value in _MERE_COEFFICIENTS or (is_a_multiple and not names_units) else None
        if names_units or (entry.is_fact and _is_added(entry, self.step)):
            return None
        is_a_count = number.value % 1 == 0 and bool(entry.mention and entry.mention.counted)
        return _PURE if is_a_count or is_plain_number(number.value) else None

    def _per_something(self, entry: Entry, found: frozenset[Dimension]) -> Readings:
        """It is per one or two of: a count, a usual base, and the other quantities of the step."""
        others = [each for each in self.step.worked.inputs if each is not entry]
        if not all(each.number.unit or each.is_fact for each in others):
            return None
        pers = frozenset({NONE, *_USUAL_BASES, *(each.measure.dim for each in others)})
        return _joined(_joined(found, pers, -1), pers, -1)


def _is_said_of_one_unit(entry: Entry) -> bool:
    """ "1 cfs gives 1.98 acre-feet"."""
    beside = (each.number for each in entry.sentence.mentions) if entry.sentence and entry.is_fact else ()
    return any(number and number.value == 1 and number.unit not in (None, entry.number.unit) for number in beside)


def _is_added(entry: Entry, step: WrittenStep) -> bool:
    """A table's bare figure has the unit of whatever it is added to."""
    return any(term.lone and term.lone.entry is entry for term in terms_in(step.worked) if entry.number.step < 1)


def _of_unit(unit: Unit, units: UnitSystem) -> Readings:
    """Angles and turns count as pure numbers, pounds as a mass or a force, and "L a day" as litres too."""
    dim = units.measure(unit).dim
    if dim[GAIN] or unit.text == _COULOMB_OR_CELSIUS:
        return None
    found = {dim[:ANGLE] + NONE[ANGLE:BIT] + dim[BIT:]}
    for name, power in unit.factors:
        if name.startswith(("lb", "ton")):
            found |= {combine(each, _ACCELERATION, sign * power) for each in found for sign in (1, -1)}
        elif power < 0 and "/" not in unit.text and " " in unit.text:
            found |= {combine(each, units.measure(Unit(name, ((name, 1),))).dim, -power) for each in found}
    return frozenset(found)


def _joined(left: Readings, right: Readings, power: float) -> Readings:
    if left is None or right is None or len(left) * len(right) > _MOST_READINGS:
        return None
    return frozenset(combine(one, other, power) for one, other in product(left, right))


def _shared(terms: list[Readings]) -> Readings:
    known = [term for term in terms if term is not None]
    return frozenset.intersection(*known) if known else None
