"""Signs, units and zeros that go astray between a stated value and the working that uses it."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.auditing import balances, scales, signs
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Misentry, Place

_FINDERS = (
    signs.lost_in_difference,
    signs.double_negative,
    signs.against_convention,
    signs.flipped_in_signed_sum,
    signs.against_wording,
    balances.against_stated_balance,
    signs.loss_as_gain,
    signs.reversed_difference,
    signs.sum_for_difference,
    signs.part_added_to_part,
    scales.in_wrong_unit,
    scales.mixed_in_sum,
    scales.offset_on_difference,
    scales.radians_as_cycles,
    scales.mislabelled_result,
)


def find_misentries(pool: Pool) -> Iterator[Misentry]:
    """At most one for each step whose arithmetic holds."""
    for result in pool.results:
        if result.recipe and result.sentence and result.mention and not result.faulty:
            slips = (slip for find in _FINDERS for slip in find(result, pool))
            if slip := next(slips, None):
                yield Misentry(Place(result.sentence, result.mention.span), *slip)
