"""Equations cut short by a word or sign that is not understood, such as the `3 = 120` of `10 choose 3 = 120`."""

from __future__ import annotations

import re

from engverify.model.expressions import Chain, Symbol, literal
from engverify.notation.phrases import pattern_of

_CONTEXT = 40
_OPERATOR_WORD = re.compile(rf"(?i:\b{pattern_of('unread', 'before')}) $")
_TRAILING_WORD = re.compile(rf" {pattern_of('unread', 'after')}\b")
_UNKNOWN_SIGN = re.compile(r"[\d)] ?[&∠±∓⊕⊗∘⋆★∧∨¬] ?$")
_AFTER_NUMBER = re.compile(r"\d[^;:,.=]*$")


def is_fragment(chain: Chain, text: str) -> bool:
    if not chain.relations or chain.relations[0] not in "=≈≡" or isinstance(chain.links[0], Symbol):
        return False
    start, end = chain.span
    before = text[max(0, start - _CONTEXT) : start]
    if _OPERATOR_WORD.search(before) or _UNKNOWN_SIGN.search(before) or _TRAILING_WORD.match(text, end):
        return True
    return _equates_plain_numbers(chain) and bool(_AFTER_NUMBER.search(before))


def _equates_plain_numbers(chain: Chain) -> bool:
    """Nobody means `3 = 120` or `3 kN = 12 kN`, which convert nothing."""
    first, second = literal(chain.links[0]), literal(chain.links[1])
    return bool(first and second and (first.unit == second.unit or (not first.unit and not second.glued)))
