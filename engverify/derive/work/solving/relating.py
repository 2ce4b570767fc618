"""Looks for a relation of known quantities behind a stated number."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial, reduce
from itertools import accumulate, islice, product

from engverify.derive.work.facts.entries import Entry, alike, with_input_replaced
from engverify.derive.work.facts.pool import rounds_to
from engverify.derive.work.solving import implied, rounding
from engverify.derive.work.solving.derivations import Derivation
from engverify.derive.work.solving.formulas import Solver
from engverify.derive.work.solving.relations import TELLING_FIGURES, Search
from engverify.derive.work.solving.scope import essentials, scope_for, with_other_rows
from engverify.derive.work.solving.stated import Stated
from engverify.derive.work.solving.tallies import totals
from engverify.derive.work.solving.terms import atom, entry_for, joined
from engverify.derive.work.solving.vocabulary import is_preceded_by
from engverify.derive.work.working.hidden_steps import function_of_a_quantity
from engverify.derive.work.working.substitution import as_difference

_FEWEST_ESSENTIALS = 2
_SMALLEST_TELLING_COUNT = 20
_RIVALS_TRIED = 6
_SAME_VALUE = 0.005
_SHORTEST_COLUMN = 3
_FURTHEST_RIVAL = 5.0


@dataclass(frozen=True, slots=True)
class Relation:
    entry: Entry
    hidden: tuple[Derivation, ...] = ()
    """Results of the evidence's formulas that it may build on."""
    is_evident: bool = False
    """The conclusion's own steps lead to it, so it cannot be chance."""


def related(stated: Stated, solver: Solver) -> Relation | None:
    """The other rows of a table come in last, so that a wrong row is reported as one."""
    hidden = solver.unused_results()
    scope = scope_for(stated, solver, hidden)
    for each in (scope, *with_other_rows(scope, stated.pool)):
        if found := _search(stated, Search(stated.pool, each, stated.place.at)):
            stated.pool.guessed.append(found)
            return Relation(found, tuple(hidden))
    return None


def nearest_complete(stated: Stated, solver: Solver) -> Relation | None:
    """Our own answer: the relation that uses every given and every value of the evidence that applies."""
    hidden = solver.unused_results()
    scope = scope_for(stated, solver, hidden)
    needed = essentials(scope, stated)
    if len(needed) < _FEWEST_ESSENTIALS or len(hidden) < len(solver.unused()):
        return None
    found = Search(stated.pool, scope, stated.place.at).nearest_using(needed, stated.number, _count_rounding(stated))
    return Relation(found, tuple(hidden)) if found else None


def as_absolute(stated: Stated) -> Entry | None:
    gauges = (e for e in stated.pool.entries if e.is_fact and stated.number.unit and stated.is_like(e))
    absolutes = (absolute for e in gauges if (absolute := implied.as_absolute(e, stated.pool)) is not e)
    return next((entry for entry in absolutes if rounds_to(entry.value_in(stated.number), stated.number)), None)


def as_function(stated: Stated) -> Entry | None:
    pool = stated.pool
    found = function_of_a_quantity(stated.number, list(filter(pool.is_live, pool.entries)), pool)
    return found.entry if found else None


def with_other_input(stated: Stated) -> Entry | None:
    """An earlier result, worked again with a rival value that the conclusion has named."""
    sentence, number = stated.sentence, stated.number
    is_aside = sentence.cited or any(map(sentence.has, ("hypothetical", "contrast", "against", "every")))
    if not is_aside or is_preceded_by("difference", sentence, stated.mention):
        return None
    rivals = _rivals(stated)
    for result in (entry for entry in reversed(stated.pool.results) if entry.recipe and stated.is_like(entry)):
        for rival, source in product(rivals, result.lineage() - {result}):
            if rival is result or not _could_replace(rival, source):
                continue
            if rounds_to(result.value_in(number, {source: rival.value_in(source)}), number):
                return with_input_replaced(result, source, rival)
    return None


def _count_rounding(stated: Stated) -> str:
    if not (stated.is_count and stated.is_whole):
        return ""
    return "floor" if rounding.direction(stated) == "floor" else "ceil"


def _search(stated: Stated, search: Search) -> Entry | None:
    number, pool, way = stated.number, stated.pool, _count_rounding(stated)
    found = search.find(number) or _as_temperature_step(stated, search)
    if not way or (found and math.isclose(found.value(), number.value)):
        return found
    if counted := search.find(number, way, [entry for entry in pool.results[-1:] if entry not in pool.operands]):
        return counted
    return rounding.rounded_from(stated, found) if found and number.value >= _SMALLEST_TELLING_COUNT else None


def _as_temperature_step(stated: Stated, search: Search) -> Entry | None:
    """A quotient such as 0.61 mV / (10 mV/°C) gives degrees of difference, however they are written."""
    step = as_difference(stated.number)
    return search.find(step) if step != stated.number else None


def _rivals(stated: Stated) -> list[Entry]:
    pool = stated.pool
    beside = [entry for m in stated.sentence.mentions if m.number for entry in pool.restated_by(m.number)]
    earlier = [seen.entry for seen in reversed(pool.appearances)]
    cited = [p.entry for p in pool.provisions if p.entry and stated.cites(p) and pool.is_live(p.entry)]
    return [entry for entry in dict.fromkeys([*beside, *earlier, *cited]) if entry not in pool.operands][:_RIVALS_TRIED]


def with_choice(stated: Stated) -> Entry | None:
    """What the chosen count or size achieves: 500 lx took 44.6 luminaires, so 45 of them give 504 lx."""
    pool, number = stated.pool, stated.number
    for chosen, (required, _) in reversed(pool.rounded.items()):
        for source in filter(stated.is_like, required.lineage() - {required}):
            for above, below in (chosen, required), (required, chosen):
                term = joined("/", joined("*", atom(source), atom(above)), atom(below))
                entry = entry_for(term, stated.place.at, pool.units, number)
                if (
                    entry
                    and rounds_to(term.value / entry.measure.scale, number)
                    and _meets(required, chosen, source, entry)
                ):
                    return entry
    return None


def spelled_total(stated: Stated) -> Entry | None:
    return next((each for each in totals(stated) if rounds_to(each.number.value, stated.number)), None)


def column_total(stated: Stated) -> Entry | None:
    """The sum of the like values that stand just before it, as at the foot of a table."""
    number, pool = stated.number, stated.pool
    listed = dict.fromkeys(seen.entry for seen in reversed(pool.appearances) if stated.is_like(seen.entry))
    totals = accumulate(map(atom, listed), lambda total, term: joined("+", term, total))
    for total in islice(totals, _SHORTEST_COLUMN - 1, None) if stated.figures >= TELLING_FIGURES else ():
        entry = entry_for(total, stated.place.at, pool.units, number)
        if entry and rounds_to(entry.number.value, number):
            return entry
    return None


def listed_total(stated: Stated) -> Entry | None:
    """The sum of all the like values of one sentence, which it cites as it speaks of adding them."""
    pool, number = stated.pool, stated.number
    groups = (p.siblings for p in pool.provisions if stated.cites(p) and p.siblings[:1] == [p] and not p.row)
    for group in groups if stated.sentence.has("summing") else ():
        terms = [atom(each.entry) for each in group if each.entry]
        entry = entry_for(reduce(partial(joined, "+"), terms), stated.place.at, pool.units, number) if terms else None
        if entry and rounds_to(entry.number.value, number, exactly=True):
            return entry
    return None


def _meets(required: Entry, chosen: Entry, source: Entry, instead: Entry) -> bool:
    """With `instead` for its source, the requirement comes to just what was chosen."""
    value = instead.number.value * instead.measure.scale / source.measure.scale
    return math.isclose(required.value_in(chosen, {source: value}), chosen.number.value, rel_tol=_SAME_VALUE)


def _could_replace(rival: Entry, source: Entry) -> bool:
    if not source.number.value or not alike(rival.number, source.number, source.units):
        return False
    return 1 / _FURTHEST_RIVAL < rival.value_in(source) / source.number.value < _FURTHEST_RIVAL
