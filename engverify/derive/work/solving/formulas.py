"""The evidence's formulas, evaluated on our own binding of their symbols."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice, product

from engverify.derive.arithmetic.rearranging import isolated
from engverify.derive.work.facts.entries import Entry, Operand, Origin, alike, in_unit, operand_for, worked_out
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.solving import binding
from engverify.derive.work.working.substitution import is_constant, is_difference, substitute, with_products_split
from engverify.model.expressions import Binary, Call, Expr, Group, Number, Symbol, WithUnit, numbers, rewrite, symbols
from engverify.notation import constants
from engverify.notation.dimensions import PRESSURE
from engverify.notation.names import letters, split_product, symbol_key
from engverify.notation.readings import Reading

MAX_DEPTH = 4
MAX_BINDINGS = 60
_CANDIDATES_PER_SYMBOL = 3
_PLAUSIBLE_GAP = 0.2
_GRAVITY = Number((0, 0), 9.81, 0.01, constants.spelled_unit("m/s^2"))


@dataclass(frozen=True, slots=True)
class Derivation:
    entry: Entry
    formulas: tuple[Provision, ...]
    score: float
    weakest: float
    """The fit of its least certain binding."""


class Solver:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        stated = [p for p in pool.formulas if p.formula]
        self._whole = {p.symbol for p in pool.provisions if not p.head} | {
            key
            for key, d in pool.definitions.items()
            if (d.terms or d.unit) and not any(p.head and p.symbol == key for p in stated)
        }
        self._single = {symbol_key(s.name) for p in stated for s in symbols(p.formula) if len(symbol_key(s.name)) == 1}  # type: ignore[arg-type]
        self._cache: dict[tuple[object, ...], list[Derivation]] = {}

    def spellings(self, formula: Expr, *, freely: bool = False) -> list[Expr]:
        """The formula with its unsigned products taken apart, in the one or two ways that are plausible."""
        known = self._whole | {entry.symbol for entry in self.pool.entries}

        def sure(name: str) -> tuple[str, ...] | None:
            return None if symbol_key(name) in known else split_product(name, known | self._single)

        def guessed(name: str) -> tuple[str, ...] | None:
            is_product = re.fullmatch(r"[a-zα-ω][A-Z]{1,2}|[A-Z]{2,3}|[a-zα-ω]{2,3}|[A-Z][a-z][A-Z]", name)
            return sure(name) or (letters(name) if (is_product or freely) and symbol_key(name) not in known else None)

        return list(dict.fromkeys(with_products_split(formula, split) for split in (sure, guessed, lambda _: None)))

    def trivial_symbols(self) -> set[str]:
        """Those that are 1 or 0, which working may leave out."""
        return {entry.symbol for entry in self.pool.entries if entry.symbol and entry.number.value in (0, 1)}

    def applicable(self) -> list[Provision]:
        return [
            p for p in self.pool.formulas if not p.item or self.pool.situation.of(p).standing > Standing.PASSED_OVER
        ]

    def derive(
        self, provision: Provision, like: Number | None = None, *, among: set[Entry] | None = None
    ) -> list[Derivation]:
        """The most plausible evaluations of a formula, in the unit of `like`. More than one means a doubt."""
        assert provision.formula
        key = (
            provision,
            like and like.unit,
            like is None,
            len(self.pool.entries),
            None if among is None else frozenset(among),
        )
        if key not in self._cache:
            found = [
                d
                for tree in self.spellings(provision.formula)
                for d in self._evaluate(provision, tree, like, among, (provision,))
            ]
            self._cache[key] = _most_plausible(found) if among is None else found
        return self._cache[key]

    def solve(
        self, provision: Provision, like: Number, *, among: set[Entry] | None = None
    ) -> Iterator[tuple[str, list[Derivation]]]:
        """The equation rearranged for each symbol that has no stated value."""
        head = provision.head or (
            provision.mention.chain.links[0] if provision.symbol and provision.mention.chain.relations else None
        )
        assert provision.formula
        for left, right in product(self.spellings(head)[:1], self.spellings(provision.formula)[:2]) if head else ():
            names = _names(right) + (_names(left) if provision.head else [])
            for name in names:
                stated = self.pool.named(name)
                tree = None if stated and (among is None or stated in among) else isolated(left, right, name)
                found = self._evaluate(provision, tree, like, among, (provision,), unknown=name) if tree else []
                if found:
                    yield name, _most_plausible(found) if among is None else found

    def governing(self, provision: Provision, like: Number) -> Derivation | None:
        """For "the greater of A and B": all of them, and the one that governs."""
        item_sentences = {p.sentence for p in self.pool.provisions if p.item is provision.item}
        sentences = self.pool.sentences_of.get(provision.item.number, ()) if provision.item else item_sentences
        function = next(
            (f for f, cue in (("max", "takes_larger"), ("min", "takes_smaller")) if any(s.has(cue) for s in sentences)),
            None,
        )
        peers = [p for p in self.applicable() if p.sentence is provision.sentence]
        found = [derived[0] for peer in peers if len(derived := self.derive(peer, like)) == 1]
        stated = [
            p.entry
            for p in self.pool.provisions
            if p.sentence is provision.sentence and p.entry and self.pool.is_live(p.entry)
        ]
        members = [d.entry for d in found] + [
            entry for entry in stated if like.unit and alike(entry.number, like, self.pool.units)
        ]
        if function is None or len(found) < len(peers) or len(members) < 2:
            return None
        operands = [operand_for(member) for member in members]
        entry = worked_out(
            Call((0, 0), function, tuple(o.node for o in operands)), operands, provision.at, self.pool.units, like
        )
        used = tuple(dict.fromkeys(formula for d in found for formula in d.formulas))
        return entry and Derivation(entry, used, found[0].score, min(d.weakest for d in found))

    def _evaluate(
        self,
        provision: Provision,
        tree: Expr,
        like: Number | None,
        among: set[Entry] | None,
        path: tuple[Provision, ...],
        unknown: str = "",
    ) -> list[Derivation]:
        names = _names(tree)
        options = [self._candidates(name, names, provision, among, path) for name in names]
        found: list[Derivation] = []
        ranked = sorted(islice(product(*options), 4000), key=lambda chosen: -sum(each.score for each in chosen))
        distinct = (chosen for chosen in ranked if len({each.entry for each in chosen}) == len(chosen))
        for chosen in islice(distinct, MAX_BINDINGS):
            score = sum(each.score for each in chosen) / max(1, len(chosen))
            if found and among is None and (found[0].score - score) * len(chosen) > _PLAUSIBLE_GAP:
                break
            entry = self._value(
                provision, tree, dict(zip(names, (each.entry for each in chosen), strict=True)), like, unknown
            )
            if entry and math.isfinite(entry.number.value):
                entry.symbol, entry.name = symbol_key(unknown) if unknown else provision.symbol, provision.name
                used = tuple(dict.fromkeys((provision, *(f for each in chosen for f in each.formulas))))
                found.append(Derivation(entry, used, score, min((each.weakest for each in chosen), default=0.0)))
        return found

    def _candidates(
        self, name: str, names: list[str], provision: Provision, among: set[Entry] | None, path: tuple[Provision, ...]
    ) -> list[Derivation]:
        pool, key = self.pool, symbol_key(name)
        others = {symbol_key(other) for other in names} - {key} | {provision.symbol} - {"", key}
        entries = [
            e
            for e in reversed(pool.entries)
            if (e in among if among is not None else pool.is_live(e) and not e.is_hypothetical)
            or (e.symbol == key and pool.is_live(e))
        ]
        fits = [(binding.fit(name, entry, pool, others), entry) for entry in entries]
        if provision.sentence.has("absolute"):
            fits = [(score - 5 * ("atmospher" in entry.name), self.as_absolute(entry)) for score, entry in fits]
        floor = 0 if among is None else -2
        found = [
            Derivation(entry, (), score, score)
            for score, entry in fits
            if score > floor and (among is None or entry.symbol not in others)
        ]
        if not any(each.score >= binding.BY_NAME for each in found) and len(path) < MAX_DEPTH:
            found += self._from_other_formulas(name, among, path)
            found += self._differences(name, entries) if is_difference(key) else []
        if key == "g" and not any(each.score >= binding.CONVINCING for each in found):
            found.append(
                Derivation(
                    Entry(_GRAVITY, Origin.WORKED_OUT, provision.at, pool.units),
                    (),
                    binding.CONVINCING,
                    binding.CONVINCING,
                )
            )
        found.sort(key=lambda each: -each.score)
        if found and found[0].score >= binding.BY_NAME:
            found = [each for each in found if each.score >= binding.BY_NAME]
        return found[: _CANDIDATES_PER_SYMBOL + (among is not None) + 3 * bool(found and found[0].score < 1)]

    def as_absolute(self, entry: Entry) -> Entry:
        """A gauge reading plus the atmosphere, where the case gives one."""
        air = next(
            (e for e in self.pool.entries if "atmospher" in e.name and alike(e.number, entry.number, e.units)), None
        )
        if (
            air is None
            or air is entry
            or not ("gaug" in entry.name or entry.measure.datum)
            or entry.measure.dim != PRESSURE
        ):
            return entry
        operands = [operand_for(entry), operand_for(air)]
        return (
            worked_out(
                Binary((0, 0), "+", operands[0].node, operands[1].node), operands, entry.at, entry.units, air.number
            )
            or entry
        )

    def _from_other_formulas(
        self, name: str, among: set[Entry] | None, path: tuple[Provision, ...]
    ) -> list[Derivation]:
        key, meaning = symbol_key(name), binding.definition_of(name, self.pool).terms
        found: list[Derivation] = []
        for other in self.applicable():
            by_words = not other.symbol and len(meaning & other.name) >= min(2, len(meaning)) > 0
            if other not in path and other.formula and (other.symbol == key or by_words):
                trees = self.spellings(other.formula)
                derived = _most_plausible(
                    [d for tree in trees for d in self._evaluate(other, tree, None, among, (*path, other))]
                )
                found += [replace(d, score=binding.BY_NAME - 1 - 4 * by_words) for d in derived]
        return found

    def _differences(self, name: str, entries: list[Entry]) -> list[Derivation]:
        """ΔT from the only two temperatures that the question gives."""
        base = symbol_key(name).lstrip("Δδ")
        unit = binding.definition_of(name, self.pool).unit
        given = [
            e
            for e in entries
            if e.origin is Origin.QUESTION
            and e.number.unit
            and (
                alike(e.number, Number((0, 0), 1, unit=unit), e.units)
                if unit
                else base and binding.fit(base, e, self.pool, set()) > 0
            )
        ]
        if len(given) != 2 or not alike(given[0].number, given[1].number, self.pool.units):
            return []
        high, low = (operand_for(entry) for entry in sorted(given, key=lambda entry: -entry.value_in(given[0])))
        entry = worked_out(Binary((0, 0), "-", high.node, low.node), [high, low], given[0].at, self.pool.units)
        score = 6.0 if unit or given[0].measure.datum is not None else 2.0
        return [Derivation(entry, (), score, score)] if entry else []

    def _value(
        self, provision: Provision, tree: Expr, bound: dict[str, Entry], like: Number | None, unknown: str
    ) -> Entry | None:
        pool = self.pool
        if provision.sentence.has("millions") and not unknown:
            tree = Binary(tree.span, "*", Group(tree.span, tree), Number(tree.span, 1e6))
        filled = substitute(tree, bound.get, pool.units, Reading())
        declared = {name: binding.definition_of(name, pool).unit for name in bound}
        own = (
            binding.definition_of(unknown or provision.symbol, pool).unit
            if unknown or provision.symbol
            else provision.mention.unit_named
        )
        is_fitted = any(not number.unit and not constants.is_structural(number.value) for number in numbers(tree))
        if not ((own and any(declared.values())) or (is_fitted and own)):
            entry = worked_out(filled.tree, filled.operands, provision.at, pool.units, like)
            has_units = any(e.number.unit and any(e.measure.dim) for e in bound.values())
            if entry and (
                like is None
                or has_units == bool(like.unit and any(pool.units.measure(like.unit).dim))
                or (
                    entry.recipe
                    and alike(
                        worked_out(filled.tree, filled.operands, provision.at, pool.units).number, like, pool.units
                    )
                )
            ):  # type: ignore[union-attr]
                return entry
            if not any(declared.values()):
                return None
        unit = own or (like and like.unit)
        operands = {name: _in_declared_unit(entry, declared[name]) for name, entry in bound.items()}
        if any(math.isnan(operand.node.value) for operand in operands.values()):
            return None
        plain = rewrite(
            tree, lambda node: operands[node.name].node if isinstance(node, Symbol) and node.name in operands else None
        )
        whole = WithUnit(tree.span, Group(tree.span, plain), unit) if unit else plain
        return worked_out(whole, list(operands.values()), provision.at, pool.units, like)


def _in_declared_unit(entry: Entry, unit: object) -> Operand:
    """A bare magnitude, as a fitted formula wants it."""
    target = unit if unit and entry.number.unit else entry.number.unit if any(entry.measure.dim) else None
    if entry.number.unit and entry.number.unit.text in ("°", "deg", "degrees"):
        return operand_for(entry)
    zero, one = (in_unit(x, entry.number.unit, target, entry.units) for x in (0.0, 1.0))  # type: ignore[arg-type]
    return Operand(Number((0, 0), (one - zero) * entry.number.value + zero), entry, one - zero, zero)


def _names(tree: Expr) -> list[str]:
    return list(dict.fromkeys(s.name for s in symbols(tree) if not is_constant(s, tree) and symbol_key(s.name) != "π"))


def _most_plausible(found: list[Derivation]) -> list[Derivation]:
    if not found:
        return []
    best = max(derivation.score for derivation in found)
    top = [derivation for derivation in found if best - derivation.score <= _PLAUSIBLE_GAP / 4]
    positive = [derivation for derivation in top if derivation.entry.number.value > 0] or top
    return reduce(
        lambda kept, new: (
            kept
            if any(math.isclose(k.entry.number.value, new.entry.number.value, rel_tol=1e-3) for k in kept)
            else [*kept, new]
        ),
        positive,
        [],
    )  # type: ignore[arg-type,return-value]
