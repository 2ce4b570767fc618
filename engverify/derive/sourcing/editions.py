"""The edition of each document that is called for, against the editions that the conclusion rests on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engverify.derive.sourcing.called_editions import loosely_called_for, loosely_claimed
from engverify.derive.sourcing.uses import Mention, Use, mentions_in, numbers_in, speak_of_the_same, without_others
from engverify.model.packet import Packet
from engverify.model.pins import Pin
from engverify.reading.citations import Kind
from engverify.reading.codes import editions_differ, same_document
from engverify.reading.references import Reference, read_source, source_words
from engverify.reading.words import terms


@dataclass(frozen=True, slots=True)
class Dated:
    """One place that gives a document's edition."""

    reference: Reference
    at: Pin | None
    origin: str
    relied_on: bool = True
    use: Use | None = None

    def __str__(self) -> str:
        return f"{self.reference.name} ({self.reference.edition})"


@dataclass(frozen=True, slots=True)
class EditionCheck:
    expected: Dated
    agreeing: tuple[Dated, ...]
    wrong: tuple[Dated, ...]
    only_mentioned: tuple[Dated, ...]
    values_differ: bool
    """The evidence holds both editions, and the conclusion took a value that only the wrong one has."""


def check_editions(packet: Packet, uses: Sequence[Use], mentions: Sequence[Mention]) -> Iterator[EditionCheck]:
    asked = _dated(mentions_in(packet.question), "the question asks for")
    declared = [
        Dated(found, None, "the review declares")
        for text in packet.editions
        for found in _declared(text, uses, mentions)
    ]
    in_force = [
        dated
        for use in uses
        for dated in _dated(
            [m for m in mentions_in(use.item.passage) if source_words("in_force").search(m.clause.content)],
            f"{use.item.label} calls for",
        )
    ]
    concluded = _dated(mentions, "the conclusion")
    concluded += [
        Dated(reference, at, "the conclusion")
        for reference, at in loosely_claimed(packet.conclusion, uses)
        if not any(dated.at and dated.at.line == at.line and dated.reference.kind for dated in concluded)
    ]
    evidenced = [
        Dated(use.source, use.item.source.pin(), "the evidence is from", use.relied_on, use)
        for use in uses
        if use.item.source and use.source and use.source.name and use.source.edition and not _is_in(use, mentions)
    ]
    loosely = [
        Dated(reference, at, "the question asks for")
        for reference, at in loosely_called_for(packet.question, uses)
        if not any(dated.at == at and _same(dated, other) for dated in asked for other in evidenced)
    ]
    done: list[Dated] = []
    # The first of these groups to date a document decides its edition.
    for group in (declared, asked, loosely, in_force, evidenced):
        for expected in group:
            counts = expected.reference.edition and (expected.relied_on or group is evidenced)
            if not counts or any(_same(expected, other) for other in done):
                continue
            done.append(expected)
            accepted = [dated for dated in group if _same(dated, expected) and (dated.relied_on or group is evidenced)]
            items = [] if group is evidenced else [dated for dated in evidenced if _same(dated, expected)]
            claimed = [dated for dated in concluded if any(_same(dated, each) for each in (expected, *items))]
            remarks = [dated for dated in asked if _same(dated, expected) and not dated.relied_on]
            if claimed or items:
                yield _compare(accepted, [*claimed, *remarks], items)


def _declared(text: str, uses: Sequence[Use], mentions: Sequence[Mention]) -> list[Reference]:
    """A bare year is about the first standard in the evidence or the conclusion."""
    declared = read_source(text)
    if declared.name:
        return [declared]
    references = [*(use.source for use in uses if use.source), *(mention.reference for mention in mentions)]
    return [replace(found, edition=declared.edition) for found in references if found.kind is Kind.STANDARD][:1]


def _is_in(use: Use, mentions: Sequence[Mention]) -> bool:
    """A claim's evidence comes from the claim's own citation, so it confirms nothing about it."""
    return any(mention.at == use.item.at for mention in mentions)


def _dated(mentions: Sequence[Mention], origin: str) -> list[Dated]:
    return [
        Dated(
            m.reference,
            m.at,
            origin,
            not m.set_aside and not source_words("other_editions").search(without_others(m.clause.content)),
        )
        for m in mentions
        if m.reference.name and m.reference.edition
    ]


def _same(first: Dated, second: Dated) -> bool:
    one, other = first.reference, second.reference
    if one.kind and other.kind:
        return same_document(one.key, other.key)
    if one.kind or other.kind:
        designated, worded = (first, other) if one.kind else (second, one)
        source = designated.use.item.source if designated.use else None
        # "The agency power standard" names "Agency power standard APS-20".
        return source is not None and len(worded.key) > 1 and set(worded.key) <= set(terms(source.content))
    shorter, longer = sorted((set(one.key), set(other.key)), key=len)
    both_listed = first.use and second.use
    return shorter == longer or (not both_listed and bool(shorter) and shorter <= longer)


def _compare(accepted: list[Dated], claimed: list[Dated], items: list[Dated]) -> EditionCheck:
    def agrees(dated: Dated) -> bool:
        # The parts of a standard are dated separately.
        comparable = [
            other
            for other in accepted
            if other.reference.key == dated.reference.key or not (dated.reference.kind and other.reference.kind)
        ]
        return not comparable or any(
            not editions_differ(o.reference.edition, dated.reference.edition) for o in comparable
        )

    agreeing = [dated for dated in (*claimed, *items) if agrees(dated)]
    right_items = [dated.use for dated in agreeing if dated.use]
    wrong: list[Dated] = []
    mentioned: list[Dated] = []
    for dated in (dated for dated in (*claimed, *items) if not agrees(dated)):
        (wrong if _rests_on(dated, right_items) else mentioned).append(dated)
    values_differ = any(
        dated.use
        and dated.use.own_numbers_used
        and not right.own_numbers_used
        and _gives_other_values(right, dated.use)
        for dated in wrong
        for right in right_items
    )
    return EditionCheck(accepted[0], tuple(agreeing), tuple(wrong), tuple(mentioned), values_differ)


def _rests_on(dated: Dated, right_items: Sequence[Use]) -> bool:
    use = dated.use
    if use is None:
        return dated.relied_on
    only_remarks = use.relied_on_at and all(source_words("other_editions").search(c.content) for c in use.relied_on_at)
    if right_items:
        return use.relied_on and not (only_remarks and any(right.relied_on for right in right_items))
    return use.relied_on or not (use.context_only or use.set_aside_at)


def _gives_other_values(right: Use, wrong: Use) -> bool:
    if not right.source or not wrong.source:
        return False
    same_subject = right.source.clauses == wrong.source.clauses or speak_of_the_same(right, wrong)
    return same_subject and bool(numbers_in(right.item.passage) - numbers_in(wrong.item.passage))
