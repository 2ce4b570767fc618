"""The quantities known so far, and how the conclusion has used them."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.facts.situation import Situation, Standing
from engverify.model.expressions import Number
from engverify.model.statements import Cue, Definition, Mention, Sentence, Terms
from engverify.notation.names import symbol_key
from engverify.notation.numerals import figures
from engverify.notation.units import UnitSystem
from engverify.reading.statements.cues import RELATIONS
from engverify.reading.statements.grammar import either

COARSEST_RESTATEMENT = 0.025
"""A restated value may be rounded this far, and no further, before it is another number."""
_COARSEST_EXACT = 0.005
_COARSEST_APPROXIMATE = 0.1
"""For "about 300", and for a percentage of one or two figures."""
_CIRCUMSTANCE = re.compile(rf"(?<=\w) {either('opens_circumstance')} ")
"""In "below Vref at the alarm current", the last words describe both sides."""
_FLOAT_NOISE = 1e-9
_OPENING = (0, 40)
"""Where an instruction such as "Find …" stands in its sentence."""


@dataclass(frozen=True, slots=True)
class Appearance:
    """An entry as it stands in the conclusion."""

    entry: Entry
    sentence: Sentence
    mention: Mention
    twins: tuple[Entry, ...] = ()
    """Other facts of the same value, which it may equally be."""


@dataclass
class Pool:
    units: UnitSystem
    is_case: bool
    definitions: dict[str, Definition]
    provisions: list[Provision]
    question: tuple[Sentence, ...]
    sentences_of: dict[int, tuple[Sentence, ...]]
    """Each evidence item's sentences, by its number."""
    situation: Situation = field(init=False)
    entries: list[Entry] = field(default_factory=list)
    appearances: list[Appearance] = field(default_factory=list)
    operands: set[Entry] = field(default_factory=set)
    """Entries that some working took as an input."""
    formulas_used: dict[Provision, Entry] = field(default_factory=dict)
    quoted: set[Provision] = field(default_factory=set)
    """Formulas and ratios that the conclusion repeats without working them out."""
    shows_working: bool = False
    guessed: list[Entry] = field(default_factory=list)
    """Results that no formula or working gave, which a search explained."""
    rounded: dict[Entry, tuple[Entry, str]] = field(default_factory=dict)
    """Counts and round sizes, each with the result that it was taken from and the way that it should round."""
    outranked: set[Entry] = field(default_factory=set)
    """Values that the conclusion names only to say that it takes a higher or a lower one."""
    provision_of: dict[Entry, Provision] = field(init=False)
    _by_symbol: dict[str, list[Entry]] = field(default_factory=dict)
    """The first `_indexed` entries, under their symbols without primes."""
    _indexed: int = 0
    _by_cue: dict[str, list[Sentence]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.provision_of = {provision.entry: provision for provision in self.provisions if provision.entry}
        self.entries += self.provision_of

    @property
    def results(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.origin is Origin.RESULT]

    @property
    def formulas(self) -> list[Provision]:
        return [provision for provision in self.provisions if provision.formula]

    @property
    def mentioned(self) -> set[Entry]:
        """A value that is ruled out is not mentioned just because another has the same digits."""
        twins = (twin for seen in self.appearances for twin in seen.twins if self.standing(twin) > Standing.RULED_OUT)
        return {seen.entry for seen in self.appearances}.union(twins)

    @cached_property
    def asking(self) -> list[Sentence]:
        """The sentences of the question that ask for something."""
        found = [sentence for sentence in self.question if "?" in sentence.plain or sentence.has("request", _OPENING)]
        return found or [*self.question[-1:]]

    @cached_property
    def evidence(self) -> tuple[Sentence, ...]:
        return tuple(sentence for group in self.sentences_of.values() for sentence in group)

    @cached_property
    def asked_terms(self) -> Terms:
        return frozenset().union(*(sentence.terms() for sentence in self.asking))

    @cached_property
    def signed_symbols(self) -> set[str]:
        """Symbols for which the evidence gives a sign convention."""
        sentences = [sentence for sentence in self.evidence if sentence.has("sign")]
        return {symbol_key(word) for sentence in sentences for word in sentence.plain.split()}

    @cached_property
    def worded_limits(self) -> list[tuple[Terms, Terms]]:
        """From "the uplift shall not exceed the weight": the words for the lesser side, and for the greater."""
        rules = [pair for pair in pairwise((*self.evidence[:1], *self.evidence)) if _is_a_rule(pair[1])]
        return [
            _lesser_and_greater(rule, cue, previous)
            for previous, rule in rules
            for cue in rule.cues
            if cue.kind in RELATIONS
        ]

    @cached_property
    def affirmed(self) -> Terms:
        """The words of the question that it does not deny."""
        return frozenset(word.term for sentence in self.question for word in sentence.words if not word.negated)

    def evidence_with(self, cue: str) -> list[Sentence]:
        if cue not in self._by_cue:
            self._by_cue[cue] = [sentence for sentence in self.evidence if sentence.has(cue)]
        return self._by_cue[cue]

    def has_cue(self, kind: str) -> bool:
        return any(sentence.has(kind) for sentence in (*self.question, *self.evidence))

    @cached_property
    def known_terms(self) -> Terms:
        return self.asked_setting.union(*(sentence.terms() for sentence in self.evidence))

    @cached_property
    def asked_setting(self) -> Terms:
        return frozenset().union(*(sentence.terms() for sentence in self.question))

    def asked(self, kind: str) -> list[Cue]:
        return [cue for sentence in self.asking for cue in sentence.found(kind)]

    def standing(self, entry: Entry) -> Standing:
        provision = self.provision_of.get(entry)
        return self.situation.of(provision).standing if provision and provision.item else Standing.APPLIES

    def is_live(self, entry: Entry) -> bool:
        """A value that a calculation could start from: no threshold, coefficient or wrong row."""
        provision = self.provision_of.get(entry)
        if provision is None:
            return entry.origin is not Origin.UNTRACED
        is_threshold = provision.item and provision.is_key and (provision.bound or provision.row)
        return not (provision.is_constant or is_threshold) and self.standing(entry) > Standing.PASSED_OVER

    def named(self, name: str) -> Entry | None:
        """The value that a symbol has at this point."""
        key = symbol_key(name)
        namesakes = self._namesakes(key)
        found = [entry for entry in namesakes if entry.symbol == key and not self._is_threshold(entry)]
        if not found and not self.is_case:
            found = [entry for entry in namesakes if entry.origin is Origin.NOTEBOOK]
        return max(reversed(found), key=self._precedence, default=None)

    def _namesakes(self, key: str) -> list[Entry]:
        for entry in self.entries[self._indexed :]:
            self._by_symbol.setdefault(entry.symbol.replace("'", ""), []).append(entry)
        self._indexed = len(self.entries)
        return self._by_symbol.get(key.replace("'", ""), [])

    def give_symbol(self, entry: Entry, symbol: str) -> None:
        """For an entry that may be in the pool already."""
        if entry.symbol != symbol:
            entry.symbol = symbol
            self.reindex()

    def reindex(self) -> None:
        """Needed after any change to `entries` but adding at the end."""
        self._by_symbol, self._indexed = {}, 0

    def _precedence(self, entry: Entry) -> tuple[bool, Standing]:
        """The conclusion's own value comes before a source's."""
        return not entry.is_fact and not entry.is_hypothetical, self.standing(entry)

    def _is_threshold(self, entry: Entry) -> bool:
        provision = self.provision_of.get(entry)
        return bool(
            provision and (provision.mention.subject or (provision.item and provision.is_key and provision.bound))
        )

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and self.named(key) is not None

    def take(self, entry: Entry) -> None:
        """Record a new result, and that its inputs were used."""
        self.entries.append(entry)
        self.operands |= entry.lineage() - {entry}

    def restated_by(self, number: Number, *, approximate: bool = False) -> Iterator[Entry]:
        """Entries of the same value, newest first."""
        for entry in reversed(self.entries):
            if entry.origin is Origin.NOTEBOOK or not self._could_be(entry, number):
                continue
            values = entry.value_in(number, as_written=True), entry.value_in(number)
            exactly = entry.recipe is None and not approximate
            if any(rounds_to(value, number, exactly=exactly, approximate=approximate) for value in values):
                yield entry

    def _could_be(self, entry: Entry, number: Number) -> bool:
        if number.unit is None or entry.number.unit is None:
            return True
        return alike(entry.number, number, self.units)


def _is_a_rule(sentence: Sentence) -> bool:
    return sentence.has("modal") or (sentence.has("accepted") and " only if " in sentence.plain)


def _lesser_and_greater(rule: Sentence, comparator: Cue, previous: Sentence) -> tuple[Terms, Terms]:
    start, end = comparator.span
    before = rule.terms((rule.plain.rfind(";", 0, start) + 1, start))
    if rule.plain.startswith("It "):
        before |= previous.terms((0, next((cue.span[0] for cue in previous.found("verb")), 0)))
    stop = rule.clause_at(start)[1]
    circumstance = _CIRCUMSTANCE.search(rule.plain, end, stop)
    after = rule.terms((end, circumstance.start() if circumstance else stop))
    is_denied = rule.has("negation", (start - len("not to be "), start))
    is_upper_limit = (comparator.kind in "≤<") != is_denied
    return (before - after, after - before) if is_upper_limit else (after - before, before - after)


def rounds_to(value: float, number: Number, *, exactly: bool = False, approximate: bool = False) -> bool:
    """`exactly` is for stated facts, which lose digits only in a change of unit."""
    gap = abs(value - number.value)
    if math.isnan(gap) or gap <= _FLOAT_NOISE * abs(value):
        return not math.isnan(gap)
    step = _step_of_round_figure(number) if approximate else number.step
    share = _coarsest_rounding(number, step, exactly=exactly, approximate=approximate)
    return gap <= step / 2 * (1 + _FLOAT_NOISE) and gap <= share * abs(value)


def _step_of_round_figure(number: Number) -> float:
    """The zeros of "about 300" are not significant."""
    if number.value != int(number.value) or abs(number.value) < 10:
        return number.step
    digits = str(int(abs(number.value)))
    return 10.0 ** (len(digits) - len(digits.rstrip("0")))


def _coarsest_rounding(number: Number, step: float, *, exactly: bool, approximate: bool) -> float:
    if exactly:
        return _COARSEST_EXACT
    is_round_percentage = number.unit is not None and number.unit.text == "%" and figures(number.value, step) <= 2
    if approximate or is_round_percentage:
        return _COARSEST_APPROXIMATE
    is_whole = number.step >= 1 and not number.unit  # 17 for 17.36 is a choice, not a rounding.
    return _COARSEST_EXACT if is_whole else COARSEST_RESTATEMENT
