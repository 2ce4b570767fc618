"""What the book's data files may hold. Lists of words are comma-separated phrases; lists of symbols are spaced."""

from __future__ import annotations

from msgspec import Struct


class Record(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, eq=False):
    pass


class Expansion(Record, frozen=True):
    """A product that working may have in a quantity's place, such as πd²/4 for an area."""

    formula: str
    symbols: dict[str, str]


class Usual(Record, frozen=True):
    """A value that authors work into a formula's numbers, as 0.286 is (γ − 1)/γ for air."""

    value: float
    needs: str


class Kind(Record, frozen=True):
    """A kind of quantity, and how authors refer to it."""

    unit: str = ""
    """Its SI unit. Empty for a pure number."""
    words: str = ""
    symbols: str = ""
    topics: str = ""
    """Where the text has one of these words, a symbol is enough to identify it."""
    like: str = ""
    """The more general kind whose unit, words and symbols it shares."""
    marks: str = ""
    """Words and subscripts that single it out from that kind."""
    rivals: tuple[str, ...] = ()
    """What is better described as one of these is not of this kind."""
    mistaken: tuple[str, ...] = ()
    """Rivals that authors put in its place."""
    values: tuple[float, ...] = ()
    """Bare numbers that are taken for it, such as 9.81."""
    doubtful: tuple[float, ...] = ()
    """Values that are as likely to be of a rival kind, such as 230 V for a line voltage."""
    usual: Usual | None = None
    expansions: tuple[Expansion, ...] = ()


class Facet(Record, frozen=True):
    """Cases that exclude each other, each with the words that describe it."""

    cases: dict[str, str]
    hints: dict[str, str] = {}
    """Words that fit several cases, and count only where none of the others stands beside them."""
    usual: str = ""
    """The case that is meant where none is described."""
    is_convention: bool = False
    """Authors use any of its cases without saying which, and disagree on their names."""


class Limit(Record, frozen=True, kw_only=True):
    tests: tuple[str, ...]
    """Each is `a <= b` or `a >= b`. The first whose symbols all have values decides."""
    says: str
    symbols: dict[str, str] = {}
    """Further quantities that the tests need, which are looked for in the work."""
    case: tuple[str, ...] = ()
    needs: str = ""
    unless: str = ""
    feeds: str = ""
    """The limit holds only where the result is the work's one value of its kind, and goes into a value of this kind."""


class Bound(Limit, frozen=True, kw_only=True):
    """A limit that nature sets on the symbol `x`."""

    of: str
    called: str = ""
    """Words of which the quantity's own must have one."""
    most_temperatures: int = 0
    """Where the work has no more than these, the highest and the lowest are the hot and the cold one."""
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
    spans_lines: bool = False
    """Its parts are usually worked out under names of their own, and a slip in them shows only in the whole."""
    is_signed: bool = False
    """The opposite sign is an error, and not another convention."""
    confirmed_by: str = ""
    """The package or the derivation that the tests set it against."""
