"""Goes through a sheet's calculations, and reports each root cause once."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from engverify.derive.formulas import limits, reporting
from engverify.derive.formulas.identifying import is_identified
from engverify.derive.formulas.naming import named_kinds
from engverify.derive.formulas.quantities import Calculation, Sheet, lineage
from engverify.derive.formulas.recognising import Match, recognise
from engverify.derive.formulas.records import Fault, Formulas
from engverify.derive.formulas.unworked import with_working


def judge(sheet: Sheet) -> Formulas:
    found = Formulas()
    worked = (with_working(each, sheet) for each in sheet.calculations)
    matches = [match for each in worked if each.tree and (match := recognise(each))]
    faulty = {each.result.origin for each in sheet.calculations if each.is_faulted}
    misses = list(_misses(matches))
    for match in misses:
        if not _rests_on(match, faulty) and not any(_is_substituted_in(match, other) for other in misses):
            seen = reporting.near_miss(match)
            stated = (each.binding.calculation.at for each in misses if _is_substituted_in(each, match))
            seen = replace(seen, evidence=(*seen.evidence, *stated))
            found.near_misses.append(Fault(seen, match.binding.calculation.statement))
            faulty.add(match.binding.calculation.result.origin or match.binding.calculation.at)
    for match in (each for each in matches if not each.slip and each.formula.limits):
        calculation = match.binding.calculation
        if _is_an_unused_alternative(match, matches, sheet):
            continue
        if _is_open_to_limits(calculation, faulty) and (breach := limits.out_of_range(match, sheet)):
            found.outside_range.append(Fault(reporting.outside_range(match, breach), calculation.statement))
            faulty.add(calculation.result.origin)
    for calculation in sheet.calculations:
        if _is_open_to_limits(calculation, faulty) and (breach := limits.past_bounds(calculation, sheet)):
            is_in_words = any(alike.words and not alike.clashes for alike in named_kinds(calculation.result).values())
            seen = reporting.impossible(calculation, breach, is_in_words=is_in_words)
            found.impossible.append(Fault(seen, calculation.statement))
            faulty.add(calculation.result.origin)
    return found


def _misses(matches: list[Match]) -> Iterator[Match]:
    right = [each for each in matches if not each.slip]
    for match in (each for each in matches if each.slip):
        if not any(_is_second_opinion(match, other) for other in right):
            yield match


def _is_substituted_in(stated: Match, worked: Match) -> bool:
    """One line has the formula in symbols, and another has its numbers."""
    first, second = stated.binding.calculation.result, worked.binding.calculation.result
    is_the_same = stated.formula is worked.formula and first.symbol == second.symbol
    return is_the_same and math.isnan(first.value) and not math.isnan(second.value)


def _is_second_opinion(miss: Match, right: Match) -> bool:
    """The work has the right formula too, of the same values, so this one is meant to be something else."""
    if miss.binding.calculation.result.origin is right.binding.calculation.result.origin:
        return right.is_plain and is_identified(right.binding) and not miss.binding.calculation.evidence
    if right.formula is not miss.formula or any(map(miss.binding.calculation.setting.is_own, miss.formula.case)):
        return False
    first, second = ({each.origin for _, each, _ in match.binding.pairs[1:]} for match in (miss, right))
    return first == second


def _is_an_unused_alternative(match: Match, matches: list[Match], sheet: Sheet) -> bool:
    """Both friction factors are worked out, and the work goes on with the other."""
    result, kind = match.binding.calculation.result, match.binding.form.kinds[match.binding.unknown]
    others = (each for each in matches if each.formula is not match.formula)
    if not any(each.binding.form.kinds[each.binding.unknown] == kind for each in others):
        return False
    later = (each.result for each in sheet.calculations if each.result.origin is not result.origin)
    return not any(part.origin is result.origin for each in later for part in lineage(each))


def _rests_on(match: Match, faulty: set[object]) -> bool:
    calculation = match.binding.calculation
    origins = {calculation.result.origin or calculation.at, *(each.origin for each in match.binding.view.opened)}
    return not faulty.isdisjoint(origins - {None})


def _is_open_to_limits(calculation: Calculation, faulty: set[object]) -> bool:
    origins = {each.origin for each in lineage(calculation.result)} - {None}
    return not calculation.is_swept and faulty.isdisjoint(origins)
