"""Values that a source gives through another: "0.4 times the load factor", "the operating pressure plus 6 psi"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import paired
from engverify.derive.citing.figures import Figure, read
from engverify.derive.citing.offers import Offer
from engverify.derive.citing.vocabulary import phrases, rough_terms
from engverify.model.expressions import Number
from engverify.notation.rendering import quantity

_BASE_REACH = 60
"""Characters of the source that name what the figure is applied to."""
_NAMING_REACH = 30


def related(claim: Claim, offers: Sequence[Offer]) -> Iterator[Offer]:
    """Each such offer, worked out for the claim's figure that it is applied to."""
    for offer in offers if len(claim.figures) > 1 else ():
        text, (start, end) = offer.text.content, offer.figure.span
        before, after = (
            text[max(0, start - _BASE_REACH) : start],
            re.sub(r"^ ?\([^()]*\)", "", text[end:])[:_BASE_REACH],
        )
        multiplies = phrases("multiplying").match(after.lstrip())
        adds = next((match for match in phrases("adding").finditer(before) if match.end() + 1 == len(before)), None)
        if adds:
            yield from _worked(claim, offer, before[: adds.start()], adds=True)
        elif multiplies and (multiplies[0] != "of" or _is_percentage(offer.figure.number)):
            yield from _worked(claim, offer, re.split(r"[,;]", after)[0], adds=False)


def _is_percentage(number: Number) -> bool:
    return bool(number.unit and number.unit.text in ("%", "percent", "per cent"))


def _worked(claim: Claim, offer: Offer, base_words: str, *, adds: bool) -> Iterator[Offer]:
    named = rough_terms(base_words)
    fits = {figure: len(claim.words_naming(figure, _NAMING_REACH) & named) for figure in claim.figures}
    base = max(claim.figures, key=lambda figure: (fits[figure], claim.is_circumstance(figure)))
    if not fits[base] or (value := _value(offer.figure.number, base, claim, adds=adds)) is None:
        return
    number = replace(base.number, value=value, step=0.0)
    relation = "plus" if adds else "×"
    written = f"{quantity(value, number.unit)} ({base.written} {relation} {offer.figure.written})"
    figure = replace(offer.figure, number=number, twins=(), written=written, upper=None, tolerance=None)
    own = read(offer.text.content, claim.units).figures
    conditions = [key for key in own if key.bound and key.span[1] < offer.figure.span[0] and key.is_key]
    yield replace(offer, figure=figure, keys=conditions or offer.keys, base=base, is_condition=False)


def _value(stated: Number, base: Figure, claim: Claim, *, adds: bool) -> float | None:
    if _is_percentage(stated):
        return base.number.value * (stated.value / 100 + adds)
    if not adds:
        return None if stated.unit else base.number.value * stated.value
    zero = replace(stated, value=0.0)
    amount, origin = (paired(base.number, number, claim.units) for number in (stated, zero))
    return base.number.value + amount.stated - origin.stated if amount and origin else None
