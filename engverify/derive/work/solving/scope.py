"""What a relation behind a stated number may be drawn from, and how far the search for it may reach."""

from __future__ import annotations

from dataclasses import replace

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.solving.alternatives import are_alternatives
from engverify.derive.work.solving.derivations import Derivation, variables_of
from engverify.derive.work.solving.formulas import Solver
from engverify.derive.work.solving.relations import Scope
from engverify.derive.work.solving.stated import Stated
from engverify.derive.work.solving.vocabulary import is_followed_by, names_for
from engverify.model.expressions import Binary, Call, walk
from engverify.notation.names import symbol_key
from engverify.reading.statements.cues import stems

_RECENT_APPEARANCES = 5
_COARSE_FIGURES = 2


def scope_for(stated: Stated, solver: Solver, hidden: list[Derivation]) -> Scope:
    """`hidden` are the results of formulas that the conclusion does not state."""
    pool, recent = stated.pool, _recent(stated)
    entries = [derivation.entry for derivation in hidden] + _usable(pool, recent)
    if stated.is_count:  # Nearly any quotient rounds to a small count.
        entries = [entry for entry in entries if entry in recent or not _is_a_branch_not_taken(entry, pool)]
    wanted = {entry for entry in entries if _is_wanted(entry, pool)}
    wanted |= {entry for entry in entries if _is_a_limit_to_size_for(entry, stated)}
    given = {entry for entry in entries if entry.origin is Origin.QUESTION}
    reserved = _reserved_symbols(solver, hidden)
    inputs = {entry for entry in wanted | given if not (entry.is_fact and entry.symbol in reserved)}
    inputs -= {entry for entry in inputs if entry.is_fact and entry.mention and entry.mention.options}
    cited = set(filter(stated.cites_source_of, entries))
    return Scope(entries, recent, inputs, wanted, stated.cued, _may_reach_far(stated), cited)


def _is_a_limit_to_size_for(entry: Entry, stated: Stated) -> bool:
    """The case has no time that "at least 14 minutes" could limit, so the answer is sized to give it."""
    pool = stated.pool
    provision = pool.provision_of.get(entry)
    if pool.shows_working or not (provision and provision.item and provision.bound) or provision.is_key:
        return False
    others = (each for each in pool.entries if each.origin is not Origin.EVIDENCE)
    has_a_subject = stated.is_like(entry) or any(alike(each.number, entry.number, pool.units) for each in others)
    return not has_a_subject and entry not in pool.operands and bool(pool.asked("least") or pool.asked("most"))


def _is_a_branch_not_taken(entry: Entry, pool: Pool) -> bool:
    siblings = pool.provision_of[entry].siblings if entry in pool.provision_of else []
    return entry not in pool.operands and any(each.item and each.entry in pool.operands for each in siblings)


def with_other_rows(scope: Scope, pool: Pool) -> list[Scope]:
    rows = [e for e, provision in pool.provision_of.items() if provision.siblings and e not in scope.entries]
    rows = [entry for entry in rows if _is_wanted(entry, pool) and not _is_a_branch_not_taken(entry, pool)]
    wider = replace(
        scope, entries=scope.entries + rows, inputs=scope.inputs | set(rows), wanted=scope.wanted | set(rows)
    )
    return [wider] if rows else []


def essentials(scope: Scope, stated: Stated) -> set[Entry]:
    """What our own answer has to use: all that is offered, but for conditions, limits and rival values."""
    pool = stated.pool
    built_on = {source for entry in scope.inputs for source in entry.lineage() - {entry}}
    offered = [entry for entry in scope.entries if entry in scope.inputs & scope.wanted and entry not in built_on]
    offered = [entry for entry in offered if not any(_is_part_of(entry, other) for other in offered)]
    needed: list[Entry] = []
    for entry in offered:
        is_rival = any(are_alternatives(entry, other, pool) for other in needed)
        if not is_rival and not _is_setting(entry, stated):
            needed.append(entry)
    return set(needed)


def _is_part_of(result: Entry, other: Entry) -> bool:
    """One formula's result, which another formula has taken in."""
    own, others = ({source for source in entry.lineage() if source.is_fact} for entry in (result, other))
    return result.origin is Origin.WORKED_OUT and own < others


def _is_setting(entry: Entry, stated: Stated) -> bool:
    """A given that picks a row or sets a limit, or a count that only describes."""
    pool, mention = stated.pool, entry.mention
    if not entry.is_fact or mention is None:
        return False
    if entry.number.value == 1 or (mention.bound and stated.is_like(entry)):
        return True
    keys = (p.entry for p in pool.provisions if p.item and p.is_key and p.entry)
    is_like_a_key = bool(entry.number.unit) and any(alike(entry.number, key.number, pool.units) for key in keys)
    if entry.origin is Origin.EVIDENCE:
        return is_like_a_key and bool(entry.name & names_for("limit"))
    return is_like_a_key or not entry.number.unit


def _reserved_symbols(solver: Solver, hidden: list[Derivation]) -> set[str]:
    """A formula's named inputs go in through the formula, unless it is a plain product that we could not work out."""
    worked_out = {derivation.formulas[0] for derivation in hidden}
    reserved: set[str] = set()
    for provision in solver.unused():
        assert provision.formula
        tree = solver.spellings(provision.formula)[0]
        is_product = not any(isinstance(n, Call) or (isinstance(n, Binary) and n.operator in "+-^") for n in walk(tree))
        if provision in worked_out or not is_product:
            reserved.update(map(symbol_key, variables_of(tree)))
    return reserved


def _may_reach_far(stated: Stated) -> bool:
    """What the case never speaks of is not derived from it, however well the digits fit."""
    pool = stated.pool
    if pool.shows_working and stated.figures <= _COARSE_FIGURES and stated.cued("margin"):
        return False
    return bool(stated.mention.symbol) or not stated.is_unheard_of or (stated.is_asked_for and not pool.results)


def _recent(stated: Stated) -> list[Entry]:
    """What its sentence names, what came just before, and the inputs of the last result."""
    pool = stated.pool
    latest = [seen.entry for seen in reversed(pool.appearances[-_RECENT_APPEARANCES:])]
    inputs = [source for entry in pool.results[-1:] for source in entry.inputs]
    # A size that its sentence goes on to pick cannot be what it came from.
    beside = [e for e in stated.beside() if e in pool.mentioned or not (e.mention and e.mention.options)]
    return list(dict.fromkeys([*beside, *latest, *inputs]))


def _usable(pool: Pool, recent: list[Entry]) -> list[Entry]:
    given = [entry for entry in pool.entries if entry.origin is Origin.QUESTION and entry.number.unit]

    def is_usable(entry: Entry) -> bool:
        if entry in recent:
            return _is_one_value(entry)
        return _is_one_value(entry) and _is_input(entry, pool) and not _is_test(entry, given, pool)

    return list(filter(is_usable, reversed(pool.entries)))


def _is_one_value(entry: Entry) -> bool:
    """Not a bare number from inside a formula."""
    return bool(entry.number.unit or not entry.is_fact or (entry.mention and entry.mention.number))


def _is_input(entry: Entry, pool: Pool) -> bool:
    """Neither one of a list of sizes, nor the "two" of "two checks"."""
    mention = entry.mention
    if mention is None:
        return pool.is_live(entry)
    counts_nothing = mention.in_words and (entry.number.value == 1 or mention.counted & stems("numbers", "uncounted"))
    return pool.is_live(entry) and not mention.options and not counts_nothing


def _is_condition(entry: Entry, pool: Pool) -> bool:
    """The "at" of "at 80% of the delivered strength" sets no condition."""
    provision = pool.provision_of[entry]
    is_share = not any(entry.measure.dim) and is_followed_by("part", provision.sentence, provision.mention)
    is_a_cosine = names_for("cosine") <= entry.name and not provision.siblings and not provision.bound
    return provision.is_key and not (is_share or is_a_cosine)


def _is_test(entry: Entry, given: list[Entry], pool: Pool) -> bool:
    """The evidence's "at 30 °C" is there to be compared with the question's temperature."""
    is_key = entry.origin is Origin.EVIDENCE and _is_condition(entry, pool) and not entry.has_cue("adjustment")
    return is_key and any(alike(entry.number, other.number, pool.units) for other in given)


def _is_wanted(entry: Entry, pool: Pool) -> bool:
    """Nothing has used it yet, and it is no condition or limit."""
    if entry in pool.operands:
        return False
    if entry.origin is not Origin.EVIDENCE:
        return True
    return not _is_condition(entry, pool) and not (pool.provision_of[entry].bound and any(entry.measure.dim))
