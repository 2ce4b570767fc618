"""Which of a source's values a claim's figure is about. The words and the other figures decide, never its own value."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engverify.derive.citing.cells import heads_of
from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import admits, direction, pairs, same_value
from engverify.derive.citing.figures import Figure, named_bound, read
from engverify.derive.citing.labels import names_its_standard, other_kind, other_name, qualifiers
from engverify.derive.citing.naming import naming_lead
from engverify.derive.citing.offers import ANOTHERS, LEAD_IN, SHARED, Offer
from engverify.derive.citing.scoping import special_case
from engverify.derive.citing.vocabulary import (
    light_terms,
    rough_terms,
    says,
)
from engverify.model.packet import Reach
from engverify.model.statements import Word

# A score is the share of the claim's words that are about the value, plus or minus these.
_KEY_MET, _KEY_FAILED, _ROLES_SWAPPED = 0.25, -0.4, -0.3
_OWN_CASE, _WHOLE_LABEL = 0.25, 0.04
_NAMED, _NAMING_REACH = 0.25, 24
_OTHER_LABEL, _OTHER_KIND = -0.5, -0.15
_SAME_DIRECTION, _OTHER_COLUMN = 0.05, 0.3
_SPECIAL_CASE, _MOST_HEADING_WORDS = -0.015, 8
_UNSAID_WORDS, _SAME_PERIOD = -0.05, 0.08
_EXCEPTION, _COMMENTARY, _CONDITION, _KEY_COLUMN = -0.1, -0.1, -0.06, -0.04
_CIRCUMSTANCE, _NO_UNIT = -0.3, -0.2
_NO_LIMIT, _UNBOUNDED, _SUBJECT, _LABEL_TOKEN = -0.3, -0.08, 0.1, 0.1
_KEY_SHARE = 0.7
"""A preposition is a weaker sign of a circumstance than "a 6 ft trench" is."""
_ANYWHERE, _USUAL_WEIGHT = 0.25, 6.0
_OPPOSITE_POLARITY = 0.4
_NEAREST_HEADINGS, _FEWEST_COLUMNS = 4, 2
_LEAST_COVERAGE = {Reach.CITED: 0.45, Reach.REFERRED: 0.6, Reach.FOUND: 0.6, Reach.OTHER_EDITION: 0.45}
"""The share of a claim's words that a passage must have for the claim to be about it."""
_LEAST_IF_ALONE = 0.15
_FEWEST_WORDS_FOUND, _LEAST_MERIT_FOUND = 3, 0.45
_ATTACHED = 10
"""Characters between a figure and a word that belongs to it."""


@dataclass(frozen=True, eq=False)
class Match:
    figure: Figure
    """The claim's."""
    offer: Offer
    score: float
    """For ranking the matches of one claim."""
    merit: float
    """About 1 where all the claim's words are about the value."""
    coverage: float
    """The share of the claim's words that the excerpt has anywhere."""
    shared: int
    keys: tuple[Figure, ...]
    """The claim's other figures that meet the offer's conditions."""
    obstacle: str
    """Why the offer is for some other case than the claim's."""
    has_unit: bool
    is_alone: bool = False
    """No other sentence or row has a value of its kind."""

    @property
    def is_cited(self) -> bool:
        return self.offer.excerpt.item.reach is Reach.CITED

    @property
    def is_near_claim(self) -> bool:
        """Worth showing, even where it is for another case."""
        return self.is_about_claim or (
            self.coverage >= _LEAST_COVERAGE[Reach.FOUND] and self.shared > _FEWEST_WORDS_FOUND
        )

    @property
    def is_about_claim(self) -> bool:
        reach = self.offer.excerpt.item.reach
        least = _LEAST_IF_ALONE if self.is_alone and self.is_cited else _LEAST_COVERAGE[reach]
        has_enough_words = (
            self.shared >= _FEWEST_WORDS_FOUND - (self.coverage == 1) and self.merit >= _LEAST_MERIT_FOUND
        )
        return self.coverage >= least and (reach is not Reach.FOUND or has_enough_words) and not self.obstacle


def matches(claim: Claim, figures: Sequence[Figure], offers: Sequence[Offer], weights: dict[str, float]) -> list[Match]:
    """For those of the claim's figures, best first."""
    found = [match for figure in figures for offer in offers if (match := _match(claim, figure, offer, weights))]
    rules = [match.offer for match in found if not match.offer.is_trigger or claim.verdict is None]
    for offers_at_hand in (rules, filter(is_the_paragraph_cited, rules)):
        if len(texts := {offer.text for offer in offers_at_hand}) == 1:
            found = [replace(match, is_alone=True) if match.offer.text in texts else match for match in found]
    return sorted(found, key=lambda match: -match.score)


def is_the_paragraph_cited(offer: Offer) -> bool:
    """As opposed to one of its subparagraphs."""
    source, clause = offer.excerpt.item.source, offer.excerpt.pin.clause
    return source is not None and clause.endswith(")") and source.content.lower().endswith(clause.lower())


def _match(claim: Claim, figure: Figure, offer: Offer, weights: dict[str, float]) -> Match | None:
    if figure in offer.bases or figure.is_year:
        return None
    has_unit = bool(pairs(figure, offer.figure, claim.units))
    if not has_unit and not _may_lack_unit(figure, offer):
        return None
    met, failed = _keys(claim, figure, offer)
    label = other_name(claim, figure, offer)
    kind = other_kind(claim, offer)
    total = sum(weights.values()) or 1.0
    present = [stem for stem in weights if offer.strength(stem)]
    fit = sum(weights[stem] * strength for stem, strength in _strengths(claim, figure, offer).items()) / total
    coverage = (sum(weights[stem] for stem in present) + len(met)) / (total + len(met)) if weights or met else 1.0
    rest = _KEY_MET * bool(met) + _KEY_FAILED * bool(failed) + _OTHER_LABEL * bool(label) + _OTHER_KIND * bool(kind)
    rest += _ROLES_SWAPPED * any(_are_swapped(claim, figure, value, offer) for value in met)
    rest += _NO_UNIT * (not has_unit) + sum(_leanings(claim, figure, offer))
    # One telling word counts as much in a long claim as in a short one.
    score = (fit + _ANYWHERE * coverage) / (1 + _ANYWHERE) * max(1.0, total / _USUAL_WEIGHT) + rest
    obstacle = f"it is not for {failed[0].written}" if failed else label or kind
    return Match(figure, offer, score, fit + rest, coverage, len(present) + len(met), tuple(met), obstacle, has_unit)


def _may_lack_unit(figure: Figure, offer: Offer) -> bool:
    """A column may not say its unit."""
    return (
        offer.column is not None
        and offer.figure.number.unit is None
        and not offer.figure.is_ratio
        and not figure.is_ratio
    )


def _strengths(claim: Claim, figure: Figure, offer: Offer) -> dict[str, float]:
    found: dict[str, float] = {}
    for word in claim.reading.words:
        same, opposite = (offer.near.get((word.term, word.negated == agrees), 0.0) for agrees in (True, False))
        strength = max(same, opposite * _OPPOSITE_POLARITY)
        if strength and _belongs_to_another(word, figure, claim):
            strength = SHARED if same else strength
        if strength and word.span[0] >= claim.set_aside_from:
            strength = SHARED if strength <= ANOTHERS else 0.0 if strength >= LEAD_IN else strength
        found[word.term] = max(found.get(word.term, 0.0), strength)
    return found


def _belongs_to_another(word: Word, figure: Figure, claim: Claim) -> bool:
    nearest = claim.nearest_figure(word)
    return (
        nearest is not figure
        and claim.distance(word, nearest) <= _ATTACHED
        and bool(pairs(nearest, figure, claim.units))
    )


def _leanings(claim: Claim, figure: Figure, offer: Offer) -> Iterator[float]:
    """What decides between offers that the claim's words fit equally: the plain rule comes first."""
    yield _UNSAID_WORDS * len(offer.own_terms - claim.terms) / (len(offer.own_terms) + 2)
    agreement = direction(figure.bound) * direction(offer.figure.bound)
    yield _SAME_DIRECTION * agreement - _OTHER_COLUMN * is_under_other_head(figure, offer)
    if offer.excerpt.item.reach is Reach.FOUND:
        yield _COMMENTARY / 2 * offer.excerpt.is_in_appendix
        yield _SPECIAL_CASE * min(len(_heading_terms(offer) - claim.terms), _MOST_HEADING_WORDS)
    if case := special_case(offer.figure, offer.text.content):
        case = case - rough_terms(" ".join(offer.excerpt.item.headings)) or case
        yield _OWN_CASE if (case - light_terms() or case) & claim.terms else -_OWN_CASE
    yield _SAME_DIRECTION * (says("advising", claim.prose) and says("advising", offer.text.content))
    yield _SAME_PERIOD * _is_in_same_period(figure, offer)
    yield _WHOLE_LABEL * _has_whole_label(claim, offer)
    yield _EXCEPTION * offer.excerpt.is_exception
    yield _COMMENTARY * offer.excerpt.is_commentary
    yield _CONDITION * offer.is_condition + _KEY_COLUMN * (offer.column == 0)
    yield _NO_LIMIT * (offer.is_trigger and claim.verdict is not None)
    is_limit = offer.figure.bound or offer.figure.upper or offer.figure.tolerance or offer.column is not None
    yield _UNBOUNDED * (not is_limit and (claim.verdict is not None or (offer.is_trigger and bool(figure.bound))))
    yield _LABEL_TOKEN * (len(qualifiers(offer) & claim.tokens) + names_its_standard(claim, offer))
    if len(claim.figures) > 1:
        lead = naming_lead(claim, figure, offer)
        yield _NAMED * (2 * min(lead, 0) if offer.figure.is_key else lead)
        yield _SUBJECT * (claim.verdict is not None and figure is claim.figures[0])
        yield _CIRCUMSTANCE * max(claim.describes(figure), figure.is_key * _KEY_SHARE)
    if (
        pairs(figure, offer.figure, claim.units)
        and _form(figure) != _form(offer.figure)
        and not (figure.number.unit and offer.figure.number.unit)
    ):
        is_count = not offer.figure.number.unit and float(offer.figure.number.value).is_integer()
        yield _NO_UNIT if is_count else _NO_UNIT / 2


def _has_whole_label(claim: Claim, offer: Offer) -> bool:
    """A row that is named by the claim's word comes before one that mentions it."""
    label = rough_terms(offer.excerpt.texts[0].content)
    return bool(offer.column and label) and label <= claim.terms


def _is_in_same_period(figure: Figure, offer: Offer) -> bool:
    """Of "every 3 years, not exceeding 39 months", the one in the claim's unit."""
    ours, theirs = figure.number.unit, offer.figure.number.unit
    return bool(ours and theirs and ours.factors == theirs.factors and says("recurring", offer.text.content))


def _form(figure: Figure) -> tuple[bool, bool]:
    """A ratio, a percentage and a bare number can be equal, and are seldom each other's subject."""
    return figure.is_ratio, bool(figure.number.unit)


def _heading_terms(offer: Offer) -> frozenset[str]:
    """A general rule has few; "Play Areas > Accessible Routes > Ramps > Handrails" is for a special case."""
    return rough_terms(" ".join(offer.excerpt.item.headings[1:][-_NEAREST_HEADINGS:]))


def is_under_other_head(figure: Figure, offer: Offer) -> bool:
    """The claim says "maximum", and the table heads its columns by such words, this one otherwise."""
    table = offer.excerpt.table
    if not table or not offer.column or not figure.bound:
        return False
    heads = [direction(named_bound(head)) for head in heads_of(table)]
    is_sibling = any(heads[1:]) and (direction(figure.bound) in heads or len(heads) > _FEWEST_COLUMNS)
    return (
        is_sibling
        and heads[offer.column] != direction(figure.bound)
        and not (offer.figure.bound and not heads[offer.column])
    )


def meets(value: Figure, key: Figure, claim: Claim) -> bool:
    if direction(value.bound) * direction(key.bound) < 0 and not value.is_year:
        return False
    if value.upper and not (key.bound or key.upper or key.tolerance):
        return False
    return same_value(value, key, claim.units) if _is_exact(key, value) else bool(admits(key, value, claim.units))


def _is_exact(key: Figure, value: Figure) -> bool:
    is_open = key.bound or key.upper or key.tolerance
    return not is_open or (bool(value.bound) and direction(value.bound) == direction(key.bound))


def _keys(claim: Claim, figure: Figure, offer: Offer) -> tuple[list[Figure], list[Figure]]:
    """The claim's other figures that meet a figure of their kind beside the offer, and those that meet none."""
    met: list[Figure] = []
    failed: list[Figure] = []
    for value in (other for other in claim.figures if other is not figure):
        own, around = ([key for key in keys if pairs(value, key, claim.units)] for keys in (offer.keys, offer.around))
        if offer.column and any(key.bound for key in around) and pairs(value, offer.figure, claim.units):
            own = []  # The head's condition chooses, and not the next column's value.
        keys = own or [key for key in around if key is not offer.other_end]
        if _meets_keys(value, keys, claim) or (value in offer.bases and not any(key.is_key for key in own)):
            met.append(value)
        elif _is_chosen_by(value, offer, own, keys, claim):
            failed.append(value)
    return met, failed


def _are_swapped(claim: Claim, figure: Figure, value: Figure, offer: Offer) -> bool:
    """The words beside the source's condition are beside the figure that is judged, and not the one that meets it."""
    if offer.column is not None or value in offer.bases or not pairs(figure, value, claim.units):
        return False
    words = read(offer.text.content, claim.units).words
    keys = [key for key in offer.keys if pairs(value, key, claim.units)]
    beside = {
        word.term
        for word in words
        for key in keys
        if max(key.span[0] - word.span[1], word.span[0] - key.span[1]) <= _NAMING_REACH
        and abs(word.span[0] - key.span[0]) < abs(word.span[0] - offer.figure.span[0]) / 2
    }
    judged, meeting = (len(claim.words_naming(each, _NAMING_REACH) & beside) for each in (figure, value))
    return judged > meeting


def _is_chosen_by(value: Figure, offer: Offer, own: list[Figure], keys: list[Figure], claim: Claim) -> bool:
    """Whether the value must meet these figures, as opposed to being a second assertion about one of them."""
    if own and (offer.column is not None or value in offer.bases):
        return True
    return claim.is_circumstance(value) and bool(own or any(key.is_key for key in keys))


def _meets_keys(value: Figure, keys: list[Figure], claim: Claim) -> bool:
    """ "Over 50 up to 200" is one key with two ends."""
    is_band = len(keys) == 2 and direction(keys[0].bound) * direction(keys[1].bound) < 0
    if is_band and value.bound:
        return any(meets(value, key, claim) for key in keys)
    return (all if is_band else any)(meets(value, key, claim) for key in keys)
