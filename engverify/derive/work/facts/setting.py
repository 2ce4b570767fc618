"""What the words of a case affirm and deny, for setting against the words of a condition."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, pairwise, product

from engverify.derive.work.facts.contrasts import condition_words, contrasts_between
from engverify.derive.work.facts.keys import HOLDS
from engverify.derive.work.facts.provision import ANY_KIND, Provision, is_label, labels_among
from engverify.model.packet import Evidence
from engverify.model.pins import Pin
from engverify.model.statements import Sentence, Terms, Word
from engverify.reading.statements.cues import RELATIONS, term
from engverify.reading.statements.grammar import listed
from engverify.reading.words import word_lists

Spoken = tuple[Word, Sentence]
Sense = tuple[str, bool]
"""A term, and whether it is denied."""
Rule = tuple[Sentence, Evidence | None]
"""With its item, where that states any value."""
_SHORTEST_ROOT = 3


@dataclass(frozen=True, slots=True)
class LabelFit:
    """Whether the case is of the class, grade or zone that a provision is for."""

    matches: bool
    wanted: str
    at: Pin


class Setting:
    def __init__(self, sentences: Iterable[Sentence], provisions: list[Provision], evidence: Iterable[Rule]) -> None:
        self._words = [(word, sentence) for sentence in sentences for word in sentence.words]
        plain = [(sentence, item) for sentence, item in evidence if not sentence.has("subordinator")]
        self._rules = [(sentence, item) for sentence, item in plain if sentence.has("modal") or not sentence.mentions]
        # A site report may say what the question does not: "No load tests will be made".
        self._words += [(word, each) for each, _ in plain if _reports_an_absence(each) for word in each.words]
        self._words += [(word, each) for each, _ in plain if _reports_an_occurrence(each) for word in each.words]
        own = {word.term for word, _ in self._words if is_label(word)}
        # "R-32 is class A2L" gives the case its class, and "R-410A is class A1" does not.
        named = {word.term for word, _ in self._words}
        reports = (each for each, _ in plain if not each.mentions)
        linked = [each for each in reports if not own.isdisjoint(each.terms()) or _is_about(each, named)]
        self._linked_labels = [(label, each) for each in linked for label in labels_among(each.words)]
        self._labels_in_evidence = _stated_labels(provisions)
        senses = {sense(word) for word, _ in self._words}
        affirmed = {term for term, is_denied in senses if not is_denied}
        # "Grade S355" also affirms a bare "S355".
        self.affirmed = affirmed | {value for term in affirmed if len(value := term.partition(":")[2]) > 1}
        self.affirmed |= _system_of_units(provisions)
        self.denied = {term for term, is_denied in senses if is_denied}

    def said_elsewhere(self, item: Evidence | None, *, by_rules: bool) -> set[str]:
        """The words of other items' unconditional rules and reports: "The room is used for drawing"."""
        others = (
            each
            for each, source in self._rules
            if (source is not item or _names_the_one_to_use(each)) and (by_rules or not each.has("modal"))
        )
        words = (word for sentence in others for word in sentence.words)
        return {word.term for word in words if not word.negated}

    def first_of(self, terms: set[str]) -> Spoken | None:
        return next(((word, sentence) for word, sentence in self._words if sense(word)[0] in terms), None)

    def opposite_of(self, marks: list[Word]) -> Spoken | None:
        """The "wet" of a wet-pipe system, for a rule on dry-pipe systems: both qualify the same word."""
        for (mark, noun), ((word, sentence), (after, _)) in product(pairwise(marks), pairwise(self._words)):
            is_affirmed = not (mark.negated or word.negated) and mark.term not in self.affirmed
            if is_affirmed and noun.term == after.term and contrasts_between(frozenset({w.term}) for w in (mark, word)):
                return word, sentence
        return None

    def meets(self, marks: list[Word]) -> bool:
        return all(term in (self.denied if is_denied else self.affirmed) for term, is_denied in map(sense, marks))

    def label_fit(self, marks: list[Word], sentence: Sentence) -> LabelFit | None:
        """`sentence` is where the marks stand."""
        labels = labels_among(marks)
        stated = (
            _of_the_same_kind(labels, each) for each in (self._words, self._linked_labels, self._labels_in_evidence)
        )
        kin = next(filter(None, stated), [])
        wanted = [label for label in labels if not label.negated]
        if not kin or not wanted:
            return None
        fitting = [spoken for spoken in kin if any(_covers(label, spoken[0], sentence) for label in wanted)]
        # A cell for Category II and Class 1 is not for Category II and Class 2.
        if fitting and ANY_KIND not in map(_noun, wanted):
            met = {_noun(word) for word, _ in fitting}
            asked = set(map(_noun, wanted)) - met
            if missed := [spoken for spoken in kin if _noun(spoken[0]) in asked]:
                fitting, kin = [], missed
        word, source = (fitting or kin)[0]
        shown = " or ".join(label.term.replace(":", " ") for label in labels)
        return LabelFit(bool(fitting), shown, source.pin(word.span))


def _is_about(report: Sentence, named: set[str]) -> bool:
    """ "The Dunmore branch is category D", where the question has the Dunmore branch."""
    subject = report.terms((0, next((cue.span[0] for cue in report.found("verb")), 0)))
    return len(subject) > 1 and subject <= named and len(labels_among(report.words)) == 1 and not report.has("modal")


def _names_the_one_to_use(rule: Sentence) -> bool:
    """ "Design shall use the dry-season value", beside the values."""
    return rule.has("modal") and not rule.mentions and term("value") in rule.terms()


def _reports_an_occurrence(sentence: Sentence) -> bool:
    """ "The heaters run in freezing weather, which occurs at this site"."""
    is_rule = sentence.mentions or any(map(sentence.has, ("obligation", "permission", "negation", "only")))
    return not is_rule and any(phrase in sentence.plain for phrase in listed("speaks_of_this_site"))


def _reports_an_absence(sentence: Sentence) -> bool:
    is_rule = sentence.mentions or sentence.conditions or sentence.has("obligation") or sentence.has("permission")
    return (sentence.plain.startswith(listed("reports_absence")) or " has no " in sentence.plain) and not is_rule


def _covers(label: Word, stated: Word, sentence: Sentence) -> bool:
    """ "M20 and larger" and "up to DN50" cover other sizes than their own."""
    (noun, limit), (stated_noun, size) = label.term.split(":", 1), stated.term.split(":", 1)
    bound = _bound_on(label, sentence)
    if bound and noun == stated_noun and limit.isdecimal() and size.isdecimal():
        return HOLDS[bound](int(size), int(limit))
    return noun in (stated_noun, ANY_KIND) and limit == size


def _bound_on(label: Word, sentence: Sentence) -> str:
    start, end = label.span
    before = (cue.kind for cue in sentence.cues if cue.kind in RELATIONS and cue.span[1] + 1 == start)
    after = (relation for relation in "≤≥" if sentence.has(f"trailing {relation}", (end, end + len(" o"))))
    return next(chain(before, after), "")


def sense(word: Word) -> Sense:
    """ "Unbraced" is "braced", denied."""
    root = word.term.removeprefix("un")
    return (root, not word.negated) if root != word.term and len(root) >= _SHORTEST_ROOT else (word.term, word.negated)


def _noun(label: Word) -> str:
    return label.term.partition(":")[0]


def _of_the_same_kind(labels: list[Word], spoken: list[Spoken]) -> list[Spoken]:
    nouns = set(map(_noun, labels))
    stated = [(word, at) for word, at in spoken if is_label(word) and not word.negated]
    if ANY_KIND in nouns:
        return [(word, at) for word, at in stated if word.term.partition(":")[2].isalpha()]
    kinds = {(_noun(label), "/" in label.term) for label in labels}  # Column C3 is not of a grade such as C30/37.
    return [(word, at) for word, at in stated if (_noun(word), "/" in word.term) in kinds]


def _stated_labels(provisions: list[Provision]) -> list[Spoken]:
    """Labels that the evidence states as facts, rather than as the conditions of its branches."""
    branching = {p.sentence for p in provisions if p.item and (p.siblings or p.row) and labels_among(p.marks)}
    sentences = [p.sentence for p in provisions if p.item and not p.row and p.sentence not in branching]
    return [(label, s) for s in sentences for label in labels_among(s.words) if not _is_condition(label, s)]


def _is_condition(label: Word, sentence: Sentence) -> bool:
    at = label.span[0]
    return any(start <= at < end and not sentence.has("verb", (start, at)) for start, end in sentence.conditions)


def _system_of_units(provisions: list[Provision]) -> Terms:
    """What the givens are all measured in, for "k is 1.0 in SI units and 1.486 in US customary units"."""
    units = (each.entry.number.unit for each in provisions if each.entry and not each.item)
    spellings = {spelling for unit in units if unit for spelling, _ in unit.factors}
    systems = [
        name for name in ("metric", "customary") if spellings & set(word_lists("conditions")["units"][name].split())
    ]
    return condition_words(systems[0]) if len(systems) == 1 else frozenset()
