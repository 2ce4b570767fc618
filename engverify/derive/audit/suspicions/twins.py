"""The same formula written twice, with one difference."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from engverify.derive.audit.records import Certainty, Observation
from engverify.derive.audit.study import Study
from engverify.model.pins import Pin

_FEWEST_TOKENS = 7
_FEWEST_RENAMED = 2


@dataclass(frozen=True, slots=True)
class _Formula:
    target: str
    tokens: tuple[tuple[str, str], ...]
    """Each name, number and operator with its kind, and "^" as the kind of an exponent."""
    text: str
    at: Pin


def observations(study: Study) -> Iterator[Observation]:
    by_shape: dict[tuple[str, ...], list[_Formula]] = defaultdict(list)
    for formula in _formulas(study):
        by_shape[tuple(kind for kind, _ in formula.tokens)].append(formula)
    for formulas in by_shape.values():
        for first, second in pairwise(formulas):
            if difference := _difference(first, second):
                message = f"`{second.text}` repeats `{first.text}`, except that {difference}."
                needed = "Check that the difference is meant."
                yield Observation(Certainty.SUSPECTED, second.at, message, (first.at,), needed=needed)


def _formulas(study: Study) -> Iterator[_Formula]:
    for code in study.cells:
        # Inside a branch, a formula is meant to differ from its neighbour.
        for statement in code.body:
            match statement:
                case ast.Assign(targets=[ast.Name(id=target)], value=ast.BinOp() as value):
                    tokens = tuple(_tokens(value))
                    if len(tokens) >= _FEWEST_TOKENS and sum(kind == "name" for kind, _ in tokens) > 1:
                        yield _Formula(target, tokens, ast.unparse(statement), code.pin(statement.lineno))


def _tokens(root: ast.expr) -> Iterator[tuple[str, str]]:
    exponents = {part.right for part in ast.walk(root) if isinstance(part, ast.BinOp) and isinstance(part.op, ast.Pow)}
    for part in ast.walk(root):
        match part:
            case ast.Name(id=name):
                yield "name", name
            case ast.Constant(value=value):
                yield "^" if part in exponents else "number", repr(value)
            case ast.BinOp(op=sign):
                yield "operator", type(sign).__name__
            case ast.Attribute(attr=name):
                yield "function", name


def _difference(first: _Formula, second: _Formula) -> str:
    pairs = [(kind, old, new) for (kind, old), (_, new) in zip(first.tokens, second.tokens, strict=True)]
    renamed = {(old, new) for kind, old, new in pairs if kind == "name" and old != new}
    others = [(kind, old, new) for kind, old, new in pairs if kind != "name" and old != new]
    change = _change_of_suffix(first.target, second.target)
    is_copy = first.target == second.target or bool(
        change and any(_change_of_suffix(*pair) == change for pair in renamed)
    )
    if not is_copy:
        return ""
    if len(others) == 1 and others[0][0] in ("^", "number") and (others[0][0] == "^" or _is_structural(*others[0][1:])):
        return f"{others[0][1]} has become {others[0][2]}"
    kept = {old for kind, old, new in pairs if kind == "name" and old == new}
    stale = sorted(kept & {old for old, _ in renamed}) if change else []
    return (
        f"one `{stale[0]}` was not renamed with the rest"
        if stale and not others and len(renamed) >= _FEWEST_RENAMED
        else ""
    )


def _is_structural(old: str, new: str) -> bool:
    """Whole coefficients belong to the formula; decimals are usually data."""
    return old.isdigit() and new.isdigit() and max(int(old), int(new)) <= 64


def _change_of_suffix(old: str, new: str) -> tuple[str, str] | None:
    """`M_x` to `M_y` is ("x", "y")."""
    shared = next(
        (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )
    return (old[shared:].lstrip("_"), new[shared:].lstrip("_")) if shared and old != new else None
