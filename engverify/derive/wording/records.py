"""The account of a conclusion's words that goes into the ledger."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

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


@dataclass(frozen=True, slots=True)
class Breach:
    """A restriction in the evidence, and the fact of the question that falls outside it."""

    restriction: Text
    fact: Text
    at: Pin


@dataclass(frozen=True, slots=True)
class Wording:
    clauses: tuple[Clause, ...] = ()
    obligations: tuple[Obligation, ...] = ()
    breaches: tuple[Breach, ...] = ()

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
