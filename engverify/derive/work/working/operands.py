"""Which known quantity each number in a piece of working stands for."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations

from engverify.derive.work.facts.entries import Entry, Operand, Origin, Recipe, alike, operand_for, rounding_slack
from engverify.derive.work.facts.pool import Pool, rounds_to
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.working.substitution import Substituted
from engverify.model.expressions import Binary, Expr, Number, numbers, rewrite, ungrouped, walk
from engverify.model.statements import Sentence
from engverify.notation import constants
from engverify.notation.dimensions import GAIN, LENGTH, METRE, RADIAN, is_pure
from engverify.notation.numerals import figures

_AS_WRITTEN, _CONVERTED, _ADAPTED = range(3)


@dataclass
class Bound:
    tree: Expr
    operands: list[Operand]
    rivals: dict[int, list[Operand]] = field(default_factory=dict)
    """By `id` of a number: every equally good match for it."""
    strays: list[Number] = field(default_factory=list)
    """Numbers that match nothing and are no customary constant."""


def bind_numbers(working: Substituted, pool: Pool, sentence: Sentence) -> Bound:
    bound = Bound(working.tree, list(working.operands))
    skipped = {id(operand.node) for operand in working.operands} | {id(number) for number in _exponents(working.tree)}
    exponents = {id(number) for number in _exponents(working.tree)}

    shows_units = sum(bool(number.unit) for number in numbers(working.tree)) > 1

    def change(node: Expr) -> Expr | None:
        if not isinstance(node, Number) or (
            id(node) in skipped and (id(node) not in exponents or node.value == int(node.value))
        ):
            return None
        matches = best_matches(node, pool, sentence)
        if shows_units and not node.unit and is_constant(node):
            # Beside operands that carry their units, the 3 of √3 is only a 3.
            matches = [match for match in matches if not match.entry.number.unit]
        if not matches and not is_constant(node) and pool.is_case and id(node) not in exponents:
            matches = _hidden_step(node, pool)
        if not matches:
            bound.strays += [node] * (not is_constant(node) and id(node) not in exponents)
            return None
        taken = pool.operands | {operand.entry for operand in bound.operands}
        peers = [
            m
            for m in matches
            if m.entry.is_fact and m.gain == matches[0].gain and m.entry.number.step == matches[0].entry.number.step
        ]
        repeated = any(operand.entry is matches[0].entry for operand in bound.operands)
        first = next((m for m in peers if m.entry not in taken), matches[0]) if repeated else matches[0]
        rounded = replace(node, slack=rounding_slack(first.entry, node.value, node.step, first.gain, first.offset))
        bound.operands.append(replace(first, node=rounded))
        bound.rivals[id(rounded)] = matches
        return rounded

    bound.tree = rewrite(working.tree, change)
    return bound


def _exponents(tree: Expr) -> Iterator[Number]:
    for node in walk(tree):
        if (
            isinstance(node, Binary)
            and node.operator == "^"
            and not (isinstance(node.left, Number) and node.left.value in (2, 10))
        ):
            inner = ungrouped(node.right)
            is_simple = len(numbers(inner)) == 1 or all(constants.is_structural(n.value) for n in numbers(inner))
            yield from numbers(inner) if is_simple else ()


def is_constant(number: Number) -> bool:
    value = number.value
    if number.unit:
        is_conversion = len(number.unit.factors) > 1 and constants.is_conversion(value)
        return (
            value in (0, 1)
            or constants.is_customary(value)
            or is_conversion
            or (value == 100 and number.unit.text == "%")
        )
    is_whole = not number.step or number.step >= 1 or value in (0, 1, 0.5, 0.25)
    return (
        (constants.is_structural(value) and is_whole) or constants.is_conversion(value) or constants.is_customary(value)
    )


def best_matches(number: Number, pool: Pool, sentence: Sentence) -> list[Operand]:
    ranked = [
        (
            (kind, pool.standing(entry) <= Standing.PASSED_OVER, not _is_value(entry, pool)),
            Operand(number, entry, gain, offset),
        )
        for entry in reversed(pool.entries)
        if entry.origin is not Origin.NOTEBOOK
        for kind, gain, offset in _forms(entry, number, pool)
        if _matches(entry, number, gain, offset)
    ]
    if not ranked:
        return []
    live = [each for each in ranked if not each[0][1] and not each[0][2] and each[0][0] < _ADAPTED]
    # A converted value that applies is a likelier source than a threshold with the same digits.
    if live and not is_constant(number):
        ranked = live + [each for each in ranked if each[0][0] == _AS_WRITTEN and _is_coefficient(each[1].entry, pool)]
    best = min(rank[:2] for rank, _ in ranked)
    kept = sorted(
        (each for each in ranked if each[0][:2] == best),
        key=lambda each: (
            each[0],
            each[1].entry.number.step != number.step,
            not _is_cited(each[1].entry, pool, sentence),
        ),
    )
    also = [
        operand
        for rank, operand in ranked
        if rank[0] == _CONVERTED and best[0] == _AS_WRITTEN and not rank[1] and not rank[2]
    ]
    return list({operand.entry: operand for operand in [*(o for _, o in kept), *also]}.values())


def _is_coefficient(entry: Entry, pool: Pool) -> bool:
    return entry in pool.provision_of and pool.provision_of[entry].is_constant


def _is_value(entry: Entry, pool: Pool) -> bool:
    provision = pool.provision_of.get(entry)
    return not provision or not (provision.item and provision.is_key and (provision.bound or provision.row))


def _is_cited(entry: Entry, pool: Pool, sentence: Sentence) -> bool:
    provision = pool.provision_of.get(entry)
    return not provision or not provision.item or provision.item.number in sentence.cited


def _matches(entry: Entry, number: Number, gain: float, offset: float) -> bool:
    exactly = entry.recipe is None
    if is_constant(number) and figures(number.value, number.step) < 3:
        # The 1 of 1/n is not a limit of 1.0 m/s.
        is_coincidence = (
            number.step >= 1 > entry.number.step > 0
            and number.value <= 2
            and gain == 1
            and entry.is_fact
            and entry.number.unit
        )
        return math.isclose(gain * entry.number.value + offset, number.value) and not is_coincidence
    return any(
        rounds_to(gain * value + offset, number, exactly=exactly) for value in {entry.number.value, entry.value()}
    )


def _forms(entry: Entry, number: Number, pool: Pool) -> Iterator[tuple[int, float, float]]:
    """The ways in which an entry is entered in working, as (kind, gain, offset)."""
    sign = -1.0 if entry.number.value * number.value < 0 else 1.0
    measure = entry.measure
    if number.unit:
        if entry.number.unit is None or alike(entry.number, number, pool.units):
            zero, one = (
                replace(entry, number=replace(entry.number, value=x)).value_in(number, as_written=True)
                for x in (0.0, 1.0)
            )
            yield _AS_WRITTEN if one - zero == 1 else _CONVERTED, sign * (one - zero), zero
            if entry.number.unit is None:
                yield _CONVERTED, sign, 0.0
            elif measure.dim in (METRE, RADIAN):
                yield _ADAPTED, (one - zero) / 2, 0.0
            elif measure.datum and zero == 0:
                yield _ADAPTED, one, measure.datum / measure.scale * one
        return
    yield _AS_WRITTEN, sign, 0.0
    if not pool.is_case and entry.origin is not Origin.RESULT and is_constant(number):
        return
    trivial = (
        is_constant(number)
        and number.value >= 1
        and (figures(number.value, number.step) < 2 or constants.is_power_of_ten(number.value))
    )
    if is_pure(measure.dim) and not any(measure.dim):
        fraction = measure.scale
        if fraction != 1:
            yield _CONVERTED, sign * fraction, 0.0
        if fraction != 1 or 0 < entry.number.value < 1:
            yield from ((_ADAPTED, direction * fraction, 1.0) for direction in (1, -1))
            yield _ADAPTED, *((-1.0, 100.0) if fraction == 0.01 else (100.0, 0.0))
        if entry.number.unit is None and not trivial and (entry.recipe or _lacks_its_unit(entry, pool)):
            yield from ((_ADAPTED, 1000.0**power, 0.0) for power in (1, -1, 2, -2))
        return
    if measure.dim[GAIN] and not trivial:
        yield from ((_ADAPTED, sign / per_decade, 0.0) for per_decade in (10, 20))
    for gain in _unit_changes(entry):
        if not trivial or gain == measure.scale:
            yield _CONVERTED, sign * gain, 0.0
    if measure.datum:
        yield from (
            (_CONVERTED, gain, measure.datum / measure.scale * gain)
            for gain in {1.0, measure.scale, measure.scale / 1000}
        )
    if measure.dim in (METRE, RADIAN) and not trivial:
        yield from ((_ADAPTED, gain / 2, 0.0) for gain in (1.0, measure.scale))


def _lacks_its_unit(entry: Entry, pool: Pool) -> bool:
    return entry in pool.provision_of and bool(pool.provision_of[entry].row)


def _unit_changes(entry: Entry) -> set[float]:
    measure, unit = entry.measure, entry.number.unit
    assert unit
    bases = {1.0, measure.scale}
    for spelling, power in unit.factors:
        for ratio in constants.unit_ratios(spelling):
            bases |= {base * ratio**power for base in bases if len(bases) < 40}
    if measure.dim[LENGTH] and len(unit.factors) == 1 and unit.text.endswith(("m", "2", "3", "4")):
        bases.add(measure.scale * 100 ** measure.dim[LENGTH])
    return {
        base * 1000.0**power for base in bases for power in range(-4, 5) if abs(power) < 3 or base in (1, measure.scale)
    } - {1.0}


def _hidden_step(number: Number, pool: Pool) -> list[Operand]:
    """A sum, difference or product of two known quantities, worked in the author's head."""
    live = [entry for entry in pool.entries if pool.is_live(entry) and entry.number.value]
    precise = figures(number.value, number.step) >= 3
    for first, second in combinations(reversed(live), 2):
        same = first.number.unit == second.number.unit
        a, b = first.number.value, second.number.value
        for operator, left, right, value in (
            ("+", first, second, a + b if same else math.nan),
            ("-", first, second, a - b if same else math.nan),
            ("-", second, first, b - a if same else math.nan),
            ("*", first, second, a * b),
            ("/", first, second, a / b if precise else math.nan),
            ("/", second, first, b / a if precise else math.nan),
        ):
            if math.isclose(value, number.value) and (operator in "+-" or 1 not in (a, b)):
                operands = [operand_for(part) for part in (left, right)]
                operands = [replace(operand, node=replace(operand.node, unit=None)) for operand in operands]
                tree = Binary((0, 0), operator, operands[0].node, operands[1].node)
                unit = number.unit or (left.number.unit if operator in "+-" and not left.measure.datum else None)
                entry = Entry(
                    replace(number, unit=unit),
                    Origin.WORKED_OUT,
                    left.at,
                    pool.units,
                    recipe=Recipe(tree, tuple(operands)),
                )
                return [Operand(number, entry)]
    return []
