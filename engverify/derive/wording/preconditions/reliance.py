"""Whether the conclusion rests on a provision, as opposed to passing over it or only mentioning it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Set

from engverify.derive.wording.phrases import Link, Phrase, whole_sentence
from engverify.derive.wording.preconditions.finding import Need, Precondition, is_about_a_method
from engverify.derive.wording.preconditions.spans import Stretch, cue
from engverify.derive.wording.setting import Setting
from engverify.derive.wording.standing import sets_aside
from engverify.derive.wording.vocabulary import pattern
from engverify.model.packet import Evidence
from engverify.model.pins import Text

# Small whole numbers are everywhere, so they tie nothing to anything.
_COMMONPLACE = frozenset({0.0, 1.0, 2.0, 3.0, 4.0})
_IS_UNITY = re.compile(r"(\w{1,4}) (?:=|is) 1(?:\.0+)? only ")
_Sentence = tuple[Phrase, ...]


class Reliance:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        following = (*setting.sentences[1:], ())
        self._asserting = [
            phrase
            for sentence, after in zip(setting.sentences, following, strict=False)
            for phrase in _asserted(sentence)
            if "=" in phrase.text.content or not _is_taken_back(sentence, after)
        ]
        self._given = _numbers(source.phrase for source in setting.question) | _COMMONPLACE
        self._mentioned = _numbers(setting.phrases)

    def on(self, precondition: Precondition) -> Text | None:
        """The first clause of the conclusion that rests on what the condition governs."""
        governed = self._governed(precondition)
        figures = self.own({number for stretch in governed for number in stretch.numbers}, governed)
        if precondition.governed[0].find(cue("words.neglecting")) and self.user_of(figures):
            return None  # What "may be neglected only if …" was worked out.
        if _is_for_going_beyond(precondition) and not self._is_waved_aside(precondition.item):
            citing = (each for each in self._asserting if precondition.item in self._setting.cited_nearby(each))
            return next((phrase.text for phrase in citing if phrase.heavy & precondition.sentence.heavy), None)
        if figures := self._ranked(precondition) or figures:
            user = self.user_of(figures)
            if user or not self._only_qualifies(precondition):
                return user
        if self._is_waved_aside(precondition.item) or self._takes_the_other_way(precondition):
            return None
        if self._takes_another_value(precondition) or self._takes_another_branch(precondition):
            return None
        return self._citing(precondition, governed) or self._overlooking(precondition)

    def unspoken(self, precondition: Precondition) -> tuple[Text, ...]:
        """The governed sentences, if no figure of theirs is quoted: a bare result may still rest on them."""
        governed = self._governed(precondition)
        figures = self.own({number for stretch in governed for number in stretch.numbers}, governed)
        if self.mentions(figures) or self._is_waved_aside(precondition.item) or self._setting.shows_working:
            return ()
        return tuple(stretch.phrase.sentence for stretch in governed)

    def own(self, figures: Set[float], stretches: Iterable[Stretch]) -> set[float]:
        """Those of the figures that could have come from nowhere but these stretches' sentences."""
        home = {stretch.phrase.sentence for stretch in stretches}
        elsewhere = _numbers(s.phrase for s in self._setting.evidence if s.phrase.sentence not in home)
        return set(figures) - self._given - elsewhere

    def user_of(self, figures: Set[float]) -> Text | None:
        # The 0.40 of a stated 40% is not the rest of a stated 60%.
        others = {each / 100 for each in _numbers(source.phrase for source in self._setting.evidence) - set(figures)}
        wanted = _with_fractions(figures) - self._given - (others - set(figures))
        return next((phrase.text for phrase in self._asserting if wanted & Stretch.of(phrase).numbers), None)

    def mentions(self, figures: Set[float]) -> bool:
        written = {*figures, *(figure / 100 for figure in figures)}
        return bool((written - self._given or figures & _COMMONPLACE) & self._mentioned)

    def _governed(self, precondition: Precondition) -> list[Stretch]:
        sentences = [whole_sentence(text) for text in precondition.item.passage.sentences]
        if precondition.is_heading:
            return [Stretch.of(sentence) for sentence in sentences]
        own = list(precondition.governed)
        if precondition.need is Need.ABSENT and own[1].prose.startswith(", where "):
            own = own[:1]  # "It is not valid in a canal, where squat is …" gives that case its own provision.
        if self._only_qualifies(precondition):
            at = precondition.item.passage.sentences.index(precondition.sentence.text)
            return own + [Stretch.of(sentence) for sentence in sentences[:at]][-1:]
        return own

    def _only_qualifies(self, precondition: Precondition) -> bool:
        """The sentence gives no figure of its own, and so qualifies a provision stated before it."""
        before, after = precondition.governed
        leads = precondition.condition.start < (precondition.sentence.verb_at or 0)
        only = before.phrase.prose.find(" only ", 0, before.end)
        has_a_figure = (before.before(only) if only > 0 else before).numbers or (leads and after.numbers)
        if precondition.is_heading or has_a_figure or self._ranked(precondition):
            return False
        return is_about_a_method(precondition.sentence) or self._refers_back(precondition)

    def _refers_back(self, precondition: Precondition) -> bool:
        """As in "Tabulated currents are not for …", after a sentence that gives a tabulated current."""
        sentences = precondition.item.passage.sentences
        at = sentences.index(precondition.sentence.text)
        subject = {word.stem for word in precondition.sentence.subject}
        if at and f"{precondition.sentence.text.content.split()[0]} = " in sentences[at - 1].content:
            return True  # "F0 is not for …", after the formula for F0.
        return bool(at and len(subject) > 1 and subject <= whole_sentence(sentences[at - 1]).stems)

    def _ranked(self, precondition: Precondition) -> set[float]:
        """The figures meant by "the longer distances": the greatest, or least, of each sentence that has several."""
        subject = Stretch.of(precondition.sentence).before(precondition.sentence.verb_at or 0)
        pick = max if subject.find(cue("words.larger")) else min if subject.find(cue("words.smaller")) else None
        if pick is None or any(stretch.numbers for stretch in precondition.governed):
            return set()
        offered = (Stretch.of(whole_sentence(text)).numbers for text in precondition.item.passage.sentences)
        return {pick(numbers) for numbers in offered if len(numbers) > 1}

    def _is_waved_aside(self, item: Evidence) -> bool:
        citing = [sentence for sentence in self._setting.sentences if item in self._setting.cited_nearby(sentence[0])]
        # "The sand has no cohesion, so [1] applies" denies something, and relies on the item all the same.
        invoked = (each for sentence in citing for each in _asserted(sentence) if each.has("working.invoking"))
        is_invoked = any(item in self._setting.cited(phrase) for phrase in invoked)
        return not is_invoked and any(len(_asserted(sentence)) < len(sentence) for sentence in citing)

    def _takes_another_branch(self, precondition: Precondition) -> bool:
        """Of "1.0 without a retarder and 1.2 with one", the working has the 1.2."""
        governed = {number for stretch in precondition.governed for number in stretch.numbers}
        whole = Stretch.of(precondition.sentence)
        others = self.own(whole.numbers - governed - precondition.condition.numbers, [whole])
        return bool(governed) and governed <= _COMMONPLACE and bool(self.user_of(others))

    def _takes_another_value(self, precondition: Precondition) -> bool:
        """ "F is 1 only for counterflow", and the working has the F = 0.92 of another source."""
        neutral = _IS_UNITY.match(precondition.sentence.text.content)
        if not neutral:
            return False
        passages = " ".join(dict.fromkeys(source.phrase.sentence.content for source in self._setting.sources))
        values = re.findall(rf"\b{re.escape(neutral[1])} (?:=|is) (\d*\.\d+)", passages)
        return bool(self.user_of({float(value) for value in values} - {1.0}))

    def _takes_the_other_way(self, precondition: Precondition) -> bool:
        """The item names a method that "may be used only …", and the conclusion echoes another of its sentences."""
        said = {word.stem for phrase in self._asserting for word in phrase.words if not word.negated}
        named = {word.stem for word in precondition.sentence.subject if not cue("words.methods").match(word.written)}
        others = [whole_sentence(text) for text in precondition.item.passage.sentences]
        ways = [each.stems - precondition.sentence.stems for each in others if each is not precondition.sentence]
        is_its_own = bool(named) and all(
            named.isdisjoint(each.stems) for each in others if each is not precondition.sentence
        )
        echoed = (way for way in ways if len(way & said) > len(way) / 2)
        return is_its_own and " may " in precondition.sentence.prose and named.isdisjoint(said) and any(echoed)

    def _overlooking(self, precondition: Precondition) -> Text | None:
        """An item that does nothing but exclude a case speaks for the rest of the evidence."""
        if precondition.need is not Need.ABSENT or len(precondition.item.passage.sentences) > 1:
            return None
        case = _stems([precondition.condition])
        is_mentioned = any(case <= phrase.stems for phrase in self._setting.phrases)
        return None if precondition.sentence.has_value or is_mentioned else self._setting.phrases[-1].text

    def _citing(self, precondition: Precondition, governed: list[Stretch]) -> Text | None:
        """A clause that cites the item for a result; if the item says other things too, in the provision's words."""
        item = precondition.item
        home = {stretch.phrase.sentence for stretch in governed}
        others = [Stretch.of(whole_sentence(text)) for text in item.passage.sentences if text not in home]
        others = [other for other in others if other.phrase.has_value]
        if self.user_of(self.own({number for other in others for number in other.numbers}, others)):
            return None
        own_words = _stems(governed) - _stems(others)
        for phrase in self._asserting:
            if item not in self._setting.cited_nearby(phrase):
                continue
            sentence = self._setting.sentence_of(phrase)
            said = {word.stem for each in sentence for word in each.words if not word.negated}
            if not others or self._only_qualifies(precondition) or len(own_words & said) > 1:
                return phrase.text
        return None


def _is_for_going_beyond(precondition: Precondition) -> bool:
    """As in "a window above 64 kB can be used only if …", whose figure no working would repeat."""
    before, _ = precondition.governed
    subject = before.before(precondition.sentence.verb_at or 0)
    return precondition.need is Need.SHOWN and bool(subject.numbers and subject.find(pattern("working.comparing")))


def _asserted(sentence: _Sentence) -> _Sentence:
    """The clauses that neither suppose a thing nor set it aside; what follows from doing so is asserted again."""
    if not any(map(_holds_off, sentence)):
        return sentence
    last = max(index for index, phrase in enumerate(sentence) if _holds_off(phrase))
    rest = sentence[last + 1 :]
    return rest if rest and rest[0].link is Link.CONSEQUENCE and not sentence[last].has_value else ()


def _is_taken_back(sentence: _Sentence, following: _Sentence) -> bool:
    """As in "E2 allows 15% more for braced beams. This one is unbraced."."""
    remarks = (*sentence[1:], *following[:1])
    return any(
        not each.has_value and not each.decisions and (each.has("grammar.negators") or each.negated) for each in remarks
    )


def _holds_off(phrase: Phrase) -> bool:
    describes = phrase.has("scope.coverage") and not phrase.has("working.invoking")
    denies = phrase.negated and not phrase.decisions and not phrase.has("working.comparing")
    return bool(sets_aside(phrase) or describes or denies or cue("words.supposing").search(phrase.prose))


def _numbers(phrases: Iterable[Phrase]) -> set[float]:
    return {number for phrase in phrases for number in Stretch.of(phrase).numbers}


def _stems(stretches: Iterable[Stretch]) -> set[str]:
    return {word.stem for stretch in stretches for word in stretch.telling}


def _with_fractions(figures: Set[float]) -> set[float]:
    """In working, 20% is written 0.2, 1.2 or 0.8."""
    shares = {figure / 100 for figure in figures if figure > 1}
    return {*figures, *(round(each, 9) for share in shares for each in (share, 1 + share, 1 - share))}
