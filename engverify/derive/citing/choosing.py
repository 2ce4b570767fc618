"""From all the matches to one judgement: the best match decides, if no other is as good and says otherwise."""

from __future__ import annotations

import re
from collections.abc import Sequence

from engverify.derive.citing.accusing import CLOSE, doubt, second_reading
from engverify.derive.citing.claims import Claim
from engverify.derive.citing.comparing import same_value
from engverify.derive.citing.figures import Figure
from engverify.derive.citing.labels import qualifiers
from engverify.derive.citing.matching import Match
from engverify.derive.citing.naming import naming_lead
from engverify.derive.citing.records import Judged, Result, place_of
from engverify.derive.citing.shortlisting import TIED, shortlisted
from engverify.derive.citing.values import judge_match, stated
from engverify.derive.citing.vocabulary import rough_terms
from engverify.model.pins import Text

# How far the best match must lead one that would decide the other way.
TO_APPROVE, TO_ACCUSE, _TO_ACCUSE_UNCITED = 0.015, TIED, 0.06
NEAREST_SHOWN = 3


def decide(claim: Claim, ranked: Sequence[Match]) -> Judged:
    ranked = shortlisted(claim, ranked)
    best = ranked[0]
    if why := _unfit(claim, ranked):
        return undecided(claim, why, ranked)
    judged = judge_match(claim, best)
    if rival := _rival(claim, judged, ranked):
        return _between(claim, best, rival, ranked)
    if judged.result.holds and (other := _unmet_beside(claim, ranked)):
        return undecided(claim, f"It could be about {_described(best)} or {_described(other)}.", [best, other])
    if judged.result.holds:
        return _with_other_figures(claim, judged, ranked)
    if judged.result is not Result.UNDECIDED and (why := doubt(claim, best)):
        return judged.undecided(why)
    if judged.result is not Result.MISSTATED:
        return judged
    if other := second_reading(claim, ranked):
        return undecided(claim, f"It could be about {_described(best)} or {_described(other)}.", [other, best])
    return _with_origin(claim, judged, ranked) if best.is_cited else _with_others_against(claim, judged, ranked)


def undecided(claim: Claim, why: str, nearest: Sequence[Match] = ()) -> Judged:
    pins = dict.fromkeys(match.offer.pin for match in nearest)
    return Judged(claim.text, Result.UNDECIDED, why, tuple(pins)[:NEAREST_SHOWN])


def _described(match: Match) -> str:
    return f"{stated(match.offer)} in {place_of(match.offer.pin)}"


def _unfit(claim: Claim, ranked: Sequence[Match]) -> str:
    """Why even the best match cannot decide."""
    best = ranked[0]
    if not best.is_about_claim:
        why = best.obstacle or "it has too few of the claim's words"
        return f"The nearest value is {_described(best)}, but {why}."
    if better := _better_row(claim, best):
        return f"The claim seems to be about the row “{better.content}”, where no value could be read."
    if claim.is_circumstance(best.figure) and (stranded := _stranded(claim, ranked)):
        return f"Nothing there gives a value for {stranded.written} in the claim's case."
    return ""


def _better_row(claim: Claim, best: Match) -> Text | None:
    """A row whose label has all the claim's words that this one's has, and more."""
    excerpt = best.offer.excerpt
    if not excerpt.table or best.keys:
        return None
    own = claim.terms & rough_terms(" ".join(text.content for text in (*excerpt.texts[:1], *excerpt.group)))
    rivals = ((row[0], claim.terms & rough_terms(row[0].content)) for row in excerpt.table.rows if row)
    return next((label for label, terms in rivals if own < terms and terms - excerpt.terms), None)


def _stranded(claim: Claim, ranked: Sequence[Match]) -> Figure | None:
    """The figure that the claim asserts, where the best match has only a circumstance to go on."""
    placed = {*ranked[0].keys, *(match.figure for match in ranked if match.is_about_claim)}
    return next((each for each in claim.figures if not claim.is_circumstance(each) and each not in placed), None)


def _rival(claim: Claim, judged: Judged, ranked: Sequence[Match]) -> Match | None:
    best = ranked[0]
    lead = TO_APPROVE if judged.result.holds else TO_ACCUSE if best.is_cited else _TO_ACCUSE_UNCITED
    close = (each for each in ranked[1:] if best.score - each.score <= lead and each.figure is best.figure)
    close = (each for each in close if each.offer.other_end is not best.offer.figure)
    possible = (each for each in close if not each.obstacle and not (judged.result.holds and _is_variant(each, best)))
    return next((each for each in possible if judge_match(claim, each).result.holds != judged.result.holds), None)


def _unmet_beside(claim: Claim, ranked: Sequence[Match]) -> Match | None:
    """Another limit of the same sentence, which the claim's words fit as well and its value does not meet."""
    best = ranked[0]
    for other in ranked[1:] if claim.verdict else ():
        if other.figure is not best.figure or other.offer.text is not best.offer.text or other.obstacle:
            continue
        ours, theirs = (
            claim.terms & (a.offer.own_terms - b.offer.own_terms) for a, b in ((best, other), (other, best))
        )
        is_as_near = len(theirs) >= len(ours) and best.score - other.score <= CLOSE
        if is_as_near and judge_match(claim, other).result is Result.MISSTATED:
            return other
    return None


def _is_variant(other: Match, best: Match) -> bool:
    """The row "M1 [2006 (E)]" beside "M1 [2006]": a claim that names neither addition means the plainer."""
    ours, theirs = best.offer, other.offer
    names = {re.split(r"[(\[]", offer.excerpt.texts[0].content)[0] for offer in (ours, theirs)}
    return ours.column == theirs.column and len(names) == 1 and qualifiers(ours) < qualifiers(theirs)


def _between(claim: Claim, best: Match, rival: Match, ranked: Sequence[Match]) -> Judged:
    """Two documents that say the same but for the value are in conflict, which is reported apart."""
    is_conflict = best.offer.pin.file != rival.offer.pin.file and best.offer.own_terms == rival.offer.own_terms
    if not is_conflict or best.is_cited:
        return undecided(claim, f"It could be about {_described(best)} or {_described(rival)}.", [best, rival])
    agreeing = best if judge_match(claim, best).result.holds else rival
    return decide(claim, [each for each in ranked if each.offer.pin.file == agreeing.offer.pin.file])


def _with_other_figures(claim: Claim, judged: Judged, ranked: Sequence[Match]) -> Judged:
    """Every other figure of the claim chooses the value, describes the subject, or is judged in its turn."""
    best = ranked[0]
    if naming_lead(claim, best.figure, best.offer) < 0:
        return judged.undecided("But it may be about another of the claim's figures.")
    others = [match for match in ranked if match.is_about_claim and match.offer is not best.offer]
    for figure in (each for each in claim.figures if each is not best.figure and each not in best.keys):
        own = [match for match in others if match.figure is figure]
        beside = _named_for(claim, figure, ranked) or [match for match in own if match.offer.text is best.offer.text]
        own = beside or own
        limits = [each for each in beside if not each.offer.is_trigger and naming_lead(claim, figure, each.offer) >= 0]
        if claim.is_circumstance(figure) and not limits:
            if figure.is_key and figure.number.unit and not claim.describes(figure) and best.offer.column:
                return judged.undecided(f"The table does not say that it holds for {figure.written}.")
            continue
        if not own:
            return judged.undecided(f"Nothing there bears on {figure.written}.")
        further = judge_match(claim, own[0])
        if not further.result.holds:
            is_its_limit = own[0] in (limits if claim.is_circumstance(figure) else beside)
            is_sure = is_its_limit and not (claim.is_own_case(figure) or second_reading(claim, [own[0], *ranked]))
            return further if is_sure else further.undecided("But that may be for another case.")
        judged = judged.also("", *further.evidence)
    return judged


def _named_for(claim: Claim, figure: Figure, ranked: Sequence[Match]) -> list[Match]:
    """Limits of the deciding clause on what the figure measures: the risers of "7 in risers and 11 in treads"."""
    best = ranked[0].offer
    near = (each for each in ranked if each.figure is figure and each.offer.excerpt.item is best.excerpt.item)
    rules = (each for each in near if not (each.obstacle or each.offer.is_trigger or each.offer.excerpt.is_aside))
    return [each for each in rules if each.offer is not best and naming_lead(claim, figure, each.offer) > 0]


def _with_origin(claim: Claim, judged: Judged, ranked: Sequence[Match]) -> Judged:
    """Names the row or sentence that the wrong figure was probably taken from."""
    best = ranked[0]
    near = (each for each in ranked if each.offer.pin != best.offer.pin and each.coverage >= best.coverage / 2)
    alike = (each for each in near if each.figure is best.figure and each.has_unit and not each.offer.bases)
    origin = next((each.offer.pin for each in alike if same_value(each.figure, each.offer.figure, claim.units)), None)
    return (
        judged.also(f"{best.figure.written} is on line {origin.line}, for another case.", origin) if origin else judged
    )


def _with_others_against(claim: Claim, judged: Judged, ranked: Sequence[Match]) -> Judged:
    """For an uncited claim: the other passages that fit about as well, and contradict it too."""
    close = (each for each in ranked[1:] if ranked[0].score - each.score <= CLOSE and each.is_about_claim)
    against = {each.offer.pin: each for each in close if judge_match(claim, each).result is Result.MISSTATED}
    for other in [each for pin, each in against.items() if pin not in judged.evidence][: NEAREST_SHOWN - 1]:
        judged = judged.also(f"{place_of(other.offer.pin)} gives {stated(other.offer)}.", other.offer.pin)
    return judged
