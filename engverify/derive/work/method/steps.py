"""The steps that a case writes out, and what each of their numbers may stand for."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from engverify.derive.work.facts.entries import Entry, Operand, Recipe
from engverify.derive.work.facts.pool import Appearance, Pool
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.records import Place
from engverify.derive.work.working.operands import best_matches
from engverify.model.expressions import Expr, Number, literal, numbers
from engverify.model.statements import Terms


@dataclass(frozen=True, eq=False)
class WrittenStep:
    result: Entry
    worked: Entry
    """The first result of its chain: the 532,000 Pa of `… = 532,000 Pa = 5.32 bar`."""
    place: Place
    pool: Pool

    @property
    def recipe(self) -> Recipe:
        assert self.worked.recipe
        return self.worked.recipe

    @property
    def tree(self) -> Expr:
        return self.recipe.tree

    @property
    def formulas(self) -> list[Provision]:
        """Those of the evidence that it was found to apply."""
        return [formula for formula, result in self.pool.formulas_used.items() if result is self.result]

    @cached_property
    def is_part_of_a_formula(self) -> bool:
        return any(self.result in whole.lineage() for whole in self.pool.formulas_used.values())

    @cached_property
    def name(self) -> Terms:
        return self.result.name | self.result.called

    @cached_property
    def idle_quantities(self) -> list[Entry]:
        """Earlier values with a dimension that no working took, apart from limits."""
        pool = self.pool
        earlier = (entry for entry in pool.entries[: pool.entries.index(self.result)] if any(entry.measure.dim))
        idle = (entry for entry in earlier if entry not in pool.operands and pool.is_live(entry))
        idle = (entry for entry in idle if entry.number.value != 1)  # The 1 m of "800 µSv/h at 1 m" needs no writing.
        limits = {seen.entry for seen in pool.appearances if seen.sentence.verdicts or seen.mention.bound}
        return [
            entry
            for entry in idle
            if not (entry.is_fact and entry.mention and (entry.mention.bound or entry in limits))
        ]

    def is_earlier(self, entry: Entry) -> bool:
        return self.pool.entries.index(entry) < self.pool.entries.index(self.result)

    def comes_after(self, seen: Appearance) -> bool:
        own = next(each for each in self.pool.appearances if each.entry is self.result)
        return self.pool.appearances.index(own) > self.pool.appearances.index(seen)

    def operand(self, node: Expr) -> Operand | None:
        return next((operand for operand in self.recipe.operands if operand.node is node), None)

    def operands_in(self, part: Expr) -> list[Operand]:
        return [operand for number in numbers(part) if (operand := self.operand(number))]

    def meanings(self, number: Number) -> list[Entry]:
        """Every earlier quantity that has its digits, the one that it was taken for first."""
        found = best_matches(number, self.pool, self.place.sentence, before=self.result)
        matches = (match.entry for match in found if match.entry.mention is not self.result.mention)
        return list(dict.fromkeys([*(operand.entry for operand in self.operands_in(number)), *matches]))


def written_steps(pool: Pool) -> list[WrittenStep]:
    """Those whose arithmetic holds. A supposition is no part of the method."""
    return [
        WrittenStep(result, _first_result(result), Place(result.sentence, result.mention.span), pool)
        for result in pool.results
        if result.recipe and result.sentence and result.mention and not result.is_tainted
        if any(len(numbers(link)) > 1 and not literal(link) for link in result.mention.chain.links)
    ]


def _first_result(result: Entry) -> Entry:
    return next((first for first in result.inputs if first.recipe and first.mention is result.mention), result)
