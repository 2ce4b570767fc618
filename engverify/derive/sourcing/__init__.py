"""What the conclusion rests on: which sources, how faithfully quoted, in which edition and under whose rules."""

from __future__ import annotations

from dataclasses import dataclass

from engverify.derive.sourcing.editions import EditionCheck, check_editions
from engverify.derive.sourcing.governing import (
    JurisdictionCheck,
    StandardCheck,
    check_jurisdiction,
    check_standards,
    passed_by,
)
from engverify.derive.sourcing.listing import Anonymous, Unlisted, find_anonymous, find_unlisted
from engverify.derive.sourcing.quotes import Quote, compare_quotes
from engverify.derive.sourcing.uses import Use, find_uses, mentions_in
from engverify.model.packet import Access, Evidence, Packet
from engverify.notation.units import unit_system


@dataclass(frozen=True, slots=True)
class Sourcing:
    uses: tuple[Use, ...] = ()
    """One for each evidence item, in order."""
    uncited: tuple[Evidence, ...] = ()
    """Outside sources that the conclusion neither cites nor marks "context only"."""
    unlisted: tuple[Unlisted, ...] = ()
    anonymous: tuple[Anonymous, ...] = ()
    quotes: tuple[Quote, ...] = ()
    editions: tuple[EditionCheck, ...] = ()
    standards: tuple[StandardCheck, ...] = ()
    passed_by: tuple[Use, ...] = ()
    """The items of a standard that is asked for, where the conclusion relies on none of them."""
    jurisdictions: tuple[JurisdictionCheck, ...] = ()

    @property
    def set_aside(self) -> set[int]:
        """Items that are context only. The conclusion cannot make them so of the whole standard that is asked for."""
        owed = [use for use in self.passed_by if not use.item.context_only]
        return {use.item.number for use in self.uses if use.context_only and use not in owed}


def derive_sourcing(packet: Packet) -> Sourcing:
    uses, mentions = find_uses(packet), mentions_in(packet.conclusion)
    standards = tuple(check_standards(packet, uses, mentions))
    # A rival code is one fault, not also an unlisted or a foreign one; nor is the code it displaced an uncited one.
    rivals = [check.rival for check in standards if check.rival]
    displaced = [use for check in standards if check.displaced for use in check.governing.uses]
    uncited = (use for use in uses if not use.cited and not use.context_only and use not in displaced)
    others = [mention for mention in mentions if not any(mention in rival.mentions for rival in rivals)]
    jurisdictions = check_jurisdiction(packet, uses, mentions)
    opened = [item for item in packet.evidence if item.original]
    return Sourcing(
        uses=uses,
        uncited=tuple(use.item for use in uncited if use.item.access is not Access.GIVEN),
        unlisted=tuple(dict.fromkeys(find_unlisted(packet, others))),
        anonymous=tuple(find_anonymous(packet, uses)),
        quotes=tuple(quote for item in opened for quote in compare_quotes(item, unit_system(packet.unit_definitions))),
        editions=tuple(check_editions(packet, uses, mentions)),
        standards=standards,
        passed_by=tuple(passed_by(packet, uses)),
        jurisdictions=tuple(check for check in jurisdictions if all(check.source != rival.name for rival in rivals)),
    )
