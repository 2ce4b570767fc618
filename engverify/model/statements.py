"""What sentences say about quantities. Spans are offsets in a sentence's plain notation."""

from __future__ import annotations

from dataclasses import dataclass, field

from engverify.model.expressions import Chain, Expr, Number, Span, Unit
from engverify.model.pins import Pin, Text

Terms = frozenset[str]


@dataclass(frozen=True, slots=True)
class Word:
    """A content word's stem, or a label such as `class:3`."""

    term: str
    span: Span
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Cue:
    """A phrase from one of the lists in `reading/data/cues.toml`."""

    kind: str
    span: Span


@dataclass(frozen=True, eq=False)
class Mention:
    """One run of notation: a quantity, a piece of working, or a formula."""

    span: Span
    chain: Chain
    number: Number | None = None
    """The quantity that it states; None for a formula or for working with no result."""
    upper: Number | None = None
    """The top of a range that `number` starts."""
    symbol: str = ""
    name: Terms = frozenset()
    """The words next to it that say what it is."""
    counted: Terms = frozenset()
    """The words straight after it."""
    bound: str = ""
    """The relation in which its subject stands to it: `≤` for "at most 5"."""
    subject: Expr | None = None
    """What the bound is on, where notation says so: the Fa/Fr of `Fa/Fr ≤ 1.14`."""
    lead: Span = (0, 0)
    """The words before it, back to the mention or break before."""
    clause: Span = (0, 0)
    is_key: bool = False
    """It says when something applies: the 40 mm of "in thicknesses up to 40 mm"."""
    unit_named: Unit | None = None
    """The unit that the words give a formula's result: "the load in Btu/h is …"."""
    is_tolerance: bool = False
    is_two_sided: bool = False
    in_words: bool = False
    options: int = 0
    """Mentions of one list, such as stock sizes, share a non-zero number."""


@dataclass(frozen=True, slots=True)
class Verdict:
    span: Span
    favourable: bool


@dataclass(frozen=True, eq=False)
class Sentence:
    text: Text
    plain: str
    origins: tuple[int, ...]
    mentions: tuple[Mention, ...] = ()
    words: tuple[Word, ...] = ()
    cues: tuple[Cue, ...] = ()
    clauses: tuple[Span, ...] = ()
    conditions: tuple[Span, ...] = ()
    """Stretches that say when the rest applies."""
    verdicts: tuple[Verdict, ...] = ()
    unreadable: tuple[Span, ...] = ()
    units_named: tuple[Unit, ...] = ()
    """Units that stand with no number: "with f in GHz"."""
    cited: frozenset[int] = frozenset()

    def source_span(self, span: Span) -> Span:
        covered = self.origins[span[0] : span[1]] or (0,)
        return min(covered), max(covered) + 1

    def pin(self, span: Span = (0, 1)) -> Pin:
        return self.text.pin(self.source_span(span)[0])

    def has(self, kind: str, span: Span | None = None) -> bool:
        return bool(self.found(kind, span))

    def found(self, kind: str, span: Span | None = None) -> list[Cue]:
        start, end = span or (0, len(self.plain))
        return [cue for cue in self.cues if cue.kind == kind and start <= cue.span[0] < end]

    def words_in(self, span: Span) -> list[Word]:
        return [word for word in self.words if span[0] <= word.span[0] < span[1]]

    def terms(self, span: Span | None = None) -> Terms:
        return frozenset(word.term for word in (self.words_in(span) if span else self.words))

    def clause_at(self, offset: int) -> Span:
        return next((span for span in self.clauses if offset < span[1]), self.clauses[-1])


@dataclass(frozen=True, eq=False)
class Grid:
    """A table whose cells are read as sentences, with the units and names of their column heads."""

    header: tuple[Sentence, ...]
    rows: tuple[tuple[Sentence, ...], ...]


@dataclass(frozen=True, eq=False)
class Section:
    sentences: tuple[Sentence, ...] = ()
    grids: tuple[Grid, ...] = ()


@dataclass(frozen=True, slots=True)
class Definition:
    """What a text says that a symbol stands for."""

    terms: Terms = frozenset()
    unit: Unit | None = None


@dataclass(frozen=True, eq=False)
class Statements:
    question: Section
    evidence: dict[int, Section]
    conclusion: tuple[Sentence, ...]
    definitions: dict[str, Definition] = field(default_factory=dict)
    title: tuple[Sentence, ...] = ()
