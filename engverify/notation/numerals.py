"""Written numbers: their value, and the precision that their digits claim."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from engverify.model.errors import InputError

MAX_EXPONENT = 300

_FRACTION = r"(?:(?P<whole>\d+)[ -])?(?P<above>\d+)(?P<slash>[⁄/])(?P<below>\d+)(?![\d^]|[.,/]\d)"
_FRACTION_AT = re.compile(_FRACTION)
_GROUPED = r"[1-9]\d{0,2}(?:,\d{3})+(?!\d|,\d)(?:\.\d+)?"
_SPACED = r"[1-9]\d{0,2}(?: \d{3})+(?![\d/⁄])(?:[.,]\d+)?"
_DOTTED = r"[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,}(?!\d))"
_POINT = r"\d+(?:_\d{3})*(?:\.\d+|\.(?=[eE][-+]?\d|[*/)]\d))?|\.\d+"
_EXPONENT = r"(?:[eE](?P<exponent>[-+]?\d+))?"
_DECIMAL = re.compile(
    rf"(?:(?P<dotted>{_DOTTED})|(?P<grouped>{_GROUPED})|{_SPACED}|\d+,\d+(?![.,]?\d)|{_POINT}){_EXPONENT}"
)
_COMMA_FREE = re.compile(rf"(?:{_POINT}){_EXPONENT}")
_POWER_OF_TEN = r"10\^(?:(?P<power>[-+]?\d+)(?![\d^]|\.\d)|\((?P<bracketed>[-+]?\d+)\)(?!\^))"
TIMES_TEN = re.compile(rf" ?[×x·*] ?{_POWER_OF_TEN}")
_TEN = re.compile(_POWER_OF_TEN)
_DECIMAL_COMMA = re.compile(r"(?<![\d.,\[(])(?:\d+,(?:\d{1,2}|\d{4,})|0,\d+)(?![\d\])]|[.,]\d)")


@dataclass(frozen=True, slots=True)
class Numeral:
    end: int
    value: float
    step: float
    comma_is_doubtful: bool = False

    def scaled(self, factor: float, end: int) -> Numeral:
        return Numeral(end, self.value * factor, self.step * factor, self.comma_is_doubtful)


def uses_decimal_commas(text: str) -> bool:
    return bool(_DECIMAL_COMMA.search(text)) and not re.search(r"\d\.\d", text)


def power_of_ten(match: re.Match[str]) -> float:
    return _ten_to(match["power"] or match["bracketed"], match.start())


def _ten_to(exponent: str, column: int) -> float:
    if len(exponent) > 5 or abs(int(exponent)) > MAX_EXPONENT:
        raise InputError(f"The exponent at column {column + 1} is past the limit of {MAX_EXPONENT}.")
    return float(f"1e{int(exponent)}")


def read_fraction(text: str, at: int) -> Numeral | None:
    """`2 1/2` and `½` are always one number; `5/16` is when it measures inches."""
    match = _FRACTION_AT.match(text, at)
    if not match or len(match[0]) > 20 or not int(match["below"]):
        return None
    above, below = int(match["above"]), int(match["below"])
    inches = re.match(r'[ -]?(?:in\b|inch|")', text[match.end() :]) and below in (2, 4, 8, 16, 32, 64)
    mixed = match["whole"] and above < below <= 64 and (inches or "-" not in match[0] or match[0] == text)
    if match["slash"] == "⁄" or mixed or (inches and not match["whole"] and above < below):
        return Numeral(match.end(), int(match["whole"] or 0) + above / below, 0.0)
    return None


def read_decimal(text: str, at: int, *, decimal_commas: bool, commas_separate: bool) -> Numeral:
    if ten := _TEN.match(text, at):
        return Numeral(ten.end(), power_of_ten(ten), 0.0)
    match = (_COMMA_FREE if commas_separate else _DECIMAL).match(text, at)
    assert match, "called only at a digit"
    digits = re.sub(r"[ _]|[eE].*", "", match[0])
    groups = match.groupdict()
    thousands = bool(groups.get("grouped")) and not (decimal_commas and digits.count(",") == 1)
    if groups.get("dotted"):
        digits = digits.replace(".", "")
    digits = digits.replace(",", "" if thousands else ".")
    if len(digits) > MAX_EXPONENT:
        raise InputError(f"The number at column {at + 1} has more than {MAX_EXPONENT} digits.")
    whole, point, decimals = digits.partition(".")
    # Trailing zeros past an integer's third figure are not significant.
    step = 10.0 ** -len(decimals) if point else 10.0 ** max(0, len(whole) - max(3, len(whole.rstrip("0"))))
    doubtful = thousands and match[0].count(",") == 1 and not _settles_the_comma(text, match[0])
    numeral = Numeral(match.end(), float(digits), step, doubtful)
    return numeral.scaled(_ten_to(match["exponent"], at), match.end()) if match["exponent"] else numeral


def _settles_the_comma(text: str, grouped: str) -> bool:
    """A decimal point does, unless the number looks like a decimal, as in `4,375 m × 4 = 17.5 m`."""
    looks_decimal = re.fullmatch(r"\d,\d(?!00)\d\d", grouped) and text.count(",") == 1
    return not looks_decimal and bool(re.search(r"\d\.\d|,\d{3},\d", text))


def figures(value: float, step: float) -> int:
    """How many significant figures were written; an exact number has all of them."""
    if not step or not value or not math.isfinite(value):
        return 15
    return max(1, math.floor(math.log10(abs(value) / step) + 1e-9) + 1)


def show(value: float, significant: int = 4) -> str:
    """Rounded half up, without trailing zeros, and with a power of ten only for very large or small numbers."""
    if not value or not math.isfinite(value):
        return f"{value + 0.0:g}"
    exact = Decimal(f"{value:.12g}")
    rounded = exact.quantize(Decimal(1).scaleb(exact.adjusted() - min(significant, 12) + 1), ROUND_HALF_UP).normalize()
    return f"{rounded:f}" if -5 < rounded.adjusted() < 7 else f"{rounded:e}".replace("e+", "e")
