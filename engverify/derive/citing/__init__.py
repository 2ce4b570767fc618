"""Sets a claim against real passages: first which sentence, row or formula it is about, then whether it holds."""

from __future__ import annotations

from dataclasses import replace

from engverify.derive.citing.cells import head_units
from engverify.derive.citing.choosing import decide, undecided
from engverify.derive.citing.claims import read_claim
from engverify.derive.citing.desk import Desk
from engverify.derive.citing.excerpts import excerpts_of, likeliest, term_weights
from engverify.derive.citing.placing import decide_cited
from engverify.derive.citing.qualifying import exceptions_to, excused, looked_over, rivals_of
from engverify.derive.citing.records import Citing, Judged, Result
from engverify.derive.citing.statements import judge_statement
from engverify.derive.citing.vocabulary import rough_terms, says
from engverify.model.packet import Access, Evidence, Packet, Passage
from engverify.notation.units import unit_system

__all__ = ["Citing", "judge_citing", "narrowed"]

_NEAREST_SHOWN = 2
_MOST_FIGURES = 10
_MOST_FOLLOWED = 12
"""Sentences and rows of one passage that a claim's own working is followed against."""


def judge_citing(packet: Packet) -> Citing:
    """Empty where the claim is not a plain statement about a passage, and is left to be followed as a case is."""
    sentences = packet.conclusion.sentences
    if not packet.is_claim or len(sentences) != 1 or any(item.access is not Access.OPENED for item in packet.evidence):
        return Citing()
    if not packet.evidence and not packet.consulted:
        return Citing()
    claim = read_claim(sentences[0], packet.evidence, unit_system(packet.unit_definitions))
    if claim.shows_working or len(claim.figures) > _MOST_FIGURES:
        return Citing()
    desk = Desk(claim, (*packet.evidence, *packet.consulted))
    judged = _judge(desk, names_a_source=bool(packet.evidence))
    if judged is None:
        return Citing()
    judged = replace(excused(desk, looked_over(desk, judged)), is_found=not desk.cited)
    return Citing((judged,), tuple(rivals_of(desk, judged)), tuple(exceptions_to(desk, judged)))


def _judge(desk: Desk, *, names_a_source: bool) -> Judged | None:
    """A claim that names no source is left alone unless a passage is plainly about it."""
    claim = desk.claim
    if not claim.figures:
        judged = judge_statement(claim, desk.cited or desk.others, desk.weights)
        judged = judged if names_a_source or (judged and judged.result is not Result.UNDECIDED) else None
    else:
        judged = desk.by_formula() or _by_value(desk, names_a_source=names_a_source)
    if not judged and names_a_source:
        nearest = tuple(each.pin for each in likeliest(desk.cited or desk.others, desk.weights, _NEAREST_SHOWN))
        return replace(undecided(claim, _why_unmatched(desk)), evidence=nearest)
    if judged and claim.figures and claim.is_denied and judged.result is not Result.UNDECIDED:
        return _denied(desk, judged)
    return judged


def _why_unmatched(desk: Desk) -> str:
    """A column that the claim names offers nothing if its head's unit is of another kind."""
    heads = (head.content for each in desk.cited if each.table for head in each.table.header[1:])
    for head in dict.fromkeys(heads) if desk.claim.figures else ():
        name = rough_terms(head.partition("(")[0])
        if name and name <= desk.claim.terms and head_units(head, desk.claim.units):
            return f"The unit of the column “{head}” could not be read as one of the claim's kind."
    return "The passage says nothing of that kind."


def _denied(desk: Desk, judged: Judged) -> Judged:
    """Only "is not 30 in" is the plain opposite of a value. "Need not be 30 in" says something else."""
    claim = desk.claim
    figure, *others = claim.figures
    deciding = (desk.cited_matches or desk.other_matches)[:1]
    is_ruled_out = any(each.offer.is_trigger and says("rejecting", each.offer.text.content) for each in deciding)
    if is_ruled_out and judged.result.holds and figure.bound and says("rejecting", claim.prose):
        return judged
    is_plain = bool(desk.cited) and not others and claim.prose[: figure.span[0]].endswith((" is not ", " are not "))
    if is_plain and claim.verdict is None and judged.result is Result.STATED:
        return replace(judged.also("The claim denies it."), result=Result.MISSTATED)
    return judged.undecided("But the claim is a denial, which is not judged.")


def _by_value(desk: Desk, *, names_a_source: bool) -> Judged | None:
    if desk.cited:
        return decide_cited(desk)
    ranked = desk.other_matches
    return decide(desk.claim, ranked) if ranked and (names_a_source or ranked[0].is_near_claim) else None


def narrowed(packet: Packet) -> Packet:
    """For a claim with its own working: each long passage is cut to what the claim's words are about."""
    if not packet.is_claim:
        return packet
    wanted = rough_terms(" ".join(sentence.content for sentence in packet.conclusion.sentences))
    return replace(packet, evidence=tuple(_narrowed(item, wanted) for item in packet.evidence))


def _narrowed(item: Evidence, wanted: frozenset[str]) -> Evidence:
    excerpts = excerpts_of(item)
    if len(excerpts) <= _MOST_FOLLOWED:
        return item
    kept = likeliest(excerpts, term_weights(wanted, excerpts), _MOST_FOLLOWED)
    texts = {text for each in kept for text in (*each.leads, *each.texts)}
    sentences = tuple(text for text in item.passage.sentences if text in texts or "=" in text.content)
    tables = tuple(table for table in item.passage.tables if any(each.table is table for each in kept))
    return replace(item, passage=Passage(sentences, tables))
