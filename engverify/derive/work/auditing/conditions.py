"""Conditions on something that was used, which the case breaks or does not show to hold."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from engverify.derive.work.auditing.shares import is_worded_range, scaled_limit
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.waivers import is_beyond_a_range_met
from engverify.derive.work.auditing.words import has_any, is_prohibition, phrase_pattern, telling
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.facts.entries import Entry, Origin, in_unit
from engverify.derive.work.facts.keys import HOLDS, KeyTest
from engverify.derive.work.facts.provision import Key, Provision
from engverify.derive.work.facts.situation import Applicability, Standing
from engverify.derive.work.records import Leftover, Misuse, Role
from engverify.model.expressions import Number, Symbol, walk
from engverify.model.pins import Pin
from engverify.model.statements import Mention
from engverify.notation.dimensions import METRE
from engverify.reading.statements.cues import RELATIONS
from engverify.reading.statements.grammar import inside, listed
from engverify.reading.statements.roles import MULTIPLE


class Condition(NamedTuple):
    """A range that the evidence states, and that deciding which provision applies did not settle."""

    stated: Provision
    key: Key
    user: Entry | None
    """The result or value that depends on it; None for a statement of scope, which governs the whole answer."""


def broken_conditions(usage: Usage) -> Iterator[Misuse]:
    for condition in _open_conditions(usage):
        test = _tested(usage, condition)
        if test and not test.holds and not _is_refused(usage, condition):
            stated, subject = condition.stated, test.subject
            why = f"the value here is {subject.shown()}, and the source says “{stated.sentence.text.content}”"
            applicability = Applicability(Standing.PASSED_OVER, why, (stated.at, subject.at))
            governed = (p for p in usage.pool.provisions if condition.key in p.keys and usage.is_adopted(p))
            yield Misuse(next(governed, stated), applicability, usage.line_of(condition.user or subject), "", None)
            return


def _is_refused(usage: Usage, condition: Condition) -> bool:
    """The tow "may proceed only if" it holds, and the conclusion says that it may not."""
    stated = condition.stated
    is_leave = condition.user is None and stated.has_cue("permission") and not _opens_method_used(usage, stated)
    return is_leave and any(re.search(r"\b(?:may|must|shall) not\b", each.plain) for each in usage.citing(stated))


def ranges_met(usage: Usage) -> Iterator[tuple[Provision, KeyTest, Pin]]:
    """Each range that holds, with the provision that it governs and the line that rests on it."""
    pool = usage.pool
    for used in (p for p in pool.provisions if p.item and usage.is_used(p) and not p.is_constant):
        if held := [test for test in pool.situation.range_tests(used) if test.holds]:
            at = usage.line_of(used.entry or pool.formulas_used[used])
            yield from ((used, test, at) for test in held)
    for condition in _open_conditions(usage):
        if (test := _tested(usage, condition)) and test.holds:
            yield condition.stated, test, usage.line_of(condition.user or test.subject)
    yield from _other_ranges_met(usage)


def _other_ranges_met(usage: Usage) -> Iterator[tuple[Provision, KeyTest, Pin]]:
    """ "This value applies only at 3 m or more from a trench; closer in, halve it" gives no value of its own."""
    for stated in (p for p in usage.pool.provisions if p.item and p.bound and p.has_cue("only") and usage.is_cited(p)):
        test = usage.pool.situation.test(Key(stated.mention, stated.sentence))
        if test and test.holds and any(is_beyond_a_range_met(usage, each) for each in usage.in_sentence_of(stated)):
            yield stated, test, usage.line_of(test.subject)


def untested_ranges(usage: Usage) -> Iterator[Leftover]:
    for condition in _open_conditions(usage):
        stated, at = condition.stated, usage.line_of(condition.user)
        is_insisted_on = stated.mention.subject or stated.has_cue("validity") or _opens_method_used(usage, stated)
        is_method_range = condition.user in usage.pool.formulas_used.values() and not stated.mention.in_words
        is_open = is_insisted_on and (is_method_range or _is_an_untouched_scope(usage, condition))
        is_open = is_open or _could_forbid_the_method(usage, stated)
        if is_open and not usage.is_noticed(stated) and not _tested(usage, condition):
            yield Leftover(stated, Role.CONDITION, at)
            return


def _could_forbid_the_method(usage: Usage, stated: Provision) -> bool:
    """ "If the correction exceeds 35%, these rates shall not be used", and they were."""
    is_a_bar = stated.has_cue("subordinator") and is_prohibition(stated.sentence)
    return is_a_bar and any(map(usage.is_used, usage.in_item_of(stated))) and not _is_compared(usage, stated)


def _is_an_untouched_scope(usage: Usage, condition: Condition) -> bool:
    """ "It applies only where the notch is within a quarter of the depth", and the conclusion compares nothing."""
    stated, mention = condition.stated, condition.stated.mention
    is_an_option = stated.has_cue("permission") and not _opens_method_used(usage, stated)
    if not (stated.entry and stated.has_cue("only")) or is_an_option:
        return False
    limit = stated.entry.value()
    is_a_count = mention.in_words and limit >= 1 and not MULTIPLE.match(stated.sentence.plain, mention.span[1])
    is_reached = any(not each.number.unit and each.number.value == limit for each in usage.answers)
    is_settled = is_a_count or is_reached or _is_compared(usage, stated)
    return (condition.user is None or mention.in_words) and not is_settled


def _is_compared(usage: Usage, stated: Provision) -> bool:
    """The conclusion makes some comparison where it cites the condition, or sets the source aside."""
    citing = usage.citing(stated)
    compares = (each.bound or set(each.chain.relations) & set(RELATIONS) for one in citing for each in one.mentions)
    return any(compares) or any(has_any(sentence, "dismissal", "<", "≤") for sentence in citing)


def _open_conditions(usage: Usage) -> Iterator[Condition]:
    pool = usage.pool
    by_mention = {p.mention: p for p in reversed(pool.provisions) if p.item and not p.row}
    owned = {key.mention for provision in pool.provisions for key in provision.keys}
    for owner in (p for p in pool.provisions if p.item and p.keys and usage.is_adopted(p)):
        for key in owner.keys:
            if key.is_range and key.mention in by_mention and not pool.situation.test(key):
                yield Condition(by_mention[key.mention], key, owner.entry or pool.formulas_used[owner])
    for mention, stated in by_mention.items():
        key = Key(mention, stated.sentence, mention.bound in ("<", ">") and is_prohibition(stated.sentence))
        is_unowned_range = (stated.is_key or is_worded_range(stated)) and key.is_range and mention not in owned
        if (
            is_unowned_range
            and _stands_alone(usage, stated)
            and (key.excludes or _states_scope(stated) or _opens_method_used(usage, stated))
        ):
            yield Condition(stated, key, None)


def _stands_alone(usage: Usage, stated: Provision) -> bool:
    """Its sentence provides no value of its own, and the conclusion does not set it aside."""
    if not stated.item or stated.item.number in usage.set_aside:
        return False
    is_dismissed = any(sentence.has("dismissal") for sentence in usage.citing(stated))
    beside = (each for each in usage.in_sentence_of(stated) if each is not stated and each.is_payload)
    return not is_dismissed and all(is_beyond_a_range_met(usage, each) for each in beside)


def _states_scope(stated: Provision) -> bool:
    """ "The table is for depths up to 20 ft", and unlike "Above 20 ft an engineer shall be called"."""
    denials = stated.sentence.found("negation")
    is_denied = any(not (stated.has_cue("only") and inside(cue.span[0], [stated.mention.lead])) for cue in denials)
    if is_denied or has_any(stated.sentence, "exception", "modal", "waiver"):
        return False
    if stated.sentence.plain.partition(" ")[0] in listed("indefinite_openings"):
        return False  # "A further minimum applies above 0.6" is about another rule.
    lead = (0, stated.mention.span[0])
    return stated.has_cue("validity") or bool(phrase_pattern("scope").search(stated.sentence.plain, *lead))


def _opens_method_used(usage: Usage, stated: Provision) -> bool:
    """ "Where the slope is at least 20 depths long, the simple method may be used", and then that method."""
    if not phrase_pattern("opens_method").search(stated.sentence.plain) or stated.has_cue("negation"):
        return False
    following = next((p for p in usage.in_item_of(stated) if p.is_payload), None)
    is_first = bool(stated.item and usage.pool.sentences_of[stated.item.number][0] is stated.sentence)
    is_about_it = is_first or (stated.has_cue("only") and stated.mention.in_words)
    return is_about_it and following is not None and usage.is_adopted(following)


def _tested(usage: Usage, condition: Condition) -> KeyTest | None:
    stated = condition.stated
    if stated.mention.number is None and (worked := _against_worked_threshold(usage, condition)):
        return worked
    scaled = scaled_limit(usage, stated)
    if scaled and (test := _against(usage, condition, scaled)):
        return test
    if test := usage.pool.situation.test(condition.key):
        return test if test.subject not in _keyed(usage) else None
    return _against(usage, condition, stated.entry) if stated.entry and not scaled else None


def _against_worked_threshold(usage: Usage, condition: Condition) -> KeyTest | None:
    """The conclusion works out the 2L/c of "longer than 2L/c", and the case has one other time."""
    mention, pool = condition.stated.mention, usage.pool
    tied = (result for used, result in pool.formulas_used.items() if used.mention is mention and used.formula)
    size = sum(isinstance(node, Symbol | Number) for node in walk(usage.solver.spellings(mention.chain.links[-1])[0]))
    threshold = next((result for result in tied if sum(each.is_fact for each in result.lineage()) <= size), None)
    if threshold is None or not threshold.number.unit or not mention.bound:
        return None
    like = [each for each in pool.entries if comparable(each, threshold) and each not in threshold.lineage()]
    subjects = [each for each in like if each in usage.answers] or [e for e in like if e.origin is Origin.QUESTION]
    if len(subjects) != 1:
        return None
    holds = _is_within(subjects[0], mention, threshold) != condition.key.excludes
    return KeyTest(condition.key, holds, subjects[0], certain=False)


def _against(usage: Usage, condition: Condition, threshold: Entry) -> KeyTest | None:
    stated, key = condition.stated, condition.key
    subjects = (find(usage, stated, threshold) for find in (_by_symbol, _by_formula, _lone_idle_given))
    if not (subject := next(filter(None, subjects), None)):
        return None
    return KeyTest(key, _is_within(subject, stated.mention, threshold) != key.excludes, subject, certain=False)


def _is_within(subject: Entry, limit: Mention, threshold: Entry) -> bool:
    value = subject.value_in(threshold)
    if limit.upper is None:
        return HOLDS[limit.bound](value, threshold.value())
    top = in_unit(limit.upper.value, limit.upper.unit, threshold.number.unit, threshold.units)
    return HOLDS["≥"](value, threshold.value()) and HOLDS["≤"](value, top)


def _keyed(usage: Usage) -> set[Entry]:
    """Values that picked a row or a correction, which carries a table beyond the conditions that it is for."""
    keys = (
        key
        for provision in usage.pool.provisions
        if provision.entry and usage.is_used(provision)
        for key in provision.keys
    )
    return {test.subject for key in keys if (test := usage.pool.situation.test(key))}


def _by_symbol(usage: Usage, stated: Provision, threshold: Entry) -> Entry | None:
    """The Re of "with Re from 4000 to 100,000"."""
    lead = stated.sentence.plain[stated.mention.lead[0] : stated.mention.span[0]]
    named = (usage.pool.named(word) for word in reversed(re.findall(r"\w+", lead)) if word.lower() != "a")
    return next((entry for entry in named if entry and comparable(entry, threshold)), None)


def _by_formula(usage: Usage, stated: Provision, threshold: Entry) -> Entry | None:
    """The Bi of "only if Bi = hL/k is less than 0.1", as the conclusion works it out, or else as we do."""
    formulas = [p for p in usage.in_sentence_of(stated) if p.formula and _is_its_subject(p, stated)]
    stated_results = [usage.pool.formulas_used[formula] for formula in formulas if usage.is_used(formula)]
    results = stated_results or [each.entry for formula in formulas for each in usage.solver.derive(formula)]
    return results[0] if len(results) == 1 and comparable(results[0], threshold) else None


def _is_its_subject(formula: Provision, limit: Provision) -> bool:
    return (
        not limit.sentence.plain[formula.mention.span[1] : limit.mention.lead[0]].strip(", ")
        and formula.mention.span < limit.mention.span
    )


def _lone_idle_given(usage: Usage, stated: Provision, threshold: Entry) -> Entry | None:
    """A given that serves no other purpose, and that shares a word with the condition."""
    words = telling(stated.sentence.terms(stated.mention.clause))
    givens = [
        given.entry
        for given in usage.idle_givens
        if given.entry and given.name & words and given.entry not in threshold.inputs
    ]
    # "Below half the critical frequency" is said of the other frequency; of lengths there are too many to say so.
    if threshold.inputs and not givens and threshold.measure.dim != METRE:
        givens = [entry for entry in usage.pool.entries if entry.origin is Origin.QUESTION]
    fitting = [given for given in givens if comparable(given, threshold) and given not in threshold.inputs]
    return fitting[0] if len(fitting) == 1 else None
