"""Provisions that the evidence confines, in words, to cases of which the question's is not one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.derive.wording.phrases import Phrase
from engverify.derive.wording.records import Breach
from engverify.derive.wording.setting import Setting, Source
from engverify.derive.wording.standing import sets_aside
from engverify.derive.wording.vocabulary import opposites, pattern


def breached_restrictions(setting: Setting) -> Iterator[Breach]:
    if not setting.computes:
        return
    facts = [source.phrase for source in setting.question if not source.phrase.asks]
    for provision in setting.provisions:
        whole, source = " ".join(each.phrase.prose for each in provision), provision[0]
        if source.item is None or source.item.context_only or _is_acknowledged(source, setting):
            continue
        fact = None
        if excluding := pattern("scope.excluding").search(whole):
            fact = _excluded_case(provision, excluding[0], facts, setting)
        elif pattern("scope.confining").search(whole) and (used := _relied_on(source, setting)):
            fact = _other_state(whole, source, facts, setting) if used.has_value else None
        if fact:
            at = _relied_on(source, setting) or setting.phrases[-1]
            yield Breach(source.phrase.sentence, fact.text, at.text.pin())


def _is_acknowledged(source: Source, setting: Setting) -> bool:
    citing = [sentence for sentence in setting.sentences if source.item in setting.cited_nearby(sentence[0])]
    return any(sets_aside(phrase) or phrase.negated for sentence in citing for phrase in sentence)


def _relied_on(source: Source, setting: Setting) -> Phrase | None:
    return next((phrase for phrase in setting.phrases if source.item in setting.cited(phrase)), None)


def _excluded_case(provision: tuple[Source, ...], cue: str, facts: list[Phrase], setting: Setting) -> Phrase | None:
    """As in "does not cover self-compacting concrete", where the question has that and the conclusion does not."""
    rule = next((each.phrase for each in provision if cue in each.phrase.prose), None)
    if rule is None or rule.has_value or rule.condition or re.search(r"\b(?:or|and)\b", rule.prose):
        return None
    case = {word.stem for word in rule.words if word.start >= rule.prose.index(cue) + len(cue) and not word.light}
    if not case or any(case <= phrase.stems for phrase in setting.phrases) or _relied_on(provision[0], setting):
        return None
    return next((fact for fact in facts if case <= {word.stem for word in fact.words if not word.negated}), None)


def _other_state(rule: str, source: Source, facts: list[Phrase], setting: Setting) -> Phrase | None:
    """As in "for laminar flow only", where "the flow is turbulent" and the item says nothing of that."""
    passage = " ".join(each.phrase.prose for each in setting.evidence if each.item is source.item)
    for states in opposites():
        allowed = [match for state in states if (match := state.search(rule))]
        stated = [(fact, match) for fact in facts for state in states if (match := state.search(fact.prose))]
        if len(allowed) != 1 or len({match.re for _, match in stated}) != 1:
            continue
        fact, match = stated[0]
        qualified = re.match(r" ([a-z]{3,})", rule[allowed[0].end() :])
        same_thing = qualified and qualified[1].rstrip("s") in fact.prose
        if same_thing and not match.re.search(passage) and not fact.is_negated_at(match.start()):
            return fact
    return None
