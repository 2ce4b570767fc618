"""pint and forallpeople values. Both are computed with a pint registry of our own."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from engverify.derive.program.machine import Machine
from engverify.derive.program.trace import Node, Op, Raw
from engverify.derive.program.values import Unfollowable, Value, raw
from engverify.notation import data

REGISTRY = "pint.registry"
"""The path that stands for any unit registry."""
_UNSAFE_POWER = re.compile(
    r"(\*\*|\^)(?!\s*\(?\s*-?\s*\d{1,2}(\.\d+|/\d)?\s*\)?(?!\s*[\d(^]|\s*\*\*))|\)\s*(\*\*|\^).*\)\s*(\*\*|\^)"
)
_LONGEST_UNIT = 200


def _new_registry() -> Any:
    import pint

    return pint.UnitRegistry(autoconvert_offset_to_baseunit=True, on_redefinition="ignore")


shared_registry = cache(_new_registry)


def registry(machine: Machine) -> Any:
    return machine.registry or shared_registry()


def safe(text: Raw) -> Raw:
    """pint evaluates powers in a unit's text, and hangs on a tower of them."""
    if isinstance(text, str) and (len(text) > _LONGEST_UNIT or _UNSAFE_POWER.search(text)):
        raise Unfollowable("a unit past the limit")
    return text


def unit(machine: Machine, text: str) -> Node:
    return machine.compute(Op.UNIT, text, lambda: registry(machine).Unit(safe(text)))


def parsed(machine: Machine, text: Value) -> Node:
    return machine.compute(Op.UNIT, str(text), lambda each: registry(machine).parse_expression(safe(each)), text)


def quantity(machine: Machine, *arguments: Value) -> Node:
    def make(magnitude: Raw, units: Raw = None) -> Raw:
        return registry(machine).Quantity(safe(magnitude), safe(units))

    spelled = [unit(machine, each) if isinstance(each, str) and index else each for index, each in enumerate(arguments)]
    return machine.compute(Op.CALL, "Quantity", make, *spelled)


def define(machine: Machine, line: Value) -> None:
    """A notebook's own units must not outlive it, so it gets a registry to itself."""
    machine.registry = machine.registry or _new_registry()
    machine.compute(Op.CALL, "define", lambda text: machine.registry.define(safe(text)) or 0, line)


def auto_scaled_unit(machine: Machine, name: str) -> Node | None:
    spelling = data.table("python")["forallpeople"].get(name)
    if spelling is None:
        return None
    node = machine.node(Op.UNIT, name, registry(machine).Quantity(1.0, spelling))
    node.auto_scaled = True
    return node


def converted(machine: Machine, owner: Node, method: str, arguments: list[Value]) -> Node:
    """`to`, `m_as`, `to_base_units` and their like. For forallpeople they change only the display."""
    if owner.auto_scaled:
        return owner
    name = method.replace("ito", "to")
    targets = [unit(machine, raw(each)) if isinstance(each, str) else each for each in arguments]

    def convert(value: Raw, *units: Raw) -> Raw:
        return getattr(value, name)(*(getattr(each, "units", each) for each in units))

    result = machine.compute(Op.CALL, "to", convert, owner, *targets) if name != "m_as" else None
    if result is None:
        return magnitude(machine, converted(machine, owner, "to", arguments))
    if method != name:
        machine.replace(owner, lambda variable: machine.node(Op.NAME, variable, result.value, [result]))
    return result


def magnitude(machine: Machine, owner: Node) -> Node:
    return machine.compute(Op.CALL, "magnitude", lambda value: value.magnitude, owner)
