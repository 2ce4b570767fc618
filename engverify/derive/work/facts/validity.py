"""Ranges of validity, which one sentence or item sets on the provisions of another."""

from __future__ import annotations

import re

from engverify.derive.work.facts.provision import Key, Provision
from engverify.model.statements import Sentence
from engverify.reading.statements.grammar import listed

_AN_ADJUSTMENT_APPLIES = re.compile(r"(?i)(?:[a-z]+ )?(?:derating|corrections?|reductions?|surcharges?) appl")


def attach_own_ranges(provisions: list[Provision]) -> None:
    """A sentence that says when a method is valid governs the formulas of its item, or else its values."""
    payloads = [provision for provision in provisions if provision.is_payload]
    # "Above that, deduct 1%" is for just the cases that the range leaves out.
    within = [provision for provision in payloads if not provision.sentence.has("fallback", (0, 1))]
    governed = [provision for provision in within if provision.formula] or within
    for limit in provisions:
        if _is_range_of_validity(limit, payloads):
            _govern([other for other in governed if other.sentence is not limit.sentence], limit)


def attach_distant_ranges(provisions: list[Provision]) -> None:
    """An item that only says when a method is valid governs the formulas of the item before it."""
    for limit in provisions:
        if not (limit.item and limit.is_key and _starts_range(limit)):
            continue
        peers = [peer for peer in provisions if peer.item is limit.item and peer.is_payload]
        if all(_states_validity(each.sentence, peers) for each in (limit, *peers)):
            before = limit.item.number - 1
            _govern([p for p in provisions if p.formula and p.item and p.item.number == before], limit)


def _govern(provisions: list[Provision], limit: Provision) -> None:
    for provision in provisions:
        provision.keys.append(Key(limit.mention, limit.sentence))


def _starts_range(provision: Provision) -> bool:
    """A range gives two provisions; this is true of the first."""
    mention, entry = provision.mention, provision.entry
    if provision.formula:  # "The formula applies where P does not exceed 0.385 S E".
        return provision.is_key and bool(mention.bound)
    return entry is not None and entry.number is mention.number and bool(mention.bound or mention.upper)


def _is_range_of_validity(provision: Provision, payloads: list[Provision]) -> bool:
    is_requirement = provision.has_cue("obligation") and not provision.is_key and not provision.mention.subject
    return _starts_range(provision) and not is_requirement and _states_validity(provision.sentence, payloads)


def _states_validity(sentence: Sentence, payloads: list[Provision]) -> bool:
    """As "The correlation is valid for Re above 10,000" does, and provides nothing but limits."""
    is_about_another_rule = sentence.plain.partition(" ")[0] in listed("indefinite_openings")
    is_about_another_rule = is_about_another_rule or bool(_AN_ADJUSTMENT_APPLIES.match(sentence.plain))
    gives_its_own = sentence.plain.startswith("Only ") and any(p.sentence is sentence and p.formula for p in payloads)
    if is_about_another_rule or gives_its_own or sentence.has("waiver") or not sentence.has("validity"):
        return False
    end = sentence.plain.find("; ") % (len(sentence.plain) + 1)  # What follows is for the cases that it leaves out.
    stated = [p for p in payloads if p.sentence is sentence and p.mention.span[0] < end and not _is_in_condition(p)]
    return all(provision.bound and not provision.formula for provision in stated)


def _is_in_condition(provision: Provision) -> bool:
    return any(start < provision.mention.span[0] < end for start, end in provision.sentence.conditions)
