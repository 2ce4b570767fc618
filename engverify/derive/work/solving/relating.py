"""Looks for a relation behind a stated number: what it may be drawn from, and how far the search may reach."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import product

from engverify.derive.work.facts.entries import Entry, Origin, alike, with_input_replaced
from engverify.derive.work.facts.pool import Pool, rounds_to
from engverify.derive.work.solving import implied, rounding
from engverify.derive.work.solving.derivations import Derivation
from engverify.derive.work.solving.formulas import Solver
from engverify.derive.work.solving.relations import Search
from engverify.derive.work.solving.stated import Stated
from engverify.derive.work.solving.vocabulary import is_preceded_by

_RECENT_APPEARANCES = 5
_SMALLEST_TELLING_COUNT = 20
_COARSE_FIGURES = 2
_RIVALS_TRIED = 6
_FURTHEST_RIVAL = 5.0


@dataclass(frozen=True, slots=True)
class Relation:
    entry: Entry
    hidden: tuple[Derivation, ...] = ()
    """Results of the evidence's formulas that it may build on."""


def related(stated: Stated, solver: Solver) -> Relation | None:
    """The other rows of a table come in last, so that a wrong row is reported as one."""
    pool, recent, hidden = stated.pool, _recent(stated), solver.unused_results()
    live = [derivation.entry for derivation in hidden] + _usable(pool, recent)
    other_rows = [entry for entry, provision in pool.provision_of.items() if provision.siblings and entry not in live]
    wanted = {entry for entry in live if _is_wanted(entry, pool)} | set(other_rows)
    for entries in (live, live + other_rows) if other_rows else (live,):
        search = Search(pool, entries, recent, stated.place.at, stated.cued)
        if found := _search(stated, search, wanted):
            pool.guessed.append(found)
            return Relation(found, tuple(hidden))
    return None


def as_absolute(stated: Stated) -> Entry | None:
    gauges = (e for e in stated.pool.entries if e.is_fact and stated.number.unit and stated.is_like(e))
    absolutes = (absolute for e in gauges if (absolute := implied.as_absolute(e, stated.pool)) is not e)
    return next((entry for entry in absolutes if rounds_to(entry.value_in(stated.number), stated.number)), None)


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


def _search(stated: Stated, search: Search, wanted: set[Entry]) -> Entry | None:
    number, pool, far_reaching = stated.number, stated.pool, _may_reach_far(stated)
    found = search.find(number, wanted, far_reaching=far_reaching)
    if not (stated.is_count and stated.is_whole) or (found and math.isclose(found.value(), number.value)):
        return found
    way = "floor" if rounding.direction(stated) == "floor" else "ceil"
    latest = [entry for entry in pool.results[-1:] if entry not in pool.operands]
    if counted := search.find(number, wanted, far_reaching=far_reaching, rounding=way, including=latest):
        return counted
    return rounding.rounded_from(stated, found) if found and number.value >= _SMALLEST_TELLING_COUNT else None


def _may_reach_far(stated: Stated) -> bool:
    """What the case never speaks of is not derived from it, however well the digits fit."""
    pool = stated.pool
    if pool.shows_working and stated.figures <= _COARSE_FIGURES and stated.cued("margin"):
        return False
    return bool(stated.mention.symbol) or not stated.is_unheard_of or (stated.is_asked_for and not pool.results)


def _recent(stated: Stated) -> list[Entry]:
    """What its sentence names, what came just before, and the inputs of the last result."""
    pool = stated.pool
    others = (m.number for m in stated.sentence.mentions if m.number and m is not stated.mention)
    beside = [entry for number in others if (entry := next(pool.restated_by(number), None))]
    latest = [seen.entry for seen in reversed(pool.appearances[-_RECENT_APPEARANCES:])]
    inputs = [source for entry in pool.results[-1:] for source in entry.inputs]
    return list(dict.fromkeys([*beside, *latest, *inputs]))


def _usable(pool: Pool, recent: list[Entry]) -> list[Entry]:
    given = [entry for entry in pool.entries if entry.origin is Origin.QUESTION and entry.number.unit]
    given = [entry for entry in given if entry in recent or _is_input(entry, pool)]
    return [
        entry
        for entry in reversed(pool.entries)
        if _is_one_value(entry) and (entry in recent or (_is_input(entry, pool) and not _is_test(entry, given, pool)))
    ]


def _is_one_value(entry: Entry) -> bool:
    """Neither one of a list of sizes, nor a bare number from inside a formula."""
    mention = entry.mention
    if mention and mention.options:
        return False
    return bool(entry.number.unit or not entry.is_fact or (mention and mention.number))


def _is_input(entry: Entry, pool: Pool) -> bool:
    mention = entry.mention
    return pool.is_live(entry) and not (mention and (mention.options or (mention.in_words and entry.number.value == 1)))


def _is_test(entry: Entry, given: list[Entry], pool: Pool) -> bool:
    """The evidence's "at 30 °C" is there to be compared with the question's temperature."""
    is_key = entry.origin is Origin.EVIDENCE and pool.provision_of[entry].is_key and not entry.has_cue("adjustment")
    return is_key and any(alike(entry.number, other.number, pool.units) for other in given)


def _is_wanted(entry: Entry, pool: Pool) -> bool:
    """Nothing has used it yet, and it is no condition or limit."""
    if entry in pool.operands:
        return False
    if entry.origin is not Origin.EVIDENCE:
        return True
    provision = pool.provision_of[entry]
    return not provision.is_key and not (provision.bound and any(entry.measure.dim))


def _rivals(stated: Stated) -> list[Entry]:
    pool = stated.pool
    beside = [entry for m in stated.sentence.mentions if m.number for entry in pool.restated_by(m.number)]
    earlier = [seen.entry for seen in reversed(pool.appearances)]
    cited = [p.entry for p in pool.provisions if p.entry and stated.cites(p) and pool.is_live(p.entry)]
    return [entry for entry in dict.fromkeys([*beside, *earlier, *cited]) if entry not in pool.operands][:_RIVALS_TRIED]


def _could_replace(rival: Entry, source: Entry) -> bool:
    if not source.number.value or not alike(rival.number, source.number, source.units):
        return False
    return 1 / _FURTHEST_RIVAL < rival.value_in(source) / source.number.value < _FURTHEST_RIVAL
