"""A thing that the question has, that a rule says is to be counted, and of which the conclusion has no word."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from engverify.derive.work.auditing.usage import Usage, is_rule_in_words
from engverify.derive.work.auditing.words import has_any, phrase_pattern, telling
from engverify.derive.work.facts.provision import Provision, labels_among
from engverify.derive.work.records import Leftover, Role
from engverify.model.expressions import Chain, Span, Symbol
from engverify.model.statements import Mention, Sentence, Terms

_NEAR = 20
"""Characters between a label and the thing that it sizes: "8 AWG THHN ground"."""


def uncounted_things(usage: Usage) -> Iterator[Leftover]:
    pool = usage.pool
    said = frozenset[str]().union(*(sentence.terms() for sentence in usage.sentences))
    for rule, subject in _counting_rules(usage) if pool.shows_working else ():
        words = telling(rule.terms(subject))
        unsaid = words - said
        if words <= pool.affirmed and len(unsaid) > len(words) / 2 and not _has_a_figure_used(usage, unsaid):
            yield _thing(rule, subject, usage)


def things_counted_in_error(usage: Usage) -> Iterator[Leftover]:
    """ "A learner does not count toward quorum", the question has one, and the conclusion has no word of it."""
    pool = usage.pool
    said = frozenset[str]().union(*(sentence.terms() for sentence in usage.sentences))
    for rule in filter(is_rule_in_words, pool.evidence) if pool.shows_working else ():
        excluding = phrase_pattern("is_not_counted").search(rule.plain)
        first = rule.words[:1]
        unsaid = telling(rule.terms(first[0].span)) & pool.affirmed - said if excluding and first else frozenset()
        if unsaid and not rule.has("subordinator") and not _has_a_figure_used(usage, unsaid):
            yield _thing(rule, first[0].span, usage)


def _thing(rule: Sentence, subject: Span, usage: Usage) -> Leftover:
    item = next((p.item for p in usage.pool.provisions if p.sentence is rule), None)
    mention = Mention(subject, Chain((Symbol(subject, rule.plain[slice(*subject)]),)))
    return Leftover(Provision(rule, mention, item), Role.THING, usage.last_line)


def _counting_rules(usage: Usage) -> Iterator[tuple[Sentence, Span]]:
    """Each with its subject: "Grounding conductors shall be included", "Clamps, however many, count as one"."""
    groups = (group for number, group in usage.pool.sentences_of.items() if number not in usage.set_aside)
    for rule in (rule for group in groups for rule in group if not has_any(rule, "negation", "subordinator")):
        if counting := phrase_pattern("is_counted").search(rule.plain):
            yield rule, (0, min(counting.start() - 1, rule.clauses[0][1]))


def _has_a_figure_used(usage: Usage, words: Terms) -> bool:
    """The working may take the thing in by its size alone, or by a count that has been added to in the head."""
    beside = (p for p in usage.pool.provisions if not p.item and words & p.sentence.terms() and p.mention.in_words)
    if any(
        usage.is_entered(count.entry.number.value + 1) and not usage.is_used(count) for count in beside if count.entry
    ):
        return True
    labels = Counter(word.term for sentence in usage.pool.question for word in labels_among(sentence.words))
    pairs = (pair for sentence in usage.pool.question for pair in combinations(sentence.words, 2))
    own = {
        label.term
        for label, word in pairs
        if labels[label.term] == 1 and word.term in words and word.span[0] - label.span[1] < _NEAR
    }
    if any(
        usage.is_used(each) and own.intersection(mark.term for mark in each.marks) for each in usage.pool.provisions
    ):
        return True
    named = (each for each in usage.pool.provisions if each.entry and (each.name | each.mention.counted) & words)
    # The rule's own "one" passes for any 1 in the working.
    return any(usage.is_noticed(each) for each in named if not (each.item and each.mention.in_words))
