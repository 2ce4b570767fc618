"""Everything that a clause of the conclusion may rest on: the question, the evidence and the rest of the conclusion."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from engverify.derive.wording.figures import figures_in
from engverify.derive.wording.phrases import VALUE, Link, Phrase, Word
from engverify.derive.wording.records import Kind
from engverify.derive.wording.splitting import split_sentence
from engverify.derive.wording.vocabulary import concern_stems, concerns, general_stems, narration, pattern
from engverify.model.packet import Evidence, Packet, Passage
from engverify.model.pins import Pin, Text
from engverify.reading.citations import cited_items
from engverify.reading.words import stem, terms

_WORKING = re.compile(r"(?:\d[^=]{0,12}(?:[×*·/÷+−]|\s[-x]\s|\\times|\\cdot)[ (]*\d|\\frac|√).*[=≈]")
_LONGEST_CAPTION = 5
_SHARED_ROOT = 6
_ADJECTIVE_ENDINGS = ("al", "ic", "ar")
_PREFIXES = ("inter", "under", "trans", "over", "super", "micro", "milli", "counter", "electr", "therm", "hydro")


@dataclass(frozen=True)
class Source:
    """A clause of the question (`item` is None) or of an evidence item."""

    phrase: Phrase
    item: Evidence | None
    sentence_stems: frozenset[str]
    passage_stems: frozenset[str]


@dataclass(frozen=True, slots=True)
class Ruling:
    """What one test makes of a clause."""

    kind: Kind
    why: str = ""
    sources: tuple[Source, ...] = ()
    decisive: bool | None = None
    """Whether the answer rests on the clause; None leaves that to its place in the sentence."""


class Setting:
    def __init__(self, packet: Packet) -> None:
        self.packet = packet
        self._citations: dict[str, tuple[Evidence, ...]] = {}
        self.question = tuple(_sources(packet.question, None))
        request = " ".join(source.phrase.prose for source in self.question if source.phrase.asks)
        asked = frozenset(map(stem, re.findall(r"[a-z]+", request)))
        self.sentences = tuple(each for text in _texts(packet.conclusion) if (each := split_sentence(text, asked)))
        self.phrases = tuple(phrase for sentence in self.sentences for phrase in sentence)
        self.evidence = tuple(source for item in packet.evidence for source in _sources(item.passage, item))
        self.sources = self.question + self.evidence
        self.provisions = _by_sentence(self.evidence)
        self.computes = any(phrase.has_value for phrase in self.phrases)
        self.shows_working = any(_WORKING.search(phrase.sentence.content) for phrase in self.phrases)
        self.fails = any(not decision.favourable for phrase in self.phrases for decision in phrase.decisions)
        self.question_stems = _stems(source.phrase for source in self.question)

    @cached_property
    def source_stems(self) -> frozenset[str]:
        headings = [f"{item.title} {item.source.content if item.source else ''}" for item in self.packet.evidence]
        headings += [self.packet.title.content] if self.packet.title else []
        names = [variable.name for variable in self.packet.variables]
        # Whole sentences, since a word inside a formula or a citation is masked in a phrase.
        texts = {source.phrase.sentence.content for source in self.sources}
        return frozenset(terms(" ".join([*headings, *names, *texts]))) | _stems(s.phrase for s in self.sources)

    @cached_property
    def concluded_values(self) -> frozenset[float]:
        return frozenset(figure.value for phrase in self.phrases for figure in figures_in(phrase))

    @cached_property
    def label_stems(self) -> frozenset[str]:
        """The words by which the conclusion names its numbers and inputs."""
        labels: set[str] = set()
        for index, phrase in enumerate(self.phrases):
            leads_in = phrase.verb_at is None and not phrase.decisions and self._next_has_value(index)
            if self.is_declared(phrase) or (leads_in and not phrase.has("scope.generalities")):
                labels |= phrase.stems
            elif phrase.states_value and not self._only_repeats_givens(phrase):
                labels |= {word.stem for word in phrase.words if word.start < phrase.prose.rfind(VALUE) + 3}
        return frozenset(labels)

    @cached_property
    def excluded_stems(self) -> frozenset[str]:
        """What the question leaves to another check."""
        excluding = [s for s in self.question if s.phrase.has("asides.limitations") and not s.phrase.asks]
        return frozenset(stem for source in excluding for stem in source.sentence_stems)

    @cached_property
    def examined_stems(self) -> frozenset[str]:
        """What the question asks about, the evidence quantifies or the conclusion computes."""
        asked = _stems(s.phrase for s in self.question if not s.phrase.has("asides.limitations"))
        quantified = {
            stem
            for source in self.evidence
            if not self.computes or re.search(r"[\d=]", source.phrase.sentence.content)
            for stem in source.sentence_stems
        }
        titles = frozenset(terms(" ".join(item.title for item in self.packet.evidence)))
        excluded = [concern for concern in concerns() if concern.raised_by & self.excluded_stems]
        left_out = {stem for concern in excluded for stem in concern.examined_by}
        return (asked | quantified | titles) - (left_out & self.excluded_stems) | self.label_stems

    @cached_property
    def subject_stems(self) -> frozenset[str]:
        """The things under review: those that the question opens with, asks about or sizes, and those worked on."""
        first = self.question[0].phrase.sentence if self.question else None
        central = _stems(
            s.phrase for s in self.question if s.phrase.asks or s.phrase.has_value or s.phrase.sentence is first
        )
        spoken_of = {word.stem for source in self.question for word in source.phrase.subject}
        own_title = self.packet.title.content if self.packet.title else ""
        titles = terms(" ".join([own_title, *(item.title for item in self.packet.evidence)]))
        return central | spoken_of | set(titles) | _stems(s.phrase for s in self.evidence) | self.label_stems

    def novel(self, words: Iterable[Word]) -> list[Word]:
        """The words that nothing in the packet, and no calculation in general, accounts for."""
        known = (general_stems(), self.source_stems, self.label_stems)
        return [
            word
            for word in words
            if not word.name and not any(word.stem in stems for stems in known) and not self._has_relative(word.stem)
        ]

    def strangers(self, phrase: Phrase) -> list[Word]:
        """The clause's words that neither a source nor any other sentence of the conclusion has."""
        elsewhere = _stems(each for each in self.phrases if each.sentence is not phrase.sentence)
        raising = concern_stems() - narration("quantities")
        return [
            word
            for word in phrase.words
            if not word.name
            and (word.stem not in general_stems() or word.stem in raising)
            and word.stem not in self.source_stems | elsewhere
            and not self._has_relative(word.stem)
        ]

    def is_caption(self, phrase: Phrase) -> bool:
        """A few words that head a piece of working, though they end in a full stop: "Step 2: radiated power."."""
        sentence = self.sentence_of(phrase)
        last = self._index_by_phrase[id(sentence[-1])]
        if last + 1 == len(self.phrases) or any(
            each.verb_at is not None or each.decisions or each.negated for each in sentence
        ):
            return False
        if phrase.has("scope.dismissals") or phrase.has("scope.praise") or len(phrase.words) > _LONGEST_CAPTION:
            return False
        runs_in = self._last_value_on.get(phrase.text.pin(), -1) > last and _opens_its_line(sentence[0])
        return runs_in or bool(re.match(r"step \d", sentence[0].prose))

    def unexamined(self, words: Iterable[Word], *, dismissed: bool = False) -> list[Word]:
        """The words that raise a limit state or other concern which nothing here examines.

        One that the evidence raises only on a condition may be `dismissed` without a calculation.
        """
        return [
            word
            for word in words
            for concern in concerns()
            if word.stem in concern.raised_by
            and (word.stem not in self._conditional_stems or not dismissed)
            and word.stem not in self.label_stems
            and (word.stem in self.excluded_stems - self._asked or not concern.examined_by & self.examined_stems)
        ]

    def is_worked(self, phrase: Phrase) -> bool:
        """The clause's sentence has a number or formula in it."""
        return any(each.has_value for each in self.sentence_of(phrase))

    def is_declared(self, phrase: Phrase) -> bool:
        """An assumption declares its clause; "Given:" declares its sentence, up to any conclusion drawn in it."""
        headed = False
        for each in self.sentence_of(phrase):
            opener = pattern("grammar.declarations").match(re.sub(r"^(?:we|i)(?:'ll| will| have)? ", "", each.prose))
            headed = (headed and each.link is not Link.CONSEQUENCE) or bool(opener and len(each.words) == 1)
            if each is phrase:
                return headed or bool(opener and opener[0].startswith(("assum", "suppos")))
        return False

    def cited_nearby(self, phrase: Phrase) -> tuple[Evidence, ...]:
        """The items that the clause cites, or failing that its sentence."""
        return self.cited(phrase) or self._cited_in(phrase.sentence.content)

    def cited(self, phrase: Phrase) -> tuple[Evidence, ...]:
        return self._cited_in(phrase.text.content)

    def _cited_in(self, text: str) -> tuple[Evidence, ...]:
        if text not in self._citations:
            self._citations[text] = cited_items(text, self.packet.evidence)
        return self._citations[text]

    def sentence_of(self, phrase: Phrase) -> tuple[Phrase, ...]:
        return self._sentence_by_phrase[id(phrase)]

    def before(self, phrase: Phrase) -> tuple[Phrase, ...]:
        """The earlier clauses of the conclusion, nearest first."""
        return self.phrases[: self._index_by_phrase[id(phrase)]][::-1]

    def after(self, phrase: Phrase) -> tuple[Phrase, ...]:
        return self.phrases[self._index_by_phrase[id(phrase)] + 1 :]

    @cached_property
    def _conditional_stems(self) -> frozenset[str]:
        return _stems(source.phrase for source in self.evidence if source.phrase.condition)

    @cached_property
    def _asked(self) -> frozenset[str]:
        return _stems(s.phrase for s in self.question if s.phrase.asks)

    @cached_property
    def _sentence_by_phrase(self) -> dict[int, tuple[Phrase, ...]]:
        return {id(phrase): sentence for sentence in self.sentences for phrase in sentence}

    @cached_property
    def _index_by_phrase(self) -> dict[int, int]:
        return {id(phrase): index for index, phrase in enumerate(self.phrases)}

    @cached_property
    def _last_value_on(self) -> dict[Pin, int]:
        """For each line, the index of its last phrase with a value."""
        return {phrase.text.pin(): index for index, phrase in enumerate(self.phrases) if phrase.has_value}

    def _only_repeats_givens(self, phrase: Phrase) -> bool:
        """In "the signals are also fit for 125 km/h" the words make a new claim, and do not name the figure."""
        if not phrase.has("scope.additions") or "=" in phrase.text.content:
            return False
        given = {figure.value for source in self.question for figure in figures_in(source.phrase)}
        return all(figure.value in given for figure in figures_in(phrase))

    def _has_relative(self, stem: str) -> bool:
        """The stemmer keeps "triangle" and "triangular" apart."""
        is_their_root = len(stem) >= _SHARED_ROOT - 1 and any(
            stem + ending in self.source_stems for ending in _ADJECTIVE_ENDINGS
        )
        return is_their_root or (len(stem) >= _SHARED_ROOT and stem[:_SHARED_ROOT] in self._roots)

    @cached_property
    def _roots(self) -> frozenset[str]:
        return frozenset(stem[:_SHARED_ROOT] for stem in self.source_stems if not stem.startswith(_PREFIXES))

    def _next_has_value(self, index: int) -> bool:
        phrase = self.phrases[index]
        if self.is_caption(phrase):
            return True
        if phrase is self.sentence_of(phrase)[-1] and phrase.prose.endswith((".", "!")):
            return False
        return any(later.has_value for later in self.phrases[index + 1 : index + 3])


def _by_sentence(sources: Iterable[Source]) -> tuple[tuple[Source, ...], ...]:
    return tuple(tuple(clauses) for _, clauses in groupby(sources, lambda source: source.phrase.sentence))


def _opens_its_line(phrase: Phrase) -> bool:
    before = phrase.text.pin().quote.partition(phrase.text.content.split()[0])[0]
    return not re.search(r"[A-Za-z]{2}", before)


def _stems(phrases: Iterable[Phrase]) -> frozenset[str]:
    return frozenset(stem for phrase in phrases for stem in phrase.stems)


def _texts(passage: Passage) -> Iterator[Text]:
    """Sentences, then each table row read as a sentence."""
    yield from passage.sentences
    for table in passage.tables:
        for row in (table.header, *table.rows):
            if row:
                yield Text.on_line(": ".join(cell.content for cell in row if cell.content), row[0].pin())


def _sources(passage: Passage, item: Evidence | None) -> Iterator[Source]:
    sentences = [split_sentence(text) for text in _texts(passage)]
    passage_stems = _stems(phrase for sentence in sentences for phrase in sentence)
    for sentence in sentences:
        for phrase in sentence:
            yield Source(phrase, item, _stems(sentence), passage_stems)
