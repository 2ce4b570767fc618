"""Finds the formula behind a result that is stated with no working."""

from __future__ import annotations

import math
from dataclasses import replace

from engverify.book.expressions import PI
from engverify.book.forms import Form, forms_of
from engverify.derive.formulas.comparing import value_with
from engverify.derive.formulas.naming import likeness
from engverify.derive.formulas.quantities import Calculation, Quantity, Sheet, leaf
from engverify.derive.formulas.recognising import candidates
from engverify.derive.formulas.trees import as_number
from engverify.model.expressions import Binary, Expr, Number, Symbol, rewrite

_SAME = 0.005
_FEWEST_OPERANDS = 2


def with_working(calculation: Calculation, sheet: Sheet) -> Calculation:
    """Unchanged, unless the work has one value for each symbol of a formula, and they give the result."""
    result = calculation.result
    if calculation.tree or not calculation.is_answer or not result.scale or len(sheet.known) <= _FEWEST_OPERANDS:
        return calculation
    for form in (form for formula in candidates(calculation) for form in forms_of(formula)):
        head = likeness(result, form.kinds[form.head])
        tree = _filled_in(form, calculation, sheet) if head and head.words and head.has_dimension else None
        if tree and math.isclose(value_with(tree, {}), result.value, rel_tol=_SAME):
            return replace(calculation, tree=tree, is_guessed=True)
    return calculation


def _filled_in(form: Form, calculation: Calculation, sheet: Sheet) -> Expr | None:
    others = [each for each in sheet.known if each is not calculation.result and each.scale == 1]
    found = {name: _only(kind, others) for name, kind in form.kinds.items() if name != form.head}
    if None in found.values() or len(set(found.values())) < max(len(found), _FEWEST_OPERANDS):
        return None

    def filled(node: Expr) -> Expr | None:
        match node:
            case Binary(_, "^", base, Number()):
                return replace(node, left=rewrite(base, filled))
            case Number(_, value):
                return as_number(value, calculation.at)
            case Symbol(_, name) if name != PI.name and (quantity := found[name]):
                return leaf(quantity)
        return None

    return rewrite(form.tree, filled)


def _only(kind: str, among: list[Quantity]) -> Quantity | None:
    fitting = {each: alike for each in among if (alike := likeness(each, kind)) and alike.has_dimension}
    best = [each for each, alike in fitting.items() if alike.naming] or list(fitting)
    return best[0] if len(best) == 1 else None
