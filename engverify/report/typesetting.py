"""Working set as mathematics in plain HTML. It needs no MathJax, and reads right even with its styles removed."""

from __future__ import annotations

import re

from engverify.model.expressions import Binary, Call, Expr, Group, Negative, Number, Symbol, WithUnit, ungrouped
from engverify.notation.rendering import render, tidy
from engverify.report.escaping import html
from engverify.report.working import Working

_STACK = "display:inline-block;vertical-align:middle;text-align:center;margin:0 2px;line-height:1.3"
_EXPONENT = re.compile(r"(?<=\d)e([-+]?\d+)")
_SIGNS = {"+": " + ", "-": " − ", "*": " × "}


def typeset(working: Working) -> str:
    links = [*map(_of, (*working.formula, working.substitution)), f"<strong>{_of(working.result)}</strong>"]
    return f'<span style="font-family:Cambria,Georgia,serif;font-size:1.1em">{" = ".join(links)}</span>'


def _of(node: Expr) -> str:
    match node:
        case Number():
            text = html(render(node)).replace("-", "−", node.value < 0)
            return _EXPONENT.sub(_times_ten, text).replace(" ", "&nbsp;")
        case Symbol():
            letter, _, subscript = node.name.partition("_")
            return f"<i>{html(letter)}</i>" + f"<sub>{html(subscript)}</sub>" * bool(subscript)
        case Group():
            return _of(node.inner) if _is_fraction(node.inner) else f"({_of(node.inner)})"
        case WithUnit():
            return f"{_of(node.inner)}&nbsp;{html(tidy(node.unit.text))}"
        case Negative():
            return f"−{_of(node.inner)}"
        case Call():
            name = "√" if node.function == "sqrt" else html(node.function)
            return f"{name}({', '.join(_of(ungrouped(argument)) for argument in node.arguments)})"
    return _binary(node)


def _times_ten(exponent: re.Match[str]) -> str:
    return f"×10<sup>{str(int(exponent[1])).replace('-', '−')}</sup>"


def _is_fraction(node: Expr) -> bool:
    return isinstance(node, Binary) and node.operator == "/"


def _binary(node: Binary) -> str:
    if node.operator == "/":
        above, below = (_of(ungrouped(side)) for side in (node.left, node.right))
        top = f'<span style="display:block;padding:0 3px">{_unseen("(")}{above}{_unseen(") / (")}</span>'
        bottom = f'<span style="display:block;padding:0 3px;border-top:1px solid">{below}{_unseen(")")}</span>'
        return f'{_unseen("(")}<span style="{_STACK}">{top}{bottom}</span>{_unseen(")")}'
    if node.operator == "^":
        base = ungrouped(node.left)
        is_plain = isinstance(base, Symbol) or (
            isinstance(base, Number) and not base.unit and "×" not in _of(base) and base.value >= 0
        )
        return f"{_of(base) if is_plain else f'({_of(base)})'}<sup>{_of(ungrouped(node.right))}</sup>"
    between = _SIGNS.get(node.operator) or (" × " if isinstance(node.right, Number) else "&thinsp;")
    return _of(node.left) + between + _of(node.right)


def _unseen(text: str) -> str:
    """Shown only where styles are stripped, as on GitHub, and read out by a screen reader."""
    return f'<span style="font-size:0">{text}</span>'
