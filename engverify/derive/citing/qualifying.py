"""What else bears on a judged claim: the clause's exceptions, and other documents or editions that disagree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from engverify.derive.citing.approving import left_out, objection
from engverify.derive.citing.desk import Desk
from engverify.derive.citing.excerpts import Excerpt
from engverify.derive.citing.matching import Match
from engverify.derive.citing.records import Judged, Remark, Result, place_of
from engverify.derive.citing.values import judge_match, stated
from engverify.derive.citing.vocabulary import light_terms, says

_FEWEST_WORDS_OF_EXCEPTION = 2
_AS_GOOD = 0.1
"""A passage elsewhere is on the same subject if its score is this close to the deciding one's."""
_MOST_NOTED = 3


def _in_clause(desk: Desk, judged: Judged) -> list[Excerpt]:
    if not judged.evidence or judged.result is Result.UNDECIDED:
        return []
    deciding = judged.evidence[0]
    return [each for each in desk.excerpts if (each.pin.file, each.pin.clause) == (deciding.file, deciding.clause)]


def _exceptions(desk: Desk, judged: Judged) -> list[Excerpt]:
    """Those of the deciding line's own clause, other than the one that decided."""
    return [each for each in _in_clause(desk, judged) if each.is_exception and not _decided_by(each, desk)]


def _decided_by(excerpt: Excerpt, desk: Desk) -> bool:
    return any(match.offer.excerpt is excerpt for match in (desk.cited_matches or desk.other_matches)[:1])


def looked_over(desk: Desk, judged: Judged) -> Judged:
    """An approval stands only if nothing suggests that the passage is about something else."""
    ranked = (*desk.cited_matches, *desk.other_matches) if judged.result is Result.STATED and desk.claim.figures else ()
    deciding = next((match for match in ranked if match.offer.pin == judged.evidence[0]), None)
    if deciding and (rest := left_out(desk.claim, deciding.offer)):
        why = f"But the source also asks for “{rest}”."
        is_plain = deciding.offer.column is not None and deciding.is_cited
        return replace(judged.also(why), result=Result.MISSTATED) if is_plain else judged.undecided(why)
    further = [
        match.offer for match in ranked if match.offer.pin in judged.evidence[1:] and len(desk.claim.figures) > 1
    ]
    if deciding and (why := objection(desk.claim, [deciding.offer, *further], desk.excerpts)):
        return judged.undecided(why)
    return judged


def excused(desk: Desk, judged: Judged) -> Judged:
    """A claim that describes an excepted case is not decided by the rule."""
    clause = _in_clause(desk, judged)
    reliefs = [each for each in clause if _is_relief(each)]
    deciding = [each for each in clause if reliefs and (f"“{each.content}”" in judged.why or _decided_by(each, desk))]
    # An "unobstructed" reach is no case of an exception for obstructions.
    denied = {stem for stem in desk.claim.terms if desk.claim.as_written(stem).lower().startswith(f"un{stem}")}
    for exception in (each for each in reliefs if deciding and each not in deciding):
        described = (desk.claim.terms & exception.own_terms) - deciding[0].terms - light_terms() - denied
        if len(described) >= (1 if judged.result.holds else _FEWEST_WORDS_OF_EXCEPTION):
            return judged.undecided(f"But the claim may fall under an exception: “{exception.content}”", exception.pin)
    return judged


def _is_relief(excerpt: Excerpt) -> bool:
    return says("lifting", excerpt.content) or (excerpt.is_exception and says("relief", excerpt.content))


def exceptions_to(desk: Desk, judged: Judged) -> Iterator[Remark]:
    for exception in _exceptions(desk, judged)[:_MOST_NOTED]:
        why = f"The clause has an exception, which the claim does not invoke: “{exception.content}”"
        yield Remark(judged.claim, why, (exception.pin,))


def rivals_of(desk: Desk, judged: Judged) -> Iterator[Remark]:
    if judged.result is not Result.STATED or not (ranked := desk.cited_matches or desk.other_matches):
        return
    best_in_file: dict[str, Match] = {}
    for match in (*ranked, *desk.rival_matches(ranked[0])):
        best_in_file.setdefault(match.offer.pin.file, match)
    for match in (each for file, each in best_in_file.items() if file != judged.evidence[0].file):
        is_on_subject = match.is_about_claim and ranked[0].merit - match.merit <= _AS_GOOD
        if is_on_subject and judge_match(desk.claim, match).result in (Result.MISSTATED, Result.WRONG_UNIT):
            why = f"{place_of(match.offer.pin)} gives {stated(match.offer)} instead."
            yield Remark(judged.claim, why, (match.offer.pin,), is_material=not desk.names_a_source)
