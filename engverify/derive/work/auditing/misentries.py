"""Signs, units and zeros that go astray between a stated value and the working that uses it."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.auditing import balances, labels, scales, signs, two_way
from engverify.derive.work.auditing.sums import sums_in
from engverify.derive.work.auditing.words import names
from engverify.derive.work.deciding.trials import slack
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Misentry, Place, Trial

_MORE = 1.1
_FINDERS = (
    signs.lost_in_difference,
    signs.lost_from_a_level,
    signs.double_negative,
    signs.against_convention,
    two_way.against_two_way_rule,
    signs.flipped_in_signed_sum,
    signs.against_wording,
    balances.against_stated_balance,
    signs.loss_as_gain,
    signs.reduction_added,
    signs.addition_taken_off,
    signs.reversed_difference,
    signs.reversed_offset,
    signs.sum_for_difference,
    signs.part_added_to_part,
    scales.in_wrong_unit,
    scales.mixed_in_sum,
    scales.offset_on_difference,
    scales.radians_as_cycles,
    labels.decimal_as_binary,
    labels.level_from_another_reference,
    labels.rise_as_temperature,
    scales.span_without_its_zero,
    scales.against_its_coefficient,
    labels.real_as_apparent,
    scales.mislabelled_result,
)


def find_misentries(pool: Pool) -> Iterator[Misentry]:
    """At most one for each step whose arithmetic holds. Where a case shows no working, the entries are our own."""
    for result in pool.results if pool.shows_working or not pool.is_case else ():
        if result.recipe and result.sentence and result.mention and not result.faulty:
            slips = (slip for find in _FINDERS for slip in find(result, pool))
            if slip := next(slips, None):
                yield Misentry(Place(result.sentence, result.mention.span), *slip)


def helpful_losses(pool: Pool, trials: list[Trial]) -> Iterator[Misentry]:
    """A loss or a headwind is added, and the check is the easier to pass for it."""
    for result in (each for each in pool.results if not each.faulty and not each.name & names("drains")):
        added = (term.lone.entry for terms in sums_in(result) for term in terms[1:] if term.lone and term.sign > 0)
        for loss in (entry for entry in added if entry.is_fact and entry.name & names("drains") and entry.value() > 0):
            resting = (trial for trial in trials if any(result in side.lineage() for side in trial.sides))
            gains = [slack(trial, {loss: _MORE * loss.value()}) - slack(trial) for trial in resting]
            if gains and min(gains) > 0 and result.sentence and result.mention:
                why = f"{loss} is added, so that it helps the check where it should count against it"
                yield Misentry(Place(result.sentence, result.mention.span), why, loss)
