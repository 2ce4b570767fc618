"""A test of algebra as sympy source for the report notebook, written from our trees and never from the user's text.

Printing sympy's own objects would not do: by then the derivative is taken and the sides already look alike.
"""

from __future__ import annotations

import builtins
import keyword
import re
import unicodedata
from dataclasses import replace

from engverify.derive.arithmetic import symbolic
from engverify.model.expressions import (
    Binary,
    Call,
    Expr,
    Group,
    Negative,
    Number,
    Symbol,
    WithUnit,
    rewrite,
    ungrouped,
)
from engverify.notation.names import symbol_key
from engverify.notation.rendering import render

_RESERVED = frozenset((*keyword.kwlist, *dir(builtins), "Q", "np", "sp", "agree", "confirm", "random", "root", "sides"))
_FUNCTIONS = symbolic.SYMPY_NAMES | {"sum": "Add", "integrate": "Integral"}
_PRECEDENCE = {"+": 0, "-": 0, "*": 1, " ": 1, "/": 1, "^": 2}
_OPERATORS = {"^": "**", " ": "*"}


def working(compared: symbolic.Compared) -> str:
    equations = (sides for sides in (compared.sides, compared.claimed) if sides)
    return ", with ".join(" = ".join(map(_shown, sides)) for sides in equations)


def _shown(side: Expr) -> str:
    def bracketed(node: Expr) -> Expr | None:
        if not isinstance(node, Binary):
            return None
        left, right = (
            Group(each.span, rewrite(each, bracketed)) if _needs_brackets(each, node) else rewrite(each, bracketed)
            for each in (node.left, node.right)
        )
        return replace(node, left=left, right=right)

    return render(rewrite(rewrite(side, symbolic.regrouped), bracketed))


def proof(compared: symbolic.Compared, *, holds: bool) -> str:
    """It calls `agree`, which the notebook defines."""
    writer = _Writer()
    lines = [f"sides = [{', '.join(map(writer.code, compared.sides))}]"]
    if compared.claimed:
        left, right = map(writer.code, compared.claimed)
        unknown = writer.names[compared.unknown]
        lines.append(f"root = sp.solve({left} - ({right}), {unknown}, check=False, simplify=False)[-1]")
        lines.append(f"sides = [sp.S(side).subs({unknown}, root) for side in sides]")
    lines.append(f"agree(sides, expected={holds}, within={compared.tolerance:.3g})")
    names = list(writer.names.values())
    declared = [f"{', '.join(names)} = sp.symbols({' '.join(names)!r}, positive=True)"] if names else []
    return "\n".join(declared + lines)


class _Writer:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}

    def code(self, node: Expr) -> str:
        match node:
            case Number():
                scale = {"°": " * sp.pi / 180", "%": " * 0.01"}.get(node.unit.text, "") if node.unit else ""
                return f"({node.value:.15g}{scale})" if scale or node.value < 0 else f"{node.value:.15g}"
            case Symbol():
                return self._symbol(symbol_key(node.name))
            case Group() | WithUnit():
                return f"({self.code(node.inner)})"
            case Negative():
                return f"-{self._operand(node.inner)}"
            case Call():
                return self._call(node.function, list(map(self.code, node.arguments)))
        return self._binary(node)

    def _symbol(self, key: str) -> str:
        if key in ("π", "∞"):
            return "sp.pi" if key == "π" else "sp.oo"
        if key not in self.names:
            name = re.sub(r"\W", "", unicodedata.normalize("NFKC", key))
            name = name if name.isidentifier() else "x"
            while name in _RESERVED or name in self.names.values():
                name += "_"
            self.names[key] = name
        return self.names[key]

    def _operand(self, node: Expr) -> str:
        return f"({self.code(node)})" if isinstance(node, Binary | Negative) else self.code(node)

    def _binary(self, node: Binary) -> str:
        if product := symbolic.regrouped(node):
            return self.code(product)
        if symbolic.is_exponential(node):
            return f"sp.exp({self.code(ungrouped(node.right))})"
        left, right = (
            f"({self.code(side)})" if isinstance(side, Negative) or _needs_brackets(side, node) else self.code(side)
            for side in (node.left, node.right)
        )
        if node.operator == "/" and isinstance(node.left, Number) and isinstance(node.right, Number):
            left = f"sp.S({left})"  # So that the quotient stays exact.
        return f"{left} {_OPERATORS.get(node.operator, node.operator)} {right}"

    def _call(self, function: str, arguments: list[str]) -> str:
        match function, arguments:
            case "integrate", [integrand, variable, low, high]:
                arguments = [integrand, f"({variable}, {low}, {high})"]
            case "log10" | "log2", [value]:
                function, arguments = "log", [value, function[3:]]
            case "parallel", [first, second]:
                return f"(1 / (sp.S(1) / ({first}) + sp.S(1) / ({second})))"
            case "abs", _:
                return f"sp.Abs({arguments[0]}, evaluate=False)"
        return f"sp.{_FUNCTIONS.get(function, function)}({', '.join(arguments)})"


def _needs_brackets(side: Expr, parent: Binary) -> bool:
    """A definition that was put in for its symbol has none of its own."""
    if not isinstance(side, Binary):
        return False
    inner, outer = _PRECEDENCE[side.operator], _PRECEDENCE[parent.operator]
    return inner < outer or (inner == outer and parent.operator in ("^" if side is parent.left else "-/^"))
