"""Working that has a formula's name or its own coefficient, and one operator that the formula has not."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.method.prescribed import (
    SMALLEST_TELLING_TREE,
    gives_its_value,
    has_shape,
    is_a_formula,
    is_named_for,
)
from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.records import Departure
from engverify.derive.work.solving.formulas import Solver
from engverify.derive.work.solving.near_misses import near_misses
from engverify.model.expressions import Binary, Call, Expr, Number, numbers, ungrouped, walk
from engverify.notation.constants import is_power_of_ten, is_structural


def lookalikes(steps: list[WrittenStep], solver: Solver) -> Iterator[Departure]:
    for formula in solver.applicable():
        tree = solver.spellings(formula.formula)[0] if formula.formula else None
        if tree is None or len(list(walk(tree))) < SMALLEST_TELLING_TREE:
            continue
        if any(formula in step.formulas and gives_its_value(step, formula, solver) for step in steps):
            continue
        is_followed = any(has_shape(step, tree, solver, whole=True) for step in steps)
        for step in (each for each in steps if _sets_out_to_follow(each, formula, tree, solver)):
            misses = () if is_followed else near_misses(tree, smallest=0)
            slips = [slip for miss, slip in misses if has_shape(step, miss, solver, whole=True)]
            for slip in (slips or _in_divisors(step.tree, tree))[:1]:
                why = f"it follows the evidence's formula {formula.shown}, but {slip}"
                yield Departure(step.place, why, (formula.at,), certain=False, corrected=formula.shown)


def logarithms_of_quantities(steps: list[WrittenStep]) -> Iterator[Departure]:
    for step in steps:
        arguments = (node.arguments[0] for node in walk(step.tree) if isinstance(node, Call) and node.function == "ln")
        for operand in filter(None, (step.operand(ungrouped(each)) for each in arguments)):
            if any(operand.entry.measure.dim) and not step.formulas:
                why = f"it takes the logarithm of {operand.entry}, which is no ratio"
                yield Departure(step.place, why, (), certain=False, needed="Give the formula that it follows.")


def _sets_out_to_follow(step: WrittenStep, formula: Provision, tree: Expr, solver: Solver) -> bool:
    has_its_coefficient = bool(_coefficients(tree) & _coefficients(step.tree))
    is_named = is_named_for(step, formula) and not is_a_formula(step, solver)
    return formula in step.formulas or has_its_coefficient or is_named


def _coefficients(tree: Expr) -> set[float]:
    values = (number.value for number in numbers(tree) if number.value > 0)
    return {value for value in values if not (is_structural(value) or is_power_of_ten(value))}


def _in_divisors(working: Expr, formula: Expr) -> list[str]:
    """It has as many factors, and the coefficient on the same side, so it is no rearrangement."""
    ours, theirs = _factors(working), _factors(formula)
    own = _coefficients(formula)
    placed = (
        {(n.value, power) for n, power in side if isinstance(n, Number) and n.value in own} for side in (ours, theirs)
    )
    is_unturned = bool(set.intersection(*placed))
    differs = len(ours) == len(theirs) and sum(power for _, power in ours) != sum(power for _, power in theirs)
    return ["a factor is on the wrong side of the line"] if is_unturned and differs else []


def _factors(node: Expr, power: int = 1) -> list[tuple[Expr, int]]:
    """Each with 1 if it multiplies and −1 if it divides, less the powers of ten that change a unit."""
    node = ungrouped(node)
    if isinstance(node, Binary) and node.operator in ("*", " ", "/"):
        return _factors(node.left, power) + _factors(node.right, -power if node.operator == "/" else power)
    converts = isinstance(node, Number) and not node.unit and node.value > 1 and is_power_of_ten(node.value)
    return [] if converts else [(node, power)]
