"""Which of the author's values stands for which symbol of a formula. No arithmetic is looked at here."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from engverify.book import dimension_of
from engverify.book.forms import Form
from engverify.derive.formulas.naming import Likeness, likeness, named_kinds
from engverify.derive.formulas.quantities import Calculation, Quantity
from engverify.derive.formulas.views import View
from engverify.notation.dimensions import is_pure

_MOST_BINDINGS = 240
_MOST_SPARE_VARIABLES = 3
_CONVERSIONS = (1, 1e3, 1e6)
_TIE = 0.6
_FEWEST_SYMBOLS_TO_GO_BY_NAME = 4

Pairs = tuple[tuple[str, Quantity, Likeness], ...]


@dataclass(frozen=True, eq=False)
class Binding:
    calculation: Calculation
    view: View
    form: Form
    pairs: Pairs
    """The result's comes first."""

    @property
    def unknown(self) -> str:
        return self.pairs[0][0]

    @property
    def is_direct(self) -> bool:
        """The formula is not rearranged."""
        return self.unknown == self.form.head

    @cached_property
    def quantities(self) -> dict[str, Quantity]:
        return {name: quantity for name, quantity, _ in self.pairs}

    @cached_property
    def likenesses(self) -> dict[str, Likeness]:
        return {name: alike for name, _, alike in self.pairs}

    @cached_property
    def spare(self) -> list[Quantity]:
        """Coefficients, conversions and factors."""
        return [each for each in self.view.quantities if each not in self.quantities.values()]

    @cached_property
    def score(self) -> float:
        return sum(alike.score for _, _, alike in self.pairs)


def bindings(calculation: Calculation, view: View, form: Form) -> list[Binding]:
    """All that are as well supported as the best."""
    required = view.measured
    if not len(required) < len(form.kinds) <= len(view.quantities) + 1:
        return []
    if form.needs and not calculation.setting.anywhere(form.needs):
        return []
    takes_numbers = _may_take_numbers(calculation, view, form)
    options = [_options_of_result(calculation, form)]
    for quantity in (*required, *view.incidental):
        if not options[-1] and len(options) <= len(required) + 1:
            return []
        options.append(_options(quantity, form, takes_numbers=takes_numbers))
    if len({option[0] for each in options for option in each}) < len(form.kinds):
        return []
    assigned = list(islice(_assignments(options, len(required) + 1, len(form.kinds), ()), _MOST_BINDINGS))
    found = list(filter(_may_stand, (Binding(calculation, view, form, pairs) for pairs in assigned)))
    best = max((each.score for each in found), default=0.0)
    return [each for each in found if each.score > best - _TIE]


def _may_take_numbers(calculation: Calculation, view: View, form: Form) -> bool:
    """A number with no name or unit may be any symbol, but only of a formula that the words point to."""
    if view.depth or (calculation.is_code and not all(each.is_number for each in view.quantities)):
        return False
    return calculation.setting.beside(form.formula.names) or calculation.setting.describes(form.formula.case)


@lru_cache(maxsize=4096)
def _possible(quantity: Quantity, form: Form) -> Pairs:
    found = ((name, quantity, alike) for name, kind in form.kinds.items() if (alike := likeness(quantity, kind)))
    return tuple(sorted(found, key=lambda option: -option[2].score))


def _options(quantity: Quantity, form: Form, *, takes_numbers: bool) -> Pairs:
    is_free = takes_numbers and quantity.is_number and quantity.value not in _CONVERSIONS
    return tuple(each for each in _possible(quantity, form) if not each[2].clashes and (each[2].score or is_free))


def _options_of_result(calculation: Calculation, form: Form) -> Pairs:
    """A lost power gives the result itself the wrong dimension, so that rules nothing out."""
    possible = _possible(calculation.result, form)
    is_named = len(form.kinds) >= _FEWEST_SYMBOLS_TO_GO_BY_NAME and calculation.setting.beside(form.formula.names)
    if is_named and not named_kinds(calculation.result):
        return tuple(each for each in possible if each[0] == form.head and not each[2].clashes)
    is_described = calculation.setting.has_a_view_on(form.formula.case) and len(form.kinds) > 2
    is_described &= not any(each.words and not each.clashes for each in named_kinds(calculation.result).values())
    return tuple(
        each for each in possible if each[2].naming or (is_described and each[0] == form.head and each[2].has_dimension)
    )


def _assignments(options: list[Pairs], required: int, wanted: int, chosen: Pairs) -> Iterator[Pairs]:
    if len(chosen) == wanted:
        yield chosen
    elif len(chosen) + len(options) >= wanted:
        for option in options[0]:
            if all(option[0] != name for name, _, _ in chosen):
                yield from _assignments(options[1:], required - 1, wanted, (*chosen, option))
        if required <= 0:
            yield from _assignments(options[1:], 0, wanted, chosen)


def _may_stand(binding: Binding) -> bool:
    """A spare variable that the formula has a symbol for is not a mere factor."""
    variables = [each for each in binding.spare if not each.is_number]
    kinds = set(binding.form.formula.symbols.values()) - set(binding.form.kinds.values())
    is_left_over = any(
        kind in named_kinds(each) and is_pure(dimension_of(kind)) for each in variables for kind in kinds
    )
    return len(variables) <= _MOST_SPARE_VARIABLES and not is_left_over
