"""An equation rearranged for a symbol that occurs in it once, keeping the tree that shows the working."""

from __future__ import annotations

from engverify.model.expressions import Binary, Call, Expr, Group, Negative, Number, Symbol, symbols

_INVERSES = {"ln": "exp", "exp": "ln", "sin": "asin", "cos": "acos", "tan": "atan"}
_NOWHERE = (0, 0)


def isolated(left: Expr, right: Expr, name: str) -> Expr | None:
    def count(side: Expr) -> int:
        return sum(symbol.name == name for symbol in symbols(side))

    if count(left) + count(right) != 1:
        return None
    side, other = (left, right) if count(left) else (right, left)
    while not isinstance(side, Symbol):
        other = Group(_NOWHERE, other)
        match side:
            case Group():
                side = side.inner
            case Negative():
                side, other = side.inner, Negative(_NOWHERE, other)
            case Call(_, "sqrt", (inner,)):
                side, other = inner, _binary("^", other, Number(_NOWHERE, 2))
            case Call(_, "log10" | "log", (inner,)):
                side, other = inner, _binary("^", Number(_NOWHERE, 10), other)
            case Call(_, function, (inner,)) if function in _INVERSES:
                side, other = inner, Call(_NOWHERE, _INVERSES[function], (other,))
            case Binary(_, operator, first, second) if count(first):
                side, other = first, _undo_right(operator, other, Group(_NOWHERE, second))
            case Binary(_, operator, first, second):
                side, other = second, _undo_left(operator, other, Group(_NOWHERE, first))
            case _:
                return None
    return other


def _binary(operator: str, left: Expr, right: Expr) -> Expr:
    return Binary(_NOWHERE, operator, left, right)


def _undo_right(operator: str, total: Expr, known: Expr) -> Expr:
    if operator == "^":
        return _binary("^", total, Group(_NOWHERE, _binary("/", Number(_NOWHERE, 1), known)))
    return _binary({"+": "-", "-": "+", "/": "*"}.get(operator, "/"), total, known)


def _undo_left(operator: str, total: Expr, known: Expr) -> Expr:
    if operator == "^":
        return _binary("/", Call(_NOWHERE, "ln", (total,)), Call(_NOWHERE, "ln", (known,)))
    return (
        _binary(operator, known, total) if operator in "-/" else _binary("-" if operator == "+" else "/", total, known)
    )
