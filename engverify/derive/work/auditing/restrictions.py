"""Permissions and values that hold only on terms which the conclusion does not go into."""

from __future__ import annotations

from collections.abc import Iterator

from engverify.derive.work.auditing.usage import Usage, is_rule_in_words
from engverify.derive.work.facts.provision import Key, Provision
from engverify.derive.work.records import Leftover, Role
from engverify.notation.names import symbol_key
from engverify.reading.statements.roles import ALTERNATIVE

ADJACENT = 3
"""Words fewer than this many characters apart have nothing between them."""


def skipped_criteria(usage: Usage) -> Iterator[Leftover]:
    """ "It may be added once the load is within 50% and the stub within 0.3 m", and only the load is looked at."""
    for idle in (p for p in usage.pool.provisions if p.item and p.is_key and p.bound and not usage.is_noticed(p)):
        beside = usage.in_sentence_of(idle)
        criteria = [each for each in beside if each.is_key and each.bound]
        is_a_choice = ALTERNATIVE.search(idle.sentence.plain, criteria[0].mention.span[1])
        are_all_needed = not (is_a_choice or any(each.is_payload for each in beside))
        if are_all_needed and idle.has_cue("permission") and any(map(usage.is_noticed, criteria)):
            test = usage.pool.situation.test(Key(idle.mention, idle.sentence))
            effect = f"the value here is {test.subject.shown()}" if test else ""
            yield Leftover(idle, Role.LIMIT, usage.last_line, effect, not test.holds if test else None)


def unmet_restrictions(usage: Usage) -> Iterator[Leftover]:
    """A value "for glulam only", used where the question never says glulam."""
    for provision in usage.pool.provisions:
        if provision.item and _is_restricted_in_words(provision) and usage.is_adopted(provision):
            met = sum(word.term in usage.pool.asked_setting for word in provision.marks)
            if met < len(provision.marks) / 2:
                yield Leftover(provision, Role.CONDITION, usage.line_of(provision.entry))
        elif provision.item and provision.symbol and provision.entry and _is_allowed_only_if(usage, provision):
            yield Leftover(provision, Role.CONDITION, usage.line_of(provision.entry))


def _is_allowed_only_if(usage: Usage, provision: Provision) -> bool:
    """ "Cr may be used only if …", and the conclusion uses Cr without a word on the condition."""
    for rule in filter(is_rule_in_words, usage.pool.evidence_with("only")):
        subject, joint, condition = rule.plain.partition(" only ")
        is_about_it = provision.symbol in map(symbol_key, subject.split()) and usage.is_adopted(provision)
        terms = rule.terms((len(subject + joint), len(rule.plain)))
        is_addressed = terms <= usage.pool.asked_setting or any(terms & each.terms() for each in usage.sentences)
        if condition and is_about_it and not is_addressed:
            return True
    return False


def _is_restricted_in_words(provision: Provision) -> bool:
    if not provision.marks or provision.keys or provision.siblings:
        return False
    end = provision.marks[-1].span[1]
    return provision.sentence.has("only", (end, end + ADJACENT))
