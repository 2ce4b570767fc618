"""Equations cut short by a word or sign that is not understood, such as the `3 = 120` of `10 choose 3 = 120`."""

from __future__ import annotations

import re
from functools import lru_cache

from engverify.model.expressions import Binary, Chain, Span, Symbol, literal
from engverify.notation.phrases import pattern_of
from engverify.notation.tokens import function_names

_CONTEXT = 40
_OPERATOR_WORD = re.compile(rf"(?i:\b{pattern_of('unread', 'before')}) $")
_TRAILING_WORD = re.compile(rf"(?<=\d)!| {pattern_of('unread', 'after')}\b")
_UNKNOWN_SIGN = re.compile(r"(?:[\d)] ?[&∠±∓⊕⊗∘⋆★∧∨¬] ?|[§∜]|[A-Za-z]\.|[§)] \+ )$")
_CALL = re.compile(r"\b([A-Za-z]{2,})\(((?:[^()]|\([^()]*\))*)\) ?(?=[-+*/^=≡≈→])")
_AFTER_NUMBER = re.compile(r"\d[^;:,.=]*$")
_UNKNOWN_FUNCTION = re.compile(r"[A-Za-z]{3}\($")
_WORDED_POWER = re.compile(r"[\d.]+ \w+ (?:squared|cubed)")
_WORD = re.compile(r"[a-z]{2}")
_LAST_WORD = re.compile(r" [a-z]+\.?$")


def is_fragment(chain: Chain, text: str) -> bool:
    start, end = chain.span
    if any(first <= start <= last + len("= ") for first, last in _unknown_calls(text)):
        return True
    before = text[max(0, start - _CONTEXT) : start]
    if not chain.relations:
        # "3 metres squared" may be 3 m² or 9 m².
        is_doubtful = start == 0 and _WORDED_POWER.fullmatch(text, start, end)
        return bool(is_doubtful or (_is_sum(chain) and _OPERATOR_WORD.search(before)))
    if chain.relations[0] not in "=≈≡" or isinstance(chain.links[0], Symbol):
        return False
    if _OPERATOR_WORD.search(before) or _UNKNOWN_SIGN.search(before) or _TRAILING_WORD.match(text, end):
        return True
    if _UNKNOWN_FUNCTION.search(before + text[start]) or _has_unknown_unit(chain, text):
        return True
    return _equates_plain_numbers(chain) and bool(_AFTER_NUMBER.search(before))


@lru_cache(maxsize=8)
def _unknown_calls(text: str) -> list[Span]:
    """`IF(a > b, 5, 6)` and `sum(k for k in …)`, whose arguments are no claims."""
    return [
        call.span()
        for call in _CALL.finditer(text)
        if " for " in call[2] or ("," in call[2] and call[1].lower() not in function_names())
    ]


def _is_sum(chain: Chain) -> bool:
    return isinstance(chain.links[0], Binary) and chain.links[0].operator in ("+", "-")


def _has_unknown_unit(chain: Chain, text: str) -> bool:
    """The word of `3 firkins = 123 L` counts nothing."""
    first, second = literal(chain.links[0]), literal(chain.links[1])
    if first is None or second is None:
        return False
    if first.unit is None:
        return bool(_WORD.search(text, first.span[1], second.span[0]))
    return second.unit is None and bool(_LAST_WORD.match(text, second.span[1]))


def _equates_plain_numbers(chain: Chain) -> bool:
    """Nobody means `3 = 120` or `3 kN = 12 kN`, which convert nothing."""
    first, second = literal(chain.links[0]), literal(chain.links[1])
    return bool(first and second and (first.unit == second.unit or (not first.unit and not second.glued)))
