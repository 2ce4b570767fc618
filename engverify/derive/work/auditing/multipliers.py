"""A pure number of the question that the working should have multiplied or divided by."""

from __future__ import annotations

from itertools import pairwise

from engverify.derive.work.auditing.addends import is_discussed
from engverify.derive.work.auditing.factors import (
    is_idle_property,
    is_multiplier,
    worst_effect,
)
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import telling
from engverify.derive.work.facts.entries import Entry
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.records import Leftover, Role
from engverify.model.expressions import symbols
from engverify.model.statements import Sentence
from engverify.notation.names import symbol_key
from engverify.reading.statements.cues import term, terms_of


def idle_factors(usage: Usage) -> list[Provision]:
    bare = (p for p in usage.pool.provisions if p.entry and not (p.item or p.entry.number.unit or p.is_constant))
    return [p for p in bare if not p.mention.options and not usage.is_noticed(p) and p.entry not in usage.keyed]


def ignored_factor(usage: Usage, given: Provision, entry: Entry) -> Leftover | None:
    if _is_pair_counted_once(usage, given, entry) or _is_one_taken_for_all(usage, given, entry):
        return Leftover(given, Role.FACTOR, usage.last_line)
    if _is_wanted_for_apparent_power(usage, given, entry):
        return Leftover(given, Role.FACTOR, usage.last_line, "a real power is set against an apparent one")
    if not is_multiplier(given, entry) or is_discussed(usage, given) or _answers_a_condition(usage, given):
        return None
    is_in_a_rule = (given.name <= rule.terms() or _has_symbol(rule, given.symbol) for rule in usage.pool.evidence)
    is_unheard_of = given.is_key and not any(is_in_a_rule)
    is_harmless = is_unheard_of or is_idle_property(usage, given) or worst_effect(usage, entry).changes_answer is False
    if is_harmless and not usage.rules_naming(given):
        return None
    return Leftover(given, Role.FACTOR, usage.last_line)


def _has_symbol(rule: Sentence, symbol: str) -> bool:
    links = (link for mention in rule.mentions for link in mention.chain.links)
    return any(symbol_key(each.name) == symbol for link in links for each in symbols(link))


def _is_wanted_for_apparent_power(usage: Usage, given: Provision, entry: Entry) -> bool:
    if not (terms_of("power factor") <= given.name and entry.number.value < 1):
        return False
    units = ([side.number.unit.text for side in trial.sides if side.number.unit] for trial in usage.trials)
    return any(any(u.endswith("VA") for u in pair) and any(u.endswith("W") for u in pair) for pair in units)


def _answers_a_condition(usage: Usage, given: Provision) -> bool:
    """ "The steel provided is 2.2 times that required", for "where at least twice the required steel is provided"."""
    ratios = (
        p for p in usage.pool.provisions if p.item and p.is_key and p.bound and p.entry and not p.entry.number.unit
    )
    return any(len(telling(given.name) & ratio.sentence.terms(ratio.mention.clause)) > 1 for ratio in ratios)


def _is_pair_counted_once(usage: Usage, given: Provision, entry: Entry) -> bool:
    """A "two-core" cable, a rule that the drop "shall include both cores", and working with no 2 in it."""
    if entry.number.value != 2 or not usage.pool.shows_working or usage.is_entered(2):
        return False
    counted = telling(given.mention.counted)
    return any(rule.has("both") and counted & rule.terms() for rule in usage.pool.evidence_with("modal"))


def _is_one_taken_for_all(usage: Usage, count: Provision, entry: Entry) -> bool:
    """Four mounts "each of stiffness 45 kN/m", a formula in "the total stiffness", and working with no 4 in it."""
    if not count.mention.counted or entry.number.value < 2 or not usage.pool.shows_working:
        return False
    beside = (p for p in usage.in_sentence_of(count) if usage.is_used(p) and p.mention.span > count.mention.span)
    each = [p.entry.name | p.name for p in beside if p.entry and _is_said_of_each(p)]
    neighbours = (pair for sentence in usage.pool.evidence for pair in pairwise(sentence.words))
    totals = {after.term for word, after in neighbours if word.term == term("total")}
    return any(name & totals for name in each) and not usage.is_entered(entry.number.value)


def _is_said_of_each(given: Provision) -> bool:
    sentence, mention = given.sentence, given.mention
    return sentence.has("each", mention.lead) or sentence.plain.startswith(" each", mention.span[1])
