"""The code and jurisdiction that govern, against the codes that the conclusion rests on.

Most cases rightly use several standards, so another one is wrong only where it does the governing code's own job.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engverify.derive.sourcing.uses import Mention, Use, mentions_in, speak_of_the_same
from engverify.model.packet import Packet
from engverify.model.pins import Pin
from engverify.reading.cases.passages import texts_of
from engverify.reading.citations import Kind
from engverify.reading.codes import Key, find_places, homes_of, region_of, rival_subject, same_document
from engverify.reading.references import is_attribution, source_words

_LOCALITY = re.compile(
    r"(?P<kind>City|Town|County|Borough|District) of (?P<after>[A-Z][a-z]+)"
    r"|(?P<before>[A-Z][a-z]+) (?P<type>City|County|Borough|Township|District)\b"
)


@dataclass(frozen=True, slots=True)
class Basis:
    """One standard, with everything in the case that stands for it."""

    name: str
    key: Key
    uses: tuple[Use, ...]
    mentions: tuple[Mention, ...]

    @property
    def evidence_relied_on(self) -> bool:
        return any(use.relied_on for use in self.uses)

    @property
    def relied_on_at(self) -> Pin | None:
        lines = [clause.pin() for use in self.uses for clause in use.relied_on_at]
        lines += [mention.at for mention in self.mentions if not mention.set_aside]
        lines += [use.item.at for use in self.uses if use.relied_on]
        return lines[0] if lines else None

    @property
    def lines(self) -> tuple[Pin, ...]:
        return tuple(use.item.source.pin() for use in self.uses if use.item.source)


@dataclass(frozen=True, slots=True)
class StandardCheck:
    governing: Basis
    asked_at: Pin
    rival: Basis | None = None
    displaced: bool = False
    """The evidence has the governing code's own rule, and the conclusion uses the rival's in its place."""
    unconfirmed: bool = False
    """The two are not known to be rivals, but the one that is demanded is nowhere in the evidence."""


@dataclass(frozen=True, slots=True)
class JurisdictionCheck:
    jurisdiction: str
    stated_at: Pin | None
    source: str
    at: Pin
    lines: tuple[Pin, ...]
    foreign: bool
    displaced: bool = False


def find_bases(uses: Sequence[Use], mentions: Sequence[Mention]) -> list[Basis]:
    names: dict[Key, str] = {}
    for reference in (*(use.source for use in uses if use.source), *(mention.reference for mention in mentions)):
        if reference.kind is Kind.STANDARD and not any(same_document(key, reference.key) for key in names):
            names[reference.key] = reference.name
    return [_basis(name, key, uses, mentions) for key, name in names.items()]


def _basis(name: str, key: Key, uses: Sequence[Use], mentions: Sequence[Mention]) -> Basis:
    return Basis(
        name,
        key,
        tuple(use for use in uses if use.source and use.source.kind and same_document(use.source.key, key)),
        tuple(m for m in mentions if m.reference.kind and same_document(m.reference.key, key)),
    )


def called_for(packet: Packet, uses: Sequence[Use]) -> list[Mention]:
    """The standards that the question names, or that a project document in the evidence puts in force."""
    mentions = mentions_in(packet.question)
    for use in uses:
        mentions += [m for m in mentions_in(use.item.passage) if source_words("in_force").search(m.clause.content)]
    return [
        mention
        for mention in mentions
        if mention.reference.kind is Kind.STANDARD
        and not mention.set_aside
        and is_attribution(mention.clause.content, mention.reference)
    ]


def passed_by(packet: Packet, uses: Sequence[Use]) -> Iterator[Use]:
    for mention in called_for(packet, uses):
        governing = _basis(mention.reference.name, mention.reference.key, uses, ())
        if not governing.evidence_relied_on:
            yield from governing.uses


def check_standards(packet: Packet, uses: Sequence[Use], mentions: Sequence[Mention]) -> Iterator[StandardCheck]:
    asked = called_for(packet, uses)
    permitted = [m.reference.key for use in uses for m in mentions_in(use.item.passage) if not m.set_aside]
    permitted += [mention.reference.key for mention in asked]
    others = [
        b for b in find_bases(uses, mentions) if b.relied_on_at and not any(same_document(b.key, k) for k in permitted)
    ]
    weighed = any(source_words("weighed").search(text.content) for text in texts_of(packet.conclusion))
    seen: set[Key] = set()
    for mention in asked:
        if any(same_document(mention.reference.key, key) for key in seen):
            continue
        seen.add(mention.reference.key)
        governing = _basis(mention.reference.name, mention.reference.key, uses, mentions)
        rivals = [other for other in others if _is_rival(other, governing)]
        if governing.evidence_relied_on:
            rivals = [rival for rival in rivals if not weighed and not any(use.set_aside_at for use in rival.uses)]
        for rival in rivals:
            others.remove(rival)
            displaced = bool(governing.uses) and not governing.evidence_relied_on and rival.evidence_relied_on
            yield StandardCheck(governing, mention.at, rival, displaced)
        if not rivals and governing.relied_on_at:
            yield StandardCheck(governing, mention.at)
        elif not rivals and _is_stood_in_for(mention, governing, others, uses):
            yield StandardCheck(governing, mention.at, others.pop(), unconfirmed=True)


def _is_stood_in_for(mention: Mention, governing: Basis, others: Sequence[Basis], uses: Sequence[Use]) -> bool:
    """The work has to be done to one standard, and every source that it relies on is one other."""
    is_demanded = source_words("worked_to").search(mention.clause.content[: mention.reference.start])
    if not is_demanded or governing.uses or len(others) != 1:
        return False
    return bool(others[0].uses) and all(use in others[0].uses for use in uses if use.relied_on)


def _is_rival(other: Basis, governing: Basis) -> bool:
    if rival_subject(other.key, governing.key):
        return True
    # Outside the table of codes, the sign is that the governing code's rule was listed and then not used.
    passed_over = [use for use in governing.uses if use.context_only or not use.cited]
    return not governing.evidence_relied_on and any(
        use.relied_on and (rule.context_only or use.own_numbers_used) and speak_of_the_same(rule, use)
        for rule in passed_over
        for use in other.uses
    )


def check_jurisdiction(packet: Packet, uses: Sequence[Use], mentions: Sequence[Mention]) -> Iterator[JurisdictionCheck]:
    yield from _check_locality(packet, uses)
    place, stated_at = packet.jurisdiction, None
    if not place:
        sites = {
            (match[0], region): text.pin(match.start())
            for text in texts_of(packet.question)
            for match, region in find_places(text.content)
            if re.search(
                r"(?i)(?:\bin|jurisdiction(?: is|:)|location:) (?:the )?(?:\w+,? ){0,2}$", text.content[: match.start()]
            )
            and not re.search(r"(?i)\b(?:made|manufactured|fabricated|bought|supplied|based) in\b", text.content)
        }
        if len({region for _, region in sites}) != 1:
            return
        (place, _), stated_at = next(iter(sites.items()))
    if not (region := region_of(place)):
        return
    asked = [mention.reference.key for mention in called_for(packet, uses)]
    bases = find_bases(uses, mentions)
    for basis in bases:
        at, homes = basis.relied_on_at, homes_of(basis.key)
        # What the question asks for by name is settled, unless the review itself declares the jurisdiction.
        is_settled = stated_at and any(same_document(basis.key, k) or rival_subject(basis.key, k) for k in asked)
        if not at or is_settled:
            continue
        local = [other for other in bases if region in homes_of(other.key) and rival_subject(other.key, basis.key)]
        if any(other.evidence_relied_on for other in local) or not (homes or local):
            continue
        lines = (*basis.lines, *(line for other in local for line in other.lines))
        foreign = region not in homes
        yield JurisdictionCheck(
            place, stated_at, basis.name, at, lines, foreign, foreign and any(o.uses for o in local)
        )


def _localities(text: str) -> set[tuple[str, str]]:
    """Counties, cities and the like, each with its kind."""
    found = {(m["kind"] or m["type"], m["after"] or m["before"]) for m in _LOCALITY.finditer(text)}
    return {(kind, name) for kind, name in found if name != "The"}


def _check_locality(packet: Packet, uses: Sequence[Use]) -> Iterator[JurisdictionCheck]:
    """A local authority's manual, used for a site under another authority of the same kind."""
    stated: dict[tuple[str, str], Pin | None] = dict.fromkeys(_localities(packet.jurisdiction))
    stated |= {place: text.pin() for text in texts_of(packet.question) for place in _localities(text.content)}
    local = [(use, place) for use in uses if use.item.source for place in _localities(use.item.source.content)]
    for use, (kind, name) in local:
        sites = [(place, pin) for place, pin in stated.items() if place[0] == kind]
        adopted = any(
            name in text.content for o, place in local if place in stated for text in texts_of(o.item.passage)
        )
        if sites and use.relied_on and use.item.source and not adopted:
            own = [other for other, place in local if place in stated]
            foreign = (kind, name) not in stated
            displaced = foreign and any(not other.relied_on and speak_of_the_same(other, use) for other in own)
            at = use.relied_on_at[0].pin() if use.relied_on_at else use.item.at
            lines = (use.item.source.pin(), *(other.item.at for other in own))
            yield JurisdictionCheck(
                f"{sites[0][0][1]} {kind}", sites[0][1], use.item.source.content, at, lines, foreign, displaced
            )
