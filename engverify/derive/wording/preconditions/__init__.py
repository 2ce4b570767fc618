"""Whether the case is one for which the provisions that the conclusion relies on were written."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.wording.phrases import VALUE
from engverify.derive.wording.preconditions.alternatives import passed_over_alternatives
from engverify.derive.wording.preconditions.finding import Precondition, find_preconditions
from engverify.derive.wording.preconditions.reliance import Reliance
from engverify.derive.wording.preconditions.swaps import swapped_items, unaccepted_sources
from engverify.derive.wording.preconditions.witnesses import Witnesses
from engverify.derive.wording.records import Fit, Premise
from engverify.derive.wording.setting import Setting


def judge_preconditions(setting: Setting) -> Iterator[Premise]:
    """At most one fault for an evidence item, since its conditions often say one thing twice."""
    if not setting.computes or not setting.question:
        return
    reliance, witnesses = Reliance(setting), Witnesses(setting)
    premises = [
        premise for each in find_preconditions(setting) for premise in _premises(each, setting, reliance, witnesses)
    ]
    premises += passed_over_alternatives(setting, reliance, witnesses)
    premises += [*swapped_items(setting), *unaccepted_sources(setting)]
    faulted: set[int] = set()
    for premise in sorted(premises, key=lambda premise: premise.fit):
        if premise.item not in faulted:
            yield premise
        if premise.fit < Fit.LEFT_TO_NUMBERS and not premise.if_used:
            faulted.add(premise.item)


def _premises(
    precondition: Precondition, setting: Setting, reliance: Reliance, witnesses: Witnesses
) -> Iterator[Premise]:
    has_two_values = precondition.condition.numbers and f"{VALUE} otherwise" in precondition.sentence.prose
    if has_two_values and not setting.shows_working:
        return  # Only the numbers can show which of the two was taken.
    user = reliance.on(precondition)
    if_used = () if user else reliance.unspoken(precondition)
    if user or if_used:
        at, item = (user or setting.phrases[-1].text).pin(), precondition.item.number
        for fit, fact in witnesses.testify(precondition):
            yield Premise(precondition.sentence.text, precondition.wording, item, at, fit, fact, if_used)
