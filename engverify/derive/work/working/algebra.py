"""Equations among symbols that have no value: a premise, an identity, or a rearrangement of a premise."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from engverify.derive.arithmetic import symbolic
from engverify.derive.arithmetic.values import Undefined
from engverify.derive.work.records import Gap, Identity, Place
from engverify.derive.work.working.substitution import LONGEST_SYMBOL, is_constant, with_products_split
from engverify.model.expressions import Binary, Call, Expr, Number, Symbol, WithUnit, numbers, rewrite, symbols, walk
from engverify.notation.names import letters, symbol_key
from engverify.notation.rendering import render
from engverify.notation.symbol_reading import as_symbols

FINEST_EXACT_DECIMAL = 0.02
"""A coefficient written more finely than this share of itself, such as 0.785, may be a rounded one."""
MAX_EXPANDED_NODES = 2000
_FLOAT_NOISE = 1e-9


class Premise(NamedTuple):
    place: Place
    left: Expr
    right: Expr

    @property
    def defines(self) -> str | None:
        return symbol_key(self.left.name) if isinstance(self.left, Symbol) else None


class Algebra:
    def __init__(self) -> None:
        self.premises: list[Premise] = []
        self.relied_on: set[Place] = set()

    @property
    def definitions(self) -> dict[str, Premise]:
        return {premise.defines: premise for premise in self.premises if premise.defines}

    def judge(self, place: Place, links: list[Expr], whole_names: set[str]) -> Identity | Gap | None:
        """None for a premise, which later equations may rest on. `whole_names` are not products of their letters."""
        sides = [_in_letters(link, whole_names | set(self.definitions)) for link in links]
        try:
            return self._from_premises(place, sides) or self._alone(place, sides)
        except Undefined as undefined:
            return Gap(place, f"cannot be decided: {undefined}", "Give every symbol a value, or leave out the units.")

    def against_source(self, place: Place, links: list[Expr], formulas: list[Expr]) -> Identity | None:
        """`M = wL²/12`, where a source gives M in the same symbols. One of its formulas has to agree."""
        claimed = _in_letters(links[-1], set())
        alike = [
            side for side in (_in_letters(formula, set()) for formula in formulas) if _names(side) == _names(claimed)
        ]
        try:
            outcomes = [(side, _identity(place, [side, claimed])) for side in alike]
        except Undefined:
            return None
        if agreeing := next((outcome for _, outcome in outcomes if outcome.holds), None):
            return replace(agreeing, detail="it is the source's formula")
        if not outcomes:
            return None
        right_form = f"{render(links[0])} = {render(outcomes[0][0])}"
        return Identity(place, False, "the source gives another formula", right_form, compared=outcomes[0][1].compared)

    def _alone(self, place: Place, sides: list[Expr]) -> Identity | None:
        if isinstance(sides[0], Symbol) and _names(sides[0]).isdisjoint(_names(sides[1])):
            self.premises.append(Premise(place, sides[0], sides[1]))
            return _identity(place, sides[1:]) if len(sides) > 2 else None
        if _is_meant_as_identity(sides):
            return _identity(place, sides)
        self.premises.append(Premise(place, sides[0], sides[-1]))
        return None

    def _from_premises(self, place: Place, sides: list[Expr]) -> Identity | None:
        if (derivative := self._derivative_of_premise(sides[0])) is not None:
            return _identity(place, [derivative, *sides[1:]])
        for premise in reversed(self.premises) if _names(sides[0]) else ():
            if _names(*sides) <= _names(premise.left, premise.right):
                return self._rearrangement(place, sides, premise)
        return self._by_substitution(place, sides) or self._by_elimination(place, sides)

    def _by_elimination(self, place: Place, sides: list[Expr]) -> Identity | None:
        """`Q = Av; A = πD²/4; v = 4Q/(πD²)`: a premise rearranged, with the other definitions put into it."""
        wanted = _names(*sides)
        for premise in reversed(self.premises) if _names(sides[0]) else ():
            others = {name: each for name, each in self.definitions.items() if each != premise and name not in wanted}
            left, right = (_expanded(side, others) for side in (premise.left, premise.right))
            if others and wanted == _names(left, right):
                self.relied_on |= {each.place for name, each in others.items() if name in _names(*premise[1:])}
                return self._rearrangement(place, sides, Premise(premise.place, left, right))
        return None

    def _rearrangement(self, place: Place, sides: list[Expr], premise: Premise) -> Identity | None:
        """`σ = M/S, so S = M/σ`: solved for one symbol, it must satisfy the premise."""
        claimed = symbolic.to_sympy(sides[0]), symbolic.to_sympy(sides[-1])
        left, right = symbolic.to_sympy(premise.left), symbolic.to_sympy(premise.right)
        shift = 1 if 0 in (left, right) else 0  # A side of zero has no scale to be close to.
        for unknown in sorted(claimed[0].free_symbols, key=str):
            if (value := symbolic.solved(*claimed, unknown)) is None:
                continue
            self.relied_on.add(premise.place)
            filled = left.subs(unknown, value) + shift, right.subs(unknown, value) + shift
            compared = symbolic.Compared(premise[1:], _tolerance(sides), (sides[0], sides[-1]), str(unknown))
            if not (failure := symbolic.counterexample(*filled, compared.tolerance)):
                return Identity(place, True, f"it satisfies {premise.place.statement}", compared=compared)
            right_form = symbolic.solved(left, right, unknown)
            corrected = f"{unknown} = {symbolic.shown(right_form)}" if right_form is not None else None
            is_negated = right_form is not None and symbolic.counterexample(value, -right_form) is None
            detail = f"put into {premise.place.statement}, {failure}"
            return Identity(place, False, detail, corrected, is_negated, compared)
        return None

    def _derivative_of_premise(self, side: Expr) -> Expr | None:
        """`y = x³; dy/dx = 3x²`."""
        match [symbol.name for symbol in symbols(side)]:
            case ["d", function, "d", variable] if premise := self.definitions.get(symbol_key(function)):
                self.relied_on.add(premise.place)
                return Call(side.span, "diff", (premise.right, Symbol(side.span, variable)))
        return None

    def _by_substitution(self, place: Place, sides: list[Expr]) -> Identity | None:
        """`σ = M/S; S = bh²/6; σ = 6M/(bh²)`."""
        definitions = self.definitions
        if not isinstance(sides[0], Symbol) or symbol_key(sides[0].name) not in definitions:
            return None
        sides = [_expanded(side, definitions) for side in sides]
        if not _names(sides[-1]) <= _names(sides[0]):
            return None
        self.relied_on |= {premise.place for premise in definitions.values()}
        return _identity(place, sides)


def _expanded(side: Expr, definitions: dict[str, Premise]) -> Expr:
    def defined_as(node: Expr) -> Expr | None:
        premise = definitions.get(symbol_key(node.name)) if isinstance(node, Symbol) else None
        return premise.right if premise else None

    for _ in definitions:
        side = rewrite(side, defined_as)
        if any(islice(walk(side), MAX_EXPANDED_NODES, None)):
            raise Undefined(f"with its definitions put in, it has more than {MAX_EXPANDED_NODES:,} terms and signs")
    return side


def _in_letters(link: Expr, whole_names: set[str]) -> Expr:
    """In algebra, `2h` is twice h and not two hours, and `bh` is b times h."""

    def change(node: Expr) -> Expr | None:
        if not isinstance(node, Number | WithUnit) or node.unit is None:
            return None
        is_letters = all(spelling.isalpha() and len(spelling) <= LONGEST_SYMBOL for spelling, _ in node.unit.factors)
        return rewrite(as_symbols(node), change) if is_letters else None

    def split(name: str) -> tuple[str, ...] | None:
        return None if symbol_key(name) in whole_names else letters(name)

    return with_products_split(rewrite(link, change), split)


def _names(*trees: Expr) -> set[str]:
    found = {symbol_key(symbol.name) for tree in trees for symbol in symbols(tree) if not is_constant(symbol, tree)}
    return found - {"π"}


def _has_calculus(tree: Expr) -> bool:
    return any(isinstance(node, Call) and node.function in ("diff", "integrate") for node in walk(tree))


def _is_linear(tree: Expr) -> bool:
    return not any(isinstance(node, Call) or (isinstance(node, Binary) and node.operator == "^") for node in walk(tree))


def _is_meant_as_identity(sides: list[Expr]) -> bool:
    """Both sides speak of the same symbols; `pV = mRT` and `2x + 3 = 7` are equations."""
    first, last = _names(sides[0]), _names(sides[-1])
    if any(map(_has_calculus, sides)) or (first == last and len(first) > 1):
        return True
    if not (first <= last or last <= first):
        return False
    holds = symbolic.counterexample(symbolic.to_sympy(sides[0]), symbolic.to_sympy(sides[-1])) is None
    return holds or (first == last and not all(map(_is_linear, sides)))


def _tolerance(sides: list[Expr]) -> float:
    decimals = (number for side in sides for number in numbers(side) if 0 < number.step < 1 and number.value)
    shares = (number.step / abs(number.value) for number in decimals)
    return max((share for share in shares if share < FINEST_EXACT_DECIMAL), default=_FLOAT_NOISE)


def _identity(place: Place, sides: list[Expr]) -> Identity:
    for left, right in pairwise(sides):
        first, second = symbolic.to_sympy(left), symbolic.to_sympy(right)
        if failure := symbolic.counterexample(first, second, _tolerance([left, right])):
            was_worked_out = _has_calculus(left) and "Integral" not in str(first)
            corrected = symbolic.shown(first) if was_worked_out else None
            is_negated = symbolic.counterexample(first, -second) is None
            compared = symbolic.Compared((left, right), _tolerance([left, right]))
            return Identity(place, False, failure, corrected, is_negated, compared)
    compared = symbolic.Compared(tuple(sides), _tolerance(sides))
    return Identity(place, True, "both sides agree at every point sampled", compared=compared)
