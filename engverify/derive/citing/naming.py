"""What a figure measures, by the words attached to it: "18 in of cover", "6 in risers", "a cover of 18 in"."""

from __future__ import annotations

import re
from functools import lru_cache

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import pairs
from engverify.derive.citing.figures import Figure
from engverify.derive.citing.offers import HEADING, Offer
from engverify.derive.citing.vocabulary import phrases, rough_terms
from engverify.reading.words import function_words

UNNAMED, SPOKEN_OF, NAMED_ALIKE = range(3)
"""Whether the words attached to a claim's figure are absent from an offer, about it, or attached to it too."""
_AFTER = re.compile(r"(?: ?\([^()]*\))?(?: (?:of|from|above|below|past|beyond)(?: the)?)?((?:[ -][A-Za-z]{2,}){1,3})")
_BEFORE = re.compile(r"((?:[A-Za-z]{2,}[ -]){1,2}?)(?:of|is|are|=) (?:at least |at most |up to )?$")


@lru_cache(maxsize=4096)
def attached(text: str, span: tuple[int, int]) -> frozenset[str]:
    after, before = _AFTER.match(text, span[1]), _BEFORE.search(text, max(0, span[0] - 48), span[0])
    words = []
    for word in re.findall(r"\w+", after[1]) if after else ():
        if word.lower() in function_words() or phrases("approval").fullmatch(word):
            break
        words.append(word)
    return rough_terms(" ".join(words)) or rough_terms(before[1] if before else "")


def naming(claim: Claim, figure: Figure, offer: Offer) -> int:
    ours = attached(claim.prose, figure.span)
    if offer.column is None and ours & attached(offer.text.content, offer.figure.span):
        return NAMED_ALIKE
    return SPOKEN_OF if any(offer.strength(stem) > HEADING for stem in ours) else UNNAMED


def of_its_kind(claim: Claim, figure: Figure) -> list[Figure]:
    """The claim's other figures that could be mistaken for this one."""
    return [other for other in claim.figures if other is not figure and pairs(other, figure, claim.units)]


def naming_lead(claim: Claim, figure: Figure, offer: Offer) -> int:
    """1 if it is named more like the offer than the claim's other figures of its kind are, and -1 if less."""
    is_chosen_by_keys = offer.column is not None and bool(offer.keys)
    if offer.bases or offer.is_trigger or is_chosen_by_keys or not (others := of_its_kind(claim, figure)):
        return 0
    lead = naming(claim, figure, offer) - max(naming(claim, other, offer) for other in others)
    return (lead > 0) - (lead < 0)
