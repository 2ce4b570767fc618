"""A coefficient of a formula that its source replaces in some cases: "For No. 7 and larger, 25 becomes 20"."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import phrase_pattern, telling
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.facts.situation import Applicability, Standing
from engverify.derive.work.records import Misuse


def is_about_a_coefficient(usage: Usage, provision: Provision) -> bool:
    return (
        provision.entry is not None
        and not provision.entry.number.unit
        and _formula_changed(usage, provision) is not None
    )


def unreplaced_coefficients(usage: Usage) -> Iterator[Misuse]:
    for provision in usage.pool.provisions:
        is_last = provision.mention is provision.sentence.mentions[-1] if provision.sentence.mentions else False
        if is_last and not usage.is_noticed(provision) and is_about_a_coefficient(usage, provision):
            formula = _formula_changed(usage, provision)
            if formula and _is_for_this_case(usage, provision, formula):
                why = f"the source says “{provision.sentence.text.content}”"
                at = usage.line_of(usage.pool.formulas_used[formula])
                yield Misuse(formula, Applicability(Standing.PASSED_OVER, why, (provision.at,)), at, "", None)


def _formula_changed(usage: Usage, provision: Provision) -> Provision | None:
    """The one that was used, earlier in its item."""
    if (
        not provision.item
        or provision.is_constant
        or not phrase_pattern("new_coefficient").search(provision.sentence.plain)
    ):
        return None
    item = usage.in_item_of(provision)
    earlier = (each for each in item[: item.index(provision)] if each.sentence is not provision.sentence)
    return next((each for each in earlier if each.formula and usage.is_used(each)), None)


def _is_for_this_case(usage: Usage, provision: Provision, formula: Provision) -> bool:
    """By a label or a range where there is one; else the question has a word that only this case has."""
    situation, sentence = usage.pool.situation, provision.sentence
    if label := situation.label_fit(sentence):
        return label.matches
    if tests := situation.range_tests(provision):
        return all(test.holds for test in tests)
    case = frozenset[str]().union(*map(sentence.terms, sentence.conditions))
    return bool(telling(case - formula.sentence.terms()) & usage.pool.asked_setting)
