"""Equations among symbols that have no value: a premise, an identity, or a rearrangement of a premise."""

from __future__ import annotations

from itertools import pairwise

from engverify.derive.arithmetic import symbolic
from engverify.derive.arithmetic.values import Undefined
from engverify.derive.work.records import Gap, Identity, Place
from engverify.derive.work.working.substitution import is_constant, with_products_split
from engverify.model.expressions import Call, Expr, Number, Symbol, WithUnit, numbers, rewrite, symbols, walk
from engverify.notation.names import letters, symbol_key
from engverify.notation.symbol_reading import as_symbols


class Algebra:
    def __init__(self) -> None:
        self.premises: list[tuple[Place, Expr, Expr]] = []
        self.relied_on: set[Place] = set()

    def judge(self, place: Place, links: list[Expr], whole_names: set[str]) -> Identity | Gap | None:
        """None for a premise, which later equations may rest on."""
        sides = [_in_letters(link, whole_names) for link in links]
        try:
            if rearranged := self._from_premise(place, sides):
                return rearranged
            if isinstance(sides[0], Symbol) and _names(sides[0]).isdisjoint(_names(sides[1])):
                self.premises.append((place, sides[0], sides[1]))
                return _identity(place, sides[1:]) if len(sides) > 2 else None
            if _is_identity(sides):
                return _identity(place, sides)
        except Undefined as undefined:
            return Gap(place, f"cannot be decided: {undefined}", "Give every symbol a value, or leave out the units.")
        self.premises.append((place, sides[0], sides[-1]))
        return None

    def _from_premise(self, place: Place, sides: list[Expr]) -> Identity | None:
        if (derivative := self._derivative_of_premise(sides)) is not None:
            return _identity(place, [derivative, *sides[1:]])
        names = set().union(*map(_names, sides))
        premises = [p for p in self.premises if names <= _names(p[1]) | _names(p[2]) and _names(sides[0])]
        if not premises:
            return self._by_substitution(place, sides)
        source, left, right = premises[-1]
        claim = [symbolic.to_sympy(side) for side in (sides[0], sides[-1])]
        before = [symbolic.to_sympy(side) for side in (left, right)]
        for unknown in sorted(claim[0].free_symbols, key=str):
            if (value := symbolic.solved(*claim, unknown)) is not None:
                self.relied_on.add(source)
                shift = 1 if 0 in before else 0  # A side of zero has no scale to be close to.
                failure = symbolic.counterexample(
                    *(side.subs(unknown, value) + shift for side in before), _tolerance(sides)
                )
                right_form = symbolic.solved(*before, unknown) if failure else None
                corrected = f"{unknown} = {symbolic.shown(right_form)}" if right_form is not None else None
                detail = f"put into {source.statement}, {failure}" if failure else f"it satisfies {source.statement}"
                return Identity(place, not failure, detail, corrected)
        return None

    def _derivative_of_premise(self, sides: list[Expr]) -> Expr | None:
        """`y = x³; dy/dx = 3x²`."""
        names = [symbol.name for symbol in symbols(sides[0])]
        if len(names) != 4 or names[0] != "d" or names[2] != "d":
            return None
        for source, left, right in reversed(self.premises):
            if isinstance(left, Symbol) and left.name == names[1]:
                self.relied_on.add(source)
                return Call(sides[0].span, "diff", (right, Symbol(sides[0].span, names[3])))
        return None

    def _by_substitution(self, place: Place, sides: list[Expr]) -> Identity | None:
        """`σ = M/S; S = bh²/6; σ = 6M/(bh²)`."""
        definitions = {
            symbol_key(left.name): (source, right) for source, left, right in self.premises if isinstance(left, Symbol)
        }
        if not isinstance(sides[0], Symbol) or symbol_key(sides[0].name) not in definitions:
            return None
        expanded = sides
        for _ in definitions:
            expanded = [
                rewrite(
                    side,
                    lambda n: definitions.get(symbol_key(n.name), (None, None))[1] if isinstance(n, Symbol) else None,
                )
                for side in expanded
            ]
        if not _names(expanded[-1]) <= _names(expanded[0]):
            return None
        self.relied_on |= {source for source, _ in definitions.values()}
        return _identity(place, expanded)


def _in_letters(link: Expr, whole_names: set[str]) -> Expr:
    def change(node: Expr) -> Expr | None:
        if not isinstance(node, Number | WithUnit) or node.unit is None:
            return None
        is_letters = all(spelling.isalpha() and len(spelling) <= 3 for spelling, _ in node.unit.factors)
        return rewrite(as_symbols(node), change) if is_letters else None

    return with_products_split(
        rewrite(link, change), lambda name: None if symbol_key(name) in whole_names else letters(name)
    )


def _names(tree: Expr) -> set[str]:
    return {symbol_key(symbol.name) for symbol in symbols(tree) if not is_constant(symbol, tree)} - {"π"}


def _is_identity(sides: list[Expr]) -> bool:
    """Both sides speak of the same symbols; `pV = mRT` and `2x + 3 = 7` are equations."""
    first, last = _names(sides[0]), _names(sides[-1])
    if any(isinstance(node, Call) and node.function in ("diff", "integrate") for side in sides for node in walk(side)):
        return True
    if first == last and len(first) > 1:
        return True
    if not (first <= last or last <= first):
        return False
    holds = symbolic.counterexample(symbolic.to_sympy(sides[0]), symbolic.to_sympy(sides[-1])) is None
    is_linear = all(
        not isinstance(node, Call) and getattr(node, "operator", "") != "^" for side in sides for node in walk(side)
    )
    return holds or (first == last and not is_linear)


def _tolerance(sides: list[Expr]) -> float:
    """A decimal coefficient may be a rounded one."""
    rounded = [
        n.step / 2 / abs(n.value)
        for side in sides
        for n in numbers(side)
        if 0 < n.step < 1 and n.value and n.step / abs(n.value) < 0.02
    ]
    return 2 * max(rounded, default=5e-10)


def _identity(place: Place, sides: list[Expr]) -> Identity:
    for left, right in pairwise(sides):
        first, second = symbolic.to_sympy(left), symbolic.to_sympy(right)
        if failure := symbolic.counterexample(first, second, _tolerance([left, right])):
            is_calculus = any(isinstance(node, Call) and node.function in ("diff", "integrate") for node in walk(left))
            corrected = symbolic.shown(first) if is_calculus and "Integral" not in str(first) else None
            return Identity(place, False, failure, corrected, symbolic.counterexample(first, -second) is None)
    return Identity(place, True, "both sides agree at every point sampled")
