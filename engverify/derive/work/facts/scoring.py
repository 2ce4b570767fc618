"""Scores how well the case fits each of several alternative provisions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from engverify.derive.work.facts.contrasts import answered, condition_words, contrasts_between, implied
from engverify.derive.work.facts.entries import in_unit
from engverify.derive.work.facts.keys import KeyTest
from engverify.derive.work.facts.provision import Key, Provision, are_alternatives, is_label, without_met_preamble
from engverify.derive.work.facts.setting import Sense, Setting, sense
from engverify.model.pins import Pin
from engverify.model.statements import Word

_MATCH = 2
_WRONG_NUMBER = -9
_WRONG_LABEL = -3
_UNMENTIONED = -0.05
"""Of two branches that fit equally, the one that asks for less wins."""
_AFFIRMED_AND_DENIED = 0.5
"""A check "in shear", on a slab with "no shear reinforcement"."""
_WHOLLY_MET = 1.5
"""A branch that the case describes in full beats one that merely shares two words with it."""
_SHORTEST_LOOSE_MATCH = 7
_LOOSER_STEP = -0.5
"""Less than one word: "up to 400 kHz in fast mode" is still for a fast mode at 100 kHz."""

Test = Callable[[Key], KeyTest | None]


@dataclass(frozen=True, slots=True, order=True)
class Score:
    hard: int
    """How well numbers and labels fit. It counts before words do."""
    soft: float
    """How well words fit."""
    pins: tuple[Pin, ...] = field(compare=False)
    words: dict[Sense, float] = field(compare=False)
    """The words that set it apart, in order, each with how well it fits."""
    is_looser_step: bool = field(compare=False)
    """A sibling's range holds too, and is narrower: "up to 10 m" beside "up to 15 m"."""
    is_untested: bool = field(compare=False)
    """It has a range that nothing in the case decides."""

    @property
    def met(self) -> list[Sense]:
        return [word for word, points in self.words.items() if points > 0]

    @property
    def unmet(self) -> list[Sense]:
        return [word for word, points in self.words.items() if points <= 0]

    @property
    def is_denied(self) -> bool:
        return any(points < _UNMENTIONED for points in self.words.values())


def scores_among(provision: Provision, setting: Setting, test: Test) -> dict[Provision, Score]:
    """For it and its siblings."""
    siblings = provision.siblings
    scores = _Scorer(siblings, setting, setting.affirmed, test).scores()
    if any(score.hard or score.soft > 0 for score in scores.values()):
        return scores
    # The question is silent, so another item's rule may say which: "at noon on 21 December".
    elsewhere = setting.said_elsewhere(provision.item, by_rules=not provision.has_cue("modal"))
    return _Scorer(siblings, setting, setting.affirmed | elsewhere, test).scores()


class _Scorer:
    def __init__(self, siblings: list[Provision], setting: Setting, affirmed: set[str], test: Test) -> None:
        self._siblings, self._setting, self._test = siblings, setting, test
        self._senses = {sibling: dict.fromkeys(map(sense, sibling.marks)) for sibling in siblings}
        self._shared_by = Counter(word for senses in self._senses.values() for word in senses)
        phrases = [frozenset(term for term, _ in senses) for senses in self._senses.values()]
        asked = frozenset[str]().union(*phrases)
        # Of "timber floors" and "concrete floors", the case names one: that counts for more than any shared words.
        self._answers = frozenset[str]().union(
            *(answered(each, setting.affirmed) for each in contrasts_between(phrases))
        )
        self._affirmed = affirmed.union(*(implied(each, affirmed, asked) for each in contrasts_between(phrases)))

    def scores(self) -> dict[Provision, Score]:
        return {sibling: self._score(sibling) for sibling in self._siblings}

    def _score(self, provision: Provision) -> Score:
        others = [sibling for sibling in self._siblings if sibling is not provision]
        deciding = without_met_preamble(provision, lambda key: bool((found := self._test(key)) and found.holds))
        keys = [key for key in deciding if not all(key in other.keys for other in others)]
        tests = [found for key in keys if (found := self._test(key))]
        is_untested = any(key.is_range and not self._test(key) for key in keys)
        if are_alternatives(keys) and (is_untested or any(found.holds for found in tests)):
            tests = [found for found in tests if found.holds]
        rivals = [found for owner, found in self._holding if owner is not provision] if tests else []
        hard, pins = sum(_key_points(found, rivals) for found in tests), [found.subject.at for found in tests]
        # In "for one conductor, … for two" the noun belongs to every branch.
        counted = {term for key in keys for term in key.mention.counted if all(other.keys for other in others)}
        marks = [word for word in provision.marks if self._sharers(sense(word)) < len(self._siblings)]
        marks = [word for word in marks if word.term not in counted or self._sharers(sense(word)) > 1]
        if keys and all(other.keys and not other.marks for other in others):
            marks = []  # "20 at a dose of 6, 24 at 10": the words are said of every key.
        if label := self._setting.label_fit(marks, provision.sentence):
            hard += _MATCH if label.matches else _WRONG_LABEL
            pins.append(label.at)
        hard += not provision.row and any(word.term in self._answers and not word.negated for word in marks)
        points = self._word_points(provision, marks)
        is_looser = any(_is_narrower(rival, found) for found in tests for rival in rivals)
        shares = (each if each == _UNMENTIONED else each / self._sharers(word) for word, each in points.items())
        soft = sum(shares) + _LOOSER_STEP * is_looser
        is_in_words = not tests and all(key.mention.in_words and not key.is_range for key in provision.keys)
        case = [
            word for word in provision.marks if word.term not in condition_words("general_nouns")
        ] or provision.marks
        soft += _WHOLLY_MET * bool(case and is_in_words and self._setting.meets(case))
        pins += [spoken[1].pin(spoken[0].span) for term, _ in points if (spoken := self._setting.first_of({term}))]
        return Score(hard, round(soft, 6), tuple(dict.fromkeys(pins)), points, is_looser, is_untested)

    @cached_property
    def _holding(self) -> list[tuple[Provision, KeyTest]]:
        tests = ((sibling, self._test(key)) for sibling in self._siblings for key in sibling.keys)
        return [(sibling, found) for sibling, found in tests if found and found.holds]

    def _sharers(self, word: Sense) -> int:
        return self._shared_by[word]

    def _word_points(self, provision: Provision, marks: list[Word]) -> dict[Sense, float]:
        points = {word: self._agreement(*word) for word in (sense(mark) for mark in marks if not is_label(mark))}
        # "No load test" denies a test, and says nothing against a load.
        for word, following in pairwise(marks):
            if word.negated and following.negated and following.span[0] == word.span[1] + 1:
                points[sense(word)] = max(points.get(sense(word), 0.0), _UNMENTIONED)
        # In "for lightweight, and for normal concrete" the noun belongs to every branch, and picks none.
        is_outer = provision in (self._siblings[0], self._siblings[-1]) and not provision.row
        ends_in_noun = (
            len(marks) > 1 and marks[-1].span[0] == marks[-2].span[1] + 1 and marks[-1] is provision.marks[-1]
        )
        if is_outer and ends_in_noun and [word for word, each in points.items() if each > 0] == [sense(marks[-1])]:
            points[sense(marks[-1])] = _UNMENTIONED
        return points

    def _agreement(self, term: str, is_denied: bool) -> float:
        is_affirmed, is_ruled_out = _is_among(term, self._affirmed), _is_among(term, self._setting.denied)
        if is_affirmed and is_ruled_out:
            return 1.0 if is_denied else _AFFIRMED_AND_DENIED
        agreement = is_affirmed - is_ruled_out
        return (-agreement if is_denied else agreement) or _UNMENTIONED


def _is_among(term: str, terms: set[str]) -> bool:
    """The stemmer leaves "radiographed" and "radiography" a letter apart."""
    return term in terms or (len(term) >= _SHORTEST_LOOSE_MATCH and (term[:-1] in terms or f"{term}i" in terms))


def _key_points(found: KeyTest, rivals: list[KeyTest]) -> int:
    """Missing a point such as "at 40 °C" counts only where a sibling has the case's value."""
    if found.holds:
        return _MATCH
    rival_fits = any(rival.holds and rival.subject is found.subject for rival in rivals)
    return _WRONG_NUMBER if found.key.is_range or rival_fits else 0


def _is_narrower(rival: KeyTest, found: KeyTest) -> bool:
    ours, theirs = found.key.mention.number, rival.key.mention.number
    if not (ours and theirs and found.holds and rival.holds and rival.subject is found.subject):
        return False
    bounds = {found.key.bound, rival.key.bound}
    gap = in_unit(theirs.value, theirs.unit, ours.unit, found.subject.units) - ours.value
    return (bounds <= {"≤", "<"} and gap < 0) or (bounds <= {"≥", ">"} and gap > 0)
