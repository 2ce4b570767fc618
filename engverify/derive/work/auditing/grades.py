"""A typical value beside its bounds: "1.8 V minimum, 2.1 V typical". A check has to hold at the bound."""

from __future__ import annotations

import re
from collections.abc import Iterator

from engverify.derive.work.auditing.effects import could_overturn, effect_of
from engverify.derive.work.auditing.usage import Usage
from engverify.derive.work.auditing.words import phrase_pattern
from engverify.derive.work.deciding.comparing import comparable
from engverify.derive.work.facts.provision import Provision
from engverify.derive.work.facts.standing import Applicability, Standing
from engverify.derive.work.records import Misuse
from engverify.model.statements import Mention
from engverify.reading.statements.cues import terms_of

_SUPERLATIVE = re.compile(r"\b(?:high|low|long|short|larg|small)est [a-z]+")
_WORD_AFTER = re.compile(r" \(?([a-z]+)(?=[,.;)]|$| (?:and|or|but|at|to|guaranteed)\b)")


def typical_for_bound(usage: Usage) -> Iterator[Misuse]:
    for used in usage.pool.provisions:
        if not (used.item and used.entry and used.entry in usage.relied_on and (word := _ordinary_word(usage, used))):
            continue
        idle = [each for each in _bounds_beside(usage, used) if each.entry not in usage.relied_on | usage.mentioned]
        if len(idle) == len(_bounds_beside(usage, used)) > 0 and _needs_a_bound(usage, used, word):
            swaps = {each: {used.entry: each.entry.value_in(used.entry)} for each in idle if each.entry}
            bound = max(swaps, key=lambda each: could_overturn(usage, swaps[each]))
            why = f"it is only {word}, and its source also gives {bound.shown}"
            applicability = Applicability(Standing.PASSED_OVER, why, (bound.at,), bound)
            yield Misuse(used, applicability, usage.line_of(used.entry), effect_of(usage, swaps[bound]).text, None)
            return


def gives_way_to_a_bound(usage: Usage, provision: Provision) -> bool:
    """It is typical, nothing asks for that, and the conclusion took a bound in its place."""
    word = _ordinary_word(usage, provision)
    is_outdone = bool(word) and any(each.entry in usage.relied_on for each in _bounds_beside(usage, provision))
    return is_outdone and not _is_asked_for(usage, provision, word)


def _description(provision: Provision) -> str:
    """Its column's head, or the word that trails it, or the words that lead to it."""
    text, mention = provision.sentence.plain, provision.mention
    if provision.row:
        return provision.head_text
    after = _WORD_AFTER.match(text, mention.span[1])
    if after and any(phrase_pattern(kind).fullmatch(after[1]) for kind in ("typical", "extreme")):
        return after[1]
    start = max((each.span[1] for each in _values_before(provision)), default=0)
    taken = _WORD_AFTER.match(text, start) if start else None
    return text[taken.end() if taken else start : mention.span[0]]


def _values_before(provision: Provision) -> list[Mention]:
    return [each for each in provision.sentence.mentions if each.span < provision.mention.span and not each.is_key]


def _ordinary_word(usage: Usage, provision: Provision) -> str:
    """Also for a plain reading, where a rule asks for "the highest level" and its item gives that too."""
    if word := _typical_word(provision):
        return word
    if provision.is_key or provision.row or phrase_pattern("extreme").search(_description(provision)):
        return ""
    rules = [each for each in usage.pool.evidence if each not in {p.sentence for p in usage.in_item_of(provision)}]
    for bound in _bounds_beside(usage, provision):
        named = _SUPERLATIVE.search(_description(bound))
        if named and any(named[0] in rule.plain for rule in rules):
            return "one reading"
    return ""


def _typical_word(provision: Provision) -> str:
    text = _description(provision)
    found = phrase_pattern("typical").search(text) if provision.entry and not provision.is_key else None
    return found[0].lower() if found and not phrase_pattern("extreme").search(text) else ""


def _bounds_beside(usage: Usage, typical: Provision) -> list[Provision]:
    def is_of_the_same(other: Provision) -> bool:
        if typical.row or other.row:
            return other.row is typical.row
        return other.sentence is typical.sentence or not other.has_cue("modal")

    return [
        other
        for other in usage.in_item_of(typical)
        if other.entry and typical.entry and comparable(other.entry, typical.entry) and not other.is_key
        if is_of_the_same(other) and phrase_pattern("extreme").search(_description(other))
    ]


def _needs_a_bound(usage: Usage, typical: Provision, word: str) -> bool:
    asking = (
        *usage.pool.asking,
        *(each for each in usage.pool.evidence if not any(p.sentence is each for p in usage.in_item_of(typical))),
    )
    is_demanded = any(phrase_pattern("assured").search(each.plain) for each in asking if each is not typical.sentence)
    return not _is_asked_for(usage, typical, word) and (is_demanded or (bool(usage.trials) and word.startswith("typ")))


def _is_asked_for(usage: Usage, typical: Provision, word: str) -> bool:
    """By the question, or by a method: "the drop is a share of the nominal voltage"."""
    methods = (each for each in usage.pool.evidence if each is not typical.sentence and not each.has("negation"))
    others = (
        each for each in methods if not any(p.sentence is each and _typical_word(p) for p in usage.pool.provisions)
    )
    return " " not in word and any(terms_of(word) <= each.terms() for each in (*usage.pool.asking, *others))
