"""Records which facts a piece of working used, and traces the numbers in it that match none."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from engverify.derive.work.facts.entries import Entry, Operand, Origin, alike
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.following.context import Context
from engverify.derive.work.records import Source, Trace
from engverify.derive.work.working.chains import Judged, judge_chain
from engverify.derive.work.working.steps import Site
from engverify.model.expressions import Expr, Number, literal
from engverify.notation.constants import is_power_of_ten
from engverify.notation.dimensions import PRESSURE
from engverify.notation.rendering import render

_SAME_ATMOSPHERE = 0.02


def judge_and_trace(links: list[Expr], site: Site, context: Context) -> Entry:
    judged, pool = judge_chain(links, site), context.pool
    context.work.steps += judged.steps
    sources = judged.entry.lineage()
    for matches in judged.working.rivals.values():
        # The units may have shown that the number is not the likeliest match, or is none of them.
        best = next((match for match in matches if match.entry in sources), None)
        best = best and next(match for match in matches if match.gain == best.gain)
        meant = (match for match in matches if not pool.is_case or (best and _may_be_meant(match, best, site, context)))
        pool.operands |= {match.entry for match in meant}
    pool.operands |= set(_atmospheres_added(judged, pool))
    if pool.is_case and judged.working.strays and not literal(links[0]):
        _account_for_strays(judged, site, context)
    if not literal(links[0]):
        context.workings.append((judged, site))
    return judged.entry


def _atmospheres_added(judged: Judged, pool: Pool) -> Iterator[Entry]:
    """Entering 200 bar gauge as 201.013 uses the atmospheric pressure that the case states."""
    for operand in judged.working.operands:
        measure = operand.entry.measure
        if operand.offset and measure.datum and measure.dim == PRESSURE:
            for fact in (entry for entry in pool.entries if entry.is_fact and entry.measure.dim == PRESSURE):
                if math.isclose(fact.number.value * fact.measure.scale, measure.datum, rel_tol=_SAME_ATMOSPHERE):
                    yield fact


def _may_be_meant(match: Operand, best: Operand, site: Site, context: Context) -> bool:
    """Another fact of the same value counts as used too, if it is the same thing or its source is cited here."""
    entry = match.entry
    if (provision := context.pool.provision_of.get(entry)) is None:
        return False
    item = provision.item
    is_cited_here = item is not None and item.number in site.place.sentence.cited
    if (match.gain, match.offset) != (best.gain, best.offset):
        return is_cited_here and entry.number.unit is not None and entry.number.unit.text == "%"
    if item is None:
        return True
    has_same_digits = entry.number.step == match.node.step
    if has_same_digits and match.node.step < 1:
        return any(item.number in sentence.cited for sentence in context.sentences)
    is_same_thing = alike(entry.number, best.entry.number, entry.units) and bool(entry.name & best.entry.name)
    return is_same_thing or (is_cited_here and has_same_digits)


def _account_for_strays(judged: Judged, site: Site, context: Context) -> None:
    result = judged.entry
    if derivation := context.explanation(result.number, site).by_formula():
        # The odd numbers are parts of the formula, worked in the author's head.
        result.recipe = derivation.entry.recipe
        context.pool.formulas_used |= dict.fromkeys(derivation.formulas, result)
        return
    assert result.recipe
    strays = tuple(Operand(stray, _untraced(stray, site, context)) for stray in judged.working.strays)
    result.recipe = replace(result.recipe, operands=result.recipe.operands + strays)


def _untraced(number: Number, site: Site, context: Context) -> Entry:
    pool, place = context.pool, site.place
    entry = Entry(number, Origin.UNTRACED, place.at, pool.units, sentence=place.sentence, mention=site.mention)
    source = next((known for known in reversed(pool.entries) if _is_misconverted(number, known, pool)), None)
    kind = Source.MISCONVERTED if source else Source.FROM_NOWHERE
    context.work.traces.append(Trace(place, kind, render(number), source, entry))
    pool.entries.append(entry)
    return entry


def _is_misconverted(number: Number, known: Entry, pool: Pool) -> bool:
    """An unused quantity has the same digits, with the point elsewhere or in another unit."""
    if known in pool.operands or not pool.is_live(known) or not (known.number.unit and known.number.value):
        return False
    if number.unit and not alike(known.number, number, pool.units):
        return False
    has_another_unit = number.unit is not None and known.number.value == number.value
    return has_another_unit or is_power_of_ten(abs(known.value_in(number) / number.value))
