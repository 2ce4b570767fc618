"""Unicode, Python and LaTeX spellings rewritten as one plain notation, keeping each character's origin."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from engverify.notation.dialects import AFTER_OPERATORS, BEFORE_LATEX, Rewrite
from engverify.notation.latex import without_latex

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺˙ⁿ⁽⁾ᐟ", "0123456789-+.n()/")
_CHARACTERS = str.maketrans(
    "✖⨯≒≙−‐‑⋅∙•∗✕÷∕⩽⩾≦≧≪≫≅≃µ\u2126∆ϕϵº˚′’‘″”“\u00a0\u2009\u202f\u2007\t∂⇒⟹∴⟶⇔",
    "××≈=---···*×//≤≥≤≥<>≈≈μΩΔφε°°'''\"\"\"     d→→→→→",
)


@dataclass(frozen=True, slots=True)
class Plain:
    text: str
    origins: tuple[int, ...]
    """For each character, its offset in the user's text."""

    def substitute(self, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]) -> Plain:
        pieces: list[str] = []
        origins: list[int] = []
        done = 0
        for match in pattern.finditer(self.text):
            if (new := replacement(match)) == match[0]:
                continue
            pieces += [self.text[done : match.start()], new]
            origins += self.origins[done : match.start()]
            origins += [self.origins[match.start()]] * (len(new) - 1) + [self.origins[match.end() - 1]] * bool(new)
            done = match.end()
        if not pieces:
            return self
        return Plain("".join(pieces) + self.text[done:], (*origins, *self.origins[done:]))

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        covered = self.origins[start:end]
        return min(covered), max(covered) + 1


def _exponent(match: re.Match[str]) -> str:
    exponent = match[0].translate(_SUPERSCRIPTS)
    return f"^{exponent}" if re.fullmatch(r"[-+]?[\d.]+|\(.*\)|n", exponent) else f"^({exponent})"


def _compatible(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[0])


_OPERATORS = {"**": "^", "<=": "≤", ">=": "≥", "!=": "≠", "~=": "≈", "=>": "→", "->": "→", "==": "≡", "''": '"'}
_OPERATORS |= {"<<": "<", ">>": ">", ":=": "=", "==>": "→", "-->": "→", "<=>": "→", "+/-": "±"}
_REWRITES: tuple[Rewrite, ...] = (
    (re.compile(r"(?:[⁰¹²³⁴-⁹⁻⁺˙ⁿ⁽⁾ᐟ]|(?<=⁰)[.·](?=[⁰¹²³⁴-⁹]))+"), lambda match: _exponent(match).replace("·", ".")),
    (re.compile(r"(?<=\d)[¼-¾⅐-⅞]"), lambda match: " " + _compatible(match)),
    (re.compile(r"(?<=[^\W_])[₀-₉ₐ-ₜᵢ-ᵥ]+"), lambda match: "_" + _compatible(match)),
    (re.compile(r"[¼-¾⅐-⅞₀-₉℃℉\u212a\uff01-\uff5e\U0001d400-\U0001d7ff]"), _compatible),
    (re.compile("|".join(map(re.escape, sorted(_OPERATORS, key=len, reverse=True)))), lambda m: _OPERATORS[m[0]]),
    (re.compile(r"\b(?:[Mm]ath|np|numpy|sympy|sp)\.log(?=\((?:[^(),]|\([^()]*\))*\))"), lambda _: "ln"),
    (
        re.compile(r"\b(?:[Mm]ath|np|numpy|sympy|sp|statistics|ureg|u|si)\.(?=[A-Za-z])(?!\w\.)|[\u200b\ufeff]"),
        lambda _: "",
    ),
    (re.compile(r"\b(sin|cos|tan)\^\(?-1\)?"), lambda match: f"a{match[1]}"),
    (re.compile(r"(?<=\d)'(?=\d{3}(?!\d|\"))"), lambda _: "_"),
    (re.compile(r"\^\(?°\)?"), lambda _: "°"),
    (re.compile(r"(?<= )–(?= )|(?<![\w%°)])–(?=\d)"), lambda _: "-"),
    (re.compile(r"ṁ|\w\u0307"), lambda match: unicodedata.normalize("NFD", match[0])[0] + "dot"),
)


@lru_cache(maxsize=1024)
def plain(source: str) -> Plain:
    marked = _rewritten(Plain(source, tuple(range(len(source)))), BEFORE_LATEX)
    text, offsets = without_latex(marked.text)
    origins = tuple(marked.origins[offset] for offset in offsets)
    return _rewritten(Plain(text.translate(_CHARACTERS), origins), _REWRITES + AFTER_OPERATORS)


def _rewritten(text: Plain, rewrites: tuple[Rewrite, ...]) -> Plain:
    for pattern, replacement in rewrites:
        if pattern.search(text.text):  # Most find nothing, and this is the quickest way to learn it.
            text = text.substitute(pattern, replacement)
    return text
