"""Working that passes for one of the evidence's formulas, and is not that formula on the values that it names."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.method.dimensions import is_coherent
from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.records import Departure
from engverify.derive.work.solving.formulas import Solver
from engverify.derive.work.solving.near_misses import near_misses, omissions
from engverify.derive.work.working.operands import without_exponents
from engverify.derive.work.working.shapes import follows_formula
from engverify.model.expressions import Binary, Expr, Symbol, numbers, symbols, ungrouped, walk
from engverify.notation.constants import is_power_of_ten
from engverify.notation.dimensions import METRE
from engverify.notation.names import symbol_key

_ROUNDING = 0.012
SMALLEST_TELLING_TREE = 5
"""Nodes. With one slip, any step passes for a smaller formula."""


def departures_from_formulas(steps: list[WrittenStep], solver: Solver) -> Iterator[Departure]:
    for formula in (each for each in solver.applicable() if each in solver.pool.formulas_used):
        tied = [step for step in steps if formula in step.formulas]
        if any(_is_followed_in(step, formula, solver) for step in steps):
            found = (_in_inputs(step, formula, solver) or _in_a_multiple(step, formula, solver) for step in tied)
        else:
            is_telling = formula.formula is not None and len(list(walk(formula.formula))) >= SMALLEST_TELLING_TREE
            others = [step for step in steps if not step.formulas and is_telling]
            found = (_in_form(step, formula, solver) for step in tied + others)
        yield from islice(filter(None, found), 1)


def dropped_coefficients(steps: list[WrittenStep], pool: Pool) -> Iterator[Departure]:
    """The working follows a formula, and the formula's own 1.5 is nowhere in it."""
    trees = (each.recipe.tree for each in pool.entries if each.recipe)
    written = [abs(number.value) for tree in trees for number in without_exponents(tree)]
    for step in steps:
        for formula in (each for each in step.formulas if each.formula):
            is_its_subject = not formula.symbol or is_named_for(step, formula)
            for number in without_exponents(formula.formula) if formula.formula and is_its_subject else ():
                if not (_may_go_unwritten(number.value) or _is_among(number.value, written)):
                    why = f"it lacks the {number.value:g} of the evidence's formula {formula.shown}"
                    yield Departure(step.place, why, (formula.at,), certain=False, corrected=formula.shown)


def _may_go_unwritten(value: float) -> bool:
    """A power of ten goes with a change of unit."""
    return value in (0, 1) or is_power_of_ten(abs(value))


def _is_among(value: float, written: list[float]) -> bool:
    return any(math.isclose(each, value) or math.isclose(each * value, 1, rel_tol=_ROUNDING) for each in written)


def is_a_formula(step: WrittenStep, solver: Solver) -> bool:
    """The whole of it has the shape of one of the evidence's."""
    trees = (tree for each in step.pool.formulas if each.formula for tree in solver.spellings(each.formula))
    return any(has_shape(step, tree, solver, whole=True) for tree in trees if not isinstance(tree, Symbol))


def has_shape(step: WrittenStep, tree: Expr, solver: Solver, *, whole: bool) -> bool:
    signed = step.pool.signed_symbols | {entry.symbol for entry in step.pool.entries if entry.number.value <= 0}
    return follows_formula(None, tree, step.worked, optional=solver.trivial_symbols(), signed=signed, whole=whole)


def _is_followed_in(step: WrittenStep, formula: Provision, solver: Solver) -> bool:
    assert formula.formula
    is_shaped = any(has_shape(step, tree, solver, whole=False) for tree in solver.spellings(formula.formula))
    return is_shaped or (formula in step.formulas and gives_its_value(step, formula, solver))


def _in_form(step: WrittenStep, formula: Provision, solver: Solver) -> Departure | None:
    assert formula.formula
    is_named, spelled = is_named_for(step, formula), solver.spellings(formula.formula)[0]
    is_named = is_named and not (_is_per_something(step.result) and step.result in step.pool.operands)
    if is_coherent(step) and not is_named:
        return None
    slips = list(near_misses(spelled, smallest=0))
    if (
        is_named or step.result not in step.pool.operands
    ):  # Else it may be a stage, such as a flux on the way to an area.
        slips += [(tree, slip) for tree, slip in omissions(spelled) if isinstance(ungrouped(tree), Binary)]
    for tree, slip in slips:
        if has_shape(step, tree, solver, whole=True):
            why = f"it follows the evidence's formula {formula.shown}, but {slip}"
            return Departure(step.place, why, (formula.at,), certain=False, corrected=formula.shown)
    return None


def is_named_for(step: WrittenStep, formula: Provision) -> bool:
    """The formula was not rearranged for another of its quantities."""
    symbol = step.result.mention.symbol if step.result.mention else ""
    return symbol == formula.symbol != "" or (not (symbol and formula.symbol) and bool(step.name & formula.name))


def gives_its_value(step: WrittenStep, formula: Provision, solver: Solver) -> bool:
    result = step.result
    found = solver.derive(formula, result.number, among=result.lineage() - {result})
    return any(math.isclose(each.entry.value(), result.value(), rel_tol=_ROUNDING) for each in found)


def _in_inputs(step: WrittenStep, formula: Provision, solver: Solver) -> Departure | None:
    """Our own binding takes a value that the working leaves idle, and comes to another result."""
    result, pool = step.result, step.pool
    found = solver.derive(formula, result.number)
    if len(found) != 1 or math.isclose(found[0].entry.value(), result.value(), rel_tol=_ROUNDING):
        return None
    ours, lineage = found[0], result.lineage()
    for name, entry in ours.bound.items():
        namesakes = [other for other in pool.entries if other.symbol == symbol_key(name) and pool.is_live(other)]
        is_idle = namesakes == [entry] and entry not in pool.operands and step.is_earlier(entry)
        if is_idle and not _is_entered(entry, lineage) and not _gives_way(entry, step):
            why = f"{name} is {entry}, which this working does not take"
            return Departure(step.place, why, (formula.at, entry.at), certain=False, corrected=ours.entry.shown())
    return None


def _in_a_multiple(step: WrittenStep, formula: Provision, solver: Solver) -> Departure | None:
    """Every coefficient is in its place, so twice a given is no step taken in the head, unless it is a diameter."""
    assert formula.formula
    for entered in (each for each in step.recipe.operands if each.entry.origin is Origin.WORKED_OUT):
        source, *others = entered.entry.inputs or [entered.entry]
        ratio = entered.entry.value_in(source) / (source.value() or math.nan)
        is_a_multiple = (
            not any(each.number.unit for each in others)
            and source.is_fact
            and source.measure.dim != METRE
            and ratio in (2, 0.5)
        )
        tree = solver.spellings(formula.formula)[0]
        if is_a_multiple and len(numbers(step.tree)) == len(numbers(tree)) + len(symbols(tree)):
            why = f"{entered.node.value:g} stands where {source} is given"
            return Departure(step.place, why, (formula.at, source.at), certain=False, corrected=str(source))
    return None


def _is_per_something(result: Entry) -> bool:
    return result.number.unit is not None and "/" in result.number.unit.text


def _gives_way(entry: Entry, step: WrittenStep) -> bool:
    """To another value in its sentence, or to a later result: a cap, or the other end of a range."""
    others = (other for other in step.worked.inputs if alike(other.number, entry.number, entry.units))
    weighed_in = {seen.sentence for seen in step.pool.appearances if seen.entry is entry}
    weighed = {seen.entry for seen in step.pool.appearances if seen.sentence in weighed_in and seen.entry.is_fact}
    return any(
        other in weighed
        or (other.sentence is entry.sentence and not other.symbol)
        or (other.recipe and other.at.line >= entry.at.line)
        for other in others
    )


def _is_entered(entry: Entry, lineage: set[Entry]) -> bool:
    """An equal value stands for it, or it is a 1 or a 0 that needs no writing."""
    equal = (other for other in lineage if math.isclose(other.value_in(entry), entry.value(), rel_tol=_ROUNDING))
    return entry.number.value in (0, 1) or any(equal)
