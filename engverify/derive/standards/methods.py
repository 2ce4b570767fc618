"""Loads and strengths must come from one method: factored with factored, service with allowable."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from engverify.derive.standards.binding import Reading
from engverify.derive.standards.loads import LOAD_FACTORS, Loads
from engverify.derive.standards.records import Breach, Kind
from engverify.derive.standards.sheet import Figure, Operand, Part
from engverify.derive.work.facts.entries import in_unit
from engverify.packs.phrases import spelled
from engverify.packs.schema import Basis


@dataclass(frozen=True, eq=False)
class Methods:
    reading: Reading
    basis: Basis
    loads: Loads

    def breaches(self) -> Iterator[Breach]:
        sheet = self.reading.sheet
        for demand, capacity in sheet.trials or self._guessed_trials():
            if self._is_service(demand) and self._is_design(capacity) and not sheet.rejects:
                problem = "is a service load, and is set against a factored resistance"
                yield self._breach(demand, capacity, problem, "Factor the loads, or use the allowable strength.")
                return
            if self._is_factored(demand) and self._is_allowable(capacity):
                problem = "is a factored load, and is set against an allowable strength"
                yield self._breach(demand, capacity, problem, "Use service loads, or the design strength.")
                return

    def _guessed_trials(self) -> list[tuple[Figure, Figure]]:
        """Where no comparison could be read and nothing is factored, any verdict rests on the service loads."""
        sheet = self.reading.sheet
        own = [figure for figure in sheet.figures if figure.line.part is not Part.EVIDENCE]
        if not sheet.decisions or any(map(self._is_factored, own)) or any(map(self._is_allowable, own)):
            return []
        demands, capacities = [*filter(self._is_service, sheet.worked)], [*filter(self._is_design, own)]
        pairs = [(demand, capacity) for demand in demands for capacity in capacities]
        return [pair for pair in pairs if self._are_comparable(*pair)][-1:]

    def _are_comparable(self, demand: Figure, capacity: Figure) -> bool:
        return not math.isnan(in_unit(1, demand.unit, capacity.unit, self.reading.sheet.units))

    def _named(self, listed: str, figure: Figure) -> bool:
        return self.reading.says(listed, spelled(f"{figure.name} . {figure.notation.partition('=')[0]}"))

    def _is_service(self, demand: Figure) -> bool:
        lineage = demand.lineage()
        if self._is_factored(demand) or any(self.reading.says("@serviceability", each.label) for each in lineage[:2]):
            return False
        said = any(self._named("@service_load", each) and self._named("@load_words", each) for each in lineage)
        return said or len({self.loads.kind_of(each) for each in lineage} & {"D", "L", "S"}) > 1

    def _is_factored(self, demand: Figure) -> bool:
        """By its working, or for a given value by its name: a sum of service loads is not factored by calling it Pu."""
        lineage = demand.lineage()
        if any(each.is_factored and each.result in lineage for each in self.loads.written):
            return True
        operands = (operand for figure in lineage for product in figure.products for operand in product.operands)
        given = (each for each in lineage if not each.sums and not self._named("@service_load", each))
        return any(map(_is_load_factor, operands)) or any(
            self._named("@factored_load", each) and not self._restates_service(each) for each in given
        )

    def _restates_service(self, figure: Figure) -> bool:
        return bool(figure.restates and (figure.restates.sums or self._named("@service_load", figure.restates)))

    def _is_design(self, capacity: Figure) -> bool:
        is_named = any(self._named(self.basis.design_strength, each) for each in capacity.lineage())
        return is_named and not self._is_allowable(capacity)

    def _is_allowable(self, capacity: Figure) -> bool:
        """By its own words or working, or by those of a factor in it."""
        listed = self.basis.allowable_strength
        telling = (each for each in capacity.lineage() if each is capacity or not each.unit)
        return any(self._named(listed, each) or self.reading.says(listed, each.notation) for each in telling)

    def _breach(self, demand: Figure, capacity: Figure, problem: str, needed: str) -> Breach:
        decisions = self.reading.sheet.decisions[-1:]
        shown = [each.at for each in self.reading.sheet.worked if each.restates in (demand, capacity)]
        pins = [
            demand.at,
            capacity.at,
            *shown,
            *(each.at for each in demand.lineage()[:6]),
            *(each.line.at for each in decisions),
        ]
        at = next((each for each in (demand, capacity) if each.line.part is Part.WORK), demand).at
        message = f"{demand.shown()} {problem} of {capacity.shown()}."
        return Breach(
            Kind.MIXED_METHODS, self.reading.authority(self.basis), message, at, needed, tuple(pins), inferred=True
        )


def _is_load_factor(operand: Operand) -> bool:
    is_a_measure = bool(operand.figures) and all(figure.unit for figure in operand.figures)
    return operand.value in LOAD_FACTORS and not operand.divides and not is_a_measure
