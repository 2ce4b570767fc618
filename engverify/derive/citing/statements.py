"""A claim with no figure: does the sentence that it is about require, allow or rule out the same thing?"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.excerpts import Excerpt, is_heading, likeliest
from engverify.derive.citing.figures import read
from engverify.derive.citing.records import Judged, Result, place_of
from engverify.derive.citing.vocabulary import opposites, phrases, phrases_in, says

_TO_ACCUSE, _TO_APPROVE = 0.65, 0.8
"""The share of the claim's words that the sentence must have."""
_NEARLY_AS_GOOD = 0.05
_MOST_READ, _MOST_TERMS = 8, 50
_FEWEST_WORDS = 2


class Stance(Enum):
    """In the order in which they are looked for, since "shall not" holds "shall"."""

    WAIVES = "waiving"
    REJECTS = "rejecting"
    REQUIRES = "binding"
    ADVISES = "advising"
    PERMITS = "permission"
    DENIES = "negation"


_IN_FAVOUR = (Stance.REQUIRES, Stance.ADVISES, Stance.PERMITS)


def judge_statement(claim: Claim, excerpts: Sequence[Excerpt], weights: dict[str, float]) -> Judged | None:
    def coverage(excerpt: Excerpt) -> float:
        own = excerpt.own_terms.union(*(read(lead.content, claim.units).terms for lead in excerpt.leads))
        found = (weight * (1 if stem in own else 0.6) for stem, weight in weights.items() if stem in excerpt.terms)
        return sum(found) / sum(weights.values()) - _NEARLY_AS_GOOD * excerpt.is_in_appendix

    excerpts = [each for each in excerpts if _states_something(each)]
    if len(weights) < _FEWEST_WORDS or not (
        ranked := sorted(likeliest(excerpts, weights, _MOST_READ), key=coverage, reverse=True)
    ):
        return None
    best = ranked[0]
    results = {
        _result(claim, each, coverage(each)) for each in ranked if coverage(best) - coverage(each) <= _NEARLY_AS_GOOD
    }
    decided = results - {Result.UNDECIDED}
    result = _result(claim, best, coverage(best)) if len(decided) == 1 else Result.UNDECIDED
    says_what = {Result.STATED: "says so", Result.MISSTATED: "says otherwise"}.get(
        result, "comes nearest, and does not settle it"
    )
    pins = best.texts[0].lines if not best.table else (best.pin,)
    return Judged(claim.text, result, f"{place_of(best.pin)} {says_what}: “{best.content}”", pins, is_inferred=True)


def _states_something(excerpt: Excerpt) -> bool:
    """A heading says nothing, and a very long row has any claim's words by chance."""
    return len(excerpt.own_terms) <= _MOST_TERMS and bool(excerpt.table or not is_heading(excerpt.texts[0]))


def _stance(text: str) -> Stance | None:
    return next((stance for stance in Stance if says(stance.value, _literal(text))), None)


def _literal(text: str) -> str:
    return phrases("idioms").sub("", text)


def _result(claim: Claim, excerpt: Excerpt, coverage: float) -> Result:
    ours = _stance(claim.prose) or {True: Stance.PERMITS, False: Stance.REJECTS, None: None}[claim.verdict]
    theirs = _stance(excerpt.content) or next(
        filter(None, (_stance(lead.content) for lead in excerpt.leads[::-1])), None
    )
    has_other_subject = any(opposites(stem) & excerpt.own_terms for stem in claim.terms - excerpt.terms)
    is_conditional = says("provisos", excerpt.content) and not says("provisos", claim.prose)
    if coverage < _TO_ACCUSE or has_other_subject:
        return Result.UNDECIDED
    is_opposed = (ours in _IN_FAVOUR and theirs is Stance.REJECTS) or (ours is Stance.REJECTS and theirs in _IN_FAVOUR)
    if is_opposed or {ours, theirs} == {Stance.REQUIRES, Stance.WAIVES}:
        return (
            Result.UNDECIDED
            if says("provisos", excerpt.content) or (says("negation", claim.prose) and ours in _IN_FAVOUR)
            else Result.MISSTATED
        )
    is_alike = (
        (ours is theirs or (ours is None and theirs in _IN_FAVOUR))
        and claim.terms <= excerpt.terms
        and _denied_alike(claim, excerpt)
    )
    return Result.STATED if is_alike and coverage >= _TO_APPROVE and not is_conditional else Result.UNDECIDED


def _denied_alike(claim: Claim, excerpt: Excerpt) -> bool:
    """Both have the same number of denials, and the same words of order and degree."""
    if (
        says("negation", claim.prose) != says("negation", _literal(excerpt.content))
        and _stance(claim.prose) is not Stance.REJECTS
    ):
        return False
    return phrases_in("ordering", claim.prose) <= phrases_in("ordering", excerpt.content)
