"""Sets the work's load combinations against the packs': their factors, and whether one that governs was skipped."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from engverify.derive.standards.binding import Reading, distance_of
from engverify.derive.standards.loads import Loads, Written, in_text
from engverify.derive.standards.records import Breach, Kind
from engverify.derive.standards.sheet import Figure, Part
from engverify.derive.work.facts.entries import in_unit
from engverify.model.pins import Pin
from engverify.packs.combinations import Combination, expand, shown
from engverify.packs.phrases import common, phrases
from engverify.packs.schema import Combinations, Pack

_SAME_FACTOR = 0.006
_GOVERNS_BY = 0.01


def combinations_of(listed: Combinations) -> list[Combination]:
    return [combination for written in listed.of for combination in expand(written)]


def lists(listed: Combinations, factors: Combination) -> bool:
    """Loads that the work does not have are left out of a combination."""
    return any(_gap(each, factors) <= _SAME_FACTOR for each in combinations_of(listed))


def _gap(listed: Combination, written: Combination) -> float:
    return sum(abs(listed.get(kind, -1.0) - factor) for kind, factor in written.items())


def _effect(combination: Combination, amounts: dict[str, float]) -> float:
    return sum(factor * amounts.get(kind, 0.0) for kind, factor in combination.items())


@dataclass(frozen=True, eq=False)
class Combining:
    readings: Sequence[Reading]
    loads: Loads
    other_packs: Callable[[], list[tuple[Pack, bool]]]
    """The packs that the work does not follow, and whether it mentions each."""

    @cached_property
    def _sets(self) -> list[tuple[Reading, Combinations]]:
        found = [(reading, listed) for reading in self.readings for listed in reading.pack.combinations]
        in_force = [(r, each) for r, each in found if each.status != "superseded" and r.triggers(each) is not None]
        return sorted(in_force, key=lambda pair: pair[0].edition is None)

    def breaches(self) -> Iterator[Breach]:
        current = (each for _, listed in self._sets if listed.status == "current" for each in combinations_of(listed))
        known = {kind for each in current for kind in each}
        written = [each for each in self.loads.written if known >= set(each.factors) and not self._is_aside(each)]
        unlisted = [each for each in written if each.is_factored and not self._is_listed(each.factors)]
        if unlisted:
            yield self._unlisted(unlisted[0], [each.at for each in unlisted if each.factors == unlisted[0].factors])
        elif not self.loads.sheet.rejects:
            yield from self._skipped(written)

    def _is_aside(self, written: Written) -> bool:
        if written.result is None and any(each.result for each in self.loads.written):
            return True
        is_idle = written.result is None or written.result not in self.loads.sheet.uses
        return is_idle and bool(phrases("@set_aside").found_in(written.line.text)) and len(self.loads.written) > 1

    def _is_listed(self, factors: Combination) -> bool:
        return any(lists(listed, factors) for _, listed in self._sets)

    def _unlisted(self, written: Written, pins: list[Pin]) -> Breach:
        factors = written.factors
        strength = [(r, each) for r, each in self._sets if each.basis == "strength" and each.status == "current"]
        options = [(r, each, one) for r, each in strength or self._sets for one in combinations_of(each)]
        reading, listed, nearest = min(
            options,
            key=lambda option: (_gap(option[2], factors) // 1, -sum(option[2].get(kind, 0) for kind in factors)),
        )
        right = {kind: nearest[kind] for kind in factors if kind in nearest}
        kind, origin = self._origin(factors)
        message = (
            f"{shown(factors)} is not a load combination of {reading.pack.name}, which has {shown(right)}.{origin}"
        )
        is_unsafe = bool(written.amounts) and _effect(factors, written.amounts) < _effect(right, written.amounts)
        stated = [line.at for line in self.loads.sheet.lines for each in in_text(line) if each.factors == factors]
        return Breach(
            kind,
            reading.authority(listed),
            message,
            written.at,
            f"Use the combinations of {reading.pack.name}, or say what permits others.",
            (*pins, *stated, *(figure.at for figure in written.figures)),
            shown(right),
            proved=reading.is_named and kind is not Kind.FACTOR and is_unsafe,
        )

    def _origin(self, factors: Combination) -> tuple[Kind, str]:
        """Whose factors they are, if they are anyone's."""
        for reading in self.readings:
            for listed in reading.pack.combinations:
                if listed.origin and lists(listed, factors):
                    return Kind.FOREIGN_COMBINATION, f" Those factors are from {listed.origin}."
        for pack, is_mentioned in self.other_packs():
            for listed in pack.combinations:
                if listed.status == "current" and lists(listed, factors):
                    kind = Kind.MIXED_STANDARDS if is_mentioned else Kind.FOREIGN_COMBINATION
                    return kind, f" Those factors are from {pack.name}, and do not go with this standard's resistances."
        return Kind.FACTOR, ""

    def _skipped(self, written: list[Written]) -> Iterator[Breach]:
        sheet = self.loads.sheet
        if any(
            each for line in sheet.lines_of(Part.QUESTION) if line.asks and not sheet.is_code for each in in_text(line)
        ):
            return  # The question chose the combination.
        factored = [each for each in written if each.is_factored]
        tried = factored or [each for each in written if not phrases("@serviceability").found_in(each.line.text)]
        worked = [each for each in tried if each.amounts]
        if not worked:
            return
        basis = "strength" if factored else "allowable"
        if not factored and not phrases("@allowable_design").found_in(self.readings[0].all_text):
            return
        fitting = [(r, s) for r, s in self._sets if s.basis == basis and all(lists(s, each.factors) for each in tried)]
        fitting = [pair for pair in fitting if pair[1].status == "current"] or fitting
        fitting = [pair for pair in fitting if pair[0].edition] or fitting
        found = [self._governing(reading, listed, worked, tried) for reading, listed in fitting]
        if found and all(found) and found[0]:
            yield found[0]

    def _governing(
        self, reading: Reading, listed: Combinations, worked: list[Written], tried: list[Written]
    ) -> Breach | None:
        first = max(worked, key=lambda each: len(each.amounts))
        others = self._other_loads(first)
        amounts = {kind: value for kind, (value, _) in others.items()}
        for each in (*worked, first):
            amounts |= {kind: value for kind, value in each.amounts.items() if each is first or kind in amounts}
        is_reversed = any(value < 0 for value in amounts.values()) and amounts.get("D", 0) > 0
        for sense in (1, -1) if is_reversed else (1,):
            if sense < 0 and not phrases("@opposing").found_in(reading.all_text):
                continue
            acting = {kind: value for kind, value in amounts.items() if kind == "D" or value * sense > 0}
            best = max(combinations_of(listed), key=lambda each: sense * _effect(each, acting))  # noqa: B023
            needed = sense * _effect(best, acting)
            reached = max(sense * _effect(each.factors, amounts) for each in tried)
            asks_for_it = sense > 0 and any(min(each.amounts.values()) >= 0 for each in worked) or sense < 0
            if asks_for_it and needed > max(reached, 0) * (1 + _GOVERNS_BY) and not self._is_stated(needed, first):
                right = {kind: factor for kind, factor in best.items() if acting.get(kind)}
                pins = [*(each.at for each in tried), *(at for kind, (_, at) in others.items() if kind in right)]
                return self._breach(reading, listed, first, right, (sense * needed, sense * reached), pins)
        return None

    def _other_loads(self, written: Written) -> dict[str, tuple[float, Pin]]:
        """Loads that the combination leaves out, where one value of each is stated in the units of those that it has."""
        like = next((figure for figure in written.figures if self.loads.kind_of(figure)), None)
        found: dict[str, dict[float, Pin]] = {}
        for figure in self.loads.sheet.figures if like else ():
            kind = self.loads.kind_of(figure)
            if like and kind and kind not in written.amounts and (value := self._value_like(figure, like, kind)):
                found.setdefault(kind, {}).setdefault(-abs(value) if self.loads.opposes(figure) else value, figure.at)
        return {
            kind: next(iter(values.items())) for kind, values in found.items() if len({abs(v) for v in values}) == 1
        }

    def _value_like(self, figure: Figure, like: Figure, kind: str) -> float | None:
        units = self.loads.sheet.units
        if figure.unit and like.unit:
            is_alike = units.measure(figure.unit).dim == units.measure(like.unit).dim
            return in_unit(figure.value, figure.unit, like.unit, units) if is_alike else None
        is_named = distance_of(phrases(common("loads")[kind]["names"]), figure) is not None
        return figure.value if is_named and not figure.unit else None

    def _is_stated(self, needed: float, first: Written) -> bool:
        """The work has the governing value, though we could not read how it got there."""
        own = _effect(first.factors, first.amounts)
        scales = {1.0, first.result.value / own if first.result and own else 1.0}
        values = (abs(figure.value) for figure in self.loads.sheet.worked if not self.loads.kind_of(figure))
        return any(
            math.isclose(value, abs(needed * scale), rel_tol=_GOVERNS_BY / 2) for value in values for scale in scales
        )

    def _breach(
        self,
        reading: Reading,
        listed: Combinations,
        first: Written,
        right: Combination,
        effects: tuple[float, float],
        pins: list[Pin],
    ) -> Breach:
        needed, reached = effects
        like = next(figure for figure in first.figures if self.loads.kind_of(figure))
        message = (
            f"{shown(right)} governs and was not checked: it gives {like.shown(needed)}, against {like.shown(reached)}."
        )
        return Breach(
            Kind.SKIPPED_COMBINATION,
            reading.authority(listed),
            message,
            first.at,
            "Check that combination, or say why its loads do not act together.",
            (*pins, *(decision.line.at for decision in self.loads.sheet.decisions[-1:])),
            f"{shown(right)} = {like.shown(needed)}",
            proved=reading.is_named and reached * needed > 0 and self._overturns(first, needed / reached),
            inferred=True,
        )

    def _overturns(self, first: Written, increase: float) -> bool:
        """A check that rests on the combination passes as written, and fails with the larger load."""
        sheet = self.loads.sheet
        ratios = (
            in_unit(demand.value, demand.unit, capacity.unit, sheet.units) / capacity.value
            for demand, capacity in sheet.trials
            if capacity.value and first.result in demand.lineage()
        )
        return any(ratio <= 1 < ratio * increase for ratio in ratios)
