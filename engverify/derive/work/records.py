"""What following the numbers found, for the checks to examine."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from engverify.derive.arithmetic.agreement import Fit
from engverify.derive.arithmetic.slips import Slip
from engverify.derive.arithmetic.symbolic import Compared
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Applicability, KeyTest
from engverify.model.expressions import Span
from engverify.model.pins import Pin, Text
from engverify.model.statements import Sentence, Statements


@dataclass(frozen=True, slots=True)
class Place:
    """An atomic statement of the conclusion."""

    sentence: Sentence
    span: Span

    @property
    def at(self) -> Pin:
        return self.sentence.pin(self.span)

    @property
    def text(self) -> Text:
        return self.sentence.text.slice(*self.sentence.source_span(self.span))

    @property
    def statement(self) -> str:
        return self.text.content.strip(" ,;$")


@dataclass(frozen=True, slots=True)
class Step:
    """A stated result, set against its working or against our own derivation."""

    place: Place
    fit: Fit
    working: str = ""
    written: str = ""
    recomputed: str = ""
    entry: Entry | None = None
    slip: Slip | None = None
    reason: str = ""
    units_checked: bool = False
    assumed_units: str = ""
    """For an empirical formula: the units that its numbers were taken in."""
    inferred: bool = False
    certain: bool = True
    """False where a wrong result rests on our guess at which number is which symbol."""
    evidence: tuple[Pin, ...] = ()


class Source(Enum):
    RESTATED = auto()
    MISQUOTED = auto()
    MISCONVERTED = auto()
    STALE = auto()
    """An input that differs from the notebook's variable of that name."""
    FROM_NOWHERE = auto()


@dataclass(frozen=True, slots=True)
class Trace:
    """Where a number in the conclusion comes from."""

    place: Place
    kind: Source
    written: str
    origin: Entry | None = None
    entry: Entry | None = None
    """The conclusion's own entry for a number that is not a restatement."""


@dataclass(frozen=True, slots=True)
class Gap:
    """A statement that could not be decided."""

    place: Place
    why: str
    needed: str


@dataclass(frozen=True, slots=True)
class Identity:
    place: Place
    holds: bool
    detail: str
    corrected: str | None = None
    only_sign_is_wrong: bool = False
    compared: Compared | None = None


@dataclass(frozen=True, slots=True)
class Comparison:
    place: Place
    left: Entry
    relation: str
    right: Entry
    holds: bool
    holds_as_written: bool
    certain: bool = True
    in_words: bool = False


@dataclass(frozen=True, eq=False)
class Trial:
    """A demand set against what is available for it."""

    demand: Entry
    capacity: Entry
    place: Place | None
    certain: bool
    """Both that the two are set against each other, and which is which."""
    strict: bool = False
    """Equal values fail."""

    @property
    def sides(self) -> tuple[Entry, Entry]:
        return self.demand, self.capacity

    @property
    def sentence(self) -> Sentence | None:
        return self.place.sentence if self.place else None


@dataclass(frozen=True, slots=True)
class Ruling:
    """A verdict of the conclusion, and the trials under it."""

    place: Place
    favourable: bool
    trials: tuple[Trial, ...]
    failing: tuple[Trial, ...]
    follows_as_written: bool
    is_direct: bool
    """The trials are in its own sentence, or it is the closing verdict."""
    is_on_a_trigger: bool = False
    """It says whether something is required: `favourable` is then a yes, and a trial that passes is the trigger."""
    is_on_a_remedy: bool = False
    """It is on a change that is put forward, with which we made the failed check again."""

    @property
    def follows(self) -> bool:
        return self.favourable != bool(self.failing)

    @property
    def decisive(self) -> tuple[Trial, ...]:
        return self.failing or self.trials

    @property
    def sides(self) -> list[Entry]:
        return [side for trial in self.decisive for side in trial.sides]


@dataclass(frozen=True, slots=True)
class Choice:
    """A size, rating or count chosen against a required value."""

    place: Place
    chosen: str
    required: Entry
    suffices: bool
    best: str | None
    """The nearest option that suffices."""
    must_be_best: bool
    evidence: tuple[Pin, ...] = ()
    certain: bool = True
    """False where the required value, or its bearing on the choice, is our guess."""


@dataclass(frozen=True, slots=True)
class Misuse:
    """A provision that was used where it does not apply."""

    provision: Provision
    applicability: Applicability
    at: Pin
    effect: str
    changes_answer: bool | None

    @property
    def is_wrong_row(self) -> bool:
        return self.applicability.instead is not None and not self.provision.formula


class Role(Enum):
    RIVAL = auto()
    LIMIT = auto()
    FACTOR = auto()
    CASE = auto()
    THING = auto()
    """Something to be counted, which has no figure of its own."""
    FORMULA = auto()
    CONDITION = auto()
    """A range of validity that could not be tested."""
    BRANCH = auto()
    """An alternative to the value used, where the case does not show which of them applies."""


@dataclass(frozen=True, slots=True)
class Leftover:
    """Evidence that applies and that nothing used. `changes_answer` is None where that cannot be computed."""

    provision: Provision
    role: Role
    at: Pin
    effect: str = ""
    changes_answer: bool | None = None
    other: Entry | None = None


@dataclass(frozen=True, slots=True)
class Departure:
    """Working that does not follow the evidence's formula, or takes another value for one of its symbols."""

    place: Place
    why: str
    evidence: tuple[Pin, ...]
    certain: bool
    corrected: str | None = None
    """None leaves the step undecided."""
    needed: str = "Put in one number for each symbol."
    """What would then decide it."""


@dataclass(frozen=True, slots=True)
class Misentry:
    place: Place
    why: str
    source: Entry


@dataclass(frozen=True, slots=True)
class UnsafeRounding:
    place: Place
    entry: Entry
    is_capacity: bool


@dataclass(frozen=True, slots=True)
class OtherAnswer:
    """A value given as the minimum or maximum, where the working comes to another."""

    place: Place
    stated: Entry
    worked: Entry


@dataclass
class Work:
    statements: Statements | None = None
    pool: Pool | None = None
    trials: list[Trial] = field(default_factory=list)
    other_answers: list[OtherAnswer] = field(default_factory=list)
    unsafe_roundings: list[UnsafeRounding] = field(default_factory=list)
    misentries: list[Misentry] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    identities: list[Identity] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    rulings: list[Ruling] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    misuses: list[Misuse] = field(default_factory=list)
    leftovers: list[Leftover] = field(default_factory=list)
    departures: list[Departure] = field(default_factory=list)
    used: list[Provision] = field(default_factory=list)
    in_range: list[tuple[Provision, KeyTest, Pin]] = field(default_factory=list)
    inputs: list[Text] = field(default_factory=list)
    feeds_answer: set[Entry] = field(default_factory=set)
    affected: dict[Entry, tuple[Pin, ...]] = field(default_factory=dict)
    """For each faulty entry, the later lines that carry its error."""
    corrected: list[str] = field(default_factory=list)
    sensitivities: list[str] = field(default_factory=list)

    def has_judged(self, sentence: Text, statement: str) -> bool:
        """It states a choice or a verdict on which the numbers have ruled: "the smallest pump is P3"."""
        places = (each.place for group in (self.choices, self.rulings) for each in group)
        return any(place.sentence.text == sentence and place.statement in statement for place in places)
