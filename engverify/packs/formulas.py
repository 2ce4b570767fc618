"""A pack's formulas: arithmetic and comparisons in Python's notation. They are interpreted here, never executed."""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable, Mapping
from functools import lru_cache

_LONGEST = 400
_FUNCTIONS: dict[str, Callable[..., float]] = {"min": min, "max": max, "sqrt": math.sqrt, "ln": math.log, "abs": abs}
_OPERATORS: dict[type[ast.AST], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: math.isclose,
}
_SYNTAX = (ast.BinOp, ast.Compare, ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.USub, ast.IfExp, ast.Name, ast.Load)
_CONSTANTS = {"pi": math.pi}


class Formula:
    def __init__(self, text: str) -> None:
        """Raises ValueError for anything but arithmetic."""
        if len(text) > _LONGEST:
            raise ValueError(f"a formula may have {_LONGEST} characters")
        try:
            self._tree = ast.parse(text.strip(), mode="eval").body
        except SyntaxError:
            raise ValueError(f"“{text}” is not a formula") from None
        nodes = list(ast.walk(self._tree))
        if not all(map(_is_allowed, nodes)):
            raise ValueError(
                f"“{text}” may use only numbers, + - * / **, comparisons, and, or, if, {', '.join(_FUNCTIONS)}"
            )
        called = [node.func for node in nodes if isinstance(node, ast.Call)]
        named = {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}
        self.names = sorted(named - set(_CONSTANTS))

    def value(self, given: Mapping[str, float]) -> float:
        """NaN where it has none."""
        try:
            return float(_value(self._tree, given))
        except (ArithmeticError, ValueError, TypeError):
            return math.nan


@lru_cache(maxsize=1024)
def formula(amount: float | str) -> Formula:
    return Formula(str(amount))


def _is_allowed(node: ast.AST) -> bool:
    match node:
        case ast.Constant(value):
            return isinstance(value, int | float)
        case ast.Call(ast.Name(name), [_, *_], []):
            return name in _FUNCTIONS
    return isinstance(node, (*_SYNTAX, *_OPERATORS))


def _value(node: ast.expr, given: Mapping[str, float]) -> float:
    match node:
        case ast.Constant(int(number) | float(number)):
            return float(number)
        case ast.Name(name):
            return _CONSTANTS.get(name) or given[name]
        case ast.IfExp(test, then, otherwise):
            return _value(then if _value(test, given) else otherwise, given)
        case ast.UnaryOp(_, inner):
            return -_value(inner, given)
        case ast.BinOp(left, sign, right):
            return _OPERATORS[type(sign)](_value(left, given), _value(right, given))
        case ast.BoolOp(sign, parts):
            return (all if isinstance(sign, ast.And) else any)(_value(part, given) for part in parts)
        case ast.Compare(left, signs, others):
            sides = [_value(side, given) for side in (left, *others)]
            return all(_OPERATORS[type(sign)](*sides[at : at + 2]) for at, sign in enumerate(signs))
        case ast.Call(ast.Name(name), arguments):
            return _FUNCTIONS[name](*(_value(argument, given) for argument in arguments))
    raise ValueError(node)
