"""The parts of math, numpy, pint and forallpeople that can be followed. Only listed names are ever looked up."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, reduce
from importlib import import_module

from engverify.derive.program import formatting, quantities
from engverify.derive.program.machine import Machine
from engverify.derive.program.quantities import REGISTRY
from engverify.derive.program.trace import Channel, Node, Op, Raw
from engverify.derive.program.values import Named, Unfollowable, Value, nodes_in, raw, require_size
from engverify.notation import data

_CONSTANTS = {"pi": math.pi, "e": math.e, "tau": math.tau, "inf": math.inf, "nan": math.nan}
_ARRAY_MAKERS = ("linspace", "logspace", "arange", "zeros", "ones", "full")
_REGISTRY_MAKERS = ("UnitRegistry", "get_application_registry")
_REGISTRY_METHODS = ("Quantity", "Unit", "define", "parse_expression", "parse_units", "setup_matplotlib", "formatter")
_MARKUP = ("Markdown", "Latex", "Math", "HTML")
_SILENT_MODULES = ("matplotlib", "warnings", "handcalcs", "pint", "forallpeople", "numpy", "math")


@cache
def listed(group: str) -> frozenset[str]:
    return frozenset(data.table("python")["functions"].get(group, "").split())


def usual_name(name: str) -> str:
    return str(data.table("python")["same_as"].get(name, name))


def member(machine: Machine, module: str, name: str) -> Value | None:
    """None where we know of no such name in the module."""
    if module == "scipy.constants":
        value = data.table("python")[module].get(name)
        return machine.node(Op.CONSTANT, name, value) if value else None
    if name in ("ureg", "Q_") or (module == "pint" and name == "Quantity"):
        return Named(REGISTRY if name == "ureg" else f"{REGISTRY}.Quantity")
    if module == REGISTRY:
        return Named(f"{module}.{name}") if name in _REGISTRY_METHODS else quantities.unit(machine, name)
    if module == "forallpeople":
        return quantities.auto_scaled_unit(machine, name)
    library = data.table("python")["aliases"].get(module, module)
    if listed(library) and name in _CONSTANTS:
        return machine.node(Op.CONSTANT, name, _CONSTANTS[name])
    is_known = name in listed(library) or (library == "numpy" and name in _ARRAY_MAKERS)
    is_known |= (module == "pint" and name in _REGISTRY_MAKERS) or (module.startswith("IPython") and name in _MARKUP)
    return Named(f"{library}.{name}") if is_known else None


def call(machine: Machine, path: str, arguments: list[Value], options: dict[str, Value]) -> Value:
    library, _, name = path.partition(".")
    if name in listed(library):
        return _numeric(machine, library, name, arguments, options)
    if library == "numpy" and name in _ARRAY_MAKERS:
        return machine.compute(Op.CALL, name, _array_maker(name), *arguments, **_without_type(options))
    if library == "pint":
        return _pint(machine, name, arguments)
    if path == "forallpeople.environment":
        machine.starred[:0] = ["forallpeople"] * bool(raw(options.get("top_level")))
        return None
    if library == "IPython" and name.rpartition(".")[2] in _MARKUP and arguments:
        return arguments[0]
    if library == "IPython" and name.endswith("display"):
        return display(machine, *arguments)
    if library not in _SILENT_MODULES:
        machine.show_unknown()
    return machine.opaque(f"{path.rpartition('.')[2]}()", *arguments, *options.values())


def display(machine: Machine, *values: Value) -> None:
    for value in values:
        machine.show(Channel.DISPLAYED, formatting.as_words(formatting.written(machine, value)))


def _numeric(machine: Machine, library: str, name: str, arguments: list[Value], options: dict[str, Value]) -> Node:
    usual = usual_name(name)
    if usual not in ("abs", "min", "max", "sum", "array") and any(node.auto_scaled for node in nodes_in(arguments)):
        return machine.opaque(f"{name}() of a forallpeople value, which follows its display prefix", *arguments)
    function = reduce(getattr, name.replace("trapz", "trapezoid").split("."), import_module(library))
    assert callable(function)
    return machine.compute(Op.CALL, usual, function, *arguments, **_without_type(options))


def _without_type(options: dict[str, Value]) -> dict[str, Value]:
    if options.keys() - {"dtype", "axis", "deg", "decimals", "num", "endpoint", "rel_tol", "abs_tol", "ddof"}:
        raise Unfollowable("an option of a numpy function")
    return {key: value for key, value in options.items() if key != "dtype"} | (
        {"dtype": options["dtype"].path.rpartition(".")[2]} if isinstance(options.get("dtype"), Named) else {}
    )


def _array_maker(name: str) -> Callable[..., Raw]:
    def make(*arguments: Raw, **options: Raw) -> Raw:
        if name == "arange":
            start, stop, step = (0, *arguments, 1) if len(arguments) == 1 else (*arguments, 1)[:3]
            require_size((stop - start) / step)
        else:
            shape = (*arguments, options.get("num", 50))[2] if name.endswith("space") else arguments[0]
            require_size(math.prod(shape) if isinstance(shape, tuple | list) else shape)
        return getattr(import_module("numpy"), name)(*arguments, **options)

    return make


def _pint(machine: Machine, name: str, arguments: list[Value]) -> Value:
    match name.rpartition(".")[2], arguments:
        case maker, _ if maker in _REGISTRY_MAKERS:
            return Named(REGISTRY)
        case "Quantity", _:
            return quantities.quantity(machine, *arguments)
        case "Unit" | "parse_units", [str() as text]:
            return quantities.unit(machine, text)
        case "registry" | "parse_expression", [text]:
            return quantities.parsed(machine, text)
        case "define", [line]:
            quantities.define(machine, line)
    return machine.opaque(f"{name}()", *arguments)
