"""Groups the provisions of one item that are alternatives: "143 for copper, and 94 for aluminium"."""

from __future__ import annotations

from engverify.derive.work.facts.entries import alike
from engverify.derive.work.facts.provision import Provision
from engverify.notation.units import UnitSystem
from engverify.reading.statements.cues import term


def group_siblings(provisions: list[Provision], units: UnitSystem) -> None:
    groups: list[list[Provision]] = []
    for provision in provisions:
        if not provision.is_payload:
            continue
        fitting = (group for group in reversed(groups) if _are_siblings(_spokesman(group), provision, units))
        if group := next(fitting, None):
            group.append(provision)
        else:
            groups.append([provision])
    for group in groups:
        for provision in group if len(group) > 1 else ():
            provision.siblings = group
            _name_after(provision, group[0])


def _spokesman(group: list[Provision]) -> Provision:
    return group[0] if group[0].symbol else group[-1]


def _name_after(provision: Provision, first: Provision) -> None:
    """In "k is 143 when …, and 115 when …" both are k."""
    if provision.entry and not provision.symbol and not provision.sentence.words_in(provision.mention.lead):
        provision.symbol = provision.entry.symbol = first.symbol
        provision.bound = provision.bound or first.bound
        provision.entry.name |= first.sentence.terms(first.mention.lead)


def _are_siblings(first: Provision, second: Provision, units: UnitSystem) -> bool:
    if first.mention is second.mention or bool(first.formula) != bool(second.formula):
        return False
    if second.symbol:
        return first.symbol == second.symbol
    if not first.entry or not second.entry or not alike(first.entry.number, second.entry.number, units):
        return False
    if _is_named_anew(first, second) or _bound_opposite_ways(first, second):
        return False
    return first.sentence is second.sentence or _are_parallel_sentences(first, second)


def _is_named_anew(first: Provision, second: Provision) -> bool:
    """After "k is 143", "the factor is 0.8" speaks of something else."""
    has_own_verb = second.sentence.has("verb", second.mention.lead)
    return bool(first.symbol) and has_own_verb and not first.name & second.name and not first.has_cue("negation")


def _bound_opposite_ways(first: Provision, second: Provision) -> bool:
    return bool(first.bound and second.bound) and (first.bound in "≤<") != (second.bound in "≤<")


def _is_limit(provision: Provision) -> bool:
    return bool(provision.bound) or term("limit") in provision.name


def _are_parallel_sentences(first: Provision, second: Provision) -> bool:
    """Two sentences about one thing, of which at least one says when it applies."""
    if _is_limit(first) != _is_limit(second) or first.mention.in_words != second.mention.in_words:
        return False
    has_unit = bool(first.entry and first.entry.number.unit)
    is_conditional = bool(second.sentence.conditions or (first.sentence.conditions and has_unit))
    shared = first.sentence.terms() & second.sentence.terms()
    return is_conditional and bool(shared & (first.name | second.name))
