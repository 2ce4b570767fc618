"""Terms on the wrong side of a sum. Amounts add up unless something in the case says that one is taken off."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from engverify.derive.work.auditing.signs import is_a_gain, parts_of_totals
from engverify.derive.work.auditing.sums import Term, sums_in
from engverify.derive.work.auditing.words import telling
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.method.words import names, phrases, text_before, words_for_result
from engverify.derive.work.records import Departure, Misentry
from engverify.model.expressions import Binary, numbers, symbols, walk
from engverify.model.statements import Sentence, Terms
from engverify.notation.dimensions import GAIN, KELVIN, PRESSURE, RADIAN, dimension
from engverify.notation.names import symbol_key
from engverify.reading.statements.cues import terms_of

_LEVELS = (
    *(dimension(meter=1), dimension(second=1), dimension(meter=1, second=-1), PRESSURE, KELVIN, dimension()),
    RADIAN,
    dimension(kilogram=1, meter=2, second=-3, ampere=-1),
)
"""Lengths, times, speeds, pressures, temperatures, shares, angles and voltages are as often subtracted as added."""


def doubtful_signs(steps: list[WrittenStep]) -> Iterator[Misentry]:
    for step in steps:
        sums = (_Sum(step, terms) for terms in sums_in(step.worked) if _are_positive_quantities(terms))
        if slip := next((slip for each in sums for slip in each.slips()), None):
            yield Misentry(step.place, *slip)


def unprompted_subtractions(steps: list[WrittenStep]) -> Iterator[Departure]:
    """The evidence adds the two by name, and speaks of no difference."""
    for step in (each for each in steps if _is_a_sum(each)):
        terms, evidence = next(sums_in(step.worked)), step.pool.evidence
        is_a_difference = phrases("differences").search(words_for_result(step)) or any(
            _subtracts(each) for each in evidence
        )
        if is_a_difference or len(terms) != 2 or terms[1].sign > 0 or not _are_positive_quantities(terms):
            continue
        rules = (each for each in evidence if phrases("adding").search(each.plain))
        if any(all(_words(term) & rule.terms() for term in terms) for rule in rules):
            why = f"{_quantity(terms[1])} is taken off, where the evidence speaks only of adding"
            yield Departure(step.place, why, (), certain=False, needed="Give the rule for the difference.")


def _are_positive_quantities(terms: list[Term]) -> bool:
    return all(term.operands and all(operand.entry.number.value > 0 for operand in term.operands) for term in terms)


def _quantity(term: Term) -> Entry:
    return max((operand.entry for operand in term.operands), key=lambda entry: any(entry.measure.dim))


def _has_a_gain(term: Term) -> bool:
    return any(is_a_gain(operand.entry) for operand in term.operands)


def _words(term: Term) -> Terms:
    return telling(frozenset[str]().union(*(operand.entry.name | operand.entry.called for operand in term.operands)))


@dataclass(frozen=True)
class _Sum:
    step: WrittenStep
    terms: list[Term]

    def slips(self) -> Iterator[tuple[str, Entry]]:
        last = _quantity(self.terms[-1])
        for term in (each for each in self.terms[1:] if each.sign < 0):
            if self._is_expected_to_add(term) and not self._has_reason_to_subtract(term):
                yield f"{_quantity(term)} is taken off, and nothing in the case says why", _quantity(term)
        if all(term.sign > 0 for term in self.terms):
            if self._adds_two_temperatures():
                yield f"the temperatures {_quantity(self.terms[0])} and {last} are added", last
            elif self._is_whole and self._is_a_remainder() and not self._is_called("totals"):
                yield f"{last} is added, where the result is what is left over", last

    @property
    def _is_whole(self) -> bool:
        return len(next(sums_in(self.step.worked))) == len(self.terms) and _is_a_sum(self.step)

    def _is_called(self, kind: str) -> bool:
        return bool(phrases(kind).search(words_for_result(self.step)))

    def _is_a_remainder(self) -> bool:
        """ "With freeboard, the height is …" names a term, and not the result."""
        words = terms_of(" ".join(phrases("remainders").findall(words_for_result(self.step))))
        return self._is_called("remainders") and not (words and words <= _words(self.terms[-1]) - _words(self.terms[0]))

    def _is_expected_to_add(self, term: Term) -> bool:
        if self._is_whole and (self._is_called("totals") or self.step.result.value() < 0):
            return True
        if _words(term) & names("added_on"):
            return True
        is_level = any(
            _quantity(each).measure.dim in _LEVELS or _quantity(each).measure.dim[GAIN] for each in self.terms
        )
        is_mixed = len(self.terms) > 2 and [each.sign for each in self.terms].count(-1) == 1
        are_two_states = (
            len(self.terms) == 2
            and all(each.lone for each in self.terms)
            and (not self._is_whole or _words(self.terms[0]) & _words(term))
        )
        return is_mixed or not (is_level or are_two_states)

    def _has_reason_to_subtract(self, term: Term) -> bool:
        step, pool = self.step, self.step.pool
        are_readings = all(each.lone and each.lone.entry.measure.datum for each in (self.terms[0], term))
        if are_readings or pool.has_cue("sign") or self._is_called("differences") or _words(term) & names("taken_off"):
            return True
        is_a_loss = _quantity(term).measure.dim[GAIN] and not (_words(term) & names("added_on") or _has_a_gain(term))
        if is_a_loss or (term.lone and term.lone.node.value == 1):
            return True
        if any(step.name & parts for parts in parts_of_totals(pool)):
            return True
        nodes = [
            node for each in pool.formulas if each.formula for node in walk(each.formula) if isinstance(node, Binary)
        ]
        addends = {symbol_key(symbol.name) for node in nodes if node.operator == "+" for symbol in symbols(node)}
        if step.result.symbol in addends or any(node.operator == "-" for node in nodes):
            return True
        if (
            any(" sum of " in each.plain and _words(term) & each.terms() for each in pool.evidence)
            and not self._is_whole
        ):
            return True  # A balance is solved for one of its terms.
        saying = (each for each in (*pool.evidence, *pool.question) if _subtracts(each))
        about = _words(term) | step.name
        return bool(phrases("subtracting").search(step.place.sentence.plain)) or any(
            not about or about & each.terms() for each in saying
        )

    def _adds_two_temperatures(self) -> bool:
        readings = [term.lone.entry for term in self.terms if term.lone and term.lone.entry.is_fact]
        are_temperatures = all(
            e.measure.dim == KELVIN and e.measure.datum and not e.has_cue("change") for e in readings
        )
        is_a_mean = any(math.isclose(number.value, half) for number in numbers(self.step.tree) for half in (2, 0.5))
        are_states = all(text_before(each).endswith((" at ", " from ", " to ")) for each in readings)
        may_be_a_rise = self._is_whole and not are_states
        return len(readings) == len(self.terms) == 2 and are_temperatures and not (is_a_mean or may_be_a_rise)


def _subtracts(sentence: Sentence) -> bool:
    return bool(phrases("subtracting").search(sentence.plain)) or " - " in sentence.plain


def _is_a_sum(step: WrittenStep) -> bool:
    return isinstance(step.tree, Binary) and step.tree.operator in "+-"
