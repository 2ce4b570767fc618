"""Whether a piece of working has the shape of a formula, whatever the order of its terms."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice

from engverify.derive.work.facts.entries import Entry, Origin
from engverify.model.expressions import (
    Binary,
    Call,
    Expr,
    Group,
    Negative,
    Number,
    Symbol,
    WithUnit,
    numbers,
    rewrite,
    symbols,
    walk,
)
from engverify.notation import constants
from engverify.notation.names import symbol_key

MAX_EXPANSIONS = 24
MAX_MATCH_STEPS = 4000


@dataclass(frozen=True, slots=True)
class Sum:
    terms: tuple[tuple[int, Product], ...]


@dataclass(frozen=True, slots=True)
class Applied:
    function: str
    arguments: tuple[Product, ...]


Factor = float | str | Sum | Applied
Product = tuple[tuple[Factor, float], ...]
"""Factors with their exponents. A float is a number and a str is a symbol."""
_Found = dict[str, object]


def shape(node: Expr) -> Product:
    match node:
        case Number():
            return (
                ((math.pi, 1.0), (round(node.value / math.pi), 1.0))
                if constants.is_pi(node.value) and not node.unit
                else ((abs(node.value), 1.0),)
            )
        case Symbol():
            return ((math.pi if symbol_key(node.name) == "π" else symbol_key(node.name), 1.0),)
        case Group() | WithUnit() | Negative():
            return shape(node.inner)
        case Call(_, "sqrt" | "cbrt", (inner,)):
            return _raised(shape(inner), 1 / 2 if node.function == "sqrt" else 1 / 3)
        case Call():
            return (
                (Applied("log" if node.function == "log10" else node.function, tuple(map(shape, node.arguments))), 1.0),
            )
        case Binary(_, "+" | "-"):
            return ((Sum(tuple(_terms(node, 1))), 1.0),)
        case Binary(_, "^", base, exponent):
            power = _constant(exponent)
            return (
                _raised(shape(base), power)
                if power is not None
                else ((Applied("^", (shape(base), shape(exponent))), 1.0),)
            )
    assert isinstance(node, Binary)
    return shape(node.left) + _raised(shape(node.right), -1 if node.operator == "/" else 1)


def _raised(product: Product, power: float) -> Product:
    return tuple((factor, exponent * power) for factor, exponent in product)


def _constant(node: Expr) -> float | None:
    parts = shape(node)
    sign = -1 if isinstance(node, Negative) or (isinstance(node, Group) and isinstance(node.inner, Negative)) else 1
    numeric = [(factor, exponent) for factor, exponent in parts if isinstance(factor, float | int) and factor]
    return (
        sign * math.prod(factor**exponent for factor, exponent in numeric) if len(numeric) == len(parts) <= 2 else None
    )


def _terms(node: Expr, sign: int) -> Iterator[tuple[int, Product]]:
    match node:
        case Binary(_, "+" | "-", left, right):
            yield from _terms(left, sign)
            yield from _terms(right, sign if node.operator == "+" else -sign)
        case Group():
            yield from _terms(node.inner, sign)
        case _:
            yield sign, shape(node)


class _Matcher:
    def __init__(self, optional: set[str], signed: set[str]) -> None:
        self.optional = optional
        self.signed = signed
        self.steps = 0

    def product(self, pattern: Product, subject: Product, found: _Found, *, spare: bool = False) -> Iterator[_Found]:
        """`spare` lets the subject have further factors."""
        coefficient = math.prod(f**e for f, e in pattern if isinstance(f, float | int) and f)
        rest = sorted(
            ((f, e) for f, e in pattern if not isinstance(f, float | int)), key=lambda part: isinstance(part[0], str)
        )
        if len(rest) == 1 and isinstance(rest[0][0], str) and coefficient == rest[0][1] == 1 and not spare:
            yield found | {rest[0][0]: subject}
        else:
            yield from self._factors(rest, list(subject), coefficient, found, spare)

    def _factors(
        self,
        pattern: list[tuple[Factor, float]],
        subject: list[tuple[Factor, float]],
        coefficient: float,
        found: _Found,
        spare: bool,
    ) -> Iterator[_Found]:
        self.steps += 1
        if self.steps > MAX_MATCH_STEPS:
            return
        if not pattern:
            yield from [found] if _accounts_for(subject, coefficient, spare) else []
            return
        (factor, exponent), rest = pattern[0], pattern[1:]
        for index, (candidate, power) in enumerate(subject):
            others = subject[:index] + subject[index + 1 :]
            repeated = (candidate, power) in others and math.isclose(2 * power, exponent)
            if repeated:
                others.remove((candidate, power))
            if repeated or math.isclose(power, exponent, rel_tol=0.01):
                for more in self._factor(factor, candidate, found):
                    yield from self._factors(rest, others, coefficient, more, spare)
        if factor in self.optional:
            yield from self._factors(rest, subject, coefficient, found, spare)

    def _factor(self, pattern: Factor, subject: Factor, found: _Found) -> Iterator[_Found]:
        match pattern, subject:
            case str(), _ if subject != math.pi:
                yield found | {pattern: subject}
            case Sum(), Sum():
                yield from self.sum(list(pattern.terms), list(subject.terms), found)
            case Applied("^", (base, exponent)), _ if not isinstance(subject, Applied):
                return
            case Applied(), Applied() if (pattern.function, len(pattern.arguments)) == (
                subject.function,
                len(subject.arguments),
            ):
                pairs = zip(pattern.arguments, subject.arguments, strict=True)
                yield from [found] if all(next(self.product(p, s, found), None) is not None for p, s in pairs) else []

    def sum(
        self, pattern: list[tuple[int, Product]], subject: list[tuple[int, Product]], found: _Found
    ) -> Iterator[_Found]:
        self.steps += 1
        if not pattern or self.steps > MAX_MATCH_STEPS:
            yield from [found] if not pattern and not subject else []
            return
        (sign, term), rest = pattern[0], pattern[1:]
        names = {factor for factor, _ in term if isinstance(factor, str)}
        for index, (other_sign, candidate) in enumerate(subject):
            if sign == other_sign or names & self.signed:
                for more in self.product(term, candidate, found):
                    yield from self.sum(rest, subject[:index] + subject[index + 1 :], more)
        if names & self.optional & self.signed:
            yield from self.sum(rest, subject, found)


def _accounts_for(left_over: list[tuple[Factor, float]], coefficient: float, spare: bool) -> bool:
    """Whether the numbers that no symbol took are the formula's coefficient, apart from conversions."""
    plain = [(factor, exponent) for factor, exponent in left_over if isinstance(factor, float | int) and factor]
    if len(plain) < len(left_over) and not spare:
        return False
    for size in range(min(len(plain), 5) + 1):
        for chosen in combinations(range(len(plain)), size):
            others = [plain[index][0] for index in range(len(plain)) if index not in chosen]
            structural = any(constants.is_structural(value) and value not in (1, 10, 12, 100) for value in others)
            harmless = all(constants.is_conversion(value) or value == 1 for value in others) or (
                spare and not (structural and coefficient != 1)
            )
            if harmless and math.isclose(
                math.prod(plain[i][0] ** plain[i][1] for i in chosen), coefficient, rel_tol=3e-3
            ):
                return True
    return False


def follows_formula(
    head: Expr | None, formula: Expr, result: Entry, *, optional: set[str], signed: set[str], whole: bool = False
) -> bool:
    """`optional` symbols are 1 or 0 and may be left out; `signed` ones may be negative. `whole` allows no extras."""
    assert result.recipe
    pattern = shape(formula)
    for tree in islice(_expansions(result), 1 if whole else MAX_EXPANSIONS):
        matcher = _Matcher(optional, signed)
        parts = [tree] if whole else [node for node in walk(tree) if isinstance(node, Binary | Call)]
        if any(next(matcher.product(pattern, shape(part), {}, spare=not whole), None) is not None for part in parts):
            return True
        if head is not None and _is_rearranged(shape(head), pattern, shape(tree), matcher):
            return True
    return False


def has_same_parts(formula: Expr, result: Entry) -> bool:
    """A looser test, for formulas partly in words: the working has all its coefficients, powers, functions and signs."""
    wanted = _parts(formula)
    if not any(isinstance(part, float) and not constants.is_structural(part) for part in wanted):
        return False
    variables = len({symbol.name for symbol in symbols(formula)} - {"π"})
    for tree in islice(_expansions(result), MAX_EXPANSIONS):
        found = _parts(tree)
        if (
            not wanted - found
            and found["-"] == wanted["-"]
            and len(numbers(tree)) >= len(numbers(formula)) + variables - 1
        ):
            return True
    return False


def _parts(tree: Expr) -> Counter[object]:
    signs = (node.operator for node in walk(tree) if isinstance(node, Binary) and node.operator in "+-^")
    calls = (node.function for node in walk(tree) if isinstance(node, Call))
    return Counter([*signs, *calls, *(float(number.value) for number in numbers(tree))])


def _is_rearranged(head: Product, pattern: Product, working: Product, matcher: _Matcher) -> bool:
    """Both as one product equal to 1, or as one sum equal to 0."""
    answer: Product = ((Applied("result", ()), 1.0),)
    equation, solved = pattern + _raised(head, -1), working + _raised(answer, -1)
    powers = {abs(exponent) for factor, exponent in equation if isinstance(factor, str)}
    if any(
        next(matcher.product(equation, _raised(solved, sign * power), {}), None) is not None
        for power in powers
        for sign in (1, -1)
    ):
        return True
    match pattern, working:
        case ((Sum(terms), 1.0),), ((Sum(others), 1.0),):
            sides = ([(s * sign, term) for s, term in (*others, (-1, answer))] for sign in (1, -1))
            return any(next(matcher.sum([*terms, (-1, head)], side, {}), None) is not None for side in sides)
        case ((Sum(terms), 1.0),), ((Sum(others), -1.0),) | ((1.0, 1.0), (Sum(others), -1.0)):
            return next(matcher.sum(list(terms), list(others), {}), None) is not None
    return False


def _expansions(result: Entry) -> Iterator[Expr]:
    """The working, then with the working of more and more earlier results written into it."""
    assert result.recipe
    earlier = [entry for entry in result.lineage() - {result} if entry.recipe]
    earlier.sort(key=lambda entry: (entry.origin is not Origin.WORKED_OUT, -entry.at.line, str(entry)))

    def written_out(entry: Entry, chosen: tuple[Entry, ...]) -> Expr:
        assert entry.recipe
        inner = {
            id(o.node): Group(o.node.span, written_out(o.entry, chosen))
            for o in entry.recipe.operands
            if o.entry in chosen
        }
        for operand in entry.recipe.operands:
            if operand.offset == 1:
                factor = Number(operand.node.span, abs(operand.node.value - 1) or 1.0)
                inner.setdefault(
                    id(operand.node),
                    Binary(factor.span, "+" if operand.gain > 0 else "-", Number(factor.span, 1.0), factor)
                    if chosen or not earlier
                    else Group(factor.span, operand.node),
                )  # type: ignore[arg-type]
        return rewrite(entry.recipe.tree, lambda node: inner.get(id(node)))

    yield result.recipe.tree
    for size in (1, len(earlier), 2, 3):
        yield from (written_out(result, chosen) for chosen in combinations(earlier, min(size, len(earlier))))
