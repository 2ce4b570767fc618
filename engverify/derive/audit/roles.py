"""What part a variable plays, by the pieces of its name and the words that describe it."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from engverify.derive.program.trace import Node, Op
from engverify.model.statements import Terms
from engverify.reading.statements.cues import terms_of
from engverify.reading.words import word_lists

_NAME_PIECE = re.compile(r"FoS|[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]|[^\W\d_]")
_LONGEST_ABBREVIATION = 5


@lru_cache(maxsize=4096)
def name_pieces(name: str) -> tuple[str, ...]:
    """`maxShear_Ed` as (max, shear, ed)."""
    return tuple(piece.lower() for piece in _NAME_PIECE.findall(name))


@cache
def role_words(role: str) -> frozenset[str]:
    return frozenset(word_lists("notebooks")["roles"][role].split())


def is_named(node: Node, role: str) -> bool:
    pieces = (*name_pieces(node.name), *node.name.lower().split("_")) if node.op is Op.NAME else ()
    return not role_words(role).isdisjoint(pieces)


@cache
def role_terms(role: str) -> Terms:
    """Only whole words: an abbreviation means something else in a comment."""
    whole = [word for word in role_words(role) if len(word) > _LONGEST_ABBREVIATION or word in role_words("whole")]
    return terms_of(" ".join(whole))


def name_stem(node: Node) -> str:
    """Its name without the pieces that give a role: `Tj` for `Tj_max`, and `M` for `M_Rd`."""
    marks = frozenset().union(*map(role_words, ("capacity", "demand", "floor", "ceiling", "neutral")))
    return "_".join(piece for piece in node.name.split("_") if piece.lower() not in marks)
