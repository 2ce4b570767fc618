"""A size, rating or count that was selected, against the value that it must cover."""

from __future__ import annotations

import math
from dataclasses import dataclass

from engverify.derive.work.facts.entries import Entry, Overrides
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import HOLDS
from engverify.derive.work.records import Choice, Place, Trial

FLOATING_ERROR = 1e-9
ANOTHER_SCALE = 100


@dataclass(frozen=True, eq=False)
class Selection:
    place: Place
    chosen: Entry
    required: Entry
    options: dict[Entry, str]
    """Each option that could have been chosen, with its name; none for a count or a round size."""
    upwards: bool
    """The chosen value must be at least the required one, and not at most."""
    must_be_best: bool
    certain: bool = True
    step: int = 1
    """A count is to be a multiple of this."""

    def covers(self, option: Entry, overrides: Overrides | None = None) -> bool:
        return HOLDS["≤" if self.upwards else "≥"](self.required.value_in(option, overrides), option.number.value)

    def best(self, overrides: Overrides | None = None) -> str | None:
        """The name of the nearest option that suffices."""
        if not self.options:
            return self._best_count(overrides)
        enough = [option for option in self.options if self.covers(option, overrides)]
        nearest = (min if self.upwards else max)(enough, key=lambda option: option.value_in(self.chosen), default=None)
        return self.options[nearest] if nearest else None

    def _best_count(self, overrides: Overrides | None) -> str | None:
        needed = self.required.value_in(self.chosen, overrides)
        if self.chosen.number.unit or not math.isfinite(needed):
            return None
        sets = needed / self.step
        return str(
            self.step * (math.ceil(sets - FLOATING_ERROR) if self.upwards else math.floor(sets + FLOATING_ERROR))
        )

    @property
    def trial(self) -> Trial:
        demand, capacity = (self.required, self.chosen) if self.upwards else (self.chosen, self.required)
        return Trial(demand, capacity, self.place, self.certain)

    @property
    def choice(self) -> Choice:
        value = str(self.chosen) if self.chosen.number.unit else f"{self.chosen.number.value:g}"
        name = self.options.get(self.chosen) or value
        pins = tuple(dict.fromkeys([self.required.at, *(option.at for option in self.options)]))
        suffices = self.covers(self.chosen)
        # So far apart, the two may be on different scales: one in millions, perhaps.
        is_sure = (
            self.certain
            and 1 / ANOTHER_SCALE
            < abs(self.required.value_in(self.chosen)) / (abs(self.chosen.value()) or 1)
            < ANOTHER_SCALE
        )
        return Choice(self.place, name, self.required, suffices, self.best(), self.must_be_best, pins, is_sure)


def options_beside(provision: Provision, pool: Pool) -> list[Entry]:
    """The values of its list, or of its column in a table, itself included."""
    if listed := provision.mention.options:
        peers = [p for p in pool.provisions if p.sentence is provision.sentence and p.mention.options == listed]
    else:
        peers = _column(provision, pool)
    return [peer.entry for peer in peers if peer.entry]


def _column(provision: Provision, pool: Pool) -> list[Provision]:
    cells = [p for p in pool.provisions if p.item is provision.item and p.row] if provision.row else []
    if len({id(cell.row) for cell in cells}) < 2:
        return []
    return [cell for cell in cells if cell.column == provision.column and not (cell.mention.upper or cell.bound)]
