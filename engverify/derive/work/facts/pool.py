"""The quantities known so far, and how the conclusion has used them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from engverify.derive.work.facts.entries import Entry, Origin, alike
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Situation, Standing
from engverify.model.expressions import Number
from engverify.model.statements import Cue, Definition, Mention, Sentence, Terms
from engverify.notation.names import symbol_key
from engverify.notation.numerals import figures
from engverify.notation.units import UnitSystem
from engverify.reading.statements.cues import RELATIONS

COARSEST_RESTATEMENT = 0.025
"""A restated value may be rounded this far, and no further, before it is another number."""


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
    shows_working: bool = False
    guessed: list[Entry] = field(default_factory=list)
    """Results that no formula or working gave, which a search explained."""
    rounded: dict[Entry, tuple[Entry, str]] = field(default_factory=dict)
    """Counts and round sizes, each with the result that it was taken from and the way that it should round."""
    provision_of: dict[Entry, Provision] = field(init=False)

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
        return {entry for seen in self.appearances for entry in (seen.entry, *seen.twins)}

    @cached_property
    def asking(self) -> list[Sentence]:
        """The sentences of the question that ask for something."""
        return [
            sentence for sentence in self.question if "?" in sentence.plain or sentence.has("request", (0, 40))
        ] or [*self.question[-1:]]

    @cached_property
    def asked_terms(self) -> Terms:
        return frozenset().union(*(sentence.terms() for sentence in self.asking))

    @cached_property
    def signed_symbols(self) -> set[str]:
        """Symbols for which the evidence gives a sign convention."""
        sentences = [s for group in self.sentences_of.values() for s in group if s.has("sign")]
        return {symbol_key(word) for sentence in sentences for word in sentence.plain.split()}

    @cached_property
    def worded_limits(self) -> list[tuple[Terms, Terms]]:
        """From "the uplift shall not exceed the weight": the words for the lesser side, and for the greater."""
        found = []
        for sentence in (s for group in self.sentences_of.values() for s in group if s.has("modal")):
            for cue in (cue for cue in sentence.cues if cue.kind in RELATIONS):
                before = sentence.terms((sentence.plain.rfind(";", 0, cue.span[0]) + 1, cue.span[0]))
                after = sentence.terms((cue.span[1], sentence.clause_at(cue.span[0])[1]))
                is_upper = (cue.kind in "≤<") != sentence.has(
                    "negation", (cue.span[0] - len("not to be "), cue.span[0])
                )
                found.append((before - after, after - before) if is_upper else (after - before, before - after))
        return found

    def has_cue(self, kind: str) -> bool:
        return any(sentence.has(kind) for group in (self.question, *self.sentences_of.values()) for sentence in group)

    @cached_property
    def known_terms(self) -> Terms:
        return frozenset().union(*(s.terms() for group in (self.question, *self.sentences_of.values()) for s in group))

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
        if provision.is_constant or (provision.item and provision.is_key and (provision.bound or provision.row)):
            return False
        return self.standing(entry) > Standing.PASSED_OVER

    def named(self, name: str) -> Entry | None:
        """The value that a symbol has at this point."""
        key = symbol_key(name)
        found = [entry for entry in self.entries if entry.symbol == key and not self._is_threshold(entry)]
        if not found and not self.is_case:
            loose = key.replace("'", "")
            found = [e for e in self.entries if e.origin is Origin.NOTEBOOK and e.symbol.replace("'", "") == loose]
        if not found:
            return None
        return max(
            reversed(found), key=lambda entry: (not entry.is_fact and not entry.is_hypothetical, self.standing(entry))
        )

    def _is_threshold(self, entry: Entry) -> bool:
        provision = self.provision_of.get(entry)
        return bool(provision and provision.mention.subject)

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
            for value in {entry.value_in(number, as_written=True), entry.value_in(number)}:
                if rounds_to(value, number, exactly=entry.recipe is None and not approximate, approximate=approximate):
                    yield entry
                    break

    def _could_be(self, entry: Entry, number: Number) -> bool:
        if number.unit is None or entry.number.unit is None:
            return True
        return alike(entry.number, number, self.units)


def rounds_to(value: float, number: Number, *, exactly: bool = False, approximate: bool = False) -> bool:
    """`exactly` is for stated facts, which lose digits only in a change of unit."""
    gap = abs(value - number.value)
    if math.isnan(gap) or gap <= 1e-9 * abs(value):
        return not math.isnan(gap)
    step = number.step
    if approximate and number.value == int(number.value) and abs(number.value) >= 10:
        digits = str(int(abs(number.value)))
        step = 10.0 ** (len(digits) - max(1, len(digits.rstrip("0"))))
    is_whole = number.step >= 1 and not number.unit and not approximate  # 17 for 17.36 is a choice, not a rounding.
    limit = 0.005 if exactly or is_whole else COARSEST_RESTATEMENT * (1 + 3 * approximate)
    if not exactly and figures(number.value, step) <= 2 and number.unit and number.unit.text == "%":
        limit = 0.1
    return gap <= step / 2 * (1 + 1e-9) and gap <= limit * abs(value)
