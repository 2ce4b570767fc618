"""An assignment's expression with the values put in, as an engineer shows working."""

from __future__ import annotations

from engverify.derive.audit.showing import number_text
from engverify.derive.program.trace import Node, Op

_SIGNS = {"+": " + ", "-": " - ", "*": " × ", "/": " / ", "**": "^"}
_BINDING_POWER = {"+": 1, "-": 1, "*": 2, "/": 2, "**": 3}
_FUNCTIONS = {"log": "ln"} | {name: name for name in "sqrt exp log10 sin cos tan asin acos atan min max abs".split()}
_FIGURES = 6
_DEEPEST = 12


class _NotArithmetic(Exception):
    pass


def substituted(binding: Node) -> str:
    """Empty where it is more than arithmetic on scalars."""
    try:
        return _of(binding.arguments[0], 0)
    except _NotArithmetic:
        return ""


def _of(node: Node, depth: int) -> str:
    if depth > _DEEPEST:
        raise _NotArithmetic
    if node.op is Op.CALL and node.name == "to":
        return _of(node.arguments[0], depth + 1)
    if node.op is Op.CALL and node.name in _FUNCTIONS:
        return f"{_FUNCTIONS[node.name]}({', '.join(_of(each, depth + 1) for each in node.arguments)})"
    if node.op is Op.OPERATOR and node.name in _SIGNS and len(node.arguments) == 2:
        power, (left, right) = _BINDING_POWER[node.name], node.arguments
        is_power = node.name == "**"
        first = _operand(left, power + is_power, depth, whole=is_power)
        return first + _SIGNS[node.name] + _operand(right, power + 1, depth, whole=node.name in ("/", "**"))
    text = "π" if node.op is Op.CONSTANT and node.name == "pi" else number_text(node.value, figures=_FIGURES)
    if not text or (depth == 0 and node.op is not Op.NAME):
        raise _NotArithmetic
    return text


def _operand(node: Node, needed: int, depth: int, *, whole: bool) -> str:
    """`whole` keeps a number with its unit, as under a power."""
    text = _of(node, depth + 1)
    is_operation = node.op is Op.OPERATOR and node.name in _BINDING_POWER
    is_loose = text.startswith("-") or (whole and " " in text and not text.endswith(")"))
    return f"({text})" if (_BINDING_POWER[node.name] < needed if is_operation else is_loose) else text
