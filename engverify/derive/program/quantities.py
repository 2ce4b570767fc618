"""pint and forallpeople values. Both are computed with a pint registry of our own."""

from __future__ import annotations

import math
import re
from functools import cache
from typing import Any

from engverify.derive.program.limits import Unfollowable, checked
from engverify.derive.program.machine import Machine
from engverify.derive.program.trace import Node, Op, Raw
from engverify.derive.program.values import Value, raw
from engverify.notation import data

REGISTRY = "pint.registry"
"""The path that stands for any unit registry."""
_POWER = re.compile(r"\*\* *(\( *)?[-+]? *(\d{1,2}+(?:\.\d*+)?)(?(1)(?: */ *\d)? *\))(?![\w.]| *\*\*)")
_LARGEST_POWER_IN_ALL = 1_000
_DEFINITION = re.compile(r" *(?P<name>\w+) *=(?P<value>[^=;@\n]+)(?:=[\w =]+)?")
_MOST_DEFINITIONS = 20
_LARGEST_SCALE = 1e40
_LONGEST_UNIT = 200


def _new_registry() -> Any:
    import pint

    return pint.UnitRegistry(autoconvert_offset_to_baseunit=True, on_redefinition="ignore")


shared_registry = cache(_new_registry)


def registry(machine: Machine) -> Any:
    return machine.registry or shared_registry()


def safe(text: Raw) -> Raw:
    """pint evaluates powers in a unit's text, and hangs on a tower of them."""
    from pint.util import string_preprocessor

    if not isinstance(text, str):
        return text
    spelled = string_preprocessor(text[:_LONGEST_UNIT])
    powers = [max(1.0, float(found[2])) for found in _POWER.finditer(spelled)]
    if len(text) > _LONGEST_UNIT or len(powers) != spelled.count("**") or math.prod(powers) > _LARGEST_POWER_IN_ALL:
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
    machine.definitions += 1

    def add(text: str) -> int:
        found = _DEFINITION.fullmatch(safe(text))
        if not found or machine.definitions > _MOST_DEFINITIONS:
            raise Unfollowable("a definition of a unit")
        # Each definition may raise the last to a power, so the scale is bounded at every one.
        if "[" not in found["value"]:
            size = machine.registry.Quantity(checked(machine.registry.parse_expression(found["value"])))
            is_circular = found["name"] in found["value"].split()
            if is_circular or not 1 / _LARGEST_SCALE < abs(checked(size.to_root_units()).magnitude) < _LARGEST_SCALE:
                raise Unfollowable("a unit past the limit")
        machine.registry.define(text)
        return 0

    if machine.compute(Op.CALL, "define", add, line).value is None:
        machine.assume("no unit is changed by this definition")


def auto_scaled_unit(machine: Machine, name: str) -> Node | None:
    spelling = data.table("python")["forallpeople"].get(name)
    if spelling is None:
        return None
    node = machine.node(Op.UNIT, name, registry(machine).Quantity(1.0, spelling))
    node.auto_scaled = machine.uses_auto_scaling = True
    return node


def converted(machine: Machine, owner: Node, method: str, arguments: list[Value]) -> Node:
    """`to`, `m_as`, `to_base_units` and their like. For forallpeople they change only the display."""
    if owner.auto_scaled:
        return owner
    name = method.replace("ito", "to")
    if name == "to_base_units" and machine.has_own_base_units:
        raise Unfollowable("base units in a system of the notebook's choice")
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
