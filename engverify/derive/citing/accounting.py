"""Whether the source has a counterpart for each word of a claim whose value agrees with it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.excerpts import Excerpt
from engverify.derive.citing.figures import Figure
from engverify.derive.citing.naming import attached
from engverify.derive.citing.offers import Offer
from engverify.derive.citing.vocabulary import (
    NAME_MARK,
    compounds,
    light_terms,
    opposites,
    phrases,
    phrases_in,
    rough_terms,
    says,
    stand_ins,
)
from engverify.model.statements import Word
from engverify.reading.words import word_lists

_LONGEST_SYMBOL = 2
_SHORTEST_ROOT, _LONGEST_ENDING = 4, 2


def unaccounted(claim: Claim, deciding: Sequence[Offer], excerpts: Sequence[Excerpt]) -> str:
    """The first word that may put the claim outside what the deciding lines speak of; empty if there is none."""
    context = " ".join(text for each in deciding for text in each.context).lower()
    for qualifier in sorted(phrases_in("plain_qualifiers", claim.prose)):
        if not re.search(qualifier.replace(" ", r" (?:\w+ )?"), context):
            return qualifier
    offer, strangers = deciding[0], _strangers(claim, deciding)
    if len(strangers) == 1 and _is_paraphrase(claim, strangers[0], offer, excerpts):
        return ""
    # "Our light switch complies" may call its own thing what it likes, unless the rule is for another kind of it.
    in_passage = frozenset[str]().union(*(rough_terms(text.content) for text in offer.excerpt.item.passage.sentences))
    for word in strangers:
        is_foreign = word.term not in in_passage or bool(opposites(word.term))
        if _displaces(claim, word, offer.excerpt) or (claim.verdict is None and is_foreign):
            return claim.prose[slice(*word.span)]
    return ""


def _strangers(claim: Claim, deciding: Sequence[Offer]) -> list[Word]:
    """An abbreviation is known if it is there itself, or all that it stands for is."""
    known = light_terms().union(*(attached(claim.prose, each.span) for each in _circumstances(claim)))
    # A rule that leaves out what is offshore is for what is onshore.
    known = known.union(*(opposites(stem) for terms in deciding[0].things_excluded for stem in terms))
    known |= _usual_cases(deciding[0])
    known |= rough_terms("apart") if says("separating", deciding[0].text.content) else frozenset()
    words = list(takewhile(lambda word: word.span[0] < claim.set_aside_from, claim.reading.words))
    theirs = {stem for offer in deciding for stem, _ in offer.near if not _is_next_column(stem, offer)}
    known |= stand_ins(theirs)
    unknown = [each for each in words if each.term not in known and not _has_its_root(each.term, theirs)]
    spelled_out = {word.span for word in words if word not in unknown}
    return [
        word
        for word in unknown
        if word.span not in spelled_out and _is_a_word(claim, word) and not _hands_over(claim, word)
    ]


def _usual_cases(offer: Offer) -> frozenset[str]:
    """A rule is for what is onshore unless it speaks of what is offshore."""
    usual = rough_terms(word_lists("citing")["usual_cases"])
    return frozenset(stem for stem in usual if not any(map(offer.strength, opposites(stem))))


def _is_next_column(stem: str, offer: Offer) -> bool:
    """One of a set of kinds, such as "shear", that the row has only for another value."""
    return offer.column is not None and offer.is_anothers(stem) and bool(opposites(stem))


def _has_its_root(stem: str, stems: set[str]) -> bool:
    """As "erector" has in "erection"."""
    root = stem[: max(_SHORTEST_ROOT, len(stem) - _LONGEST_ENDING)]
    return stem in stems or (len(root) >= _SHORTEST_ROOT and any(other.startswith(root) for other in stems))


def _is_paraphrase(claim: Claim, word: Word, offer: Offer, excerpts: Sequence[Excerpt]) -> bool:
    """The "readings" of "test readings": it ends a phrase of the source's, and the document has no such thing."""
    before = {kind for kind, noun in compounds(claim.prose) if noun == word.term and offer.strength(kind)}
    replaced = {noun for kind, noun in compounds(offer.text.content) if kind in before} - claim.terms - light_terms()
    is_a_thing = any(word.term in each.terms for each in excerpts if each.pin.file == offer.pin.file)
    qualifies = says("placing", claim.prose[slice(*word.span)]) or _displaces(claim, word, offer.excerpt)
    qualifies |= _governs_a_figure(claim, word)
    return bool(before) and not (replaced or is_a_thing or qualifies or opposites(word.term))


def _hands_over(claim: Claim, word: Word) -> bool:
    """The verb of "packs 96 cells". Elsewhere such a word may be a noun, and name another thing."""
    return word.term in rough_terms(word_lists("citing")["handing_over"]) and _governs_a_figure(claim, word)


def _governs_a_figure(claim: Claim, word: Word) -> bool:
    """As a verb does: "snaps at 900 lb", "tacks on a factor of 1.15"."""
    figure = next((each for each in claim.figures if each.span[0] >= word.span[1]), None)
    before = "".join(claim.prose[: word.span[0]].split()[-1:])
    if figure is None or says("articles", before):
        return False
    named = r"(?: (?:an?|the)(?: \w+){1,3} of)?(?: at (?:least|most))?(?: \w{1,3} =)? "
    leading = rf"(?i)(?: {phrases('particles').pattern})*{named}"
    return bool(re.fullmatch(leading, claim.prose[word.span[1] : figure.span[0]]))


def _circumstances(claim: Claim) -> list[Figure]:
    return [each for each in claim.figures if len(claim.figures) > 1 and claim.describes(each)]


def _is_a_word(claim: Claim, word: Word) -> bool:
    """Symbols, classes and designations are compared where the value is chosen."""
    written = claim.prose[slice(*word.span)]
    is_label = word.term.startswith(NAME_MARK) or bool(re.search(r"\d", written))
    return not is_label and len(written) > _LONGEST_SYMBOL and not says("approval", written)


def _displaces(claim: Claim, word: Word, excerpt: Excerpt) -> bool:
    """ "Lumber stacks", where the rule is for "brick stacks"."""
    nouns = {noun for kind, noun in compounds(claim.prose) if kind == word.term}
    kinds = {kind for text in excerpt.texts for kind, noun in compounds(text.content) if noun in nouns}
    return bool(kinds - light_terms()) and not kinds & claim.terms
