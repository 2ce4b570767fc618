"""Turns each link of a chain into a tree of numbers, with the units and the rounding that it implies."""

from __future__ import annotations

import math
from dataclasses import replace

from engverify.derive.arithmetic.agreement import Fit, agree, rounding_fit, settle
from engverify.derive.work.working.operands import Bound, bind_numbers
from engverify.derive.work.working.steps import Site, value_of
from engverify.derive.work.working.strays import with_strays_explained
from engverify.derive.work.working.substitution import UNIT_OR_SYMBOL, Substituted, substitute
from engverify.model.expressions import Binary, Expr, Group, Number, Unit, WithUnit, literal, numbers, rewrite
from engverify.notation.readings import Reading
from engverify.notation.units import UnitSystem

SMALLEST_ROUNDED_INTEGER = 25
"""A smaller whole number in a middle link is a count or a coefficient."""
MOST_ROUNDING_OF_AN_OPERAND = 0.02
_PREFIX_STEPS = tuple(1000.0**power for power in (1, -1, 2, -2, 3, -3))


def first_link(links: list[Expr], site: Site) -> tuple[Bound, Reading]:
    """The working, and whether the `L` of `1.6L` is a unit or a symbol, which holds for the whole chain."""
    link = links[0]
    target = next((later for later in links[1:] if has_units(_substituted(later, site, Reading()).tree)), links[-1])
    reading = _reading(link, target, site)
    working = _substituted(link, site, reading)
    written = [number for number in map(literal, links[1:]) if number]
    result = next((number for number in written if number.unit), written[0] if written else None)
    bound = bind_numbers(working, site.pool, site.place.sentence, shows_units=_shows_units(working.tree, result, site))
    return (with_strays_explained(bound, result, site) if site.pool.is_case else bound), reading


def _reading(link: Expr, target: Expr, site: Site) -> Reading:
    def sides_under(reading: Reading) -> tuple[Expr, Expr]:
        tree = _substituted(link, site, reading).tree
        is_result = target is not link and literal(target)
        return tree, target if is_result else _substituted(target, site, reading).tree

    probe = Reading()
    sides_under(probe)
    settled = settle(sides_under, site.pool.units, rounding_fit).reading if probe.picks else probe
    return Reading(
        {
            question: answer
            for question, answer in settled.answers.items()
            if question in probe.picks or question.endswith(UNIT_OR_SYMBOL)
        }
    )


def _shows_units(tree: Expr, result: Number | None, site: Site) -> bool:
    """Its quantities all carry their units, unlike the volts of `5 × (1 − 5/16) / (5 µH × 500 kHz) = 1.4 A`."""
    if sum(bool(number.unit) for number in numbers(tree)) <= 1:
        return False
    return result is None or not site.pool.is_case or site.agree(tree, result).fit is not Fit.MISMATCHED


def next_link(link: Expr, previous: Expr, later: list[Expr], site: Site, reading: Reading) -> Expr:
    current = literal(link) or _with_new_numbers_rounded(_bound(link, site, reading.again()).tree, previous)
    unit = next((result.unit for result in map(literal, later) if result and result.unit), None)
    if unit and not has_units(current) and any(number.unit for number in numbers(previous)):
        return _with_implied_unit(current, previous, unit, site.pool.units)
    return current


def has_units(tree: Expr) -> bool:
    return isinstance(tree, WithUnit) or any(number.unit for number in numbers(tree))


def _substituted(link: Expr, site: Site, reading: Reading) -> Substituted:
    return substitute(link, site.pool.named, site.pool.units, reading)


def _bound(link: Expr, site: Site, reading: Reading) -> Bound:
    working = _substituted(link, site, reading)
    return bind_numbers(working, site.pool, site.place.sentence, shows_units=_shows_units(working.tree, None, site))


def _with_new_numbers_rounded(tree: Expr, previous: Expr) -> Expr:
    """A number that first appears in a middle link is a rounded intermediate result."""
    earlier = {number.value for number in numbers(previous)}

    def change(node: Expr) -> Expr | None:
        if not isinstance(node, Number) or node.value in earlier:
            return None
        if node.step >= 1 and abs(node.value) < SMALLEST_ROUNDED_INTEGER:
            return None
        return replace(node, slack=max(node.slack, min(node.step / 2, abs(node.value) * MOST_ROUNDING_OF_AN_OPERAND)))

    return rewrite(tree, change)


def _with_implied_unit(link: Expr, previous: Expr, unit: Unit, units: UnitSystem) -> Expr:
    """A middle link without units is in those of the result, of the link before, or of SI."""
    if (before := value_of(previous, units)) is None:
        return link
    scale = units.measure(unit).scale
    candidates = (_in_unit(link, factor, unit) for factor in (1.0, before.scale / scale, 1 / scale, *_PREFIX_STEPS))
    return min(candidates, key=lambda candidate: _distance(previous, candidate, units))


def _in_unit(link: Expr, factor: float, unit: Unit) -> Expr:
    if written := literal(link):
        return replace(written, value=written.value * factor, step=written.step * factor, unit=unit)
    span = link.span
    inner = link if math.isclose(factor, 1) else Binary(span, "*", Group(span, link), Number(span, factor))
    return WithUnit(span, Group(span, inner), unit)


def _distance(previous: Expr, link: Expr, units: UnitSystem) -> float:
    agreement = agree(previous, link, units)
    sides = agreement.sides
    if sides is None or not sides.computed or not sides.written:
        return math.inf
    return 0.0 if agreement.fit.holds else abs(math.log(abs(sides.written / sides.computed)))
