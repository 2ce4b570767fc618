"""Plain notation cut into tokens. Numbers take their units here; names are told from words later."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from engverify.model.errors import InputError
from engverify.model.expressions import Expr, Number, Unit
from engverify.notation import data
from engverify.notation.numerals import MAX_EXPONENT, TIMES_TEN, Numeral, power_of_ten, read_decimal, read_fraction
from engverify.notation.unit_text import Vocabulary, read_unit

_KINDS = {
    **dict.fromkeys("=≡≈<>≤≥≠", "RELATION"),
    **dict.fromkeys("×·*∥", "TIMES"),
    **dict.fromkeys("([{⌈⌊", "OPEN"),
    **dict.fromkeys(")]}⌉⌋", "CLOSE"),
    **dict.fromkeys("+-", "SIGN"),
    "/": "OVER",
    "^": "POWER",
    "√": "ROOT",
    "∛": "ROOT",
    ",": "COMMA",
    "|": "BAR",
    "∫": "INTEGRAL",
}
_NAME = r"[^\W\d_π](?:[^\Wπ]|'(?!s\b)(?!t\b)(?![rv]e\b)(?!ll\b))*"
_IDENTIFIER = re.compile(rf"π|{_NAME}(?:\((?:max|min|req|on|off|sat|rms|pk|avg)\))?")
_COMMA_SUBSCRIPT = re.compile(r"(?:[,;][^\W_]+|(?<=\d)\.\d+)+")
_DESIGNATION = re.compile(
    r"""[A-Z]+\d*(?:-[A-Z]*\d[A-Z\d]*)+(?:(?<=\d\d)[a-z]{1,2})?(?:\.\d+)*(?![\w^)]|[ ]?[=*/×+])  # DG-101, R-134a
      | \d+-[A-Z]+-?\d[-\dA-Z]*  # 20-PV-101
      | \d+-(?!AWG|[MG][WBV])[A-Z]{3,}\b(?![ ]?[=*/×+])  # 16-QAM
    """,
    re.VERBOSE,
)
_CLOCK_TIME = re.compile(r"(?:0\d|1\d|2[0-4]|[2-9]):[0-5]\d(?::[0-5]\d)?(?![\d.]\d|\d)(?: ?[ap]\.?m\b)?")
_TO_ONE = re.compile(r" ?: ?1(?![\d^]|[.,]\d)")
_RATIO_COLON = re.compile(r"(?<=\d):(?!(?:19|20)\d\d\b)(?=\d)")
_HYPHENATED = re.compile(r"(?:[A-Za-z]{2,}|[A-Z](?=-[a-z]{3}))(?:[-/][A-Za-z]{2,})+|[A-Za-z]+'(?:s|t|re|ve|ll)\b")
_DERIVATIVE = re.compile(r"d(?:\^(\d))?/d([^\W\d_])(?:\^\d)?")
_BRACKETED = r"\((?:[^()]|\([^()]*\))*\)"
_LIMITS = re.compile(rf"∫_?({_BRACKETED}|[-\w./]+?)\^({_BRACKETED}|\d+(?:\.\d+)?|[\w∞])")
_SUMMATION = re.compile(r"[Σ∑]_?\((\w) ?= ?(\d{1,4})(?:\)\^\(?| to |\.\.)(\d{1,4})\)?")
_CODE_OPERATOR = re.compile(r"//(?= ?[\d(])|(?<= )(?:%|mod)(?= [\d(].*[=≡])")
_COUNTED_PART = re.compile(r"(?<=\d)-([a-z]{4,})\b(?! ?[=(*/×)])")  # 3-phase
_SPACED_COLON = re.compile(r"(?<= ): [\d(][^;:]*[=≈]")
_FEET_INCHES = re.compile(r"(\d+)'[- ]{0,3}(?=\.?\d[\d⁄ /.]*\")")
_SYMBOL_IN_A_PRODUCT = re.compile(r"g (?:Δ?[A-Za-z]\d?)(?![\w'])(?! [a-z]{2})|T divided by")
"""The g of `2 g h` is no gram, and the T of "1.5 T divided by" no tesla."""
_DISTANT_PERIOD = re.compile(r" of (?:[a-z-]+ ){1,2}per (second|minute|hour)\b")
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)\b|\d+(?:\.\d+){2,}(?!\d*,\d)(?<!\.\d{3})")
_DEGREE_MINUTES = re.compile(r" ?(\d+(?:\.\d+)?)'(?: ?(\d+(?:\.\d+)?)\")?")
_NUMERAL_START = re.compile(r"\.?[0-9]")
INCH, FOOT = Unit("in", (("in", 1),)), Unit("ft", (("ft", 1),))


class Lexeme(NamedTuple):
    kind: str
    text: str
    start: int
    end: int
    number: Number | None = None
    unit: Unit | None = None
    limits: tuple[Expr, ...] = ()


@cache
def function_names() -> dict[str, str]:
    functions = data.table("symbols")["functions"]
    return {spelling: name for name, others in functions.items() for spelling in (name, *others.split())}


def tokenise(text: str, vocabulary: Vocabulary) -> list[Lexeme]:
    return _Scanner(text, vocabulary).scan()


class _Scanner:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text = text
        self.vocabulary = vocabulary
        self.found: list[Lexeme] = []
        self.in_arguments: list[bool] = []

    def scan(self) -> list[Lexeme]:
        at = 0
        while at < len(self.text):
            if self.text[at].isspace():
                at += 1
                continue
            lexeme = self.trailing_unit(at) or self.next_lexeme(at)
            if lexeme.kind == "OPEN":
                self.in_arguments.append(self.last_is("FUNCTION") and self.found[-1].text in _several_arguments())
            elif lexeme.kind == "CLOSE" and self.in_arguments:
                self.in_arguments.pop()
            self.found.append(lexeme)
            at = lexeme.end
        return self.found

    def last_is(self, *kinds: str) -> bool:
        if not self.found or self.found[-1].kind != kinds[-1]:
            return False
        return len(kinds) == 1 or tuple(lexeme.kind for lexeme in self.found[-len(kinds) :]) == kinds

    def in_exponent(self) -> bool:
        return self.last_is("POWER") or self.last_is("POWER", "SIGN")

    def trailing_unit(self, at: int) -> Lexeme | None:
        """The unit of `(80 − 55) °F` or `4² m²`."""
        after_exponent = self.last_is("POWER", "NUMBER") or self.last_is("POWER", "SIGN", "NUMBER")
        if not (self.last_is("CLOSE") or after_exponent) or _is_modulo(self.text, at):
            return None
        if self.text[at] not in "°%" and self.text[at - 1] != " ":
            return None
        found = read_unit(self.text, at, self.vocabulary) if self.text[at] != "/" else None
        if found is None or found[0].factors[0][0] in self.vocabulary.symbols:
            return None
        return Lexeme("UNIT", found[0].text, at, found[1], unit=found[0])

    def next_lexeme(self, at: int) -> Lexeme:
        text, character = self.text, self.text[at]
        if word := _ORDINAL.match(text, at) or _DESIGNATION.match(text, at) or _CLOCK_TIME.match(text, at):
            return Lexeme("WORD", word[0], at, word.end())
        if _NUMERAL_START.match(text, at) and (character != "." or not self.glued(at)):
            return self.quantity(at)
        if self.last_is("NUMBER") and _RATIO_COLON.match(text, at):
            return Lexeme("OVER", "/", at, at + 1)
        if operator := self.rare_operator(at):
            return operator
        if summation := _SUMMATION.match(text, at):
            return Lexeme("SUMMATION", " ".join(summation.groups()), at, summation.end())
        if character in "$€£" and text[at + 1 : at + 2].isdigit():
            return self.money(at)
        if derivative := _DERIVATIVE.match(text, at):
            return Lexeme("DERIVATIVE", derivative[2] * int(derivative[1] or 1), at, derivative.end())
        if limits := _LIMITS.match(text, at):
            return Lexeme("INTEGRAL", f"{limits[1]}\n{limits[2]}", at, limits.end())
        if match := _IDENTIFIER.match(text, at):
            return self.identifier(match)
        return Lexeme(_KINDS.get(character, "MARK"), character, at, at + 1)

    def rare_operator(self, at: int) -> Lexeme | None:
        """`17 // 5`, `17 % 5`, and the colon of `245 kN : 28,5 cm²`, though not that of `Case 1 : 5 × 3`."""
        if not (self.last_is("NUMBER") or self.last_is("CLOSE")):
            return None
        if (noun := _COUNTED_PART.match(self.text, at)) and self.is_word(noun[1]):
            return Lexeme("MARK", "-", at, at + 1)
        if self.text[at - 1 : at + 2] == " X " and self.text[at + 2 : at + 3].isdigit():
            return Lexeme("TIMES", "×", at, at + 1)
        if code := _CODE_OPERATOR.match(self.text, at):
            return Lexeme("TIMES", "//" if code[0] == "//" else "mod", at, code.end())
        is_labelled = self.last_is("IDENTIFIER", "NUMBER") or self.last_is("WORD", "NUMBER")
        return Lexeme("OVER", "/", at, at + 1) if _SPACED_COLON.match(self.text, at) and not is_labelled else None

    def is_word(self, name: str) -> bool:
        return not (
            name in self.vocabulary.symbols or name in function_names() or name in data.table("symbols")["greek"]
        )

    def glued(self, at: int) -> bool:
        return at > 0 and self.text[at - 1].isalnum()

    def identifier(self, match: re.Match[str]) -> Lexeme:
        name, (at, end) = match[0], match.span()
        compound = _HYPHENATED.match(self.text, at)
        if compound and self.is_prose(compound[0]):
            return Lexeme("WORD", compound[0], at, compound.end())
        bracketed_only = data.table("symbols")["scanning"]["bracketed_only"].split()
        function = function_names().get(name.lower() if self.is_capitalised_call(name, end) else name)
        if function and (self.text[end : end + 1] in ("(", "[", "{") or function not in bracketed_only):
            return Lexeme("FUNCTION", function, at, end)
        if glued := re.match(r"(sin|cos|tan|ln)(?=[^\x00-\x7f]|\d|[A-Zx]$)", name):
            return Lexeme("FUNCTION", glued[1], at, at + glued.end())
        if re.fullmatch(r"x[\d_]*", name) and self.is_times(at):
            return Lexeme("TIMES", "×", at, at + 1)
        subscript = _COMMA_SUBSCRIPT.match(self.text, end)
        is_a_symbol = not name.isascii() or "_" in name or len(name) < 3 or not name[1:].islower()  # `LAeq,8h`
        if subscript and not any(self.in_arguments[-1:]) and is_a_symbol:
            end = subscript.end() if not re.match(r"[,;]\w+ ?=", self.text[end:]) or "," in subscript[0] else end
        return Lexeme("IDENTIFIER", self.text[at:end], at, end)

    def is_capitalised_call(self, name: str, end: int) -> bool:
        """`SQRT(`; a spreadsheet's ATAN2 takes its arguments the other way round."""
        return self.text.startswith("(", end) and len(name) > 1 and name not in ("ATAN2", "Ln", "Lg")

    def is_prose(self, compound: str) -> bool:
        if re.fullmatch(r"d\w/d\w", compound):
            return False
        parts = re.split("[-/]", compound)
        if any(part in self.vocabulary.symbols or part in function_names() for part in parts if len(part) > 1):
            return any(part in ("min", "max", "floor", "round") for part in parts) or "-" in compound
        if "/" in compound and (self.last_is("RELATION") or self.last_is("TIMES") or self.last_is("OPEN")):
            return False
        return "'" in compound or any(len(part) > 3 and part[1:].islower() for part in parts) or compound.islower()

    def is_times(self, at: int) -> bool:
        if not self.found or "x" in self.vocabulary.symbols:
            return bool(self.found) and self.last_is("NUMBER") and bool(re.match(r"x \d", self.text[at : at + 3]))
        if self.found[-1].kind in ("NUMBER", "CLOSE", "UNIT"):
            return bool(re.match(r"x(?: ?[\d(\[√π]| (?!d[a-z]\b)[^\W\d])", self.text[at : at + 6]))
        is_name = self.last_is("IDENTIFIER") and self.text[at - 1] == " "
        return is_name and bool(re.match(r"x (?!d[a-z]\b)[\w(\[√]", self.text[at : at + 6]))

    def money(self, at: int) -> Lexeme:
        amount = self.quantity(at + 1)
        assert amount.number
        per = re.compile(r" ?(?:/|per )").match(self.text, amount.end)
        below = read_unit(self.text, per.end(), self.vocabulary) if per and not amount.number.unit else None
        rest = [(name, -power) for name, power in below[0].factors] if below else []
        rest += amount.number.unit.factors if amount.number.unit else ()
        end = below[1] if below else amount.end
        unit = Unit(self.text[at] + self.text[amount.end : end], ((self.text[at], 1), *rest))
        return Lexeme("NUMBER", self.text[at:end], at, end, replace(amount.number, span=(at, end), unit=unit))

    def quantity(self, at: int) -> Lexeme:
        if feet := _FEET_INCHES.match(self.text, at):
            inches = self.numeral(feet.end())
            if self.text.startswith('"', inches.end):
                number = Number((at, inches.end + 1), int(feet[1]) * 12 + inches.value, inches.step, INCH)
                return Lexeme("NUMBER", self.text[at : inches.end + 1], at, inches.end + 1, number)
        numeral = self.numeral(at)
        if math.isinf(numeral.value):
            raise InputError(f"The number at column {at + 1} is past the limit of 1e{MAX_EXPONENT}.")
        number = Number((at, numeral.end), numeral.value, numeral.step, comma_is_doubtful=numeral.comma_is_doubtful)
        if to_one := _TO_ONE.match(self.text, numeral.end):
            number = replace(number, span=(at, to_one.end()))
        elif not self.in_exponent():
            number = self.with_smaller_unit(self.with_unit(number))
        return Lexeme("NUMBER", self.text[at : number.span[1]], at, number.span[1], number)

    def numeral(self, at: int) -> Numeral:
        text = self.text
        if not self.in_exponent() and (fraction := read_fraction(text, at)):
            return fraction
        separate = any(self.in_arguments[-1:]) and not re.search(r", |;", text[text.rfind("(", 0, at) :].split(")")[0])
        separate = separate or (self.in_exponent() and not self.vocabulary.decimal_commas)
        numeral = read_decimal(text, at, decimal_commas=self.vocabulary.decimal_commas, commas_separate=separate)
        if self.in_exponent():
            return numeral
        if (ten := TIMES_TEN.match(text, numeral.end)) and self.is_scientific(at, numeral, ten):
            return numeral.scaled(power_of_ten(ten), ten.end())
        for word, factor in data.table("symbols")["scanning"]["multipliers"].items():
            if text.startswith(f" {word}", numeral.end):
                return numeral.scaled(1 if _divisor_before(text, at) == factor else factor, numeral.end + len(word) + 1)
        return numeral

    def is_scientific(self, at: int, mantissa: Numeral, ten: re.Match[str]) -> bool:
        """`50/200 × 10³` converts a quotient, where `3.5×10⁶/298×10³` divides two numbers."""
        if not self.last_is("OVER") or " " not in ten[0]:
            return True
        above = self.found[-2].text if len(self.found) > 1 else ""
        has_unit = read_unit(self.text, ten.end() + 1, self.vocabulary) is not None
        return has_unit or "10^" in above or (1 <= mantissa.value < 10 and "." in self.text[at : mantissa.end])

    def with_unit(self, number: Number) -> Number:
        start, end = number.span
        mark = self.text[end : end + 1]
        quoted = mark == '"' and len(re.findall(r'(?<![\d\w])"', self.text[:end])) > self.text.count('"', 0, end) / 2
        if mark in ("'", '"') and not quoted and not self.text[end + 1 : end + 2].isalpha():
            return replace(number, span=(start, end + 1), unit=FOOT if mark == "'" else INCH)
        gap = re.compile(r" ?\* ?| {1,2}|-(?=[a-z]{2})|").match(self.text, end)
        assert gap, "the pattern matches the empty string"
        found = None if _is_modulo(self.text, gap.end()) else read_unit(self.text, gap.end(), self.vocabulary)
        if found is None or (gap[0] == "-" and found[0].text in ("second", "bar")):
            return number
        found = self.with_distant_period(*found)
        if found[0].factors[0][0] in self.vocabulary.symbols and _SYMBOL_IN_A_PRODUCT.match(self.text, gap.end()):
            return number
        return replace(number, span=(start, found[1]), unit=found[0], glued=not gap[0] or "*" in gap[0])

    def with_distant_period(self, unit: Unit, end: int) -> tuple[Unit, int]:
        """ "2.6 gallons of makeup water per hour" is a rate."""
        period = _DISTANT_PERIOD.match(self.text, end) if len(unit.factors) == 1 else None
        if period is None:
            return unit, end
        return Unit(f"{unit.text} per {period[1]}", (*unit.factors, (period[1], -1))), period.end()

    def with_smaller_unit(self, number: Number) -> Number:
        """`5 ft 6 in` and `30° 15'` as one number."""
        if number.unit is None:
            return number
        start, end = number.span
        if number.unit.text == "°" and (minutes := _DEGREE_MINUTES.match(self.text, end)):
            value = number.value + float(minutes[1]) / 60 + float(minutes[2] or 0) / 3600
            return Number((start, minutes.end()), value, 1 / (3600 if minutes[2] else 60), number.unit)
        smaller = data.table("units")["joining"]["compounds"].get(number.unit.text)
        if not smaller or not re.match(r"[ -]\d", self.text[end : end + 2]):
            return number
        numeral = self.numeral(end + 1)
        rest = self.with_unit(Number((end + 1, numeral.end), numeral.value, numeral.step))
        if rest.unit is None or rest.unit.text.rstrip(".") != smaller:
            return number
        ratio = self.vocabulary.units.measure(number.unit).scale / self.vocabulary.units.measure(rest.unit).scale
        ratio = 16 if smaller == "oz" else round(ratio)
        return self.with_smaller_unit(
            replace(rest, span=(start, rest.span[1]), value=number.value * ratio + rest.value)
        )


def _is_modulo(text: str, at: int) -> bool:
    return bool(_CODE_OPERATOR.match(text, at))


@cache
def _several_arguments() -> frozenset[str]:
    return frozenset(data.table("symbols")["scanning"]["several_arguments"].split())


def _divisor_before(text: str, at: int) -> float | None:
    """In `x / 10⁶ = 5.47 million` the word only names the scale that the division gave."""
    found = re.search(r"/ ?(?:(?:10\^\(?|1e)(\d)\)?|(1(?:[, ]?000)+)) ?[=≈] ?$", text[:at])
    if found is None:
        return None
    return 10.0 ** int(found[1]) if found[1] else float(re.sub(r"[, ]", "", found[2]))
