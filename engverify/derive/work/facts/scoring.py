"""Scores how well the case fits each of several alternative provisions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from engverify.derive.work.facts.keys import KeyTest
from engverify.derive.work.facts.provision import Key, Provision, is_label
from engverify.derive.work.facts.setting import Setting
from engverify.model.pins import Pin
from engverify.model.statements import Word

_MATCH = 2
_WRONG_NUMBER = -9
_WRONG_LABEL = -3
_UNMENTIONED = -0.05
"""Of two branches that fit equally, the one that asks for less wins."""

Test = Callable[[Key], KeyTest | None]


@dataclass(frozen=True, slots=True, order=True)
class Score:
    hard: int
    """How well numbers and labels fit. It counts before words do."""
    soft: float
    """How well words fit."""
    pins: tuple[Pin, ...] = field(compare=False)


def scores_among(provision: Provision, setting: Setting, test: Test) -> dict[Provision, Score]:
    """For it and its siblings."""
    scores = {sibling: _score(sibling, setting, setting.affirmed, test) for sibling in provision.siblings}
    if any(score.hard or score.soft > 0 for score in scores.values()) or provision.has_cue("modal"):
        return scores
    # The question is silent, so another item's rule may say which: "at noon on 21 December".
    affirmed = setting.affirmed | setting.required_elsewhere(provision.item)
    return {sibling: _score(sibling, setting, affirmed, test) for sibling in provision.siblings}


def _score(provision: Provision, setting: Setting, affirmed: set[str], test: Test) -> Score:
    others = [sibling for sibling in provision.siblings if sibling is not provision]
    own_keys = [key for key in provision.keys if not all(key in other.keys for other in others)]
    tests = [found for key in own_keys if (found := test(key))]
    hard = sum(_key_points(found, others, test) for found in tests)
    pins = [found.subject.at for found in tests]
    marks = [word for word in provision.marks if not all(_has_mark(other, word) for other in others)]
    if label := setting.label_fit(marks):
        hard += _MATCH if label.matches else _WRONG_LABEL
        pins.append(label.at)
    soft = 0.0
    for word in {(word.term, word.negated): word for word in marks if not is_label(word)}.values():
        rarity = 1 / (1 + sum(_has_mark(other, word) for other in others))
        soft += rarity * _word_points(word, affirmed, setting.denied)
        if spoken := setting.first_of({word.term}):
            pins.append(spoken[1].pin(spoken[0].span))
    return Score(hard, round(soft, 6), tuple(dict.fromkeys(pins)))


def _has_mark(provision: Provision, word: Word) -> bool:
    return any(mark.term == word.term and mark.negated == word.negated for mark in provision.marks)


def _key_points(found: KeyTest, others: list[Provision], test: Test) -> int:
    """Missing a point such as "at 40 °C" counts only where a sibling has the case's value."""
    if found.holds:
        return _MATCH
    rivals = (test(key) for other in others for key in other.keys)
    rival_fits = any(rival and rival.holds and rival.subject is found.subject for rival in rivals)
    return _WRONG_NUMBER if found.key.is_range or rival_fits else 0


def _word_points(word: Word, affirmed: set[str], denied: set[str]) -> float:
    agreeing, differing = (denied, affirmed) if word.negated else (affirmed, denied)
    return (word.term in agreeing) - (word.term in differing) or _UNMENTIONED
