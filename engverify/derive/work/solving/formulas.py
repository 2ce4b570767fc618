"""The evidence's formulas, evaluated on our own binding of their symbols."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

from engverify.derive.arithmetic.rearranging import isolated
from engverify.derive.work.facts.entries import Entry, alike, operand_for, worked_out
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.solving import binding, implied
from engverify.derive.work.solving.context import words_for
from engverify.derive.work.solving.derivations import Derivation, most_plausible, taken_as, variables_of
from engverify.derive.work.solving.evaluating import Bound, Formula
from engverify.derive.work.solving.methods import read_methods
from engverify.derive.work.solving.readings import settled
from engverify.derive.work.solving.spelling import Speller
from engverify.derive.work.solving.vocabulary import names_for
from engverify.model.expressions import Call, Expr, Number
from engverify.notation.names import symbol_key

_MAX_DEPTH = 4
_MAX_RANKED = 4000
_MAX_EVALUATED = 60
_CANDIDATES_PER_SYMBOL = 3
_PLAUSIBLE_GAP = 0.2
"""A binding whose fits add up to this much less than the best one's is no rival to it."""
_COHERENCE = 2.5
"""What it is worth, in fit, that the dimensions work."""
_BARELY_FITS = 1.0
_LEAST_FIT_IN_WORKING = -2.0
_BY_WORDS_OF_FORMULA = 4.0
_ATMOSPHERE_ALONE = -5.0

_Binding = tuple[Derivation, ...]


@dataclass(frozen=True, slots=True)
class _Request:
    """`path` leads from the formula asked for to the one in hand. `among` confines symbols to some working's inputs."""

    path: tuple[Provision, ...]
    like: Number | None = None
    among: frozenset[Entry] | None = None
    unknown: str = ""

    @property
    def provision(self) -> Provision:
        return self.path[-1]


class Solver:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.spellings = Speller(pool).spellings
        self._methods = {method.provision: method.parts for method in read_methods(pool)}
        self._methods_used: set[Provision] = set()
        self._cache: dict[tuple[object, ...], list[Derivation]] = {}

    def trivial_symbols(self) -> set[str]:
        """Those that are 1 or 0, which working may leave out."""
        return {entry.symbol for entry in self.pool.entries if entry.symbol and entry.number.value in (0, 1)}

    def applicable(self) -> list[Provision]:
        situation = self.pool.situation
        return [p for p in self.pool.formulas if not p.item or situation.of(p).standing > Standing.PASSED_OVER]

    def defining(self) -> list[Provision]:
        """The formulas that give a value and set no condition, and then the methods stated in words."""
        formulas = [provision for provision in self.applicable() if not provision.is_key]
        return formulas + [
            method for method, parts in self._methods.items() if self._all_apply(parts.values(), formulas)
        ]

    def conditions(self) -> list[Provision]:
        """Formulas that only say when something applies. A conclusion may still state their values."""
        return [provision for provision in self.applicable() if provision.is_key]

    def note_use(self, derivation: Derivation, result: Entry) -> None:
        self.pool.formulas_used |= {formula: result for formula in derivation.formulas if formula not in self._methods}
        self._methods_used.update(derivation.formulas)

    def is_used(self, provision: Provision) -> bool:
        return provision in self.pool.formulas_used or provision in self._methods_used

    def derive(
        self, provision: Provision, like: Number | None = None, *, among: set[Entry] | None = None
    ) -> list[Derivation]:
        """The most plausible evaluations of a formula, in the unit of `like`. More than one means a doubt."""
        request = _Request((provision,), like, None if among is None else frozenset(among))
        key = (provision, like and like.unit, like is None, len(self.pool.entries), request.among)
        if key not in self._cache:
            found = self._in_every_spelling(request)
            self._cache[key] = most_plausible(found) if among is None else found
        return self._cache[key]

    def solve(
        self, provision: Provision, like: Number, *, among: set[Entry] | None = None
    ) -> Iterator[list[Derivation]]:
        """The equation rearranged for each symbol that has no stated value."""
        request = _Request((provision,), like, None if among is None else frozenset(among))
        for left, right in self._sides(provision):
            for name in variables_of(right) + (variables_of(left) if provision.head else []):
                stated = self.pool.named(name)
                is_known = stated is not None and (among is None or stated in among)
                if is_known or (among is None and not binding.could_be(name, like, self.pool)):
                    continue
                tree = isolated(left, right, name)
                if tree and (found := self._evaluate(tree, replace(request, unknown=name))):
                    yield most_plausible(found) if among is None else found

    def governing(self, provision: Provision, like: Number) -> Derivation | None:
        """For "the greater of A and B": all of them, and the one that governs."""
        function = self._choice_prescribed(provision)
        if function is None:
            return None
        peers = [self.derive(peer, like) for peer in self.applicable() if peer.sentence is provision.sentence]
        if any(len(derived) != 1 for derived in peers):
            return None
        found = [derived[0] for derived in peers]
        members = [derivation.entry for derivation in found] + self._values_beside(provision, like)
        if len(members) < 2 or not found:
            return None
        operands = [operand_for(member) for member in members]
        tree = Call((0, 0), function, tuple(operand.node for operand in operands))
        entry = worked_out(tree, operands, provision.at, self.pool.units, like)
        used = tuple(dict.fromkeys(formula for derivation in found for formula in derivation.formulas))
        return Derivation(entry, used, found[0].score, min(each.weakest for each in found)) if entry else None

    def unused(self) -> list[Provision]:
        formulas = (provision for provision in self.applicable() if not provision.is_key)
        return [provision for provision in formulas if provision not in self.pool.formulas_used]

    def unused_methods(self) -> list[Provision]:
        return [method for method in self._methods if not self.is_used(method)]

    def unused_results(self) -> list[Derivation]:
        """What each formula gives that no working has applied, where its binding is in no doubt."""
        return [found for provision in self.unused() if (found := settled(self.derive(provision), self.pool))]

    def _sides(self, provision: Provision) -> list[tuple[Expr, Expr]]:
        chain = provision.mention.chain
        head = provision.head or (chain.links[0] if provision.symbol and chain.relations else None)
        if head is None or provision.formula is None:
            return []
        return list(product(self.spellings(head)[:2], self.spellings(provision.formula)[:2]))

    def _choice_prescribed(self, provision: Provision) -> str | None:
        pool = self.pool
        sentences = pool.sentences_of.get(provision.item.number, ()) if provision.item else pool.question
        for function, cue in (("max", "takes_larger"), ("min", "takes_smaller")):
            if any(sentence.has(cue) for sentence in sentences):
                return function
        return None

    def _values_beside(self, provision: Provision, like: Number) -> list[Entry]:
        pool = self.pool
        stated = (p.entry for p in pool.provisions if p.sentence is provision.sentence and p.entry)
        return [e for e in stated if like.unit and pool.is_live(e) and alike(e.number, like, pool.units)]

    def _all_apply(self, parts: Iterable[Provision], formulas: list[Provision]) -> bool:
        return all(self.pool.is_live(part.entry) if part.entry else part in formulas for part in parts)

    def _in_every_spelling(self, request: _Request) -> list[Derivation]:
        """`RC` is R times C if both can be found, unless something goes by that very name."""
        formula = request.provision.formula
        assert formula
        trees = [formula] if request.provision in self._methods else self.spellings(formula)
        found = [self._evaluate(tree, request) for tree in sorted(trees, key=lambda tree: -len(variables_of(tree)))]
        everything = [derivation for each in found for derivation in each]
        if request.among is not None or len(trees) == 1:
            return everything
        by_name = [derivation for derivation in everything if derivation.weakest >= binding.BY_FORMULA]
        return by_name or next((each for each in found if each and each[0].weakest >= binding.LIKELY), everything)

    def _evaluate(self, tree: Expr, request: _Request) -> list[Derivation]:
        """It is taken for a fitted formula only on a binding that fits clearly better than any coherent one."""
        names = variables_of(tree)
        bindings = _ranked_bindings([self._candidates(name, names, request) for name in names])
        formula = Formula(request.provision, tree, self.pool, request.like, request.unknown)
        if request.among is not None:
            return [*self._values(formula.value, names, bindings, request)]
        coherent = [*self._values(formula.coherent_value, names, bindings, request)]
        to_beat = coherent[0].score * len(names) + _COHERENCE if coherent else -math.inf
        better = [chosen for chosen in bindings if sum(each.score for each in chosen) > to_beat]
        plausible = [chosen for chosen in better if all(each.score >= binding.POSSIBLE for each in chosen)]
        return [*self._values(formula.fitted_value, names, plausible, request)] or coherent

    def _values(
        self, value_of: Callable[[Bound], Entry | None], names: list[str], bindings: list[_Binding], request: _Request
    ) -> Iterator[Derivation]:
        """Best binding first, until those that are left fit clearly worse than one that gave a value."""
        provision, best = request.provision, -math.inf
        for chosen in bindings:
            total = sum(each.score for each in chosen)
            if request.among is None and best - total > _PLAUSIBLE_GAP:
                return
            bound = {name: each.entry for name, each in zip(names, chosen, strict=True)}
            entry = value_of(bound)
            if entry and math.isfinite(entry.number.value):
                best = max(best, total)
                entry.symbol = symbol_key(request.unknown) if request.unknown else provision.symbol
                entry.name = frozenset() if request.unknown else words_for(provision)
                used = tuple(dict.fromkeys((provision, *(formula for each in chosen for formula in each.formulas))))
                weakest = min((each.weakest for each in chosen), default=0.0)
                is_in_words = not self._methods.keys().isdisjoint(used)
                yield Derivation(entry, used, total / max(1, len(chosen)), weakest, is_in_words, bound)

    def _candidates(self, name: str, names: list[str], request: _Request) -> list[Derivation]:
        if part := self._methods.get(request.provision, {}).get(name):
            return (
                [taken_as(part.entry, binding.BY_NAME)]
                if part.entry
                else self._results_of(part, request, binding.BY_FORMULA)
            )
        key = symbol_key(name)
        entries = self._available(key, request.among)
        others = {*map(symbol_key, names), request.provision.symbol} - {"", key}
        found = self._stated_candidates(name, entries, others, request)
        if not any(each.score >= binding.BY_NAME for each in found) and len(request.path) < _MAX_DEPTH:
            if request.among is None and self._has_formula(key, request):
                found = [each for each in found if not each.entry.is_fact or each.score >= binding.BEST_WITHOUT_NAME]
            found += self._from_other_formulas(name, request) + implied.candidates(name, entries, self.pool)
        meaning = binding.definition_of(name, self.pool).terms
        if (
            key == "g"
            and (not meaning or meaning & names_for("gravity"))
            and not any(each.score >= binding.CONVINCING for each in found)
        ):
            found.append(implied.gravity(request.provision.at, self.pool))
        return _shortlist(found, _CANDIDATES_PER_SYMBOL + (request.among is not None))

    def _has_formula(self, key: str, request: _Request) -> bool:
        """Then no fact stands for the symbol on the strength of a word or two."""
        return any(other.symbol == key and not other.bound and other not in request.path for other in self.applicable())

    def _available(self, key: str, among: frozenset[Entry] | None) -> list[Entry]:
        def is_available(entry: Entry) -> bool:
            if among is not None and entry in among:
                return True
            is_open = among is None and not entry.is_hypothetical
            return (is_open or entry.symbol == key) and self.pool.is_live(entry)

        return list(filter(is_available, reversed(self.pool.entries)))

    def _stated_candidates(
        self, name: str, entries: list[Entry], others: set[str], request: _Request
    ) -> list[Derivation]:
        fits = [(entry, binding.fit(name, entry, self.pool, others)) for entry in entries]
        if request.provision.sentence.has("absolute"):
            fits = [
                (implied.as_absolute(entry, self.pool), score + _ATMOSPHERE_ALONE * implied.is_atmosphere(entry))
                for entry, score in fits
            ]
        if request.among is None:
            return [taken_as(entry, score) for entry, score in fits if score > 0]
        return [taken_as(e, score) for e, score in fits if score > _LEAST_FIT_IN_WORKING and e.symbol not in others]

    def _from_other_formulas(self, name: str, request: _Request) -> list[Derivation]:
        meaning = binding.definition_of(name, self.pool).terms
        found: list[Derivation] = []
        for other in (other for other in self.defining() if other not in request.path):
            if other.symbol == symbol_key(name):
                found += self._results_of(other, request, binding.BY_FORMULA)
            elif not (other.bound or other.symbol) and len(meaning & other.name) >= min(2, len(meaning)) > 0:
                found += self._results_of(other, request, _BY_WORDS_OF_FORMULA + len(meaning & other.name))
        return [each for each in found if binding.could_be(name, each.entry.number, self.pool)] or found

    def _results_of(self, other: Provision, request: _Request, score: float) -> list[Derivation]:
        derived = self._in_every_spelling(_Request((*request.path, other), among=request.among))
        return [replace(derivation, score=score) for derivation in most_plausible(derived)]


def _shortlist(candidates: list[Derivation], length: int) -> list[Derivation]:
    """A fit by name shuts out the rest; where nothing fits well, more are kept for the dimensions to choose from."""
    ranked = sorted(candidates, key=lambda each: -each.score)
    if ranked and ranked[0].score < _BARELY_FITS:
        return ranked[: length + _CANDIDATES_PER_SYMBOL]
    return ([each for each in ranked if each.score >= binding.BY_NAME] or ranked)[:length]


def _ranked_bindings(options: list[list[Derivation]]) -> list[_Binding]:
    """One candidate for each symbol, no two the same, best total fit first."""
    ranked = sorted(islice(product(*options), _MAX_RANKED), key=lambda chosen: -sum(each.score for each in chosen))
    distinct = (chosen for chosen in ranked if len({each.entry for each in chosen}) == len(chosen))
    return list(islice(distinct, _MAX_EVALUATED))
