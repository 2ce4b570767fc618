"""Ties each formula of the evidence to the working that applies it, or departs from it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from engverify.derive.arithmetic.functions import TRIGONOMETRIC
from engverify.derive.work.facts.entries import Entry, Origin, alike, computed_number
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.records import Departure, Place, Work
from engverify.derive.work.solving import binding
from engverify.derive.work.solving.derivations import Derivation
from engverify.derive.work.solving.formulas import Solver
from engverify.derive.work.solving.near_misses import near_misses
from engverify.derive.work.solving.vocabulary import names_for
from engverify.derive.work.working.operands import exponents
from engverify.derive.work.working.shapes import follows_formula, has_same_parts
from engverify.model.expressions import Binary, Call, Expr, Symbol, numbers, rewrite, swapped, symbols, walk
from engverify.notation.constants import is_structural
from engverify.notation.dimensions import RADIAN
from engverify.notation.names import symbol_key
from engverify.notation.rendering import render
from engverify.reading.statements.cues import RELATIONS

_SAME_VALUE = 2e-3
_ROUNDING = 0.012
_SAME_SYMBOL = 6
_SHARED_WORD = 2
_RELATED = 2
"""The least affinity at which a result is about what a formula is about."""
_BINDINGS_TRIED = 3
_LONGEST_FOLLOW_ON = 2
_OPERATOR_IN_WORDS = re.compile(r"\b(?:divided by|multiplied by|times) $")
"""After one of these, a formula is only a part of a method: "the reference divided by 2^N"."""
_UNNAMED_RESULT = Symbol((0, 0), "result")


def tie_formulas(pool: Pool, solver: Solver, work: Work) -> None:
    derived = set(pool.formulas_used.values())
    ranked = sorted(pool.formulas, key=lambda provision: -pool.situation.of(provision).standing)
    formulas = {p: _Formula(p, p.formula, pool, solver) for p in ranked if p.formula}
    for offset in [each for each in formulas if _is_an_offset(each)]:
        formulas.pop(offset).tie_as_offset()
    # A formula whose named inputs are all in the working has first claim on it.
    for formula in formulas.values():
        formula.tie(derived, by_inputs=True)
    for formula in formulas.values():
        formula.tie(derived, by_inputs=False)
    for provision in filter(formulas.__contains__, solver.applicable()):
        is_used = any(each in pool.formulas_used for each in (provision, *provision.siblings) if each.formula)
        if not is_used and not formulas[provision].tie_to_operand():
            work.departures += formulas[provision].departures()


def _is_an_offset(provision: Provision) -> bool:
    """The d/2 of "the perimeter lies d/2 from the faces", which is not the value of the perimeter."""
    is_bare = not (provision.symbol or provision.bound or provision.is_key)
    return is_bare and provision.sentence.plain.startswith(" from ", provision.mention.span[1])


@dataclass(frozen=True)
class _Formula:
    provision: Provision
    tree: Expr
    pool: Pool
    solver: Solver

    @property
    def applies(self) -> bool:
        return self.pool.situation.of(self.provision).standing > Standing.PASSED_OVER

    def tie(self, derived: set[Entry], *, by_inputs: bool) -> None:
        """`derived` holds the results that a formula explained, which show no working of their own."""
        pool, provision = self.pool, self.provision
        taken = {entry for peer, entry in pool.formulas_used.items() if self._is_alternative(peer)}
        if provision in pool.formulas_used or (not by_inputs and (taken or not self.applies)):
            return
        results = [e for e in pool.results if e.recipe and e not in taken and not (taken and e in derived)]
        # What is worked out from the author's own F is not where the formula for F is applied.
        namesakes = {
            entry for entry in results if self._has_its_symbol(entry) and entry.mention and entry.mention.symbol
        }
        results = [entry for entry in results if self._has_its_symbol(entry) or namesakes.isdisjoint(entry.lineage())]
        results = [entry for entry in results if not by_inputs or self._has_named_inputs(entry)]
        found = next(filter(self._is_applied_in, sorted(results, key=self._affinity, reverse=True)), None)
        if found is None:
            return
        pool.formulas_used[provision] = found
        names_a_result = not (provision.head or (provision.is_key and provision.bound) or pool.named(provision.symbol))
        if names_a_result and not found.symbol and not self._is_only_a_part_of(found):
            pool.give_symbol(found, provision.symbol)
        if provision.keys:
            self._name_its_inputs(found)

    def _is_only_a_part_of(self, result: Entry) -> bool:
        """`r = d/4` is applied inside the slenderness `800 / (20/4)`, which is no length."""
        is_a_ratio = result.number.unit is None and len(result.inputs) > len(symbols(self.tree))
        ours = self.solver.derive(self.provision) if is_a_ratio else []
        return bool(ours) and all(
            any(each.entry.measure.dim) and not math.isclose(each.entry.value(), result.value(), rel_tol=_ROUNDING)
            for each in ours
        )

    def _name_its_inputs(self, result: Entry) -> None:
        """The working shows which given is P, so a condition on P can now be tested."""
        found = self.solver.derive(self.provision, result.number, among=result.lineage() - {result})
        agreeing = [each for each in found if math.isclose(each.entry.value(), result.value(), rel_tol=_SAME_VALUE)]
        best = max(agreeing, key=lambda each: each.score, default=None)
        for name, entry in best.bound.items() if best else ():
            if entry.is_fact and not entry.symbol and not self.pool.named(name):
                self.pool.give_symbol(entry, symbol_key(name))

    def tie_to_operand(self) -> bool:
        """The author worked the formula in their head, and entered its result in other working."""
        trees = (entry.recipe.tree for entry in self.pool.results if entry.recipe)
        entered = [number.value for tree in trees for number in numbers(tree) if number.value not in (0, 1, 2)]
        for derivation in self.solver.derive(self.provision)[:_BINDINGS_TRIED]:
            if any(math.isclose(derivation.entry.value(), value, rel_tol=_SAME_VALUE) for value in entered):
                self.pool.formulas_used[self.provision] = derivation.entry
                self.pool.operands |= derivation.entry.lineage()
                return True
        return False

    def tie_as_offset(self) -> None:
        """It is added to a size or taken off it, on one side or on both."""
        nodes = (node for result in self.pool.results if result.recipe for node in walk(result.recipe.tree))
        sides = (
            side
            for node in nodes
            if isinstance(node, Binary) and node.operator in "+-"
            for side in (node.left, node.right)
        )
        added = [computed_number(side, self.pool.units)[0].value for side in sides]
        for ours, count in product(self.solver.derive(self.provision)[:_BINDINGS_TRIED], (1, 2)):
            sizes = (ours.entry.value(), ours.entry.value() * ours.entry.measure.scale)
            if any(math.isclose(count * size, each, rel_tol=_SAME_VALUE) for size in sizes for each in added):
                self.pool.formulas_used[self.provision] = ours.entry

    def departures(self) -> list[Departure]:
        """Our own value of the formula, against the result that stands in its place."""
        pool = self.pool
        results = [e for e in pool.results if e.recipe and not e.is_hypothetical and e.mention and e.sentence]
        for entry in sorted(results, key=self._affinity, reverse=True):
            ours = self._counterpart(entry)
            if ours and math.isclose(ours.entry.value(), entry.value(), rel_tol=_ROUNDING):
                pool.formulas_used |= dict.fromkeys(ours.formulas, entry)
                pool.operands |= ours.entry.lineage()
                return []
            if ours and self._stands_in_its_place(entry, ours):
                pool.formulas_used[self.provision] = entry
                return [self._departure(entry, ours)]
        return self._by_shape([entry for entry in results if entry not in pool.formulas_used.values()])

    def _by_shape(self, results: list[Entry]) -> list[Departure]:
        """Where we could not work it out: working that has its form but for one slip."""
        related = [entry for entry in results if self._affinity(entry) >= _RELATED and not entry.is_tainted]
        for entry, (tree, slip) in product(related, near_misses(self.solver.spellings(self.tree)[0])):
            if entry.sentence and entry.mention and follows_formula(None, tree, entry, optional=set(), signed=set()):
                self.pool.formulas_used[self.provision] = entry
                why = f"it follows the evidence's formula {self.provision.shown}, but {slip}"
                place = Place(entry.sentence, entry.mention.span)
                return [Departure(place, why, (self.provision.at,), certain=False, corrected=self.provision.shown)]
        return []

    def _is_alternative(self, peer: Provision) -> bool:
        own = self.provision
        is_other_branch = (
            peer.sentence is own.sentence and peer.symbol == own.symbol and peer.mention is not own.mention
        )
        return is_other_branch or peer in own.siblings

    def _has_named_inputs(self, entry: Entry) -> bool:
        names = {symbol_key(symbol.name) for symbol in symbols(self.solver.spellings(self.tree)[0])}
        lineage = entry.lineage()
        return all(
            any(source.symbol == name or math.isclose(source.value_in(fact), fact.value()) for source in lineage)
            for name in names - self.solver.trivial_symbols() - {entry.symbol}
            if (fact := self.pool.named(name)) and fact.is_fact
        )

    def _has_its_symbol(self, entry: Entry) -> bool:
        return bool(entry.symbol) and entry.symbol == self.provision.symbol

    def _affinity(self, entry: Entry) -> int:
        provision = self.provision
        names = {symbol_key(symbol.name) for symbol in symbols(self.tree)}
        shared = binding.meaning_of(provision.symbol, provision.name, self.pool) & entry.name
        is_cited = bool(provision.item and entry.sentence and provision.item.number in entry.sentence.cited)
        named_inputs = sum(source.symbol in names for source in entry.lineage())
        return _SAME_SYMBOL * self._has_its_symbol(entry) + _SHARED_WORD * len(shared) + is_cited + named_inputs

    def _is_applied_in(self, entry: Entry) -> bool:
        """It takes more to show that working applies a formula that does not apply here."""
        if isinstance(self.tree, Symbol):
            source = self.pool.named(self.tree.name)
            return self.applies and (source is None or source in entry.lineage())
        is_related = self._affinity(entry) + bool(self.provision.siblings) >= _RELATED
        if not (self.applies or is_related or self._has_its_coefficients(entry)):
            return False
        if self._has_shape_of(entry) or self._gives_value_of(entry):
            return True
        is_bound = any(d.weakest >= binding.CONVINCING for d in self.solver.derive(self.provision, entry.number))
        return not is_bound and has_same_parts(self.tree, entry)

    def _has_its_coefficients(self, entry: Entry) -> bool:
        own = {number.value for number in numbers(self.tree) if not is_structural(number.value)}
        return bool(own and entry.recipe and own <= {number.value for number in numbers(entry.recipe.tree)})

    def _has_shape_of(self, entry: Entry) -> bool:
        provision, solver = self.provision, self.solver
        head = provision.head or (Symbol((0, 0), provision.symbol) if provision.symbol else None)
        head = solver.spellings(head)[0] if head and self.applies else None
        if head is None and self.applies and entry.units_follow and provision.name.isdisjoint(entry.name):
            head = _UNNAMED_RESULT if len(symbols(self.tree)) > 2 else None  # "Growth is α d ΔT", solved for ΔT.
        signed = {e.symbol for e in self.pool.entries if e.number.value <= 0} | self.pool.signed_symbols
        optional = solver.trivial_symbols()
        trees = solver.spellings(self.tree)
        if not any(known.measure.dim == RADIAN for known in self.pool.entries) and has_its_ratios(self.tree, entry):
            trees = list(dict.fromkeys([*trees, *(_with_ratios_given(tree, entry) for tree in trees)]))
        if any(source.is_fact and source.has_cue("stated_sum") for source in entry.inputs):
            trees += [rewrite(tree, _as_one_total) for tree in trees]
        given = {known.number.value for known in self.pool.entries if known.origin is Origin.QUESTION}
        trees += [raised for tree in trees for raised in _with_powers_of(tree, entry, given)]
        return any(follows_formula(head, tree, entry, optional=optional, signed=signed) for tree in trees)

    def _gives_value_of(self, entry: Entry) -> bool:
        """On some binding of its symbols to the working's own inputs."""
        among = entry.lineage() - {entry}

        def agrees(found: list[Derivation]) -> bool:
            return any(math.isclose(each.entry.value(), entry.value(), rel_tol=_SAME_VALUE) for each in found)

        return agrees(self.solver.derive(self.provision, entry.number, among=among)) or any(
            map(agrees, self.solver.solve(self.provision, entry.number, among=among))
        )

    def _counterpart(self, entry: Entry) -> Derivation | None:
        found = self.solver.derive(self.provision, entry.number)
        if len(found) != 1 or entry in found[0].entry.lineage():
            return None
        if _OPERATOR_IN_WORDS.search(self.provision.sentence.plain, 0, self.provision.mention.span[0]):
            return None
        return found[0] if alike(found[0].entry.number, entry.number, self.pool.units) else None

    def _stands_in_its_place(self, entry: Entry, ours: Derivation) -> bool:
        accounted = set(self.pool.formulas_used.values())
        is_short_step = not entry.symbol and len(entry.inputs) <= _LONGEST_FOLLOW_ON
        if self.provision.is_fallback and not self._has_its_symbol(entry):
            return False  # "Beyond that, …" may well not be this case.
        if entry in accounted or entry.is_tainted or (is_short_step and accounted.intersection(entry.inputs)):
            return False
        givens = [{e for e in result.lineage() if e.origin is Origin.QUESTION} for result in (entry, ours.entry)]
        takes_its_inputs = len(givens[0]) > 1 and givens[0] <= givens[1] and ours.weakest >= binding.CONVINCING
        is_a_comparison = any(relation in RELATIONS for relation in self.provision.mention.chain.relations)
        return not is_a_comparison and self._affinity(entry) + takes_its_inputs >= _RELATED

    def _departure(self, entry: Entry, ours: Derivation) -> Departure:
        assert entry.sentence and entry.mention and ours.entry.recipe
        working = f"{render(ours.entry.recipe.tree)} = {ours.entry.shown()}"
        why = f"the evidence's formula {self.provision.shown} gives {working}, not {entry}"
        certain = self._has_its_symbol(entry) and ours.weakest >= binding.BY_FORMULA
        pins = (self.provision.at, *(source.at for source in ours.entry.inputs))
        return Departure(Place(entry.sentence, entry.mention.span), why, pins, certain, ours.entry.shown())


def _with_powers_of(formula: Expr, result: Entry, given: set[float]) -> Iterator[Expr]:
    """`(1 − d)^n` with the 7 years that the working has for its exponent."""
    powers = [node for node in walk(formula) if isinstance(node, Binary) and node.operator == "^"]
    named = [node.right for node in powers if isinstance(node.right, Symbol)]

    for exponent, number in product(named, exponents(result.recipe.tree) if result.recipe else ()):
        if number.value in given:
            yield swapped(formula, exponent, number)


def _as_one_total(node: Expr) -> Expr | None:
    """`tr + tf`, where the case gives only what the two add up to."""
    match node:
        case Binary(span, "+", Symbol(), Symbol()):
            return Symbol(span, render(node))
    return None


def _with_ratios_given(formula: Expr, result: Entry) -> Expr:
    """Where the case states no angle, `tan φ` is a value of its own, and `cos φ` is the power factor."""
    cosines = [entry for entry in result.lineage() if entry.is_fact and names_for("cosine") <= entry.name]

    def change(node: Expr) -> Expr | None:
        if not isinstance(node, Call) or node.function not in TRIGONOMETRIC:
            return None
        return cosines[0].number if node.function == "cos" and len(cosines) == 1 else Symbol(node.span, render(node))

    return rewrite(formula, change)


def has_its_ratios(formula: Expr, result: Entry) -> bool:
    """A sine or a tangent needs a value of its own, which the power factor is not."""
    wanted = any(isinstance(node, Call) and node.function in ("sin", "tan") for node in walk(formula))
    ratios = [each for each in result.inputs if not any(each.measure.dim)]
    return not (wanted and ratios and all(each.is_fact and names_for("cosine") <= each.name for each in ratios))
