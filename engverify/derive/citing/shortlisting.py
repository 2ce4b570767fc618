"""Corrects the ranking of a claim's matches by what their words alone cannot tell."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from engverify.derive.citing.accusing import CLOSE, is_of_another_order, is_stray
from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import admits, direction, same_value
from engverify.derive.citing.matching import Match
from engverify.derive.citing.values import judge_match
from engverify.derive.citing.vocabulary import says

TIED = 0.03
"""The words cannot choose between matches whose scores are this close."""


def shortlisted(claim: Claim, ranked: Sequence[Match]) -> Sequence[Match]:
    for step in (_without_strays, _without_tied_strays, _limit_first, _as_one_range):
        ranked = step(claim, ranked)
    return ranked


def _without_strays(claim: Claim, ranked: Sequence[Match]) -> Sequence[Match]:
    """Where the next best also contradicts the claim. Passing over a match never approves one."""
    close = [each for each in ranked if ranked[0].score - each.score <= CLOSE]
    start = next((index for index, each in enumerate(close) if not is_stray(claim, each)), 0)
    return ranked if not start or judge_match(claim, ranked[start]).result.holds else ranked[start:]


def _without_tied_strays(claim: Claim, ranked: Sequence[Match]) -> Sequence[Match]:
    """Where the words cannot choose between a knot's size and its distance from the next, the order of size does."""
    tied = [each for each in ranked if ranked[0].score - each.score <= TIED and each.figure is ranked[0].figure]
    strays = [each for each in tied if each.is_cited and each.offer.column is None and is_of_another_order(claim, each)]
    return [each for each in ranked if each not in strays] if len(strays) < len(tied) else ranked


def _limit_first(claim: Claim, ranked: Sequence[Match]) -> Sequence[Match]:
    """ "A rail is needed where headroom is under 2 m" does not bear out "headroom must be under 2 m"."""
    best = ranked[0]
    if not best.offer.is_trigger or claim.is_circumstance(best.figure):
        return ranked
    close = (each for each in ranked if best.score - each.score <= CLOSE and each.coverage >= best.coverage)
    limits = (each for each in close if each.figure is best.figure and not (each.offer.is_trigger or each.obstacle))
    if any(same_value(each.offer.figure, best.offer.figure, claim.units) for each in limits):
        return [each for each in ranked if not each.offer.is_trigger]
    return ranked


def _as_one_range(claim: Claim, ranked: Sequence[Match]) -> Sequence[Match]:
    """ "Within the range" is tested against both of "the high reach is 48 in maximum and the low 15 in minimum"."""
    best = ranked[0]
    beside = [each for each in ranked[1:] if each.figure is best.figure and each.offer.text is best.offer.text]
    if claim.verdict is None or len(beside) != 1 or best.offer.other_end:
        return ranked
    is_parallel = len(best.offer.own_terms & beside[0].offer.own_terms) > 1 and not says("one_end", claim.prose)
    if not (is_parallel or says("ranging", claim.prose)):
        return ranked
    ends = best.offer.figure, beside[0].offer.figure
    top, bottom = sorted(ends, key=lambda end: direction(end.bound))
    if direction(top.bound) * direction(bottom.bound) >= 0 or not admits(top, bottom, claim.units):
        return ranked
    if best.offer.is_trigger or beside[0].offer.is_trigger or best.score - beside[0].score > CLOSE:
        return ranked
    whole = replace(best, offer=replace(best.offer, other_end=ends[1]))
    return [whole, *(each for each in ranked[1:] if each is not beside[0])]
