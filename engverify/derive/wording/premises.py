"""Premises that put the subject in another state or class than the question does."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.derive.wording.phrases import Phrase, designator
from engverify.derive.wording.records import Kind
from engverify.derive.wording.setting import Ruling, Setting, Source
from engverify.derive.wording.vocabulary import entries, opposites, pattern

_COMPOUND = re.compile(r"\b([a-z]{3,})-([a-z]{4,})\b")
_States = tuple[re.Pattern[str], ...]


def false_premise(claim: Phrase, setting: Setting) -> Ruling | None:
    sentence = setting.sentence_of(claim)
    if not setting.question or any(each.has("grammar.hypotheticals") or each.negated for each in sentence):
        return None
    for states in (*opposites(), *_classes(claim, setting), *_variants(claim, setting)):
        claimed = [match for state in states if (match := state.search(claim.text.content))]
        if len(claimed) != 1 or claim.is_conditional_at(claimed[0].start()):
            continue
        given = [
            (source, match)
            for source in setting.question
            for s in states
            if (match := s.search(source.phrase.text.content))
        ]
        if not given or len({match.re for _, match in given}) > 1 or given[0][1].re is claimed[0].re:
            continue
        source, stated = given[0]
        # "Dry density is wet density divided by …" leads from the one to the other.
        methods = (each.phrase for each in setting.evidence if each.phrase.has("working.operations"))
        leading_on = (method for method in methods if claimed[0].re.search(method.text.content))
        acknowledged = any(stated.re.search(phrase.text.content) for phrase in (*setting.phrases, *leading_on))
        if (
            acknowledged
            or source.phrase.is_negated_at(stated.start())
            or not _adopts(claim, claimed[0], source, stated)
        ):
            continue
        if source.phrase.asks and re.match(r"(?:is|are)\b", source.phrase.prose):
            continue
        why = f"The question says “{stated[0]}”; the conclusion takes “{claimed[0][0]}”."
        return Ruling(Kind.FALSE_PREMISE, why, (source,), decisive=claim.has_value or None)
    return None


def _adopts(claim: Phrase, claimed: re.Match[str], source: Source, stated: re.Match[str]) -> bool:
    """Both describe one thing: they qualify the same noun, or the claim says it of the question's subject."""

    def noun(phrase: Phrase, match: re.Match[str]) -> set[str]:
        return {word.stem for word in phrase.words if match.end() <= word.start <= match.end() + 1}

    if claimed.re not in {state for states in opposites() for state in states}:
        return True
    predicated = re.search(r"\b(?:is|are|being)(?: an?| \w+ly)? $", claim.prose[: claimed.start()])
    subject = {word.stem for word in claim.subject}
    near = {word.stem for word in source.phrase.subject} | noun(source.phrase, stated)
    return bool(noun(claim, claimed) & noun(source.phrase, stated) or (predicated and subject & near))


def _classes(claim: Phrase, setting: Setting) -> Iterator[_States]:
    """As in "Class 2" against "Class 3"."""
    for match in designator().finditer(claim.text.content):
        if match[1].lower() in entries("opposites.designators"):
            others = (other for s in setting.question for other in designator().finditer(s.phrase.text.content))
            names = {
                other[0].lower()
                for other in others
                if other[1].lower() == match[1].lower() and _shape(other[2]) == _shape(match[2])
            }
            if not claim.has("asides.remedies") or re.search(r"\b(?:is|are|for an?) $", claim.prose[: match.start()]):
                yield _states({match[0].lower(), *names})


def _variants(claim: Phrase, setting: Setting) -> Iterator[_States]:
    """As in "Standard-mode" against "Fast-mode", where one evidence sentence offers both."""
    for match in _COMPOUND.finditer(claim.prose):
        for sentence in dict.fromkeys(source.phrase.sentence.content.lower() for source in setting.evidence):
            rivals = {other[0] for other in _COMPOUND.finditer(sentence) if other[2] == match[2]}
            if len(rivals) > 1 and match[0] in rivals and not pattern("grammar.negators").fullmatch(match[1]):
                yield _states(rivals)


def _shape(name: str) -> str:
    """Class 2 and class XC4 belong to different scales."""
    return re.sub(r"\d+", "0", re.sub(r"[A-Za-z]+", "A", name))


def _states(names: set[str]) -> _States:
    return tuple(re.compile(rf"\b{re.escape(name)}\b", re.I) for name in sorted(names))
