"""Plain classes, dataclasses, namespaces and widgets."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace

from engverify.derive.program.limits import Unfollowable
from engverify.derive.program.machine import Machine
from engverify.derive.program.values import Function, Named, Object, Value, raw

Call = Callable[[Function, list[Value], dict[str, Value]], Value]
_ALTER_ATTRIBUTES = frozenset(["__getattr__", "__getattribute__", "__setattr__", "__new__"])
_WIDGET = "a widget"


def last_name(syntax: ast.expr) -> str:
    """Of a decorator or a base: `dataclass` in `dataclasses.dataclass(frozen=True)`."""
    named = syntax.func if isinstance(syntax, ast.Call) else syntax
    return named.attr if isinstance(named, ast.Attribute) else named.id if isinstance(named, ast.Name) else "?"


def new_class(syntax: ast.ClassDef, bases: list[Value], attributes: dict[str, Value]) -> Object:
    decorators, base_names = set(map(last_name, syntax.decorator_list)), set(map(last_name, syntax.bases))
    is_enum = any(name.endswith(("Enum", "Flag")) for name in base_names)
    if decorators - {"dataclass"} or syntax.keywords or is_enum or _ALTER_ATTRIBUTES & attributes.keys():
        raise Unfollowable(f"the class {syntax.name}")
    parent = bases[0] if bases and isinstance(bases[0], Object) else None
    is_open = len(base_names - {"object", "NamedTuple"}) > bool(parent)
    fields = parent.fields if parent else None
    if decorators or "NamedTuple" in base_names:
        own = (ast.unparse(part.target) for part in syntax.body if isinstance(part, ast.AnnAssign))
        fields = tuple(dict.fromkeys([*(fields or ()), *own]))
    if is_open:
        return Object(syntax.name, attributes, is_class=True, is_open=True)
    return Object(syntax.name, attributes, parent, is_class=True, fields=fields)


def _holder(owner: Object, name: str) -> Object | None:
    for each in owner.chain():
        if name in each.attributes:
            return each
        if each.is_open:
            raise Unfollowable(f"{owner.name}.{name}")
    return None


def attribute(machine: Machine, owner: Object, name: str, call: Call) -> Value:
    holder = _holder(owner, name)
    if holder is None:
        raise Unfollowable(f"{owner.name}.{name}")
    if owner.name == _WIDGET:
        machine.assume("each widget still has the value that the code gives it")
    found = holder.attributes[name]
    if not isinstance(found, Function) or not holder.is_class or found.decorator == "staticmethod":
        return found
    if found.decorator == "classmethod":
        return replace(found, bound=(owner if owner.is_class else owner.parent,))
    method = found if owner.is_class else replace(found, bound=(owner,))
    return call(method, [], {}) if found.decorator == "property" else method


def inherited(method: Function | None) -> Object:
    """What `super()` gives in a method: the methods above its class, bound to its `self`."""
    owner = method.bound[0] if method and method.bound else None
    classes = list(owner.chain()) if isinstance(owner, Object) else []
    for index, kind in enumerate(classes):
        own = kind.attributes.get(method.name) if method else None
        if method and isinstance(own, Function) and own.syntax is method.syntax:
            above = {name: held for each in classes[:index:-1] for name, held in each.attributes.items()}
            plain = {name: held for name, held in above.items() if isinstance(held, Function) and not held.decorator}
            return Object("super()", {name: replace(held, bound=(owner,)) for name, held in plain.items()})
    raise Unfollowable("super()")


def set_attribute(machine: Machine, owner: Object, name: str, value: Value) -> None:
    above = (each.attributes[name] for each in owner.chain() if each is not owner and name in each.attributes)
    if any(isinstance(each, Function) for each in above):
        machine.forget(owner, f"the setter of {name}")
    else:
        owner.attributes[name] = value


def instantiate(machine: Machine, kind: Object, arguments: list[Value], options: dict[str, Value], call: Call) -> Value:
    if not kind.is_class or any(each.is_open for each in kind.chain()):
        raise Unfollowable(f"{kind.name}()")
    instance, starter = Object(kind.name, parent=kind), "__init__"
    if kind.fields is not None and not _holder(kind, starter):
        instance.attributes = dict(zip(kind.fields, arguments, strict=False)) | options
        starter, arguments, options = "__post_init__", [], {}
    if _holder(kind, starter):
        call(attribute(machine, instance, starter, call), arguments, options)
    return instance


def from_library(path: str, arguments: list[Value], options: dict[str, Value]) -> Object | None:
    """None where the library's call makes no object that we know."""
    match path, arguments:
        case "types.SimpleNamespace" | "argparse.Namespace", []:
            return Object("a namespace", dict(options))
        case "collections.namedtuple", [str() as name, fields] if not options:
            names = fields.replace(",", " ").split() if isinstance(fields, str) else raw(fields)
            return Object(name, is_class=True, fields=tuple(names))
        case _ if path.startswith("ipywidgets.") and (given := _initial_value(arguments, options)) is not None:
            return Object(_WIDGET, {"value": given})
    return None


def _initial_value(arguments: list[Value], options: dict[str, Value]) -> Value:
    given = options.get("value", arguments[0] if arguments else None)
    return None if isinstance(given, Function | Named | list) else given
