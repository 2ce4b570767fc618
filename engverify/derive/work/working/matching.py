"""Matches a formula to working, factor by factor and term by term. A symbol may stand for any factor."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations

from engverify.derive.work.working.products import (
    Applied,
    Factor,
    Power,
    Product,
    Sum,
    Term,
    coefficient_of,
    numeric_powers,
)
from engverify.notation import constants

MAX_MATCH_STEPS = 4000
MAX_COEFFICIENT_PARTS = 5
EXPONENT_TOLERANCE = 0.01
"""0.667 is 2/3."""
COEFFICIENT_TOLERANCE = 3e-3
_ALSO_CONVERSIONS = (1, 10, 12, 100)


class Matcher:
    def __init__(self, optional: set[str], signed: set[str], values: dict[str, set[float]]) -> None:
        """`values` are the numbers in the working that are known to be one of the formula's symbols."""
        self.values = values
        self.optional = optional
        self.signed = signed
        self.steps = 0

    def product(self, pattern: Product, subject: Product, *, spare: bool = False) -> bool:
        """`spare` lets the subject have further factors."""
        coefficient = coefficient_of(pattern)
        variable: list[Power] = [power for power in pattern if not isinstance(power[0], float | int)]
        # A symbol matches anything, so sums and functions choose first.
        variable.sort(key=lambda power: isinstance(power[0], str))
        match variable:
            case [(str() as symbol, 1)] if coefficient == 1 and not spare:
                return len(subject) != 1 or not self._belongs_to_another(symbol, subject[0][0])
        return self._powers(variable, list(subject), coefficient, spare)

    def sum(self, pattern: Sequence[Term], subject: Sequence[Term]) -> bool:
        self.steps += 1
        if not pattern or self.steps > MAX_MATCH_STEPS:
            return not pattern and not subject
        (sign, term), rest = pattern[0], pattern[1:]
        signed = {factor for factor, _ in term if isinstance(factor, str)} & self.signed
        for index, (other_sign, candidate) in enumerate(subject):
            others = [*subject[:index], *subject[index + 1 :]]
            if (sign == other_sign or signed) and self.product(term, candidate) and self.sum(rest, others):
                return True
        return bool(signed & self.optional) and self.sum(rest, subject)

    def _powers(self, pattern: list[Power], subject: list[Power], coefficient: float, spare: bool) -> bool:
        self.steps += 1
        if self.steps > MAX_MATCH_STEPS:
            return False
        if not pattern:
            return _accounts_for(subject, coefficient, spare)
        (factor, exponent), rest = pattern[0], pattern[1:]
        for index, (candidate, _) in enumerate(subject):
            others = _without_power(subject, index, exponent)
            if others is None or not self._factor(factor, candidate):
                continue
            if self._powers(rest, others, coefficient, spare):
                return True
        return factor in self.optional and self._powers(rest, subject, coefficient, spare)

    def _factor(self, pattern: Factor, subject: Factor) -> bool:
        match pattern, subject:
            case str(), _:
                return subject != math.pi and not self._belongs_to_another(pattern, subject)
            case Sum(terms), Sum(others):
                return self.sum(terms, others)
            case Applied(function, wanted), Applied(other, found) if (function, len(wanted)) == (other, len(found)):
                return all(map(self.product, wanted, found))
        return False

    def _belongs_to_another(self, symbol: str, subject: Factor) -> bool:
        """In 1.2D + 1.6L, D does not take the value of L while its own stands elsewhere in the working."""
        own = self.values.get(symbol)
        return bool(own and subject not in own and any(subject in values for values in self.values.values()))


def _without_power(subject: list[Power], index: int, exponent: float) -> list[Power] | None:
    """What is left once that factor is taken to `exponent`, which `6 × 6` gives as well as `6²`."""
    taken, others = subject[index], subject[:index] + subject[index + 1 :]
    if taken in others and math.isclose(2 * taken[1], exponent):
        others.remove(taken)
        return others
    return others if math.isclose(taken[1], exponent, rel_tol=EXPONENT_TOLERANCE) else None


def _accounts_for(left_over: list[Power], coefficient: float, spare: bool) -> bool:
    """Whether the numbers that no symbol took are the formula's coefficient, apart from conversions."""
    plain = numeric_powers(left_over)
    if len(plain) < len(left_over) and not spare:
        return False
    for size in range(min(len(plain), MAX_COEFFICIENT_PARTS) + 1):
        for chosen in combinations(range(len(plain)), size):
            value = coefficient_of([plain[index] for index in chosen])
            others = [factor for index, (factor, _) in enumerate(plain) if index not in chosen]
            is_equal = math.isclose(value, coefficient, rel_tol=COEFFICIENT_TOLERANCE)
            if is_equal and _are_harmless(others, coefficient, spare):
                return True
    return False


def _are_harmless(extras: list[float], coefficient: float, spare: bool) -> bool:
    if all(constants.is_conversion(value) or value == 1 for value in extras):
        return True
    # A further 2 beside the 8 of wL²/8 makes it another formula.
    alters_coefficient = any(constants.is_structural(value) and value not in _ALSO_CONVERSIONS for value in extras)
    return spare and not (alters_coefficient and coefficient != 1)
