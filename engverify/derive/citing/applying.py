"""Works a source's formula with a claim's figures. Symbols are bound first, and the result is compared after."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from engverify.derive.arithmetic.agreement import Agreement, Fit, agree
from engverify.derive.citing.binding import Binding, LookUp, bind_symbols, by_initials, fits
from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import direction, paired
from engverify.derive.citing.figures import Figure, bound_of_lead_in, named_bound, read
from engverify.derive.citing.formulas import Formula, key_of
from engverify.derive.citing.records import Judged, Result, place_of
from engverify.derive.citing.vocabulary import says
from engverify.model.errors import InputError
from engverify.model.expressions import Binary, Expr, Group, Number, Symbol, Unit, WithUnit, numbers, rewrite
from engverify.notation import constants
from engverify.notation.dimensions import LENGTH, MASS
from engverify.notation.rendering import quantity, render

UnitsUsed = Callable[[], Sequence[Unit]]
"""The units of the passage's own figures, which are slow to read and seldom needed."""


def apply_formula(claim: Claim, formula: Formula, look_up: LookUp, units_used: UnitsUsed) -> Judged | None:
    """None where the claim does not give the formula's inputs."""
    formula = _with_quotients_named(formula, claim)
    named = {key_of(figure.symbol) for figure in claim.figures}
    initialled = by_initials(claim, formula)
    is_explained = all(symbol in named or symbol in initialled or formula.explains(symbol) for symbol in formula.inputs)
    if not is_explained or (result := _result(claim, formula)) is None:
        return None
    binding = bind_symbols(claim, formula, result, look_up)
    if not binding.figures or set(formula.inputs) - set(binding.values):
        return None
    tree = _substituted(formula, binding, result, claim, units_used)
    try:
        agreement = agree(tree, result.number, claim.units) if tree else None
    except InputError:
        return None
    if not tree or not agreement or not agreement.sides or agreement.fit is Fit.AMBIGUOUS:
        return None
    return _judged(claim, formula, binding, result, tree, agreement)


def _with_quotients_named(formula: Formula, claim: Claim) -> Formula:
    """The W/S of "3.6 (W/S)^0.5" is one input, unless the claim has a figure for each."""
    has_one_each = len(claim.figures) > len(formula.inputs)

    def joined(node: Expr) -> Expr | None:
        match node:
            case Group(span, Binary(_, "/", Symbol(_, above), Symbol(_, below))) if not has_one_each:
                return Symbol(span, f"{above}/{below}")
        return None

    return replace(formula, tree=rewrite(formula.tree, joined))


def _result(claim: Claim, formula: Formula) -> Figure | None:
    named = [figure for figure in claim.figures if figure.symbol and key_of(figure.symbol) == formula.result]
    free = [figure for figure in claim.figures if key_of(figure.symbol) not in formula.inputs]
    unit = formula.result_unit
    fitting = [figure for figure in free if not unit or fits(figure.number, unit, claim)]
    stated = [figure for figure in fitting if not claim.is_circumstance(figure)]
    return next(reversed(named or stated or fitting), None)


def _substituted(formula: Formula, binding: Binding, result: Figure, claim: Claim, used: UnitsUsed) -> Expr | None:
    """A formula with a fitted constant takes bare numbers, in the units that its source works in."""
    values = dict(binding.values)
    is_fitted = any(not number.unit and not constants.is_structural(number.value) for number in numbers(formula.tree))
    is_fitted |= any("/" in symbol for symbol in values)
    for symbol, number in binding.values.items() if is_fitted else ():
        if number.unit:
            unit = formula.meaning(symbol).unit or _usual_unit(number, used, formula.result_unit, claim)
            pair = paired(replace(number, unit=unit), number, claim.units) if unit else None
            if pair is None:
                return None
            values[symbol] = Number(number.span, pair.stated)
    tree = rewrite(formula.tree, lambda node: values.get(node.name) if isinstance(node, Symbol) else None)
    if is_fitted and result.number.unit:
        unit = formula.result_unit or _usual_unit(result.number, used, None, claim)
        return WithUnit(tree.span, Group(tree.span, tree), unit) if unit else None
    return tree


def _usual_unit(number: Number, used: UnitsUsed, result: Unit | None, claim: Claim) -> Unit | None:
    """The claim's own unit, if the source uses it or its system. A formula in pounds does not take kilograms."""
    assert number.unit

    def is_metric(unit: Unit) -> bool:
        decades = math.log10(claim.units.measure(unit).scale)
        return math.isclose(decades, round(decades), abs_tol=1e-6)

    measured = [unit for unit in ([result] if result else used()) if _tells_the_system(unit, claim)]
    alike = sum(is_metric(unit) == is_metric(number.unit) for unit in measured)
    return number.unit if 2 * alike >= len(measured) else None


def _tells_the_system(unit: Unit, claim: Claim) -> bool:
    """Seconds, degrees and percentages are the same in both, and a "g" may be an acceleration."""
    dim = claim.units.measure(unit).dim
    return bool(dim[LENGTH] or dim[MASS]) and unit.text != "g"


def _judged(
    claim: Claim, formula: Formula, binding: Binding, result: Figure, tree: Expr, agreement: Agreement
) -> Judged:
    assert agreement.sides
    computed, holds = agreement.sides.computed, agreement.fit.holds
    working = f"{render(tree)} = {quantity(computed, result.number.unit)}"
    if (limit := _limit_reached(claim, formula, result, computed)) is not None:
        computed, holds = limit, math.isclose(limit, result.number.value, abs_tol=result.number.step / 2)
        working += f", limited to {quantity(limit, result.number.unit)}"
    value = quantity(computed, result.number.unit)
    why = f"The formula in {place_of(formula.pin)} gives {value}" + ("." if holds else f", not {result.written}.")
    outcome = Result.COMPUTED if holds else Result.MISCOMPUTED
    if claim.verdict is not None and not holds:
        outcome, why = (
            _as_a_limit(claim, formula, result, computed),
            f"{why.rpartition(', not')[0]}, against {result.written}.",
        )
    elif claim.verdict is False:
        outcome = Result.UNDECIDED
    if outcome is Result.COMPUTED and (turned := _turned(claim, formula, binding, result)):
        outcome, why = Result.UNDECIDED, f"{why} But it does not say so of the claim's “{turned}”."
    evidence = (formula.pin, *binding.pins)
    corrected = value if outcome is Result.MISCOMPUTED else None
    return Judged(claim.text, outcome, why, evidence, corrected, working, is_inferred=binding.is_guessed)


def _sense(claim: Claim, formula: Formula) -> int:
    """1 where the formula gives the least that is allowed, and -1 the most."""
    leads = (
        *(lead.content for lead in formula.excerpt.leads[-1:]),
        formula.text.content.partition(" than ")[0] + " than",
    )
    return next(filter(None, (direction(bound_of_lead_in(lead, claim.units)) for lead in leads)), 0)


def _turned(claim: Claim, formula: Formula, binding: Binding, result: Figure) -> str:
    """The claim calls a maximum what the formula's symbol or lead-in makes a minimum."""
    senses = [(figure, direction(named_bound(symbol[-3:]))) for symbol, figure in binding.figures.items()]
    for figure, sense in (*senses, (result, direction(named_bound(formula.result[-3:])) or _sense(claim, formula))):
        said = figure.bound or named_bound(re.split(r"[,;:]|\d", claim.prose[: figure.span[0]])[-1])
        if sense * direction(said) < 0:
            return "minimum" if sense < 0 else "maximum"
    return ""


def _as_a_limit(claim: Claim, formula: Formula, result: Figure, computed: float) -> Result:
    """ "A load factor of 3.5 meets the rule", where the formula gives the least that is allowed."""
    sign = _sense(claim, formula)
    if not sign or (verdict := claim.verdict_on(sign)) is None:
        return Result.UNDECIDED
    complies = (result.number.value - computed) * sign > 0
    return Result.COMPUTED if complies == verdict else Result.MISCOMPUTED


def _limit_reached(claim: Claim, formula: Formula, result: Figure, computed: float) -> float | None:
    """From "…, except that n need not be more than 3.8", in the formula's sentence or the next."""
    sentences = formula.excerpt.item.passage.sentences
    following = sentences[sentences.index(formula.text) :][:2] if formula.text in sentences else ()
    for text in (each for each in following if each.pin().clause == formula.text.pin().clause):
        for figure in read(text.content, claim.units).figures:
            pair = paired(result.number, figure.number, claim.units)
            is_a_cap = says("caps_formula", text.content[: figure.span[0]])
            if pair and is_a_cap and (pair.stated - computed) * direction(figure.bound) > 0:
                return pair.stated
    return None
