"""From all the matches to one judgement: the best match decides, if no other is as good and says otherwise."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import pairs, same_value
from engverify.derive.citing.figures import Figure
from engverify.derive.citing.matching import Match, is_under_other_head
from engverify.derive.citing.records import Judged, Result, place_of
from engverify.derive.citing.values import judge_match, stated
from engverify.derive.citing.vocabulary import rough_terms, says
from engverify.model.packet import Reach
from engverify.model.pins import Text

LEAST_COVERAGE = {Reach.CITED: 0.45, Reach.REFERRED: 0.6, Reach.FOUND: 0.6, Reach.OTHER_EDITION: 0.45}
"""The share of a claim's words that a passage must have for the claim to be about it."""
_LEAST_IF_ALONE = 0.3
FEWEST_WORDS_FOUND = 3
_LEAST_FOUND, _LEAST_FOUND_TO_ACCUSE = 0.45, 0.7
TO_APPROVE, TO_ACCUSE = 0.015, 0.03
"""How far the best match must lead one that would decide the other way."""
_TO_ACCUSE_UNCITED, _CLOSE = 0.06, 0.15
_CLEARLY_BETTER = 0.25
_SURELY_ABOUT = 0.75
_MOST_LOOSE_FIGURES = 2
_IMPLAUSIBLE = 20
_NEAREST_SHOWN = 3


def is_about(match: Match) -> bool:
    reach = match.offer.excerpt.item.reach
    has_enough_words = reach is not Reach.FOUND or (
        match.shared >= FEWEST_WORDS_FOUND - (match.coverage == 1) and match.merit >= _LEAST_FOUND
    )
    least = _LEAST_IF_ALONE if match.is_alone and reach is Reach.CITED else LEAST_COVERAGE[reach]
    return match.coverage >= least and has_enough_words and not match.obstacle


def decide(claim: Claim, ranked: Sequence[Match]) -> Judged:
    ranked = _without_strays(claim, ranked)
    best = ranked[0]
    if not is_about(best):
        why = best.obstacle or "it has too few of the claim's words"
        return undecided(
            claim, f"The nearest value is {stated(best.offer)} in {place_of(best.offer.pin)}, but {why}.", ranked
        )
    if better := _better_row(claim, best):
        return undecided(
            claim, f"The claim seems to be about the row “{better.content}”, where no value could be read.", ranked
        )
    if claim.is_circumstance(best.figure) and (stranded := _stranded(claim, best, ranked)):
        return undecided(claim, f"Nothing there gives a value for {stranded.written} in the claim's case.", ranked)
    judged = judge_match(claim, best)
    is_cited = best.offer.excerpt.item.reach is Reach.CITED
    lead = TO_APPROVE if judged.result.holds else TO_ACCUSE if is_cited else _TO_ACCUSE_UNCITED
    for other in ranked[1:]:
        if best.score - other.score > lead:
            break
        if (
            other.figure is best.figure
            and not other.obstacle
            and judge_match(claim, other).result.holds != judged.result.holds
        ):
            choices = " or ".join(f"{stated(each.offer)} in {place_of(each.offer.pin)}" for each in (best, other))
            return undecided(claim, f"It could be about {choices}.", [best, other])
    if judged.result.holds:
        return _with_other_figures(claim, judged, ranked)
    if judged.result is not Result.UNDECIDED and (doubt := _doubt(claim, best, judged)):
        return replace(judged, result=Result.UNDECIDED, why=f"{judged.why} {doubt}", corrected=None)
    if judged.result is not Result.MISSTATED:
        return judged
    return _with_origin(claim, judged, ranked) if is_cited else _with_others_against(claim, judged, ranked)


def _doubt(claim: Claim, match: Match, judged: Judged) -> str:
    """Why a mismatch may come from our matching, and not from the claim."""
    offer = match.offer
    loose = [each for each in claim.figures if not claim.is_circumstance(each) and each not in match.keys]
    if len(loose) > _MOST_LOOSE_FIGURES:
        return "But the claim's other figures suggest a calculation, and no formula there takes them."
    if offer.excerpt.table and not all(head.content.strip() for head in offer.excerpt.table.header[1:]):
        return "But the table's heads could not all be read."
    if is_under_other_head(match.figure, offer):
        return "But that column is not headed as the claim's minimum or maximum is."
    is_weak = (match.merit + match.coverage) / 2 < _LEAST_FOUND_TO_ACCUSE or (
        offer.is_condition and says("provisos", offer.text.content[: offer.figure.span[0]])
    )
    if is_weak and offer.excerpt.item.reach is not Reach.CITED:
        return "But the passage may be about something else."
    return "But a value so far off may be for something else." if _is_stray(claim, match) else ""


def _is_stray(claim: Claim, match: Match) -> bool:
    """A search found it, and it is of another order of size: a tolerance, where the claim gives the dimension."""
    found = pairs(match.figure, match.offer.figure, claim.units)
    if not found or match.offer.excerpt.item.reach is Reach.CITED:
        return False
    small, large = sorted((abs(found[0].claimed), abs(found[0].stated)))
    return large > _IMPLAUSIBLE * small and judge_match(claim, match).result is Result.MISSTATED


def _without_strays(claim: Claim, ranked: Sequence[Match]) -> Sequence[Match]:
    """Where the next best also contradicts the claim. Passing over a match never approves one."""
    close = [each for each in ranked if ranked[0].score - each.score <= _CLOSE]
    start = next((index for index, each in enumerate(close) if not _is_stray(claim, each)), 0)
    return ranked if not start or judge_match(claim, ranked[start]).result.holds else ranked[start:]


def _with_others_against(claim: Claim, judged: Judged, ranked: Sequence[Match]) -> Judged:
    """For an uncited claim: the other passages that fit about as well, and contradict it too."""
    close = (each for each in ranked[1:] if ranked[0].score - each.score <= _CLOSE and is_about(each))
    against = {each.offer.pin: each for each in close if judge_match(claim, each).result is Result.MISSTATED}
    others = [each for pin, each in against.items() if pin not in judged.evidence][: _NEAREST_SHOWN - 1]
    also = "".join(f" {place_of(each.offer.pin)} gives {stated(each.offer)}." for each in others)
    return replace(judged, why=judged.why + also, evidence=(*judged.evidence, *(each.offer.pin for each in others)))


def _better_row(claim: Claim, best: Match) -> Text | None:
    """A row whose label has all the claim's words that this one's has, and more."""
    excerpt = best.offer.excerpt
    if not excerpt.table or best.keys:
        return None
    own = claim.terms & rough_terms(" ".join(text.content for text in (*excerpt.texts[:1], *excerpt.group)))
    rivals = ((row[0], claim.terms & rough_terms(row[0].content)) for row in excerpt.table.rows if row)
    return next((label for label, terms in rivals if own < terms and terms - excerpt.terms), None)


def _stranded(claim: Claim, best: Match, ranked: Sequence[Match]) -> Figure | None:
    """The figure that the claim asserts, where the best match has only a circumstance to go on."""
    asserted = (figure for figure in claim.figures if not claim.is_circumstance(figure) and figure not in best.keys)
    return next((each for each in asserted if not any(m.figure is each and is_about(m) for m in ranked)), None)


def undecided(claim: Claim, why: str, nearest: Sequence[Match] = ()) -> Judged:
    pins = dict.fromkeys(match.offer.pin for match in nearest)
    return Judged(claim.text, Result.UNDECIDED, why, tuple(pins)[:_NEAREST_SHOWN])


def _with_other_figures(claim: Claim, judged: Judged, ranked: Sequence[Match]) -> Judged:
    """Every other figure of the claim chooses the value, describes the subject, or is judged in its turn."""
    best = ranked[0]
    for figure in claim.figures:
        if figure is best.figure or figure in best.keys:
            continue
        own = [
            match for match in ranked if match.figure is figure and is_about(match) and match.offer is not best.offer
        ]
        beside = [match for match in own if match.offer.text is best.offer.text]
        if claim.is_circumstance(figure) and not beside:
            continue
        if not own:
            return undecided(claim, f"{judged.why} Nothing there bears on {figure.written}.", [best])
        further = judge_match(claim, (beside or own)[0])
        if not further.result.holds:
            return further if beside else replace(further, result=Result.UNDECIDED, corrected=None)
        judged = replace(judged, evidence=tuple(dict.fromkeys((*judged.evidence, *further.evidence))))
    return judged


def _with_origin(claim: Claim, judged: Judged, ranked: Sequence[Match]) -> Judged:
    """Names the row or sentence that the wrong figure was probably taken from."""
    best = ranked[0]
    for other in ranked[1:]:
        if other.figure is best.figure and other.has_unit and same_value(other.figure, other.offer.figure, claim.units):
            if other.offer.pin == best.offer.pin or other.coverage < best.coverage / 2:
                continue
            why = f"{judged.why} {other.figure.written} is on line {other.offer.pin.line}, for another case."
            return replace(judged, why=why, evidence=(*judged.evidence, other.offer.pin))
    return judged


def decide_cited(
    claim: Claim, cited: Sequence[Match], elsewhere: Sequence[Match], *, names_subject: bool
) -> Judged | None:
    """The cited clause decides, unless another clause of its document is plainly the claim's subject.

    Where the cited clause names the subject and refers to another for its value, that one decides.
    """
    here = decide(claim, cited) if cited else None
    there = decide(claim, elsewhere) if elsewhere and is_about(elsewhere[0]) else None
    if there is None:
        return here
    is_about_cited = bool(cited) and is_about(cited[0])
    if is_about_cited and not _is_clearly_better(elsewhere[0], cited[0]):
        return here
    if elsewhere[0].offer.excerpt.item.reach is Reach.REFERRED and names_subject and not is_about_cited:
        return there
    if here and is_about_cited and not here.result.holds:
        return replace(here, evidence=tuple(dict.fromkeys((*here.evidence, *there.evidence))))
    return _misplaced(claim, here, there, cited, elsewhere[0])


def _is_clearly_better(match: Match, cited: Match) -> bool:
    return match.merit - cited.merit >= _CLEARLY_BETTER and match.coverage > cited.coverage


def _misplaced(claim: Claim, here: Judged | None, there: Judged, cited: Sequence[Match], match: Match) -> Judged | None:
    is_also_cited = any(judge_match(claim, each).result.holds and each.coverage > 0 for each in cited[:_NEAREST_SHOWN])
    if there.result.holds:
        if is_also_cited:  # The clause has the value, and in other words: that is no ground to accuse.
            return here
        why = f"The cited clause does not say so. {there.why}"
        return replace(there, result=Result.WRONG_CLAUSE, why=why, corrected=place_of(match.offer.pin))
    if there.result is Result.UNDECIDED:
        return there if not here or here.result.holds else here
    why = f"The cited clause is about something else. {there.why}"
    is_whole = len(match.keys) + 1 == len(claim.figures) and not match.offer.figure.is_key
    is_sure = (
        is_whole
        and match.merit >= _SURELY_ABOUT
        and match.coverage - (cited[0].coverage if cited else 0) > _CLEARLY_BETTER
    )
    return replace(there, why=why, result=there.result if is_sure else Result.UNDECIDED)
