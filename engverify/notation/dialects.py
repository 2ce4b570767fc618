"""What spreadsheets, Python libraries, Markdown and circuit diagrams write, rewritten as ordinary notation."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from engverify.notation.phrases import pattern_of

Rewrite = tuple[re.Pattern[str], Callable[[re.Match[str]], str]]

_NUMBER = r"-?\d[\d.]*(?:[eE][-+]?\d+)?"
_BALANCED = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))"
_QUOTED_UNIT = r"""["']([^"']{1,40})["']"""
_TO_UNIT = rf"\.(?:to|m_as)\((?:{_QUOTED_UNIT}|([\w/*^]+))\)"
_RESULT_FOLLOWS = rf",? (?:{pattern_of('relations', '=')}|=)(?: {pattern_of('grammar', 'hedge')})? "
_VARIABLE = rf"(?:,? {pattern_of('calculus', 'variable')} (?P<variable>\w)| ?\bd(?P<differential>\w))?"
_LIMITS = (
    rf"(?: {pattern_of('calculus', 'lower')} (?:\w ?= ?)?(?P<lower>\S+)"
    rf" {pattern_of('calculus', 'upper')} (?:\w ?= ?)?(?P<upper>[^\s,]+))?"
)
_OPERATION = rf"(?:(?P<derivative>{pattern_of('calculus', 'derivative')})|{pattern_of('calculus', 'integral')})"
_FORMULA = r"(?P<formula>(?:(?![a-z]{5}|\b(?:of|the|at|over)\b)[^=;:,]){1,120}?)"


def _without_bold(match: re.Match[str]) -> str:
    """Only the marks go, so that the text between them keeps its place."""
    return "" if match.start() in _bold_marks(match.string) else match[0]


@lru_cache(maxsize=1)
def _bold_marks(text: str) -> frozenset[int]:
    pairs = re.finditer(r"(?<![\w)*\]])\*\*(?=[^\s*]).+?(?<=[^\s*])\*\*(?![\w(*])", text)
    return frozenset(start for pair in pairs for start in (pair.start(), pair.end() - 2))


def _in_radians(match: re.Match[str]) -> str:
    is_code = match[1] or (match[2].isupper() and match.string.startswith("="))
    return f"{match[2]}({match[3]} rad)" if is_code else match[0]


def _comment_as_result(match: re.Match[str]) -> str:
    return " = " if re.search(r"[*/^+(][^=≡≈<>≤≥]*$", match.string[: match.start()]) else match[0]


def _calculus(match: re.Match[str]) -> str:
    parts = match.groupdict()
    letters = set(re.findall(r"(?<![^\W\d])[^\W\d_eπ](?![^\W\d])", parts["formula"]))
    variable = parts["variable"] or parts["differential"] or (letters.pop() if len(letters) == 1 else "")
    if not variable or (parts["derivative"] and parts["lower"]):
        return match[0]
    limits = f", {parts['lower']}, {parts['upper']}" if parts["lower"] else ""
    return f"{'diff' if parts['derivative'] else 'integrate'}({parts['formula']}, {variable}{limits}) = "


def _magnitude(match: re.Match[str]) -> str:
    opening, real, imaginary, unit, closing = match.groups()
    is_closed = (opening == "|") == (closing == "|") and imaginary.count("j") == 1
    return f"hypot({real}{unit or ''}, {imaginary.strip('j ')}{unit or ''})" if is_closed else match[0]


def _rewrites(*pairs: tuple[str, Callable[[re.Match[str]], str]]) -> tuple[Rewrite, ...]:
    return tuple((re.compile(pattern), replacement) for pattern, replacement in pairs)


BEFORE_LATEX = _rewrites(
    (r"\$([A-Z]{1,2})\$(\d+)|(?<=[-+*/^(=,])([A-Z]{1,2})\$(\d+)", lambda m: "".join(filter(None, m.groups()))),
    (r"\*\*", _without_bold),
    (r"(?<![^\s(])\*([^\W\d]\w*)\*(?![^\s,)])", lambda m: m[1]),
    (r"^>>> |(?<=[,;] )=(?=[A-Z]+[\d(])", lambda _: ""),
    (rf"\b(math\.|np\.|numpy\.)?(sin|cos|tan|SIN|COS|TAN)\(({_NUMBER})\)", _in_radians),
    (r"\b(?:print|float)(?=\()|(?<=[\d )])\.(?=[*^])", lambda _: ""),
    (rf"\b(sin|cos|tan)d\(({_NUMBER})\)", lambda m: f"{m[1]}({m[2]}°)"),
    (r"∑(?=_\{)", lambda _: "\\sum"),
    (r"∜([\d.]+|\([^()]*\))", lambda m: f"({m[1]})^(1/4)"),
    (r"\b(?:PI|Pi|pi)\(\)", lambda _: "π"),
    (rf"\bLOG(?=\((?:(?![,;]){_BALANCED})*\))", lambda m: "log10" if m.string.startswith("=") else "log"),
    (rf"\b(?:\w+\.)?(?:Q_?|Quantity)\(({_NUMBER}), ?{_QUOTED_UNIT}\)", lambda m: f"({m[1]} {m[2]})"),
    (
        rf"{_TO_UNIT}(?:\.m(?:agnitude)?)? ?(==?|≈|#|->|→) ?({_NUMBER})$",
        lambda m: f" {m[3]} {m[4]} {m[1] or m[2]}",
    ),
    (rf"(?=\.to){_TO_UNIT}(?!\.\w)", lambda _: ""),
)

AFTER_OPERATORS = _rewrites(
    (r"\b((?i:sum|mean|average|prod|median|min|max))\(\[([^][]*)\]\)", lambda m: f"{m[1]}({m[2]})"),
    (rf"(?<=,) ?\(([^\W\d]\w*, ?{_BALANCED}+,{_BALANCED}+)\)(?=\))", lambda m: f" {m[1]}"),
    (rf"(?<=[\w)]) +# +(?:[=≈→~] ?)?(?={_NUMBER}(?: ?\S+)?$)", _comment_as_result),
    (rf"(∫\S*?) *(\()?d(\w)/(\w+(?:\^\d)?|√?\({_BALANCED}*\))(?(2)\))", lambda m: f"{m[1]} 1/{m[4]} d{m[3]}"),
    (r"\blog_(?!10\b|2\b)(\d+) ?\(([^()]*)\)", lambda m: f"log({m[2]}, {m[1]})"),
    (r"(?<=^\d )@(?= [\d.]+ (\S+) = [\d.]+ \1$)|(?<=^\d\d )@(?= [\d.]+ (\S+) = [\d.]+ \2$)", lambda _: "×"),
    (r"(?<=[\w)]) ?(?:\|\||‖) ?(?=[\d(R])|(?<=Ω) ?// ?", lambda _: " ∥ "),
    (r"(?<![\w.-])(\d)([kR]|M(?=[2357]))(\d)\b(?: ?Ω)?", lambda m: f"{m[1]}.{m[3]} {m[2].strip('R')}Ω"),
    (r"(?<![\w.-])(\d)([pnuμ])(\d) ?([FH])\b", lambda m: f"{m[1]}.{m[3]} {m[2]}{m[4]}"),
    (r"(?<![\w.])(\d{1,3})!(?= ?[-+=≡/*×)]|/)", lambda m: f"factorial({m[1]})"),
    (rf"(\||\babs\()({_NUMBER}) ?[-+] ?(j? ?[\d.]+j?)( ?[kmM]?Ω)?([|)])", _magnitude),
    (
        rf"(?i:^(?:the )?{_OPERATION}) {_FORMULA}{_VARIABLE}{_LIMITS}{_RESULT_FOLLOWS}",
        _calculus,
    ),
)
