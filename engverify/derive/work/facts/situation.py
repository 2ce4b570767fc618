"""Whether a provision's condition holds here, and which of its siblings the situation picks."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum

from engverify.derive.work.facts.entries import Entry, Origin, alike, in_unit
from engverify.derive.work.facts.provisions import Key, Provision
from engverify.model.expressions import Binary, Expr, Group, Symbol
from engverify.model.packet import Evidence
from engverify.model.pins import Pin
from engverify.model.statements import Sentence, Word
from engverify.notation.dimensions import METRE

HOLDS: dict[str, Callable[[float, float], bool]] = {
    "≤": lambda a, b: a <= b or math.isclose(a, b),
    "≥": lambda a, b: a >= b or math.isclose(a, b),
    "<": lambda a, b: a < b and not math.isclose(a, b),
    ">": lambda a, b: a > b and not math.isclose(a, b),
    "≠": lambda a, b: not math.isclose(a, b),
    "=": math.isclose,
}


class Standing(IntEnum):
    RULED_OUT = 0
    """A number or a label shows that it does not apply."""
    PASSED_OVER = 1
    """The question's words point to a sibling, or deny its condition."""
    DORMANT = 2
    """Nothing in the question meets its condition."""
    OPEN = 3
    APPLIES = 4


@dataclass(frozen=True, slots=True)
class Applicability:
    standing: Standing
    why: str = ""
    evidence: tuple[Pin, ...] = ()
    instead: Provision | None = None


@dataclass(frozen=True, slots=True)
class KeyTest:
    key: Key
    holds: bool
    subject: Entry
    certain: bool


class Situation:
    def __init__(
        self,
        setting: Iterable[Sentence],
        provisions: list[Provision],
        rules: list[tuple[Sentence, Evidence]],
        values: list[Entry],
        evaluate: Callable[[Expr], Entry | None],
    ) -> None:
        self._values = values
        self._rule_words = [
            (word, item) for sentence, item in rules if not sentence.has("subordinator") for word in sentence.words
        ]
        self._evaluate = evaluate
        self._words = [(word, sentence) for sentence in setting for word in sentence.words]
        conditional = {
            p.sentence
            for p in provisions
            if p.item and (p.siblings or p.row) and p.marks and any(":" in w.term for w in p.marks)
        }
        self._stated_labels = [
            (word, provision.sentence)
            for provision in provisions
            if provision.item and provision.sentence not in conditional and not provision.row
            for word in provision.sentence.words
            if ":" in word.term
            and not any(
                start <= word.span[0] < end
                for start, end in provision.sentence.conditions
                if not provision.sentence.has("verb", (start, word.span[0]))
            )
        ]
        self._affirmed = {word.term for word, _ in self._words if not word.negated}
        self._affirmed |= {term.partition(":")[2] for term in self._affirmed if len(term.partition(":")[2]) > 1}
        self._denied = {word.term for word, _ in self._words if word.negated}
        self._tests: dict[Key, KeyTest | None] = {}
        self._testing = 0
        self._known: dict[Provision, Applicability] = {}

    def of(self, provision: Provision) -> Applicability:
        if provision not in self._known:
            # Testing a condition can need the standing of other values, and so of this one.
            self._known[provision] = Applicability(Standing.OPEN)
            found = _disclaimed(provision) or (
                self._among_siblings(provision) if len(provision.siblings) > 1 else self._alone(provision)
            )
            if self._testing:
                del self._known[provision]
                return found
            self._known[provision] = found
        return self._known[provision]

    def untested(self, provision: Provision) -> list[Key]:
        """Conditions that the source insists on, and that nothing in the case decides."""
        bounded = [key for key in provision.keys if key.mention.bound or key.mention.upper]
        return [
            key
            for key in bounded
            if not self.test(key) and (key.mention.subject or key.sentence.has("validity")) and not key.mention.in_words
        ]

    def range_tests(self, provision: Provision) -> list[KeyTest]:
        tests = (self.test(key) for key in provision.keys if key.mention.bound or key.mention.upper)
        return [test for test in tests if test]

    def _out_of_range(self, provision: Provision) -> Applicability | None:
        tests = self.range_tests(provision)
        failed = [test for test in tests if not test.holds]
        if not failed or (len(failed) < len(tests) and _are_alternatives(tests)):
            return None
        test = max(failed, key=operator.attrgetter("certain"))
        start, end = test.key.sentence.source_span(
            (min(test.key.mention.lead[0], test.key.mention.span[0]), test.key.mention.span[1])
        )
        why = f"the value here is {test.subject.shown()}, and the source says “{test.key.sentence.text.content[start:end].strip(' ,')}”"
        pins = (test.key.sentence.pin(test.key.mention.span), test.subject.at)
        return Applicability(Standing.RULED_OUT if test.certain else Standing.PASSED_OVER, why, pins)

    def _alone(self, provision: Provision) -> Applicability:
        if failure := self._out_of_range(provision):
            return failure
        if any(
            (tests := self.range_tests(other)) and all(test.holds for test in tests) for other in provision.instead_of
        ):
            return Applicability(Standing.PASSED_OVER, "the case before it holds", instead=provision.instead_of[0])
        if (label := self._label_fit(provision.marks)) and label[0] < 0 and not provision.row:
            return Applicability(Standing.PASSED_OVER, f"it is for {label[1]}", (label[2],))
        marks = [
            word
            for word in provision.marks
            if word.span[0] < provision.mention.lead[0] + 1
            or word.term not in provision.mention.name
            or provision.sentence.has("verb", (word.span[1], provision.mention.span[0]))
        ]
        if provision.has_cue("subordinator") and (denial := self._denial(marks)):
            return denial
        if not marks or any(test and test.holds for test in map(self.test, provision.keys)):
            return Applicability(Standing.APPLIES)
        affirmed = {word.term for word in marks} & self._affirmed
        met = len(affirmed) * 2 > len({word.term for word in marks})
        return Applicability(Standing.APPLIES if met else Standing.OPEN if affirmed else Standing.DORMANT)

    def _denial(self, marks: list[Word]) -> Applicability | None:
        denied = {word.term for word in marks if not word.negated} & (self._denied - self._affirmed)
        if not denied:
            return None
        word, sentence = next((word, sentence) for word, sentence in self._words if word.term in denied)
        why = f"the question rules out “{sentence.plain[slice(*word.span)]}”"
        return Applicability(Standing.PASSED_OVER, why, (sentence.pin(word.span),))

    def _among_siblings(self, provision: Provision) -> Applicability:
        scores = {sibling: self._score(sibling, self._affirmed) for sibling in provision.siblings}
        if not any(score[0] or score[1] > 0 for score in scores.values()) and not provision.has_cue("modal"):
            # The question is silent, so another item's rule may say which: "at noon on 21 December".
            rules = {word.term for word, item in self._rule_words if item is not provision.item and not word.negated}
            scores = {sibling: self._score(sibling, self._affirmed | rules) for sibling in provision.siblings}
        best = max(scores, key=lambda sibling: scores[sibling][:2])
        (hard, soft, pins), (best_hard, best_soft, best_pins) = scores[provision], scores[best]
        if failure := self._out_of_range(provision):
            return Applicability(failure.standing, failure.why, failure.evidence, best if best_hard >= 0 else None)
        own_name = provision.mention.name - frozenset().union(*(s.mention.name for s in scores if s is not provision))
        if (
            not provision.is_conditional
            and not provision.symbol
            and (own_name or not any(s.is_conditional for s in scores))
        ):
            return Applicability(Standing.OPEN)
        if not any(score[0] for score in scores.values()):
            if not any(score[1] > 0 or score[1] < -0.4 for score in scores.values()) and not any(
                s.is_fallback for s in scores
            ):
                return Applicability(Standing.OPEN)
            fallback = next((sibling for sibling in scores if sibling.is_fallback), None)
            if fallback and not any(score[1] > 0 for sibling, score in scores.items() if sibling is not fallback):
                return (
                    Applicability(Standing.APPLIES)
                    if provision is fallback
                    else Applicability(
                        Standing.PASSED_OVER, "the question does not describe that case", instead=fallback
                    )
                )
        if (hard, soft) == (best_hard, best_soft):
            is_unique = sum(score[:2] == (hard, soft) for score in scores.values()) < len(scores)
            return Applicability(Standing.APPLIES if is_unique else Standing.OPEN, evidence=pins)
        why = f"the situation here takes {best.shown}"
        if hard < best_hard and (hard < 0 or provision.row or best_hard > 1):
            certain = hard < 0 or (bool(provision.row) and best_hard > 0)
            return Applicability(Standing.RULED_OUT if certain else Standing.PASSED_OVER, why, best_pins + pins, best)
        if hard > 0 or (soft > 0 and hard == best_hard and not self.is_met(best) > self.is_met(provision)):
            return Applicability(Standing.OPEN, why, best_pins, best)
        return Applicability(Standing.PASSED_OVER, why, best_pins + pins, best)

    def is_met(self, provision: Provision) -> bool:
        return all(word.term in (self._denied if word.negated else self._affirmed) for word in provision.marks)

    def _score(self, provision: Provision, affirmed: set[str]) -> tuple[int, float, tuple[Pin, ...]]:
        """How well numbers and labels fit, then how well words do."""
        hard, pins = 0, []
        others = [sibling for sibling in provision.siblings if sibling is not provision]
        for key in provision.keys:
            if all(key in sibling.keys for sibling in others) or not (test := self.test(key)):
                continue
            is_range = key.mention.bound or key.mention.upper
            rival_fits = any(
                t and t.holds and t.subject is test.subject for s in others for t in map(self.test, s.keys)
            )
            hard += 2 if test.holds else -9 if is_range or rival_fits else 0
            pins.append(test.subject.at)
        shared = set.intersection(*({(word.term, word.negated) for word in s.marks} for s in provision.siblings))
        marks = [word for word in provision.marks if (word.term, word.negated) not in shared]
        if label := self._label_fit(marks):
            hard += 2 if label[0] > 0 else -3
            pins.append(label[2])
        soft = 0.0
        for term, negated in {(word.term, word.negated) for word in marks if ":" not in word.term}:
            agrees, differs = (self._denied, affirmed) if negated else (affirmed, self._denied)
            rarity = 1 / (
                1 + sum(any(word.term == term and word.negated == negated for word in s.marks) for s in others)
            )
            soft += rarity * ((term in agrees) - (term in differs) or -0.05)
            pins += [sentence.pin(word.span) for word, sentence in self._words if word.term == term][:1]
        return hard, round(soft, 6), tuple(dict.fromkeys(pins))

    def _label_fit(self, marks: list[Word]) -> tuple[int, str, Pin] | None:
        labels = [word for word in marks if ":" in word.term]
        for source in (self._words, self._stated_labels):
            stated = [(word, sentence) for word, sentence in source if ":" in word.term and not word.negated]
            kin = [
                (w, s) for w, s in stated if any(w.term.partition(":")[0] == m.term.partition(":")[0] for m in labels)
            ]
            if kin:
                same = [(w, s) for w, s in kin if any(w.term == mark.term and not mark.negated for mark in labels)]
                if not same and all(mark.negated for mark in labels):
                    return None
                word, sentence = (same or kin)[0]
                return (
                    1 if same else -1,
                    " or ".join(mark.term.replace(":", " ") for mark in labels),
                    sentence.pin(word.span),
                )
        return None

    def test(self, key: Key) -> KeyTest | None:
        if key not in self._tests:
            self._tests[key] = None
            self._testing += 1
            self._tests[key] = self._tested(key)
            self._testing -= 1
        return self._tests[key]

    def _tested(self, key: Key) -> KeyTest | None:
        mention = key.mention
        if mention.number is None:
            # One difference, so that both sides cannot bind to the same value.
            gap = mention.subject and self._evaluate(
                Binary(mention.span, "-", mention.subject, Group(mention.span, mention.chain.links[-1]))
            )
            if not gap or not gap.inputs or not mention.bound:
                return None
            return KeyTest(key, HOLDS[mention.bound](gap.value(), 0.0) != key.excludes, gap.inputs[0], False)
        formula = next(
            (
                m.chain.links[0]
                for m in key.sentence.mentions
                if not m.number
                and m.clause == mention.clause
                and m.span < mention.span
                and any(start < m.span[0] and mention.span[0] < end for start, end in key.sentence.conditions)
            ),
            None,
        )
        if (
            (expression := mention.subject or formula)
            and (formula or not isinstance(expression, Symbol))
            and (mention.bound or mention.upper)
        ):
            if subject := self._evaluate(expression):
                return KeyTest(key, self._fits(key, subject), subject, True)
            if mention.subject:
                return None
        is_point = not (mention.bound or mention.upper)
        candidates = [
            entry
            for entry in self._values
            if entry.sentence is not key.sentence
            and (
                entry.origin is not Origin.EVIDENCE
                or entry.symbol
                or _affinity(key, entry) > 1
                or is_point
                or entry.number.unit
            )
            and (
                alike(entry.number, mention.number, entry.units)
                or (is_point and not entry.number.unit and entry.number.value == mention.number.value)
            )
            and not (
                entry.origin is Origin.RESULT and is_point and not any(entry.measure.dim) and not _affinity(key, entry)
            )
        ]
        if (
            not mention.number.unit
            and mention.number.value == int(mention.number.value)
            and not mention.symbol
            and not is_point
        ):
            candidates = [
                e
                for e in candidates
                if e.recipe
                or (e.symbol and (e.origin is not Origin.EVIDENCE or e.number.value >= 2))
                or (
                    (e.number.value == int(e.number.value))
                    and (
                        e.mention
                        and (e.mention.counted or e.mention.name)
                        and (
                            not e.mention.in_words
                            or e.mention.counted
                            & (mention.counted or key.sentence.terms())
                            - (key.sentence.terms() - mention.counted if mention.counted else set())
                        )
                    )
                    and len(e.mention.chain.links) == 1
                    and e.mention.number
                )
            ]
        scored = [(_affinity(key, entry), entry) for entry in candidates]
        top = max((score for score, _ in scored), default=0)
        has_unit = bool(mention.number.unit) and mention.number.unit.text != "%"  # type: ignore[union-attr]
        if is_point:
            fitting = [
                entry
                for score, entry in scored
                if self._fits(key, entry) and (score or has_unit or (not mention.in_words and entry.number.value > 3))
            ]
            subjects = fitting or [entry for score, entry in scored if score == top and (score or has_unit)]
        elif top:
            subjects = [entry for score, entry in scored if score == top]
        else:
            given = [entry for entry in candidates if entry.origin is Origin.QUESTION]
            # A case has many lengths, so an unnamed one proves nothing.
            is_plain = (
                has_unit
                and not mention.symbol
                and not (candidates[1:] and candidates[0].measure.dim == METRE and mention.name)
            )
            subjects = (given or [e for e in candidates if e.origin is Origin.RESULT] or candidates) if is_plain else []
        outcomes = {self._fits(key, subject) for subject in subjects}
        if len(outcomes) != 1:
            return None
        return KeyTest(key, outcomes.pop(), subjects[0], certain=bool(top) or len(candidates) == 1)

    def _fits(self, key: Key, subject: Entry) -> bool:
        low, high, bound = key.mention.number, key.mention.upper, key.mention.bound
        assert low
        value = subject.value_in(low)
        if high:
            fits = HOLDS["≥"](value, low.value) and HOLDS["≤"](
                value, in_unit(high.value, high.unit, low.unit, subject.units)
            )
        else:
            fits = HOLDS[bound](value, low.value) if bound else math.isclose(value, low.value, rel_tol=2e-3)
        return fits != key.excludes


def _disclaimed(provision: Provision) -> Applicability | None:
    """ "The works test pressure of 32 bar is not a service rating"."""
    after = provision.mention.span[1], provision.mention.clause[1]
    if provision.is_key or not provision.sentence.has("disclaimer", after) or provision.sentence.has("subordinator"):
        return None
    if any(
        provision.sentence.has("preposition", (cue.span[1], after[1]))
        for cue in provision.sentence.found("disclaimer", after)
    ):
        return None
    return Applicability(Standing.PASSED_OVER, "its own source sets it aside", (provision.at,))


def _affinity(key: Key, entry: Entry) -> int:
    if key.mention.symbol and entry.symbol == key.mention.symbol:
        return 10
    name = key.mention.name or frozenset().union(*(m.name for m in key.sentence.mentions if m.is_key and m.upper))
    counted = key.mention.counted & (entry.mention.counted if entry.mention else set())
    return len(name & entry.name) + len(counted) + len(key.mention.counted & entry.name)


def _are_alternatives(tests: list[KeyTest]) -> bool:
    first, last = tests[0].key, tests[-1].key
    return (
        first.sentence is last.sentence and " or " in first.sentence.plain[first.mention.span[1] : last.mention.span[0]]
    )
