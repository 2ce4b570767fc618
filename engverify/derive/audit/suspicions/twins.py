"""The same formula written twice, with one difference."""

from __future__ import annotations

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.study import Study
from engverify.model.pins import Pin
from engverify.reading.notebooks.code import Code

_FEWEST_TOKENS = 7
_FEWEST_TOKENS_OF_A_LONG_FORMULA = 11
_FEWEST_RENAMED = 2
_LARGEST_COEFFICIENT = 64
_LONGEST_FORMULA = 500
_TOKEN = re.compile(r"[^\W\d][\w.]*|[\d.]+(?:e[-+]?\d+)?j?|\*\*|[^\s()]")
_SAME_NAME_UNBRACKETED = re.compile(r"(?<![\w.*/] )\b(\w+) ([-+]) (\d) / \1\b(?! \*\*)")


@dataclass(frozen=True, slots=True)
class _Formula:
    target: str
    text: str
    tokens: tuple[str, ...]
    """Its names, numbers and operators, without brackets."""
    at: Pin

    @property
    def names(self) -> frozenset[str]:
        return frozenset(filter(_is_name, self.tokens))


def observations(study: Study) -> Iterator[Observation]:
    formulas = [formula for code in study.cells for formula in _formulas(code)]
    families: dict[object, list[_Formula]] = defaultdict(list)
    for formula in formulas:
        families[tuple("" if _is_name(token) or token[0].isdigit() else None for token in formula.tokens)].append(
            formula
        )
        families[formula.target, formula.names].append(formula)
    for first, second in dict.fromkeys(pair for family in families.values() for pair in pairwise(family)):
        if difference := _difference(first, second):
            yield _suspected(second, f"repeats `{first.target} = {first.text}`, except that {difference}", first.at)
    yield from _lost_brackets(formulas)


def _suspected(formula: _Formula, what: str, other: Pin) -> Observation:
    message = f"`{formula.target} = {formula.text}` {what}."
    return Observation(Certainty.SUSPECTED, formula.at, message, (other,), needed="Check that the difference is meant.")


def _formulas(code: Code) -> Iterator[_Formula]:
    """Those of the cell and of its functions. Inside a branch, a formula is meant to differ from its neighbour."""
    for statement in (each for top in code.body for each in (top.body if isinstance(top, ast.FunctionDef) else [top])):
        match statement:
            case ast.Assign(targets=[ast.Name(id=target)], value=ast.BinOp() as value) if _is_short(value):
                text = ast.unparse(value)
                formula = _Formula(target, text, tuple(_TOKEN.findall(text)), code.pin(statement.lineno))
                if len(formula.tokens) >= _FEWEST_TOKENS and len(formula.names) > 1:
                    yield formula


def _is_short(expression: ast.expr) -> bool:
    return sum(1 for _ in ast.walk(expression)) <= _LONGEST_FORMULA


def _is_name(token: str) -> bool:
    return token[0].isalpha() or token[0] == "_"


def _difference(first: _Formula, second: _Formula) -> str:
    if len(first.tokens) != len(second.tokens):
        return _extra_factor(first, second)
    pairs = list(zip(first.tokens, second.tokens, strict=True))
    renamed = {(old, new) for old, new in pairs if old != new and _is_name(old)}
    change = _change_of_suffix(first.target, second.target)
    if first.target != second.target and not (change and change in (_change_of_suffix(*pair) for pair in renamed)):
        return ""
    match [index for index, (old, new) in enumerate(pairs) if old != new and not _is_name(old)]:
        case [index] if first.tokens[index - 1] == "**" or _are_coefficients(*pairs[index]):
            return f"{pairs[index][0]} has become {pairs[index][1]}"
        case [] if first.tokens == second.tokens and first.text != second.text:
            return "its brackets differ"
        case [] if change and len(renamed) >= _FEWEST_RENAMED:
            stale = sorted({old for old, new in pairs if old == new} & {old for old, _ in renamed})
            return f"one `{stale[0]}` was not renamed with the rest" if stale else ""
    return ""


def _extra_factor(first: _Formula, second: _Formula) -> str:
    """A long sum, in one term of which a whole number comes or goes."""
    shorter, longer = sorted((first.tokens, second.tokens), key=len)
    extra = sorted((Counter(longer) - Counter(shorter)).elements())
    is_long_sum = len(shorter) >= _FEWEST_TOKENS_OF_A_LONG_FORMULA and "+" in shorter
    match extra:
        case ["*", number] if is_long_sum and len(longer) == len(shorter) + 2 and _are_coefficients(number):
            return f"only one of them has the factor {number}"
    return ""


def _are_coefficients(*numbers: str) -> bool:
    """Whole coefficients belong to the formula; decimals are usually data."""
    return all(number.isdigit() and int(number) <= _LARGEST_COEFFICIENT for number in numbers)


def _change_of_suffix(old: str, new: str) -> tuple[str, str] | None:
    """`M_x` to `M_y` is ("x", "y")."""
    shared = sum(1 for _ in takewhile(bool, map(str.__eq__, old, new)))
    return (old[shared:].lstrip("_"), new[shared:].lstrip("_")) if shared and old != new else None


def _lost_brackets(formulas: list[_Formula]) -> Iterator[Observation]:
    """`k - 1 / k`, in a notebook that elsewhere has `(k - 1) / k`."""
    for formula in formulas:
        for found in _SAME_NAME_UNBRACKETED.finditer(formula.text):
            name, sign, number = found.groups()
            bracketed = f"({name} {sign} {number}) / {name}"
            if other := next((each for each in formulas if bracketed in each.text), None):
                yield _suspected(formula, f"has `{found[0]}` where another formula has `{bracketed}`", other.at)
