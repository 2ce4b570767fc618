"""Checks and reviews that the evidence demands in words, and whether the conclusion answers for them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.derive.wording.conditions import affirmed
from engverify.derive.wording.force import Force, force_of
from engverify.derive.wording.phrases import Phrase, Word
from engverify.derive.wording.records import Obligation
from engverify.derive.wording.setting import Setting, Source
from engverify.derive.wording.vocabulary import concerns, narration, pattern, stems


def obligations_in_words(setting: Setting) -> Iterator[Obligation]:
    if not setting.phrases:
        return
    last = next((phrase for phrase in reversed(setting.phrases) if phrase.decisions), setting.phrases[-1])
    for source in setting.evidence:
        rule = source.phrase
        if source.item is None or source.item.context_only or rule.has_value or force_of(rule) is not Force.REQUIRED:
            continue
        act = _act(rule)
        if not act or not setting.question:
            continue
        scope, topic = _scope_and_topic(rule, act)
        if topic and _applies(rule, scope, topic, setting):
            addressed = _addressed_by(source, topic, setting)
            yield Obligation(rule.text, addressed.text if addressed else None, last.text.pin())


def _act(rule: Phrase) -> re.Match[str] | None:
    for name in ("obligations.checks", "obligations.reviews"):
        for match in pattern(name).finditer(rule.prose):
            follows_modal = re.search(
                r"\b(?:shall|must|to|requires?|is|are)(?: \w+){0,3} $", rule.prose[: match.start()]
            )
            is_adjective = re.search(r"\b(?:the|an?|its) $", rule.prose[: match.start()]) and match[0].endswith(
                ("ed", "n")
            )
            if follows_modal and not is_adjective and not rule.is_conditional_at(match.start()):
                return match
    return None


def _scope_and_topic(rule: Phrase, act: re.Match[str]) -> tuple[list[Word], list[Word]]:
    """The words that say when the rule applies, and those that say what it wants looked at."""
    acts = stems("obligations.checks") | stems("obligations.reviews")
    subject = [word for word in rule.subject if not word.light]
    rest = [word for word in rule.predicate if not word.light and word.stem not in acts]
    if rule.prose.startswith(" that", act.end()):
        rest = rest or [word for word in rule.words if word.start > act.end()]
    markers = stems("grammar.conditions") | stems("grammar.qualifiers")
    condition = [word for word in rule.condition if word.stem not in markers | narration("acts")]
    if rule.prose.startswith(" that", act.end()) and not condition:
        return [], rest
    if act.re is pattern("obligations.reviews"):
        return condition + subject, rest + [word for word in rule.words if word.start == act.start()]
    if rest and re.match(r" (?:for|against|that|to)\b", rule.prose[act.end() :]):
        return condition + subject, rest
    modifier = pattern("grammar.modifiers").search(rule.prose, 0, rule.verb_at or 0)
    cut = modifier.start() if modifier else len(rule.prose)
    head = [word for word in subject if word.start < cut]
    return condition + [word for word in subject if word not in head], head or rest


def _applies(rule: Phrase, scope: list[Word], topic: list[Word], setting: Setting) -> bool:
    asked = [source.phrase for source in setting.question]
    topics = {word.stem for word in topic}
    if topics & setting.excluded_stems or any(
        re.search(r"\bonly\b", phrase.prose)
        and re.search(r"question|asked|scope|check", phrase.prose)
        and not topics & phrase.stems
        for phrase in asked
    ):
        return False
    # The question may itself report the check as done, or the concern as prevented.
    if any(
        not phrase.asks and len(topics & phrase.stems) > len(topics) / 2 and not phrase.has_value for phrase in asked
    ):
        return False
    if not scope:
        return not rule.condition
    facts = [*asked, *(s.phrase for s in setting.evidence if force_of(s.phrase) is None)]
    if affirmed(scope, facts) is False:
        return bool(rule.has("grammar.exceptions"))
    said = {(word.stem, word.negated) for phrase in (*asked, *setting.phrases) for word in phrase.words}
    present = sum((word.stem, word.negated) in said for word in scope) > 0.75 * len(scope)
    if rule.prose.startswith("before"):
        # A step of the method, not a state of the subject: it is enough that the conclusion goes near it.
        present = any((word.stem, False) in said for word in rule.condition)
    return present and not rule.has("grammar.exceptions")


def _addressed_by(source: Source, topic: list[Word], setting: Setting) -> Phrase | None:
    asked = setting.question_stems
    wanted = {word.stem for word in topic}
    distinctive = wanted - asked or wanted
    related = {stem for concern in concerns() if concern.raised_by & wanted for stem in concern.examined_by} - asked
    alone = (
        sum(
            each.item is source.item and each.phrase.sentence is not source.phrase.sentence for each in setting.evidence
        )
        == 0
    )
    for sentence in setting.sentences:
        if any(phrase.negated and phrase.has("asides.limitations") for phrase in sentence):
            continue
        said = {stem for phrase in sentence for stem in phrase.stems}
        if len(distinctive & said) >= len(distinctive) / 2 or related & said:
            return sentence[0]
        if alone and any(source.item in setting.cited(phrase) for phrase in sentence):
            return sentence[0]
    return None
