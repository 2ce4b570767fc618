"""A figure or formula that is for one case, used where the evidence has another for this one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations, product

from engverify.derive.wording.figures import figures_in
from engverify.derive.wording.phrases import VALUE, Phrase, Word, whole_sentence
from engverify.derive.wording.preconditions.finding import heading_of, opening_scope
from engverify.derive.wording.preconditions.reliance import Reliance
from engverify.derive.wording.preconditions.spans import Stretch, cue
from engverify.derive.wording.preconditions.witnesses import Witnesses
from engverify.derive.wording.records import Fit, Premise
from engverify.derive.wording.setting import Setting
from engverify.model.packet import Evidence

_JOINT = re.compile(r",? (?:and|or|but) |[,;] ")
_CASE = re.compile(r" (?:for|in|on|at|by|under|during|when|where|if|with) ")


@dataclass(frozen=True, slots=True)
class _Branch:
    item: Evidence
    case: Stretch
    figures: frozenset[float]
    topic: frozenset[str]
    """The words, outside the case, that say what the figures are."""


def passed_over_alternatives(setting: Setting, reliance: Reliance, witnesses: Witnesses) -> Iterator[Premise]:
    items = [item for item in setting.packet.evidence if not item.context_only]
    for taken, other in permutations([branch for item in items for branch in _branches(item)], 2):
        if not _are_parallel(taken, other) or not (fact := _speaking_for(other, taken, witnesses)):
            continue
        passed_over = other.figures - taken.figures
        user = reliance.user_of(reliance.own(taken.figures - other.figures, [taken.case, *_sentences(taken.item)]))
        if user and passed_over and not reliance.mentions(passed_over):
            source = taken.case.phrase.text
            yield Premise(source, taken.case.written, taken.item.number, user.pin(), Fit.DENIED, fact.text)
    for item in items:
        yield from _reported_for_prescribed(item, setting, reliance)


def _sentences(item: Evidence) -> list[Stretch]:
    return [Stretch.of(whole_sentence(text)) for text in item.passage.sentences]


def _branches(item: Evidence) -> Iterator[_Branch]:
    """Each case that the item gives figures for: in its heading, at the start of a sentence or after a figure."""
    heading = heading_of(item)
    for sentence in _sentences(item):
        scope = opening_scope(sentence.phrase)
        rest = sentence.after(scope.end) if scope else sentence
        topic = frozenset(word.stem for word in rest.telling)
        for case in (scope, heading and Stretch.of(heading)):
            if case and not case.numbers:
                yield _Branch(item, case, frozenset(rest.numbers), topic)
        for piece in rest.split(_JOINT):
            last = piece.phrase.prose.rfind(VALUE, piece.start, piece.end)
            if last >= 0 and (opener := piece.after(last).find(_CASE)):
                yield _Branch(item, piece.after(opener.end()), frozenset(piece.numbers), frozenset())


def _are_parallel(one: _Branch, other: _Branch) -> bool:
    """They give the same thing for different cases."""
    if not one.topic and not other.topic:
        return one.case.phrase is other.case.phrase
    shared = one.topic & other.topic
    return one.case.phrase is not other.case.phrase and len(shared) > len(one.topic | other.topic) / 2


def _speaking_for(other: _Branch, taken: _Branch, witnesses: Witnesses) -> Phrase | None:
    """The clause of the question that names the other case, if none names the case that was taken."""
    own, rival = _apart(taken.case, other.case), _apart(other.case, taken.case)
    are_counts = all(branch.case.find(cue("words.counts")) for branch in (taken, other))  # The numbers decide those.
    if not own or not rival or are_counts or witnesses.saying(own[0]):
        return None
    own_share, rival_share = (sum(bool(witnesses.saying(w)) for w in words) / len(words) for words in (own, rival))
    return witnesses.saying(rival[0]) if rival_share >= max(own_share, 0.5) else None


def _apart(case: Stretch, other: Stretch) -> list[Word]:
    shared = {(word.stem, word.negated) for word in other.words}
    return [word for word in case.telling if (word.stem, word.negated) not in shared]


def _reported_for_prescribed(item: Evidence, setting: Setting, reliance: Reliance) -> Iterator[Premise]:
    """As in "tests have shown 0.7, but 0.5 shall be used", where the working has 0.7."""
    clauses = [source.phrase for source in setting.evidence if source.item is item]
    rules = [each for each in clauses if cue("cues.prescribing").search(each.prose)]
    reports = [each for each in clauses if rules and each not in rules and cue("cues.reporting").search(each.prose)]
    for reported, rule in product(reports, rules):
        for figure in figures_in(reported):
            prescribed = {each.value for each in figures_in(rule) if each.unit == figure.unit}
            user = reliance.user_of({figure.value})
            if user and prescribed and not reliance.mentions(prescribed):
                yield Premise(reported.text, "", item.number, user.pin(), Fit.DISPLACED, rule.text)
