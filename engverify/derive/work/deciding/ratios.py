"""Trials made through a utilisation, a safety factor or a margin."""

from __future__ import annotations

from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.operations import PER_CENT, last_operator, two_parts
from engverify.derive.work.deciding.roles import NAMED, is_called_margin, role
from engverify.derive.work.deciding.trials import oriented
from engverify.derive.work.deciding.vocabulary import names
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Comparison, Place, Trial
from engverify.model.expressions import Number


def against_unity(comparison: Comparison, pool: Pool) -> Trial | None:
    """A ratio set against 1, or a margin against 0, takes its sense from what it is made of."""
    for ratio, bound in (comparison.left, comparison.right), (comparison.right, comparison.left):
        if bound.origin not in (Origin.WORKED_OUT, Origin.DECLARED) or bound.recipe:
            continue
        if bound.number.value == 0:
            return Trial(bound, ratio, comparison.place, certain=False)
        if not any(bound.measure.dim) and bound.number.value == (PER_CENT if bound.number.unit else 1):
            return _ratio_trial(ratio, bound, comparison.place, pool)
    return None


def _ratio_trial(ratio: Entry, unity: Entry, place: Place, pool: Pool) -> Trial:
    parts = _like_parts(ratio, "/")
    inner = oriented(*parts, None, pool) if parts else None
    if parts and inner:
        is_safety_factor = inner.capacity is parts[0]
    else:
        is_safety_factor = role(ratio, pool) > 0 or bool(ratio.name & names("safety_factor"))
    demand, capacity = (unity, ratio) if is_safety_factor else (ratio, unity)
    return Trial(demand, capacity, place, certain=bool(inner and inner.certain))


def behind_ratio(entry: Entry, pool: Pool) -> Trial | None:
    """A utilisation or a margin that nothing else is done with."""
    is_taken_further = entry in pool.operands or any(source is entry for source, _ in pool.rounded.values())
    if is_taken_further or entry.sentence is None or entry.mention is None:
        return None
    if not entry.number.unit and entry.mention.counted - names("ratios"):
        return None  # "It needs 200 / 45 = 4.44 bolts" is a count, and no utilisation.
    place = Place(entry.sentence, entry.mention.clause)
    quotient = _like_parts(entry, "/")
    is_margin = is_called_margin(entry) or entry.sentence.verdicts
    parts = quotient or (_like_parts(entry, "-") if is_margin else None)
    unity = Entry(Number((0, 0), 1.0), Origin.WORKED_OUT, entry.at, entry.units)
    if parts is None:
        is_named = entry.name & names("utilisation") and not entry.number.unit and entry.sentence.verdicts
        return Trial(entry, unity, place, certain=False) if is_named and last_operator(entry) == "/" else None
    is_utilisation = quotient and entry.name & names("utilisation")
    trial = Trial(*parts, place, certain=True) if is_utilisation else _clear_trial(parts, place, pool)
    if trial is None or comparable(*parts):
        return trial
    demand, capacity = (entry, unity) if trial.demand is parts[0] else (unity, entry)
    return Trial(demand, capacity, place, certain=False)


def _clear_trial(parts: tuple[Entry, Entry], place: Place, pool: Pool) -> Trial | None:
    """Most ratios check nothing, so one side must be on offer or the other plainly required."""
    trial = oriented(*parts, place, pool, sure=False)
    if trial is None:
        return None
    demand, capacity = role(trial.demand, pool), role(trial.capacity, pool)
    is_proportion = all(part.origin is Origin.QUESTION for part in parts) and capacity - demand < NAMED
    return trial if (demand <= 0 < capacity or demand < -NAMED or capacity > NAMED) and not is_proportion else None


def _like_parts(entry: Entry, operator: str) -> tuple[Entry, Entry] | None:
    parts = two_parts(entry, operator)
    if parts is None:
        return None
    units_cancel = operator == "/" and not entry.number.unit and all(part.number.unit for part in parts)
    return parts if units_cancel or comparable(*parts) else None
