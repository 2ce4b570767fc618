"""The account of a conclusion's words that goes into the ledger."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto

from engverify.model.pins import Pin, Text


class Kind(StrEnum):
    # Left to the numbers.
    WORKING = "working"
    """Names or connects numbers, or narrates the calculation."""
    DECISION = "decision"
    """A verdict on quantities that the conclusion computes."""
    DECLARATION = "declaration"

    # Asserts nothing that could be wrong.
    ASIDE = "aside"
    LIMITATION = "limitation"
    """Says what was not checked."""
    REMEDY = "remedy"
    """Suggests, with no figure, what to do about a failed check."""

    # Established.
    RESTATEMENT = "restatement"
    INFERENCE = "inference"
    """Follows from restated premises."""

    # At odds with a source.
    NEGATED = "negated"
    SWAPPED = "swapped"
    CHANGED_MODALITY = "changed_modality"
    FALSE_PREMISE = "false_premise"
    NON_SEQUITUR = "non_sequitur"

    # Unsupported.
    WIDENED = "widened"
    UNTRACED = "untraced"
    UNSOURCED_FIGURE = "unsourced_figure"
    UNEARNED_MARGIN = "unearned_margin"
    UNDECIDED = "undecided"
    DEPENDENT = "dependent"
    """Unsupported, in a sentence whose fault is reported at another clause."""


@dataclass(frozen=True, slots=True)
class Clause:
    text: Text
    sentence: Text
    kind: Kind
    why: str = ""
    sources: tuple[Text, ...] = ()
    decisive: bool = False
    """The answer rests on this clause."""

    @property
    def statement(self) -> str:
        return self.text.content

    @property
    def pins(self) -> tuple[Pin, ...]:
        return tuple(dict.fromkeys(source.pin() for source in self.sources))


@dataclass(frozen=True, slots=True)
class Obligation:
    """Something that the evidence demands, and that the case is not stated to be exempt from."""

    text: Text
    item: int
    at: Pin
    """The line of the conclusion that would have to answer for it."""
    addressed_by: Text | None = None
    is_check: bool = True
    """A check or review, in words, that plainly applies. Only these are looked for in the conclusion."""
    is_skipped: bool = False
    """Any other demand, where the case has data for it and the conclusion has none of its words or figures."""
    is_displaced: bool = False
    """It names the case to work to, and the working has the figure for another."""
    adjusts: bool = False
    """It changes a value, so the answer cannot be taken to stand without it."""
    comparisons: int = 0
    """One of several limits, which the conclusion does not name: it is addressed if this many are checked."""


class Fit(IntEnum):
    """How the case stands to a condition, worst first."""

    DENIED = auto()
    DISPLACED = auto()
    """The source only reports the figure, and prescribes another."""
    OTHER_TERMS = auto()
    """The question speaks of the condition's subject, and does not say that of it."""
    UNSTATED = auto()
    LEFT_TO_NUMBERS = auto()
    LEFT_TO_READER = auto()
    """The absence of a thing, or a state that working shows: a question would not say so."""
    AFFIRMED = auto()


@dataclass(frozen=True, slots=True)
class Premise:
    """A condition on a provision that the conclusion relies on."""

    source: Text
    condition: str
    item: int
    at: Pin
    fit: Fit
    fact: Text | None
    if_used: tuple[Text, ...] = ()
    """Where the conclusion shows no working: it counts only if the numbers were re-derived from one of these."""


@dataclass(frozen=True, slots=True)
class Wording:
    clauses: tuple[Clause, ...] = ()
    obligations: tuple[Obligation, ...] = ()
    premises: tuple[Premise, ...] = ()
    volunteered: tuple[Clause, ...] = ()
    """Rejections with no figure or reason in their sentence, where the question asks only for a value."""

    def of_kind(self, *kinds: Kind) -> tuple[Clause, ...]:
        return tuple(clause for clause in self.clauses if clause.kind in kinds)

    def kind_at(self, sentence: Text, offset: int) -> Kind | None:
        """The kind of the clause that holds `sentence.content[offset]`."""
        kind, position = None, 0
        for clause in self.clauses:
            if clause.sentence == sentence:
                position = sentence.content.find(clause.text.content, position)
                if kind is None or 0 <= position <= offset:
                    kind = clause.kind
                position += len(clause.text.content)
        return kind
