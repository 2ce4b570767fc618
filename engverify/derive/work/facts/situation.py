"""Whether a provision's condition holds here, and which of its siblings the situation picks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from engverify.derive.work.facts.choosing import Scores, among_siblings
from engverify.derive.work.facts.contrasts import condition_words
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.keys import HOLDS, Evaluate, KeyTest, decide, has_candidate
from engverify.derive.work.facts.provision import Key, Provision, are_alternatives
from engverify.derive.work.facts.scoring import scores_among
from engverify.derive.work.facts.setting import LabelFit, Rule, Setting
from engverify.derive.work.facts.setting_aside import set_aside
from engverify.derive.work.facts.standing import Applicability, Standing
from engverify.model.statements import Sentence, Word

__all__ = ["HOLDS", "Applicability", "KeyTest", "Situation", "Standing"]


class Situation:
    def __init__(
        self,
        setting: Iterable[Sentence],
        provisions: list[Provision],
        evidence: Iterable[Rule],
        values: list[Entry],
        evaluate: Evaluate,
    ) -> None:
        self._setting = Setting(setting, provisions, evidence)
        self._values = values
        self._evaluate = evaluate
        self._tests: dict[Key, KeyTest | None] = {}
        self._tests_under_way = 0
        self._known: dict[Provision, Applicability] = {}
        self._scores: dict[tuple[object, ...], Scores] = {}

    def of(self, provision: Provision) -> Applicability:
        if provision in self._known:
            return self._known[provision]
        # Testing a condition can need the standing of other values, and so of this one.
        self._known[provision] = Applicability(Standing.OPEN)
        judge = self._among_siblings if len(provision.siblings) > 1 else self._alone
        found = self._known[provision] = set_aside(provision, self._setting) or judge(provision)
        if self._tests_under_way:  # It may rest on a test that has no result yet.
            del self._known[provision]
        return found

    def test(self, key: Key) -> KeyTest | None:
        if key not in self._tests:
            self._tests[key] = None
            self._tests_under_way += 1
            self._tests[key] = decide(key, self._values, self._evaluate)
            self._tests_under_way -= 1
        return self._tests[key]

    def label_fit(self, sentence: Sentence) -> LabelFit | None:
        return self._setting.label_fit(list(sentence.words), sentence)

    def range_tests(self, provision: Provision) -> list[KeyTest]:
        return [test for key in provision.keys if key.is_range and (test := self.test(key))]

    def _out_of_range(self, provision: Provision) -> Applicability | None:
        tests = self.range_tests(provision)
        failed = [test for test in tests if not test.holds]
        ranges = [key for key in provision.keys if key.is_range]
        if not failed or (len(failed) < len(ranges) and are_alternatives(ranges)):
            return None
        test = max(failed, key=lambda each: each.certain)
        why = f"the value here is {test.subject.shown()}, and the source says “{_quoted(test.key)}”"
        pins = test.key.sentence.pin(test.key.mention.span), test.subject.at
        return Applicability(Standing.RULED_OUT if test.certain else Standing.PASSED_OVER, why, pins)

    def _is_in_range(self, provision: Provision) -> bool:
        tests = self.range_tests(provision)
        return bool(tests) and all(test.holds for test in tests)

    def _alone(self, provision: Provision) -> Applicability:
        if failure := self._out_of_range(provision):
            return failure
        if any(map(self._is_in_range, provision.instead_of)):
            return Applicability(Standing.PASSED_OVER, "the case before it holds", instead=provision.instead_of[0])
        label = self._setting.label_fit(provision.marks, provision.sentence)
        if label and not label.matches and not provision.row:
            return Applicability(Standing.PASSED_OVER, f"it is for {label.wanted}", (label.at,))
        marks = [word for word in provision.marks if not _names_the_value(word, provision)]
        if provision.has_cue("subordinator") and (denial := self._denial(marks)):
            return denial
        is_for_a_kind = provision.sentence.plain.startswith(("In ", "For ", "On ")) and marks and not marks[0].negated
        if is_for_a_kind and not provision.row and (denial := self._denial(marks[:1])):
            return denial
        if not provision.row and (spoken := self._setting.opposite_of(marks)):
            word, sentence = spoken
            why = f"the question says “{sentence.plain[slice(*word.span)]}”"
            return Applicability(Standing.PASSED_OVER, why, (sentence.pin(word.span),))
        is_settled = len(self.range_tests(provision)) == sum(key.is_range for key in provision.keys)
        is_settled = is_settled or are_alternatives(provision.keys) or not provision.has_cue("permission")
        if not marks or (is_settled and any(test and test.holds for test in map(self.test, provision.keys))):
            return Applicability(Standing.APPLIES)
        terms = {word.term for word in marks}
        affirmed = {word.term for word in marks if word.term in self._setting.affirmed or self._setting.meets([word])}
        if not affirmed:
            return Applicability(Standing.DORMANT)
        return Applicability(Standing.APPLIES if len(affirmed) > len(terms) / 2 else Standing.OPEN)

    def _denial(self, marks: list[Word]) -> Applicability | None:
        wanted = {word.term for word in marks if not word.negated}
        spoken = self._setting.first_of(wanted & (self._setting.denied - self._setting.affirmed))
        if spoken is None:
            return self._presence(marks)
        word, sentence = spoken
        why = f"the question rules out “{sentence.plain[slice(*word.span)]}”"
        return Applicability(Standing.PASSED_OVER, why, (sentence.pin(word.span),))

    def _presence(self, marks: list[Word]) -> Applicability | None:
        """It is for a charger with "no boost function", and the question's has a boost."""
        barred = {word.term for word in marks if word.negated} - condition_words("general_nouns")
        is_present = barred <= self._setting.affirmed - self._setting.denied
        if not (spoken := self._setting.first_of(barred) if is_present else None):
            return None
        word, sentence = spoken
        why = f"the question says “{sentence.plain[slice(*word.span)]}”"
        return Applicability(Standing.PASSED_OVER, why, (sentence.pin(word.span),))

    def _among_siblings(self, provision: Provision) -> Applicability:
        group = (*provision.siblings, provision.item and provision.item.number, provision.has_cue("modal"))
        scores = self._scores.get(group) or scores_among(provision, self._setting, self.test)
        if not self._tests_under_way:
            self._scores[group] = scores
        best = max(scores, key=scores.__getitem__)
        if failure := self._out_of_range(provision):
            return replace(failure, instead=best if scores[best].hard >= 0 else None)
        found = among_siblings(provision, scores, self._setting)
        may_hold = any(not self.test(key) and has_candidate(key, self._values) for key in provision.keys)
        return Applicability(Standing.OPEN) if found.standing is Standing.DORMANT and may_hold else found


def _names_the_value(word: Word, provision: Provision) -> bool:
    """A word that runs on from a condition to the value, with no verb between."""
    mention = provision.mention
    is_in_name = word.span[0] > mention.lead[0] and word.term in mention.name
    return is_in_name and not provision.sentence.has("verb", (word.span[1], mention.span[0]))


def _quoted(key: Key) -> str:
    mention = key.mention
    start, end = key.sentence.source_span((min(mention.lead[0], mention.span[0]), mention.span[1]))
    return key.sentence.text.content[start:end].strip(" ,")
