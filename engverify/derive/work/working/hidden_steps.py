"""A number in working that the author worked out from known quantities without showing how."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, permutations, product

from engverify.derive.work.facts.entries import Entry, Operand, Origin, Recipe, alike, operand_for, worked_out
from engverify.derive.work.facts.pool import Pool, rounds_to
from engverify.derive.work.working.operands import exponents
from engverify.derive.work.working.scales import nearest_prefix
from engverify.derive.work.working.substitution import as_difference
from engverify.derive.work.working.weights import GRAVITY
from engverify.model.expressions import Binary, Call, Expr, Group, Number, WithUnit, numbers
from engverify.notation.dimensions import CURRENT, DECIBEL, METRE, RADIAN, dimension
from engverify.notation.numerals import figures
from engverify.reading.statements.cues import terms_of
from engverify.reading.words import word_lists

FIGURES_OF_A_ROUNDED_STEP = 3
"""With fewer, some pair of quantities rounds to it by chance."""
MAX_QUANTITIES = 20
_NOWHERE = (0, 0)
_KILOGRAM = dimension(kilogram=1)
_SECOND = dimension(second=1)
_BITS = dimension(bit=1)
_PERIODS = (1, 60, 3600, 86_400, 7 * 86_400, 365 * 86_400)
_TRIGONOMETRY = {"sin": math.sin, "cos": math.cos, "tan": math.tan}
_POWERS = ((2,), (3,), (1, 1), (1, -1), (1, 2), (1, 1, 1), (1, 1, -1))
"""The products that an author works in the head, simplest first."""


@dataclass(frozen=True, slots=True)
class _Product:
    powers: tuple[tuple[Entry, int], ...]
    constant: Number | None = None

    def magnitudes(self) -> tuple[float, float]:
        """In SI units, and in the units that the quantities were given in."""
        in_si = math.prod((entry.number.value * entry.measure.scale) ** power for entry, power in self.powers)
        in_si *= self.constant.value if self.constant else 1
        scale = math.prod(entry.measure.scale**power for entry, power in self.powers if any(entry.measure.dim))
        return in_si, in_si / scale

    def recipe(self) -> Recipe:
        operands = tuple(operand_for(entry) for entry, _ in self.powers)
        result: Expr | None = self.constant
        for operand, (_, power) in zip(operands, self.powers, strict=True):
            factor = operand.node if abs(power) == 1 else Binary(_NOWHERE, "^", operand.node, Number(_NOWHERE, power))
            result = Binary(_NOWHERE, "/" if power < 0 else "*", result, factor) if result else factor
        assert result
        return Recipe(result, operands)


@dataclass(frozen=True, slots=True)
class _Sum:
    terms: tuple[tuple[Entry, int], ...]

    def magnitudes(self) -> tuple[float, float]:
        total = sum(sign * entry.number.value * entry.measure.scale for entry, sign in self.terms)
        return total, total / self.terms[0][0].measure.scale

    def recipe(self) -> Recipe:
        operands = tuple(operand_for(entry) for entry, _ in self.terms)
        tree: Expr = operands[0].node
        for operand, (_, sign) in zip(operands[1:], self.terms[1:], strict=True):
            tree = Binary(_NOWHERE, "+" if sign > 0 else "-", tree, operand.node)
        return Recipe(tree, operands)


def possible_steps(number: Number, known: list[Entry], pool: Pool) -> Iterator[Operand]:
    """Each with its true unit, simplest first."""
    newest_first = known[::-1]
    for step, parts in _steps(
        sorted(newest_first, key=lambda entry: entry in pool.operands)[:MAX_QUANTITIES], _coefficients(pool)
    ):
        value = _unrounded(number, step, pool)
        # A long step that was skipped uses something that no working has used yet.
        if value is None or (len(parts) > 2 and pool.operands.issuperset(parts)):
            continue
        recipe = step.recipe()
        entry = worked_out(recipe.tree, list(recipe.operands), parts[0].at, pool.units)
        if entry and entry.number.value and (not number.unit or alike(entry.number, number, pool.units)):
            entry.number = as_difference(entry.number) if _subtracts(step) else entry.number
            yield Operand(number, entry, value / entry.number.value)


def _subtracts(step: _Product | _Sum) -> bool:
    return isinstance(step, _Sum) and sum(sign for _, sign in step.terms) == 0


def _coefficients(pool: Pool) -> list[float]:
    """Numbers that an author folds into a quantity: a half, or one from the evidence's formulas."""
    trees = [each.formula for each in pool.formulas if each.formula]
    powers = {id(number) for tree in trees for number in exponents(tree)}
    written = (number for tree in trees for number in numbers(tree) if id(number) not in powers)
    return list(dict.fromkeys([0.5, 2.0, *(number.value for number in written if number.value not in (0, 1))]))


def _steps(live: list[Entry], coefficients: list[float]) -> Iterator[tuple[_Product | _Sum, tuple[Entry, ...]]]:
    for entry in live:
        yield from ((idiom, (entry,)) for idiom in _idioms(entry))
    for size in (2, 3):
        for parts in combinations(live, size):
            if len({entry.measure.dim for entry in parts}) == 1:
                yield from ((total, parts) for total in _sums(parts))
    for powers in _POWERS:
        for parts in (combinations if len(set(powers)) == 1 else permutations)(live, len(powers)):
            yield _Product(tuple(zip(parts, powers, strict=True))), parts
    for entry, coefficient in product(live, coefficients):
        yield _Product(((entry, 1),), Number(_NOWHERE, coefficient)), (entry,)


def _sums(parts: tuple[Entry, ...]) -> Iterator[_Sum]:
    yield _Sum(tuple((entry, 1) for entry in parts))
    if len(parts) == 2:
        yield from (_Sum(((first, 1), (second, -1))) for first, second in permutations(parts))


def _idioms(entry: Entry) -> Iterator[_Product]:
    """A circle's area or circumference, a weight, and the √3 of three phases."""
    dim = entry.measure.dim
    if dim == METRE:
        for share, power in (math.pi / 4, 2), (math.pi, 1):
            yield _Product(((entry, power),), Number(_NOWHERE, share))
    elif dim == _KILOGRAM:
        yield _Product(((entry, 1),), GRAVITY)
    elif dim[CURRENT]:
        yield _Product(((entry, 1),), Number(_NOWHERE, math.sqrt(3)))


def _unrounded(number: Number, step: _Product | _Sum, pool: Pool) -> float | None:
    """The step's value in the number's own scale, if it gives that number."""
    try:
        in_si, as_given = step.magnitudes()
    except OverflowError:
        return None
    if number.unit:
        values = [in_si / pool.units.measure(number.unit).scale]
    else:
        values = [value * nearest_prefix(value, number.value) for value in (in_si, as_given)]
    may_be_rounded = figures(number.value, number.step) >= FIGURES_OF_A_ROUNDED_STEP
    for value in values:
        if math.isclose(value, number.value) or (may_be_rounded and rounds_to(value, number)):
            return value
    return None


def function_of_a_quantity(number: Number, known: list[Entry], pool: Pool) -> Operand | None:
    """What the author takes straight from a calculator. Only enough digits can tell it from chance."""
    if figures(number.value, number.step) >= FIGURES_OF_A_ROUNDED_STEP and (binary := _in_base_two(number, known)):
        return binary
    if number.unit or number.step >= 1 or figures(number.value, number.step) < FIGURES_OF_A_ROUNDED_STEP:
        return None
    cosines = known if terms_of(word_lists("working")["cosines"]["name"]) <= pool.known_terms else []
    return _of_an_angle(number, known) or _of_a_cosine(number, cosines) or _of_a_level(number, known)


def _in_base_two(number: Number, known: list[Entry]) -> Operand | None:
    """65,536 for 16 bits, or 14.6 bits for 25,000 codes."""
    for source in (entry for entry in reversed(known) if entry.number.value >= 1):
        operand, value = _bare_operand(source), source.number.value
        if number.unit and source.units.measure(number.unit).dim == _BITS and not source.number.unit:
            tree: Expr = WithUnit(_NOWHERE, Call(_NOWHERE, "log2", (operand.node,)), number.unit)
        elif not number.unit and source.measure.dim == _BITS and math.log2(abs(number.value) or 1) == value:
            tree = Binary(_NOWHERE, "^", Number(_NOWHERE, 2.0), operand.node)
        else:
            continue
        entry = worked_out(tree, [operand], source.at, source.units, number)
        if entry and rounds_to(entry.number.value, number):
            return Operand(number, entry)
    return None


def _of_an_angle(number: Number, known: list[Entry]) -> Operand | None:
    """0.866 for the cosine of a given 30°, or 1.155 for its reciprocal."""
    angles = (entry for entry in known if entry.measure.dim == RADIAN)
    for angle, (name, function), is_inverse in product(angles, _TRIGONOMETRY.items(), (False, True)):
        value = function(angle.number.value * angle.measure.scale)
        if value and rounds_to(1 / value if is_inverse else value, number):
            operand = operand_for(angle)
            call = Call(_NOWHERE, name, (operand.node,))
            tree = Binary(_NOWHERE, "/", Number(_NOWHERE, 1.0), call) if is_inverse else call
            entry = worked_out(tree, [operand], angle.at, angle.units)
            return Operand(number, entry) if entry else None
    return None


def _of_a_cosine(number: Number, known: list[Entry]) -> Operand | None:
    """0.527 for the sine, or 0.620 for the tangent, at a power factor of 0.85."""
    cosines = (entry for entry in known if entry.is_fact and not entry.number.unit and 0 < entry.number.value < 1)
    for cosine, name in product(cosines, ("sin", "tan")):
        if rounds_to(_TRIGONOMETRY[name](math.acos(cosine.number.value)), number):
            operand = operand_for(cosine)
            tree = Call(_NOWHERE, name, (Call(_NOWHERE, "acos", (operand.node,)),))
            entry = worked_out(tree, [operand], cosine.at, cosine.units)
            return Operand(number, entry) if entry else None
    return None


def _of_a_level(number: Number, known: list[Entry]) -> Operand | None:
    """15.85 for a gain of 12 dBi."""
    ten = Number(_NOWHERE, 10.0)
    for level in (entry for entry in known if entry.measure.dim == DECIBEL):
        operand = _bare_operand(level)
        tree = Binary(_NOWHERE, "^", ten, Group(_NOWHERE, Binary(_NOWHERE, "/", operand.node, ten)))
        entry = worked_out(tree, [operand], level.at, level.units)
        if entry and rounds_to(entry.number.value, number):
            return Operand(number, entry)
    return None


def rest_of_a_period(number: Number, known: list[Entry]) -> Operand | None:
    """58 for the rest of a minute, where something is on for 2 s of it."""
    spans = (entry for entry in known if entry.is_fact and entry.number.unit)
    for span in (entry for entry in spans if entry.measure.dim == _SECOND or not any(entry.measure.dim)):
        whole = number.value + span.number.value
        if not number.unit and any(math.isclose(whole * span.measure.scale, period) for period in _PERIODS):
            operand = operand_for(span)
            period = Number(_NOWHERE, whole, unit=span.number.unit)
            entry = worked_out(Binary(_NOWHERE, "-", period, operand.node), [operand], span.at, span.units, period)
            return Operand(number, entry) if entry else None
    return None


def evident_step(number: Number, known: list[Entry]) -> Operand | None:
    """Two quantities give exactly these digits, so the step stands even where its unit cannot be confirmed."""
    may_divide = figures(number.value, number.step) >= FIGURES_OF_A_ROUNDED_STEP
    for first, second in combinations(reversed(known), 2):
        for left, operator, right, value in _of_two(first, second, may_divide):
            if math.isclose(value, number.value):
                return Operand(number, _without_units(number, left, operator, right))
    return None


def _of_two(first: Entry, second: Entry, may_divide: bool) -> Iterator[tuple[Entry, str, Entry, float]]:
    one, other = first.number.value, second.number.value
    if first.number.unit == second.number.unit:
        yield first, "+", second, one + other
        yield first, "-", second, one - other
        yield second, "-", first, other - one
    if 1 in (one, other):
        return
    yield first, "*", second, one * other
    if may_divide:
        yield first, "/", second, one / other
        yield second, "/", first, other / one


def _without_units(number: Number, left: Entry, operator: str, right: Entry) -> Entry:
    first, second = _bare_operand(left), _bare_operand(right)
    recipe = Recipe(Binary(_NOWHERE, operator, first.node, second.node), (first, second))
    keeps_unit = operator in "+-" and not left.measure.datum
    unit = number.unit or (left.number.unit if keeps_unit else None)
    return Entry(replace(number, unit=unit), Origin.WORKED_OUT, left.at, left.units, recipe=recipe)


def _bare_operand(entry: Entry) -> Operand:
    operand = operand_for(entry)
    return replace(operand, node=replace(operand.node, unit=None))
