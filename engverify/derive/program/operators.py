"""Python's operators on our values."""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable

from engverify.derive.program import formatting
from engverify.derive.program.limits import LARGEST_INTEGER_BITS, Unfollowable, require_size
from engverify.derive.program.machine import Machine
from engverify.derive.program.trace import Node, Op, Raw, Words
from engverify.derive.program.values import Value, magnitude_of, raw


def power(base: Raw, exponent: Raw) -> Raw:
    magnitude = magnitude_of(base)
    times = exponent.m_as("") if hasattr(exponent, "units") else exponent
    is_exact = isinstance(magnitude, int) and isinstance(times, int)
    if is_exact and magnitude.bit_length() * abs(times) > LARGEST_INTEGER_BITS:
        raise Unfollowable("a number past the limit")
    return base**exponent


def element(array: Raw, index: Raw) -> Raw:
    """Lists of indices can pick far more elements than the array has."""
    import numpy

    parts = index if isinstance(index, tuple) else (index,)
    picks = [numpy.size(part) for part in parts if numpy.ndim(part) and numpy.asarray(part).dtype.kind != "b"]
    shape = numpy.shape(magnitude_of(array))
    require_size(math.prod(picks) * (max(shape) if picks and len(shape) > len(picks) else 1))
    return array[index]


_OPERATORS: dict[type[ast.AST], tuple[str, Callable[..., Raw]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
    ast.FloorDiv: ("//", operator.floordiv),
    ast.Mod: ("%", operator.mod),
    ast.Pow: ("**", power),
    ast.MatMult: ("@", operator.matmul),
    ast.BitAnd: ("and", operator.and_),
    ast.BitOr: ("or", operator.or_),
    ast.BitXor: ("^", operator.xor),
    ast.USub: ("neg", operator.neg),
    ast.Not: ("not", operator.not_),
    ast.Invert: ("not", operator.invert),
    ast.Lt: ("<", operator.lt),
    ast.LtE: ("<=", operator.le),
    ast.Gt: (">", operator.gt),
    ast.GtE: (">=", operator.ge),
    ast.Eq: ("==", operator.eq),
    ast.NotEq: ("!=", operator.ne),
    ast.In: ("in", lambda item, whole: item in whole),
    ast.NotIn: ("not in", lambda item, whole: item not in whole),
}
_NEEDS_LIKE_SIDES = ("+", "-", "<", "<=", ">", ">=", "==", "!=")


def apply(machine: Machine, sign: ast.AST, *operands: Value) -> Value:
    if isinstance(sign, ast.UAdd):
        return operands[0]
    if isinstance(sign, ast.Is | ast.IsNot):
        return _identity(machine, isinstance(sign, ast.Is), *operands)
    if type(sign) not in _OPERATORS:
        return machine.opaque("a bit shift", *operands)
    name, function = _OPERATORS[type(sign)]
    if (joined := _on_sequences(machine, name, operands)) is not None:
        return joined
    if name in _NEEDS_LIKE_SIDES and _mixes_auto_scaled_with_bare(operands):
        return machine.opaque("a forallpeople value beside a bare number", *operands)
    return machine.compute(Op.OPERATOR, name, function, *operands)


def _identity(machine: Machine, is_same: bool, left: Value, right: Value) -> Node:
    if right is None and not (isinstance(left, Node) and left.value is None):
        return machine.node(Op.OPERATOR, "==", (left is None) == is_same)
    return machine.compute(Op.OPERATOR, "==", lambda a, b: (a is b) == is_same, left, right)


def _on_sequences(machine: Machine, name: str, operands: tuple[Value, ...]) -> Value | None:
    match name, operands:
        case "%", (str() as template, values):
            return formatting.percent(machine, template, values)
        case "+", (str() | Words(), _) | (_, str() | Words()):
            return formatting.joined(formatting.written(machine, each) for each in operands)
        case "+", (list() as left, list() as right) | (tuple() as left, tuple() as right):
            require_size(len(left) + len(right))
            return type(left)([*left, *right])
        case "*", (str() | list() | tuple() as sequence, Node(value=int() as times)) | (
            Node(value=int() as times),
            str() | list() | tuple() as sequence,
        ):
            require_size(len(sequence) * times)
            return sequence * times
    return None


def _mixes_auto_scaled_with_bare(operands: tuple[Value, ...]) -> bool:
    nodes = [each for each in operands if isinstance(each, Node)]
    is_bare = any(isinstance(node.value, int | float) and node.value for node in nodes)
    return is_bare and any(node.auto_scaled for node in nodes)


def truth(value: Value) -> bool | None:
    if isinstance(value, list | tuple | dict):
        return bool(value)
    try:
        return bool(raw(value))
    except (Unfollowable, ValueError):
        return None
