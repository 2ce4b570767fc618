"""A stated count or round size that was taken from a result: 17 bolts for 16.4, or 450 mm for 432 mm."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import replace

from engverify.derive.work.facts.entries import Entry, Origin, Recipe, operand_for, worked_out
from engverify.derive.work.facts.steps import steps
from engverify.derive.work.solving.stated import Stated
from engverify.derive.work.solving.terms import atom, entry_for, joined
from engverify.derive.work.solving.vocabulary import names_for
from engverify.model.expressions import Binary, Call, Number

_ADDS_ONE = re.compile(r"(?i)\b(?:add|adding|plus) one\b|\bone (?:more|extra)\b")
_RECENT_RESULTS = 3
_LONGEST_ROUND_UP = 1.5
_FURTHEST_COUNT = 2.0
_ROUND_FIGURES = 2
_WHOLE_FIGURES = 4
_ROUNDERS: dict[str, Callable[[float], int]] = {"ceil": math.ceil, "floor": math.floor, "round": round}


def direction(stated: Stated) -> str:
    """Which way it should round, by its own words or else by the question's: ceil, floor or round."""
    sentence = stated.sentence
    if stated.cued("downwards", "upwards"):
        return "floor" if stated.cued("downwards") else "ceil"
    is_an_order = sentence.plain.startswith("Fit ")  # Unlike "19 fit".
    most, least = stated.cued("most") and not is_an_order, stated.cued("least") or is_an_order
    if not most and not least:
        bounds = {cue.span for cue in sentence.found("≤")}  # The "at most" of another number's limit.
        if any(cue.span not in bounds for cue in sentence.found("most")) and not sentence.has("least"):
            return "floor"
        most, least = bool(stated.pool.asked("most")), bool(stated.pool.asked("least"))
    if not most and not least and not stated.number.unit:
        return "round"
    return "floor" if most and (not least or sentence.has("most", stated.mention.lead)) else "ceil"


def rounded_choice(stated: Stated) -> Entry | None:
    """From one of the results just before it."""
    latest = [seen.entry for seen in reversed(stated.pool.appearances) if seen.entry.recipe]
    for entry in latest[:_RECENT_RESULTS]:
        if stated.is_like(entry) or (stated.number.unit and not entry.number.unit) or _unit_follows(stated, entry):
            needed = entry.value_in(stated.number, as_written=True)
            is_count = _is_chosen_count(stated, needed) and not any(entry in later.inputs for later in latest)
            if _is_next_whole(stated, needed) or _is_round_size(stated, needed) or is_count:
                return rounded_from(stated, entry)
    return None


def with_spares(stated: Stated) -> Entry | None:
    """The count just chosen, plus the standby units that the evidence asks for."""
    pool = stated.pool
    duty = next((entry for entry in reversed(pool.rounded) if not entry.number.unit), None)
    if duty is None or stated.number.unit or not stated.sentence.terms() & names_for("spare"):
        return None
    for spare in filter(_counts_spares, pool.provision_of):
        if duty.number.value + spare.number.value == stated.number.value:
            return entry_for(joined("+", atom(duty), atom(spare)), stated.place.at, pool.units)
    return None


def one_more(stated: Stated) -> Entry | None:
    """The posts round so many spaces, or a count to which the sentence says that one is added."""
    counts = [seen for seen in stated.pool.appearances if seen.entry.origin is Origin.RESULT][-1:]
    for seen in counts if not stated.number.unit else ():
        is_said = seen.mention.counted & names_for("spaces") or _ADDS_ONE.search(stated.sentence.plain)
        if is_said and not seen.entry.number.unit and seen.entry.number.value + 1 == stated.number.value:
            count = operand_for(seen.entry)
            return worked_out(
                Binary((0, 0), "+", count.node, Number((0, 0), 1.0)), [count], stated.place.at, stated.pool.units
            )
    return None


def _counts_spares(entry: Entry) -> bool:
    return bool(entry.sentence and not entry.number.unit and entry.sentence.terms() & names_for("spare"))


def next_multiple(stated: Stated) -> Entry | None:
    """The evidence says to round up to a step, and this is a multiple of it beside a result."""
    number = stated.number
    required = next(filter(stated.is_like, reversed(stated.pool.results)), None)
    for step in filter(stated.is_like, steps(stated.pool)):
        size = step.value_in(number)
        is_multiple = size and math.isclose(number.value / size, round(number.value / size))
        if required and is_multiple and abs(number.value - required.value_in(number)) < size:
            return rounded_from(stated, required)
    return None


def rounded_from(stated: Stated, required: Entry) -> Entry:
    """Records the choice, for the rules on selections to judge."""
    way, operand = direction(stated), operand_for(required)
    needed = required.value_in(stated.number, as_written=True)
    follows = not stated.number.unit and stated.number.value == _ROUNDERS[way](needed)
    recipe = Recipe(Call((0, 0), way, (operand.node,)), (operand,)) if follows else None
    chosen = replace(stated.as_entry(Origin.RESULT), recipe=recipe)
    must_suffice = way == "round" and (not follows or stated.mention.counted)
    stated.pool.rounded[chosen] = (required, "ceil" if must_suffice else way)
    stated.pool.operands |= required.lineage()
    return chosen


def _unit_follows(stated: Stated, entry: Entry) -> bool:
    """The "in" of "8 in each side" reads as a word, and is the unit after a result in inches."""
    unit = entry.number.unit
    return unit is not None and stated.sentence.plain.startswith(f" {unit.text} ", stated.mention.span[1])


def _is_next_whole(stated: Stated, needed: float) -> bool:
    may_be_chosen = not stated.number.unit or stated.cued("selection")
    return may_be_chosen and stated.is_whole and 0 < abs(stated.number.value - needed) < 1


def _is_round_size(stated: Stated, needed: float) -> bool:
    is_safe_floor = stated.mention.bound == "≥" and needed <= stated.number.value < needed + stated.number.step
    is_chosen = stated.cued("selection") or stated.pool.has_cue("rounding") or is_safe_floor
    if not is_chosen or not stated.number.unit or steps(stated.pool) or not needed > 0:
        return False
    is_round = stated.figures <= (_WHOLE_FIGURES if stated.is_whole else _ROUND_FIGURES)
    return is_round and 1 / _LONGEST_ROUND_UP < stated.number.value / needed < _LONGEST_ROUND_UP


def _is_chosen_count(stated: Stated, needed: float) -> bool:
    """Eight bolts for 6.3: further off than the next whole number."""
    if stated.number.unit or not stated.is_whole or not stated.mention.counted or needed % 1 == 0:
        return False
    is_near = 1 / _FURTHEST_COUNT < stated.number.value / needed < _FURTHEST_COUNT
    return is_near and stated.cued("selection", "least", "most")
