"""Whether a piece of working has the shape of a formula, whatever the order of its terms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice

from engverify.derive.work.facts.entries import Entry, Operand, Origin
from engverify.derive.work.working.matching import Matcher
from engverify.derive.work.working.products import Applied, Product, Sum, alone, as_product, raised
from engverify.model.expressions import Binary, Call, Expr, Group, Number, numbers, rewrite, symbols, walk
from engverify.notation import constants
from engverify.notation.names import symbol_key

MAX_EXPANSIONS = 24
_ANSWER = alone(Applied("result", ()))


def follows_formula(
    head: Expr | None, formula: Expr, result: Entry, *, optional: set[str], signed: set[str], whole: bool = False
) -> bool:
    """`optional` symbols are 1 or 0 and may be left out; `signed` ones may be negative. `whole` allows no extras."""
    pattern, names = as_product(formula), _names(formula)
    values = _values_of(names, result)
    for tree in islice(_expansions(result, names), 1 if whole else MAX_EXPANSIONS):
        matcher = Matcher(optional, signed, values)
        parts = [tree] if whole else [node for node in walk(tree) if isinstance(node, Binary | Call)]
        if any(matcher.product(pattern, as_product(part), spare=not whole) for part in parts):
            return True
        if head is not None and _is_rearranged(as_product(head), pattern, as_product(tree), matcher):
            return True
    return False


def has_same_parts(formula: Expr, result: Entry) -> bool:
    """A looser test, for a formula partly in words: the working has its coefficients, powers, functions and signs."""
    if all(constants.is_structural(number.value) for number in numbers(formula)):
        return False
    wanted = _parts(formula)
    variables = len({symbol.name for symbol in symbols(formula)} - {"π"})
    fewest_numbers = len(numbers(formula)) + variables - 1
    for tree in islice(_expansions(result, _names(formula)), MAX_EXPANSIONS):
        found = _parts(tree)
        if wanted <= found and found["-"] == wanted["-"] and len(numbers(tree)) >= fewest_numbers:
            return True
    return False


def has_its_outline(formula: Expr, result: Entry) -> bool:
    """Looser still: the working has each of its functions, and each power with the same base or exponent."""
    wanted = _landmarks(formula)
    trees = islice(_expansions(result, _names(formula)), MAX_EXPANSIONS)
    coefficients = {number.value for number in numbers(formula)} - {1, 2, 0.5}
    return bool(wanted) and any(
        wanted <= _landmarks(tree) and coefficients <= {number.value for number in numbers(tree)} for tree in trees
    )


def has_its_functions(formula: Expr, result: Entry) -> bool:
    """The working itself calls each function that the formula does."""
    wanted, found = (
        {n.function for n in walk(tree) if isinstance(n, Call)}
        for tree in (formula, result.recipe.tree if result.recipe else formula)
    )
    return bool(result.recipe and wanted) and wanted <= found


def _landmarks(tree: Expr) -> Counter[str]:
    found = []
    for node in walk(tree):
        match node:
            case Call(_, function):
                found.append(function)
            case Binary(_, "^", Number(_, 2 | 10) as base):
                found.append(f"{base.value:g}^")
            case Binary(_, "^", _, Number(_, power)):
                found.append(f"^{power:g}")
            case Binary(_, "^"):
                found.append("^")
    return Counter(found)


def _names(formula: Expr) -> set[str]:
    return {symbol_key(symbol.name) for symbol in symbols(formula)}


def _values_of(names: set[str], result: Entry) -> dict[str, set[float]]:
    """Numbers that are written twice are left out, since either could be either quantity."""
    assert result.recipe
    written = Counter(abs(number.value) for number in numbers(result.recipe.tree))
    values: dict[str, set[float]] = {}
    for operand in result.recipe.operands:
        if operand.entry.symbol in names and written[abs(operand.node.value)] == 1:
            values.setdefault(operand.entry.symbol, set()).add(abs(operand.node.value))
    return values


def _parts(tree: Expr) -> Counter[str | float]:
    signs = (node.operator for node in walk(tree) if isinstance(node, Binary) and node.operator in "+-^")
    calls = (node.function for node in walk(tree) if isinstance(node, Call))
    return Counter([*signs, *calls, *(float(number.value) for number in numbers(tree))])


def _is_rearranged(head: Product, pattern: Product, working: Product, matcher: Matcher) -> bool:
    """Both as one product equal to 1, or as one sum equal to 0."""
    equation, solved = pattern + raised(head, -1), working + raised(_ANSWER, -1)
    powers = {abs(exponent) for factor, exponent in equation if isinstance(factor, str)}
    if any(matcher.product(equation, raised(solved, sign * power)) for power in powers for sign in (1, -1)):
        return True
    match pattern, working:
        case ((Sum(terms), 1.0),), ((Sum(others), 1.0),):
            sides = ([(sign * flip, term) for sign, term in (*others, (-1, _ANSWER))] for flip in (1, -1))
            return any(matcher.sum([*terms, (-1, head)], side) for side in sides)
        case ((Sum(terms), 1.0),), ((Sum(others), -1.0),) | ((1.0, 1.0), (Sum(others), -1.0)):
            return matcher.sum(terms, others)  # 1/R = 1/R₁ + 1/R₂, worked as 1/(1/4 + 1/6).
    return False


def _expansions(result: Entry, names: set[str]) -> Iterator[Expr]:
    """The working, then with the working of more and more earlier results written into it.

    A result that the formula names stays whole, or the square in its working would pass for the formula's own.
    """
    assert result.recipe
    earlier = [entry for entry in result.lineage() - {result} if entry.recipe and entry.symbol not in names]
    earlier.sort(key=lambda entry: (entry.origin is not Origin.WORKED_OUT, -entry.at.line, str(entry)))
    yield result.recipe.tree
    yield _written_out(result, ())
    for size in (1, len(earlier), 2, 3):
        yield from (_written_out(result, chosen) for chosen in combinations(earlier, min(size, len(earlier))))


def _written_out(entry: Entry, chosen: tuple[Entry, ...]) -> Expr:
    assert entry.recipe
    inner: dict[int, Expr] = {}
    for operand in entry.recipe.operands:
        if operand.entry in chosen:
            inner[id(operand.node)] = Group(operand.node.span, _written_out(operand.entry, chosen))
        elif operand.offset == -1:
            whole = replace(operand.node, value=operand.node.value + 1)
            inner[id(operand.node)] = Group(whole.span, Binary(whole.span, "-", whole, Number(whole.span, 1.0)))
        elif operand.offset == 1:
            inner[id(operand.node)] = _as_one_plus_a_share(operand)
    return rewrite(entry.recipe.tree, lambda node: inner.get(id(node)))


def _as_one_plus_a_share(operand: Operand) -> Expr:
    """1.15 as 1 + 0.15."""
    span = operand.node.span
    share = Number(span, abs(operand.node.value - 1) or 1.0)
    return Binary(span, "+" if operand.gain > 0 else "-", Number(span, 1.0), share)
