"""Words what the book found, and decides how sure it is."""

from __future__ import annotations

import math

from engverify import book
from engverify.book.expressions import written
from engverify.book.forms import plain_form
from engverify.book.records import Bound, Formula
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.formulas.comparing import value_with
from engverify.derive.formulas.identifying import is_named, is_supported
from engverify.derive.formulas.limits import Breach
from engverify.derive.formulas.quantities import Calculation, Quantity
from engverify.derive.formulas.recognising import Match
from engverify.derive.formulas.setting import is_convention
from engverify.model.expressions import Number
from engverify.model.pins import Pin
from engverify.notation.numerals import show
from engverify.notation.rendering import quantity as with_unit

_UNCONFIRMED = " This entry of the formula book has not been confirmed independently."
_FAR_OUTSIDE = 2.0


def equation(formula: Formula) -> str:
    form = plain_form(formula)
    return f"{form.head} = {written(form.tree)}"


def near_miss(match: Match) -> Observation:
    binding, formula = match.binding, match.formula
    calculation = binding.calculation
    verb = "equals" if calculation.is_guessed else "is worked as"
    described = f", and the text describes {_case_described(match)}" if match.used_instead else ""
    message = (
        f"{calculation.result.symbol or 'This'} {verb} {written(binding.view.tree)}: {match.slip}{described}. "
        f"{formula.title[0].upper()}{formula.title[1:]} is {equation(formula)}."
    )
    is_sure = is_named(binding) and is_supported(binding) and not calculation.setting.beside(book.cues()["adapted"])
    is_sure = (
        is_sure and calculation.setting.settles(formula.case) and not (binding.view.depth or calculation.is_guessed)
    )
    is_sure = is_sure and not (match.used_instead and any(map(is_convention, formula.case)))
    return Observation(
        Certainty.PROVED if is_sure and formula.confirmed_by else Certainty.SUSPECTED,
        calculation.at,
        message + _UNCONFIRMED * (not formula.confirmed_by),
        _lines(calculation, binding.view.opened),
        working=written(match.mended) if match.mended else "",
        corrected=_corrected(match),
        needed=f"Use {equation(formula)}, or say why it does not apply.",
        inferred=True,
    )


def _case_described(match: Match) -> str:
    setting = match.binding.calculation.setting
    excluded = setting.excluded(match.used_instead.binding.form.formula.case) if match.used_instead else []
    return f"another case ({', '.join(sorted(setting.described(excluded[0])))})"


def _corrected(match: Match) -> str | None:
    result, factor = match.binding.calculation.result, _correction(match)
    if not math.isfinite(factor * result.shown_value) or result.offset:
        return None
    is_in_another_unit = match.binding.likenesses[match.binding.unknown].clashes
    return None if is_in_another_unit else with_unit(result.shown_value * factor, result.unit, 3)


def _correction(match: Match) -> float:
    """The right value over the author's."""
    trial, form, tree, other = match.trial, match.binding.form, match.binding.view.tree, match.used_instead
    if match.mended:
        right, wrong = value_with(match.mended, {}), value_with(tree, {})
    elif other and not math.isnan(trial.ratio(tree)):
        right, wrong = other.ratio(tree), trial.ratio(tree)
    elif not match.binding.is_direct or (not other and form.tree == plain_form(form.formula).tree):
        return math.nan
    elif other:
        right, wrong = trial.actual(form), other.actual(other.binding.form)
    else:
        right, wrong = trial.actual(plain_form(form.formula)), trial.actual(form)
    return right / wrong if wrong else math.nan


def _lines(calculation: Calculation, quantities: tuple[Quantity, ...]) -> tuple[Pin, ...]:
    pins = (*calculation.evidence, *(each.at for each in quantities))
    return tuple(dict.fromkeys(pin for pin in pins if pin != calculation.at))


def outside_range(match: Match, breach: Breach) -> Observation:
    formula, calculation = match.formula, match.binding.calculation
    message = f"This is {formula.title}, {equation(formula)}, but {breach.limit.says}. {_missed(breach)}"
    is_sure = is_named(match.binding) and not breach.found and breach.excess >= _FAR_OUTSIDE and not breach.limit.case
    return Observation(
        Certainty.PROVED if is_sure and formula.confirmed_by else Certainty.SUSPECTED,
        calculation.at,
        message + _UNCONFIRMED * (not formula.confirmed_by),
        _lines(calculation, (*breach.found, *match.binding.quantities.values())),
        needed="Use a formula whose range covers these values, or say why this one serves.",
        inferred=True,
    )


def _missed(breach: Breach) -> str:
    """Values that were worked in SI units are given as a ratio, which reads the same in any."""
    if isinstance(breach.right, Number):
        return f"It needs {breach.test}, and has {show(breach.value, 3)}."
    return f"It needs {breach.test}, and the left side is {show(breach.value / breach.allowed, 3)} times the right."


def impossible(calculation: Calculation, breach: Breach, *, is_in_words: bool) -> Observation:
    bound, result = breach.limit, calculation.result
    assert isinstance(bound, Bound)
    subject = bound.of if result.symbol in ("", bound.of) else f"{bound.of} {result.symbol}"
    allowed = f"{'at most' if breach.is_ceiling else 'no less than'} {_in_unit_of(result, breach)}"
    message = f"The {subject} is {with_unit(result.shown_value, result.unit)}, and can be {allowed}: {bound.says}."
    is_the_authors = not calculation.setting.beside(book.cues()["adapted"])
    is_sure = is_in_words and is_the_authors and bool(bound.confirmed_by) and not breach.found and not bound.case
    return Observation(
        Certainty.PROVED if is_sure else Certainty.SUSPECTED,
        calculation.at,
        message + _UNCONFIRMED * (not bound.confirmed_by),
        _lines(calculation, breach.found),
        needed="Find the input or the step that takes it past the bound.",
        inferred=True,
    )


def _in_unit_of(result: Quantity, breach: Breach) -> str:
    scale = (breach.value - result.offset) / result.shown_value if result.shown_value else 1.0
    return with_unit((breach.allowed - result.offset) / scale, result.unit)
