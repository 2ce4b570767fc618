"""Ties each formula of the evidence to the working that applies it, or departs from it."""

from __future__ import annotations

import math
from itertools import product

from engverify.derive.work.facts.entries import Entry, alike
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.records import Departure, Place, Work
from engverify.derive.work.solving import binding
from engverify.derive.work.solving.formulas import Solver
from engverify.derive.work.working.shapes import follows_formula, has_same_parts
from engverify.model.expressions import Symbol, numbers, symbols
from engverify.notation.names import symbol_key
from engverify.notation.rendering import render

_ROUNDING = 0.012


def tie_formulas(pool: Pool, solver: Solver, work: Work) -> None:
    derived = {entry for entry in pool.formulas_used.values()}
    ranked = sorted(pool.formulas, key=lambda p: -pool.situation.of(p).standing)
    # A formula whose named inputs are all in the working has first claim on it.
    for by_inputs, provision in product((True, False), ranked):
        applies = pool.situation.of(provision).standing > Standing.PASSED_OVER
        taken = [
            pool.formulas_used.get(peer)
            for peer in pool.formulas
            if peer in provision.siblings
            or (
                peer.sentence is provision.sentence
                and peer.symbol == provision.symbol
                and peer.mention is not provision.mention
            )
        ]
        if provision in pool.formulas_used or (not by_inputs and (not applies or any(taken))):
            continue
        results = [
            entry
            for entry in pool.results
            if entry.recipe and entry not in taken and not (entry in derived and any(taken))
        ]
        results = [entry for entry in results if not by_inputs or _has_named_inputs(provision, entry, pool, solver)]
        results.sort(key=lambda entry: -_affinity(provision, entry, pool))
        found = next((entry for entry in results if _applies(provision, entry, pool, solver, leniently=applies)), None)
        if found:
            pool.formulas_used[provision] = found
            found.symbol = found.symbol or (
                provision.symbol if not pool.named(provision.symbol) and not provision.head else ""
            )
    for provision in solver.applicable():
        if not any(
            formula in pool.formulas_used
            for formula in pool.formulas
            if formula is provision or formula in provision.siblings
        ):
            _find_departure(provision, pool, solver, work)


def _has_named_inputs(provision: Provision, entry: Entry, pool: Pool, solver: Solver) -> bool:
    assert provision.formula
    names = {
        symbol_key(symbol.name) for symbol in symbols(solver.spellings(provision.formula)[0])
    } - solver.trivial_symbols()
    lineage = entry.lineage()
    return all(
        any(source.symbol == name or math.isclose(source.value_in(fact), fact.value()) for source in lineage)
        for name in names
        if (fact := pool.named(name)) and fact.is_fact and name != entry.symbol
    )


def _affinity(provision: Provision, entry: Entry, pool: Pool) -> int:
    assert provision.formula
    names = {symbol_key(symbol.name) for symbol in symbols(provision.formula)}
    meaning = (
        provision.name | binding.definition_of(provision.symbol, pool).terms if provision.symbol else provision.name
    )
    cited = bool(provision.item and entry.sentence and provision.item.number in entry.sentence.cited)
    named_inputs = sum(source.symbol in names for source in entry.lineage())
    return (
        6 * (bool(entry.symbol) and entry.symbol == provision.symbol)
        + 2 * len(meaning & entry.name)
        + cited
        + named_inputs
    )


def _applies(provision: Provision, entry: Entry, pool: Pool, solver: Solver, *, leniently: bool) -> bool:
    assert provision.formula
    if isinstance(provision.formula, Symbol):
        source = pool.named(provision.formula.name)
        return leniently and (source is None or source in entry.lineage())
    if not leniently and _affinity(provision, entry, pool) < 2:
        return False
    head = provision.head or (Symbol((0, 0), provision.symbol) if provision.symbol else None)
    negative = {e.symbol for e in pool.entries if e.number.value <= 0} | pool.signed_symbols
    for tree in solver.spellings(provision.formula):
        if follows_formula(
            head and solver.spellings(head)[0] if leniently else None,
            tree,
            entry,
            optional=solver.trivial_symbols(),
            signed=negative,
        ):
            return True
    among = entry.lineage() - {entry}
    found = solver.derive(provision, entry.number, among=among)
    found = found + [
        derivation for _, group in solver.solve(provision, entry.number, among=among) for derivation in group
    ]
    if any(math.isclose(d.entry.value(), entry.value(), rel_tol=2e-3) for d in found):
        return True
    is_bound = any(d.weakest >= binding.CONVINCING for d in solver.derive(provision, entry.number))
    return not is_bound and has_same_parts(provision.formula, entry)


def _find_departure(provision: Provision, pool: Pool, solver: Solver, work: Work) -> None:
    entered = [
        number.value
        for entry in pool.results
        if entry.recipe
        for number in numbers(entry.recipe.tree)
        if number.value not in (0, 1, 2)
    ]
    for derivation in solver.derive(provision)[:3]:
        if any(math.isclose(derivation.entry.value(), value, rel_tol=2e-3) for value in entered):
            pool.formulas_used[provision] = derivation.entry
            pool.operands |= derivation.entry.lineage()
            return
    accounted = set(pool.formulas_used.values())
    results = [e for e in pool.results if e.recipe and not e.is_hypothetical and e.mention and e.sentence]
    for entry in sorted(results, key=lambda each: -_affinity(provision, each, pool)):
        affinity, found = _affinity(provision, entry, pool), solver.derive(provision, entry.number)
        if (
            len(found) != 1
            or entry in found[0].entry.lineage()
            or not alike(found[0].entry.number, entry.number, pool.units)
        ):
            continue
        if math.isclose(found[0].entry.value(), entry.value(), rel_tol=_ROUNDING):
            pool.formulas_used |= dict.fromkeys(found[0].formulas, entry)
            pool.operands |= found[0].entry.lineage()
            return
        if (
            affinity >= 2
            and not any(source in accounted for source in entry.inputs if len(entry.inputs) < 3 and not entry.symbol)
            and entry not in accounted
            and not entry.is_tainted
            and entry.sentence
            and entry.mention
            and found[0].entry.recipe
        ):
            why = f"the evidence's formula {provision.shown} gives {render(found[0].entry.recipe.tree)} = {found[0].entry.shown()}, not {entry}"
            certain = (
                bool(entry.symbol) and entry.symbol == provision.symbol and found[0].weakest >= binding.BY_NAME - 1
            )
            pins = (provision.at, *(source.at for source in found[0].entry.inputs))
            work.departures.append(
                Departure(Place(entry.sentence, entry.mention.span), why, pins, certain, found[0].entry.shown())
            )
            pool.formulas_used[provision] = entry
            return
