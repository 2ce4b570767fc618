"""Comparisons that the conclusion makes in words: "which is below the 125 °C limit"."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from engverify.derive.work.deciding.roles import role
from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.facts.situation import HOLDS
from engverify.derive.work.records import Comparison, Gap, Place
from engverify.model.expressions import Number
from engverify.model.statements import Cue, Sentence
from engverify.reading.statements.cues import RELATIONS
from engverify.reading.statements.mentions import OPPOSITE

_RECENT = 8


def comparable(first: Entry, second: Entry) -> bool:
    if first is second:
        return False
    is_bare = [
        entry.number.unit is None and (entry.recipe is not None or entry.origin is not Origin.EVIDENCE)
        for entry in (first, second)
    ]
    inherits = any(
        bare
        and entry.recipe
        and any(source.number.unit == other.number.unit for source in entry.inputs)
        and getattr(entry.recipe.tree, "operator", "") in "+-"
        for bare, entry, other in zip(is_bare, (first, second), (second, first), strict=True)
    )
    counts = any(entry.number.unit and entry.number.unit.factors[0][0] == "#" for entry in (first, second)) and any(
        is_bare
    )
    return alike(first.number, second.number, first.units) or inherits or counts


def compared(place: Place, left: Entry, relation: str, right: Entry, *, certain: bool) -> Comparison:
    holds = HOLDS[relation](left.value_in(right), right.value())
    as_written = HOLDS[relation](left.value_in(right, as_written=True), right.number.value)
    return Comparison(place, left, relation, right, holds, as_written, certain, in_words=True)


def worded_comparisons(pool: Pool, sentence: Sentence) -> Iterator[Comparison]:
    here = [seen for seen in pool.appearances if seen.sentence is sentence]
    if not here and not pool.appearances:
        return
    for seen in here:
        if seen.mention.bound and seen.mention.bound != "≠" and not sentence.has("subordinator", seen.mention.lead):
            yield from _with_subject(pool, seen, here)
    for cue in sentence.cues:
        taken = any(
            seen.mention.bound and seen.mention.lead[0] - 1 <= cue.span[1] <= seen.mention.span[0] for seen in here
        )
        if cue.kind in RELATIONS and not taken:
            yield from _with_object(pool, sentence, cue, here)
    if sentence.has("positive") and not sentence.has("negation"):
        margins = [
            e
            for e in pool.results
            if e not in pool.operands and not any(e.measure.dim) and e.at.line <= sentence.pin().line
        ]
        zero = Entry(Number((0, 0), 0.0), Origin.WORKED_OUT, sentence.pin(), pool.units, name=frozenset({"requir"}))
        place = Place(sentence, sentence.clause_at(sentence.found("positive")[0].span[0]))
        yield from (compared(place, margin, ">", zero, certain=False) for margin in margins)


def unlike_comparisons(pool: Pool, sentence: Sentence) -> Iterator[Gap]:
    """ "1.33 kN, below the allowable 2.5 kN·m"."""
    here = [seen for seen in pool.appearances if seen.sentence is sentence]
    for left, right in pairwise(here):
        between = sentence.plain[left.mention.span[1] : right.mention.span[0]]
        is_direct = re.match(
            r",? (?:which )?(?:is )?(?:below|above|less than|more than|within|under|exceeds) the ", between
        )
        has_units = (
            left.entry.number.unit
            and right.entry.number.unit
            and all(any(seen.entry.measure.dim) for seen in (left, right))
        )
        is_lone = not any(comparable(seen.entry, right.entry) for seen in here)
        if (
            right.mention.bound
            and is_direct
            and has_units
            and is_lone
            and between[0] == ","
            and not comparable(left.entry, right.entry)
        ):
            yield Gap(
                Place(sentence, right.mention.clause),
                f"compares {left.entry} with a quantity of another kind",
                "Correct the units.",
            )


def _earlier(pool: Pool, sentence: Sentence) -> list[Appearance]:
    line = sentence.pin().line, sentence.text.pin().quote.find(sentence.text.content[:20])
    before = [
        seen
        for seen in pool.appearances
        if seen.sentence is not sentence
        and (seen.sentence.pin().line, seen.sentence.text.pin().quote.find(seen.sentence.text.content[:20])) < line
    ]
    return before[::-1]


def _with_subject(pool: Pool, seen: Appearance, here: list[Appearance]) -> Iterator[Comparison]:
    sentence, mention, right = seen.sentence, seen.mention, seen.entry
    clause = Place(sentence, mention.clause)
    states_bound = mention.bound in "≤≥" and not re.search(
        r"within|inside|cover|reach|≤|≥|not? (?:\w+ )?(?:exceed|above|below|over|under)",
        sentence.plain[slice(*mention.lead)] + sentence.plain[mention.span[0] - 2 : mention.span[0]],
    )
    before = [
        other
        for other in here
        if other.mention.span[1] <= mention.span[0]
        and (comparable(other.entry, right) or (other.entry is right and other.mention.clause == mention.clause))
    ]
    subjects = [other for other in before if not other.mention.bound or other.entry.recipe] or before
    if states_bound and not (
        subjects
        and subjects[-1].mention.clause == mention.clause
        and not sentence.has("obligation", (subjects[-1].mention.span[1], mention.lead[1] - 9))
    ):
        return
    if _is_amount_of_difference(sentence, mention.lead, before):
        subjects = [other for other in subjects if other is not before[-1]]
    if (sentence.has("duty", mention.clause) and not sentence.has("negation", mention.clause)) or (
        sentence.has("validity", mention.clause) and not subjects
    ):
        return
    if subjects:
        own = [other for other in subjects if other.mention.clause == mention.clause]
        yield compared(
            clause, (own or subjects)[-1].entry, mention.bound, right, certain=bool(own) or len(subjects) == 1
        )
        return
    lead = sentence.terms((mention.clause[0], mention.span[0]))
    earlier = [other.entry for other in _earlier(pool, sentence)]
    candidates = [
        e
        for e in dict.fromkeys([*earlier, *(e for e in pool.entries if e.origin is Origin.QUESTION)])
        if comparable(e, right) and not (e.mention and e.mention.in_words)
    ]
    is_pronoun = not lead - right.name or re.match(
        r"\W*(?:That|This|It|Which|These)\b", sentence.plain[mention.clause[0] :], re.I
    )
    if (
        lead
        and not re.match(r"\W*(?:That|This|It|Which|These)\b", sentence.plain[mention.clause[0] :], re.I)
        and is_pronoun
    ):
        candidates.sort(key=lambda entry: entry.origin is Origin.EVIDENCE)
    if not is_pronoun:
        candidates = [
            entry
            for entry in candidates
            if entry.name & (lead | right.name) or len(candidates) == 1 or abs(role(entry, pool)) < 3
        ]
        candidates.sort(
            key=lambda entry: (
                -len(entry.name & lead)
                - (entry in earlier) / 2
                + 2 * (entry.origin is Origin.EVIDENCE and right.origin is Origin.EVIDENCE)
            )
        )
    is_predicate = (
        is_pronoun
        or sentence.has("copula", mention.lead)
        or re.search(r"than|exceed|[<>≤≥]", sentence.plain[mention.lead[0] : mention.span[0]])
    )
    if candidates and is_predicate:
        yield compared(clause, candidates[0], mention.bound, right, certain=False)


def _is_amount_of_difference(sentence: Sentence, lead: tuple[int, int], before: list[Appearance]) -> bool:
    """The 1.6 kA of "1.6 kA above the 23.4 kA duty"."""
    cues = [cue for cue in sentence.cues if cue.kind in RELATIONS and lead[0] - 1 <= cue.span[1] <= lead[1]]
    return (
        bool(before and cues)
        and not sentence.plain[before[-1].mention.span[1] : cues[-1].span[0]].strip()
        and before[-1].entry.recipe is not None
        and not before[-1].mention.chain.relations
    )


def _with_object(pool: Pool, sentence: Sentence, cue: Cue, here: list[Appearance]) -> Iterator[Comparison]:
    """The comparator's object is a pronoun or a name: "is below it", "0.57 A below the saturation current"."""
    clause = sentence.clause_at(cue.span[0])
    before = [seen for seen in here if seen.mention.span[1] <= cue.span[0]]
    following = sentence.plain[cue.span[1] : clause[1]]
    is_last = not any(cue.span[1] <= seen.mention.span[0] < clause[1] for seen in here)
    if (
        not before
        or not is_last
        or (re.match(r"within|inside", sentence.plain[slice(*cue.span)]) and "range" in following)
        or sentence.has("modal", clause)
        or not re.match(r" (?:it|both|that|the|its|this|either|them)\b", following)
    ):
        return
    relation = (
        OPPOSITE[cue.kind]
        if sentence.has("negation", (max(clause[0], before[-1].mention.span[1]), cue.span[0]))
        else cue.kind
    )
    named, subject = sentence.terms((cue.span[1], clause[1])), before[-1].entry
    if not sentence.plain[before[-1].mention.span[1] : cue.span[0]].strip() and subject.recipe:
        pair = list(dict.fromkeys(subject.inputs))
        if len(pair) == 2 and comparable(*pair):
            pair.sort(
                key=lambda entry: (len(entry.name & named), abs(role(entry, pool)) * bool(named & {"limit", "rate"}))
            )
            if pair[1].name & named - pair[0].name:
                yield compared(Place(sentence, clause), pair[0], relation, pair[1], certain=False)
        return
    if before[-1].mention.clause != clause and not re.match(r"\W*which", sentence.plain[clause[0] :]):
        return
    others = [seen.entry for seen in (*before[-2::-1], *_earlier(pool, sentence)[:_RECENT])]
    objects = [
        entry
        for entry in dict.fromkeys(others)
        if comparable(entry, subject) and (not named or entry.name & named or abs(role(entry, pool)) >= 3)
    ]
    objects.sort(key=lambda entry: -len(entry.name & named))
    for entry in objects[: 2 if following.startswith(" both") else 1]:
        if math.isfinite(entry.value()):
            yield compared(Place(sentence, clause), subject, relation, entry, certain=False)
