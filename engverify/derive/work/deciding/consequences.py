"""Each fix carried through the later steps, and how far an input can move before the decision flips."""

from __future__ import annotations

import math

from engverify.derive.work.deciding.trials import described, passes
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.pool import Pool
from engverify.derive.work.records import Trial, Work
from engverify.model.expressions import Span, literal
from engverify.model.pins import Pin
from engverify.model.statements import Sentence
from engverify.notation.numerals import figures
from engverify.notation.rendering import quantity

_WIDEST_MOVE = 20.0
_BISECTIONS = 24


def affected_lines(pool: Pool) -> dict[Entry, tuple[Pin, ...]]:
    return {
        entry: tuple(
            dict.fromkeys(
                seen.sentence.pin(seen.mention.span)
                for seen in pool.appearances
                if entry in seen.entry.lineage() and seen.mention is not entry.mention
            )
        )
        for entry in pool.entries
        if entry.faulty
    }


def corrected_conclusion(pool: Pool, sentences: tuple[Sentence, ...], work: Work) -> list[str]:
    if not any(entry.faulty and math.isfinite(entry.value()) for entry in pool.entries):
        return []
    lines = [_corrected(sentence, pool) for sentence in sentences]
    flipped = [ruling for ruling in work.rulings if not ruling.follows]
    lines += [
        f"The decision flips: “{r.place.statement}” no longer holds, since {described((r.failing or r.trials)[0])}."
        for r in flipped
    ]
    short = [
        choice
        for choice in work.choices
        if not choice.suffices or (choice.must_be_best and choice.best != choice.chosen)
    ]
    lines += [
        f"The selection changes: {c.required.shown()} needs {c.best or 'more than ' + c.chosen}, not {c.chosen}."
        for c in short
    ]
    lines += [f"“{c.place.statement}” no longer holds." for c in work.comparisons if not c.holds and not flipped]
    return lines + ["The decision stands."] * bool((work.rulings or work.choices) and not flipped and not short)


def _corrected(sentence: Sentence, pool: Pool) -> str:
    edits: dict[Span, str] = {}
    for seen in pool.appearances:
        entry = seen.entry
        if seen.sentence is not sentence or not entry.is_tainted or not math.isfinite(entry.value()):
            continue
        stated = [number for link in seen.mention.chain.links if (number := literal(link))]
        for number in stated:
            is_own = (entry.mention is seen.mention and entry.number.span[1] >= number.span[1]) or math.isclose(
                entry.value_in(number, as_written=True), number.value, rel_tol=0.03
            )
            if is_own and math.isfinite(value := entry.value_in(number)):
                edits[number.span] = quantity(value, number.unit, max(3, min(figures(number.value, number.step), 6)))
        for operand in entry.recipe.operands if entry.recipe and entry.mention is seen.mention else ():
            span = operand.node.span
            if (
                operand.entry.is_tainted
                and seen.mention.span[0] <= span[0] < span[1] <= seen.mention.span[1]
                and sentence.plain[span[0]].isdigit()
            ):
                edits[span] = quantity(
                    operand.gain * operand.entry.value() + operand.offset,
                    operand.node.unit,
                    max(3, min(figures(operand.node.value, operand.node.step), 6)),
                )
    # Edits are made in the plain notation, where a span never cuts through LaTeX markup.
    if not edits:
        return sentence.text.content
    text, is_latex = sentence.text.content, "\\" in sentence.text.content or "$" in sentence.text.content
    text = sentence.plain if is_latex else text
    for span, new in sorted(edits.items(), reverse=True):
        start, end = span if is_latex else sentence.source_span(span)
        text = text[:start] + new + text[end:]
    return text


def sensitivities(trials: list[Trial]) -> list[str]:
    def slack(trial: Trial) -> float:
        demand, capacity = trial.demand.value_in(trial.capacity), trial.capacity.value()
        return (capacity - demand) / (abs(capacity) or 1)

    finite = [trial for trial in trials if math.isfinite(slack(trial))]
    if not finite:
        return []
    trial = min(finite, key=slack)
    sources = trial.demand.lineage() | trial.capacity.lineage()
    inputs = sorted(
        (e for e in sources if e.origin in (Origin.QUESTION, Origin.DECLARED, Origin.NOTEBOOK) and e.number.value),
        key=lambda e: (e.at.line, e.number.span),
    )
    flips = [(ratio, entry) for entry in inputs[:12] if (ratio := _flipping_ratio(trial, entry))]
    if not flips:
        return []
    ratio, entry = min(flips, key=lambda pair: abs(math.log(pair[0])))
    name = f"{entry.symbol} = " if entry.symbol else ""
    moved = quantity(entry.number.value * ratio, entry.number.unit, 3)
    return [
        f"The check {described(trial)} flips if {name}{entry} (line {entry.at.line}) moves to {moved}, a change of {ratio - 1:+.1%}."
    ]


def _flipping_ratio(trial: Trial, entry: Entry) -> float | None:
    now = passes(trial)

    def flips(ratio: float) -> bool:
        overrides = {entry: entry.number.value * ratio}
        return (
            math.isfinite(trial.demand.value(overrides) + trial.capacity.value(overrides))
            and passes(trial, overrides) != now
        )

    steps = (1.1, 1.5, 3.0, _WIDEST_MOVE)
    far = next((ratio for step in steps for ratio in (step, 1 / step) if flips(ratio)), None)
    if far is None:
        return None
    near = 1.0
    for _ in range(_BISECTIONS // 2):
        middle = math.sqrt(near * far)
        near, far = (near, middle) if flips(middle) else (middle, far)
    return far
