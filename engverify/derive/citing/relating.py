"""Values that a source gives through another: "0.4 times the load factor", "the operating pressure plus 6 psi"."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import admits, paired, pairs
from engverify.derive.citing.figures import Figure, read
from engverify.derive.citing.naming import attached, of_its_kind
from engverify.derive.citing.offers import Offer
from engverify.derive.citing.rates import by_rate
from engverify.derive.citing.scoping import is_trigger
from engverify.derive.citing.vocabulary import (
    compounds,
    light_terms,
    opposites,
    phrases,
    rough_terms,
    says,
    symbol_term,
)
from engverify.model.expressions import Number
from engverify.notation.rendering import quantity
from engverify.reading.words import word_lists

_BASE_REACH = 70
"""Characters of the source that name what the figure is applied to."""
_NAMING_REACH = 30
_ASIDE = re.compile(r"^ ?\([^()]*\)|^,? or (?:more|less|greater),?")
_A_FACTOR = r"(?: (?:an?|the)(?: \w+){0,2} factor(?: of safety)?(?: of)?)?(?: at least| not less than)? $"


@dataclass(frozen=True, slots=True)
class _Relation:
    sign: str
    base_words: str = ""
    """Empty where the source does not say what its factor is applied to."""


def with_related(claim: Claim, offers: Sequence[Offer]) -> list[Offer]:
    """The offers, and each such one worked out for the claim's figure that it is applied to."""
    if len(claim.figures) < 2:
        return list(offers)
    found: list[Offer] = []
    for _, group in groupby(offers, key=lambda offer: (id(offer.excerpt), id(offer.text))):
        stated = list(group)
        if (counted := by_rate(claim, stated)) is not None:
            found += counted
            continue
        worked = [each for offer in stated for each in _chained(claim, offer, offers)]
        found += _with_governing(claim, stated, worked) if worked else stated
    return found


def _chained(claim: Claim, offer: Offer, offers: Sequence[Offer]) -> Iterator[Offer]:
    """A drag of "0.8 times the vertical load" follows from the item that gives "a vertical component of 2.25 times"."""
    relation = _relation(offer)
    defining = next((each for each in offers if _defines(each, offer, relation)), None) if relation else None
    if not relation or not defining or _gives_base(claim, relation, defining):
        yield from _worked(claim, offer)
        return
    subject = rough_terms(defining.text.content[: defining.figure.span[0]])
    near = offer.near | {
        key: max(strength, offer.near.get(key, 0.0)) for key, strength in defining.near.items() if key[0] not in subject
    }
    for step in _worked(claim, defining):
        worked = _applied(claim, offer, relation, step.figure)
        yield from (replace(each, bases=step.bases, near=near) for each in worked)


def _telling(words: str) -> frozenset[str]:
    """The "vertical" of "the vertical load"."""
    return frozenset(kind for kind, noun in compounds(words) if noun in _kinds()) - light_terms()


def _defines(other: Offer, offer: Offer, relation: _Relation) -> bool:
    is_sibling = (
        other.text is not offer.text and bool(offer.excerpt.leads) and other.excerpt.leads == offer.excerpt.leads
    )
    subject = rough_terms(other.text.content[: other.figure.span[0]])
    return is_sibling and bool(_telling(relation.base_words) & subject) and _relation(other) is not None


def _gives_base(claim: Claim, relation: _Relation, defining: Offer) -> bool:
    """The claim starts from the vertical load, and not from the static load that gives it."""
    named = claim.words_naming(next(filter(claim.is_circumstance, claim.figures), claim.figures[0]), _NAMING_REACH)
    first = _relation(defining)
    return bool(named & _telling(relation.base_words)) and not (first and named & _telling(first.base_words))


def _with_governing(claim: Claim, stated: list[Offer], worked: list[Offer]) -> list[Offer]:
    """Of "150% of the pressure or 50 psi, whichever is greater", only the greater is the source's value."""
    text, first = worked[0].text.content, worked[0]
    sign = says("greater_governs", text) - says("lesser_governs", text)
    if not sign:
        return stated + worked
    fixed = [each for each in stated if each.figure.number.unit and not each.is_trigger]
    sizes = {
        each: found[0].stated for each in (*worked, *fixed) if (found := pairs(first.figure, each.figure, claim.units))
    }
    governing = max(sizes, key=lambda each: sign * sizes[each], default=first)
    bound = next((each.figure.bound for each in stated if each.figure.bound and not each.is_trigger), "")
    bases = tuple(base for each in worked for base in each.bases)
    near = {key: max(each.near.get(key, 0.0) for each in sizes) for offer in sizes for key in offer.near}
    chosen = replace(first, figure=replace(governing.figure, bound=bound), bases=bases, near=near)
    chosen.keys = [key for key in first.keys if key.is_key]
    chosen.implied_bound = "≤" if sign < 0 or says("at_most", text) else "≥"
    return [*(each for each in stated if each not in sizes and not each.figure.times), chosen]


def _relation(offer: Offer) -> _Relation | None:
    figure, text = offer.figure, offer.text.content
    if figure.times:
        return _Relation("×", figure.times)
    before = text[max(0, figure.span[0] - 2 * _BASE_REACH) : figure.span[0]]
    after = _ASIDE.sub("", text[figure.span[1] :]).lstrip()[:_BASE_REACH]
    for sign, name in (("plus", "adding"), ("×", "multiplied"), ("÷", "divided")):
        if offer.column and offer.excerpt.leads and sign != "plus":
            if cue := phrases(name).search(lead := offer.excerpt.leads[-1].content):
                return _Relation(sign, lead[: cue.start()][-_BASE_REACH:].rpartition(", ")[2])
        elif cue := re.search(f"(?i){phrases(name).pattern}{_A_FACTOR}", before):
            return _Relation(sign, before[: cue.start()][-_BASE_REACH:])
    multiplies = phrases("multiplying").match(after)
    is_in_words = (figure.in_words or figure.is_ratio) and not figure.number.unit and after.startswith(("the ", "its "))
    if is_in_words or (multiplies and (multiplies[0] != "of" or _is_share(figure))):
        return _Relation("×", re.split(r"[,;]", after)[0])
    named = re.search(f"(?i){_A_FACTOR}", f" {before}")
    return _Relation("×") if named and "factor" in named[0] else None


def _is_percentage(number: Number) -> bool:
    return bool(number.unit and number.unit.text in ("%", "percent", "per cent"))


def _is_share(figure: Figure) -> bool:
    number = figure.number
    return _is_percentage(number) or (not number.unit and number.value < 1)


def _kinds() -> frozenset[str]:
    return rough_terms(word_lists("citing")["kinds_of_quantity"])


def _total(claim: Claim, offer: Offer, relation: _Relation) -> Figure | None:
    """In the row "501 to 1000 | 2 percent of total", the total is the figure that chose the row."""
    keys = offer.keys[:1] if offer.column and says("whole", relation.base_words) else ()
    return next((each for each in claim.figures for key in keys if admits(key, each, claim.units)), None)


def _base(claim: Claim, figure: Figure, relation: _Relation) -> Figure | None:
    """By its symbol, by the words beside it, or as the first of the claim's only two figures of one kind."""
    named = {symbol_term(figure.times)} if figure.times else rough_terms(relation.base_words)
    shared = {each: claim.words_naming(each, _NAMING_REACH) & named for each in claim.figures}
    # "Test" says which of two pressures is meant, and "pressure" does not.
    fits = {each: sum(1 if stem in _kinds() else 2 for stem in stems) for each, stems in shared.items()}
    best = max(_measurements(claim), key=lambda each: (fits[each], claim.is_circumstance(each)))
    subject = _sized_subject(claim) if fits[best] and best.bound and not figure.times else None
    if subject and not attached(claim.prose, subject.span) & shared[best]:
        return subject
    if fits[best] or figure.times:
        return best if fits[best] else None
    measured = [each for each in claim.figures if each.number.unit]
    if len(measured) != 2 or not (found := pairs(measured[0], measured[1], claim.units)):
        return None
    enlarges = (figure.number.value > (100 if _is_percentage(figure.number) else 1)) != (relation.sign == "÷")
    is_factored = says("factored", claim.prose[: measured[1].span[0]].partition(" gives ")[0])
    is_plausible = (found[0].stated > found[0].claimed) == enlarges and relation.sign != "plus" and not is_factored
    return measured[0] if is_plausible else None


def _sized_subject(claim: Claim) -> Figure | None:
    """In "a 5,000 lb airplane must land at least 4,750 lb", the limit is worked from the subject, and never back."""
    first, *others = claim.figures
    is_limited = len(others) == 1 and others[0].bound and pairs(first, others[0], claim.units)
    return first if is_limited and claim.describes(first) and not first.bound else None


def _measurements(claim: Claim) -> Sequence[Figure]:
    """Without the size that only names a thing, "12 in pipe", where two more of its kind follow."""
    sizes = [each for each in claim.figures if claim.is_attribute(each) and len(of_its_kind(claim, each)) > 1]
    return [each for each in claim.figures if each not in sizes] or claim.figures


def _worked(claim: Claim, offer: Offer) -> Iterator[Offer]:
    relation = _relation(offer)
    base = (_total(claim, offer, relation) or _base(claim, offer.figure, relation)) if relation else None
    if relation and base and not _is_other_base(claim, base, relation):
        yield from _applied(claim, offer, relation, base)


def _is_other_base(claim: Claim, base: Figure, relation: _Relation) -> bool:
    """The factor is for "the vertical load", and the claim's figure is a "static load"."""
    theirs = _telling(relation.base_words)
    ours = _telling(claim.prose) & claim.words_naming(base, _NAMING_REACH)
    ours |= frozenset(filter(opposites, attached(claim.prose, base.span)))
    return bool(theirs) and not theirs & claim.terms and bool(ours - rough_terms(relation.base_words))


def _applied(claim: Claim, offer: Offer, relation: _Relation, base: Figure) -> Iterator[Offer]:
    if (value := _value(offer.figure.number, base, claim, relation.sign)) is None:
        return
    if _is_percentage(base.number) and _is_percentage(offer.figure.number):
        return  # The claim's "40% of the yield strength" is set against the source's 30%, and not multiplied by it.
    is_count = says("whole", relation.base_words) and not base.number.unit and offer.column is not None
    number = replace(base.number, value=math.ceil(round(value, 9)) if is_count else value, step=0.0)
    value = number.value
    factor = offer.figure.written.removesuffix(offer.figure.times).strip()
    written = f"{quantity(value, number.unit)} ({base.written} {relation.sign} {factor})"
    figure = replace(offer.figure, number=number, twins=(), written=written, upper=None, tolerance=None)
    figure = replace(figure, times="", is_ratio=False)
    own = read(offer.text.content, claim.units).figures
    earlier = (key for key in own if key.bound and key.span[1] < offer.figure.span[0])
    conditions = [replace(key, is_key=True) for key in earlier if key.is_key or is_trigger(key, offer.text.content)]
    yield replace(offer, figure=figure, keys=conditions or offer.keys, bases=(base,), is_condition=False)


def _value(stated: Number, base: Figure, claim: Claim, sign: str) -> float | None:
    if _is_percentage(stated):
        return None if sign == "÷" else base.number.value * (stated.value / 100 + (sign == "plus"))
    if sign != "plus":
        is_factor = not stated.unit and stated.value > 0
        return base.number.value * stated.value ** (-1 if sign == "÷" else 1) if is_factor else None
    zero = replace(stated, value=0.0)
    amount, origin = (paired(base.number, number, claim.units) for number in (stated, zero))
    return base.number.value + amount.stated - origin.stated if amount and origin else None
