"""A listed size that is picked by trying it in the working, so that the check is on something that follows from it."""

from __future__ import annotations

from dataclasses import dataclass

from engverify.derive.work.deciding.choices import Selection
from engverify.derive.work.deciding.picking import wants_best
from engverify.derive.work.deciding.trials import passes, slack
from engverify.derive.work.facts.entries import Entry, Overrides
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Place, Trial


@dataclass(frozen=True, eq=False, kw_only=True)
class _Substitution(Selection):
    model: Trial
    tried: Entry
    """The option that went into the model."""

    def covers(self, option: Entry, overrides: Overrides | None = None) -> bool:
        return passes(self.model, {**(overrides or {}), self.tried: option.value_in(self.tried)})

    @property
    def trial(self) -> Trial:
        return self.model


def by_substitution(
    chosen: Entry, options: list[Entry], place: Place, trials: list[Trial], pool: Pool
) -> Selection | None:
    """As in "14 bits give a step of 0.2 mV, under the 0.4 mV needed, so use 14 bits"."""
    models = [(trial, found[0]) for trial in trials if len(found := _options_in(trial, options)) == 1]
    fixed = {side for trial, tried in models for side in trial.sides if tried not in side.lineage()}
    if len(fixed) != 1:
        return None
    model, tried = next(((trial, tried) for trial, tried in reversed(models) if passes(trial)), models[-1])
    upwards = slack(model, {tried: 2 * tried.value()}) > slack(model)
    named, must_be_best = {option: str(option) for option in options}, wants_best(place, pool)
    return _Substitution(place, chosen, fixed.pop(), named, upwards, must_be_best, False, model=model, tried=tried)


def _options_in(trial: Trial, options: list[Entry]) -> list[Entry]:
    inputs = {source for side in trial.sides for source in side.lineage() - {side}}
    return [option for option in options if option in inputs]
