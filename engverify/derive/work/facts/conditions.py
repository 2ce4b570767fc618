"""Attaches to each provision the numbers (keys) and words (marks) that say when it applies."""

from __future__ import annotations

from engverify.derive.work.facts.branches import between_semicolons, own_part, preamble
from engverify.derive.work.facts.provision import Key, Provision, labels_among
from engverify.model.expressions import Span
from engverify.model.statements import Mention, Sentence, Word
from engverify.reading.statements.clauses import subordinate_clauses
from engverify.reading.statements.grammar import inside, listed

_OPENING_MARGIN = 3
"""A condition this near the start of a clause opens it."""
_FALLBACK_REACH = len(", and otherwise")


def attach_conditions(provisions: list[Provision]) -> None:
    """For the provisions of one item."""
    payloads = [provision for provision in provisions if provision.is_payload]
    for index, provision in enumerate(payloads):
        _attach_own_conditions(provision)
        earlier = [other for other in payloads[:index] if other.sentence is not provision.sentence]
        if provision.is_fallback:
            provision.instead_of = [other for other in earlier if other.sentence is earlier[-1].sentence]
    governed = [provision for provision in payloads if provision.formula] or payloads
    for limit in provisions:
        if _is_range_of_validity(limit, payloads):
            _govern([other for other in governed if other.sentence is not limit.sentence], limit)


def attach_ranges(provisions: list[Provision]) -> None:
    """An item that only says when a method is valid governs the formulas of the item before it."""
    for limit in provisions:
        if not (limit.item and limit.is_key and _starts_range(limit)):
            continue
        peers = [peer for peer in provisions if peer.item is limit.item and peer.is_payload]
        if all(_states_validity(each.sentence, peers) for each in (limit, *peers)):
            before = limit.item.number - 1
            _govern([p for p in provisions if p.formula and p.item and p.item.number == before], limit)


def _govern(provisions: list[Provision], limit: Provision) -> None:
    for provision in provisions:
        provision.keys.append(Key(limit.mention, limit.sentence))


def _attach_own_conditions(provision: Provision) -> None:
    sentence, own = provision.sentence, own_part(provision)
    overlapping = [span for span in sentence.conditions if span[0] < own[1] and span[1] > own[0]]
    conditions = [(max(start, own[0]), min(end, own[1])) for start, end in overlapping]
    labels = labels_among(sentence.words_in(own)) if provision.siblings else []
    words = _branch_marks(provision, own, conditions) if provision.siblings else _lone_marks(provision)
    provision.keys = _keys(provision, own)
    provision.marks = list(dict.fromkeys([*words, *labels]))
    provision.is_conditional = bool(conditions or labels or provision.keys)
    opening = conditions[0] if conditions else (own[0], own[0] + _FALLBACK_REACH)
    provision.is_fallback = sentence.has("fallback", opening) and not provision.keys


def _keys(provision: Provision, own: Span) -> list[Key]:
    """The quantities in its own conditions, and the ranges in the words that it shares with its siblings."""
    sentence, clause, shared = provision.sentence, between_semicolons(provision), preamble(provision)
    mentions = [mention for mention in sentence.mentions if mention.is_key and inside(mention.span[0], [clause])]
    keys = [Key(mention, sentence, _is_excluding(sentence, mention)) for mention in mentions]
    return [
        key
        for key in keys
        if not _is_count_in_passing(key) and inside(key.mention.span[0], [own, shared] if key.is_range else [own])
    ]


def _is_count_in_passing(key: Key) -> bool:
    """The "two" of "for the two supports"."""
    number = key.mention.number
    return key.mention.in_words and not key.is_range and not (number and number.unit)


def _is_excluding(sentence: Sentence, key: Mention) -> bool:
    exceptions = [span for span in sentence.conditions if sentence.has("exception", (span[0], span[0] + 1))]
    return inside(key.span[0], exceptions)


def _branch_marks(provision: Provision, own: Span, conditions: list[Span]) -> list[Word]:
    if not conditions:
        return provision.sentence.words_in(own)
    return provision.sentence.words_in((conditions[0][0], max(conditions[-1][1], provision.mention.span[0])))


def _lone_marks(provision: Provision) -> list[Word]:
    """With no sibling to contrast with, only an "if" or an opening phrase is a condition."""
    sentence, clause = provision.sentence, between_semicolons(provision)
    opening = [span for span in sentence.conditions if span[0] - clause[0] < _OPENING_MARGIN]
    return [word for span in subordinate_clauses(sentence, clause) + opening for word in sentence.words_in(span)]


def _starts_range(provision: Provision) -> bool:
    """A range gives two provisions; this is true of the first."""
    mention, entry = provision.mention, provision.entry
    return entry is not None and entry.number is mention.number and bool(mention.bound or mention.upper)


def _is_range_of_validity(provision: Provision, payloads: list[Provision]) -> bool:
    is_requirement = provision.has_cue("obligation") and not provision.is_key and not provision.mention.subject
    return _starts_range(provision) and not is_requirement and _states_validity(provision.sentence, payloads)


def _states_validity(sentence: Sentence, payloads: list[Provision]) -> bool:
    """As "The correlation is valid for Re above 10,000" does, and provides nothing but limits."""
    is_about_another_rule = sentence.plain.partition(" ")[0] in listed("indefinite_openings")
    if is_about_another_rule or not sentence.has("validity"):
        return False
    stated = [p for p in payloads if p.sentence is sentence and not _is_in_condition(p)]
    return all(provision.bound and not provision.formula for provision in stated)


def _is_in_condition(provision: Provision) -> bool:
    return any(start < provision.mention.span[0] < end for start, end in provision.sentence.conditions)
