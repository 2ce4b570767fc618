"""Forgets whatever a step that was not followed may have changed."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable

from engverify.derive.program.machine import Machine
from engverify.derive.program.trace import Node
from engverify.derive.program.values import Function, Object, Value, is_array
from engverify.reading.notebooks.code import Code

_ASSIGNED_NAME = re.compile(r"\b([^\W\d]\w{0,80}+) *+(?:,[\w ,]{0,200}+)?[-+*/]?=(?!=)")
_CHANGING_METHODS = frozenset(
    "append extend insert pop remove sort update clear ito ito_base_units fill reverse setdefault add".split()
)


class Doubter:
    def __init__(self, machine: Machine, bind: Callable[[str, Value], None]) -> None:
        self.machine, self.bind = machine, bind

    def doubt(self, syntax: ast.AST, why: str) -> None:
        parts = list(ast.walk(syntax))
        self.machine.budget.charge(len(parts))
        own = {name for loop in parts if isinstance(loop, ast.comprehension) for name in _names(loop.target)}
        called = self._effects(parts, why)
        for part in parts:
            match part:
                case ast.Name(id=name, ctx=ast.Store() | ast.Del()) if name not in own:
                    self.bind(name, self.machine.opaque(why, *self._held([name])))
                case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                    self.machine.scope.variables[name] = self.machine.opaque(why)
        self.doubt_calls(called, why)

    def doubt_calls(self, functions: list[Function], why: str) -> None:
        """They may have been called any number of times."""
        seen, pending = set[ast.AST](), list(functions)
        while pending:
            function = pending.pop()
            if function.syntax not in seen:
                seen.add(function.syntax)
                self.machine.show_unknown()
                pending += self._effects(list(ast.walk(function.syntax)), why)

    def doubt_names(self, names: Iterable[str], why: str) -> None:
        for name in names:
            self.machine.scope.variables[name] = self.machine.opaque(why)

    def doubt_unparsed(self, code: Code) -> None:
        self.doubt_names(set(_ASSIGNED_NAME.findall(code.cell.source)), "a cell that could not be read")

    def _effects(self, parts: list[ast.AST], why: str) -> list[Function]:
        """Returns the notebook's functions that these may call."""
        called: list[Function] = []
        for part in parts:
            match part:
                case ast.Global(names=names):
                    self.machine.globals.variables |= {name: self.machine.opaque(why) for name in names}
                case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                    self._forget_root(part, why)
                case ast.Attribute(attr=method) if method in _CHANGING_METHODS:
                    self._forget_root(part, why)
                case ast.Call() if callees := self._callees(part.func):
                    called += callees
                    if any(_changes_something(callee.syntax) for callee in callees):
                        for handed in (part.func, *part.args):
                            self._forget_root(handed, why)
        return called

    def _callees(self, syntax: ast.expr) -> list[Function]:
        root = self._held(_root(syntax))
        if root and isinstance(root[0], Object):
            root = [value for owner in root[0].chain() for value in owner.attributes.values()]
        return [each for each in root if isinstance(each, Function)]

    def _held(self, names: list[str]) -> list[Value]:
        scopes = self.machine.scope.chain()
        return [scope.variables[name] for scope in scopes for name in names if name in scope.variables][:1]

    def _forget_root(self, syntax: ast.expr, why: str) -> None:
        for held in self._held(_root(syntax)):
            is_quantity = isinstance(held, Node) and hasattr(held.value, "ito") and isinstance(syntax, ast.Attribute)
            is_instance = isinstance(held, Object) and not (held.is_class and isinstance(syntax, ast.Name))
            if isinstance(held, list | dict) or is_array(held) or is_quantity or is_instance:
                self.machine.forget(held, why)


def _names(syntax: ast.AST) -> list[str]:
    return [part.id for part in ast.walk(syntax) if isinstance(part, ast.Name)]


def _root(syntax: ast.expr) -> list[str]:
    while isinstance(syntax, ast.Subscript | ast.Attribute):
        syntax = syntax.value
    return [syntax.id] if isinstance(syntax, ast.Name) else []


def _changes_something(function: ast.AST) -> bool:
    parts = (part for part in ast.walk(function) if isinstance(part, ast.Subscript | ast.Attribute))
    return any(
        not isinstance(part.ctx, ast.Load) or (isinstance(part, ast.Attribute) and part.attr in _CHANGING_METHODS)
        for part in parts
    )
