"""Formulas that have no value to follow: those built from symbols, as with sympy, or from a table's columns."""

from __future__ import annotations

import ast
import math
from collections.abc import Mapping

from engverify.book.expressions import FUNCTIONS, NOWHERE, OPERATORS, PI, applied, joined
from engverify.derive.formulas.naming import terms_of_name
from engverify.derive.formulas.quantities import Quantity, leaf
from engverify.derive.formulas.trees import as_exponent, as_number, as_part
from engverify.model.expressions import Expr, Negative
from engverify.model.pins import Pin

SPELLINGS = {"log": "ln"}


class _Unread(Exception):
    """It is more than arithmetic."""


def column_name(syntax: ast.AST) -> str:
    """The `power` of `table["power"]`, or nothing."""
    match syntax:
        case ast.Subscript(ast.Name(), ast.Constant(str() as name)):
            return name
    return ""


def column(name: str, at: Pin) -> Quantity:
    quantity = Quantity(name, at, symbol=name, terms=terms_of_name(name))
    quantity.origin = quantity
    return quantity


def tree_of_syntax(syntax: ast.expr, variables: Mapping[str, Quantity], at: Pin) -> Expr | None:
    columns: dict[str, Quantity] = {}

    def read(node: ast.expr, *, is_whole: bool = False) -> Expr:
        match node:
            case ast.Constant(int() | float() as value):
                return as_number(value, at)
            case ast.Name("pi") | ast.Attribute(_, "pi"):
                return PI
            case ast.Name(name) if name in variables:
                return leaf(variables[name])
            case ast.Subscript() if name := column_name(node):
                return leaf(columns.setdefault(name, column(name, at)))
            case ast.Attribute(ast.Name(table), name) if table in variables and math.isnan(variables[table].value):
                return leaf(columns.setdefault(name, column(name, at)))
            case ast.UnaryOp(ast.USub(), inner):
                return Negative(NOWHERE, read(inner))
            case ast.BinOp(left, ast.Pow(), right):
                return joined(read(left), "^", as_exponent(read(right, is_whole=True)))
            case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
                whole = joined(read(left), OPERATORS[type(sign)], read(right))
                return whole if is_whole or whole.operator in "*/" else as_part(whole, Quantity("", at))
            case ast.Call(ast.Name("Rational") | ast.Attribute(_, "Rational"), [above, below]):
                return joined(read(above), "/", read(below))
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), [inner]) if SPELLINGS.get(name, name) in FUNCTIONS:
                return applied(SPELLINGS.get(name, name), read(inner, is_whole=True))
        raise _Unread

    try:
        return read(syntax, is_whole=True)
    except (_Unread, RecursionError, OverflowError):
        return None
