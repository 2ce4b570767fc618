"""Attributes and methods of numbers, quantities, strings, lists and dicts."""

from __future__ import annotations

from engverify.derive.program import formatting, libraries, quantities
from engverify.derive.program.limits import Unfollowable, require_size
from engverify.derive.program.machine import Machine
from engverify.derive.program.trace import Node, Op, Words
from engverify.derive.program.values import Named, Value, raw

_CONVERSIONS = ("to", "ito", "m_as", "to_base_units", "ito_base_units", "to_reduced_units", "to_compact", "prefix")
_OF_TEXT = ("upper", "lower", "strip", "lstrip", "rstrip", "title", "capitalize", "split", "startswith", "endswith")
_CHANGE_IN_PLACE = ("sort", "fill", "resize", "put", "partition", "ito_reduced_units", "ito_root_units")
_PADDING = ("center", "ljust", "rjust")


def attribute(machine: Machine, owner: Value, name: str) -> Value:
    if owner is None:
        raise Unfollowable(f".{name} of nothing")
    if isinstance(owner, Named) and owner.owner is None:
        return libraries.member(machine, owner.path, name) or Named(f"{owner.path}.{name}")
    if not isinstance(owner, Node):
        return Named(name, owner)
    if owner.is_drawing:
        return machine.part_of(owner, f".{name}")
    if name == "value" and owner.auto_scaled:
        return machine.compute(Op.CALL, "magnitude", lambda value: value.to_base_units().magnitude, owner)
    if name in ("magnitude", "m"):
        return quantities.magnitude(machine, owner)
    if name in ("units", "u"):
        return machine.compute(Op.UNIT, name, lambda value: value.units, owner)
    if name in libraries.listed("attributes"):
        return machine.compute(Op.CALL, name, lambda value: getattr(value, name), owner)
    if name in _CONVERSIONS or name in libraries.listed("methods") or name == "tolist":
        return Named(name, owner)
    if name in _CHANGE_IN_PLACE and owner.value is not None:
        machine.forget(owner, f".{name}()")
    return machine.part_of(owner, owner.name if owner.op is Op.OPAQUE else f".{name}")


def call(machine: Machine, owner: Value, name: str, arguments: list[Value], options: dict[str, Value]) -> Value:
    match owner:
        case Node() if name in _CONVERSIONS:
            return quantities.converted(machine, owner, name, arguments)
        case Node() if name == "tolist":
            return machine.wrapped(raw(owner).tolist(), owner)
        case Node():
            libraries.require_plain_call(machine, name, [owner, *arguments], options)
            usual = libraries.usual_name(name)
            return machine.compute(
                Op.CALL,
                usual,
                lambda value, *rest, **named: getattr(value, name)(*rest, **named),
                owner,
                *arguments,
                **options,
            )
        case str() | Words():
            return _of_text(machine, owner, name, arguments, options)
        case list() | tuple():
            return _of_list(machine, owner, name, arguments)
        case dict():
            return _of_dict(machine, owner, name, arguments, options)
    raise Unfollowable(f".{name}()")


def _of_text(
    machine: Machine, text: str | Words, name: str, arguments: list[Value], options: dict[str, Value]
) -> Value:
    match name, arguments:
        case "format", _:
            return formatting.braces(machine, raw(text), arguments, options)
        case "join", [list() | tuple() as items]:
            return formatting.joined((formatting.written(machine, each) for each in items), raw(text))
        case _ if name in _PADDING:
            return text
        case _ if name in _OF_TEXT:
            return machine.wrapped(getattr(raw(text), name)(*raw(arguments)))
    raise Unfollowable(f".{name}()")


def _of_list(machine: Machine, items: Value, name: str, arguments: list[Value]) -> Value:
    match name, arguments:
        case "append", [item]:
            return items.append(item)
        case "extend", [list() | tuple() as more]:
            require_size(len(items) + len(more))
            machine.budget.charge(len(more))
            return items.extend(more)
        case "copy", []:
            return list(items)
        case "pop", _:
            return items.pop(*raw(arguments))
        case "index" | "count", [item]:
            return machine.compute(Op.CALL, name, lambda whole, part: getattr(whole, name)(part), items, item)
    machine.forget(items, f".{name}()")
    raise Unfollowable(f".{name}()")


def _of_dict(machine: Machine, table: Value, name: str, arguments: list[Value], options: dict[str, Value]) -> Value:
    match name, arguments:
        case "keys", []:
            return [machine.wrapped(key) for key in table]
        case "values", []:
            return list(table.values())
        case "items", []:
            return [(machine.wrapped(key), value) for key, value in table.items()]
        case "get", [key, *default]:
            return table.get(raw(key), *default)
        case "copy", []:
            return dict(table)
        case "update", [] | [dict()]:
            return table.update(*arguments, **options)
    machine.forget(table, f".{name}()")
    raise Unfollowable(f".{name}()")
