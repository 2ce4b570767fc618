"""A value beside one that was used, which would be harder on the design, and which the case itself calls for."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.auditing.effects import effect_of
from engverify.derive.work.auditing.usage import Usage, is_rule_in_words
from engverify.derive.work.auditing.words import has_any, phrase_pattern, telling
from engverify.derive.work.deciding.roles import role
from engverify.derive.work.deciding.trials import slack
from engverify.derive.work.facts.branches import preamble, territory
from engverify.derive.work.facts.contrasts import condition_words
from engverify.derive.work.facts.entries import Entry, Overrides
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.facts.standing import Standing
from engverify.derive.work.records import Leftover, Role
from engverify.derive.work.solving.binding import measures
from engverify.derive.work.solving.vocabulary import units_for
from engverify.model.statements import Sentence, Terms


def harder_cases(usage: Usage) -> Iterator[Leftover]:
    for idle in (provision for provision in usage.pool.provisions if _is_a_case(usage, provision)):
        beside = [each for each in usage.in_item_of(idle) if _is_taken_instead(usage, each, idle)]
        for used in beside:
            assert used.entry and idle.entry
            swap = {used.entry: idle.entry.value_in(used.entry)}
            if _is_harder(usage, swap) and _is_called_for(usage, idle, used):
                yield Leftover(idle, Role.CASE, usage.line_of(used.entry), *effect_of(usage, swap))
            elif _is_the_other_extreme(usage, idle.entry, beside):
                yield Leftover(idle, Role.CASE, usage.last_line)


def _is_a_case(usage: Usage, provision: Provision) -> bool:
    entry, mention = provision.entry, provision.mention
    if entry is None or provision.is_constant or provision.row or mention.options or mention.in_words or mention.upper:
        return False
    is_set_aside = provision.item is not None and provision.item.number in usage.set_aside
    repeats_a_given = provision.item is not None and usage.is_given(entry)
    is_a_condition = any(key.mention is mention for each in usage.in_item_of(provision) for key in each.keys)
    if (
        provision.bound
        or is_set_aside
        or is_a_condition
        or repeats_a_given
        or provision.is_advice
        or usage.is_noticed(provision)
    ):
        return False
    return usage.standing(provision) > Standing.RULED_OUT and entry not in usage.keyed and not usage.is_repeated(entry)


def _is_taken_instead(usage: Usage, used: Provision, idle: Provision) -> bool:
    ours, theirs = used.entry, idle.entry
    if not (ours and theirs and ours in usage.relied_on) or used.is_constant or used.mention.in_words:
        return False
    is_beside = used.sentence is idle.sentence or (bool(used.item) and bool(ours.number.unit))
    return is_beside and ours.number.unit == theirs.number.unit and len({ours.symbol, theirs.symbol} - {""}) < 2


def _is_harder(usage: Usage, swap: Overrides) -> bool:
    if usage.trials:
        changes = [slack(trial, swap) - slack(trial) for trial in usage.trials]
        return min(changes) < 0 and max(changes) <= 0
    return any(role(last, usage.pool) * (last.value(swap) - last.value()) < 0 for last in usage.answers[-1:])


def words_apart(provision: Provision, other: Provision) -> Terms:
    def words(each: Provision) -> Terms:
        return each.sentence.terms(territory(each, [provision, other]))

    own = telling(words(provision) - words(other)) - condition_words("general_nouns") - condition_words("filler")
    shared = provision.sentence.terms(preamble(provision)) if other in provision.siblings else frozenset()
    return frozenset(word for word in own - shared if len(word) > 1 and not units_for(word))


def _is_called_for(usage: Usage, idle: Provision, used: Provision) -> bool:
    """A rule wants every case or names this one, or it is the exception that the question describes."""
    own = words_apart(idle, used)
    others = [rule for rule in usage.pool.evidence_with("modal") if rule not in (idle.sentence, used.sentence)]
    rules = list(filter(is_rule_in_words, others))
    if any(
        phrase_pattern("all_cases").search(rule.plain)
        for rule in (*(rules if idle.item else others), *usage.pool.asking)
    ):
        return True
    if idle.mention is used.mention and any(has_any(rule, "takes_larger", "takes_smaller") for rule in rules):
        return True  # The larger slenderness of a 3.5 in × 5.5 in post.
    is_only_a_size = bool(idle.mention.counted) and not idle.item
    if not is_only_a_size and any(own & _affirmed(rule) for rule in rules):
        return True
    is_an_exception = (
        bool(idle.item and idle.marks) and idle.sentence is not used.sentence and not (used.marks or idle.keys)
    )
    case = own & {word.term for word in idle.marks if not word.negated}
    return is_an_exception and bool(case & usage.pool.affirmed) and usage.standing(idle) > Standing.PASSED_OVER


def _affirmed(sentence: Sentence) -> Terms:
    return frozenset(word.term for word in sentence.words if not word.negated)


def _is_the_other_extreme(usage: Usage, idle: Entry, beside: list[Provision]) -> bool:
    """A rule asks for "both the highest and the lowest temperature", and this is one of them."""
    values = [each.entry.value_in(idle) for each in beside if each.entry]
    if not idle.number.unit or min(values) <= idle.value() <= max(values):
        return False
    rules = (rule for rule in usage.pool.evidence_with("greatest") if rule.has("least_of_all") and rule.has("modal"))
    return any(measures(idle, unit) for rule in rules for word in rule.terms() for unit in units_for(word))
