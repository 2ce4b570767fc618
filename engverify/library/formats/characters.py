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
_RUN_TOGETHER = re.compile(r"(?<![\w/.,-])([1-9]\d?)([1357]/[248]|[1-9]/16|[12]/3)(?![\d/])")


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


def with_mixed_numbers(text: str) -> str:
    """1½ is 11/2 once its markup is lost, and no size is written as eleven halves."""
    return _RUN_TOGETHER.sub(_mixed_number, text)


def _mixed_number(match: re.Match[str]) -> str:
    above, below = (int(part) for part in match[0].split("/"))
    top = int(match[2].split("/")[0])
    return f"{match[1]} {match[2]}" if top < below < above else match[0]


def with_set_fractions(text: str) -> str:
    """For small figures round a fraction slash. Straight after a bracket they are a power: (W/S)½."""
    if "⁄" not in text:
        return text
    text = re.sub(r"(?<=\))(\d)⁄(\d)", r"^(\1/\2)", re.sub(r"(?<=\d) *⁄ *", "⁄", text))
    return with_mixed_numbers(text.replace("⁄", "/"))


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
    return power(before, script)


def power(base: str, exponent: str) -> str:
    exponent = exponent.replace("−", "-").replace("–", "-")
    is_one_term = re.fullmatch(r"-?(?:[\d.]+|\w)|\([^()]*\)", exponent)
    return base.rstrip() + (f"^{exponent}" if is_one_term else f"^({exponent})")


def _marks_a_footnote(before: str, script: str) -> bool:
    word = re.search(r"(?<![\w^])([A-Za-z]{2,})\.? ?$", before)
    if word and word[1].lower() in words("powered") and script in ("2", "3", "4"):
        return False
    if script == "1" or re.search(r"(?<!\b10)(?<=\d) $", before):
        return "=" not in before
    if script[0] in "(*†‡" or "," in script or re.search(r"(?:[,;:%.]|[a-z]{4}\)) ?$", before):
        return True
    if script.isalpha() and re.search(r"(?<![\d.])(?!10 ?$|2 ?$)[\d.]+ ?$", before):
        return True  # "0.45ᵃ", but not 10ⁿ
    return word is not None and len(word[1]) > 2 and word[1].lower() not in words("powered") and "=" not in before


def lowered(before: str, script: str) -> str:
    """`before` with a subscript, which joins its symbol as one name: P_pi_max."""
    script = re.sub(r"[-−–, ]+", "_", tidy(script)).strip("_")
    return f"{before.rstrip()}_{script}" if script and before.strip() else before + script


def fraction(above: str, below: str) -> str:
    return f"({_grouped(above)}/{_grouped(below)})"


def _grouped(term: str) -> str:
    term = term.strip()
    return term if re.fullmatch(r"[\d.]+|[^\W\d](?:_\w+)?′?", typed(term)) else f"({term})"
