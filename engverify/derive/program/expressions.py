"""Evaluates expressions. One that cannot be followed gives an opaque node, and never stops the rest."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import Protocol

from engverify.derive.program import builtins, formatting, functions, libraries, methods, objects, operators, quantities
from engverify.derive.program.limits import OutOfSteps, Unfollowable, require_size
from engverify.derive.program.machine import Machine
from engverify.derive.program.trace import Branch, Node, Op
from engverify.derive.program.values import (
    Function,
    Named,
    Object,
    Once,
    Scope,
    Value,
    element_count,
    is_array,
    nodes_in,
    raw,
)

WOULD_RAISE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, RecursionError)
"""What our own containers raise where the notebook's code is wrong, or does something that we do not model."""


def reason_for(error: Exception) -> str:
    is_ours = isinstance(error, Unfollowable | OutOfSteps)
    return str(error) if is_ours else f"a step that fails here ({type(error).__name__})"


class Statements(Protocol):
    """What expressions need of the executor."""

    def assign(self, target: ast.expr, value: Value) -> None: ...

    def call(self, function: Function, arguments: list[Value], options: dict[str, Value]) -> Value: ...

    def doubt(self, syntax: ast.AST, why: str) -> None: ...

    def doubt_calls(self, functions: list[Function], why: str) -> None: ...


class Evaluator:
    def __init__(self, machine: Machine, statements: Statements) -> None:
        self.machine = machine
        self.statements = statements
        self._discarded: ast.expr | None = None

    def effect(self, syntax: ast.expr) -> Value:
        """Of an expression that stands as a statement."""
        self._discarded = syntax
        return self.value(syntax)

    def value(self, syntax: ast.expr) -> Value:
        self.machine.budget.step()
        try:
            value = self._of(syntax)
        except (Unfollowable, *WOULD_RAISE) as error:
            why = reason_for(error)
            self.statements.doubt(syntax, why)
            if isinstance(syntax, ast.Call):
                self.machine.show_unknown()
            return self.machine.opaque(why, *self.inputs(syntax))
        if not isinstance(value, Node) and not isinstance(syntax, ast.Name | ast.Attribute):
            self.machine.budget.charge(element_count(value))
        return self.machine.current(value)

    def inputs(self, syntax: ast.AST) -> list[Value]:
        names = {part.id for part in ast.walk(syntax) if isinstance(part, ast.Name)}
        scopes = list(self.machine.scope.chain())
        return [scope.variables[name] for name in sorted(names) for scope in scopes if name in scope.variables]

    def _of(self, syntax: ast.expr) -> Value:
        machine = self.machine
        match syntax:
            case ast.Constant(value=int() | float() | complex() | str() | None as constant):
                return machine.wrapped(constant)
            case ast.Name(id=name):
                return self._lookup(name)
            case ast.BinOp(left=left, op=sign, right=right):
                return operators.apply(machine, sign, self.value(left), self.value(right))
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
                return machine.wrapped(-number)
            case ast.UnaryOp(op=unary, operand=operand):
                return operators.apply(machine, unary, self.value(operand))
            case ast.Call():
                return self._call(syntax)
            case ast.Attribute(value=owner, attr=name):
                return self._attribute(self.value(owner), name)
            case ast.Subscript(value=whole, slice=index):
                return self._element(self.value(whole), self.value(index))
            case ast.Compare() | ast.BoolOp() | ast.IfExp():
                return self._logic(syntax)
            case ast.JoinedStr(values=parts):
                return formatting.joined(self.value(part) for part in parts)
            case ast.FormattedValue(value=inner, format_spec=spec):
                return formatting.written(machine, self.value(inner), raw(self.value(spec)) if spec else "")
            case ast.Lambda():
                return functions.define(machine, syntax, self.value)
            case ast.NamedExpr(target=target, value=inner):
                self.statements.assign(target, self.value(inner))
                return self.value(target)
        return self._collection(syntax)

    def _attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Object):
            return objects.attribute(self.machine, owner, name, self.statements.call)
        return methods.attribute(self.machine, owner, name)

    def _lookup(self, name: str) -> Value:
        machine = self.machine
        for scope in machine.scope.chain():
            if name in scope.variables:
                return scope.variables[name]
        if name in builtins.NAMES:
            return Named(f"builtins.{name}")
        found = (libraries.member(machine, module, name) for module in machine.starred)
        return next(filter(None, found), None) or machine.opaque(f"{name}, which no cell above defines")

    def _collection(self, syntax: ast.expr) -> Value:
        match syntax:
            case ast.List(elts=items):
                return self._spread(items)
            case ast.Set(elts=items):
                return list({raw(item): item for item in self._spread(items)}.values())
            case ast.Tuple(elts=items):
                return tuple(self._spread(items))
            case ast.Dict(keys=keys, values=values):
                table: dict[Value, Value] = {}
                for key, value in zip(keys, map(self.value, values), strict=True):
                    table |= {raw(self.value(key)): value} if key else value
                return table
            case ast.Slice(lower=lower, upper=upper, step=step):
                return slice(*(raw(self.value(part)) if part else None for part in (lower, upper, step)))
            case ast.ListComp(elt=item, generators=loops):
                return self._comprehension(item, loops)
            case ast.GeneratorExp(elt=item, generators=loops):
                return Once(self._comprehension(item, loops))
            case ast.DictComp(key=key, value=value, generators=loops):
                return {raw(k): v for k, v in self._comprehension(ast.Tuple([key, value]), loops)}
        raise Unfollowable(f"Python's {type(syntax).__name__}")

    def _spread(self, items: list[ast.expr]) -> list[Value]:
        values: list[Value] = []
        for item in items:
            is_starred = isinstance(item, ast.Starred)
            value = self.value(item.value if isinstance(item, ast.Starred) else item)
            values += builtins.items_of(self.machine, value) if is_starred else [value]
            require_size(len(values))
        return values

    def _comprehension(self, item: ast.expr, loops: list[ast.comprehension]) -> list[Value]:
        machine, outer = self.machine, self.machine.scope
        machine.scope, machine.loops = Scope(parent=outer, function=outer.function), machine.loops + 1
        try:
            return [self.value(item) for _ in self._turns(loops)]
        finally:
            machine.scope, machine.loops = outer, machine.loops - 1

    def _turns(self, loops: list[ast.comprehension]) -> Iterator[None]:
        if not loops:
            yield None
            return
        for item in builtins.items_of(self.machine, self.value(loops[0].iter)):
            self.statements.assign(loops[0].target, item)
            if all(raw(self.value(test)) for test in loops[0].ifs):
                yield from self._turns(loops[1:])

    def _element(self, whole: Value, index: Value) -> Value:
        match whole:
            case Named(quantities.REGISTRY):
                return quantities.parsed(self.machine, index)
            case list() | tuple() | dict() | str():
                return whole[raw(index)]
        element = self.machine.compute(Op.ELEMENT, "", operators.element, whole, index)
        element.arguments = element.arguments[:1]
        return element

    def _logic(self, syntax: ast.Compare | ast.BoolOp | ast.IfExp) -> Value:
        machine = self.machine
        if isinstance(syntax, ast.IfExp):
            taken = self.test(syntax)
            if taken is None:
                raise Unfollowable("a choice on a value that is not known")
            return self.value(syntax.body if taken else syntax.orelse)
        if isinstance(syntax, ast.Compare):
            sides = pairwise(self.value(side) for side in (syntax.left, *syntax.comparators))
            links = [operators.apply(machine, sign, *pair) for sign, pair in zip(syntax.ops, sides, strict=True)]
            return links[0] if len(links) == 1 else machine.compute(Op.OPERATOR, "and", all, links)
        is_and, seen = isinstance(syntax.op, ast.And), []
        for part in syntax.values:
            seen.append(self.value(part))
            if (holds := operators.truth(seen[-1])) is None:
                raise Unfollowable("a choice on a value that is not known")
            if holds != is_and:
                break
        is_test = len(seen) > 1 and isinstance(seen[-1], Node)
        return machine.node(Op.OPERATOR, "and" if is_and else "or", seen[-1].value, seen) if is_test else seen[-1]

    def test(self, syntax: ast.If | ast.IfExp | ast.Assert) -> bool | None:
        test = self.value(syntax.test)
        taken = operators.truth(test)
        if isinstance(test, Node):
            self.machine.trace.branches.append(Branch(test, taken, self.machine.code, syntax))
        return taken

    def _call(self, syntax: ast.Call) -> Value:
        if isinstance(syntax.func, ast.Name) and syntax.func.id == "super":
            return objects.inherited(self.machine.scope.method)
        function, arguments = self.value(syntax.func), self._spread(syntax.args)
        options: dict[str, Value] = {}
        for keyword in syntax.keywords:
            value = self.value(keyword.value)
            options |= {keyword.arg: value} if keyword.arg else value
        result = self._invoke(function, arguments, options)
        if _is_unknown(result) and not isinstance(function, Function | Object):
            self._doubt_handed(function, result, [*arguments, *options.values()], syntax is self._discarded)
        return result

    def _doubt_handed(self, function: Value, result: Node, handed: list[Value], is_for_effect: bool) -> None:
        """A library may call a function that it is handed. If its result is unused, it may fill a list instead."""
        self.statements.doubt_calls([each for each in handed if isinstance(each, Function)], result.name)
        if is_for_effect and libraries.may_change_arguments(function):
            self.machine.trace.unknown_calls += [result] * any(nodes_in(handed))
            for each in handed:
                if isinstance(each, list | dict | Object) or is_array(each):
                    self.machine.forget(each, result.name)

    def _invoke(self, function: Value, arguments: list[Value], options: dict[str, Value] | None = None) -> Value:
        machine, options = self.machine, options or {}
        match function:
            case Function():
                return self.statements.call(function, arguments, options)
            case Object():
                return objects.instantiate(machine, function, arguments, options, self.statements.call)
            case Named(path, None) if path.startswith("builtins."):
                name = path.removeprefix("builtins.")
                if name in builtins.NAMES:
                    return builtins.call(machine, name, arguments, options, self._invoke)
            case Named(path, None):
                made = objects.from_library(path, arguments, options)
                return made or libraries.call(machine, path, arguments, options)
            case Named(name, owner):
                return methods.call(machine, owner, name, arguments, options)
        if not (isinstance(function, Node) and function.is_drawing):
            machine.show_unknown()
        what = next((node.name for node in nodes_in(function)), "a call")
        return machine.part_of(function, what, *arguments, *options.values())


def _is_unknown(value: Value) -> bool:
    return isinstance(value, Node) and value.op is Op.OPAQUE and not value.is_drawing
