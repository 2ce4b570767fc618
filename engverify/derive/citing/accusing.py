"""The last look before a claim is called wrong: could the mismatch come from our matching?"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import pairs
from engverify.derive.citing.figures import Figure
from engverify.derive.citing.matching import Match, is_under_other_head
from engverify.derive.citing.records import Result
from engverify.derive.citing.values import judge_match
from engverify.derive.citing.vocabulary import rough_terms, says

CLOSE = 0.15
"""A match whose score is within this of the best fits about as well."""
_LEAST_FIT_UNCITED = 0.7
_LEAST_UNQUESTIONED = 0.3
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
    if match.coverage < _LEAST_UNQUESTIONED and _has_the_digits(match):
        return "But few of the claim's words are there, and its number is."
    if not match.is_cited and (_is_weak(match) or _is_stray(claim, match)):
        return "But the passage may be about something else."
    return ""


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
    return any(digits.search(text.content) for text in match.offer.excerpt.item.passage.sentences)


def second_reading(claim: Claim, ranked: Sequence[Match]) -> Match | None:
    """Another value that bears the claim out, where something suggests that it is the one meant."""
    best = ranked[0]
    others = (each for each in ranked[1:] if each.figure is best.figure and each.has_unit and not each.obstacle)
    others = (each for each in others if each.is_about_claim or _is_titled(claim, each))
    return next((each for each in others if _may_be_meant(claim, each, best)), None)


def _may_be_meant(claim: Claim, other: Match, best: Match) -> bool:
    if other.offer.excerpt is best.offer.excerpt:
        # "Away from crossings" has the words of the column that it is not about.
        is_hinted = says("elsewhere", claim.prose) or is_of_another_order(claim, best)
        is_hinted |= not best.is_cited and len(claim.figures) > 1
    elif _are_alternatives(other, best) or (_is_titled(claim, other) and not _is_titled(claim, best)):
        is_hinted = True
    else:
        own_words = (claim.terms & other.offer.excerpt.own_terms) - best.offer.excerpt.own_terms
        is_hinted = other.offer.pin.clause == best.offer.pin.clause and len(own_words) >= _FEWEST_WORDS_OF_ITS_OWN
    return is_hinted and judge_match(claim, other).result.holds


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


def _is_weak(match: Match) -> bool:
    offer = match.offer
    is_in_if_clause = offer.is_condition and says("provisos", offer.text.content[: offer.figure.span[0]])
    return is_in_if_clause or (match.merit + match.coverage) / 2 < _LEAST_FIT_UNCITED


def _is_stray(claim: Claim, match: Match) -> bool:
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


def without_strays(claim: Claim, ranked: Sequence[Match]) -> Sequence[Match]:
    """Where the next best also contradicts the claim. Passing over a match never approves one."""
    close = [each for each in ranked if ranked[0].score - each.score <= CLOSE]
    start = next((index for index, each in enumerate(close) if not _is_stray(claim, each)), 0)
    return ranked if not start or judge_match(claim, ranked[start]).result.holds else ranked[start:]
