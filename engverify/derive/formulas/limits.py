"""Tests a formula's range of validity, and the physical bounds on a quantity."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from engverify import book
from engverify.book import dimension_of
from engverify.book.expressions import parse, written
from engverify.book.forms import names_in, value_at
from engverify.book.records import Bound, Limit
from engverify.derive.formulas.identifying import is_evident
from engverify.derive.formulas.naming import Likeness, likeness, named_kinds
from engverify.derive.formulas.quantities import Calculation, Quantity, Sheet, lineage
from engverify.derive.formulas.recognising import Match
from engverify.derive.formulas.setting import Setting, says
from engverify.model.expressions import Expr
from engverify.notation.dimensions import KELVIN, is_pure

_ROUNDING = 0.005
_PERCENTAGES = (2.0, 100.0)
"""A bare number in this range may be a percentage."""
_SELF = "x"
_COLDEST = 150.0
"""Fewer kelvins than this are taken for a difference."""


@dataclass(frozen=True, slots=True)
class Breach:
    limit: Limit
    left: Expr
    right: Expr
    is_ceiling: bool
    value: float
    allowed: float
    found: tuple[Quantity, ...]
    """What was looked up for the test."""

    @property
    def test(self) -> str:
        return f"{written(self.left)} {'≤' if self.is_ceiling else '≥'} {written(self.right)}"

    @property
    def excess(self) -> float:
        larger, smaller = (self.value, self.allowed) if self.is_ceiling else (self.allowed, self.value)
        return larger / smaller if smaller > 0 else math.inf


def sides(test: str) -> tuple[Expr, Expr, bool]:
    """The two sides, and whether the right one is a ceiling."""
    left, right = test.replace(">=", "<=").split("<=")
    return parse(left), parse(right), "<=" in test


def out_of_range(match: Match, sheet: Sheet) -> Breach | None:
    form, calculation = match.binding.form, match.binding.calculation
    inputs = {
        name: (look_up(form.kinds[name], calculation, sheet) or each) if math.isnan(each.value) else each
        for name, each in match.binding.quantities.items()
        if name != form.head or each is not calculation.result
    }
    measured = [each for name, each in inputs.items() if book.unit_of(form.kinds[name]) and not each.is_number]
    has_units = {bool(each.scale) for each in measured if not math.isnan(each.value)}
    if len(has_units) > 1:
        return None
    values = {name: each.si for name, each in inputs.items()}
    for name, tree in {**form.replaced, form.head: form.tree}.items():
        values[name] = value_at(tree, values)
    for limit in match.formula.limits:
        if limit.case and any(inputs[name].definition for name in inputs if form.kinds[name] == "length"):
            continue  # A length that was worked out may be the effective one already.
        if not (_feeds(match, limit.feeds, sheet) if limit.feeds else is_evident(match.binding)):
            continue
        if _applies(limit, calculation.setting) and not any(says(text, limit.unless) for text in _words_of(match)):
            breach = _breach(limit, values, calculation, sheet, may_look_up_measures=False not in has_units)
            if breach and not _is_dealt_with(calculation.result, breach.found, sheet):
                return breach
    return None


def _feeds(match: Match, kind: str, sheet: Sheet) -> bool:
    result, own_kind = match.binding.calculation.result, match.binding.form.kinds[match.binding.unknown]
    if any(each.origin is not result.origin and _is_named_as(each, own_kind) for each in sheet.known):
        return False
    later = (each.result for each in sheet.calculations if _is_named_as(each.result, kind))
    return any(part.origin is result.origin for each in later for part in lineage(each))


def _is_named_as(quantity: Quantity, kind: str) -> bool:
    return kind in named_kinds(quantity) and not named_kinds(quantity)[kind].clashes


def _words_of(match: Match) -> Iterator[str]:
    yield from match.binding.calculation.setting.layers
    yield from (each.symbol for each in match.binding.quantities.values())


def _applies(limit: Limit, setting: Setting) -> bool:
    is_meant = (not limit.needs or setting.anywhere(limit.needs)) and setting.settles(limit.case)
    aware = book.cues()["aware"]
    return is_meant and not setting.beside(aware) and not says(setting.outcome, aware)


def _is_dealt_with(result: Quantity, others: tuple[Quantity, ...], sheet: Sheet) -> bool:
    """The work goes on to set the result against what limits it, as a column curve does with Euler's stress."""
    own = {each.origin for each in lineage(result)}
    limiting = {each.origin for each in others} - own
    later = (frozenset(q.origin for q in lineage(each.result)) for each in sheet.calculations if limiting)
    if any(result.origin in origins and limiting & origins for origins in (*sheet.meetings, *later)):
        return True
    return any(result.origin in origins for origins in sheet.choices)


def past_bounds(calculation: Calculation, sheet: Sheet) -> Breach | None:
    quantity, setting = calculation.result, calculation.setting
    kinds = named_kinds(quantity)
    for bound in (each for each in book.bounds().values() if each.of in kinds):
        if not _is_surely(quantity, bound.of, setting) or not _is_called_so(quantity, bound.of, setting):
            continue
        if not _applies(bound, setting) or _is_exempt(bound, setting):
            continue
        breach = _breach(
            bound, {_SELF: _as_fraction(quantity, bound.of)}, calculation, sheet, may_look_up_measures=True
        )
        if breach and not _is_dealt_with(quantity, breach.found, sheet):
            return breach
    return None


def _is_called_so(quantity: Quantity, kind: str, setting: Setting) -> bool:
    alike = named_kinds(quantity)[kind]
    return bool(alike.symbol or alike.has_dimension) or setting.spells_out(book.kinds()[kind].words)


def _is_exempt(bound: Bound, setting: Setting) -> bool:
    """A bound that needs no other value is one of definition, which any word beside it may set aside."""
    is_excepted = says(setting.own, bound.unless) if bound.symbols else setting.beside(bound.unless)
    is_excepted |= bool(bound.called) and not says(setting.own, bound.called)
    return is_excepted or says(setting.own, book.cues()["relative"])


def _as_fraction(quantity: Quantity, kind: str) -> float:
    is_share = not book.unit_of(kind) and kind not in book.cues()["not_shares"].split(", ")
    may_be_percent = is_share and quantity.scale in (None, 1.0) and quantity.value > _PERCENTAGES[0]
    return quantity.value / _PERCENTAGES[1] if may_be_percent else quantity.si


def _is_surely(quantity: Quantity, kind: str, setting: Setting | None = None) -> bool:
    alike = likeness(quantity, kind)
    if alike is None or alike.clashes or math.isnan(quantity.value):
        return False
    if not is_pure(dimension_of(kind)) and not (alike.has_dimension and quantity.scale):
        return False
    if book.kinds()[kind].like:
        return alike.is_marked
    return bool(alike.words) or _has_its_symbol(quantity, kind, alike, setting)


def _has_its_symbol(quantity: Quantity, kind: str, alike: Likeness, setting: Setting | None) -> bool:
    """A letter alone may be anything, unless it has the kind's dimension or the text speaks of that kind."""
    if not alike.symbol or any(each.words and not each.clashes for each in named_kinds(quantity).values()):
        return False
    is_distinctive = len(quantity.symbol) > 1 and alike.is_the_symbol
    return alike.has_dimension or is_distinctive or not setting or setting.beside(book.kinds()[kind].words)


def _breach(
    limit: Limit, values: Mapping[str, float], calculation: Calculation, sheet: Sheet, *, may_look_up_measures: bool
) -> Breach | None:
    for test in limit.tests:
        left, right, is_ceiling = sides(test)
        wanted = [name for name in (*names_in(left), *names_in(right)) if name in limit.symbols]
        if not may_look_up_measures and any(book.unit_of(limit.symbols[name]) for name in wanted):
            continue
        found = {name: each for name in wanted if (each := look_up(limit.symbols[name], calculation, sheet))}
        if isinstance(limit, Bound) and limit.most_temperatures:
            found = _extreme_temperatures(limit, calculation.result, sheet) or (found if len(found) > 1 else {})
        known = {**values, **{name: each.si for name, each in found.items()}}
        value, allowed = value_at(left, known), value_at(right, known)
        if math.isnan(value) or math.isnan(allowed) or (found and allowed <= 0):
            continue
        is_past = (value - allowed) * (1 if is_ceiling else -1) > _ROUNDING * abs(allowed)
        return Breach(limit, left, right, is_ceiling, value, allowed, tuple(found.values())) if is_past else None
    return None


def _extreme_temperatures(bound: Bound, result: Quantity, sheet: Sheet) -> dict[str, Quantity]:
    inputs = (each for each in sheet.known if each.origin is not result.origin and each.dim == KELVIN and each.scale)
    found = {round(each.si): each for each in inputs if each.si > _COLDEST}
    if not 2 <= len(found) <= bound.most_temperatures:
        return {}
    ends = {"cold temperature": found[min(found)], "hot temperature": found[max(found)]}
    return {name: ends[kind] for name, kind in bound.symbols.items()}


def _has_another_symbol(quantity: Quantity, kind: str) -> bool:
    """The words next to `E = 200 GPa` may be those of the next value."""
    by_symbol = {name for name, alike in named_kinds(quantity).items() if alike.symbol and alike.has_dimension}
    return len(quantity.symbol) == 1 and bool(by_symbol) and kind not in by_symbol


def look_up(kind: str, calculation: Calculation, sheet: Sheet) -> Quantity | None:
    """The one value of that kind in the work. Where there are several, nothing says which is meant."""
    result = calculation.result
    found = [each for each in sheet.known if each.origin is not result.origin and _is_surely(each, kind)]
    found = [each for each in found if not _has_another_symbol(each, kind)]
    is_one = all(math.isclose(each.si, found[0].si, rel_tol=_ROUNDING) for each in found)
    return found[0] if found and is_one else None
