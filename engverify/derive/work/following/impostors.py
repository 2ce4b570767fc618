"""A number that passes for a constant, and stands where a given belongs that nothing used.

The 7 of `14 × 7²/8` needs no source as a coefficient. Beside an unused span of 6 m, it is a miscopied span.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.following.context import Context
from engverify.derive.work.following.loose_ends import used_entries
from engverify.derive.work.records import Departure
from engverify.derive.work.working.chains import Judged
from engverify.derive.work.working.products import fellow_terms
from engverify.derive.work.working.scales import nearest_prefix
from engverify.derive.work.working.steps import Site
from engverify.model.expressions import Number, numbers, rewrite
from engverify.notation import constants
from engverify.notation.dimensions import METRE
from engverify.notation.rendering import render

NEAREST_MISCOPY = 1.6
"""A number put in place of a given is within this factor of it."""
FURTHEST_MISCOPY = 2.5
"""Or within this one, where the working also lacks the given's dimension."""
_USUAL_COEFFICIENTS = (0, 0.25, 0.5, 1, 2)
_LARGEST_SMALL_COUNT = 12


@dataclass(frozen=True, slots=True)
class _Suspect:
    number: Number
    judged: Judged
    site: Site

    def stands_for(self, given: Entry) -> bool:
        is_ordinary = self.number.value in _USUAL_COEFFICIENTS and not self.number.unit
        if is_ordinary and not given.number.unit:
            return False
        if not is_ordinary and (kind := self._kind()):
            is_alike = bool(given.number.unit) and alike(given.number, kind, given.units)
            return is_alike and self._is_near(given, kind) and not self._is_a_multiple_of(given)
        if given.number.unit is None:
            return self._is_a_miscopied_count(given)
        is_round = self._is_power_of_ten or self.number.value in _USUAL_COEFFICIENTS
        is_alike = self._has_its_digits(given) if is_round else self._is_near(given, None, FURTHEST_MISCOPY)
        return is_alike and self._supplies_the_missing_dimension(given)

    @property
    def _is_power_of_ten(self) -> bool:
        return constants.is_power_of_ten(self.number.value)

    def _has_its_digits(self, given: Entry) -> bool:
        """10 × 10⁻⁹ for 100 nF, or 0.50 for 50 mm."""
        ratio = given.number.value if self._is_power_of_ten else given.number.value / self.number.value
        return given.number.value != 1 and constants.is_power_of_ten(ratio)

    def distance_from(self, given: Entry) -> float:
        return abs(given.number.value - self.number.value)

    def _is_a_multiple_of(self, given: Entry) -> bool:
        """The 24 of `24 + 56`, for a load of 20 kN and its factor of 1.2."""
        factors = (entry for entry in self.site.pool.entries if entry.is_fact and not any(entry.measure.dim))
        products = (given.number.value * factor.number.value * factor.measure.scale for factor in factors)
        return any(math.isclose(product, self.number.value) for product in products)

    def _kind(self) -> Number | None:
        """Its own unit, or that of a quantity that it is added to."""
        if self.number.unit:
            return self.number
        working = self.judged.working
        for step in (each for each in working.operands if each.node is self.number and each.gain == 1):
            if step.entry.number.unit and step.entry.measure.dim != METRE:  # A case has many idle lengths.
                return step.entry.number
        for term in fellow_terms(self.number, working.tree):
            for operand in (each for each in working.operands if each.node is term and each.gain == 1):
                if any(operand.entry.measure.dim) and not operand.entry.measure.datum:
                    return operand.entry.number
        return None

    def _is_near(self, given: Entry, kind: Number | None, reach: float = NEAREST_MISCOPY) -> bool:
        value = given.value_in(kind) if kind else given.number.value
        value *= 1 if kind else nearest_prefix(value, self.number.value)
        is_near = 1 / reach <= value / self.number.value <= reach
        return is_near and not math.isclose(value, self.number.value)

    def _is_a_miscopied_count(self, given: Entry) -> bool:
        """With no dimension to go by, only where the working has no unit for the number to convert."""
        converts_nothing = not any(any(each.entry.measure.dim) for each in self.judged.working.operands)
        is_a_count = given.origin is Origin.QUESTION and bool(given.mention and given.mention.counted)
        is_unmentioned = is_a_count and given not in self.site.pool.mentioned
        is_near = 1 / NEAREST_MISCOPY <= given.number.value / self.number.value <= NEAREST_MISCOPY
        is_large = self.number.value > _LARGEST_SMALL_COUNT and not self._is_power_of_ten
        is_plain_count = is_large and self.judged.entry.number.unit is None
        return converts_nothing and is_unmentioned and is_near and is_plain_count

    def _supplies_the_missing_dimension(self, given: Entry) -> bool:
        working, result = self.judged.working, self.judged.entry.number
        is_basic = sum(map(bool, given.measure.dim)) == 1
        if result.unit and is_basic and working.may_be_a_rate(self.site.pool, self.site.place.sentence):
            return False  # The missing length or time may be the one that the result is "per".
        quantities = {id(each.node): each.entry.number for each in working.operands if each.entry.number.unit}
        with_units = rewrite(working.tree, lambda node: quantities.get(id(node)))
        own = {id(number) for number in working.unmatched() if number.value == self.number.value} | {id(self.number)}
        mended = rewrite(with_units, lambda node: given.number if id(node) in own else None)
        before, after = (self.site.agree(tree, result).sides for tree in (with_units, mended))
        return bool(after and after.units_checked) and not (before and before.units_checked)


def note_impostors(context: Context) -> None:
    pool, used = context.pool, used_entries(context)
    rows_used = {cell.row for entry, cell in pool.provision_of.items() if entry in used and cell.row}
    beside = {entry for entry, cell in pool.provision_of.items() if cell.row in rows_used and not cell.is_key}
    idle = [entry for entry in pool.entries if entry not in used and (entry in beside or _is_a_given(entry, pool))]
    for suspect in (each for judged, site in context.workings for each in _suspects(judged, site)):
        if candidates := [given for given in idle if suspect.stands_for(given)]:
            given = min(candidates, key=suspect.distance_from)
            idle.remove(given)
            why = f"{render(suspect.number)} stands where {given} is given, and that value is never used"
            corrected = str(given) if pool.is_case else None
            context.work.departures.append(Departure(suspect.site.place, why, (given.at,), False, corrected))


def _is_a_given(entry: Entry, pool: Pool) -> bool:
    provision = pool.provision_of.get(entry)
    if provision is None:
        return entry.origin is Origin.DECLARED and bool(entry.symbol and entry.number.value)
    is_limit = provision.item is not None and bool(provision.bound or entry in pool.mentioned)
    return pool.is_live(entry) and bool(entry.number.value) and not (is_limit or provision.mention.options)


def _suspects(judged: Judged, site: Site) -> Iterator[_Suspect]:
    """Numbers with no source that neither the evidence's formulas nor the units call for."""
    working, pool = judged.working, site.pool
    in_formulas = {n.value for provision in pool.formulas if provision.formula for n in numbers(provision.formula)}
    reported = working.strays if pool.is_case else []
    for number in (*working.unmatched(), *working.unconfirmed):
        if number in reported or number.value in (0, 1) or number.value in in_formulas:
            continue
        is_term = any(fellow_terms(number, working.tree)) and not constants.is_power_of_ten(number.value)
        converts = judged.entry.units_follow and working.is_conversion(number) and not is_term
        if number.unit or not converts:
            yield _Suspect(number, judged, site)
