"""Which of a claim's figures, or of a table's values, each symbol of a formula stands for."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import paired
from engverify.derive.citing.figures import Figure
from engverify.derive.citing.formulas import Formula, Meaning, key_of
from engverify.derive.citing.naming import attached
from engverify.derive.citing.offers import Offer
from engverify.derive.citing.vocabulary import rough_terms
from engverify.model.expressions import Number, Unit
from engverify.model.pins import Pin
from engverify.reading.words import word_lists

LookUp = Callable[[Meaning, str, Figure], Offer | None]
"""From a symbol's meaning and name, and the claim's result, to the table's value for the claim's case."""
_NAMED_BEFORE = re.compile(r"\b(?:an?|the) ((?:(?!an? |the )[A-Za-z-]+ ){1,4})(?:of|is|=) $")
_NAMING_REACH = 28
"""Characters between a figure and the words that name it."""


@dataclass
class Binding:
    values: dict[str, Number] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)
    pins: list[Pin] = field(default_factory=list)
    is_guessed: bool = False

    def bind(self, symbol: str, figure: Figure) -> None:
        self.values[symbol] = figure.number
        self.figures[symbol] = figure


def fits(number: Number, unit: Unit, claim: Claim) -> bool:
    return (
        paired(
            replace(number, value=1.0, unit=_absolute(unit)), replace(number, unit=_absolute(number.unit)), claim.units
        )
        is not None
    )


def _absolute(unit: Unit | None) -> Unit | None:
    """Without "gauge": a formula's pressure has the datum that its source gives it."""
    return unit and Unit(unit.text, tuple((name.partition(" ")[0], power) for name, power in unit.factors))


def bind_symbols(claim: Claim, formula: Formula, result: Figure, look_up: LookUp) -> Binding:
    """By symbol, then by the words of the definition, then from a table, and last by elimination."""
    binding = Binding()

    def free() -> list[Figure]:
        return [figure for figure in claim.figures if figure is not result and figure not in binding.figures.values()]

    def unbound() -> list[str]:
        return [symbol for symbol in formula.inputs if symbol not in binding.values]

    for figure in free():
        if figure.symbol and key_of(figure.symbol) in unbound():
            binding.bind(key_of(figure.symbol), figure)
    telling = {name: _told_apart(formula, name) for name in unbound()}
    namings = [(_naming(claim, figure, telling[name]), name, figure) for name in unbound() for figure in free()]
    for fit, symbol, figure in sorted(namings, key=lambda each: -each[0]):
        if fit > 0 and symbol in unbound() and figure in free():
            binding.bind(symbol, figure)
    for symbol, figure in by_initials(claim, formula).items():
        if symbol in unbound() and figure in free():
            binding.bind(symbol, figure)
            binding.is_guessed = True
    for symbol in unbound():
        unit = formula.meaning(symbol).unit
        if unit and len(fitting := [figure for figure in free() if fits(figure.number, unit, claim)]) == 1:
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


def by_initials(claim: Claim, formula: Formula) -> dict[str, Figure]:
    """P_tL is the "limit tensile load", where the passage does not define it and no other figure is named so."""
    found: dict[str, Figure] = {}
    named = {key_of(figure.symbol) for figure in claim.figures}
    subscripts = {each: formula.initials(each) for each in formula.inputs if each not in {*formula.meanings, *named}}
    for symbol, letters in sorted(subscripts.items(), key=lambda each: -len(each[1])):
        free = (each for each in claim.figures if not each.symbol and each not in found.values())
        fitting = [each for each in free if letters and letters <= _initials(claim, each)]
        found |= {symbol: fitting[0]} if len(fitting) == 1 else {}
    return found | _by_convention(claim, formula, found)


def _by_convention(claim: Claim, formula: Formula, taken: dict[str, Figure]) -> dict[str, Figure]:
    """An undefined D is the size of "a 0.25 in shank"."""
    given = {*formula.meanings, *taken, *(key_of(figure.symbol) for figure in claim.figures)}
    free = [each for each in claim.figures if not each.symbol and each not in taken.values()]
    found: dict[str, Figure] = {}
    for symbol, names in word_lists("citing")["usual_symbols"].items():
        named = [each for each in free if (words := attached(claim.prose, each.span)) and words <= rough_terms(names)]
        if key_of(symbol) in set(formula.inputs) - given and len(named) == 1:
            found[key_of(symbol)] = named[0]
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
    if meaning.unit and not fits(figure.number, meaning.unit, claim):
        return 0.0
    fit = len(claim.words_naming(figure, _NAMING_REACH) & meaning.terms) / (len(meaning.terms) or 1)
    return fit if meaning.unit or not figure.number.unit or fit >= 1 / 4 else 0.0
