"""Two like values in one item, of which one was used: which of them does the case call for?"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from engverify.derive.work.auditing.cases import adds_to_used
from engverify.derive.work.auditing.effects import effect_of
from engverify.derive.work.auditing.excuses import is_outweighed, is_waived, subject_words
from engverify.derive.work.auditing.harder_cases import words_apart
from engverify.derive.work.auditing.usage import Usage, is_rule_in_words
from engverify.derive.work.auditing.words import phrase_pattern, telling
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.deciding.roles import limit_direction
from engverify.derive.work.facts.entries import Entry, Origin
from engverify.derive.work.facts.provisions import Provision
from engverify.derive.work.facts.situation import Applicability, Standing
from engverify.derive.work.records import Misuse
from engverify.model.expressions import symbols
from engverify.model.statements import Terms
from engverify.notation.names import symbol_key
from engverify.reading.statements.cues import RELATIONS
from engverify.reading.statements.definitions import names_a_quantity

_OF_SEVERAL_RESULTS = re.compile(
    r"\bthe (lowest|least|smallest|highest|greatest|largest) of (?:[a-z]+ ){1,3}"
    r"(?:results|readings|tests|measurements)\b"
)
_END_OF_PHRASE = re.compile(r"[,;.]| (?:and|is|are|shall|must|that|which|with|by|times) ")


def misnamed(usage: Usage) -> Iterator[Misuse]:
    """A datasheet's nominal value, where the rule names the full-charge one beside it."""
    for used in usage.pool.provisions:
        entry = used.entry
        if (
            not (used.item and entry and entry in usage.relied_on and (any(entry.measure.dim) or limit_direction(used)))
            or used.row
            or usage.is_option(used)
        ):
            continue
        for idle in usage.in_item_of(used):
            is_condition = idle.is_key and not (idle.mention is used.mention or used.is_key)
            if not (idle.entry and comparable(idle.entry, entry)) or is_condition or usage.is_noticed(idle):
                continue
            if any(test(usage, idle, used) for test in _REASONS_TO_TAKE_INSTEAD):
                applicability = Applicability(
                    Standing.PASSED_OVER, f"the evidence calls for {idle.entry}", (idle.at,), idle
                )
                effect = effect_of(usage, {entry: idle.entry.value_in(entry)})
                yield Misuse(used, applicability, usage.line_of(entry), effect.text, None)


def _is_described_more_like_the_case(usage: Usage, idle: Provision, used: Provision) -> bool:
    found = usage.resemblances_beside(used) if usage.standing(used) > Standing.PASSED_OVER else {}
    if usage.standing(used) is Standing.APPLIES and usage.standing(idle) <= Standing.PASSED_OVER:
        return False
    if idle not in found or idle.bound != used.bound or any(term[0].isdigit() for term, _ in found[used].unmet):
        return False
    return found[idle].beats(found[used]) and not adds_to_used(usage, idle) and not is_outweighed(usage, idle)


def _is_of_the_thing_here(usage: Usage, idle: Provision, used: Provision) -> bool:
    """One sentence is on glycol and the next on plain water, and the question has only glycol."""
    if (
        idle.sentence is used.sentence
        or not (idle.entry and used.entry)
        or idle.entry.number.unit != used.entry.number.unit
    ):
        return False
    ours, theirs = subject_words(used) - subject_words(idle), subject_words(idle) - subject_words(used)
    is_foreign = bool(ours) and ours.isdisjoint(usage.terms_outside(used.sentence))
    return (
        is_foreign and bool(theirs) and theirs <= usage.pool.affirmed and not any(map(names_a_quantity, ours | theirs))
    )


def _is_the_limit_for_this_case(usage: Usage, idle: Provision, used: Provision) -> bool:
    """Of "1.5 for temporary masts and 2.0 for permanent ones", the question has the words of the one not taken."""
    if not limit_direction(idle) or limit_direction(idle) != limit_direction(used) or idle.keys or used.keys:
        return False
    ours, theirs = words_apart(used, idle), words_apart(idle, used)
    givens = (each for each in usage.pool.entries if each.origin is Origin.QUESTION and idle.entry)
    has_its_own_subject = any(each.name & theirs and idle.entry and comparable(each, idle.entry) for each in givens)
    is_described = 2 * len(theirs & usage.pool.affirmed) >= len(theirs) > 0
    return is_described and bool(ours) and ours.isdisjoint(usage.pool.affirmed) and not has_its_own_subject


def _is_named_by_rule(usage: Usage, idle: Provision, used: Provision) -> bool:
    ours, theirs = used.mention.name - idle.mention.name, idle.mention.name - used.mention.name
    called_for = _terms_of_other_rules(usage, used)
    if used.mention.name & idle.mention.name:
        return bool(ours and theirs) and theirs <= called_for and not ours & called_for
    # In "mean flow is 1.9 m³/s and Q95 is 0.4 m³/s" the second is a flow too, so only "mean" tells them apart.
    is_elliptical = used.sentence is idle.sentence and bool(theirs) and bool(ours & called_for)
    return is_elliptical and theirs <= called_for and not telling(ours) <= called_for


def _is_named_elsewhere(usage: Usage, idle: Provision, used: Provision) -> bool:
    """The efficiency is "on the gross calorific value", and nothing else speaks of the net one that was used."""
    ours, theirs = telling(used.mention.name - idle.mention.name), telling(idle.mention.name - used.mention.name)
    if idle not in used.siblings or not ours or len(theirs) < 2 or ours & usage.terms_outside(used.sentence):
        return False
    others = (each for each in usage.pool.evidence if each is not idle.sentence)
    return any(theirs <= other.terms() and not other.has("negation") for other in others)


def _is_the_extreme_asked(usage: Usage, idle: Provision, used: Provision) -> bool:
    """ "Use the lowest rate from three tests", and the tests gave a lower one than was used."""
    entry = used.entry
    if entry is None or used.keys or (used.marks and usage.standing(used) is Standing.APPLIES):
        return False
    beside = [p.entry for p in usage.in_sentence_of(used) if p.entry and comparable(p.entry, entry)]
    asked = {pick for pick, words in _extremes_asked(usage, used) if telling(words) & used.sentence.terms()}
    if len(asked) != 1 or not usage.relied_on.isdisjoint(beside):
        return False
    return asked.pop()([entry, *beside], key=lambda each: each.value_in(entry)) is idle.entry


def _extremes_asked(usage: Usage, provision: Provision) -> Iterator[tuple[Callable[..., Entry], Terms]]:
    """Each "the highest …" and "the lowest …" in another item, with the words up to the next comma or "and"."""
    for rule in (rule for rule in usage.pool.evidence if rule is not provision.sentence):
        if found := _OF_SEVERAL_RESULTS.search(rule.plain):
            yield (min if found[1] in ("lowest", "least", "smallest") else max), rule.terms()
    for kind, pick in (("greatest", max), ("least_of_all", min)):
        own = usage.pool.sentences_of[provision.item.number] if provision.item else ()
        for rule in (
            rule
            for rule in usage.pool.evidence_with(kind)
            if rule not in own and (is_rule_in_words(rule) or rule.has("modal"))
        ):
            for _, start in (cue.span for cue in rule.found(kind)):
                end = _END_OF_PHRASE.search(rule.plain, start)
                if not rule.plain.startswith(" of ", start):
                    yield pick, rule.terms((start, end.start() if end else len(rule.plain)))


def _terms_of_other_rules(usage: Usage, provision: Provision) -> Terms:
    own = provision.item.number if provision.item else None
    groups = (group for number, group in usage.pool.sentences_of.items() if number != own)
    return frozenset().union(*(sentence.terms() for group in groups for sentence in group if sentence.has("modal")))


def _is_prescribed(usage: Usage, idle: Provision, used: Provision) -> bool:
    """ "Tests gave 1.5 s, but the value to be used for design is 2.5 s"."""
    is_only_command = _is_commanded(idle) and not _is_commanded(used) and not used.has_cue("modal")
    return is_only_command and not idle.marks and not is_waived(usage, idle)


def _is_commanded(provision: Provision) -> bool:
    sentence = provision.sentence
    span = provision.mention.clause if len(sentence.mentions) > 1 else (0, len(sentence.plain))
    return bool(phrase_pattern("to_be_used").search(sentence.plain, *span))


def is_called_for_instead(usage: Usage, used: Provision, idle: Provision) -> bool:
    if _demands_more_checks(usage):
        return False
    if _is_commanded(used) and not _is_commanded(idle):
        return True
    if used.is_conditional and usage.standing(used) is Standing.APPLIES and used.marks:
        return True
    # In sentences of their own, "the capacity is 75 kN" and "it buckles at 62 kN" may both hold.
    is_contrast = used.sentence is idle.sentence or bool(used.symbol and idle.symbol) or not usage.trials
    return is_contrast and _support(usage, used, idle) > _support(usage, idle, used)


def _demands_more_checks(usage: Usage) -> bool:
    """One rule sets more limits than the conclusion made checks, so a second strength may be for one of them."""
    counts = (sum(cue.kind in RELATIONS for cue in rule.cues) for rule in usage.pool.evidence_with("modal"))
    return max(counts, default=0) > len(usage.trials) > 0


def _support(usage: Usage, provision: Provision, other: Provision) -> int:
    """How much of what sets it apart from the other value is named elsewhere, or commanded by its own clause."""
    pool = usage.pool
    words = telling(provision.mention.name - other.mention.name)
    named = len(words & usage.terms_outside(provision.sentence, other.sentence))
    inputs = {symbol_key(symbol.name) for p in pool.formulas_used if p.formula for symbol in symbols(p.formula)}
    return named + (provision.symbol in inputs) + _is_commanded(provision)


_REASONS_TO_TAKE_INSTEAD = (
    _is_named_by_rule,
    _is_named_elsewhere,
    _is_prescribed,
    _is_the_extreme_asked,
    _is_described_more_like_the_case,
    _is_of_the_thing_here,
    _is_the_limit_for_this_case,
)
