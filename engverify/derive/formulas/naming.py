"""Which kinds of quantity a value may be, by its words, its symbol and its dimension."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache

from engverify import book
from engverify.book import dimension_of
from engverify.derive.audit.roles import name_pieces
from engverify.derive.formulas.quantities import Quantity
from engverify.model.statements import Terms
from engverify.notation.dimensions import RADIAN, compatible, is_pure
from engverify.notation.names import symbol_key
from engverify.reading.statements.cues import term, terms_of

_BY_WORDS, _BY_SYMBOL, _BY_STEM, _BY_MARK, _BY_DIMENSION = 3.0, 2.0, 1.5, 1.0, 1.0
_FOR_A_LONGER_PHRASE = 0.5
_LONGEST_SUBSCRIPT = 3


@dataclass(frozen=True, slots=True)
class Likeness:
    words: float = 0.0
    symbol: float = 0.0
    is_marked: bool = False
    has_dimension: bool = False
    """Its dimension is known and is the kind's, which is not a pure number."""
    clashes: bool = False
    """Its dimension is known and is another."""

    @property
    def naming(self) -> float:
        return self.words + self.symbol + _BY_MARK * self.is_marked

    @property
    def is_the_symbol(self) -> bool:
        """The whole of it, and not only its stem."""
        return self.symbol == _BY_SYMBOL

    @property
    def signs(self) -> int:
        """How many of words, symbol and dimension point to the kind."""
        return bool(self.words) + bool(self.symbol) + self.has_dimension

    @property
    def score(self) -> float:
        return self.naming + _BY_DIMENSION * self.has_dimension


def _phrase_terms(phrase: str) -> Terms:
    return frozenset(map(term, phrase.split()))


@cache
def _by_term() -> dict[str, list[tuple[Terms, str]]]:
    found = defaultdict(list)
    for name, kind in book.kinds().items():
        for phrase in filter(None, map(_phrase_terms, kind.words.split(","))):
            found[min(phrase)].append((phrase, name))
    return found


@cache
def _by_symbol() -> dict[str, list[str]]:
    found = defaultdict(list)
    for name, kind in book.kinds().items():
        for symbol in kind.symbols.split():
            found[symbol_key(symbol)].append(name)
    return found


@cache
def _abbreviations() -> dict[str, str]:
    return dict(map(str.split, book.cues()["abbreviations"].split(",")))


def terms_of_name(name: str) -> Terms:
    """The words in `pipe_dia` or `hoopStress`."""
    pieces = (_abbreviations().get(piece, piece) for piece in (*name_pieces(name), *name.lower().split("_")))
    return terms_of(" ".join(piece for piece in pieces if len(piece) > 2))


def _by_words(quantity: Quantity) -> dict[str, float]:
    """The "moment" of "moment of inertia" names nothing."""
    matched = [(p, kind) for word in quantity.terms for p, kind in _by_term().get(word, ()) if p <= quantity.terms]
    possible = [phrase for phrase, kind in matched if not _clashes(quantity, kind)]
    found: dict[str, float] = {}
    for phrase, kind in matched:
        if not any(phrase < other for other in possible):
            found[kind] = max(found.get(kind, 0.0), _BY_WORDS + _FOR_A_LONGER_PHRASE * (len(phrase) - 1))
    return found


def terms_asked_for(quantity: Quantity, asked: Terms) -> Terms:
    """The words of a question that name a quantity of its dimension, where it has none of its own."""
    if any(_has_dimension(quantity, kind) for kind in _by_words(quantity)):
        return frozenset()
    matched = ((p, kind) for word in asked for p, kind in _by_term().get(word, ()) if p <= asked)
    return frozenset(word for phrase, kind in matched if _has_dimension(quantity, kind) for word in phrase)


def _by_symbols(symbol: str) -> dict[str, float]:
    """`P_cr_x` is a Pcr by its stem, and less surely a P."""
    pieces, whole = symbol.split("_"), symbol_key(symbol)
    stems = [symbol_key("_".join(pieces[:count])) for count in range(1, len(pieces))]
    is_a_word = len(whole) > 2 and whole.isascii() and whole.islower()
    stems.append(whole.rstrip("0123456789'"))
    if 1 < len(whole) <= _LONGEST_SUBSCRIPT + 1 and whole not in _by_symbol() and len(pieces) == 1 and not is_a_word:
        stems.append(whole[0])
    found = {kind: _BY_STEM for each in stems for kind in _by_symbol().get(each, ())}
    return found | dict.fromkeys(_by_symbol().get(whole, ()), _BY_SYMBOL)


def _subscripts(symbol: str) -> Terms:
    pieces = symbol.split("_")[1:] or [symbol_key(symbol)[1:]]
    return frozenset(term(part) for piece in pieces for part in (piece, *re.findall(r"\d+|\D+", piece)) if part)


@lru_cache(maxsize=4096)
def named_kinds(quantity: Quantity) -> dict[str, Likeness]:
    """Those that its words or its symbol point to."""
    words, symbols = _by_words(quantity), _by_symbols(quantity.symbol) if quantity.symbol else {}
    marks = {word for word in quantity.terms | quantity.afterwords if len(word) > 2} | _subscripts(quantity.symbol)
    found = {}
    for name in {*words, *symbols, *(each for general in (*words, *symbols) for each in _narrower(general))}:
        kind = book.kinds()[name]
        is_marked = any(phrase <= marks for phrase in _marks(name)) or bool(kind.like and name in words)
        is_marked |= bool(kind.like) and symbols.get(name) == _BY_SYMBOL
        by_words, by_symbol = (max(each.get(name, 0.0), each.get(kind.like, 0.0)) for each in (words, symbols))
        found[name] = Likeness(by_words, by_symbol, is_marked, _has_dimension(quantity, name), _clashes(quantity, name))
    return found


@cache
def _narrower(general: str) -> list[str]:
    return [name for name, kind in book.kinds().items() if kind.like == general]


@cache
def _marks(kind: str) -> list[Terms]:
    return list(filter(None, map(_phrase_terms, book.kinds()[kind].marks.split(","))))


def _clashes(quantity: Quantity, kind: str) -> bool:
    return quantity.dim is not None and not compatible(quantity.dim, dimension_of(kind))


def _has_dimension(quantity: Quantity, kind: str) -> bool:
    if quantity.dim == RADIAN:
        return dimension_of(kind) == RADIAN
    return quantity.dim is not None and not is_pure(quantity.dim) and not _clashes(quantity, kind)


@lru_cache(maxsize=16384)
def likeness(quantity: Quantity, kind: str) -> Likeness | None:
    """None where it is better described as another kind."""
    named, entry = named_kinds(quantity), book.kinds()[kind]
    own = named.get(kind) or Likeness(0.0, 0.0, False, _has_dimension(quantity, kind), _clashes(quantity, kind))
    if not own.naming and _is_usual_value(quantity, kind):
        return Likeness(symbol=_BY_STEM, has_dimension=own.has_dimension, clashes=own.clashes)
    rivals = (*entry.rivals, *(book.kinds()[entry.like].rivals if entry.like else ()))
    is_outdone = any(
        rival in named and not named[rival].clashes and named[rival].naming > own.naming for rival in rivals
    )
    return None if is_outdone or _is_described_otherwise(quantity, kind) else own


def _is_usual_value(quantity: Quantity, kind: str) -> bool:
    entry = book.kinds()[kind]
    values = entry.values or (book.kinds()[entry.like].values if entry.like else ())
    return not quantity.symbol and any(math.isclose(quantity.value, value) for value in values)


def _is_described_otherwise(quantity: Quantity, kind: str) -> bool:
    """With no unit to go by, its words are those of a kind that has another dimension."""
    named = named_kinds(quantity)
    if quantity.dim is not None or (kind in named and named[kind].naming):
        return False
    described = [name for name, each in named.items() if each.words]
    return bool(described) and not any(compatible(dimension_of(name), dimension_of(kind)) for name in described)
