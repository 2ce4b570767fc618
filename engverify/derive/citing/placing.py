"""The cited clause decides, unless another clause of its document is plainly the claim's subject."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from engverify.derive.citing.choosing import NEAREST_SHOWN, decide
from engverify.derive.citing.desk import Desk
from engverify.derive.citing.excerpts import likeliest
from engverify.derive.citing.figures import read
from engverify.derive.citing.matching import Match
from engverify.derive.citing.records import Judged, Result, place_of
from engverify.derive.citing.values import judge_match
from engverify.model.packet import Reach

_CLEARLY_BETTER = 0.25
_SURELY_ABOUT = 0.75


def decide_cited(desk: Desk) -> Judged | None:
    cited, elsewhere = desk.cited_matches, desk.other_matches
    here = decide(desk.claim, cited) if cited else None
    is_about_cited = bool(cited) and cited[0].is_about_claim
    if not elsewhere or not elsewhere[0].is_about_claim or (is_about_cited and not _outdoes(elsewhere[0], cited[0])):
        return here
    there = decide(desk.claim, elsewhere)
    if elsewhere[0].offer.excerpt.item.reach is Reach.REFERRED and desk.names_subject and not is_about_cited:
        return there  # The cited clause names the subject, and refers to this one for its value.
    if here and is_about_cited and not here.result.holds:
        return here.also("", *there.evidence)
    if there.result.holds and here and desk.claim.verdict is not None:
        return here  # That a value complies with some other clause says nothing against this one.
    if there.result.holds:
        return here if _has_the_value(desk) else _under_wrong_clause(there)
    if there.result is Result.UNDECIDED:
        return there if not here or here.result.holds else here
    there = replace(there, why=f"The cited clause is about something else. {there.why}")
    is_sure = _is_sure(desk, elsewhere[0], cited) and not _has_the_value(desk)
    return there if is_sure else there.undecided("But that may not be what is meant.")


def _outdoes(match: Match, cited: Match) -> bool:
    return match.merit - cited.merit >= _CLEARLY_BETTER and match.coverage > cited.coverage


def _has_the_value(desk: Desk) -> bool:
    """The cited clause gives the value too, in other words. That is no ground to accuse."""
    nearest = desk.cited_matches[:NEAREST_SHOWN]
    return any(each.coverage > 0 and judge_match(desk.claim, each).result.holds for each in nearest)


def _under_wrong_clause(there: Judged) -> Judged:
    why = f"The cited clause does not say so. {there.why}"
    return replace(there, result=Result.WRONG_CLAUSE, why=why, corrected=place_of(there.evidence[0]))


def _is_sure(desk: Desk, match: Match, cited: Sequence[Match]) -> bool:
    has_every_figure = len(match.keys) + 1 == len(desk.claim.figures) and not match.offer.figure.is_key
    lead = match.coverage - (cited[0].coverage if cited else 0)
    is_said_there = any(
        figure.number.value == match.figure.number.value
        for each in likeliest(desk.cited, desk.weights, NEAREST_SHOWN)
        for figure in read(each.content, desk.claim.units).figures
    )
    is_plain = not is_said_there and not match.offer.bases
    return has_every_figure and is_plain and match.merit >= _SURELY_ABOUT and lead > _CLEARLY_BETTER
