"""Complex numbers, rewritten so that the ordinary grammar reads them with `j` as a symbol."""

from __future__ import annotations

import re

from engverify.notation.plain import Plain

_NUMBER = r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
_UNIT = r"(?: ?[kmMμ]?(?:Ω|ohms?|VA[Rr]?|var|V|A|S|W)(?!\w))"
_START, _END = r"(?<![\w.,])", r"(?![\w]|[.,]\d)"
_POLAR = re.compile(rf"{_START}({_NUMBER})({_UNIT})? ?∠ ?([-+]?{_NUMBER}) ?(°|deg\b|rad\b)({_UNIT})?")
_IMAGINARY = re.compile(rf"{_START}(?:j ?({_NUMBER})|({_NUMBER})[ij])({_UNIT})?{_END}")
_UNIT_AFTER_BRACKET = re.compile(rf"(?<=\d)\)\)({_UNIT})(?! ?[×*·/] ?[^\W\d])")
_TIMES_SYMBOL = re.compile(rf"{_START}j(?=[XωBQ])")
_BEYOND_DOUBT = re.compile(rf"∠ ?[-+]?\d|(?:^|[-+=/(]) ?j ?\d|{_START}j[Xω]|\d[ij]\)? ?[kM]?Ω")
_BOTH_PARTS = re.compile(rf"\d ?[-+] ?{_NUMBER}[ij](?!\w)")
_POSSIBLE = re.compile(rf"{_START}(?:{_NUMBER})?[ij](?!\w)")


def is_surely_complex(text: str) -> bool:
    """Unlike `1 + 2i`, whose `i` may be a rate of interest."""
    return bool(_BEYOND_DOUBT.search(text)) or ("(" in text and len(_BOTH_PARTS.findall(text)) > 1)


def may_be_complex(text: str) -> bool:
    return is_surely_complex(text) or bool(_POSSIBLE.search(text))


def with_complex_numbers(text: Plain) -> Plain:
    text = text.substitute(re.compile(rf"{_START}i(?!\w)"), lambda _: "j")
    text = text.substitute(_IMAGINARY, lambda m: f"(j×{m[1] or m[2]}{m[3] or ''})")
    text = text.substitute(_UNIT_AFTER_BRACKET, lambda m: f"{m[1]}))")
    text = text.substitute(_TIMES_SYMBOL, lambda _: "j ")
    return text.substitute(_POLAR, lambda m: f"(e^(j×({m[3]} {m[4]}))×{m[1]}{m[2] or m[5] or ''})")
