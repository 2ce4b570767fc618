"""Whether, with the loads that the work states, a combination governs that it did not check."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from engverify.derive.standards.binding import Reading
from engverify.derive.standards.loads import Loads, Written
from engverify.derive.standards.records import Breach, Kind
from engverify.derive.standards.sheet import Figure
from engverify.derive.work.facts.entries import in_unit
from engverify.packs.combinations import Combination, combinations_of, effect, shown
from engverify.packs.schema import Combinations

_GOVERNS_BY = 0.01


@dataclass(frozen=True, eq=False)
class Governing:
    loads: Loads
    tried: Sequence[Written]
    """At least one of them has its amounts."""

    @cached_property
    def _fullest(self) -> Written:
        return max(self.tried, key=lambda each: len(each.amounts))

    @cached_property
    def _like(self) -> Figure:
        return next(figure for figure in self._fullest.figures if self.loads.kind_of(figure))

    @cached_property
    def _left_out(self) -> dict[str, tuple[float, Figure]]:
        return {kind: each for kind, each in self.loads.stated(self._like).items() if kind not in self._fullest.amounts}

    @cached_property
    def _amounts(self) -> dict[str, float]:
        return {kind: amount for kind, (amount, _) in self._left_out.items()} | self._fullest.amounts

    def skipped(self, reading: Reading, listed: Combinations) -> Breach | None:
        for sense in self._senses():
            acting = {kind: amount for kind, amount in self._amounts.items() if kind == "D" or amount * sense > 0}
            needed, best = _greatest(combinations_of(listed), acting, sense)
            reached, _ = _greatest([each.factors for each in self.tried], self._amounts, sense)
            if needed > max(reached, 0) * (1 + _GOVERNS_BY) and not self._is_stated(needed):
                right = {kind: factor for kind, factor in best.items() if acting.get(kind)}
                return self._breach(reading, listed, right, sense * needed, sense * reached)
        return None

    def _senses(self) -> list[int]:
        """With gravity, unless the work is about uplift alone; and against it, where a load lifts."""
        bears_down = any(min(each.amounts.values(), default=-1) >= 0 for each in self.tried)
        return [1] * bears_down + [-1] * (min(self._amounts.values()) < 0)

    def _is_stated(self, needed: float) -> bool:
        """The work has the governing value, though we could not read how it got there."""
        result, own = self._fullest.result, effect(self._fullest.factors, self._fullest.amounts)
        wanted = {needed, abs(needed * result.value / own) if result and own else needed}
        values = (abs(figure.value) for figure in self.loads.sheet.worked if not self.loads.kind_of(figure))
        return any(math.isclose(value, each, rel_tol=_GOVERNS_BY / 2) for value in values for each in wanted)

    def _breach(
        self, reading: Reading, listed: Combinations, right: Combination, needed: float, reached: float
    ) -> Breach:
        name, amount = shown(right, listed), self._like.shown(needed)
        loads = (figure.at for kind, (_, figure) in self._left_out.items() if kind in right)
        decisions = (decision.line.at for decision in self.loads.sheet.decisions[-1:])
        results = {each.result for each in self.tried if each.result}
        repeats = (figure.at for figure in self.loads.sheet.worked if figure.restates in results)
        return Breach(
            Kind.SKIPPED_COMBINATION,
            reading.authority(listed),
            f"{name} governs and was not checked: it gives {amount}, against {self._like.shown(reached)}.",
            self._fullest.at,
            "Check that combination, or say why its loads do not act together.",
            (*(each.at for each in self.tried), *loads, *repeats, *decisions),
            f"{name} = {amount}",
            proved=reading.is_named and reached * needed > 0 and self._overturns(needed / reached),
            inferred=True,
        )

    def _overturns(self, increase: float) -> bool:
        """A check that rests on the combination passes as written, and fails with the larger load."""
        sheet = self.loads.sheet
        ratios = (
            in_unit(demand.value, demand.unit, capacity.unit, sheet.units) / capacity.value
            for demand, capacity in sheet.trials
            if capacity.value and self._fullest.result in demand.lineage()
        )
        return any(ratio <= 1 < ratio * increase for ratio in ratios)


def _greatest(combinations: list[Combination], amounts: dict[str, float], sense: int) -> tuple[float, Combination]:
    return max(((sense * effect(each, amounts), each) for each in combinations), key=lambda pair: pair[0])
