"""Binds names, changes elements, and forgets what an unfollowed step may have changed."""

from __future__ import annotations

import ast
import re

from engverify.derive.program import builtins, operators
from engverify.derive.program.expressions import Evaluator
from engverify.derive.program.machine import Machine
from engverify.derive.program.trace import Binding, Node, Op, Raw
from engverify.derive.program.values import Function, Named, Unfollowable, Value, is_array, raw
from engverify.reading.notebooks.code import Code

_ASSIGNED_NAME = re.compile(r"\b([^\W\d]\w*)\s*(?:,[\w\s,]*)?[-+*/]?=(?!=)")
_CHANGING_METHODS = ("append", "extend", "insert", "pop", "remove", "sort", "update", "clear", "ito", "fill", "reverse")


class Assigner:
    statement: ast.stmt

    def __init__(self, machine: Machine, evaluator: Evaluator) -> None:
        self.machine = machine
        self.evaluator = evaluator

    def run(self, statement: ast.Assign | ast.AnnAssign | ast.AugAssign) -> None:
        if statement.value is None:
            return
        value = self.evaluator.value(statement.value)
        if isinstance(statement, ast.AugAssign):
            before = self.evaluator.value(statement.target)
            value = operators.apply(self.machine, statement.op, before, value)
            if isinstance(before, list) or is_array(before):
                self.machine.replace(before, lambda _: value)
            self.assign(statement.target, value)
            return
        for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
            self.assign(target, value, statement.value)

    def assign(self, target: ast.expr, value: Value, expression: ast.expr | None = None) -> None:
        match target:
            case ast.Name(id=name):
                self._bind(name, value, expression)
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                self._unpack(parts, value, expression)
            case ast.Subscript(value=whole, slice=index):
                self._set_element(self.evaluator.value(whole), self.evaluator.value(index), value)
            case ast.Attribute(value=owner):
                self.machine.opaque("an attribute of an object", self.evaluator.value(owner), value)
            case _:
                raise Unfollowable("a starred assignment")

    def _unpack(self, parts: list[ast.expr], value: Value, expression: ast.expr | None) -> None:
        if isinstance(value, Named) or (isinstance(value, Node) and value.value is None):
            items = [self.machine.opaque(value.path if isinstance(value, Named) else value.name, value) for _ in parts]
        else:
            items = builtins.items_of(self.machine, value)
        is_spelled_out = isinstance(expression, ast.Tuple) and len(expression.elts) == len(parts)
        for index, (part, item) in enumerate(zip(parts, items, strict=True)):
            self.assign(
                part, item, expression.elts[index] if isinstance(expression, ast.Tuple) and is_spelled_out else None
            )

    def _bind(self, name: str, value: Value, expression: ast.expr | None) -> None:
        machine, statement = self.machine, self.statement
        scope = machine.globals if name in machine.scope.global_names else machine.scope
        if isinstance(value, Node):
            value = machine.node(Op.NAME, name, value.value, [value])
            if value.value is None and not machine.loops and (machine.at, name) in machine.supplied:
                value.value, value.supplied = machine.supplied[machine.at, name], True
            last_line = statement.lineno if isinstance(statement, ast.For) else statement.end_lineno or 0
            comment = machine.code.comments.get(last_line) or machine.code.comments.get(statement.lineno, "")
            binding = Binding(value, machine.code, statement, expression, comment, scope.function, bool(machine.loops))
            machine.trace.bindings.append(binding)
        scope.variables[name] = value

    def _set_element(self, whole: Value, index: Value, value: Value) -> None:
        if isinstance(whole, list | dict):
            whole[raw(index)] = value
        elif isinstance(whole, Node):
            changed = self.machine.compute(Op.CALL, "array", _with_element, whole, index, value)
            self.machine.replace(whole, lambda _: changed)

    def doubt(self, syntax: ast.AST, why: str, seen: frozenset[Function] = frozenset()) -> None:
        for part in ast.walk(syntax):
            match part:
                case ast.Name(id=name, ctx=ast.Store() | ast.Del()) if not seen and not _is_local_to(syntax, name):
                    self._bind(name, self.machine.opaque(why, *self._held(name)), None)
                case ast.FunctionDef(name=name) | ast.ClassDef(name=name) if not seen:
                    self.machine.scope.variables[name] = self.machine.opaque(why)
                case ast.Global(names=names):
                    self.machine.globals.variables |= {name: self.machine.opaque(why) for name in names}
                case ast.Subscript(ctx=ast.Store() | ast.Del()):
                    self._forget_root(part, why)
                case ast.Attribute(attr=method) if method in _CHANGING_METHODS:
                    self._forget_root(part, why)
                case ast.Call(func=ast.Name(id=name)):
                    self._doubt_call(name, why, seen)

    def _doubt_call(self, name: str, why: str, seen: frozenset[Function]) -> None:
        for held in self._held(name):
            if isinstance(held, Function) and held not in seen:
                self.machine.show_unknown()
                self.doubt(held.syntax, why, seen | {held})

    def doubt_unparsed(self, code: Code) -> None:
        for name in _ASSIGNED_NAME.findall(code.cell.source):
            self.machine.at = code.cell.lines[0]
            self.machine.globals.variables[name] = self.machine.opaque("a cell with a syntax error")

    def _held(self, name: str) -> list[Value]:
        return [scope.variables[name] for scope in self.machine.scope.chain() if name in scope.variables][:1]

    def _forget_root(self, syntax: ast.expr, why: str) -> None:
        while isinstance(syntax, ast.Subscript | ast.Attribute):
            syntax = syntax.value
        for held in self._held(syntax.id) if isinstance(syntax, ast.Name) else ():
            if not isinstance(held, Named):
                self.machine.forget(held, why)


def _is_local_to(syntax: ast.AST, name: str) -> bool:
    """A comprehension's variable."""
    loops = (part for part in ast.walk(syntax) if isinstance(part, ast.comprehension))
    return any(isinstance(part, ast.Name) and part.id == name for loop in loops for part in ast.walk(loop.target))


def _with_element(array: Raw, index: Raw, value: Raw) -> Raw:
    changed = array.copy()
    changed[index] = value
    return changed
