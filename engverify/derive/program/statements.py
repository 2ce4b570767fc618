"""Follows statements. Whatever one that cannot be followed might have changed becomes unknown."""

from __future__ import annotations

import ast
import warnings

from engverify.derive.program import builtins, formatting, libraries, operators
from engverify.derive.program.assigning import Assigner
from engverify.derive.program.expressions import WOULD_RAISE, Evaluator
from engverify.derive.program.machine import Machine
from engverify.derive.program.trace import Channel, Mishap, Node
from engverify.derive.program.values import (
    DEEPEST_CALL,
    MOST_STEPS,
    MOST_TURNS,
    Function,
    Named,
    OutOfSteps,
    Scope,
    Unfollowable,
    Value,
)
from engverify.reading.notebooks.code import Code

_JUMPS = (ast.Return, ast.Break, ast.Continue)


class _Jump(BaseException):
    def __init__(self, kind: type[ast.stmt], value: Value = None) -> None:
        self.kind, self.value = kind, value


class Executor:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.evaluator = Evaluator(machine, self)
        self.assigner = Assigner(machine, self.evaluator)
        self.assign, self.doubt = self.assigner.assign, self.assigner.doubt
        self.depth = 0

    def run_cell(self, code: Code) -> None:
        machine = self.machine
        machine.code = machine.running = code
        machine.steps = 0
        if code.error:
            machine.trace.skipped.append(Mishap(code.error[0], f"a syntax error: {code.error[1]}"))
            self.assigner.doubt_unparsed(code)
        with warnings.catch_warnings(action="ignore"):
            for statement in code.body:
                self._top_level(statement, is_last=statement is code.body[-1])
        variables = machine.globals.variables.items()
        machine.trace.after[code] = {name: held for name, held in variables if isinstance(held, Node)}

    def _top_level(self, statement: ast.stmt, *, is_last: bool) -> None:
        machine = self.machine
        try:
            result = self._run(statement)
        except OutOfSteps:
            machine.steps = 0
            self._skip(statement, f"more than {MOST_STEPS:,} steps")
        except (Unfollowable, _Jump) as reason:
            self._skip(statement, str(reason) if isinstance(reason, Unfollowable) else "a jump out of place")
        else:
            if is_last and result is not None:
                machine.show(Channel.RESULT, formatting.as_words(formatting.written(machine, result)))

    def _skip(self, statement: ast.stmt, why: str) -> None:
        self.machine.at, self.assigner.statement = self.machine.code.pin(statement.lineno), statement
        self.machine.trace.skipped.append(Mishap(self.machine.at, why))
        self.machine.opaque(why, *self.evaluator.inputs(statement))
        self.doubt(statement, why)
        self.machine.show_unknown()

    def _block(self, body: list[ast.stmt]) -> None:
        for statement in body:
            self._run(statement)

    def _run(self, statement: ast.stmt) -> Value:
        """The value of an expression statement, and None for any other."""
        self.machine.step()
        self.machine.at, self.assigner.statement = self.machine.code.pin(statement.lineno), statement
        try:
            return self.evaluator.value(statement.value) if isinstance(statement, ast.Expr) else self._act(statement)
        except (Unfollowable, *WOULD_RAISE) as error:
            why = str(error) if isinstance(error, Unfollowable) else f"it fails here ({type(error).__name__})"
            # Whether it jumps is unknown too, so the loop or function round it cannot be followed either.
            if self._may_jump_out(statement):
                raise Unfollowable(why) from None
            self._skip(statement, why)
        return None

    def _may_jump_out(self, statement: ast.stmt) -> bool:
        jumps = (ast.Return,) if isinstance(statement, ast.For | ast.While) else _JUMPS
        is_inside = self.depth or self.machine.loops
        return bool(is_inside) and any(isinstance(part, jumps) for part in ast.walk(statement))

    def _act(self, statement: ast.stmt) -> Value:
        machine, value = self.machine, self.evaluator.value
        match statement:
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign():
                self.assigner.run(statement)
            case ast.If(body=body, orelse=otherwise):
                taken = self.evaluator.test(statement)
                if taken is None:
                    raise Unfollowable("a branch on a value that is not known")
                self._block(body if taken else otherwise)
            case ast.For() | ast.While():
                self._loop(statement)
            case ast.FunctionDef(name=name):
                is_plain = not statement.decorator_list
                machine.scope.variables[name] = self.define(statement) if is_plain else machine.opaque(f"{name}()")
            case ast.Return(value=result):
                raise _Jump(ast.Return, value(result) if result else None)
            case ast.Break() | ast.Continue():
                raise _Jump(type(statement))
            case ast.Import() | ast.ImportFrom():
                self._import(statement)
            case ast.Assert():
                self.evaluator.test(statement)
            case ast.Global(names=names):
                machine.scope.global_names.update(names)
            case ast.Try(body=body) if all(isinstance(part, ast.Import | ast.ImportFrom) for part in body):
                self._block(body)
            case ast.ClassDef(name=name):
                machine.scope.variables[name] = machine.opaque(f"the class {name}")
            case ast.Pass():
                pass
            case _:
                raise Unfollowable(f"a {type(statement).__name__.lower()} statement")
        return None

    def _loop(self, loop: ast.For | ast.While) -> None:
        machine = self.machine
        items = builtins.items_of(machine, self.evaluator.value(loop.iter)) if isinstance(loop, ast.For) else []
        machine.loops += 1
        try:
            for turn in range(MOST_TURNS + 1):
                machine.at, self.assigner.statement = machine.code.pin(loop.lineno), loop
                if not self._goes_on(loop, items, turn):
                    break
                if self._breaks(loop.body):
                    return
            else:
                raise Unfollowable(f"a loop of more than {MOST_TURNS:,} turns")
        finally:
            machine.loops -= 1
        self._block(loop.orelse)

    def _goes_on(self, loop: ast.For | ast.While, items: list[Value], turn: int) -> bool:
        if isinstance(loop, ast.For):
            if turn < len(items):
                self.assign(loop.target, items[turn])
            return turn < len(items)
        holds = operators.truth(self.evaluator.value(loop.test))
        if holds is None:
            raise Unfollowable("a loop on a value that is not known")
        return holds

    def _breaks(self, body: list[ast.stmt]) -> bool:
        try:
            self._block(body)
        except _Jump as jump:
            if jump.kind is ast.Return:
                raise
            return jump.kind is ast.Break
        return False

    def _import(self, statement: ast.Import | ast.ImportFrom) -> None:
        machine = self.machine
        for alias in statement.names:
            if isinstance(statement, ast.Import):
                path = alias.name if alias.asname else alias.name.partition(".")[0]
                machine.scope.variables[alias.asname or path] = Named(path)
            elif alias.name == "*":
                machine.starred.insert(0, statement.module or "")
            else:
                known = libraries.member(machine, statement.module or "", alias.name)
                machine.scope.variables[alias.asname or alias.name] = known or Named(f"{statement.module}.{alias.name}")

    def define(self, syntax: ast.FunctionDef | ast.Lambda) -> Function:
        spec = syntax.args
        optional = [*zip(reversed([*spec.posonlyargs, *spec.args]), reversed(spec.defaults), strict=False)]
        optional += [
            (name, default) for name, default in zip(spec.kwonlyargs, spec.kw_defaults, strict=True) if default
        ]
        defaults = {parameter.arg: self.evaluator.value(default) for parameter, default in optional}
        name = syntax.name if isinstance(syntax, ast.FunctionDef) else "lambda"
        return Function(name, syntax, defaults, self.machine.scope, self.machine.code)

    def call(self, function: Function, arguments: list[Value], options: dict[str, Value]) -> Value:
        machine, syntax = self.machine, function.syntax
        if self.depth >= DEEPEST_CALL or any(isinstance(part, ast.Yield) for part in ast.walk(syntax)):
            raise Unfollowable(f"{function.name}()")
        outer = machine.scope, machine.code, machine.at, self.assigner.statement
        machine.scope = Scope(_parameters(function, arguments, options), function.scope, function.name)
        machine.code, self.depth = function.code, self.depth + 1
        try:
            if isinstance(syntax, ast.Lambda):
                return self.evaluator.value(syntax.body)
            self._block(syntax.body)
        except _Jump as jump:
            return jump.value
        finally:
            machine.scope, machine.code, machine.at, self.assigner.statement = outer
            self.depth -= 1
        return None


def _parameters(function: Function, arguments: list[Value], options: dict[str, Value]) -> dict[str, Value]:
    spec = function.syntax.args
    positional = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    names = {*positional, *(parameter.arg for parameter in spec.kwonlyargs)}
    values = function.defaults | dict(zip(positional, arguments, strict=False)) | options
    if names - values.keys():
        raise Unfollowable(f"{function.name}() with an argument missing")
    if spec.vararg:
        values[spec.vararg.arg] = tuple(arguments[len(positional) :])
    if spec.kwarg:
        values[spec.kwarg.arg] = {name: value for name, value in options.items() if name not in names}
    return values
