"""Python's built-in functions on our values."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import reduce
from typing import Any

from engverify.derive.program import formatting, libraries, operators, rounding
from engverify.derive.program.limits import Unfollowable, require_turns
from engverify.derive.program.machine import Machine
from engverify.derive.program.trace import Channel, Mishap, Node, Op
from engverify.derive.program.values import Object, Once, Value, element_count, is_array, nodes_in, raw
from engverify.reading.notebooks.code import LINE_MAGIC

_OF_NUMBERS: dict[str, Callable[..., Any]] = {
    **{function.__name__: function for function in (abs, float, int, complex, bool, any, all, min, max)},
    "round": lambda number, digits=None: round(number, digits if digits is None else max(-300, min(digits, 300))),
    "pow": operators.power,
}
_OTHERS = "print display str repr format len range list tuple dict zip enumerate sorted reversed sum map".split()
_CHANGE_ANYTHING = ("exec", "globals", "locals", "vars")
NAMES = frozenset([*_OF_NUMBERS, *_OTHERS, *_CHANGE_ANYTHING, LINE_MAGIC])
Invoke = Callable[[Value, list[Value]], Value]


def items_of(machine: Machine, value: Value) -> list[Value]:
    match value:
        case list() | tuple() | str():
            items = list(value)
            if isinstance(value, Once):
                value.clear()
        case Object(is_class=False, parent=Object(fields=tuple() as fields)):
            items = [value.attributes[name] for name in fields]
        case dict():
            items = [machine.wrapped(key) for key in value]
        case Node() if is_array(value):
            require_turns(len(raw(value)))
            items = [machine.wrapped(each, value) for each in raw(value)]
        case _:
            raise Unfollowable(value.name if isinstance(value, Node) else "a loop over something unknown")
    machine.budget.charge(len(items))
    machine.budget.step()
    return items


def call(machine: Machine, name: str, arguments: list[Value], options: dict[str, Value], invoke: Invoke) -> Value:
    match name, arguments:
        case "print", _:
            return _print(machine, arguments, options)
        case "display", _:
            return libraries.display(machine, *arguments)
        case "str" | "repr" | "format", [value, *spec]:
            return formatting.written(machine, value, *map(raw, spec))
        case "min" | "max" | "sorted", _ if options or name == "sorted" or _holds_rows(arguments):
            return _ordered(machine, name, arguments, options, invoke)
        case "round", [Node(auto_scaled=True) as value, *_]:
            return value
        case "float" | "int", [Node(auto_scaled=True)]:
            raise Unfollowable(f"{name}() of a forallpeople value, which follows its display prefix")
        case _ if name in _OF_NUMBERS:
            return machine.compute(Op.CALL, name, _OF_NUMBERS[name], *arguments, *options.values())
        case _ if name in _CHANGE_ANYTHING or name == LINE_MAGIC:
            return _outside_python(machine, name, arguments)
    return _of_collections(machine, name, arguments, options, invoke)


def _holds_rows(arguments: list[Value]) -> bool:
    items = arguments[0] if len(arguments) == 1 else arguments
    return isinstance(items, list | tuple | dict) and not all(isinstance(each, Node) for each in items)


def _print(machine: Machine, arguments: list[Value], options: dict[str, Value]) -> None:
    if "file" not in options:
        line = formatting.joined(
            (formatting.written(machine, each) for each in arguments), raw(options.get("sep", " "))
        )
        machine.show(Channel.PRINTED, formatting.as_words(formatting.joined([line, raw(options.get("end", "\n"))])))


def _ordered(machine: Machine, name: str, arguments: list[Value], options: dict[str, Value], invoke: Invoke) -> Value:
    items = items_of(machine, arguments[0]) if len(arguments) == 1 else arguments
    keys = [invoke(options["key"], [item]) if options.get("key") else item for item in items]
    # The choice consumes every candidate, though only one is kept.
    machine.node(Op.CALL, name, None, nodes_in(keys))
    is_descending = name == "max" or bool(raw(options.get("reverse")))
    order = sorted(range(len(items)), key=raw(keys).__getitem__, reverse=is_descending)
    rounding.require_clear_order([keys[index] for index in order if isinstance(keys[index], Node)])
    if name == "sorted":
        return [items[index] for index in order]
    return items[order[0]] if items else options["default"]


def _of_collections(
    machine: Machine, name: str, arguments: list[Value], options: dict[str, Value], invoke: Invoke
) -> Value:
    if name == "len":
        sized = arguments[0]
        return machine.node(Op.CALL, "len", len(sized if isinstance(sized, list | tuple | dict) else raw(sized)))
    if name == "range":
        turns = range(*raw(arguments))
        require_turns(len(turns))
        return [machine.node(Op.ELEMENT, "range", turn) for turn in turns]
    if name == "dict":
        pairs = [each.items() if isinstance(each, dict) else items_of(machine, each) for each in arguments]
        return {raw(key): value for each in pairs for key, value in each} | options
    if name == "map":
        rows = zip(*(items_of(machine, each) for each in arguments[1:]), strict=False)
        return Once(invoke(arguments[0], list(row)) for row in rows)
    if name == "zip":
        return Once(zip(*(items_of(machine, each) for each in arguments), strict=False))
    items, rest = items_of(machine, arguments[0]) if arguments else [], [*arguments[1:], *options.values()]
    match name:
        case "enumerate":
            return [(machine.node(Op.ELEMENT, "range", turn), item) for turn, item in enumerate(items, *raw(rest))]
        case "sum":
            terms = [*rest, *items] or [machine.wrapped(0)]
            return reduce(lambda total, term: _plus(machine, total, term), terms)
    return tuple(items) if name == "tuple" else items[::-1] if name == "reversed" else items


def _plus(machine: Machine, total: Value, term: Value) -> Value:
    machine.budget.charge(element_count(total))
    machine.budget.step()
    return operators.apply(machine, ast.Add(), total, term)


def _outside_python(machine: Machine, name: str, arguments: list[Value]) -> Value:
    what = f"%{arguments[0]}" if name == LINE_MAGIC else f"{name}()"
    if what == "%pylab":
        machine.starred.insert(0, "pylab")
    elif name != LINE_MAGIC or what in ("%run", "%store", "%reset"):
        machine.trace.skipped.append(Mishap(machine.at, what))
        for variable, held in machine.globals.variables.items():
            if isinstance(held, Node | list | tuple | dict | str | Object):
                machine.globals.variables[variable] = machine.opaque(what, held)
    machine.show_unknown()
    result = machine.opaque(what)
    result.is_drawing = name == LINE_MAGIC and arguments[0] in libraries.listed("settings")
    return result
