"""Whole items that are for another case than this one, and are used in place of the right one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

from engverify.derive.wording.phrases import Phrase, whole_sentence
from engverify.derive.wording.preconditions.finding import opening_scope
from engverify.derive.wording.preconditions.spans import contrasts
from engverify.derive.wording.records import Fit, Premise
from engverify.derive.wording.setting import Setting
from engverify.derive.wording.vocabulary import general_stems
from engverify.model.packet import Evidence
from engverify.reading.words import terms


def swapped_items(setting: Setting) -> Iterator[Premise]:
    """The item that is for this case is called "context only"."""
    dismissals = [phrase for phrase in setting.phrases if phrase.has("asides.as_context")]
    put_by = [item for phrase in dismissals for item in setting.cited_nearby(phrase)]
    users = _users(setting)
    for idle, used in product(put_by, (item for item in users if item not in put_by)):
        if _are_on_one_matter(idle, used, setting) and (word := _speaks_for(idle, used, setting)):
            fact = next(source.phrase for source in setting.question if word in source.phrase.stems)
            yield Premise(
                used.passage.sentences[0], _scope(used), used.number, users[used].text.pin(), Fit.DENIED, fact.text
            )


def _are_on_one_matter(first: Evidence, second: Evidence, setting: Setting) -> bool:
    one, other = (
        {stem for source in setting.evidence if source.item is item for stem in source.phrase.stems}
        for item in (first, second)
    )
    return bool(first.passage.sentences and second.passage.sentences) and len(one & other) >= max(
        2, min(len(one), len(other)) / 3
    )


def _scope(item: Evidence) -> str:
    """The words that say whom it is for."""
    first = whole_sentence(item.passage.sentences[0])
    opening = opening_scope(first)
    return opening.written if opening else " ".join(word.written for word in first.subject if word.name)


def _speaks_for(idle: Evidence, used: Evidence, setting: Setting) -> str | None:
    """A word of the question that is in the idle item's heading or scope, where the used item's own scope is not."""
    asked = {word.stem for source in setting.question for word in source.phrase.words if not word.negated}
    ours, theirs = (
        set(terms(f"{item.title} {item.source.content if item.source else ''} {_scope(item)}")) for item in (idle, used)
    )
    if opposite := _opposite_asked(_scope(idle), _scope(used), setting):
        return opposite
    unmet = set(terms(_scope(used))) - ours
    met = sorted((ours - theirs - general_stems()) & asked)
    return met[0] if met and unmet and asked.isdisjoint(unmet) else None


def _opposite_asked(ours: str, theirs: str, setting: Setting) -> str | None:
    """The used item is for horizontal work, the idle one for vertical, and the question has only the vertical."""
    question = re.sub(r"ly\b", "", " ".join(source.phrase.prose for source in setting.question))
    for states in contrasts():
        wanted = [state for state in states if state.search(ours) and state.search(question)]
        if wanted and any(s.search(theirs) and not s.search(ours) and not s.search(question) for s in states):
            stated = (stem for found in wanted[0].finditer(question) for stem in terms(found[0]))
            return next((stem for stem in stated if stem in setting.question_stems), None)
    return None


def unaccepted_sources(setting: Setting) -> Iterator[Premise]:
    """The question accepts "only the production timing model", and an item is from the preliminary timing model."""
    for fact in (source.phrase for source in setting.question if not source.phrase.asks):
        _, _, accepted = fact.prose.partition(" only ")
        for (kind, *thing), (item, user) in product(_triples(accepted), _users(setting).items()):
            line = item.source.content if item.source else ""
            is_another = kind not in terms(line) and any(rest == thing for _, *rest in _triples(line))
            if item.source and is_another and not any(kind in s.passage_stems for s in setting.evidence):
                yield Premise(item.source, "", item.number, user.text.pin(), Fit.DENIED, fact.text)


def _triples(text: str) -> Iterator[tuple[str, ...]]:
    """The stems of each three words that stand together."""
    for run in re.findall(r"(?=\b([A-Za-z]+ [A-Za-z]+ [A-Za-z]+)\b)", text):
        if len(found := tuple(terms(run))) == len(run.split()):
            yield found


def _users(setting: Setting) -> dict[Evidence, Phrase]:
    """For each item, the first clause that cites it for a figure."""
    return {item: each for each in reversed(setting.phrases) if each.has_value for item in setting.cited_nearby(each)}
