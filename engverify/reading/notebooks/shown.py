"""Numbers, arrays and quantities as Python, numpy, pint and forallpeople write them."""

from __future__ import annotations

import re
from dataclasses import dataclass

_DIGITS = r"(?:\d{1,3}(?:[,_]\d{3})++(?!\d)|\d++)(?:\.\d++|\.(?=[eE][-+]\d|j|[-+]\d))?|\.\d++"
_TIMES_TEN = "[eE][-+]?\\d{1,3}+|\u00d710⁻?[⁰¹²³⁴-⁹]{1,3}+"
_REAL = rf"(?:(?:{_DIGITS})(?:{_TIMES_TEN})?|nan\b|inf\b)"
_SCALAR = rf"[-+]? ?{_REAL}(?:j| ?[-+] ?{_REAL}j)?"
NUMBER = rf"(?:\({_SCALAR}\)|{_SCALAR}|True|False)"
_ROW = r"\[(?:[-+\d.,ej\s]|nan|inf|True|False)*+\]"
ARRAY = rf"(?:{_ROW}|\[(?:{_ROW}[\s,]*+)++\])"
_UNIT_WORD = r"(?:[^\W\d]|[°%‰Ω])[\w°⁻]*+"
_UNIT_POWER = r"(?:\*\*|\^) ?-?\d++(?:\.\d++)?"
UNIT = rf"(?: ?(?:{_UNIT_WORD}|{_UNIT_POWER}|1 ?/|[/·⋅()]|\*(?!\*))){{0,24}}?"
"""As little as will do, since words may follow it."""

_VALUE = re.compile(rf"\s*+(?:(?P<array>{ARRAY})|(?P<number>{NUMBER}(?:%$)?))(?P<unit>{UNIT})\s*")
_PART = re.compile(rf"(?P<sign>[-+]?) ?(?P<real>{_REAL})(?P<imaginary>j?)")
_ELEMENT = re.compile(rf"True|False|[-+]?{_REAL}(?:j| *[-+]{_REAL}j)?")
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_WRAPPERS = (
    (re.compile(r"\b(?:np\.(?:float|int|complex)\d+|mpf)\('?([^()']*+)'?\)"), r"\1"),
    (re.compile(r"\bnp\.(True|False)_"), r"\1"),
    (re.compile(rf"\barray\(({ARRAY}|{NUMBER})(?:,\s*dtype=\w+)?\)"), r"\1"),
    (re.compile(r"<Quantity\(([^'<]*), '([^']*)'\)>"), r"\1 \2"),
    (re.compile(r"<Unit\('([^']*)'\)>"), r"\1"),
)
_WRAPPED_ARRAY = re.compile(ARRAY)


@dataclass(frozen=True, slots=True)
class Shown:
    text: str
    numbers: tuple[complex, ...]
    steps: tuple[float, ...]
    """The worth of each number's last digit."""
    unit: str = ""
    is_array: bool = False
    is_truth: bool = False


def read_shown(text: str) -> Shown | None:
    found = _VALUE.fullmatch(text)
    if not found:
        return None
    written = _ELEMENT.findall(found["array"].replace(",", ", ")) if found["array"] else [found["number"]]
    if not written or "..." in text:
        return None
    numbers, steps = zip(*map(_number, written), strict=True)
    is_truth = written[0] in ("True", "False")
    return Shown(" ".join(text.split()), numbers, steps, found["unit"].strip(), bool(found["array"]), is_truth)


def _number(text: str) -> tuple[complex, float]:
    if text in ("True", "False"):
        return float(text == "True"), 0.0
    scale = 0.01 if text.endswith("%") else 1.0
    total, coarsest = 0j, 0.0
    for part in _PART.finditer(text):
        plain = re.sub("[,_]", "", part["real"]).replace("\u00d710", "e").translate(_SUPERSCRIPTS).lower()
        digits, _, exponent = plain.partition("e")
        value = float(part["sign"] + plain) * scale
        total += complex(0, value) if part["imaginary"] else complex(value, 0)
        coarsest = max(coarsest, float(f"1e{int(exponent or 0) - len(digits.partition('.')[2])}") * scale)
    return total, coarsest


def plain_lines(text: str) -> list[str]:
    """The lines that are not blank, with each array on one line, and without wrappers such as `np.float64()`."""
    for wrapper, contents in _WRAPPERS:
        text = wrapper.sub(contents, text)
    text = _WRAPPED_ARRAY.sub(lambda found: " ".join(found[0].split()), text)
    return [" ".join(words) for line in text.split("\n") if (words := line.split())]
