"""Follows statements. Whatever one that cannot be followed might have changed becomes unknown."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from engverify.derive.program import builtins, formatting, functions, libraries, objects, operators
from engverify.derive.program.assigning import Assigner
from engverify.derive.program.doubting import Doubter
from engverify.derive.program.expressions import WOULD_RAISE, Evaluator, reason_for
from engverify.derive.program.limits import DEEPEST_CALL, MOST_TURNS, OutOfSteps, Unfollowable
from engverify.derive.program.machine import Machine
from engverify.derive.program.trace import Channel, Mishap, Node
from engverify.derive.program.values import Function, Scope, Value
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
        self.doubter = Doubter(machine, self.assigner.bind)
        self.assign, self.doubt, self.doubt_calls = self.assigner.assign, self.doubter.doubt, self.doubter.doubt_calls
        self.depth = 0

    def run_cell(self, code: Code) -> None:
        machine = self.machine
        machine.code = machine.running = code
        machine.at = machine.cause = code.cell.lines[0]
        if code.error or code.is_foreign:
            at, why = code.error or (machine.at, f"a %%{code.magic} cell")
            machine.trace.skipped.append(Mishap(at, f"a syntax error ({why})" if code.error else why))
            self.doubter.doubt_unparsed(code)
            machine.show_unknown()
        with warnings.catch_warnings(action="ignore"):
            for statement in code.body:
                self._top_level(statement, is_last=statement is code.body[-1])
        variables = machine.globals.variables.items()
        machine.trace.after[code] = {name: held for name, held in variables if isinstance(held, Node)}

    def _top_level(self, statement: ast.stmt, *, is_last: bool) -> None:
        machine = self.machine
        machine.budget.start_statement()
        try:
            result = self._run(statement)
            if is_last and result is not None:
                machine.show(Channel.RESULT, formatting.as_words(formatting.written(machine, result)))
        except (OutOfSteps, Unfollowable, RecursionError) as error:
            self._skip(statement, reason_for(error))
        except _Jump as jump:
            self._skip(statement, f"a {jump.kind.__name__.lower()} statement")

    def _go_to(self, statement: ast.stmt) -> None:
        machine = self.machine
        machine.at, self.assigner.statement = machine.code.pin(statement.lineno), statement
        machine.cause = machine.cause if self.depth else machine.at

    def _skip(self, statement: ast.stmt, why: str) -> None:
        self._go_to(statement)
        self.machine.trace.skipped.append(Mishap(self.machine.at, why))
        self.machine.opaque(why, *self.evaluator.inputs(statement))
        self.doubt(statement, why)
        self.machine.show_unknown()

    def _block(self, body: list[ast.stmt]) -> None:
        for statement in body:
            self._run(statement)

    def _run(self, statement: ast.stmt) -> Value:
        """The value of an expression statement, and None for any other."""
        self.machine.budget.step()
        self._go_to(statement)
        try:
            return self.evaluator.effect(statement.value) if isinstance(statement, ast.Expr) else self._act(statement)
        except (Unfollowable, *WOULD_RAISE) as error:
            why = reason_for(error)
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
                machine.scope.variables[name] = functions.define(machine, statement, value)
            case ast.Return(value=result):
                raise _Jump(ast.Return, value(result) if result else None)
            case ast.Break() | ast.Continue() | ast.Raise():
                raise _Jump(type(statement))
            case ast.Import() | ast.ImportFrom():
                libraries.bring_in(machine, statement)
            case ast.Assert():
                self.evaluator.test(statement)
            case ast.Global(names=names):
                machine.scope.global_names.update(names)
            case ast.Try():
                self._try(statement)
            case ast.With():
                self._with(statement)
            case ast.ClassDef():
                self._class(statement)
            case ast.Delete(targets=targets) if all(isinstance(target, ast.Name) for target in targets):
                for target in targets:
                    machine.scope.variables.pop(ast.unparse(target), None)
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
                self._go_to(loop)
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
            if jump.kind in (ast.Return, ast.Raise):
                raise
            return jump.kind is ast.Break
        return False

    def _try(self, statement: ast.Try) -> None:
        try:
            with self._attempt(statement):
                self._block(statement.body)
            self._block(statement.orelse)
        except _Jump:
            self._block(statement.finalbody)
            raise
        self._block(statement.finalbody)

    @contextmanager
    def _attempt(self, statement: ast.Try) -> Iterator[None]:
        """No handler runs if every step of the body has a value. Otherwise one may have."""
        trace = self.machine.trace
        nodes, mismatches, displays = len(trace.nodes), len(trace.mismatches), len(trace.displays)
        jump = None
        try:
            yield
        except _Jump as caught:
            jump = caught
        may_raise = any(node.value is None for node in trace.nodes[nodes:]) or (jump and jump.kind is ast.Raise)
        if statement.handlers and may_raise and not all(map(_is_import, statement.body)):
            del trace.mismatches[mismatches:], trace.displays[displays:]
            raise Unfollowable("a try statement whose body may fail")
        if any(map(_is_import, statement.body)) and any(map(_sets_a_name, statement.handlers)):
            self.machine.assume("the imports in this try statement succeed")
        if jump:
            raise jump

    def _with(self, statement: ast.With) -> None:
        for item in statement.items:
            manager = self.evaluator.value(item.context_expr)
            why = f"{objects.last_name(item.context_expr)}()"
            if item.optional_vars:
                self.assign(item.optional_vars, self.machine.part_of(manager, why))
            if objects.last_name(item.context_expr) not in libraries.listed("plain_contexts"):
                # One that is handed names as text may set those variables.
                texts = (part.value for part in ast.walk(item.context_expr) if isinstance(part, ast.Constant))
                for name in dict.fromkeys(name for text in texts for name in _listed_names(text)):
                    self.assigner.bind(name, self.machine.opaque(why))
                self.machine.assume(f"`with {why}` changes only the variables that it names")
        self._block(statement.body)
        self.machine.show_unknown()

    def _class(self, statement: ast.ClassDef) -> None:
        machine, outer = self.machine, self.machine.scope
        bases = [self.evaluator.value(base) for base in statement.bases if objects.last_name(base) != "object"]
        machine.scope = inner = Scope(parent=outer, function=statement.name, is_class=True)
        try:
            self._block(statement.body)
        finally:
            machine.scope = outer
        try:
            outer.variables[statement.name] = objects.new_class(statement, bases, inner.variables)
        except Unfollowable as reason:
            outer.variables[statement.name] = machine.opaque(str(reason))

    def call(self, function: Function, arguments: list[Value], options: dict[str, Value]) -> Value:
        machine = self.machine
        if self.depth >= DEEPEST_CALL:
            raise Unfollowable(f"{function.name}(), whose calls go more than {DEEPEST_CALL} deep")
        outer = machine.scope, machine.code, machine.at, self.assigner.statement
        parameters = functions.parameters(function, arguments, options)
        for name, value in parameters.items():
            if isinstance(value, Node) and not value.is_unit:
                machine.trace.parameters.setdefault(value, name)
        machine.scope = Scope(parameters, function.scope, function.name)
        machine.code, machine.scope.method, self.depth = function.code, function, self.depth + 1
        try:
            return functions.decorated_result(machine, function, self._body(function))
        finally:
            machine.scope, machine.code, machine.at, self.assigner.statement = outer
            self.depth -= 1

    def _body(self, function: Function) -> Value:
        if isinstance(function.syntax, ast.Lambda):
            return self.evaluator.value(function.syntax.body)
        try:
            self._block(function.syntax.body)
        except _Jump as jump:
            if jump.kind is ast.Raise:
                raise Unfollowable(f"{function.name}(), which raises an error here") from None
            return jump.value
        return None


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _sets_a_name(handler: ast.ExceptHandler) -> bool:
    return any(isinstance(part, ast.Assign) for part in ast.walk(handler))


def _listed_names(text: object) -> list[str]:
    """As in "b, t" or "b, t=thickness"."""
    names = [item.partition("=")[0].strip() for item in text.split(",")] if isinstance(text, str) else []
    return names if all(name.isidentifier() for name in names) else []
