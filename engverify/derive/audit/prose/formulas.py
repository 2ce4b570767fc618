"""A formula in the Markdown, against the code beside it."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from engverify.derive.arithmetic.evaluation import Evaluation
from engverify.derive.arithmetic.values import DimensionMismatch, Undefined
from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.study import Prose, Study, scalar
from engverify.derive.program.trace import Binding, Node, Op
from engverify.derive.work.working.substitution import is_constant, with_products_split
from engverify.model.errors import InputError
from engverify.model.expressions import Call, Expr, Number, Symbol, WithUnit, literal, numbers, rewrite, symbols, walk
from engverify.model.pins import Pin
from engverify.notation import constants
from engverify.notation.dimensions import RADIAN
from engverify.notation.names import split_product, symbol_key
from engverify.notation.numerals import show
from engverify.notation.readings import explore
from engverify.notation.rendering import render
from engverify.notation.symbol_reading import as_symbols

_SAME = 0.005
_DEEPEST_EXPANSION = 3


def observations(study: Study) -> Iterator[Observation]:
    for prose in study.prose:
        verdicts: dict[Binding, list[Observation]] = {}
        for sentence in prose.sentences:
            for mention in sentence.mentions:
                links = mention.chain.links
                is_equation = mention.symbol and set(mention.chain.relations) == {"="}
                binding = _assignment_of(mention.symbol, prose, study) if is_equation else None
                for link in (link for link in links[1:] if binding and symbols(link) and not literal(link)):
                    assert binding
                    if seen := _compared(link, sentence.pin(mention.span), binding, study):
                        verdicts.setdefault(binding, []).append(seen)
        # Text often gives the general form and then the one that applies.
        for seen_for_it in verdicts.values():
            yield min(seen_for_it, key=lambda seen: seen.certainty.value)


def _assignment_of(symbol: str, prose: Prose, study: Study) -> Binding | None:
    for code in (prose.below, None if prose.cell.source.lstrip().startswith("#") else prose.above):
        found = [
            each
            for each in study.trace.bindings
            if each.code is code
            and each.expression
            and symbol_key(each.name) == symbol
            and scalar(each.node) is not None
        ]
        if found:
            return found[-1] if len({each.statement for each in found}) == 1 else None
    return None


def _operands(node: Node, depth: int = 0) -> dict[str, Node]:
    """The variables in its expression, and those that they were computed from, nearest last."""
    direct, pending = {}, list(node.arguments)
    while pending:
        part = pending.pop()
        if part.op is Op.NAME and scalar(part) is not None and part.arguments[0].op is not Op.UNIT:
            direct[symbol_key(part.name)] = part
        elif part.op is not Op.NAME:
            pending += part.arguments
    deeper = [_operands(part, depth + 1) for part in direct.values()] if 0 <= depth < _DEEPEST_EXPANSION else []
    return {key: part for each in deeper for key, part in each.items()} | direct


def _direct(node: Node) -> dict[str, Node]:
    return _operands(node, depth=-1)


def _compared(link: Expr, at: Pin, binding: Binding, study: Study) -> Observation | None:
    node = binding.node
    in_scope = {
        symbol_key(name): each for name, each in study.variables_after(binding.code).items() if scalar(each) is not None
    }
    known = in_scope | _operands(node)
    formula = with_products_split(
        _without_units(link), lambda name: None if symbol_key(name) in known else split_product(name, known)
    )
    names = {symbol_key(symbol.name) for symbol in symbols(formula) if not is_constant(symbol, formula)}
    direct = {key: each for key, each in _direct(node).items() if key != "π"}
    if not names or not direct or not names <= known.keys() or symbol_key(node.name) in names:
        return None
    used = {name: known[name] for name in names}
    ratios = [
        value / goal
        for values, goal in _in_each_system(node, used, study)
        for value in _values(formula, values, study)
        if goal
    ]
    if not ratios or not all(map(math.isfinite, ratios)):
        return None
    assert binding.expression
    code = ast.unparse(binding.expression)
    if any(abs(ratio - 1) <= _SAME for ratio in ratios) or _is_conversion_apart(ratios[0], formula, binding):
        return Observation(Certainty.HOLDS, at, f"The formula for `{node.name}` is the one in the code.", (node.at,))
    covered = set().union(*(part.lineage() for part in used.values()))
    is_same_problem = all(part in covered or set(_direct(part).values()) & covered for part in direct.values())
    if len(names & _operands(node).keys()) * 2 <= len(names):
        return None
    is_proved = is_same_problem and names <= _operands(node).keys() and not _has_own_conversion(binding, formula, study)
    return Observation(
        Certainty.PROVED if is_proved else Certainty.SUSPECTED,
        at,
        f"The text has {node.name} = {render(formula)}, and the code has `{code}`. "
        f"With the code's values the text's formula gives {show(ratios[-1], 3)} times as much.",
        (node.at,),
        needed="Correct whichever of the two is wrong.",
    )


def _without_units(link: Expr) -> Expr:
    """Among symbols, the `t E` of `2 t E` is no tonne."""

    def change(node: Expr) -> Expr | None:
        is_letters = isinstance(node, Number | WithUnit) and node.unit and node.unit.text not in ("°", "%")
        return rewrite(as_symbols(node), change) if isinstance(node, Number | WithUnit) and is_letters else None

    return rewrite(link, change)


def _in_each_system(result: Node, used: Mapping[str, Node], study: Study) -> Iterator[tuple[dict[str, float], float]]:
    """The operands and the result as the code holds them, and then in SI units."""

    def in_si(node: Node) -> float:
        if hasattr(node.value, "units") and node.value is not None:
            return float(node.value.to_base_units().magnitude)
        estimate = study.estimate(node)
        return (scalar(node) or 0.0) * (
            estimate.plain[1] if estimate and (estimate.unit or estimate.plain[0] == RADIAN) else 1
        )

    yield {name: scalar(node) or 0.0 for name, node in used.items()}, scalar(result) or 0.0
    yield {name: in_si(node) for name, node in used.items()}, in_si(result)


def _values(formula: Expr, values: Mapping[str, float], study: Study) -> Iterator[float]:
    """Under each reading: degrees or radians, either logarithm."""

    def filled(node: Expr) -> Expr | None:
        is_known = isinstance(node, Symbol) and not is_constant(node, formula)
        return Number(node.span, values[symbol_key(node.name)]) if isinstance(node, Symbol) and is_known else None

    tree = rewrite(formula, filled)
    in_radians = rewrite(tree, _in_radians)
    for each in (tree, in_radians):
        with suppress(DimensionMismatch, Undefined, InputError):
            yield from (
                value.si for _, value in explore(lambda reading, e=each: Evaluation(e, study.units, reading).value())
            )  # type: ignore[misc]


def _in_radians(node: Expr) -> Expr | None:
    if isinstance(node, Call) and node.function in ("sin", "cos", "tan"):
        return replace(node, arguments=(WithUnit(node.span, node.arguments[0], constants.spelled_unit("rad")),))
    return None


def _literals(binding: Binding) -> set[float]:
    assert binding.expression
    found = (part.value for part in ast.walk(binding.expression) if isinstance(part, ast.Constant))
    return {float(value) for value in found if isinstance(value, int | float)}


def _extra_conversions(binding: Binding, formula: Expr) -> set[float]:
    return {
        value
        for value in _literals(binding) - {n.value for n in numbers(formula)}
        if constants.is_conversion(value) and value > 9
    }


def _is_conversion_apart(ratio: float, formula: Expr, binding: Binding) -> bool:
    """The code has the formula's numbers, and a conversion besides."""
    has_the_rest = {number.value for number in numbers(formula)} <= _literals(binding)
    sizes = [value**power for value in _extra_conversions(binding, formula) for power in range(-4, 5)]
    return has_the_rest and any(math.isclose(ratio, size, rel_tol=_SAME) for size in sizes)


def _has_own_conversion(binding: Binding, formula: Expr, study: Study) -> bool:
    """The code converts or bounds its result, and we cannot allow for that."""
    assert binding.expression
    functions = {part.function for part in walk(formula) if isinstance(part, Call)}
    called = {
        ast.unparse(part.func).rpartition(".")[2] for part in ast.walk(binding.expression) if isinstance(part, ast.Call)
    }
    is_bounded = bool(called & {"min", "max", "ceil", "floor", "round", "abs", "int"} - functions)
    return is_bounded or (bool(_extra_conversions(binding, formula)) and binding.node not in study.inference.confirmed)
