"""Expression trees as an engineer would write them."""

from __future__ import annotations

import re

from engverify.model.expressions import Binary, Call, Expr, Group, Negative, Number, Symbol, Unit, WithUnit
from engverify.notation.numerals import figures, show

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def tidy(text: str) -> str:
    return re.sub(r"\^(-?\d+)(?![.\d])", lambda match: match[1].translate(_RAISED), text)


def unit_text(factors: tuple[tuple[str, float], ...]) -> str:
    def side(sign: int) -> str:
        return "·".join(name + (f"^{abs(n):g}" if abs(n) != 1 else "") for name, n in factors if n * sign > 0)

    return f"{side(1) or 1}/{side(-1)}" if side(-1) else side(1)


def quantity(magnitude: float, unit: Unit | None, significant: int = 4) -> str:
    digits = show(magnitude, significant)
    if unit is None or not unit.text:
        return digits
    return digits + ("" if unit.text in ("%", "°", "‰") or unit.text[0] == "/" else " ") + tidy(unit.text)


def render(node: Expr) -> str:
    match node:
        case Number():
            return quantity(node.value, node.unit, min(figures(node.value, node.step), 12) if node.step else 6)
        case Symbol():
            return node.name
        case Group():
            return f"({render(node.inner)})"
        case WithUnit():
            return f"{render(node.inner)} {tidy(node.unit.text)}"
        case Negative():
            return f"-{_operand(node.inner)}"
        case Call(_, "sqrt", (argument,)):
            return f"√{render(argument)}" if isinstance(argument, Group) else f"√({render(argument)})"
        case Call():
            return f"{node.function}({', '.join(map(render, node.arguments))})"
    return _binary(node)


def _binary(node: Binary) -> str:
    left, right = render(node.left), _operand(node.right)
    match node.operator:
        case "^":
            plain = not (isinstance(node.left, Number) and (node.left.unit or node.left.value < 0))
            return tidy(f"{left}^{right}" if plain else f"({left})^{right}")
        case "/" if isinstance(node.right, Binary) and node.right.operator == " ":
            return f"{left} / ({right})"
        case " " if isinstance(node.left, Symbol) and right[:1].isalpha():
            return f"{left}·{right}"
    return f"{left} {'×' if node.operator in '* ' else node.operator} {right}"


def _operand(node: Expr) -> str:
    text = render(node)
    return f"({text})" if text.startswith("-") else text
