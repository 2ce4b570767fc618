"""Mandatory sentences of any form that leave no trace in the working, though the case has the data for them."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from engverify.derive.wording.figures import Figure, figures_in
from engverify.derive.wording.force import BINDING, force_of
from engverify.derive.wording.phrases import VALUE, Phrase, whole_sentence
from engverify.derive.wording.setting import Setting
from engverify.derive.wording.vocabulary import narration, synonyms
from engverify.reading.words import terms

# A figure may be used as a fraction, or with another prefix.
_SCALES = (1, 0.01, 1e-3, 1e3, 1e-6, 1e6)


def is_used(figure: Figure, setting: Setting) -> bool:
    return any(math.isclose(value, figure.value * scale) for value in setting.concluded_values for scale in _SCALES)


def is_skipped(rule: Phrase, setting: Setting) -> bool:
    """The conclusion has none of the rule's own words or figures, nor any figure that the case gives for them."""
    if not setting.shows_working or setting.fails or not _is_for_every_case(rule, setting):
        return False
    own = _own_stems(rule, setting)
    kindred = own | {other for stem in own for other in synonyms().get(stem, ())}
    data = list(_labelled(own, rule, setting))
    said = terms(" ".join(phrase.text.content for phrase in setting.phrases))
    sentence = [source.phrase for source in setting.evidence if source.phrase.sentence is rule.sentence]
    is_its_only_rule = sum(force_of(each) is not None for each in sentence) == 1
    figures = [figure for each in (sentence if is_its_only_rule else [rule]) for figure in figures_in(each)]
    return bool(data) and kindred.isdisjoint(said) and not any(is_used(f, setting) for f in (*data, *figures))


def uses_another_case(rule: Phrase, setting: Setting) -> bool:
    """As in "shall be based on wet rail", given "0.33 on dry rail and 0.25 on wet rail", with only 0.33 used."""
    basis = rule.has("obligations.bases")
    if not basis or rule.has_value or rule.negated or rule.condition or not setting.shows_working:
        return False
    if re.search(r",| and | or |^ (?:that|this) ", rule.prose[basis.end() :]):
        return False
    # The last word says what is meant, and those before it which one.
    words = terms(rule.text.content[basis.end() :])
    named = set(words[:-1] or words)
    for sentence in dict.fromkeys(source.phrase.sentence for source in setting.sources):
        cases = list(_cases_in(whole_sentence(sentence)))
        shared = set.intersection(*(words for words, _ in cases)) if cases else set()
        meant = [figure for words, figure in cases if named & words - shared]
        if len(meant) == 1 and not is_used(meant[0], setting):
            rivals = [figure for _, figure in cases if figure is not meant[0] and figure.unit == meant[0].unit]
            if any(figure.value in setting.concluded_values for figure in rivals):
                return True
    return False


def _cases_in(sentence: Phrase) -> Iterator[tuple[set[str], Figure]]:
    """Each part of a list that has one figure, with its words."""
    cuts = [0, *(joint.end() for joint in re.finditer(r"[,;] | and | or ", sentence.prose)), len(sentence.prose)]
    for start, end in pairwise(cuts):
        figures = [figure for figure in figures_in(sentence) if start <= figure.start < end]
        if len(figures) == 1:
            yield set(terms(sentence.text.content[start:end])), figures[0]


def comparisons_needed(rule: Phrase, setting: Setting) -> int:
    """How many limits its sentence sets, if there are several and the conclusion has few of this one's words."""
    sentence = [source.phrase for source in setting.evidence if source.phrase.sentence is rule.sentence]
    limits = [each for each in sentence if each.subject and (each.has("bounds.maximum") or each.has("bounds.minimum"))]
    if len(limits) < 2 or rule not in limits or rule.has_value or setting.fails or any(e.condition for e in sentence):
        return 0
    own = _own_stems(rule, setting)
    said = own.intersection(terms(" ".join(phrase.text.content for phrase in setting.phrases)))
    return len(limits) if len(said) < len(own) / 2 else 0


def _is_for_every_case(rule: Phrase, setting: Setting) -> bool:
    """It has no condition, and its subject is a thing or quantity of this case."""
    sentence = [source.phrase for source in setting.evidence if source.phrase.sentence is rule.sentence]
    if any(each.condition or VALUE in each.prose[: each.verb_at or 0] for each in sentence):
        return False
    if any(word.stem in narration("comparisons") for word in rule.subject):
        return False  # "Deeper trenches shall …" is the other branch of a range.
    if rule.negated and " be used " in rule.prose:
        return False  # It bounds a method, and demands nothing.
    facts = (source.phrase for source in setting.sources if source.item is None or not force_of(source.phrase))
    known = {word.stem for fact in facts for word in fact.words if not word.negated}
    denied = setting.question_stems - {w.stem for s in setting.question for w in s.phrase.words if not w.negated}
    subject = {word.stem for word in rule.subject if not word.light}
    return not subject & denied and len(subject & known) >= len(subject) / 2


def _own_stems(rule: Phrase, setting: Setting) -> set[str]:
    others = (s.phrase for s in setting.evidence if s.phrase is not rule and force_of(s.phrase) in BINDING)
    return {word.stem for word in rule.words if not word.light and not word.name}.difference(*(o.stems for o in others))


def _labelled(topic: set[str], rule: Phrase, setting: Setting) -> Iterator[Figure]:
    """The figures, outside the rule, that follow one of the topic's words."""
    for phrase in (source.phrase for source in setting.sources if source.phrase is not rule):
        start = 0
        for figure in figures_in(phrase):
            if topic.intersection(terms(phrase.text.content[start : figure.start])):
                yield figure
            start = figure.end
