"""A formula in the Markdown, against the code beside it."""

from __future__ import annotations

import ast
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from engverify.derive.audit.nodes import operands, scalar
from engverify.derive.audit.prose.namesakes import spelled_alike
from engverify.derive.audit.prose.substituting import as_formula, ratios_to, symbols_of
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.study import Prose, Study
from engverify.derive.program.trace import Binding, Node
from engverify.model.expressions import Call, Expr, literal, numbers, symbols, walk
from engverify.model.pins import Pin
from engverify.model.statements import Mention
from engverify.notation import constants
from engverify.notation.names import symbol_key
from engverify.notation.numerals import show
from engverify.notation.rendering import render

_SAME = 0.005
_DEEPEST_EXPANSION = 3
_SMALLEST_CONVERSION = 10
_WIDEST_SWAP = 2
_POWERS_OF_A_CONVERSION = range(-4, 5)
_FEWEST_SYMBOLS_TO_IDENTIFY = 3
_BOUNDING = frozenset({"min", "max", "ceil", "floor", "round", "abs", "int"})


@dataclass(frozen=True, slots=True)
class _Pair:
    """A formula and an assignment, with the variable for each symbol."""

    formula: Expr
    at: Pin
    binding: Binding
    expression: ast.expr
    variables: Mapping[str, Node]


def observations(study: Study) -> Iterator[Observation]:
    for prose in study.prose:
        found: dict[Binding, list[Observation]] = defaultdict(list)
        for pair in _pairs(prose, study):
            found[pair.binding] += _compared(pair, study)
        # Text often gives the general form and then the one that applies.
        yield from (min(seen, key=lambda each: each.certainty.value) for seen in found.values() if seen)


def _pairs(prose: Prose, study: Study) -> Iterator[_Pair]:
    for sentence in prose.sentences:
        for mention in sentence.mentions:
            for link in _right_hand_sides(mention):
                at = sentence.pin(mention.span)
                binding = _assignment_of(mention.symbol, prose, study)
                pair = _paired(link, at, binding, study) if binding else _by_operands(link, at, prose, study)
                yield from filter(None, [pair])


def _right_hand_sides(mention: Mention) -> list[Expr]:
    is_equation = bool(mention.symbol) and set(mention.chain.relations) == {"="}
    return [link for link in mention.chain.links[1:] if is_equation and symbols(link) and not literal(link)]


def _assignments_beside(prose: Prose, study: Study) -> Iterator[list[Binding]]:
    """In the cell below, and then in the one above."""
    for code in (prose.below, prose.above if prose.first_heading not in (0, 1) else None):
        yield [each for each in study.bindings_in(code) if each.expression and scalar(each.node) is not None]


def _assignment_of(symbol: str, prose: Prose, study: Study) -> Binding | None:
    for bindings in _assignments_beside(prose, study):
        name = spelled_alike(symbol, {each.name for each in bindings})
        if found := [each for each in bindings if each.name == name]:
            return found[-1] if len({each.statement for each in found}) == 1 else None
    return None


def _by_operands(link: Expr, at: Pin, prose: Prose, study: Study) -> _Pair | None:
    """The one assignment below that has just the formula's variables, where the result has another name."""
    bindings = {each.statement: each for each in next(_assignments_beside(prose, study))}.values()
    pairs = filter(None, (_paired(link, at, each, study) for each in bindings))
    exact = [pair for pair in pairs if set(pair.variables.values()) == set(_variables(pair.binding.node).values())]
    if len(exact) != 1 or len(exact[0].variables) < _FEWEST_SYMBOLS_TO_IDENTIFY:
        return None
    return None if _is_its_reciprocal(exact[0], study) else exact[0]


def _is_its_reciprocal(pair: _Pair, study: Study) -> bool:
    """As a stiffness is of a flexibility."""
    node = pair.binding.node
    value, ratios = scalar(node) or 0.0, ratios_to(node, pair.formula, pair.variables, study)
    return any(math.isclose(ratio * value * value, 1, rel_tol=_SAME) for ratio in ratios)


def _variables(node: Node, depth: int = 0) -> dict[str, Node]:
    """Those in its expression and, to that depth, those that they were computed from. The nearest wins a name."""
    direct = {symbol_key(each.name): each for each in operands(node) if scalar(each) is not None}
    direct.pop("π", None)
    deeper = [_variables(each, depth - 1) for each in direct.values()] if depth else []
    return {key: each for found in deeper for key, each in found.items()} | direct


def _paired(link: Expr, at: Pin, binding: Binding, study: Study) -> _Pair | None:
    in_scope = {symbol_key(name): node for name, node in study.variables_after(binding.code).items()}
    direct = _variables(binding.node)
    known = {key: node for key, node in in_scope.items() if scalar(node) is not None}
    known |= _variables(binding.node, _DEEPEST_EXPANSION)
    formula = as_formula(link, known)
    keys = symbols_of(formula)
    variables = {key: known[key] for key in keys if key in known}
    for key in sorted(keys - known.keys()):
        unused = [name for name, node in direct.items() if node not in variables.values()]
        if name := spelled_alike(key, unused) or _only_one_left(keys - variables.keys(), unused, variables):
            variables[key] = direct[name]
    is_whole = keys and direct and keys == variables.keys() and symbol_key(binding.name) not in keys
    return _Pair(formula, at, binding, binding.expression, variables) if is_whole and binding.expression else None


def _only_one_left(keys: set[str], unused: list[str], matched: Mapping[str, Node]) -> str | None:
    """The text's `L` is the code's `span`, when every other symbol has its variable."""
    return unused[0] if len(keys) == len(unused) == 1 and len(matched) > 1 else None


def _compared(pair: _Pair, study: Study) -> Iterator[Observation]:
    node = pair.binding.node
    ratios = ratios_to(node, pair.formula, pair.variables, study)
    if not ratios or not all(map(math.isfinite, ratios)):
        return
    tolerance = _SAME + sum(each.error / abs(scalar(each) or 1.0) for each in (node, *pair.variables.values()))
    if any(abs(ratio - 1) <= tolerance for ratio in ratios) or _is_a_conversion_apart(ratios[0], pair):
        message = f"The formula for `{node.name}` is the one in the code."
        yield Observation(Certainty.HOLDS, pair.at, message, (node.at,))
    elif certainty := _certainty(pair, study):
        message = (
            f"The text has {node.name} = {render(pair.formula)}, and the code has `{ast.unparse(pair.expression)}`. "
            f"With the code's values the text's formula gives {show(ratios[-1], 3)} times as much."
        )
        yield Observation(certainty, pair.at, message, (node.at,), needed="Correct whichever of the two is wrong.")


def _certainty(pair: _Pair, study: Study) -> Certainty | None:
    node, used = pair.binding.node, set(pair.variables.values())
    shared = used & set(_variables(node, _DEEPEST_EXPANSION).values())
    if len(shared) * 2 <= len(used):
        return None  # It is a formula for the same thing from other data.
    covered = set[Node]().union(*(each.lineage() for each in used))
    has_nothing_more = all(each in covered or covered & set(operands(each)) for each in _variables(node).values())
    may_convert = _extra_conversions(pair) and node not in study.inference.confirmed and not _swaps_a_number(pair)
    is_unexplained = not _is_bounded(pair) and not may_convert
    return Certainty.PROVED if has_nothing_more and shared == used and is_unexplained else Certainty.SUSPECTED


def _literals(expression: ast.expr) -> set[float]:
    found = (part.value for part in ast.walk(expression) if isinstance(part, ast.Constant))
    return {value for value in found if isinstance(value, int | float)}


def _extra_conversions(pair: _Pair) -> set[float]:
    extra = _literals(pair.expression) - {number.value for number in numbers(pair.formula)}
    return {
        value for value in extra if constants.is_conversion(value) and max(value, 1 / value) >= _SMALLEST_CONVERSION
    }


def _swaps_a_number(pair: _Pair) -> bool:
    """The 10 of `/ 10` stands where the text has 8, and converts nothing."""
    missing = {number.value for number in numbers(pair.formula)} - _literals(pair.expression)
    extra = _extra_conversions(pair)
    return len(missing) == len(extra) == 1 and 1 / _WIDEST_SWAP <= min(missing) / min(extra) <= _WIDEST_SWAP


def _is_a_conversion_apart(ratio: float, pair: _Pair) -> bool:
    """The code has the formula's numbers, and a conversion besides."""
    has_the_rest = {number.value for number in numbers(pair.formula)} <= _literals(pair.expression)
    sizes = (value**power for value in _extra_conversions(pair) for power in _POWERS_OF_A_CONVERSION)
    return has_the_rest and any(math.isclose(ratio, size, rel_tol=_SAME) for size in sizes)


def _is_bounded(pair: _Pair) -> bool:
    """The code rounds or caps its result, and the text has no function of that kind."""
    written = {part.function for part in walk(pair.formula) if isinstance(part, Call)}
    calls = (part for part in ast.walk(pair.expression) if isinstance(part, ast.Call))
    called = {ast.unparse(call.func).rpartition(".")[2] for call in calls}
    return bool(called & _BOUNDING) and not written & _BOUNDING
