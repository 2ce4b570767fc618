"""What the book's data files may hold. Lists of words are comma-separated phrases; lists of symbols are spaced."""

from __future__ import annotations

from msgspec import Struct


class Record(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, eq=False):
    pass


class Expansion(Record, frozen=True):
    """A product that working may have in a quantity's place, such as πd²/4 for an area."""

    formula: str
    symbols: dict[str, str]


class Kind(Record, frozen=True):
    """A kind of quantity, and how authors refer to it."""

    unit: str = ""
    """Its SI unit. Empty for a pure number."""
    words: str = ""
    symbols: str = ""
    like: str = ""
    """The more general kind whose unit, words and symbols it shares."""
    marks: str = ""
    """Words and subscripts that single it out from that kind."""
    rivals: tuple[str, ...] = ()
    """What is better described as one of these is not of this kind."""
    values: tuple[float, ...] = ()
    """Bare numbers that are taken for it, such as 9.81."""
    expansions: tuple[Expansion, ...] = ()


class Facet(Record, frozen=True):
    """Cases that exclude each other, each with the words that describe it."""

    cases: dict[str, str]
    usual: str = ""
    """The case that is meant where none is described."""


class Limit(Record, frozen=True, kw_only=True):
    tests: tuple[str, ...]
    """Each is `a <= b` or `a >= b`. The first whose symbols all have values decides."""
    says: str
    symbols: dict[str, str] = {}
    """Further quantities that the tests need, which are looked for in the work."""
    case: tuple[str, ...] = ()
    needs: str = ""
    unless: str = ""


class Bound(Limit, frozen=True, kw_only=True):
    """A limit that nature sets on the symbol `x`."""

    of: str
    takes_any_two: bool = False
    """Where the work has just two temperatures, they are the hot and the cold one."""
    confirmed_by: str = ""


class Formula(Record, frozen=True, kw_only=True):
    title: str
    formula: str
    symbols: dict[str, str]
    """The kind of each."""
    example: dict[str, float]
    """In SI units."""
    holds: str
    """Its range of validity, in words. `limits` has the part that can be tested."""
    limits: tuple[Limit, ...] = ()
    names: str = ""
    """Words that name this formula and no other."""
    needs: str = ""
    """Words of which the text must have one, for the formula to be considered."""
    unless: str = ""
    """Words that show that something else is meant."""
    case: tuple[str, ...] = ()
    optional: str = ""
    """Symbols that are left out where they are 1."""
    slips: dict[str, str] = {}
    """Wrong right-hand sides that no single change explains, each with what is wrong."""
    is_signed: bool = False
    """The opposite sign is an error, and not another convention."""
    confirmed_by: str = ""
    """The package or the derivation that the tests set it against."""
