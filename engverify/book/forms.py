"""The ways in which one formula may be written out, each with sets of values that satisfy it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from engverify.book import kinds
from engverify.book.expressions import NOWHERE, PI, evaluate, number, parse
from engverify.book.records import Expansion, Formula
from engverify.model.expressions import Expr, Symbol, rewrite, symbols

_MOST_EXPANSIONS = 2
_POINTS = 3
_SPREAD = 0.2
_GOLDEN = (math.sqrt(5) - 1) / 2
_ANY_VALUE = 0.7


@dataclass(frozen=True, eq=False)
class Form:
    formula: Formula
    head: str
    tree: Expr
    kinds: Mapping[str, str]
    """Of the head and of each symbol in the tree."""
    example: Mapping[str, float]
    replaced: Mapping[str, Expr] = field(default_factory=dict)
    """Symbols that the tree no longer has, with what stands for each."""
    slip: str = ""
    needs: str = ""
    """Words of which the text must have one, because a usual value is worked in."""

    @cached_property
    def points(self) -> list[dict[str, float]]:
        """Near the worked example, so that every root and logarithm has a value."""
        found = []
        for point in range(_POINTS):
            shifts = (((point + 1) * (place + 2) ** 2 * _GOLDEN) % 1 for place in range(len(self.kinds)))
            values = {name: self.example[name] * (1 + _SPREAD * next(shifts)) for name in self.kinds}
            found.append(values | {self.head: value_at(self.tree, values)})
        return found


def value_at(tree: Expr, values: Mapping[str, float]) -> float:
    return evaluate(tree, lambda symbol: values.get(symbol.name, math.nan))


def names_in(tree: Expr) -> list[str]:
    return list(dict.fromkeys(symbol.name for symbol in symbols(tree) if symbol.name != PI.name))


def head_of(formula: Formula) -> str:
    return formula.formula.partition("=")[0].strip()


@cache
def plain_form(formula: Formula) -> Form:
    return _form(formula, formula.formula.partition("=")[2])


def _form(formula: Formula, expression: str, slip: str = "") -> Form:
    head, tree = head_of(formula), parse(expression)
    used = {name: formula.symbols[name] for name in (head, *names_in(tree))}
    return Form(formula, head, tree, used, formula.example, slip=slip)


@cache
def forms_of(formula: Formula) -> tuple[Form, ...]:
    """The plainest first, and those of its known slips last."""
    starts = [plain_form(formula), *(_form(formula, wrong, why) for wrong, why in formula.slips.items())]
    starts += _with_mistaken_kinds(starts[0])
    return tuple(form for start in starts for form in _variants(start))


def _with_mistaken_kinds(form: Form) -> Iterator[Form]:
    for name, kind in form.kinds.items():
        for other in kinds()[kind].mistaken if name != form.head else ():
            yield replace(form, kinds={**form.kinds, name: other}, slip=f"it takes the {other} for the {kind}")


def _variants(start: Form) -> list[Form]:
    found = [start]
    for name in start.formula.optional.split():
        found += [_with(form, name, number(1), {}, {}) for form in found if name in form.kinds]
    for name, kind in start.kinds.items():
        if usual := kinds()[kind].usual:
            found += [replace(_with(form, name, number(usual.value), {}, {}), needs=usual.needs) for form in found]
    newest = found
    for _ in range(_MOST_EXPANSIONS):
        newest = list({each.tree: each for form in newest for each in _expansions(form)}.values())
        found = [*found, *newest]
    return found


def _expansions(form: Form) -> Iterator[Form]:
    for name, kind in form.kinds.items():
        came_from = form.formula.symbols[name.partition(".")[0]]
        for expansion in kinds()[kind].expansions if name != form.head else ():
            if came_from not in expansion.symbols.values():  # A diameter's radius is not made a diameter again.
                yield _expanded(form, name, expansion)


def _expanded(form: Form, name: str, expansion: Expansion) -> Form:
    renamed = {part: f"{name}.{part}" for part in expansion.symbols}
    tree = _substituted(parse(expansion.formula), {part: Symbol(NOWHERE, new) for part, new in renamed.items()})
    values = _values_giving(tree, list(renamed.values()), form.example[name])
    return _with(form, name, tree, {renamed[part]: kind for part, kind in expansion.symbols.items()}, values)


def _values_giving(product: Expr, names: list[str], target: float) -> dict[str, float]:
    values = dict.fromkeys(names, _ANY_VALUE)
    before = value_at(product, values)
    power = math.log2(value_at(product, values | {names[0]: 2 * _ANY_VALUE}) / before)
    return values | {names[0]: _ANY_VALUE * (target / before) ** (1 / power)}


def _with(form: Form, name: str, tree: Expr, new_kinds: dict[str, str], values: dict[str, float]) -> Form:
    return replace(
        form,
        tree=_substituted(form.tree, {name: tree}),
        kinds={each: kind for each, kind in form.kinds.items() if each != name} | new_kinds,
        example={**form.example, **values},
        replaced={name: tree, **form.replaced},
    )


def _substituted(tree: Expr, parts: Mapping[str, Expr]) -> Expr:
    return rewrite(tree, lambda node: parts.get(node.name) if isinstance(node, Symbol) else None)
