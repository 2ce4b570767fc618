"""Whether a value is for the thing that the claim names, or for another class, model, specification or kind."""

from __future__ import annotations

import re

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.figures import Figure
from engverify.derive.citing.offers import ANOTHERS, EARLIER, Offer
from engverify.derive.citing.scoping import excluded
from engverify.derive.citing.vocabulary import NAME_MARK, opposites, standard_numbers, symbol_term, tokens
from engverify.model.packet import Reach


def other_name(claim: Claim, figure: Figure, offer: Offer) -> str:
    """Why the offer is for something else; empty if it may be for the claim's."""
    why = _other_standard(claim, offer) or _other_symbol(figure, offer)
    return why or ("" if names_its_standard(claim, offer) else _other_label(claim, offer))


def qualifiers(offer: Offer) -> frozenset[str]:
    """What a row's label has in brackets: the 12V of "SP18 (12V)"."""
    label = offer.excerpt.texts[0].content if offer.column else ""
    return tokens(" ".join(re.findall(r"[(\[<].*[)\]>]", label)))


def _standards_of_row(offer: Offer) -> frozenset[str]:
    labels = (*offer.excerpt.texts[:1], *offer.excerpt.group) if offer.column else ()
    return frozenset[str]().union(*(standard_numbers(label.content) for label in labels))


def names_its_standard(claim: Claim, offer: Offer) -> bool:
    return bool(_standards_of_row(offer) & standard_numbers(claim.prose))


def _other_label(claim: Claim, offer: Offer) -> str:
    """The claim says "Class 3" or names a model, and the offer is for others."""
    labels = {stem for stem, _ in offer.near if ":" in stem or stem.startswith(NAME_MARK)}
    for stem in (stem for stem in claim.terms if offer.strength(stem) <= ANOTHERS):
        family = NAME_MARK if stem.startswith(NAME_MARK) else stem.partition(":")[0] + ":" if ":" in stem else None
        others = [label for label in labels - claim.terms if family and label.startswith(family)]
        is_unconfirmed = family == NAME_MARK and offer.excerpt.item.reach is Reach.FOUND and not offer.strength(stem)
        if is_unconfirmed or (others and (family != NAME_MARK or offer.own_terms.intersection(others))):
            return f"it is not for {stem.lstrip(NAME_MARK).replace(':', ' ').upper()}"
    return ""


def _other_standard(claim: Claim, offer: Offer) -> str:
    is_other = _standards_of_row(offer) and standard_numbers(claim.prose) and not names_its_standard(claim, offer)
    return "its row is for another specification" if is_other else ""


def _other_symbol(figure: Figure, offer: Offer) -> str:
    ours, theirs = figure.times, offer.figure.times
    return f"it is no multiple of {ours}" if ours and theirs and symbol_term(ours) != symbol_term(theirs) else ""


def other_kind(claim: Claim, offer: Offer) -> str:
    """The claim says "horizontal", and the offer "vertical"."""
    own_terms = offer.own_terms.difference(*excluded(offer.text.content))
    for word in claim.reading.words:
        rivals = [stem for stem in opposites(word.term) - claim.terms if stem in own_terms]
        if rivals and offer.strength(word.term) < EARLIER and not word.negated:
            return f"it does not speak of “{claim.prose[slice(*word.span)]}”"
    return ""
