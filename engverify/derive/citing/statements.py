"""A claim with no figure: does the sentence that it is about require, allow or rule out the same thing?"""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum
from itertools import combinations, permutations

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.excerpts import Excerpt, is_heading, likeliest
from engverify.derive.citing.records import Judged, Result, place_of
from engverify.derive.citing.reversing import opposite_pole, undone
from engverify.derive.citing.vocabulary import opposites, phrases, phrases_in, rough_terms, says, tokens
from engverify.derive.citing.worded_rows import judge_worded_row
from engverify.model.packet import Reach
from engverify.reading.words import stem

_TO_ACCUSE, _TO_APPROVE = 0.65, 0.8
"""The share of the claim's words that the sentence must have."""
_NEARLY_ALL = 0.9
_FROM_A_HEADING = 0.6
_NEARLY_AS_GOOD = 0.05
_MOST_READ, _MOST_TERMS, _FEWEST_TERMS = 8, 50, 2
_VERB = re.compile(r"\b(?:is|are|shall|must|should|may|has|have|will)\b")
_PART_BREAK = re.compile(r"[,;] | (?:but|while|whereas|and (?=is|are|shall|must))")
_DENIED_VERB = re.compile(r"(?i)\b(?:is|are|do|does|shall|must|should) not (?:be |to be )?(?!be\b)([a-z]{3,})")
_WITHOUT = re.compile(r"(?i)\b(?:without|no|free (?:of|from)|other than|instead of) (?:an? |any |the )?([a-z]{3,})")
_PREDICATE = re.compile(r"\b(?:be|is|are) ([a-z]{3,})")
_BRACKETS = re.compile(r"\([^()]*\)")
_VERBS = {
    Result.STATED: "says so",
    Result.MISSTATED: "says otherwise",
    Result.UNDECIDED: "comes nearest, and does not settle it",
}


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
    if claim.terms and (
        judged := judge_worded_row(claim, [each for each in excerpts if each.item.reach is Reach.CITED])
    ):
        return judged
    likely = likeliest(list(filter(_states_something, excerpts)), weights, _MOST_READ)
    if len(weights) < _FEWEST_TERMS or not likely:
        return None
    shares = {excerpt: _coverage(excerpt, weights) for excerpt in likely}
    best = max(likely, key=shares.__getitem__)
    close = {
        each: _result(claim, each, shares[each]) for each in likely if shares[best] - shares[each] <= _NEARLY_AS_GOOD
    }
    result = close[best] if len(set(close.values()) - {Result.UNDECIDED}) == 1 else Result.UNDECIDED
    pins = (best.pin,) if best.table else best.texts[0].lines
    why = f"{place_of(best.pin)} {_VERBS[result]}: “{best.content}”"
    return Judged(claim.text, result, why, pins, is_inferred=True)


def _states_something(excerpt: Excerpt) -> bool:
    """A heading says nothing, and a very long row has any claim's words by chance."""
    return len(excerpt.own_terms) <= _MOST_TERMS and bool(excerpt.table or not is_heading(excerpt.texts[0]))


def _coverage(excerpt: Excerpt, weights: dict[str, float]) -> float:
    own = excerpt.own_terms.union(*(rough_terms(lead.content) for lead in excerpt.leads))
    found = (weights[stem] * (1 if stem in own else _FROM_A_HEADING) for stem in weights.keys() & excerpt.terms)
    return sum(found) / sum(weights.values()) - _NEARLY_AS_GOOD * excerpt.is_in_appendix


def _literal(text: str) -> str:
    return phrases("not_optional").sub("required", phrases("idioms").sub("", text))


def _stance(*texts: str) -> Stance | None:
    """That of the first text that has one."""
    return next((stance for text in texts for stance in Stance if says(stance.value, _literal(text))), None)


def _result(claim: Claim, excerpt: Excerpt, coverage: float) -> Result:
    ours = _stance(claim.prose) or {True: Stance.PERMITS, False: Stance.REJECTS, None: None}[claim.verdict]
    theirs = _stance(excerpt.content, *(lead.content for lead in reversed(excerpt.leads)))
    has_other_subject = any(opposites(stem) & excerpt.own_terms for stem in claim.terms - excerpt.terms)
    is_conditional = says("provisos", excerpt.content)
    # A plain "when" only sets the scene, if the sentence has all but a few of the claim's words.
    may_be_excused = says("excepting", excerpt.content) or (is_conditional and coverage < _NEARLY_ALL)
    if coverage < _TO_ACCUSE or has_other_subject:
        return Result.UNDECIDED
    if turned := _turned(claim, excerpt):
        return Result.UNDECIDED if may_be_excused or coverage < _TO_APPROVE else turned
    if _denies_the_other(claim.prose, excerpt.content) or _misplaces_degree(claim, excerpt.content):
        return Result.UNDECIDED if may_be_excused or coverage < _TO_APPROVE else Result.MISSTATED
    if _lacked(excerpt.content) & claim.terms != _lacked(claim.prose) & excerpt.own_terms and not _denies(claim):
        is_demanded = theirs in (Stance.REQUIRES, Stance.ADVISES) and claim.terms <= excerpt.own_terms
        return Result.MISSTATED if is_demanded and not (is_conditional or _lacked(claim.prose)) else Result.UNDECIDED
    if _are_opposed(ours, theirs):
        is_unclear = may_be_excused or (ours in _IN_FAVOUR and says("negation", claim.prose))
        return Result.UNDECIDED if is_unclear else Result.MISSTATED
    drops_condition = is_conditional and not says("provisos", claim.prose)
    is_alike = ours is theirs or (ours is None and theirs in _IN_FAVOUR)
    holds = is_alike and coverage >= _TO_APPROVE and not drops_condition and _says_no_more(claim, excerpt, ours)
    return Result.STATED if holds else Result.UNDECIDED


def _turned(claim: Claim, excerpt: Excerpt) -> Result | None:
    """ "Most accurate" for "least accurate", or "compatible" for "incompatible". A denial may turn either back."""
    source = " ".join(text.content for text in (*excerpt.leads[-1:], *excerpt.texts))
    pole, prefixed = opposite_pole(claim.prose, [source]), undone(claim.prose, source)
    if not (pole or prefixed):
        return None
    is_plain = not (_denies(claim) or says("negation", source) or says("rejecting", source) or (pole and prefixed))
    return Result.MISSTATED if is_plain and (prefixed or says("superlatives", pole)) else Result.UNDECIDED


def _lacked(text: str) -> frozenset[str]:
    """The washers of "without washers", if the text speaks of them nowhere else."""
    lacked = frozenset[str]().union(*(rough_terms(found[1]) for found in _WITHOUT.finditer(text)))
    return lacked - rough_terms(_WITHOUT.sub("", text))


def _denies(claim: Claim) -> bool:
    return any(says(name, claim.prose) for name in ("negation", "rejecting", "waiving")) or claim.verdict is False


def _denies_the_other(*texts: str) -> bool:
    """One says "is not applied" and the other, with no denial at all, "is applied"."""
    for denying, plain in permutations(map(_literal, texts)):
        is_positive = not any(says(name, plain) for name in ("negation", "rejecting", "waiving", "contrary"))
        if is_positive and any(stem(verb) in map(stem, tokens(plain)) for verb in _DENIED_VERB.findall(denying)):
            return True
    return False


def _misplaces_degree(claim: Claim, source: str) -> bool:
    """The source says "greatest" of one thing, and the claim of another that it lists."""
    degree = phrases_in("superlatives", claim.prose)
    is_about_degree = bool(degree) and degree <= phrases_in("superlatives", source)
    return is_about_degree and not says("negation", claim.prose) and _mixes_parts(claim, source)


def _are_opposed(*stances: Stance | None) -> bool:
    is_rejected = Stance.REJECTS in stances and any(stance in _IN_FAVOUR for stance in stances)
    return is_rejected or set(stances) == {Stance.REQUIRES, Stance.WAIVES}


def _says_no_more(claim: Claim, excerpt: Excerpt, stance: Stance | None) -> bool:
    """The source has every word of the claim, its denial, and its words of order and degree."""
    denies_alike = stance is Stance.REJECTS or says("negation", claim.prose) == says(
        "negation", _literal(excerpt.content)
    )
    orders_alike = phrases_in("ordering", claim.prose) <= phrases_in("ordering", excerpt.content)
    is_arranged_alike = not _mixes_parts(claim, excerpt.content) and not _swaps_sides(claim, excerpt.content)
    has_its_numbers = {token for token in claim.tokens if token[0].isdigit()} <= tokens(excerpt.content)
    # A heading gives a sentence its subject, and never what is said of it.
    said = excerpt.own_terms.union(*(rough_terms(lead.content) for lead in excerpt.leads))
    predicates = rough_terms(" ".join(_PREDICATE.findall(claim.prose)))
    has_its_words = claim.terms <= excerpt.terms and (bool(excerpt.table) or predicates <= said)
    lacks_alike = _lacked(claim.prose) <= _lacked(excerpt.content) or stance is Stance.REJECTS
    return has_its_words and lacks_alike and has_its_numbers and denies_alike and orders_alike and is_arranged_alike


def _mixes_parts(claim: Claim, source: str) -> bool:
    """ "Greatest across the grain, and least along the grain" has every word of "greatest along the grain"."""
    verb = _VERB.search(source)
    predicate = _BRACKETS.sub("", source[verb.end() :]) if verb else ""
    parts = [rough_terms(part) | phrases_in("ordering", part) for part in _PART_BREAK.split(predicate)]
    are_parallel = any(first & second for first, second in combinations(parts, 2))
    subject = rough_terms(source[: verb.start()]) if verb else frozenset()
    said = ((claim.terms | phrases_in("ordering", claim.prose)) - subject) & frozenset().union(*parts)
    return are_parallel and not any(said <= part for part in parts)


def _swaps_sides(claim: Claim, source: str) -> bool:
    """ "A before B" against "B before A"."""
    for phrase in phrases_in("ordering", claim.prose):
        (left, right), (their_left, their_right) = (_sides_of(phrase, text) for text in (claim.prose, source))
        if (left - right) & (their_right - their_left) and (right - left) & (their_left - their_right):
            return True
    return False


def _sides_of(phrase: str, text: str) -> tuple[frozenset[str], frozenset[str]]:
    before, _, after = text.lower().partition(phrase)
    return rough_terms(before), rough_terms(after)
