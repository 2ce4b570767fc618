"""Comparisons that the conclusion makes in words: "which is below the 125 °C limit"."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from engverify.derive.work.deciding.comparing import comparable, compared, is_in_words
from engverify.derive.work.deciding.hints import stated_ranges
from engverify.derive.work.deciding.operations import last_operator
from engverify.derive.work.deciding.roles import DECLARED, NAMED, STATED, role
from engverify.derive.work.deciding.vocabulary import names, opens_with, pattern, phrases
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.facts.provision import Key
from engverify.derive.work.records import Comparison, Place
from engverify.model.expressions import Number, Span
from engverify.model.statements import Cue, Mention, Sentence, Terms
from engverify.reading.statements.cues import RELATIONS
from engverify.reading.statements.grammar import inside
from engverify.reading.statements.mentions import MIRRORED, OPPOSITE

RECENT = 8
"""How many quantities back "it" or "the limit" may refer."""
INCLUSIVE_COMPARATOR = len("at least ")


def worded_comparisons(pool: Pool, sentence: Sentence) -> Iterator[Comparison]:
    if not pool.appearances:
        return
    reader = _Reader(pool, sentence)
    bounded = [seen for seen in reader.here if seen.mention.bound]
    for seen in bounded:
        if seen.mention.bound != "≠" and not sentence.has("subordinator", seen.mention.lead):
            yield from reader.against_number(seen)
    for low, high in pairwise(reader.here):
        if low.mention is high.mention and low.mention.upper:
            yield from reader.against_range(low, high)
    for cue in sentence.cues:
        if cue.kind in RELATIONS and not any(_leads(cue, seen.mention) for seen in bounded):
            yield from [*reader.between_symbols(cue), *reader.against_earlier_range(cue)] or reader.against_name(cue)
    if sentence.has("positive") and not sentence.has("negation"):
        yield from reader.against_zero()


def _leads(cue: Cue, mention: Mention) -> bool:
    return mention.lead[0] - 1 <= cue.span[1] <= mention.span[0]


def _position(sentence: Sentence) -> tuple[int, int]:
    return sentence.pin().line, sentence.text.pin().quote.find(sentence.text.content[:20])


class _Reader:
    """Finds the two sides of each comparator in one sentence."""

    def __init__(self, pool: Pool, sentence: Sentence) -> None:
        self.pool = pool
        self.sentence = sentence
        self.here = [seen for seen in pool.appearances if seen.sentence is sentence]

    def _text(self, span: Span) -> str:
        return self.sentence.plain[slice(*span)]

    def _earlier(self) -> list[Entry]:
        """The quantities of earlier sentences, nearest first."""
        position = _position(self.sentence)
        return [seen.entry for seen in reversed(self.pool.appearances) if _position(seen.sentence) < position]

    def _spelled_out(self, limit: Appearance) -> Appearance:
        """In "below 80% of the rating, which is 12 VA" the limit is the 12 VA."""
        later = self.here[self.here.index(limit) + 1 :]
        worked = next((seen.entry for seen in later if limit.entry in seen.entry.inputs), None)
        is_share = worked and any(worked.measure.dim) and not any(limit.entry.measure.dim)
        return replace(limit, entry=worked) if worked and is_share else limit

    def against_number(self, limit: Appearance) -> Iterator[Comparison]:
        limit = self._spelled_out(limit)
        mention = limit.mention
        before = [seen for seen in self.here if _could_be_subject(seen, limit)]
        # In "inside the 3% of E2, and inside the 2.8% of E3" the first limit is no subject.
        is_second_limit = (
            phrases("also").search(self._text((before[-1].mention.span[1], mention.span[0]))) if before else None
        )
        subjects = [seen for seen in before if not seen.mention.bound or seen.entry.recipe]
        subjects = subjects or ([] if is_second_limit else before)
        if self._lays_down_bound(mention, subjects):
            return
        place, relation = Place(self.sentence, mention.clause), self._relation(limit)
        if before and self._is_amount_of_difference(before[-1], mention):
            parts = [part for part in before[-1].entry.inputs if part is not limit.entry]
            if len(parts) == 1 and len(before[-1].entry.inputs) == 2 and last_operator(before[-1].entry) == "-":
                yield compared(place, parts[0], relation, limit.entry, certain=parts[0].origin is Origin.RESULT)
                return
            subjects = [seen for seen in subjects if seen is not before[-1]]
        if self._states_rule(mention, has_subject=bool(subjects) or self._refers_back(mention)):
            return
        own = [seen for seen in subjects if seen.mention.clause == mention.clause]
        if subjects:
            certain = bool(own) or len(subjects) == 1
            yield compared(place, (own or subjects)[-1].entry, relation, limit.entry, certain=certain)
        elif subject := self._earlier_subject(limit):
            yield compared(place, subject, relation, limit.entry, certain=self._is_sole_referent(subject, limit))

    def _relation(self, limit: Appearance) -> str:
        """To be "within" a lower limit is to be above it."""
        is_floor = role(limit.entry, self.pool) <= -STATED
        if is_floor and phrases("containment").search(self._text(limit.mention.lead)) and limit.mention.bound in "≤>":
            return MIRRORED[limit.mention.bound]
        return limit.mention.bound

    def _lays_down_bound(self, mention: Mention, subjects: list[Appearance]) -> bool:
        """In "the gap is at least 5 mm" nothing is compared; in "6 mm is at least 5 mm" something is."""
        if mention.bound not in ("≤", "≥"):
            return False
        start = mention.span[0]
        if pattern("reports").search(self._text(mention.lead) + self._text((start - len("≤ "), start))):
            return False
        if not any(cue.kind in RELATIONS and _leads(cue, mention) for cue in self.sentence.cues):
            return True  # The bound trails it: "the 105 °C maximum".
        if self._refers_back(mention):
            return self.sentence.has("obligation", (mention.clause[0], start - INCLUSIVE_COMPARATOR))
        if not subjects or subjects[-1].mention.clause != mention.clause:
            return True
        return self.sentence.has("obligation", (subjects[-1].mention.span[1], start - INCLUSIVE_COMPARATOR))

    def _refers_back(self, mention: Mention) -> bool:
        """Its clause is about a quantity that came before: "which is not less than 5"."""
        lead = self.sentence.words_in((mention.clause[0], mention.span[0]))
        links = [cue.span for cue in self.sentence.cues if cue.kind in (*RELATIONS, "copula")]
        is_bare = all(inside(word.span[0], links) for word in lead)
        return is_bare and opens_with("pronouns", self.sentence.plain[mention.clause[0] :])

    def _is_sole_referent(self, subject: Entry, limit: Appearance) -> bool:
        """A bare "that" straight after the only result of its kind can mean nothing else."""
        like = {entry for entry in self._earlier() if comparable(entry, limit.entry)}
        is_last = self._earlier()[:1] == [subject] and subject.origin is Origin.RESULT
        return self._refers_back(limit.mention) and is_last and like == {subject} and limit is self.here[0]

    def against_range(self, low: Appearance, high: Appearance) -> Iterator[Comparison]:
        mention, sentence = low.mention, self.sentence
        is_reported = phrases("spans").search(self._text(mention.lead)) and not sentence.has("negation", mention.clause)
        is_rule = sentence.has("duty", mention.clause) or sentence.has("subordinator", mention.lead)
        before = [seen.entry for seen in self.here if _could_be_subject(seen, low)]
        if not is_reported or is_rule or (Origin.RESULT in (low.entry.origin, high.entry.origin) and not before):
            return
        if subject := before[-1] if before else self._earlier_subject(low):
            place, certain = Place(sentence, mention.clause), len(before) == 1 or self._is_sole_referent(subject, low)
            yield compared(place, subject, "≥", low.entry, certain=certain)
            yield compared(place, subject, "≤", high.entry, certain=certain)

    def _states_rule(self, mention: Mention, *, has_subject: bool) -> bool:
        sentence, clause = self.sentence, mention.clause
        is_duty = sentence.has("duty", clause) and not sentence.has("negation", clause)
        return is_duty or (sentence.has("validity", clause) and not has_subject)

    def _is_amount_of_difference(self, seen: Appearance, limit: Mention) -> bool:
        """The 1.6 kA of "1.6 kA above the 23.4 kA duty"."""
        cues = [cue for cue in self.sentence.cues if cue.kind in RELATIONS and _leads(cue, limit)]
        return bool(cues) and self._is_result_just_before(seen, cues[-1]) and not seen.mention.chain.relations

    def _is_result_just_before(self, seen: Appearance, cue: Cue) -> bool:
        return seen.entry.recipe is not None and not self._text((seen.mention.span[1], cue.span[0])).strip()

    def _earlier_subject(self, limit: Appearance) -> Entry | None:
        """What "that", or a name, stands for in "that is below 80 °C"."""
        mention, earlier = limit.mention, self._earlier()
        given = [entry for entry in self.pool.entries if entry.origin is Origin.QUESTION]
        candidates = [e for e in dict.fromkeys(earlier + given) if comparable(e, limit.entry) and not is_in_words(e)]
        lead = self.sentence.terms((mention.clause[0], mention.span[0]))
        if (named := self._symbol_before(mention)) and comparable(named, limit.entry):
            return named
        if tested := self._subject_of_condition(limit):
            return tested
        if not lead or opens_with("pronouns", self.sentence.plain[mention.clause[0] :]):
            # In "That meets the 112. It also clears the 128" the subject stays what it was.
            spoken_of = (entry for entry in candidates if entry in earlier or not earlier)
            return min(spoken_of, key=lambda entry: self._is_another_limit(entry, limit.entry), default=None)
        if lead <= limit.entry.name:
            return min(candidates, key=lambda entry: entry.origin is Origin.EVIDENCE, default=None)
        is_predicate = self.sentence.has("copula", mention.lead) or pattern("comparative").search(
            self._text(mention.lead)
        )
        return self._best_named(candidates, lead, limit.entry, earlier) if is_predicate else None

    def _is_another_limit(self, entry: Entry, limit: Entry) -> bool:
        is_quoted = limit.origin is Origin.EVIDENCE or bool(entry.mention and entry.mention.bound)
        return entry.origin is Origin.EVIDENCE and is_quoted

    def _subject_of_condition(self, limit: Appearance) -> Entry | None:
        """It repeats a condition in the source's own words: "more than 12 in of concrete"."""
        sources = (self.pool.provision_of.get(entry) for entry in (limit.entry, *limit.twins))
        alike = (p for p in sources if p and p.is_key and p.bound and p.mention.name & limit.mention.name)
        tests = (self.pool.situation.test(Key(each.mention, each.sentence)) for each in alike)
        given = (test.subject for test in tests if test and test.subject.origin is Origin.QUESTION)
        return next((subject for subject in given if subject.name & limit.mention.name), None)

    def _symbol_before(self, mention: Mention) -> Entry | None:
        """The d of "d is less than 10 in"."""
        cues = (cue for cue in self.sentence.cues if cue.kind in RELATIONS and _leads(cue, mention))
        found = (pattern("symbol_before").search(self._text((mention.clause[0], cue.span[0]))) for cue in cues)
        return next((self.pool.named(symbol[1]) for symbol in found if symbol), None)

    def _best_named(self, candidates: list[Entry], lead: Terms, limit: Entry, earlier: list[Entry]) -> Entry | None:
        def is_plausible(entry: Entry) -> bool:
            is_named = bool(entry.name & (lead | limit.name))
            may_be_meant = len(candidates) == 1 or abs(role(entry, self.pool)) < DECLARED
            return is_named or (may_be_meant and limit.origin is not Origin.UNTRACED)

        def merit(entry: Entry) -> float:
            """Two values from the evidence are seldom compared with each other."""
            both_quoted = entry.origin is limit.origin is Origin.EVIDENCE
            return len(entry.name & lead) + (entry in earlier) / 2 - 2 * both_quoted

        return max(filter(is_plausible, candidates), key=merit, default=None)

    def between_symbols(self, cue: Cue) -> Iterator[Comparison]:
        """As in "y is not less than x"."""
        clause = self.sentence.clause_at(cue.span[0])
        before = pattern("symbol_before").search(self._text((clause[0], cue.span[0])))
        after = pattern("symbol_after").match(self._text((cue.span[1], clause[1])))
        left, right = (self.pool.named(found[1]) if found else None for found in (before, after))
        if left and right and comparable(left, right):
            relation = OPPOSITE[cue.kind] if self.sentence.has("negation", (clause[0], cue.span[0])) else cue.kind
            yield compared(Place(self.sentence, clause), left, relation, right, certain=not self.pool.is_case)

    def against_earlier_range(self, cue: Cue) -> Iterator[Comparison]:
        """ "The burden is inside that range", after "it holds from 0.25 × 15 = 3.75 VA to 15 VA"."""
        sentence, clause = self.sentence, self.sentence.clause_at(cue.span[0])
        ends = (
            stated_ranges(self.pool)[-1:] if pattern("that_range").match(self._text((cue.span[1], clause[1]))) else []
        )
        before = [seen.entry for seen in reversed(self.here) if seen.mention.span[1] <= cue.span[0]]
        for low, high in ends:
            like = (each for each in before + self._earlier() if comparable(each, low) and each is not high)
            subject = next((each for each in like if each not in self.pool.operands and not each.is_fact), None)
            if subject is None or sentence.has("negation", (clause[0], cue.span[0])):
                return
            is_inside = phrases("containment").match(self._text(cue.span))
            sides = [("≥", low), ("≤", high)] if is_inside else [(cue.kind, low if cue.kind in "≤<" else high)]
            yield from (compared(Place(sentence, clause), subject, *side, certain=False) for side in sides)

    def _subject_in_words(self, cue: Cue, clause: Span) -> Iterator[Comparison]:
        """ "The load is under both figures" has no number, and is of the one result."""
        finals = [each for each in self._earlier() if each.origin is Origin.RESULT and each not in self.pool.operands]
        span = cue.span[1], clause[1]
        if len(set(finals)) != 1 or self.sentence.has("negation", clause) or not opens_with("both", self._text(span)):
            return
        limits = [each for each in self._earlier() if each.is_fact and comparable(each, finals[0])][:2]
        found = [compared(Place(self.sentence, clause), finals[0], cue.kind, limit, certain=False) for limit in limits]
        yield from found if len(found) == 2 else ()

    def against_name(self, cue: Cue) -> Iterator[Comparison]:
        """The comparator's object is a pronoun or a name: "is below it", "0.57 A below the saturation current"."""
        sentence, clause = self.sentence, self.sentence.clause_at(cue.span[0])
        before = [seen for seen in self.here if seen.mention.span[1] <= cue.span[0]]
        if not self._has_named_object(cue, clause):
            return
        if not before:
            yield from self._subject_in_words(cue, clause)
            return
        subject, object_span = before[-1], (cue.span[1], clause[1])
        is_negated = sentence.has("negation", (max(clause[0], subject.mention.span[1]), cue.span[0]))
        relation = OPPOSITE[cue.kind] if is_negated else cue.kind
        if self._is_result_just_before(subject, cue):
            pairs = self._sides_of_difference(subject.entry, sentence.terms(object_span))
        elif subject.mention.clause == clause or opens_with("relatives", sentence.plain[clause[0] :]):
            pairs = [(subject.entry, entry) for entry in self._objects(before, object_span)]
        else:
            return
        for left, right in pairs:
            yield compared(Place(sentence, clause), left, relation, right, certain=False)

    def _has_named_object(self, cue: Cue, clause: Span) -> bool:
        following = self._text((cue.span[1], clause[1]))
        has_number = any(cue.span[1] <= seen.mention.span[0] < clause[1] for seen in self.here)
        is_range = phrases("containment").match(self._text(cue.span)) and phrases("ranges").search(following)
        if has_number or is_range or self.sentence.has("modal", clause):
            return False
        return following.startswith(" ") and bool(phrases("objects").match(following, 1))

    def _sides_of_difference(self, difference: Entry, named: Terms) -> list[tuple[Entry, Entry]]:
        parts = list(dict.fromkeys(difference.inputs))
        if len(parts) != 2 or not comparable(*parts):
            return []
        is_limit = bool(named & names("limit_or_rating"))
        left, right = sorted(parts, key=lambda part: (len(part.name & named), abs(role(part, self.pool)) * is_limit))
        return [(left, right)] if right.name & named - left.name else []

    def _objects(self, before: list[Appearance], span: Span) -> list[Entry]:
        named, subject = self.sentence.terms(span), before[-1].entry
        recent = [seen.entry for seen in reversed(before[:-1])] + self._earlier()[:RECENT]
        objects = [
            entry
            for entry in dict.fromkeys(recent)
            if comparable(entry, subject)
            and (not named or entry.name & named or abs(role(entry, self.pool)) >= DECLARED)
        ]
        objects.sort(key=lambda entry: -len(entry.name & named))
        ceilings = [entry for entry in recent if comparable(entry, subject) and role(entry, self.pool) >= NAMED]
        if named == names("limit") and objects and objects[0] in ceilings:
            # Of several, "the limit" is the strictest.
            return [min(ceilings, key=lambda entry: entry.value_in(subject))]
        count = 2 if opens_with("both", self._text(span)) else 1
        return [entry for entry in objects[:count] if math.isfinite(entry.value())]

    def against_zero(self) -> Iterator[Comparison]:
        """Each margin so far, for "the margins are positive"."""
        sentence, pool = self.sentence, self.pool
        zero = Entry(Number((0, 0), 0.0), Origin.WORKED_OUT, sentence.pin(), pool.units, name=names("required"))
        place = Place(sentence, sentence.clause_at(sentence.found("positive")[0].span[0]))
        for result in pool.results:
            is_meant = not any(result.measure.dim) or result.name & sentence.terms(place.span)
            if result not in pool.operands and is_meant and result.at.line <= sentence.pin().line:
                yield compared(place, result, ">", zero, certain=False)


def _could_be_subject(seen: Appearance, limit: Appearance) -> bool:
    """An equal value is the same entry: "25 mm is at least the 25 mm required"."""
    is_equal = seen.entry is limit.entry and seen.mention.clause == limit.mention.clause
    return seen.mention.span[1] <= limit.mention.span[0] and (is_equal or comparable(seen.entry, limit.entry))
