"""What the case says of a condition: that it holds, that it does not, something else about its subject, or nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.derive.wording.force import force_of
from engverify.derive.wording.phrases import SYMBOL, VALUE, Link, Phrase, Word, whole_sentence
from engverify.derive.wording.preconditions.finding import Need, Precondition
from engverify.derive.wording.preconditions.spans import Stretch, contrasts, cue, cue_stems, sides
from engverify.derive.wording.records import Fit
from engverify.derive.wording.setting import Setting
from engverify.derive.wording.vocabulary import States, pattern, synonyms
from engverify.model.pins import Text

Testimony = tuple[Fit, Text | None]
_JOINT = re.compile(r",? (?:and|or) (?!more\b|less\b|below\b|above\b)|, ")
_DISTANCE = re.compile(rf"{VALUE} ?\S* (?:from|to|of) (?:the|an?|its|any) (?:nearest |free )?([a-z]+)")
_ONE_AND_THE_SAME = re.compile(r"(?<!than )\b(?:one|the same|a single) ([a-z]+)$")
_SHARED_ROOT = 6
_ENDINGS_LEFT_ON = ("ag", "li")
"""What the stemmer leaves of "seepage" and "freely"."""
_APPOSITION = re.compile(rf", [^,]*[{VALUE}{SYMBOL}][^,]*, is ")
"""As in "the Reynolds number, Re = ρ v d/μ, is below 1"."""
# How far a state may stand from the noun that it qualifies, in characters.
_QUALIFIES_WITHIN = 24


class Witnesses:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._asked = [source.phrase for source in setting.question]

    def testify(self, precondition: Precondition) -> Iterator[Testimony]:
        """Nothing, where the case need not speak and does not."""
        whole = precondition.condition
        pieces = [whole] if whole.find(_APPOSITION) else whole.split(_JOINT)
        parts = [part for part in pieces if part.telling or _is_numeric(part)]
        if precondition.need is Need.ABSENT:
            facts = (self.stating(part) for part in parts if not _is_numeric(part))
            yield from ((Fit.DENIED, fact.text) for fact in facts if fact)
            return
        heard = [self._hear(part, precondition) for part in parts]
        needs_all = " or " not in precondition.condition.prose and (
            precondition.is_clause or any(map(_is_numeric, parts))
        )
        if heard:
            fit, fact = (min if needs_all else max)(heard, key=lambda testimony: testimony[0])
            if precondition.need is Need.SHOWN or fit in (Fit.DENIED, Fit.LEFT_TO_NUMBERS):
                yield fit, fact

    def stating(self, case: Stretch) -> Phrase | None:
        """The clause of the question that says the case is so."""
        words = case.telling
        # Whether a section is compact takes a calculation, and whether concrete is self-compacting does not.
        states = (each for each in words if not each.written.endswith("ing"))
        if not words or any(each.stem in cue_stems("words.computed") for each in states):
            return None
        # The "not" of "does not cover X" denies the covering, and leaves X as it is.
        for fact in self._asked:
            heard = [self.polarities(word, whole_sentence(fact.sentence)) for word in words]
            is_here = [self.polarities(word, fact) == {False} for word in words]
            # Of a long description, one word after the first may be put differently.
            is_described = heard.count({False}) + (len(words) > 3 and set() in heard) == len(words)
            is_spread = len(words) > 2 and is_here[0] and is_described
            if all(is_here) or is_spread:
                return fact
        return None

    def saying(self, word: Word) -> Phrase | None:
        return next((fact for fact in self._asked if word.negated in self.polarities(word, fact)), None)

    @staticmethod
    def polarities(word: Word, fact: Phrase) -> set[bool]:
        return {each.negated for each in fact.words if _is_akin(word.stem, each.stem)}

    def _hear(self, part: Stretch, precondition: Precondition) -> Testimony:
        insists = precondition.need is Need.SHOWN
        if fact := self._other_side(part) or self._at_the_landmark(part) or self._in_another(part):
            return Fit.DENIED, fact.text
        announces_a_list = part.phrase.prose.startswith(": ", part.end) and part.prose.endswith(
            ("shown", "met", "checked", "verified")
        )
        is_judged = _is_a_criterion(part, precondition) and any(phrase.decisions for phrase in self._setting.phrases)
        if is_judged or announces_a_list:
            return Fit.LEFT_TO_READER, None
        if _is_numeric(part):
            is_open = insists and not self._is_compared(part, precondition)
            return Fit.LEFT_TO_NUMBERS if is_open else Fit.LEFT_TO_READER, None
        words = _distinguishing(part)
        if (
            words
            and (facts := [self.saying(word) for word in words])
            and all(facts)
            and not part.find(cue("words.whole"))
        ):
            return Fit.AFFIRMED, facts[0].text if facts[0] else None
        if fact := self._other_state(part, loosely=insists) or self._denying(words) or self._in_part(part):
            return Fit.DENIED, fact.text
        has_both = " both " not in f" {part.prose}" or any(cue("words.pairs").search(f.prose) for f in self._asked)
        if has_both and (fact := self._affirming(part, words, precondition)):
            return Fit.AFFIRMED, fact.text
        if all(word.negated for word in words) or any(word.stem in cue_stems("words.computed") for word in words[:2]):
            return Fit.LEFT_TO_READER, None
        subject = next((fact for word in part.telling if (fact := self.saying(word))), None)
        return (Fit.OTHER_TERMS, subject.text) if subject else (Fit.UNSTATED, None)

    def _is_compared(self, part: Stretch, precondition: Precondition) -> bool:
        """The conclusion quotes the bound, or compares a value as it cites the item. The numbers check that."""
        for sentence in self._setting.sentences:
            text, cited = sentence[0].sentence.content, self._setting.cited_nearby(sentence[0])
            compares = re.search(r"[<>≤≥]|\\[lg]eq?\b", text) or pattern("working.comparing").search(text)
            if any(part.numbers & Stretch.of(phrase).numbers for phrase in sentence):
                return True
            if compares and precondition.item in cited and self._setting.is_worked(sentence[0]):
                return True
        return False

    def _in_another(self, part: Stretch) -> Phrase | None:
        """As in "only within one region", where the question goes to a different region."""
        same = part.find(_ONE_AND_THE_SAME)
        other = re.compile(rf"\b(?:different|another|other|second|separate) {same[1]}") if same else None
        return next((fact for fact in self._asked if other and _asserts(other, fact)), None)

    def _at_the_landmark(self, part: Stretch) -> Phrase | None:
        """As in "at least 150 mm from the edge", where the question puts the thing at the edge."""
        distance = part.find(_DISTANCE)
        if not distance or not part.find(cue("words.apart")):
            return None
        measured = (_DISTANCE.search(fact.prose) for fact in self._asked)
        if any(match and match[1] == distance[1] for match in measured):
            return None
        touching = re.compile(rf"{cue('words.touching').pattern} (?:the|its) (?:[a-z]+ )?{distance[1]}\b")
        return next((fact for fact in self._asked if _asserts(touching, fact)), None)

    def _affirming(self, part: Stretch, words: list[Word], precondition: Precondition) -> Phrase | None:
        """A witness to the word that qualifies the rest, or to most of the words."""
        title = [whole_sentence(text) for text in [self._setting.packet.title] if text]
        witnesses = [*self._asked, *title, *self._facts(precondition), *self._reasoned()]
        if fact := next((each for each in witnesses if _has_the_state(part, each)), None):
            return fact
        found = [next((f for f in witnesses if word.negated in self.polarities(word, f)), None) for word in words]
        heard = [fact for fact in found if fact]
        is_enough = len(heard) > len(words) / 2 or (len(heard) == len(words) / 2 and found[:1] != [None])
        return heard[0] if heard and is_enough else None

    def _facts(self, precondition: Precondition) -> list[Phrase]:
        """What other evidence, such as a survey or a data sheet, says of this case."""
        others = (source.phrase for source in self._setting.evidence if source.item is not precondition.item)
        return [fact for fact in others if not force_of(fact) and not fact.condition and "only" not in fact.prose]

    def _reasoned(self) -> list[Phrase]:
        """What the conclusion declares or draws from something. To take a thing for granted is not to show it."""
        setting = self._setting
        return [each for each in setting.phrases if setting.is_declared(each) or each.link is Link.CONSEQUENCE]

    def _denying(self, words: list[Word]) -> Phrase | None:
        for word in words:
            if self.saying(word) or (word.negated and word is not words[0]):
                continue
            fact = next((fact for fact in self._asked if not fact.asks and self.polarities(word, fact)), None)
            if fact and (not word.negated or all(self.polarities(each, fact) for each in words)):
                return fact
        return None

    def _other_state(self, part: Stretch, *, loosely: bool) -> Phrase | None:
        """`loosely`: the other state need not be said of the same noun, since the right one had to be shown anyway."""
        for states in contrasts():
            wanted = [state for state in states if _named(state, part)]
            if len(wanted) != 1 or any(wanted[0].search(fact.prose) for fact in self._asked):
                continue
            for fact, stated in self._stated(states):
                if loosely or _is_said_of(part, fact, stated):
                    return fact
        return None

    def _stated(self, states: States) -> Iterator[tuple[Phrase, re.Match[str]]]:
        for fact in self._asked:
            yield from ((fact, match) for state in states if (match := _asserts(state, fact)))

    def _other_side(self, part: Stretch) -> Phrase | None:
        """As in "the tailwater is below the crest", where the question has it above the crest."""
        for states in sides():
            wanted = next((match for state in states if (match := _named(state, part))), None)
            landmark = part.after(wanted.end()).telling[:1] if wanted else []
            if not wanted or not landmark or not (subject := _nouns(part.before(wanted.start()))):
                continue
            placed = [
                (fact, match)
                for fact, match in self._stated(states)
                if subject & _nouns(Stretch.of(fact).before(match.start()))
                and landmark[0].stem in {word.stem for word in Stretch.of(fact).after(match.end()).telling[:2]}
            ]
            if placed and all(match.re is not wanted.re for _, match in placed):
                return placed[0][0]
        return None

    def _in_part(self, part: Stretch) -> Phrase | None:
        """As in "sprinklered throughout", where the question has sprinklers in one room only."""
        whole = part.find(cue("words.whole"))
        if not whole:
            return None
        nearest = sorted(
            (w for w in part.telling if w.start != whole.start()), key=lambda w: abs(w.start - whole.start())
        )
        facts = [fact for fact in self._asked if nearest and self.polarities(nearest[0], fact)]
        if any(cue("words.whole").search(fact.prose) for fact in facts):
            return None
        return next((fact for fact in facts if cue("words.part").search(fact.prose)), None)


def _is_a_criterion(part: Stretch, precondition: Precondition) -> bool:
    """ "A part is accepted only if it lies inside the limits" is the check itself, which the numbers judge."""
    before, _ = precondition.governed
    compares = any(map(part.find, (pattern("working.comparing"), cue("words.proven"), cue("words.checks_met"))))
    return bool(compares and before.find(cue("words.accepting")) and not before.numbers)


def _is_numeric(part: Stretch) -> bool:
    has_a_figure = VALUE in part.prose or SYMBOL in part.prose or " twice the " in part.prose
    return has_a_figure or bool(part.find(cue("words.relative")))


def _distinguishing(part: Stretch) -> list[Word]:
    """What a clause says of its subject, or else the subject: "alarms are supervised", "a label is fitted"."""
    verb = part.find(pattern("grammar.auxiliaries"))
    has_no_subject = verb is None or any(word.negated for word in part.before(verb.start()).words)
    words = (part.after(verb.end()).telling if verb and not has_no_subject else []) or part.telling
    return [word for word in words if not cue("words.whole").fullmatch(word.written)] or words


def _nouns(stretch: Stretch) -> set[str]:
    return {word.stem for word in stretch.telling if not word.name}


def _named(state: re.Pattern[str], part: Stretch) -> re.Match[str] | None:
    match = part.find(state)
    return match if match and not part.phrase.is_negated_at(match.start()) else None


def _asserts(state: re.Pattern[str], fact: Phrase) -> re.Match[str] | None:
    return _named(state, Stretch.of(fact))


def _has_the_state(part: Stretch, fact: Phrase) -> bool:
    """The fact gives the condition's state under any of its names, or denies the only other."""
    for states in contrasts():
        for state in (state for state in states if _named(state, part)):
            others = [other for other in states if other is not state]
            denies_the_other = len(others) == 1 and others[0].search(fact.prose) and not _asserts(others[0], fact)
            if _asserts(state, fact) or denies_the_other:
                return True
    return False


def _is_said_of(part: Stretch, fact: Phrase, state: re.Match[str]) -> bool:
    """The state qualifies one of the condition's nouns, or is what the fact says of one."""
    following = Stretch(fact, state.end(), state.end() + _QUALIFIES_WITHIN).words[:2]
    is_predicate = re.search(r"\b(?:is|are) (?:\w+ly )?$", fact.prose[: state.start()])
    nouns = {word.stem for word in part.words}
    return any(word.stem in nouns for word in (fact.subject if is_predicate else following))


def _is_akin(one: str, other: str) -> bool:
    same_root = min(len(one), len(other)) >= _SHARED_ROOT and (one.startswith(other) or other.startswith(one))
    shorter, longer = sorted((one, other), key=len)
    is_derived = longer.removeprefix(shorter) in _ENDINGS_LEFT_ON
    return one == other or same_root or is_derived or other in synonyms().get(one, ())
