"""The notebook's own functions: their definitions, parameters and decorators."""

from __future__ import annotations

import ast
from collections.abc import Callable

from engverify.derive.program.limits import Unfollowable
from engverify.derive.program.machine import Machine
from engverify.derive.program.objects import last_name
from engverify.derive.program.values import Function, Value

_KNOWN_DECORATORS = ("property", "staticmethod", "classmethod", "handcalc", "cache", "lru_cache", "jit", "njit")
_RETURNS_LATEX_TOO = "handcalc"
_SHOWS_LATEX = "handcalc, displayed"
_UNFOLLOWED_INSIDE = (ast.Yield, ast.YieldFrom, ast.Nonlocal)


def define(machine: Machine, syntax: ast.FunctionDef | ast.Lambda, evaluate: Callable[[ast.expr], Value]) -> Value:
    spec = syntax.args
    optional = [*zip(reversed([*spec.posonlyargs, *spec.args]), reversed(spec.defaults), strict=False)]
    optional += [(name, default) for name, default in zip(spec.kwonlyargs, spec.kw_defaults, strict=True) if default]
    defaults = {parameter.arg: evaluate(default) for parameter, default in optional}
    name, decorators = (syntax.name, syntax.decorator_list) if isinstance(syntax, ast.FunctionDef) else ("lambda", [])
    is_known = len(decorators) < 2 and all(last_name(each) in _KNOWN_DECORATORS for each in decorators)
    is_followed = is_known and not any(isinstance(part, _UNFOLLOWED_INSIDE) for part in ast.walk(syntax))
    # A method does not see the names in its class's body.
    scope = next(scope for scope in machine.scope.chain() if not scope.is_class)
    decorator = _decorator(decorators[0]) if decorators else ""
    return Function(name, syntax, defaults, scope, machine.code, decorator, is_followed=is_followed)


def _decorator(syntax: ast.expr) -> str:
    keywords = syntax.keywords if isinstance(syntax, ast.Call) else []
    is_displayed = any(each.arg == "jupyter_display" and ast.unparse(each.value) == "True" for each in keywords)
    return _SHOWS_LATEX if is_displayed else last_name(syntax)


def decorated_result(machine: Machine, function: Function, result: Value) -> Value:
    if function.decorator == _SHOWS_LATEX:
        machine.show_unknown()
    if function.decorator != _RETURNS_LATEX_TOO:
        return result
    latex = machine.opaque("the LaTeX from @handcalc")
    latex.is_drawing = True
    return latex, result


def parameters(function: Function, arguments: list[Value], options: dict[str, Value]) -> dict[str, Value]:
    if not function.is_followed:
        raise Unfollowable(f"{function.name}()")
    spec, arguments = function.syntax.args, [*function.bound, *arguments]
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
