"""A factor that multiplies where it should divide, or the other way round."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.derive.work.auditing.words import telling
from engverify.derive.work.deciding.roles import NAMED, role
from engverify.derive.work.deciding.trials import slack
from engverify.derive.work.facts.entries import Entry, Operand
from engverify.derive.work.method.steps import WrittenStep
from engverify.derive.work.method.words import names, phrases, text_after, text_before
from engverify.derive.work.records import Departure, Trial
from engverify.derive.work.working.operands import is_coefficient
from engverify.derive.work.working.products import as_product, numeric_powers, outermost_products
from engverify.model.expressions import Binary, walk

_QUOTIENT = re.compile(r"divid|/ ?[(A-Za-zα-ω]\w?\b|\bper |\bover ")
_SMALLEST_FACTOR = 0.3
"""A smaller share, such as a contingency of 5%, is worked out to be added."""


def inverted_factors(steps: list[WrittenStep], trials: list[Trial]) -> Iterator[Departure]:
    for step in steps:
        for operand, power in _factors(step):
            factor = operand.entry
            stated = _stated_power(factor) or -_is_named_as_divisor(step, factor)
            eases = _eases(step, operand, trials)
            if stated == -power and (eases or (eases is None and not _works_backwards(step, factor))):
                verbs = ("multiplies", "divides") if power > 0 else ("divides", "multiplies")
                why = f"{factor} {verbs[0]}, where the evidence {verbs[1]} by it"
            elif not stated and eases and _is_a_safeguard(factor) and not step.is_part_of_a_formula:
                why = f"{factor} is applied so that it helps the design, where such a factor counts against it"
            else:
                continue
            corrected = step.result.shown({factor: 1 / (factor.value() * factor.measure.scale**2)})
            yield Departure(step.place, why, (factor.at,), certain=False, corrected=corrected)


def added_for_divided(steps: list[WrittenStep]) -> Iterator[Departure]:
    """`9.0 × 1.20` for a loss of 20%, under a rule that has the flow "divided by" what is delivered."""
    for step in steps:
        raised = [each.entry for each in step.recipe.operands if each.offset == 1 and each.gain > 0]
        cited = (rule for number in step.place.sentence.cited for rule in step.pool.sentences_of.get(number, ()))
        rules = [rule for rule in cited if phrases("dividing").search(rule.plain) and telling(step.name) & rule.terms()]
        is_a_loss = any(phrases("losing").search(text_before(each)) for each in raised)
        divides = any(isinstance(node, Binary) and node.operator == "/" for node in walk(step.tree))
        if rules and is_a_loss and not divides:
            why = f"{raised[0]} is added on, where the evidence divides by what is left"
            yield Departure(step.place, why, (rules[0].pin(),), certain=False)


def unprompted_divisions(steps: list[WrittenStep], trials: list[Trial]) -> Iterator[Departure]:
    """Dividing by a derating factor helps the design, and no sentence about the factor says to divide."""
    for step in steps:
        for operand in (operand for operand, power in _factors(step) if power < 0 and operand.node.value % 1):
            factor = operand.entry
            if is_coefficient(factor, step.pool):
                continue
            about = (s for s in step.pool.evidence if s is factor.sentence or s.terms() & telling(factor.name))
            if _eases(step, operand, trials) is not False and not any(_QUOTIENT.search(each.plain) for each in about):
                why = f"it divides by {factor}, and the evidence does not say to"
                yield Departure(step.place, why, (factor.at,), certain=False, needed="Give the rule for the factor.")


def _factors(step: WrittenStep) -> Iterator[tuple[Operand, float]]:
    """Stated pure numbers that are entered once, each with 1 if it multiplies and −1 if it divides."""
    products = (product for product in map(as_product, outermost_products(step.tree)) if len(product) > 1)
    powers = [power for product in products for power in numeric_powers(product)]
    for operand in step.recipe.operands:
        factor, own = operand.entry, [power for value, power in powers if value == operand.node.value]
        is_plain = (
            factor.is_fact
            and not any(factor.measure.dim)
            and operand.gain == factor.measure.scale
            and not operand.offset
        )
        if (
            is_plain
            and not _scales_a_divisor(step, operand)
            and own in ([1], [-1])
            and operand.node.value not in (0, 1)
            and step.meanings(operand.node) == [factor]
        ):
            yield operand, own[0]


def _stated_power(factor: Entry) -> int:
    """What its sentence says: "divided by 2.0 for temporary anchors, or by 3.0 for permanent ones". Else 0."""
    if not (factor.sentence and factor.mention) or len(factor.mention.chain.links) > 2 or not factor.mention.number:
        return 0
    if phrases("multiplying").match(text_after(factor).lstrip()):
        return 1
    before = factor.sentence.plain[: factor.mention.span[0]].rpartition(";")[2]
    said = {power for kind, power in (("multiplying", 1), ("dividing", -1)) if phrases(kind).search(before)}
    return said.pop() if len(said) == 1 else 0


def _is_named_as_divisor(step: WrittenStep, factor: Entry) -> bool:
    """Another sentence has "the cutting power divided by the efficiency"."""
    others = (sentence for sentence in step.pool.evidence if sentence is not factor.sentence)
    after = (
        next((word.term for word in sentence.words if word.span[0] > found.end() + len(" by")), "")
        for sentence in others
        for found in phrases("dividing").finditer(sentence.plain)
        if sentence.plain.startswith(" by ", found.end())
    )
    return any(word in factor.name & names("safeguards") for word in after)


def _eases(step: WrittenStep, operand: Operand, trials: list[Trial]) -> bool | None:
    """Whether the design looks better with it than without. None where nothing shows which way is better."""
    without = {operand.entry: 1 / operand.entry.measure.scale}
    if resting := [trial for trial in trials if any(step.result in side.lineage() for side in trial.sides)]:
        return all(slack(trial) > slack(trial, without) for trial in resting)
    last = next(result for result in reversed(step.pool.results) if step.result in result.lineage())
    is_a_part = operand.entry.value() * operand.entry.measure.scale < _SMALLEST_FACTOR
    side = -NAMED if step.pool.asked("least") and not is_a_part else role(last, step.pool)
    return side * (last.value() - last.value(without)) > 0 if abs(side) >= NAMED / 2 else None


def _scales_a_divisor(step: WrittenStep, operand: Operand) -> bool:
    """The 0.95 of `6.18 / (0.20 × 0.95)` multiplies the 0.20."""
    divisors = (node.right for node in walk(step.tree) if isinstance(node, Binary) and node.operator == "/")
    beside = (each.entry for found in map(step.operands_in, divisors) if operand in found for each in found)
    item = step.pool.provision_of[operand.entry].item
    return any(any(each.measure.dim) and each.is_fact and step.pool.provision_of[each].item is item for each in beside)


def _works_backwards(step: WrittenStep, factor: Entry) -> bool:
    """From the gross to the net, under "the gross is the net divided by 0.9"."""
    assert factor.sentence
    subject = telling(factor.sentence.terms((0, next((cue.span[0] for cue in factor.sentence.found("verb")), 0))))
    inputs = frozenset[str]().union(*(each.name for each in step.result.lineage() - {step.result, factor}))
    return bool(inputs & subject - step.name)


def _is_a_safeguard(factor: Entry) -> bool:
    is_partial_factor = factor.symbol.startswith(("γ", "η")) and not factor.number.unit
    is_a_count = bool(factor.mention and factor.mention.counted) and factor.number.step >= 1 and not factor.number.unit
    return is_partial_factor or (bool(factor.name & names("safeguards")) and not is_a_count)
