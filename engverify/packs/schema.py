"""The format of a pack. Every string of words is a list of phrases, as `phrases.py` reads them."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct

FORMAT = 1

Name = Annotated[str, Meta(pattern=r"\S")]
Amount = float | str
"""A number, or a formula in the pack's quantities."""


class Table(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Unnamed(Table, frozen=True, kw_only=True):
    """How to know a quantity that stands in working as a bare number."""

    usual: tuple[float, ...]
    within: str = ""
    """Words of the calculations in which it is a factor."""
    beside: str = ""
    """Another quantity, which it multiplies."""
    unless: str = ""
    divides: bool = False


class Quantity(Table, frozen=True, kw_only=True):
    title: Name
    symbols: str = ""
    names: str = ""
    unless: str = ""
    needs: str = ""
    """Words without which a symbol that others use too, such as `E`, is not this quantity."""
    unit: str = ""
    by_unit: bool = False
    """Every figure in such a unit is this quantity, whatever its words."""
    range: tuple[float, float]
    safe: Literal["lower", "higher", "neither"] = "neither"
    take: Literal["any", "largest"] = "any"
    unnamed: tuple[Unnamed, ...] = ()


class Conditions(Table, frozen=True, kw_only=True):
    when: tuple[Name, ...] = ()
    unless: str = ""
    where: str = ""
    editions: tuple[int, ...] = ()


class Row(Conditions, frozen=True, kw_only=True):
    value: Amount | Annotated[tuple[Amount, ...], Meta(min_length=1)]
    up_to: Amount | None = None
    """Makes it a range that starts at `value`."""
    case: str = ""

    @property
    def amounts(self) -> tuple[Amount, ...]:
        return self.value if isinstance(self.value, tuple) else (self.value,)


class Entry(Conditions, frozen=True, kw_only=True):
    id: Name
    clause: Name
    confirmed_by: str = ""


class Values(Entry, frozen=True, kw_only=True):
    """The values that a quantity has, or may not pass, case by case."""

    quantity: Name
    rows: Annotated[tuple[Row, ...], Meta(min_length=1)]
    columns: tuple[Name, ...] = ()
    """The words for each column, where every row's value is a list with one for each."""
    others: str = ""
    """Words for cases that the table lacks, so that their values are not taken for those of its rows."""
    bound: Literal["exactly", "at most", "at least"] = "exactly"
    safe: Literal["lower", "higher", "neither"] | None = None
    """Where it is not the quantity's."""
    tolerance: Annotated[float, Meta(ge=0, le=0.5)] = 0.005


class Limit(Values, frozen=True, kw_only=True):
    check: Literal["applicability", "completeness", "factors"] = "completeness"


class Equation(Entry, frozen=True, kw_only=True):
    """How the standard works a quantity out, with its caps and branches."""

    quantity: Name
    of: Annotated[tuple[Name, ...], Meta(min_length=1)]
    """Each form that it permits."""
    about: tuple[Name, ...] = ()
    """Words or symbols that the calculation itself must have."""
    absent: dict[str, float] = {}
    """The value of each input that the work may leave out."""
    needs_every_input: bool = False
    """Working that lacks one is another calculation, and not a slip."""
    factors: tuple[Annotated[float, Meta(gt=0)], ...] = ()
    """Those that may be worked into its coefficient."""
    tolerance: Annotated[float, Meta(ge=0, le=0.5)] = 0.015


class Duty(Entry, frozen=True, kw_only=True):
    """Something that the work must show. One that nothing can show is a case outside the standard's rules."""

    says: Name
    about: str = ""
    """Words that the work itself must have. The finding is pinned to the calculation that has them."""
    shown_by: str = ""
    numbers: tuple[float, ...] = ()
    shared_with: str = ""
    """Words for another factor that has the same numbers. Where they stand, one number is that factor's."""
    uses: str = ""
    """A quantity that shows it by going into any calculation."""
    met_if: str = ""


class LimitState(Duty, frozen=True, kw_only=True):
    part_of: str = ""
    """A narrow question that has these words still needs it."""
    apart_from: str = ""
    """Unless it also has these, which name another limit state."""


class Combinations(Entry, frozen=True, kw_only=True):
    origin: str = ""
    """Whose factors these are, for work that uses them under another edition."""
    basis: Literal["strength", "allowable", "service"]
    status: Literal["current", "alternative", "superseded"] = "current"
    of: Annotated[tuple[Name, ...], Meta(min_length=1)]


class Basis(Entry, frozen=True, kw_only=True):
    """The words for the strengths that go with factored loads, and for those that go with service loads."""

    design_strength: Name
    allowable_strength: str = ""


class Heading(Struct, frozen=True, kw_only=True):
    """What decides whether a pack bears on a piece of work."""

    format: int
    name: Name
    designations: str = ""
    implied_by: str = ""
    rivals: str = ""
    always: bool = False
    applies_to: str = ""
    subject: str = ""
    editions: tuple[int, ...] = ()
    jurisdiction: tuple[str, ...] = ()
    loads_from: str = ""


class Pack(Heading, frozen=True, forbid_unknown_fields=True, kw_only=True):
    topics: dict[str, Name] = {}
    quantities: dict[str, Quantity] = {}
    factors: tuple[Values, ...] = ()
    grades: tuple[Values, ...] = ()
    limits: tuple[Limit, ...] = ()
    equations: tuple[Equation, ...] = ()
    required_factors: tuple[Duty, ...] = ()
    limit_states: tuple[LimitState, ...] = ()
    exclusions: tuple[Duty, ...] = ()
    combinations: tuple[Combinations, ...] = ()
    basis: Basis | None = None

    @property
    def tables(self) -> tuple[Values, ...]:
        return (*self.factors, *self.grades, *self.limits)

    @property
    def duties(self) -> tuple[Duty, ...]:
        return (*self.required_factors, *self.limit_states, *self.exclusions)

    @property
    def entries(self) -> tuple[Entry, ...]:
        return (*self.tables, *self.equations, *self.duties, *self.combinations, *([self.basis] if self.basis else []))
