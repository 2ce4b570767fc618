"""Reads a claim's word as the source spells it: "turboprop" for "turbopropeller", "nosewheel" for "nose wheel"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.excerpts import Excerpt
from engverify.derive.citing.vocabulary import compounds, rough_terms

_SHORTEST_CLIPPED, _SHORTEST_PART = 6, 3


def aligned(claim: Claim, excerpts: Sequence[Excerpt]) -> Claim:
    known = frozenset[str]().union(*(each.terms for each in excerpts))
    spellings = {stem: _spelled(stem, known, excerpts) for stem in claim.terms - known if stem.isalpha()}
    for first, second in compounds(claim.prose):
        for whole in rough_terms(first + second) & known if not {first, second} <= known else ():
            spellings |= {first: [whole], second: [whole]}
    words = (replace(word, term=stem) for word in claim.reading.words for stem in spellings.get(word.term, [word.term]))
    return replace(claim, reading=replace(claim.reading, words=tuple(words)))


def _spelled(stem: str, known: frozenset[str], excerpts: Sequence[Excerpt]) -> list[str]:
    for cut in range(_SHORTEST_PART, len(stem) - _SHORTEST_PART + 1):
        parts = [part for half in (stem[:cut], stem[cut:]) for part in rough_terms(half) & known]
        holders = (each for each in excerpts if len(parts) == 2 and each.own_terms.issuperset(parts))
        if any(tuple(parts) in compounds(each.content) for each in holders):
            return parts
    longer = [other for other in known if other.startswith(stem) and other.isalpha() and not other.endswith("less")]
    return longer if len(longer) == 1 and len(stem) >= _SHORTEST_CLIPPED else [stem]
