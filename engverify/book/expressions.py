"""The book's expressions: plain numbers in SI units, read from Python's syntax and written as an engineer would."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Callable
from dataclasses import replace

from engverify.model.expressions import Binary, Call, Expr, Group, Negative, Number, Symbol
from engverify.notation.rendering import render

NOWHERE = (0, 0)
PI = Symbol(NOWHERE, "π")
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "cbrt": math.cbrt,
    "exp": math.exp,
    "ln": math.log,
    "log10": math.log10,
    "log2": math.log2,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "tanh": math.tanh,
    "asin": math.asin,
    "acos": math.acos,
    "atan": math.atan,
    "radians": math.radians,
    "degrees": math.degrees,
}
OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_RANKS = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}
_RANK_OF_AN_ATOM = 4
_SUM = re.compile(" [-+] ")


def parse(text: str) -> Expr:
    return _tree(ast.parse(text.strip().replace("^", "**"), mode="eval").body)


def _tree(node: ast.expr) -> Expr:
    match node:
        case ast.Constant(int() | float() as value):
            return number(value)
        case ast.Name(name):
            return Symbol(NOWHERE, name)
        case ast.UnaryOp(ast.USub(), operand):
            return Negative(NOWHERE, _tree(operand))
        case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
            return joined(_tree(left), OPERATORS[type(operator)], _tree(right))
        case ast.Call(ast.Name(function), [argument]) if function in FUNCTIONS:
            return applied(function, _tree(argument))
    raise ValueError(f"The book cannot hold `{ast.unparse(node)}`.")


def number(value: float) -> Number:
    return Number(NOWHERE, float(value))


def joined(left: Expr, operator: str, right: Expr) -> Binary:
    return Binary(NOWHERE, operator, left, right)


def applied(function: str, argument: Expr) -> Call:
    return Call(NOWHERE, function, (argument,))


def evaluate(tree: Expr, value_of: Callable[[Symbol], float]) -> float:
    """NaN where it has no real value."""
    try:
        return _value(tree, value_of)
    except (ArithmeticError, ValueError):
        return math.nan


def _value(node: Expr, value_of: Callable[[Symbol], float]) -> float:
    if isinstance(node, Symbol):
        return math.pi if node.name == PI.name else value_of(node)
    if isinstance(node, Binary):
        left, right = _value(node.left, value_of), _value(node.right, value_of)
        match node.operator:
            case "*":
                return left * right
            case "/":
                return left / right
            case "^":
                return math.pow(left, right)
        return left + right if node.operator == "+" else left - right
    if isinstance(node, Number):
        return node.value
    if isinstance(node, Call):
        return FUNCTIONS[node.function](_value(node.arguments[0], value_of))
    return _value(node.inner, value_of) * (-1 if isinstance(node, Negative) else 1)


def written(tree: Expr) -> str:
    return render(_bracketed(tree))


def _bracketed(node: Expr, rank: int = 0) -> Expr:
    """With the brackets that it needs among operators of that rank."""
    match node:
        case Binary(_, operator, left, right):
            own = _RANKS[operator]
            left_rank, right_rank = own + (operator == "^"), own + (operator in "-/^")
            inner = joined(_bracketed(left, left_rank), operator, _bracketed(right, right_rank))
            return Group(NOWHERE, inner) if own < rank else inner
        case Call(_, function, (argument,)):
            return applied(function, _bracketed(argument))
        case Negative(_, inner):
            return replace(node, inner=_bracketed(inner, _RANKS["*"]))
        case Symbol(_, name) if (" " in name and rank == _RANK_OF_AN_ATOM) or (_SUM.search(name) and rank > 1):
            return Group(NOWHERE, node)
    return node
