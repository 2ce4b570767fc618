"""A temperature difference has no zero: 273 belongs on a reading, and never on a rise."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from engverify.derive.work.facts.entries import Entry, Operand, Origin, Recipe
from engverify.derive.work.working.operands import Bound
from engverify.derive.work.working.products import signed_terms
from engverify.derive.work.working.steps import Site
from engverify.derive.work.working.substitution import is_difference
from engverify.model.expressions import Binary, Expr, Number, children, numbers, swapped
from engverify.notation.dimensions import KELVIN

_ZEROS = (273, 273.15, 273.2, 460, 459.67)


def is_called_a_difference(entry: Entry) -> bool:
    sentence, mention = entry.sentence, entry.mention
    if is_difference(entry.symbol):
        return True
    if sentence is None or mention is None:
        return False
    is_a_step = any(cue.span[1] + 1 == mention.span[0] for cue in sentence.found("each"))  # "for each 5 °C"
    return is_a_step or sentence.has("change", mention.lead) or _is_followed_by_change(entry)


def _is_followed_by_change(entry: Entry) -> bool:
    assert entry.sentence and entry.mention
    end = entry.mention.span[1]
    return entry.sentence.has("change", (end, end + 2))


def without_false_zero(working: Bound, site: Site) -> Recipe | None:
    """`ΔT = 56 − 27 + 273`, as it should have been; None for working with no such fault."""
    with_units = (number for number in working.unmatched() if number.unit and number.value not in _ZEROS)
    own = (Operand(number, Entry(number, Origin.DECLARED, site.place.at, site.pool.units)) for number in with_units)
    operand_of = {id(operand.node): operand for operand in (*working.operands, *own)}
    for total in _outermost_sums(working.tree):
        terms = [(sign, numbers(term)) for sign, term in signed_terms(total)]
        if any(len(found) != 1 for _, found in terms):
            continue
        zeros = [found[0] for _, found in terms if found[0].value in _ZEROS and id(found[0]) not in operand_of]
        others = [(sign, operand_of[id(found[0])]) for sign, found in terms if id(found[0]) in operand_of]
        if len(zeros) == 1 == len(terms) - len(others) and _is_a_difference(others, site):
            return Recipe(swapped(working.tree, zeros[0], _nothing(zeros[0])), tuple(working.operands))
    return None


def _nothing(zero: Number) -> Number:
    return replace(zero, value=0.0)


def _outermost_sums(tree: Expr) -> Iterator[Expr]:
    if isinstance(tree, Binary) and tree.operator in "+-":
        yield tree
        return
    for child in children(tree):
        yield from _outermost_sums(child)


def _is_a_difference(terms: list[tuple[int, Operand]], site: Site) -> bool:
    """One value that is marked as a difference, or two readings that cancel in what is called one."""
    if any(operand.entry.measure.dim != KELVIN or operand.offset for _, operand in terms):
        return False
    match terms:
        case [(_, operand)]:
            unit = operand.entry.number.unit
            return unit is not None and unit.factors[0][0].startswith("Δ")
        case [(sign, first), (other_sign, second)] if sign * first.gain == -other_sign * second.gain:
            are_readings = all(
                each.entry.measure.datum and not is_called_a_difference(each.entry) for each in (first, second)
            )
            return are_readings and site.is_difference
    return False
