"""Sets the factors of the work's load combinations against those of the packs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from engverify.derive.standards.binding import Reading
from engverify.derive.standards.governing import Governing
from engverify.derive.standards.loads import Loads, Written, in_text
from engverify.derive.standards.records import Breach, Kind
from engverify.packs.combinations import Combination, combinations_of, effect, lists, shown
from engverify.packs.phrases import phrases
from engverify.packs.schema import Combinations, Pack


@dataclass(frozen=True, eq=False)
class Combining:
    readings: Sequence[Reading]
    loads: Loads
    other_packs: Callable[[], list[tuple[Pack, bool]]]
    """The packs that the work does not follow, and whether it mentions each."""

    @cached_property
    def _sets(self) -> list[tuple[Reading, Combinations]]:
        """Those in force; first those of a standard whose edition the work names."""
        found = [(reading, listed) for reading in self.readings for listed in reading.pack.combinations]
        in_force = [(r, each) for r, each in found if each.status != "superseded" and r.triggers(each) is not None]
        return sorted(in_force, key=lambda pair: pair[0].edition is None)

    def breaches(self) -> Iterator[Breach]:
        known = {kind for _, listed in self._sets for each in combinations_of(listed) for kind in each}
        written = [each for each in self.loads.written if known >= set(each.factors) and not self._is_aside(each)]
        unlisted = [each for each in written if self._is_for_strength(each) and not self._is_permitted(each)]
        if unlisted:
            same = [each for each in unlisted if each.factors == unlisted[0].factors]
            yield self._unlisted(max(same, key=lambda each: bool(each.result)), same)
        elif not self.loads.sheet.rejects and not self._is_chosen_by_question():
            yield from self._skipped([each for each in written if not each.is_one_variable_load])

    def _is_for_strength(self, written: Written) -> bool:
        """Factors below 1 are those of allowable stress design only where nothing speaks of serviceability."""
        if written.is_factored or min(written.factors.values()) >= 1:
            return written.is_factored
        text = self.readings[0].all_text
        is_allowable = phrases("@allowable_design").found_in(text) and not phrases("@serviceability").found_in(text)
        return bool(is_allowable and written.amounts) and any(listed.basis == "allowable" for _, listed in self._sets)

    def _is_aside(self, written: Written) -> bool:
        """Mentioned for comparison beside the one that is used, or only our guess at working that is not shown."""
        if (
            written.result
            and written.result.is_guessed
            and written.figures
            and self._origin(written.factors)[0] is Kind.FACTOR
        ):
            return not self._is_listed(written.factors) and not any(in_text(written.line))
        is_idle = written.result not in self.loads.sheet.uses
        has_rival = any(each.is_factored and self._is_listed(each.factors) for each in self.loads.written)
        is_dismissed = written.result is None or bool(phrases("@set_aside").found_in(written.line.text))
        return is_idle and has_rival and is_dismissed and not self._is_listed(written.factors)

    def _is_listed(self, factors: Combination) -> bool:
        return any(lists(listed, factors) for _, listed in self._sets)

    def _is_permitted(self, written: Written) -> bool:
        sets = (listed for _, listed in self._sets if listed.basis == "strength" or not written.is_called_factored)
        return any(lists(listed, written.factors) for listed in sets)

    def _is_chosen_by_question(self) -> bool:
        sheet = self.loads.sheet
        asking = [line for line in sheet.lines if line.asks and not sheet.is_code]
        return any(any(in_text(line)) or phrases("@one_combination").found_in(line.text) for line in asking)

    def _unlisted(self, written: Written, same: list[Written]) -> Breach:
        factors = written.factors
        reading, listed, right = self._counterpart(factors, "strength" if written.is_factored else "allowable")
        kind, origin = self._origin(factors)
        name, proper = reading.pack.name, shown(right, listed)
        sort = "strength combination" if written.is_called_factored else "load combination"
        stated = [line.at for line in self.loads.sheet.lines for each in in_text(line) if each.factors == factors]
        is_unsafe = effect(factors, written.amounts) < effect(right, written.amounts)
        return Breach(
            kind,
            reading.authority(listed),
            f"{shown(factors, listed)} is not a {sort} of {name}, which has {proper}.{origin}",
            written.at,
            f"Use the combinations of {name}, or say what permits others.",
            (*(each.at for each in same), *stated, *(figure.at for figure in written.figures)),
            proper,
            proved=reading.is_named and kind is not Kind.FACTOR and is_unsafe and not written.is_one_variable_load,
            is_on_loads=True,
        )

    def _counterpart(self, factors: Combination, basis: str) -> tuple[Reading, Combinations, Combination]:
        """The combination of the same loads that has the same one in the lead."""
        leading = max(factors, key=lambda kind: factors[kind] * (kind != "D"))
        options = [(reading, listed, each) for reading, listed in self._sets for each in combinations_of(listed)]
        reading, listed, nearest = min(
            options,
            key=lambda option: (
                (option[1].basis, option[1].status) != (basis, "current"),
                len(set(factors) - set(option[2])),
                -option[2].get(leading, 0),
                abs(option[2].get("D", 0) - factors.get("D", 0)),
            ),
        )
        return reading, listed, {kind: nearest[kind] for kind in factors if kind in nearest}

    def _origin(self, factors: Combination) -> tuple[Kind, str]:
        """Whose factors they are, if they are anyone's."""
        if any(listed.basis == "allowable" and lists(listed, factors) for _, listed in self._sets):
            return Kind.FACTOR, " Those factors are for allowable stress design."
        for listed in (listed for reading in self.readings for listed in reading.pack.combinations):
            if listed.origin and lists(listed, factors):
                return Kind.FOREIGN_COMBINATION, f" Those factors are from {listed.origin}."
        for pack, is_mentioned in sorted(self.other_packs(), key=lambda pair: (not pair[1], bool(pair[0].loads_from))):
            if any(listed.status == "current" and lists(listed, factors) for listed in pack.combinations):
                kind = Kind.MIXED_STANDARDS if is_mentioned else Kind.FOREIGN_COMBINATION
                return kind, f" Those factors are from {pack.name}, and do not go with this standard's resistances."
        return Kind.FACTOR, ""

    def _skipped(self, written: list[Written]) -> Iterator[Breach]:
        """Only where it governs in every set of combinations that the work could be following."""
        factored = [each for each in written if each.is_factored]
        tried = factored or [each for each in written if not phrases("@serviceability").found_in(each.line.text)]
        is_for_strength = factored or phrases("@allowable_design").found_in(self.readings[0].all_text)
        if not is_for_strength or not any(each.amounts for each in tried):
            return
        basis = "strength" if factored else "allowable"
        fitting = [(r, s) for r, s in self._sets if s.basis == basis and all(lists(s, each.factors) for each in tried)]
        fitting = [pair for pair in fitting if pair[1].status == "current"] or fitting
        fitting = [pair for pair in fitting if pair[0].edition] or fitting
        governing = Governing(self.loads, tried)
        found = [governing.skipped(reading, listed) for reading, listed in fitting]
        yield from filter(None, found[:1] if all(found) else ())
