"""Loads that code keeps in a dictionary, such as `{"D": 420, "L": 40}`, and so in no variable of their own."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engverify.derive.audit.nodes import scalar
from engverify.derive.program.trace import Node, Op
from engverify.derive.standards.loads import FACTOR_RANGE, kind_named
from engverify.model.pins import Pin
from engverify.reading.notebooks.code import Code


@dataclass(frozen=True, slots=True)
class KeyedLoad:
    node: Node
    kind: str


def keyed_loads(cells: Sequence[Code], nodes: Sequence[Node]) -> Iterator[KeyedLoad]:
    literals: dict[tuple[Pin, float | None], list[Node]] = defaultdict(list)
    for node in (each for each in nodes if each.op is Op.LITERAL):
        literals[node.at, scalar(node)].append(node)
    for code in cells:
        for statement in (each for each in code.body if isinstance(each, ast.Assign)):
            for kind, value, line in _loads_of(statement.value):
                if typed := literals[code.pin(line), value] or literals[code.pin(statement.lineno), value]:
                    yield KeyedLoad(typed.pop(0), kind)


def _loads_of(table: ast.expr) -> list[tuple[str, float, int]]:
    """Each load's kind, value and line. None where the keys are not loads, or the values could all be factors."""
    numbers = [(kind_named(key), _number(value), value.lineno) for key, value in _entries(table)]
    loads = [(kind, value, line) for kind, value, line in numbers if kind and value is not None]
    kinds = {kind for kind, _, _ in loads}
    are_loads = "D" in kinds and len(kinds) > 1 and len(loads) == len(numbers)
    return loads if are_loads and any(abs(value) > FACTOR_RANGE[1] for _, value, _ in loads) else []


def _entries(table: ast.expr) -> list[tuple[str, ast.expr]]:
    match table:
        case ast.Dict(keys=keys, values=values):
            names = (str(key.value) if isinstance(key, ast.Constant) else "" for key in keys)
            return list(zip(names, values, strict=True))
        case ast.Call(func=ast.Name(id="dict"), keywords=keywords):
            return [(each.arg or "", each.value) for each in keywords]
    return []


def _number(syntax: ast.expr) -> float | None:
    match syntax:
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
            return -number
    return None
