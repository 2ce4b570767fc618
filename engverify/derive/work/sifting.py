"""Records the audit of the evidence, keeping one finding for each root cause."""

from __future__ import annotations

from dataclasses import replace

from engverify.derive.work.auditing.leftovers import Audit
from engverify.derive.work.auditing.words import telling
from engverify.derive.work.facts.entries import Origin
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.standing import Standing
from engverify.derive.work.records import Leftover, Misuse, Role, Work
from engverify.model.expressions import symbols
from engverify.notation.names import symbol_key


def record_audit(audit: Audit, pool: Pool, work: Work) -> None:
    work.misuses = audit.misuses
    work.leftovers = _well_founded(list(audit.leftovers()), pool, work)
    if not pool.shows_working and any(leftover.role is Role.FORMULA for leftover in work.leftovers):
        work.misuses = list(map(_in_doubt, work.misuses))  # The formula may give a value that another row has too.
    if pool.is_case and _has_lost_a_result(pool, work):
        work.misuses = list(map(_in_doubt, work.misuses))  # The condition may be on that result.
    # Working that drops a factor departs from its formula for that very reason.
    dropped = {leftover.provision.at for leftover in work.leftovers if leftover.role is Role.FACTOR}
    work.departures = [departure for departure in work.departures if not dropped & set(departure.evidence[1:])]
    work.used = [p for p in pool.provisions if p.item and audit.is_used(p) and not p.is_constant]
    work.feeds_answer = audit.relied_on
    work.in_range = list(audit.ranges_met())


def _in_doubt(misuse: Misuse) -> Misuse:
    return replace(misuse, applicability=replace(misuse.applicability, standing=Standing.PASSED_OVER))


def _well_founded(leftovers: list[Leftover], pool: Pool, work: Work) -> list[Leftover]:
    if not pool.is_case:
        return [leftover for leftover in leftovers if leftover.role is Role.RIVAL or leftover.changes_answer]
    if _has_lost_a_result(pool, work):
        cited = {number for seen in pool.appearances for number in seen.sentence.cited}
        uncited = (
            each for each in leftovers if cited and each.provision.item and each.provision.item.number not in cited
        )
        unapplied = [each for each in leftovers if each.role is Role.FACTOR and _is_cited_by_working(each, pool)]
        return [leftover for leftover in leftovers if leftover.role is Role.RIVAL] or list(uncited) or unapplied
    return [leftover for leftover in leftovers if not _is_input_of_another(leftover, leftovers)]


def _is_cited_by_working(leftover: Leftover, pool: Pool) -> bool:
    """Its item is cited for working that is written out, and for no value that could not be followed."""
    number = leftover.provision.item.number if leftover.provision.item else None
    citing = [seen for seen in pool.appearances if number in seen.sentence.cited]
    is_worked = any(seen.entry.recipe and len(seen.mention.chain.links) > 1 for seen in citing)
    return is_worked and all(seen.entry.origin is not Origin.UNTRACED for seen in citing)


def _has_lost_a_result(pool: Pool, work: Work) -> bool:
    """Where a result could not be followed, evidence that seems unused may well have gone into it."""
    undecided = {gap.place.span for gap in work.gaps}
    return any(e.origin is Origin.UNTRACED and e.mention and e.mention.span in undecided for e in pool.entries)


def _is_input_of_another(leftover: Leftover, leftovers: list[Leftover]) -> bool:
    """A value is unused only because the formula or the check that takes it is."""
    provision = leftover.provision
    if provision.entry is None or leftover.role is Role.RIVAL:
        return False
    limits = (each.provision for each in leftovers if each.role is Role.LIMIT and each.changes_answer is False)
    if leftover.role is Role.CASE and any(telling(limit.name & provision.name) for limit in limits):
        return True
    unused = [each for each in leftovers if each.provision.formula]
    inputs = {symbol_key(s.name) for each in unused if each.provision.formula for s in symbols(each.provision.formula)}
    if provision.symbol not in inputs and leftover.role is not Role.FACTOR:
        return any(provision.item is each.provision.item for each in unused)
    # A formula that could not be worked out says less than the name of its factor does.
    is_unworked = any(each.changes_answer is None and not each.effect for each in unused)
    return bool(unused) and not (leftover.role is Role.FACTOR and (is_unworked or provision.symbol not in inputs))
