"""Compares a clause with the source that says most nearly the same: its terms, polarity, modality and order."""

from __future__ import annotations

import re
from dataclasses import dataclass

from engverify.derive.wording.conditions import condition_holds, demanded, reaches_this_case
from engverify.derive.wording.figures import figures_in
from engverify.derive.wording.force import BINDING, Force, departs, force_of, is_attributed
from engverify.derive.wording.phrases import Phrase, Word, whole_sentence
from engverify.derive.wording.records import Kind
from engverify.derive.wording.setting import Setting, Source
from engverify.derive.wording.vocabulary import force_stems, opposites, orders, stems

_LIGHT_WEIGHT = 0.25
_RESTATES = 0.62
_CONTRADICTS = 0.75
_NEARLY_AS_GOOD = 0.12


@dataclass(frozen=True, slots=True)
class Match:
    source: Source
    coverage: float
    kind: Kind
    why: str = ""
    binds: bool = False
    """The source is a rule whose condition is known to hold for this very clause."""


def best_match(claim: Phrase, setting: Setting) -> Match | None:
    cited = setting.cited(claim)
    matches = []
    for source in setting.sources:
        coverage = _coverage(claim, source)
        if coverage < _RESTATES or _names_other_numbers(claim, source.phrase):
            continue
        if match := _compare(claim, source, coverage, setting):
            matches.append(match)

    def rank(match: Match) -> float:
        verbatim = match.source.phrase.prose == claim.prose
        # What the question states of this case outranks what the evidence says in general.
        of_this_case = match.kind is Kind.FALSE_PREMISE and match.coverage >= _CONTRADICTS
        return match.coverage + 0.1 * (match.source.item in cited) + 0.2 * of_this_case + 0.3 * match.binds + verbatim

    agreeing = max(
        (match for match in matches if match.kind in (Kind.RESTATEMENT, Kind.WORKING)), key=rank, default=None
    )
    opposing = [m for m in matches if m.kind not in (Kind.RESTATEMENT, Kind.WORKING)]
    opposed = max(opposing, key=rank, default=None)
    if opposed and (agreeing is None or rank(opposed) > rank(agreeing) + _NEARLY_AS_GOOD):
        if opposed.coverage >= _CONTRADICTS or opposed.kind is Kind.WIDENED:
            return opposed
        return Match(
            opposed.source, opposed.coverage, Kind.UNDECIDED, "The nearest source line seems to say otherwise."
        )
    return agreeing


def _names_other_numbers(claim: Phrase, stated: Phrase) -> bool:
    claimed, given = ({figure.value for figure in figures_in(phrase)} for phrase in (claim, stated))
    return bool(claimed and given) and claimed.isdisjoint(given)


def _weight(word: Word) -> float:
    return _LIGHT_WEIGHT if word.light else 1.0


def _topic(claim: Phrase) -> list[Word]:
    """The claim's words, less those that only say who demands it and how strongly."""
    reporting = force_stems() | stems("grammar.authorities") if force_of(claim) else stems("grammar.authorities")
    return [word for word in claim.words if word.stem not in reporting]


def _coverage(claim: Phrase, source: Source) -> float:
    words = _topic(claim)
    shared = [word for word in words if word.stem in source.phrase.stems]
    if source.phrase.asks:
        return 0.0
    if all(word.light for word in shared):
        return 1.0 if len(shared) == len(words) > 1 else 0.0
    subject = {word.stem for word in claim.subject if not word.light}
    predicate = {word.stem for word in words if not word.light} - subject
    refers_back = source.phrase.prose.startswith(("it ", "they ", "this ", "these ", "which ", "and "))
    named = bool(subject & source.phrase.stems) or (refers_back and subject <= source.passage_stems)
    light_predicate = {word.stem for word in claim.predicate} & source.phrase.stems
    if (
        predicate
        and not predicate & source.phrase.stems
        and not (len(light_predicate) > 1 and predicate <= source.sentence_stems)
        and not _opposite_states(claim, source.phrase)
    ):
        return 0.0
    if not predicate and sum(word.stem in source.phrase.stems for word in words if word.stem not in subject) == 0:
        return 0.0

    def credit(word: Word) -> float:
        if word.stem in source.phrase.stems or _is_opposed(word, claim, source.phrase):
            return 1.0
        if word.stem in subject and (named or word.stem in source.sentence_stems):
            return 0.8
        return 0.6 if word.stem in source.sentence_stems else 0.5 * (word.stem in subject & source.passage_stems)

    return sum(_weight(word) * credit(word) for word in words) / sum(map(_weight, words))


def _opposite_states(claim: Phrase, source: Phrase) -> tuple[int, int] | None:
    """The span of a state in the claim whose opposite, alone, is in the source."""
    for states in opposites():
        claimed = [match for state in states if (match := state.search(claim.prose))]
        if len(claimed) == 1:
            stated = [state for state in states if state.search(source.prose)]
            if len(stated) == 1 and stated[0] is not claimed[0].re:
                return claimed[0].span()
    return None


def _is_opposed(word: Word, claim: Phrase, source: Phrase) -> bool:
    span = _opposite_states(claim, source)
    return bool(span and span[0] <= word.start < span[1])


def _compare(claim: Phrase, source: Source, coverage: float, setting: Setting) -> Match | None:
    stated = source.phrase
    is_rule_beside_fact = force_of(claim) in BINDING and source.item is None and not force_of(stated)
    if not is_rule_beside_fact and _is_swapped(claim, stated):
        return Match(source, coverage, Kind.SWAPPED, "The source gives the opposite order.")
    claimed_force, stated_force = force_of(claim), force_of(stated)
    if claimed_force and stated_force:
        return _compare_rules(claim, source, coverage, setting)
    shared = [word for word in stated.words if word.stem in {each.stem for each in claim.predicate} and not word.light]
    if shared and all(word.conditional for word in shared):
        return None  # "Where X, ..." does not say that X is so.
    if stated_force in BINDING or stated_force in (Force.ADVISED, Force.DISCOURAGED):
        return None  # That a thing is demanded does not make it so.
    if claimed_force not in (None, Force.PERMITTED):
        return None  # Nor does a fact say what is demanded.
    if stated.negated and not claim.negated and re.search(r"\b(?:outside|clear of|free of|away from)\b", claim.prose):
        return Match(source, coverage, Kind.RESTATEMENT)  # To be outside a zone is not to be in it.
    if _same_polarity(claim, stated) != (_opposite_states(claim, stated) is None):
        if source.item and stated.has("working.comparing") and stated.has_value and not claim.has_value:
            return None  # The source says so only beyond some figure.
        if stated.condition or (claimed_force is None) != (stated_force is None) or not _same_subject(claim, source):
            return None
        if not _denial_is_shared(claim, stated) or (_denies_anything(claim) and _denies_anything(stated)):
            return None
        is_asked = any(s.phrase.asks and claim.heavy <= s.phrase.stems for s in setting.question)
        if source.item and _denies_anything(claim) and _is_in_a_rule(source):
            return None  # A rule that names a thing does not say that this case has one.
        if (setting.computes or claim.decisions) and is_asked and not _opposite_states(claim, stated):
            return None  # It answers what is asked.
        kind = Kind.FALSE_PREMISE if source.item is None else Kind.NEGATED
        return Match(source, coverage, kind, f"The {'evidence' if source.item else 'question'} says the opposite.")
    if stated_force is Force.PERMITTED and claim.has("scope.predictions") and not stated.has("scope.predictions"):
        return Match(source, coverage, Kind.CHANGED_MODALITY, "The source says only that it may be so.")
    return Match(source, coverage, Kind.RESTATEMENT)


def _compare_rules(claim: Phrase, source: Source, coverage: float, setting: Setting) -> Match | None:
    rule = source.phrase
    claimed, stated = force_of(claim), force_of(rule)
    assert claimed and stated
    waived_by = [word for word in rule.condition if not word.light]
    if (
        (claimed, stated) == (Force.REQUIRED, Force.FORBIDDEN)
        and rule.has("grammar.exceptions")
        and waived_by
        and not _mostly_missing(waived_by, claim.stems)
        and not claim.negated
    ):
        return Match(source, coverage, Kind.RESTATEMENT)  # "Forbidden unless X" makes X required.
    if (claimed, stated) == (Force.PERMITTED, Force.FORBIDDEN) and rule.has_value and rule.has("working.comparing"):
        return None  # "Shall not exceed 15 L/s" forbids only what the numbers show to be over.
    holds = condition_holds(rule, claim, setting) if rule.condition else None
    waives = (claimed, stated) in ((Force.OPTIONAL, Force.REQUIRED), (Force.FORBIDDEN, Force.PERMITTED))
    spoken_of = claim.stems | setting.question_stems
    narrower = _mostly_missing([word for word in rule.subject if not word.light], spoken_of)
    if waives and (rule.condition or (rule.has_value and not claim.has_value) or narrower) and not holds:
        return Match(source, coverage, Kind.RESTATEMENT if holds is False else Kind.WORKING)
    if waives and not _is_general(claim, rule):
        reaches = reaches_this_case(rule, setting, apart_from=demanded(rule, claim.heavy))
        if reaches is False or (reaches is None and setting.computes):
            return Match(source, coverage, Kind.WORKING if reaches is None else Kind.RESTATEMENT)
    if holds is False:
        if claimed is stated and not claim.condition:
            return Match(
                source, min(coverage, _CONTRADICTS), Kind.WIDENED, "The rule's own condition does not hold here."
            )
        return None
    if not departs(claimed, stated, attributed=is_attributed(claim)):
        if rule.condition and not claim.condition and re.match(r"(?:all|every|any)\b", claim.prose):
            return Match(source, coverage, Kind.WIDENED, "The source's condition is dropped.")
        if claimed is stated is Force.PERMITTED and rule.condition and holds is None and not setting.computes:
            return Match(source, coverage, Kind.WIDENED, "The source allows it only on a condition, which is dropped.")
        return Match(source, coverage, Kind.RESTATEMENT, binds=bool(holds))
    is_a_prerequisite = re.search(
        r"\b(?:until|unless|without)\b", f"{claim.prose} {rule.prose * ('before' in claim.prose)}"
    )
    if {claimed, stated} == set(BINDING) and is_a_prerequisite:
        return Match(source, coverage, Kind.RESTATEMENT)  # What may not be done until X makes X required.
    if {claimed, stated} == set(BINDING) and any(word.stem not in source.sentence_stems for word in _topic(claim)):
        return None  # "Must be blocked" may well mean "must not be sent".
    if (
        {claimed, stated} == set(BINDING)
        and _weighty(claim.predicate)
        and _weighty(claim.predicate) <= _weighty(rule.subject) - _weighty(rule.predicate)
    ):
        return None  # "Mated connectors shall match" does not require them to be mated.
    why = f"The source has it as {stated}; the conclusion reports it as {claimed}."
    return Match(source, coverage, Kind.CHANGED_MODALITY, why, binds=bool(holds))


def _weighty(words: tuple[Word, ...]) -> set[str]:
    return {word.stem for word in words if not word.light} - force_stems()


def _is_in_a_rule(source: Source) -> bool:
    whole = whole_sentence(source.phrase.sentence)
    return bool(force_of(whole) or re.search(r"\bonly (?:for|where|if|when|in)\b|^(?:for|where|if) ", whole.prose))


def _is_general(claim: Phrase, rule: Phrase) -> bool:
    """The claim names the cases that the rule is for, so it speaks of the rule and not of this case."""
    scope = {word.stem for word in (*rule.subject, *rule.condition) if not word.light}
    of_this_case = bool(re.search(r"^(?:so|the) |\bno ", claim.prose)) and not is_attributed(claim)
    return len(scope & claim.stems) > len(scope) / 2 and not of_this_case


def _denies_anything(phrase: Phrase) -> bool:
    return any(word.negated and not word.conditional for word in phrase.words)


def _denial_is_shared(claim: Phrase, stated: Phrase) -> bool:
    """What one of them denies, the other speaks of: "no effect on the stress" does not deny a stress."""
    for one, other in ((claim, stated), (stated, claim)):
        denied = [word for word in one.words if word.negated and not word.conditional]
        if denied and one.negated != other.negated:
            return denied[0].stem in other.stems or (
                len(denied) > 1 and not denied[0].light and denied[1].stem in other.stems
            )
    return True


def _mostly_missing(words: list[Word], said: frozenset[str]) -> bool:
    return sum(word.stem not in said for word in words) > 0.4 * len(words)


def _same_subject(claim: Phrase, source: Source) -> bool:
    """No word of the claim's subject sets it apart from what the source speaks of."""
    subject = [word for word in claim.subject if not word.light]
    names = {word.stem for word in subject if word.name}
    if names & source.sentence_stems:
        return True
    return all(word.stem in source.passage_stems for word in subject) and not names


def _same_polarity(claim: Phrase, stated: Phrase) -> bool:
    shared = {word.stem for word in claim.words if not word.conditional} & {
        word.stem for word in stated.words if not word.conditional
    }
    weighty = {word.stem for word in claim.words if not word.light} & shared
    predicate = {word.stem for word in claim.predicate} & weighty
    shared = predicate or shared

    def denies(phrase: Phrase) -> bool:
        return any(all(word.negated for word in phrase.words if word.stem == stem) for stem in shared)

    return denies(claim) == denies(stated)


def _is_swapped(claim: Phrase, stated: Phrase) -> bool:
    for directions in orders():
        first, second = _ordered(claim, directions), _ordered(stated, directions)
        if first and second:
            kept = len(first[0] & second[0]) + len(first[1] & second[1])
            crossed = min(len(first[0] & second[1]), len(first[1] & second[0]))
            if crossed and 2 * crossed > kept:
                return claim.negated == stated.negated
    return False


def _ordered(phrase: Phrase, directions: tuple[re.Pattern[str], re.Pattern[str]]) -> tuple[set[str], set[str]] | None:
    """The terms on the leading side of an order, then those on the trailing side."""
    for forward, direction in zip((True, False), directions, strict=True):
        if match := direction.search(phrase.prose):
            # "Before X, do Y" puts its second term first.
            split = phrase.prose.find(",") if match.start() == 0 else match.start()
            left = {word.stem for word in phrase.words if word.start < split}
            right = {word.stem for word in phrase.words if word.start >= split}
            left, right = left - right, right - left
            return (left, right) if forward == (match.start() > 0) else (right, left)
    return None
