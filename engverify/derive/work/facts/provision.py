"""A value or formula that the question or the evidence states, with the words that say when it applies."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from engverify.derive.work.facts.entries import Entry
from engverify.model.expressions import Expr
from engverify.model.packet import Evidence
from engverify.model.pins import Pin
from engverify.model.statements import Cue, Mention, Sentence, Terms, Word
from engverify.reading.statements.grammar import inside
from engverify.reading.statements.roles import ALTERNATIVE

ANY_KIND = "*"
"""The noun of a label that is given as a bare letter."""


@dataclass(frozen=True, slots=True)
class Key:
    """A quantity in a condition. `excludes` turns it round: "unless it is within 4 ft"."""

    mention: Mention
    sentence: Sentence
    excludes: bool = False
    implied_bound: str = ""
    """From outside its own words: a column headed "Span up to", or "use the next higher row"."""

    @property
    def bound(self) -> str:
        return self.mention.bound or self.implied_bound

    @property
    def is_range(self) -> bool:
        """It is "up to 40 mm" or "10 to 40 mm", rather than "at 40 mm"."""
        return bool(self.bound or self.mention.upper)


@dataclass(eq=False)
class Provision:
    """A value (`entry`) or a formula (`formula`) that the question or an evidence item states."""

    sentence: Sentence
    mention: Mention
    item: Evidence | None
    entry: Entry | None = None
    formula: Expr | None = None
    head: Expr | None = None
    """What the formula equals, where that is more than one symbol."""
    symbol: str = ""
    bound: str = ""
    keys: list[Key] = field(default_factory=list)
    marks: list[Word] = field(default_factory=list)
    """The words that set it apart from its siblings, or that state its condition."""
    siblings: list[Provision] = field(default_factory=list)
    """Alternatives to it, itself included: the other rows of its table, or branches of its rule."""
    is_conditional: bool = False
    is_any_of: bool = False
    """Its marks list cases, and one is enough: "for hospitals, schools or theatres"."""
    is_fallback: bool = False
    """It is for "other" cases."""
    instead_of: list[Provision] = field(default_factory=list)
    """For a fallback: what the sentence before it provides."""
    not_for: list[list[Word]] = field(default_factory=list)
    """The cases for which its source rules it out."""
    governed_by: Provision | None = None
    """A like value that a rule asks for in its place."""
    row: tuple[Sentence, ...] = ()
    column: int = 0
    head_text: str = ""
    """The head of its column."""
    is_constant: bool = False
    """A conversion factor, or a coefficient in a formula."""
    is_in_title: bool = False
    """Working may take it, and need not."""

    @property
    def at(self) -> Pin:
        return self.sentence.pin(self.mention.span)

    @property
    def name(self) -> Terms:
        return self.entry.name if self.entry else self.mention.name

    @property
    def is_key(self) -> bool:
        return self.mention.is_key or (bool(self.row) and self.column == 0 and len(self.row) > 1)

    @property
    def is_payload(self) -> bool:
        """It is what its sentence provides: no condition, constant, listed option, tolerance or count in passing."""
        mention, number = self.mention, self.mention.number
        is_count = mention.in_words and number is not None and number.value >= 1 and not number.unit
        return not (self.is_constant or self.is_key or mention.options or mention.is_tolerance or is_count)

    @property
    def shown(self) -> str:
        start, end = self.sentence.source_span(self.mention.span)
        return str(self.entry) if self.entry and not self.mention.upper else self.sentence.text.content[start:end]

    @property
    def is_advice(self) -> bool:
        """As in "20 dB is recommended, but is not required"."""
        sentence = self.sentence
        waivers = [cue.span for cue in sentence.found("dismissal")]
        return sentence.has("advice") and all(inside(cue.span[0], waivers) for cue in sentence.found("modal"))

    @property
    def is_one_of_all(self) -> bool:
        """Its sentence wants every case taken. The "both" of "for both ends fixed" only describes one."""
        sentence = self.sentence
        descriptions = [word.span[0] - 1 for word in self.marks] if len(self.siblings) > 1 else []
        return any(
            cue.span[1] not in descriptions or not self._is_case_among_others(cue) for cue in sentence.found("every")
        )

    def _is_case_among_others(self, cue: Cue) -> bool:
        return cue.span[0] > self.mention.span[1] and inside(cue.span[0], self.sentence.conditions)

    def has_cue(self, kind: str) -> bool:
        return self.sentence.has(kind)


def are_alternatives(keys: list[Key]) -> bool:
    """Whether any one is enough: "where the speed exceeds 2 m/s or the height exceeds 20 m"."""
    if len(keys) < 2 or keys[0].sentence is not keys[-1].sentence:
        return False
    sentence = keys[0].sentence
    bounds = [cue.span for cue in sentence.cues if cue.kind.startswith("trailing")]  # The "or" of "or more".
    joints = ALTERNATIVE.finditer(sentence.plain, keys[0].mention.span[1], keys[-1].mention.span[0])
    return any(not inside(joint.start(), bounds) for joint in joints)


def without_met_preamble(provision: Provision, holds: Callable[[Key], bool]) -> list[Key]:
    """In "above 1 hp, use 125% if A or B" the opening condition is no third alternative, once it is met."""
    later = [key for key in provision.keys if key.mention.span > provision.mention.span]
    is_a_choice = are_alternatives(later) and not provision.row
    return [key for key in provision.keys if key in later or not (is_a_choice and holds(key))]


def is_label(word: Word) -> bool:
    return ":" in word.term


def labels_among(words: Iterable[Word]) -> list[Word]:
    return [word for word in words if is_label(word)]
