"""The parts of math, numpy, pint and forallpeople that can be followed. Only listed names are ever looked up."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable
from functools import cache, reduce
from importlib import import_module

from engverify.derive.program import formatting, quantities
from engverify.derive.program.limits import Unfollowable, require_size
from engverify.derive.program.machine import Machine
from engverify.derive.program.quantities import REGISTRY
from engverify.derive.program.rounding import with_magnitude
from engverify.derive.program.trace import Channel, Node, Op, Raw
from engverify.derive.program.values import Named, Value, element_count, is_array, magnitude_of, nodes_in, raw
from engverify.notation import data

_CONSTANTS = {"pi": math.pi, "e": math.e, "tau": math.tau, "inf": math.inf, "nan": math.nan}
_ARRAY_MAKERS = ("linspace", "logspace", "arange", "zeros", "ones", "full")
_REGISTRY_MAKERS = ("UnitRegistry", "get_application_registry")
_REGISTRY_METHODS = ("Quantity", "Unit", "define", "parse_expression", "parse_units", "setup_matplotlib", "formatter")
_MARKUP = ("Markdown", "Latex", "Math", "HTML")
_SILENT_MODULES = ("matplotlib", "warnings", "handcalcs", "pint", "forallpeople", "numpy", "math")
_OPTIONS = frozenset(["dtype", "axis", "deg", "decimals", "num", "endpoint", "rel_tol", "abs_tol", "ddof"])
_NUMBER_TYPES = ("float", "float32", "float64", "double", "int", "int64", "complex", "complex128", "bool")
_OF_POLYNOMIALS = ("polyfit", "polyval", "roots")
_HIGHEST_DEGREE = 20
_LARGEST_MACHINE_INTEGER = 2**63


@cache
def listed(group: str) -> frozenset[str]:
    return frozenset(data.table("python")["functions"].get(group, "").split())


def usual_name(name: str) -> str:
    return str(data.table("python")["same_as"].get(name, name))


def bring_in(machine: Machine, statement: ast.Import | ast.ImportFrom) -> None:
    variables = machine.scope.variables
    for alias in statement.names:
        if isinstance(statement, ast.Import):
            path = alias.name if alias.asname else alias.name.partition(".")[0]
            variables[alias.asname or path] = Named(path)
        elif alias.name == "*":
            _bring_in_all(machine, statement.module or "")
        else:
            known = member(machine, statement.module or "", alias.name)
            variables[alias.asname or alias.name] = known or Named(f"{statement.module}.{alias.name}")


def _bring_in_all(machine: Machine, module: str) -> None:
    """It replaces names that were set before it: `e = 40` is lost to `from math import *`."""
    if module.rpartition(".")[2] in listed("unit_modules") and module not in machine.starred:
        machine.starred.append("forallpeople")
        machine.assume(f"names such as `kN` from {module} are forallpeople's units")
    machine.starred = [module, *(other for other in machine.starred if other != module)]
    if listed(data.table("python")["aliases"].get(module, module)):
        for name in _CONSTANTS.keys() & machine.scope.variables.keys():
            machine.scope.variables[name] = member(machine, module, name)


def may_change_arguments(function: Value) -> bool:
    if not isinstance(function, Named):
        return not any(node.is_drawing for node in nodes_in(function))
    library, _, name = function.path.partition(".")
    if library == "numpy":
        return name.rpartition(".")[2] in listed("numpy_in_place")
    return function.owner is None and library not in (*listed("drawing"), *listed("only_read"))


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
    if module.endswith("pylab") and name in listed("pylab_drawing"):
        return Named(f"matplotlib.{name}")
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
        require_plain_call(machine, name, arguments, options)
        return machine.compute(Op.CALL, name, _array_maker(name), *arguments, **_without_type(options))
    if library == "pint":
        machine.has_own_base_units |= "system" in options
        return _pint(machine, name, arguments)
    if path == "forallpeople.environment":
        if raw(options.get("top_level", arguments[1] if len(arguments) > 1 else None)):
            _bring_in_all(machine, "forallpeople")
        return None
    if library == "IPython" and name.rpartition(".")[2] in _MARKUP and arguments:
        return arguments[0]
    if library == "IPython" and name.endswith("display"):
        return display(machine, *arguments)
    if library not in _SILENT_MODULES:
        machine.show_unknown()
    result = machine.opaque(f"{path.rpartition('.')[2]}()", *arguments, *options.values())
    result.is_drawing = library in listed("drawing")
    return result


def display(machine: Machine, *values: Value) -> None:
    for value in values:
        machine.show(Channel.DISPLAYED, formatting.as_words(formatting.written(machine, value)))


def _numeric(machine: Machine, library: str, name: str, arguments: list[Value], options: dict[str, Value]) -> Node:
    usual = usual_name(name)
    if usual not in ("abs", "min", "max", "sum", "array") and any(node.auto_scaled for node in nodes_in(arguments)):
        return machine.opaque(f"{name}() of a forallpeople value, which follows its display prefix", *arguments)
    require_plain_call(machine, name, arguments, options)
    function = reduce(getattr, name.replace("trapz", "trapezoid").split("."), import_module(library))

    def apply(*operands: Raw, **named: Raw) -> Raw:
        assert callable(function)
        return function(*(_inexact(each, every=name == "prod" and library == "math") for each in operands), **named)

    return machine.compute(Op.CALL, usual, apply, *arguments, **_without_type(options))


def _inexact(operand: Raw, *, every: bool) -> Raw:
    """Python's integers have no upper bound, and numpy would raise them to powers exactly."""
    if isinstance(operand, list | tuple):
        return [_inexact(each, every=every) for each in operand]
    magnitude = magnitude_of(operand)
    is_unbounded = isinstance(magnitude, int) and (every or abs(magnitude) >= _LARGEST_MACHINE_INTEGER)
    return with_magnitude(operand, float(magnitude)) if is_unbounded else operand


def require_plain_call(machine: Machine, name: str, arguments: list[Value], options: dict[str, Value]) -> None:
    """Later parameters name an array to overwrite, a shape, a type or a count of repeats."""
    counts = data.table("python")["most_arguments"]
    most = next((int(count) for count, names in counts.items() if name in names.split()), 1)
    if options.keys() - _OPTIONS or len(arguments) > most or any(isinstance(each, str) for each in arguments):
        for target in filter(is_array, [options.get("out"), *arguments[most:]]):
            machine.forget(target, f"an option of {name}()")
        raise Unfollowable(f"an option of {name}()")
    if name in _OF_POLYNOMIALS:
        degree = raw(options.get("deg", arguments[-1])) if name == "polyfit" else element_count(arguments[0])
        if degree > _HIGHEST_DEGREE:
            raise Unfollowable(f"a polynomial of a degree over {_HIGHEST_DEGREE}")
    digits = options.get("decimals", arguments[1] if name in ("round", "around") and arguments[1:] else None)
    if digits is not None:
        require_size(abs(raw(digits)))


def _without_type(options: dict[str, Value]) -> dict[str, Value]:
    kind = options.get("dtype")
    name = kind.path.rpartition(".")[2] if isinstance(kind, Named) else kind
    if kind is not None and name not in _NUMBER_TYPES:
        raise Unfollowable("an array of things other than numbers")
    return options | {"dtype": name} if kind else options


def _array_maker(name: str) -> Callable[..., Raw]:
    def make(*arguments: Raw, **options: Raw) -> Raw:
        if name == "arange":
            start, stop, step = (0, *arguments, 1) if len(arguments) == 1 else (*arguments, 1)[:3]
            require_size(abs((stop - start) / step))
        else:
            shape = (*arguments, options.get("num", 50))[2] if name.endswith("space") else arguments[0]
            if name.endswith("space"):
                shape = (shape, *(import_module("numpy").size(magnitude_of(end)) for end in arguments[:2]))
            sides = shape if hasattr(shape, "__len__") else [shape]
            require_size(math.prod(max(1.0, float(side)) for side in sides))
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
