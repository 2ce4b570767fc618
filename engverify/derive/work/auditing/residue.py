"""The last net: a number in the evidence that is no known kind of leftover still needs a reason not to matter."""

from __future__ import annotations

import math
from collections.abc import Iterator

from engverify.derive.work.auditing.addends import is_amount
from engverify.derive.work.auditing.alternatives import is_called_for_instead
from engverify.derive.work.auditing.effects import UNKNOWN, Effect, could_overturn, effect_of, worst
from engverify.derive.work.auditing.excuses import is_waived
from engverify.derive.work.auditing.factors import (
    is_idle_property,
    is_multiplier,
    is_only_for_unused_formulas,
    worst_effect,
)
from engverify.derive.work.auditing.givens import effect_as_further_term
from engverify.derive.work.auditing.shares import is_worded_range
from engverify.derive.work.auditing.sums import terms_in
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import has_any, telling
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Standing
from engverify.derive.work.facts.steps import is_step
from engverify.derive.work.records import Leftover, Role
from engverify.notation.dimensions import combine
from engverify.reading.statements.cues import RELATIONS


def unexplained_values(usage: Usage) -> Iterator[Leftover]:
    for provision in usage.pool.provisions:
        entry = provision.entry
        if not (provision.item and entry) or usage.is_noticed(provision) or _is_accounted_for(usage, provision, entry):
            continue
        if leftover := _leftover(usage, provision, entry):
            yield leftover


def _is_accounted_for(usage: Usage, provision: Provision, entry: Entry) -> bool:
    if provision.row or usage.is_taken_tacitly(provision) or is_waived(usage, provision):
        return True

    # The 450 V of "approved 450 V capacitors are 220, 330 and 470 µF".
    describes_options = any(mention.options for mention in provision.sentence.mentions)
    if provision.is_advice or is_step(provision) or describes_options or _is_condition(usage, provision):
        return True
    return usage.is_repeated(entry) or usage.is_given(entry) or _is_folded_in(usage, provision, entry)


def _is_folded_in(usage: Usage, provision: Provision, entry: Entry) -> bool:
    """Its sentence goes on to add it to another value, or multiply it by one, and the conclusion took the outcome."""
    outcomes = [p.entry.value() for p in usage.in_sentence_of(provision) if p.entry and usage.is_noticed(p)]
    others = [p.entry.value() for p in usage.in_item_of(provision) if p.entry and p is not provision]
    own = entry.value()
    combined = (value for other in others if other not in outcomes for value in (own + other, own * other))
    return any(math.isclose(value, outcome) for value in combined for outcome in outcomes)


def _is_condition(usage: Usage, provision: Provision) -> bool:
    """It says when another value applies, or sets a range of validity. "Up to 3 extra pods" does neither."""
    keys = (key for other in usage.pool.provisions for key in other.keys)
    if any(key.mention is provision.mention for key in keys):
        return True
    if provision.mention.subject or provision.mention.upper or is_worded_range(provision):
        return True
    if not (provision.is_key and provision.bound):
        return False
    has_other_figures = any(
        not other.is_key and not other.mention.in_words for other in usage.in_sentence_of(provision)
    )
    is_all_it_has = len(provision.sentence.mentions) == 1 and provision.sentence.has("verb", provision.mention.lead)
    return (
        has_other_figures
        or is_all_it_has
        or has_any(provision.sentence, "validity", "modal", "subordinator", "negation")
    )


def _leftover(usage: Usage, provision: Provision, entry: Entry) -> Leftover | None:
    if not any(entry.measure.dim):
        if (
            not is_multiplier(provision, entry)
            or is_idle_property(usage, provision)
            or _is_alternative_to_used(usage, provision)
        ):
            return None
        return Leftover(provision, Role.FACTOR, usage.last_line, *_guessed(worst_effect(usage, entry)))
    if _is_a_term_of_a_criterion(usage, provision):
        return Leftover(provision, Role.LIMIT, usage.last_line)
    if given := _given_that_differs(usage, provision, entry):
        return Leftover(provision, Role.CONDITION, usage.last_line, other=given)
    is_stated = provision.sentence.has("copula", provision.mention.lead) or not provision.sentence.has("verb")
    is_a_datum = is_stated and not any(map(usage.is_used, usage.in_sentence_of(provision)))
    if usage.rules_naming(provision) and (is_a_datum or any(map(usage.is_used, provision.siblings))):
        return Leftover(provision, Role.CASE, usage.last_line)  # "Check shear and crushing", and only shear was.
    if _would_give_another_term(usage, provision, entry):
        return Leftover(provision, Role.CASE, usage.last_line)
    used = [e for e in usage.pool.entries if e in usage.relied_on and e.is_fact and comparable(e, entry)]
    if is_only_for_unused_formulas(usage, provision):
        return None
    if _is_the_figure_behind_a_name(usage, provision, used):
        return Leftover(provision, Role.CASE, usage.last_line)
    if beside := [e for e in used if usage.pool.provision_of[e].item is provision.item]:
        return _in_place_of(usage, provision, entry, beside)
    if usage.is_spoken_for(provision):
        return None
    if not used and not provision.siblings:
        used = [result for result in usage.answers if comparable(result, entry) and result in usage.pool.operands]
    if used and is_amount(entry) and (effect := effect_as_further_term(usage, entry, used)).changes_answer is not False:
        return Leftover(provision, Role.CASE, usage.last_line, *effect)
    return None  # The answer is made of nothing of its kind.


def _is_the_figure_behind_a_name(usage: Usage, provision: Provision, used: list[Entry]) -> bool:
    """ "The 125 mm cup has an effective diameter of 105 mm", and the "effective" area is worked out from 125."""
    names = (each for each in usage.in_sentence_of(provision) if each.mention.counted and usage.is_used(each))
    if not any(
        each.entry and usage.is_given(each.entry) and each.mention.span < provision.mention.span for each in names
    ):
        return False
    words = telling(provision.mention.name) - usage.pool.asked_setting
    return any(words & result.name and not result.lineage().isdisjoint(used) for result in usage.answers)


def _is_a_term_of_a_criterion(usage: Usage, provision: Provision) -> bool:
    """A rule has "Li plus the cable inductance is at most Lo", and no value of Lo was taken."""
    symbol = provision.symbol
    if len(symbol) < 2 or any(each.symbol == symbol for each in usage.relied_on | usage.mentioned):
        return False
    rules = (each for kind in RELATIONS for each in usage.pool.evidence_with(kind) if each is not provision.sentence)
    bounds = (rule.plain[cue.span[1] :].split()[:1] for rule in rules for cue in rule.cues if cue.kind in RELATIONS)
    return any(word.strip(",.;") == symbol for words in bounds for word in words)


def _would_give_another_term(usage: Usage, provision: Provision, rate: Entry) -> bool:
    """A latent heat times the mass that was used is a heat, and the working adds up heats."""
    if provision.siblings or provision.is_key or usage.standing(provision) is not Standing.APPLIES:
        return False
    givens = (each for each in usage.relied_on if each.origin is Origin.QUESTION and is_amount(each))
    products = {combine(rate.measure.dim, given.measure.dim, 1) for given in givens}
    addends = (term.lone.entry for result in usage.answers for term in terms_in(result) if term.lone)
    return any(addend.recipe and is_amount(addend) and addend.measure.dim in products for addend in addends)


def _guessed(effect: Effect) -> Effect:
    """How it enters is our guess, which may show that the answer stands and never that it is wrong."""
    return effect if effect.changes_answer is False else UNKNOWN


def _is_alternative_to_used(usage: Usage, provision: Provision) -> bool:
    return any(usage.is_noticed(sibling) for sibling in provision.siblings)


def _given_that_differs(usage: Usage, provision: Provision, entry: Entry) -> Entry | None:
    """The rating is "for a 30 °C ambient", and nothing used the ambient of 45 °C."""
    if any(usage.is_noticed(sibling) for sibling in provision.siblings):
        return None
    givens = (given.entry for given in usage.idle_givens if telling(given.mention.name & provision.mention.name))
    return next((given for given in givens if given and comparable(given, entry)), None)


def _in_place_of(usage: Usage, provision: Provision, entry: Entry, beside: list[Entry]) -> Leftover | None:
    """Its item gave a like value that was used. That must be the one that the case calls for, or the more onerous."""
    rivals = [used for used in beside if not is_called_for_instead(usage, usage.pool.provision_of[used], provision)]
    swaps = [{used: entry.value_in(used)} for used in rivals]
    if len(rivals) < len(beside) or not any(could_overturn(usage, swap) for swap in swaps):
        return None
    effect = worst(effect_of(usage, swap) for swap in swaps)
    return Leftover(provision, Role.CASE, usage.line_of(rivals[0]), *_guessed(effect))
