"""Works a source's formula with a claim's figures. Symbols are bound first, and the result is compared after."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from engverify.derive.arithmetic.agreement import Agreement, Fit, agree
from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import direction, paired
from engverify.derive.citing.figures import Figure, bound_of_lead_in, named_bound, read
from engverify.derive.citing.formulas import Formula, Meaning, key_of
from engverify.derive.citing.offers import Offer
from engverify.derive.citing.records import Judged, Result, place_of
from engverify.derive.citing.vocabulary import says
from engverify.model.errors import InputError
from engverify.model.expressions import Binary, Expr, Group, Number, Symbol, Unit, WithUnit, numbers, rewrite
from engverify.model.pins import Pin
from engverify.notation import constants
from engverify.notation.dimensions import LENGTH, MASS
from engverify.notation.rendering import quantity, render

LookUp = Callable[[Meaning, str, Figure], Offer | None]
"""From a symbol's meaning and name, and the claim's result, to the table's value for the claim's case."""
UnitsUsed = Callable[[], Sequence[Unit]]
"""The units of the passage's own figures, which are slow to read and seldom needed."""
_NAMED_BEFORE = re.compile(r"\b(?:an?|the) ((?:(?!an? |the )[A-Za-z-]+ ){1,4})(?:of|is|=) $")
_NAMING_REACH = 28
"""Characters between a figure and the words that name it."""


@dataclass
class _Binding:
    values: dict[str, Number] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)
    pins: list[Pin] = field(default_factory=list)
    is_guessed: bool = False

    def bind(self, symbol: str, figure: Figure) -> None:
        self.values[symbol] = figure.number
        self.figures[symbol] = figure


def apply_formula(claim: Claim, formula: Formula, look_up: LookUp, units_used: UnitsUsed) -> Judged | None:
    """None where the claim does not give the formula's inputs."""
    formula = _with_quotients_named(formula, claim)
    named = {key_of(figure.symbol) for figure in claim.figures}
    initialled = _by_initials(claim, formula)
    is_explained = all(symbol in named or symbol in initialled or formula.explains(symbol) for symbol in formula.inputs)
    if not is_explained or (result := _result(claim, formula)) is None:
        return None
    binding = _bound(claim, formula, result, look_up)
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
    fitting = [figure for figure in free if not unit or _fits(figure.number, unit, claim)]
    stated = [figure for figure in fitting if not claim.is_circumstance(figure)]
    return next(reversed(named or stated or fitting), None)


def _fits(number: Number, unit: Unit, claim: Claim) -> bool:
    return (
        paired(
            replace(number, value=1.0, unit=_absolute(unit)), replace(number, unit=_absolute(number.unit)), claim.units
        )
        is not None
    )


def _absolute(unit: Unit | None) -> Unit | None:
    """Without "gauge": a formula's pressure has the datum that its source gives it."""
    return unit and Unit(unit.text, tuple((name.partition(" ")[0], power) for name, power in unit.factors))


def _bound(claim: Claim, formula: Formula, result: Figure, look_up: LookUp) -> _Binding:
    """By symbol, then by the words of the definition, then from a table, and last by elimination."""
    binding = _Binding()

    def free() -> list[Figure]:
        return [figure for figure in claim.figures if figure is not result and figure not in binding.figures.values()]

    def unbound() -> list[str]:
        return [symbol for symbol in formula.inputs if symbol not in binding.values]

    for figure in free():
        if figure.symbol and key_of(figure.symbol) in unbound():
            binding.bind(key_of(figure.symbol), figure)
    telling = {name: _told_apart(formula, name) for name in unbound()}
    fits = [(_naming(claim, figure, telling[name]), name, figure) for name in unbound() for figure in free()]
    for fit, symbol, figure in sorted(fits, key=lambda each: -each[0]):
        if fit > 0 and symbol in unbound() and figure in free():
            binding.bind(symbol, figure)
    for symbol, figure in _by_initials(claim, formula).items():
        if symbol in unbound() and figure in free():
            binding.bind(symbol, figure)
            binding.is_guessed = True
    for symbol in unbound():
        unit = formula.meaning(symbol).unit
        if unit and len(fitting := [figure for figure in free() if _fits(figure.number, unit, claim)]) == 1:
            binding.bind(symbol, fitting[0])
            binding.is_guessed = True
    for symbol in unbound() if binding.figures else ():
        if offer := look_up(formula.meaning(symbol), symbol, result):
            binding.values[symbol] = offer.figure.number
            binding.pins.append(offer.pin)
    if len(unbound()) == len(free()) == 1 and not formula.meaning(unbound()[0]).unit and not free()[0].symbol:
        binding.bind(unbound()[0], free()[0])
        binding.is_guessed = True
    return binding


def _by_initials(claim: Claim, formula: Formula) -> dict[str, Figure]:
    """P_tL is the "limit tensile load", where the passage does not define it and no other figure is named so."""
    found: dict[str, Figure] = {}
    named = {key_of(figure.symbol) for figure in claim.figures}
    subscripts = {each: formula.initials(each) for each in formula.inputs if each not in {*formula.meanings, *named}}
    for symbol, letters in sorted(subscripts.items(), key=lambda each: -len(each[1])):
        free = (each for each in claim.figures if not each.symbol and each not in found.values())
        fitting = [each for each in free if letters and letters <= _initials(claim, each)]
        found |= {symbol: fitting[0]} if len(fitting) == 1 else {}
    return found


def _initials(claim: Claim, figure: Figure) -> set[str]:
    named = _NAMED_BEFORE.search(claim.prose, 0, figure.span[0])
    return {word[:length] for word in named[1].lower().split() for length in (1, 3)} if named else set()


def _told_apart(formula: Formula, symbol: str) -> Meaning:
    """Without the "pipe" that both "diameter of the pipe" and "thickness of the pipe" have."""
    meaning = formula.meaning(symbol)
    own = meaning.terms.difference(*(formula.meaning(other).terms for other in formula.inputs if other != symbol))
    return replace(meaning, terms=own or meaning.terms)


def _naming(claim: Claim, figure: Figure, meaning: Meaning) -> float:
    """How well the words beside a figure name a symbol."""
    if meaning.unit and not _fits(figure.number, meaning.unit, claim):
        return 0.0
    fit = len(claim.words_naming(figure, _NAMING_REACH) & meaning.terms) / (len(meaning.terms) or 1)
    return fit if meaning.unit or not figure.number.unit or fit >= 1 / 4 else 0.0


def _substituted(formula: Formula, binding: _Binding, result: Figure, claim: Claim, used: UnitsUsed) -> Expr | None:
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
    claim: Claim, formula: Formula, binding: _Binding, result: Figure, tree: Expr, agreement: Agreement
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


def _turned(claim: Claim, formula: Formula, binding: _Binding, result: Figure) -> str:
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
