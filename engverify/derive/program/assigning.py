"""Binds names, and changes elements and attributes."""

from __future__ import annotations

import ast

from engverify.derive.program import builtins, objects, operators
from engverify.derive.program.expressions import Evaluator
from engverify.derive.program.limits import Unfollowable, require_size
from engverify.derive.program.machine import Machine
from engverify.derive.program.rounding import with_magnitude
from engverify.derive.program.trace import Binding, Node, Op, Raw
from engverify.derive.program.values import Named, Object, Value, is_array, magnitude_of, raw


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
            if isinstance(before, list) and isinstance(value, list):
                before[:], value = value, before
            elif isinstance(before, list) or is_array(before):
                self.machine.replace(before, lambda _: value)
            self.assign(statement.target, value)
            return
        for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
            self.assign(target, value, statement.value)

    def assign(self, target: ast.expr, value: Value, expression: ast.expr | None = None) -> None:
        match target:
            case ast.Name(id=name):
                self.bind(name, value, expression)
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                self._unpack(parts, value, expression)
            case ast.Subscript(value=whole, slice=index):
                self._set_element(self.evaluator.value(whole), self.evaluator.value(index), value)
            case ast.Attribute(value=owner, attr=name):
                self._set_attribute(self.evaluator.value(owner), name, value)
            case _:
                raise Unfollowable("a starred assignment")

    def _unpack(self, parts: list[ast.expr], value: Value, expression: ast.expr | None) -> None:
        if isinstance(value, Named) or (isinstance(value, Node) and value.value is None):
            items = [self.machine.part_of(value, value.path if isinstance(value, Named) else value.name) for _ in parts]
        else:
            items = builtins.items_of(self.machine, value)
        is_spelled_out = isinstance(expression, ast.Tuple) and len(expression.elts) == len(parts)
        for index, (part, item) in enumerate(zip(parts, items, strict=True)):
            self.assign(
                part, item, expression.elts[index] if isinstance(expression, ast.Tuple) and is_spelled_out else None
            )

    def bind(self, name: str, value: Value, expression: ast.expr | None = None) -> None:
        machine, statement = self.machine, self.statement
        scope = machine.globals if name in machine.scope.global_names else machine.scope
        if isinstance(value, Node):
            value = machine.node(Op.NAME, name, value.value, [value])
            if machine.supplied or machine.altered:
                self._override(value)
            last_line = statement.lineno if isinstance(statement, ast.For) else statement.end_lineno or 0
            comment = machine.code.comments.get(last_line) or machine.code.comments.get(statement.lineno, "")
            binding = Binding(value, machine.code, statement, expression, comment, scope.function, bool(machine.loops))
            machine.trace.bindings.append(binding)
        scope.variables[name] = value

    def _override(self, node: Node) -> None:
        machine, site = self.machine, (node.at, node.name)
        if node.value is None and site in machine.supplied:
            node.value, node.error, node.supplied = machine.supplied[site].value, machine.supplied[site].error, True
            if hasattr(node.value, "units") and machine.registry and node.value is not None:
                node.value = machine.registry.Quantity(node.value.magnitude, str(node.value.units))
            node.auto_scaled = machine.uses_auto_scaling and hasattr(node.value, "units")
        elif node.value is not None and site in machine.altered:
            node.value = with_magnitude(node.value, machine.altered[site])

    def _set_element(self, whole: Value, index: Value, value: Value) -> None:
        if isinstance(whole, list | dict):
            whole[raw(index)] = value
            if isinstance(index, slice):
                self.machine.budget.charge(len(whole))
                require_size(len(whole))
        elif isinstance(whole, Object):
            self.machine.forget(whole, f"an element of {whole.name}")
        elif isinstance(whole, Node):
            self._forget_views(whole)
            changed = self.machine.compute(Op.CALL, "array", _with_element, whole, index, value)
            self.machine.replace(whole, lambda _: changed)

    def _forget_views(self, array: Node) -> None:
        """A slice of an array shares its elements, so a change to either is a change to both."""
        import numpy

        variables = self.machine.scope.variables
        for name, held in variables.items() if is_array(array) else ():
            is_other = is_array(held) and held.value is not array.value
            if is_other and numpy.may_share_memory(magnitude_of(held.value), magnitude_of(array.value)):
                variables[name] = self.machine.opaque("a change through a slice of an array", held)

    def _set_attribute(self, owner: Value, name: str, value: Value) -> None:
        if isinstance(owner, Object):
            objects.set_attribute(self.machine, owner, name, value)
        elif is_array(owner):
            self.machine.forget(owner, f".{name}")
        else:
            self.machine.has_own_base_units |= name == "default_system"
            self.machine.opaque("an attribute of an object", owner, value)


def _with_element(array: Raw, index: Raw, value: Raw) -> Raw:
    operators.element(array, index)
    changed = array.copy()
    changed[index] = value
    return changed
