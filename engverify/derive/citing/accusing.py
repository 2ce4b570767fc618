"""The last look before a claim is called wrong: could the mismatch come from our matching?"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import admits, direction, pairs, same_value
from engverify.derive.citing.figures import Figure
from engverify.derive.citing.labels import qualifiers
from engverify.derive.citing.matching import Match, is_the_paragraph_cited, is_under_other_head
from engverify.derive.citing.naming import NAMED_ALIKE, naming, of_its_kind
from engverify.derive.citing.offers import HEADING, Offer
from engverify.derive.citing.records import Result
from engverify.derive.citing.values import judge_match
from engverify.derive.citing.vocabulary import compounds, light_terms, rough_terms, says

CLOSE = 0.15
"""A match whose score is within this of the best fits about as well."""
_LEAST_FIT_UNCITED = 0.7
_LEAST_UNQUESTIONED = 0.3
_TELLING = 0.2
"""How much more surely a word is about one value than another, to tell them apart."""
_MOST_LOOSE_FIGURES = 2
_FEWEST_WORDS_OF_ITS_OWN = 2
_IMPLAUSIBLE, _IMPLAUSIBLE_IF_BARE = 20, 4
_RATE = re.compile(r"(?i)\bper \d|\bfor (?:each|every) (?:\d|additional|two|three|four|five|six|ten)")
_YEAR_OR_CLAUSE = re.compile(r"(?:19|20)\d\d|-?\d{3,}\.\d+")


def doubt(claim: Claim, match: Match) -> str:
    """Empty if there is none."""
    table = match.offer.excerpt.table
    loose = [each for each in claim.figures if not claim.is_circumstance(each) and each not in match.keys]
    if len(loose) > _MOST_LOOSE_FIGURES:
        return "But the claim's other figures suggest a calculation, and no formula there takes them."
    if _may_be_worked_out(claim, match):
        return "But the claim's value may have been worked out from its other figures."
    if table and not all(head.content.strip() for head in table.header[1:]):
        return "But the table's heads could not all be read."
    if not table and any(_may_be_a_name(figure) for figure in (match.figure, match.offer.figure)):
        return "But one of the two may be a year or a clause's number."
    if is_under_other_head(match.figure, match.offer):
        return "But that column is not headed as the claim's minimum or maximum is."
    if other := _mistaken_for(claim, match):
        return f"But it may be about the claim's {other.written}."
    if thing := _named_elsewhere(claim, match.offer):
        return f"But the claim is about the “{thing}”, of which another line speaks."
    if _is_own_case(claim, match):
        return "But the claim's value may describe its own case, and quote nothing."
    if _may_give_way(match.offer):
        return "But another value may govern, and the claim does not give what it depends on."
    if _is_other_quantity(claim, match):
        return "But the two may not measure the same thing."
    if match.coverage < _LEAST_UNQUESTIONED and _has_the_digits(match):
        return "But few of the claim's words are there, and its number is."
    is_unit_slip = match.is_about_claim and judge_match(claim, match).result is Result.WRONG_UNIT
    if not match.is_cited and ((_is_weak(claim, match) and not is_unit_slip) or is_stray(claim, match)):
        return "But the passage may be about something else."
    return ""


def _mistaken_for(claim: Claim, match: Match) -> Figure | None:
    """Another figure of the claim that is named as much like the source's value, and agrees with it."""
    named = naming(claim, match.figure, match.offer)
    for other in of_its_kind(claim, match.figure):
        theirs = naming(claim, other, match.offer)
        if other in match.offer.bases:
            continue
        if named < NAMED_ALIKE and claim.describes(match.figure) and not claim.is_circumstance(other):
            return other
        if other in match.keys and (theirs < NAMED_ALIKE or theirs == named):
            continue
        if theirs > named or (theirs == named and judge_match(claim, replace(match, figure=other)).result.holds):
            return other
    return None


def _named_elsewhere(claim: Claim, offer: Offer) -> str:
    """The claim says "drag component", as another sentence does, and this one "vertical component"."""
    nouns = {noun for kind, noun in compounds(offer.text.content) if kind not in claim.terms | light_terms()}
    for kind, noun in sorted(compounds(claim.prose)) if offer.column is None else ():
        is_absent = not offer.strength(kind) and kind not in offer.excerpt.own_terms
        is_displaced = noun in nouns and is_absent and kind not in light_terms()
        if is_displaced and any((kind, noun) in compounds(t.content) for t in offer.excerpt.item.passage.sentences):
            return f"{claim.as_written(kind)} {claim.as_written(noun)}"
    return ""


def _is_own_case(claim: Claim, match: Match) -> bool:
    """ "A 4 ft trench needs no shoring" and "a ladder within 20 ft complies" misquote neither 5 ft nor 25 ft."""
    figure, limit = match.figure, match.offer.figure
    is_alike = claim.verdict is True and bool(figure.bound) and direction(figure.bound) == direction(limit.bound)
    is_limit = limit.bound or limit.upper or limit.tolerance
    is_within = bool(admits(limit, figure, claim.units))
    is_example = bool(is_limit) and match.offer.column is None and claim.is_an_example(figure)
    is_example &= is_within or not claim.is_attributed or claim.describes(figure)
    is_given = claim.verdict is None and claim.is_circumstance(figure) and bool(match.keys) and not figure.bound
    is_given &= figure is claim.figures[0] and not any(map(claim.is_circumstance, match.keys))
    return (
        claim.is_own_case(figure)
        or is_example
        or (is_given and not match.offer.is_condition)
        or (is_alike and is_within)
    )


def _may_give_way(offer: Offer) -> bool:
    """The 5 kt of "may not exceed 3% of the speed or 5 kt, whichever is greater"."""
    text = offer.text.content
    return not offer.bases and says("greater_governs", text) and says("at_most", text[: offer.figure.span[0]])


def _is_other_quantity(claim: Claim, match: Match) -> bool:
    """A range against a threshold, or a whole span against its half: "20 miles apart", "within 10 miles of one"."""
    offer = match.offer
    if offer.is_trigger and (match.figure.upper or match.figure.tolerance):
        return not (offer.figure.upper or offer.figure.tolerance or offer.other_end)
    is_opposed = direction(match.figure.bound) * direction(offer.figure.bound) < 0 and claim.verdict is None
    if is_opposed and match.keys and not same_value(match.figure, offer.figure, claim.units):
        return True
    spans = [says("spanning", text) for text in (claim.prose, offer.text.content)]
    return spans[0] != spans[1] and math.isclose(_times_apart(claim, match), 2)


def _may_be_worked_out(claim: Claim, match: Match) -> bool:
    """The source gives a rate ("1 for every 40 workers") or a formula, or a figure is left over and this is far off."""
    offer = match.offer
    others = [each for each in claim.figures if each is not match.figure and not each.is_year]
    if not others or offer.bases:
        return False
    is_far_off = _times_apart(claim, match) > _IMPLAUSIBLE_IF_BARE
    if set(others) - set(match.keys) and (offer.is_condition or is_far_off):
        return True
    if not match.is_cited and any(each not in match.keys and not claim.is_circumstance(each) for each in others):
        return True
    if is_far_off and not offer.excerpt.table and offer.figure.bound in ("<", ">"):
        return True
    is_a_rate = not offer.figure.number.unit and _RATE.search(offer.text.content)
    has_formula = any("=" in text.content for text in offer.excerpt.item.passage.sentences)
    return bool(is_a_rate) or (has_formula and not offer.excerpt.table and len(set(others) - set(match.keys)) > 1)


def _has_the_digits(match: Match) -> bool:
    digits = re.compile(rf"(?<![\d./,]){re.escape(match.figure.written.partition(' ')[0])}(?![.,]?\d|/| \d/)")
    offer = match.offer
    texts = offer.excerpt.texts if is_the_paragraph_cited(offer) else offer.excerpt.item.passage.sentences
    return any(digits.search(text.content) for text in texts)


def second_reading(claim: Claim, ranked: Sequence[Match]) -> Match | None:
    """Another value that bears the claim out, where something suggests that it is the one meant."""
    best = ranked[0]
    alike = (
        each for each in ranked[1:] if same_value(each.figure, best.figure, claim.units) or each.figure is best.figure
    )
    others = (each for each in alike if each.has_unit and not each.obstacle)
    others = (each for each in others if each.is_about_claim or _is_titled(claim, each))
    return next((each for each in others if _may_be_meant(claim, each, best)), None)


def _may_be_meant(claim: Claim, other: Match, best: Match) -> bool:
    if other.is_cited and (len(other.keys) > len(best.keys) or (other.keys and other.offer.excerpt.is_exception)):
        is_hinted = True
    elif other.offer.excerpt is best.offer.excerpt:
        # "Away from crossings" has the words of the column that it is not about.
        is_hinted = says("elsewhere", claim.prose) or is_of_another_order(claim, best)
        is_hinted |= not best.is_cited and len(claim.figures) > 1
        is_hinted |= (
            other.offer.column is None and best.score - other.score <= CLOSE and not _is_ruled_out(claim, other, best)
        )
    elif (
        _is_the_limit(claim, other, best)
        or _are_alternatives(other, best)
        or (_is_titled(claim, other) and not _is_titled(claim, best))
    ):
        is_hinted = True
    else:
        own_words = (claim.terms & other.offer.excerpt.own_terms) - best.offer.excerpt.own_terms
        is_hinted = other.offer.pin.clause == best.offer.pin.clause and len(own_words) >= _FEWEST_WORDS_OF_ITS_OWN
        is_near = other.is_cited or other.offer.pin.clause == best.offer.pin.clause
        is_near |= other.offer.pin.file == best.offer.pin.file and other.coverage >= best.coverage
        is_hinted |= is_near and not _is_ruled_out(claim, other, best)
    return is_hinted and judge_match(claim, other).result.holds


def _is_ruled_out(claim: Claim, other: Match, best: Match) -> bool:
    """Another branch of the clause is out only if the claim has more that is peculiar to the best one."""
    if other.offer.is_trigger or other.offer.is_condition or other.offer.column == 0:
        return True
    if len(best.keys) != len(other.keys):
        return len(best.keys) > len(other.keys)
    said = {(word.term, word.negated) for word in claim.reading.words}
    ours, theirs = (
        sum(a.offer.near.get(each, 0) > max(HEADING, b.offer.near.get(each, 0) + _TELLING) for each in said)
        for a, b in ((best, other), (other, best))
    )
    return ours > theirs or (other.offer.excerpt.is_aside and not theirs) or bool(claim.tokens & qualifiers(best.offer))


def _is_the_limit(claim: Claim, other: Match, best: Match) -> bool:
    """What "may" be done is bounded by a limit, and not by a figure that says when another rule applies."""
    return best.offer.is_trigger and other.is_cited and not other.offer.is_trigger and says("permission", claim.prose)


def _is_titled(claim: Claim, match: Match) -> bool:
    """A search found it under a title that the claim repeats, as the general rule's is and a special case's is not."""
    title = rough_terms(match.offer.excerpt.item.title)
    return not match.is_cited and len(title) >= _FEWEST_WORDS_OF_ITS_OWN and title <= claim.terms


def _are_alternatives(other: Match, best: Match) -> bool:
    """The items of "not less than (1) 1.33, or (2) a third of the load factor"."""
    ours, theirs = best.offer.excerpt, other.offer.excerpt
    is_listed = bool(ours.leads) and ours.leads == theirs.leads and theirs.content.endswith(" or")
    return is_listed and bool(best.offer.bases) and not other.offer.bases


def _may_be_a_name(figure: Figure) -> bool:
    return not figure.number.unit and not figure.bound and bool(_YEAR_OR_CLAUSE.fullmatch(figure.written))


def _is_weak(claim: Claim, match: Match) -> bool:
    offer = match.offer
    is_in_if_clause = offer.is_condition and says("provisos", offer.text.content[: offer.figure.span[0]])
    label = rough_terms(offer.excerpt.texts[0].content) if offer.column and not match.keys else frozenset()
    is_other_row = bool(label) and not label & claim.terms
    return is_in_if_clause or is_other_row or (match.merit + match.coverage) / 2 < _LEAST_FIT_UNCITED


def is_stray(claim: Claim, match: Match) -> bool:
    """A search found it, and it is of another order of size: a tolerance, where the claim gives the dimension."""
    return not match.is_cited and is_of_another_order(claim, match)


def _times_apart(claim: Claim, match: Match) -> float:
    found = pairs(match.figure, match.offer.figure, claim.units)
    small, large = sorted((abs(found[0].claimed), abs(found[0].stated))) if found else (1.0, 1.0)
    return large / small if small else math.inf if large else 1.0


def is_of_another_order(claim: Claim, match: Match) -> bool:
    is_bare = not match.figure.number.unit and match.offer.column is None
    return (
        _times_apart(claim, match) > (_IMPLAUSIBLE_IF_BARE if is_bare else _IMPLAUSIBLE)
        and judge_match(claim, match).result is Result.MISSTATED
    )
