"""Typeset characters as an engineer would type them: powers, subscripts, fractions and footnote marks."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from engverify.library.formats.vocabulary import words
from engverify.reading.words import word_lists

NOTE_MARK = re.compile(r" ?\(note [\w*†‡,]{1,6}\)")
"""How a footnote's mark is written in a clean line."""
SYMBOL_FONT = 0xF000

_MATHEMATICAL_LETTERS = range(0x1D400, 0x1D800)
_LIGATURES = range(0xFB00, 0xFB07)
_MARK = re.compile(r"\(?(\d{1,2}(?:, ?\d{1,2})*|[a-z]|[*†‡]{1,3})\)?")


@cache
def _replacements() -> dict[int, str]:
    font = word_lists("formats")["symbol_font"]
    table = {SYMBOL_FONT + code: chr(code) for code in range(0x20, 0x7F)}
    table |= {SYMBOL_FONT + ord(key): meant for key, meant in zip(font["keys"], font["means"], strict=True)}
    table |= {code: unicodedata.normalize("NFKC", chr(code)) for code in (*_MATHEMATICAL_LETTERS, *_LIGATURES, 0x210E)}
    table |= dict.fromkeys((0xA0, *range(0x2000, 0x200B), 0x202F), " ")
    table |= dict.fromkeys((0xAD, 0x200B, 0x2060, 0x2061, 0x2062, 0xFEFF, *range(0xFE00, 0xFE10)), "")
    return table | {0x2044: "/", 0x2010: "-", 0x2011: "-", 0x2206: "Δ", 0x2217: "*"}


def typed(text: str) -> str:
    """Plain letters for mathematical italics and ligatures, and plain spaces for thin ones."""
    return text if text.isascii() else text.translate(_replacements())


def tidy(text: str) -> str:
    return " ".join(typed(text).split())


def raised(before: str, script: str) -> str:
    """`before` with a superscript: a power, an ordinal's ending, a degree sign or a footnote's mark."""
    script = tidy(script)
    mark = _MARK.fullmatch(script)
    if not script or script in ("st", "nd", "rd", "th", "®", "™", "TM", "°", "′", "'"):
        return before + script
    if not before.strip():
        return f"Note {mark[1]}: " if mark else script
    if script in ("o", "O") and re.search(r"\d ?$", before):
        return f"{before}°"
    if mark and _marks_a_footnote(typed(before[-30:]), script):
        return f"{before.rstrip()} (note {mark[1].replace(' ', '')})"
    script = script.replace("−", "-").replace("–", "-")
    return before.rstrip() + (f"^{script}" if re.fullmatch(r"-?(?:[\d.]+|\w)", script) else f"^({script})")


def _marks_a_footnote(before: str, script: str) -> bool:
    if script[0] in "(*†‡" or "," in script or re.search(r"(?:[,;:%]|(?<!\bin)(?<!\bft)\.|[a-z]{4}\)) ?$", before):
        return True
    if script.isalpha() and re.search(r"(?<![\d.])(?!10 ?$|2 ?$)[\d.]+ ?$", before):
        return True  # "0.45ᵃ", but not 10ⁿ
    word = re.search(r"(?<![\w^])[A-Za-z]{3,}(?= ?$)", before)
    return word is not None and word[0].lower() not in words("powered") and "=" not in before


def lowered(before: str, script: str) -> str:
    """`before` with a subscript, which joins its symbol as one name: P_pi_max."""
    script = re.sub(r"[-−–, ]+", "_", tidy(script)).strip("_")
    return f"{before.rstrip()}_{script}" if script and before.strip() else before + script


def fraction(above: str, below: str) -> str:
    return f"({_grouped(above)}/{_grouped(below)})"


def _grouped(term: str) -> str:
    term = term.strip()
    return term if re.fullmatch(r"[\d.]+|[^\W\d](?:_\w+)?", typed(term)) else f"({term})"
