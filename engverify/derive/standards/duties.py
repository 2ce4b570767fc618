"""What a pack expects the work to show: its required factors and limit states, and that its rules cover the case."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from engverify.derive.standards.binding import Reading
from engverify.derive.standards.records import Authority, Breach, Kind
from engverify.derive.standards.sheet import Decision, Part, products_in
from engverify.model.pins import Pin
from engverify.packs.schema import Duty, LimitState

_ROUNDED = 0.002
_MOST_PINS = 6


def duty_breaches(reading: Reading) -> Iterator[Breach]:
    if reading.sheet.rejects or not reading.sheet.lines_of(Part.WORK):
        return
    for kind, duties, needed in (
        (Kind.OUTSIDE_RULES, reading.pack.exclusions, "Use the rules that cover this case, or say why these do."),
        (Kind.OMITTED_FACTOR, reading.pack.required_factors, "Apply it, or say why it does not apply."),
    ):
        for duty in duties:
            if (pins := _owed(reading, duty)) is not None:
                at, *others = _working_lines(reading, duty)
                yield Breach(kind, reading.authority(duty), duty.says, at, needed, (*pins, *others), inferred=True)
    yield from _unchecked_limit_states(reading)


def _owed(reading: Reading, duty: Duty) -> list[Pin] | None:
    """The lines that make it due, or None where it is not due or is shown."""
    pins = reading.triggers(duty)
    if pins is None or reading.phrases(duty.shown_by).mentioned_in(text := _work_text(reading)):
        return None
    if duty.about and not reading.says(duty.about, text):
        return None
    has_number = _has_own_number(reading, duty) if duty.shared_with else _count(duty, reading.sheet.numbers) > 0
    is_used = bool(duty.uses) and any(each.figure in reading.sheet.uses for each in reading.bound[duty.uses])
    return None if has_number or is_used or (duty.met_if and any(reading.values(duty.met_if))) else pins


def _count(duty: Duty, values: Iterable[float | None]) -> int:
    return sum(any(math.isclose(value or 0, each, rel_tol=_ROUNDED) for each in duty.numbers) for value in values)


def _has_own_number(reading: Reading, duty: Duty) -> bool:
    """Some calculation has more of its numbers than the other factor accounts for."""
    return any(
        _count(duty, (operand.value for product in products_in(terms) for operand in product.operands))
        > reading.says(duty.shared_with, result.label)
        for result in reading.sheet.worked
        for terms in result.sums
    )


def _work_text(reading: Reading) -> str:
    return " . ".join(line.text for line in reading.sheet.lines_of(Part.WORK))


def _working_lines(reading: Reading, duty: Duty) -> list[Pin]:
    """Where it belongs: the calculations on its subject, then the other results and the decision."""
    sheet = reading.sheet
    results = [figure for figure in sheet.worked if figure.sums] or sheet.worked
    on_subject = [
        figure for figure in results if any(reading.says(listed, figure.label) for listed in (duty.about, *duty.when))
    ]
    pins = [
        *(each.at for each in (on_subject or results)[:_MOST_PINS]),
        *(each.line.at for each in sheet.decisions[-1:]),
    ]
    return pins or [sheet.lines_of(Part.WORK)[-1].at]


def _unchecked_limit_states(reading: Reading) -> Iterator[Breach]:
    if not reading.sheet.decisions or not reading.sheet.worked:
        return
    decision = reading.sheet.decisions[-1]
    narrowing = _narrowing(reading, decision)
    asked = [state for state in reading.pack.limit_states if narrowing is None or _is_within(reading, state, narrowing)]
    owed = {
        state: pins
        for state in asked
        if (pins := _owed(reading, state)) is not None and not _is_dealt_with(reading, state)
    }
    if owed:
        confirmed = sorted({state.confirmed_by for state in owed})
        yield Breach(
            Kind.LIMIT_STATE,
            Authority(
                reading.pack.name, "; ".join(state.clause for state in owed), confirmed[0] and ", ".join(confirmed)
            ),
            f"This is called adequate with no check of {' or '.join(state.says for state in owed)}.",
            decision.line.at,
            "Check it, say why it does not govern, or limit the conclusion to what was checked.",
            tuple(pin for pins in owed.values() for pin in pins),
            inferred=True,
        )


def _narrowing(reading: Reading, decision: Decision) -> str | None:
    """The words that limit the claim to some aspects of the design; None where it is about the whole."""
    if reading.says("@sweeping", decision.line.text):
        return None
    asking = [line.text for line in reading.sheet.lines if line.asks]
    limiting = [
        line.text for line in reading.sheet.lines_of(Part.QUESTION, Part.WORK) if _limits_scope(reading, line.text)
    ]
    for texts in (limiting, [decision.words], asking[:1] if reading.sheet.is_code else asking):
        if reading.says("@aspects", text := " . ".join(texts)):
            return text
    return None


def _limits_scope(reading: Reading, text: str) -> bool:
    return reading.says("@scoping", text) and reading.says("@aspects", text)


def _is_within(reading: Reading, state: LimitState, narrowing: str) -> bool:
    return reading.says(state.part_of, narrowing) and not reading.says(state.apart_from, narrowing)


def _is_dealt_with(reading: Reading, state: LimitState) -> bool:
    """The question or the evidence says that it is taken care of."""
    about = reading.phrases(state.shown_by)
    lines = (line for line in reading.facts if about.mentioned_in(line.text) and not line.text.rstrip().endswith("?"))
    return bool(reading.line_saying("@dealt_with", lines))
