"""Works out a formula of the text with the values of the code."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from engverify.derive.arithmetic.evaluation import Evaluation
from engverify.derive.arithmetic.values import DimensionMismatch, Undefined
from engverify.derive.audit.nodes import is_quantity, scalar
from engverify.derive.audit.study import Study
from engverify.derive.audit.units.angles import TRIGONOMETRY
from engverify.derive.program.trace import Node, Raw
from engverify.derive.work.working.substitution import is_constant, with_products_split
from engverify.model.errors import InputError
from engverify.model.expressions import Binary, Call, Expr, Number, Symbol, WithUnit, rewrite, symbols
from engverify.notation.constants import spelled_unit
from engverify.notation.dimensions import RADIAN
from engverify.notation.names import split_product, symbol_key
from engverify.notation.readings import explore
from engverify.notation.symbol_reading import as_symbols


def as_formula(link: Expr, known: Container[str]) -> Expr:
    """With `wL` as a product, and the `t E` of `2 t E` as symbols and no tonne."""

    def parts(name: str) -> tuple[str, ...] | None:
        return None if symbol_key(name) in known else split_product(name, known)

    def named_power(node: Expr) -> Expr | None:
        """The text's `M²` is the code's `M2`, where the code has no `M`."""
        match node:
            case Binary(operator="^", left=Symbol(name=name), right=Number(value=2)) if symbol_key(name) not in known:
                return Symbol(node.span, f"{name}2") if symbol_key(f"{name}2") in known else None
        return None

    return with_products_split(rewrite(rewrite(link, _unit_as_symbols), named_power), parts)


def _unit_as_symbols(node: Expr) -> Expr | None:
    if isinstance(node, Number | WithUnit) and node.unit and node.unit.text not in ("°", "%"):
        return rewrite(as_symbols(node), _unit_as_symbols)
    return None


def symbols_of(formula: Expr) -> set[str]:
    return {symbol_key(symbol.name) for symbol in symbols(formula) if not is_constant(symbol, formula)}


def ratios_to(result: Node, formula: Expr, variables: Mapping[str, Node], study: Study) -> list[float]:
    """The formula's value over the result's: with the numbers as the code holds them, and then in SI units."""
    systems: list[Callable[[Node], float]] = [lambda node: scalar(node) or 0.0, lambda node: _in_si(node, study)]
    return [
        value / size(result)
        for size in systems
        for value in _values(formula, {key: size(node) for key, node in variables.items()}, study)
        if size(result)
    ]


def _in_si(node: Node, study: Study) -> float:
    if is_quantity(node):
        quantity: Raw = node.value
        return float(quantity.to_base_units().magnitude)
    estimate = study.estimate(node)
    is_known = estimate is not None and (estimate.unit is not None or estimate.plain[0] == RADIAN)
    return (scalar(node) or 0.0) * (estimate.plain[1] if estimate and is_known else 1)


def _values(formula: Expr, values: Mapping[str, float], study: Study) -> Iterator[float]:
    """Under each reading: degrees or radians, either logarithm."""

    def filled(node: Expr) -> Expr | None:
        if isinstance(node, Symbol) and not is_constant(node, formula):
            return Number(node.span, values[symbol_key(node.name)])
        return None

    tree = rewrite(formula, filled)
    yield from _evaluated(tree, study)
    yield from _evaluated(rewrite(tree, _in_radians), study)


def _evaluated(tree: Expr, study: Study) -> Iterator[float]:
    with suppress(DimensionMismatch, Undefined, InputError):
        yield from (value.si for _, value in explore(lambda reading: Evaluation(tree, study.units, reading).value()))


def _in_radians(node: Expr) -> Expr | None:
    if isinstance(node, Call) and node.function in TRIGONOMETRY:
        return replace(node, arguments=(WithUnit(node.span, node.arguments[0], spelled_unit("rad")),))
    return None
