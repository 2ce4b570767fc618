"""Which variable a text's words or symbol point to."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from engverify.derive.audit.roles import name_pieces, role_terms, role_words
from engverify.derive.audit.study import Study
from engverify.derive.program.trace import Node, Op
from engverify.derive.work.solving.vocabulary import customary_senses
from engverify.model.expressions import Span
from engverify.model.statements import Sentence, Terms
from engverify.notation.names import symbol_key
from engverify.reading.statements.cues import terms_of
from engverify.reading.words import word_lists

_SHORTEST_PREFIX = 3
_SHORTEST_ACRONYM = 3
_COST_OF_A_STRAY_WORD = 0.5
_ROLES_OF_MANY_NAMES = ("safety_factor", "utilisation")
_INCREMENT = re.compile(r"^(?:Δ|δ|[dD]elta_?|d(?=\w))")


@dataclass(frozen=True, slots=True)
class Tie:
    """How a variable answers to the words beside a number."""

    node: Node
    shared: int
    """Words that its name, comment, caption or letter bears out."""
    stray: int
    by_symbol: bool = False

    @property
    def strength(self) -> float:
        return self.shared - _COST_OF_A_STRAY_WORD * self.stray


def tie(node: Node, words: Terms, study: Study) -> Tie:
    shared = _borne_out(node, words, study)
    by_letter = words & _senses_of_letter(node) - shared
    return Tie(node, len(shared) + bool(by_letter), len(words - shared - by_letter))


def _borne_out(node: Node, words: Terms, study: Study) -> Terms:
    """By its name, its comment or its caption."""
    pieces = name_pieces(node.name) if node.op is Op.NAME else ()
    shared = (words & study.description(node)) | {word for word in words if _is_abbreviated_in(word, pieces)}
    for role in _ROLES_OF_MANY_NAMES:
        if (of_role := words & role_terms(role)) and study.plays(node, role):
            shared |= of_role
    initials = sorted(word[0] for word in words)
    is_acronym = any(len(piece) >= _SHORTEST_ACRONYM and sorted(piece) == initials for piece in pieces)
    return words if is_acronym else shared


def is_modified(node: Node, sentence: Sentence, span: Span, study: Study) -> bool:
    """The words name it only by its kind, as "support moment" does a midspan moment."""
    words = sentence.words_in(span)
    own = _borne_out(node, sentence.terms(span), study)
    if not own <= _kinds_of_quantity():
        return False
    shared = own | _senses_of_letter(node)
    harmless = own | terms_of(" ".join(role_words("plain_modifiers"))) | study.subject
    pairs = ((first, second) for first, second in pairwise(words) if second.span[0] - first.span[1] <= 1)
    return any(second.term in shared and first.term not in harmless for first, second in pairs)


@cache
def _kinds_of_quantity() -> Terms:
    letters = word_lists("quantities")["symbols"]
    return Terms().union(*(terms for letter in letters for terms, _ in customary_senses(letter)))


@lru_cache(maxsize=4096)
def _is_abbreviated_in(word: str, pieces: tuple[str, ...]) -> bool:
    long_enough = (piece for piece in pieces if min(len(piece), len(word)) >= _SHORTEST_PREFIX)
    return any(word.startswith(piece) or piece.startswith(word) for piece in long_enough)


def _senses_of_letter(node: Node) -> Terms:
    """The M of `M_Ed` is usually a moment."""
    letter = symbol_key(node.name.partition("_")[0]).rstrip("0123456789") if node.op is Op.NAME else ""
    return frozenset[str]().union(*(terms for terms, _ in customary_senses(letter))) if len(letter) == 1 else Terms()


def spelled_alike(symbol: str, names: Iterable[str]) -> str | None:
    """The one name that spells a symbol: exactly, or else as `dv_plane` does Δv_plane and `sigma_hoop` does σ_h."""
    keys = {name: symbol_key(name) for name in names}
    key = symbol_key(symbol)
    for is_alike in (str.__eq__, _differ_in_spelling, _is_spelled_out):
        if found := [name for name, other in keys.items() if is_alike(key, other)]:
            return found[0] if len(found) == 1 else None
    return None


def _differ_in_spelling(symbol: str, name: str) -> bool:
    """An increment's prefix, or the case of a subscript."""
    if symbol.startswith("Δ"):
        return bool(_INCREMENT.match(name)) and _INCREMENT.sub("", name).lower() == symbol[1:].lower()
    return symbol[:1] == name[:1] and symbol.lower() == name.lower()


def _is_spelled_out(symbol: str, name: str) -> bool:
    shorter, longer = sorted((symbol, name), key=len)
    return len(shorter) > 1 and longer.startswith(shorter) and longer[len(shorter) :].isalpha() and len(longer) > 3
