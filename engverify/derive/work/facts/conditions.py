"""Attaches to each provision the numbers (keys) and words (marks) that say when it applies."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from engverify.derive.work.facts.branches import (
    between_semicolons,
    counterpart,
    own_part,
    paired_label,
    preamble,
    territory,
)
from engverify.derive.work.facts.contrasts import condition_words, contrasts_between
from engverify.derive.work.facts.provision import Key, Provision, labels_among
from engverify.derive.work.facts.siblings import have_one_name, is_look_up
from engverify.model.expressions import Span
from engverify.model.statements import Mention, Section, Sentence, Word
from engverify.reading.statements.clauses import subordinate_clauses
from engverify.reading.statements.cues import RELATIONS, term
from engverify.reading.statements.grammar import either, inside
from engverify.reading.statements.roles import NEW_STATEMENT

_OPENING_MARGIN = 3
"""A condition this near the start of a clause opens it."""
_FALLBACK_REACH = len(", and otherwise")
_NEW_SUBJECT = re.compile(rf", {either('coordinators')} {either('articles')} ")
_REMAINING_CASES = re.compile(
    rf"(?:{either('opens_remaining_cases')}|[A-Z][a-z]+ with (?:more|less|an? higher|an? lower)(?! than))\b"
)
_ADJUSTED_BEYOND = re.compile(r"(?:Beyond|Above|Outside) th(?:at|is|ose|ese)\b.* be multiplied by .*factor")
_BRACKET = re.compile(r" \([^\W\d]")
_MEMBER = r"[a-z-]+(?: [a-z-]+)?"
_REST_OF_LIST = re.compile(rf"(?:, {_MEMBER})+,? {either('list_joints')} {_MEMBER}")
_ANY_OF = re.compile(rf"[a-z], {_MEMBER},? {either('list_joints')} [a-z]|[a-z] {either('alternative')} [a-z]")
_BARE_OR = re.compile(rf" {either('alternative')} ")


def attach_conditions(provisions: list[Provision], section: Section, new_values: list[Provision]) -> None:
    """For the provisions of one item. Each of `new_values` replaces another, under every condition of its sentence."""
    payloads = [provision for provision in provisions if provision.is_payload]
    for provision in payloads:
        if label := paired_label(provision):
            provision.marks, provision.is_conditional = [label], True
        elif provision in new_values:
            _attach_to_new_value(provision)
        elif provision.siblings:
            _attach_to_branch(provision)
        else:
            _attach_to_lone(provision, payloads)
    for provision in (each for each in payloads if _is_adjusted_beyond_its_range(each, section)):
        provision.keys, provision.is_conditional = [], False
    for index, provision in enumerate(payloads):
        if provision.siblings[:1] == [provision]:
            _settle_group(provision.siblings, is_look_up=is_look_up(section))
        earlier = [other for other in payloads[:index] if other.sentence is not provision.sentence]
        if provision.is_fallback:
            provision.instead_of = [other for other in earlier if other.sentence is earlier[-1].sentence]
        if not provision.siblings and _REMAINING_CASES.match(provision.sentence.plain):
            provision.instead_of = provision.instead_of or _case_before(provision, section)


def _is_adjusted_beyond_its_range(provision: Provision, section: Section) -> bool:
    """ "It is 500 kW up to 35 °C. Beyond that it shall be multiplied by a factor" holds as a base in every case."""
    following = section.sentences[section.sentences.index(provision.sentence) + 1 :][:1]
    is_a_rating = provision.entry is not None and not provision.siblings and any(provision.entry.measure.dim)
    return is_a_rating and any(_ADJUSTED_BEYOND.match(sentence.plain) for sentence in following)


def _case_before(fallback: Provision, section: Section) -> list[Provision]:
    """The ranges of the sentence before "All other plate …", which may give no value of its own."""
    before = section.sentences[: section.sentences.index(fallback.sentence)][-1:]
    keys = [Key(mention, sentence) for sentence in before for mention in sentence.mentions if mention.bound]
    return [Provision(key.sentence, key.mention, fallback.item, keys=keys) for key in keys[:1]]


def with_steps(provisions: list[Provision], section: Section) -> list[Provision]:
    """ "For intermediate spans use the next higher row" makes a ceiling of each row's key."""
    is_stepped = any(each.has("intermediate") or term("row") in each.terms() for each in section.sentences)
    rules = section.sentences if is_stepped else ()
    for kind, bound in (("next_higher", "≤"), ("next_lower", "≥")):
        if any(rule.has(kind) for rule in rules):
            for provision in (each for each in provisions if each.siblings and len(each.keys) == 1):
                provision.keys = [key if key.is_range else replace(key, implied_bound=bound) for key in provision.keys]
    return provisions


def _keys_in(sentence: Sentence, span: Span) -> list[Key]:
    mentions = [mention for mention in sentence.mentions if mention.is_key and inside(mention.span[0], [span])]
    return [Key(mention, sentence, _is_excluding(sentence, mention)) for mention in mentions]


def _is_excluding(sentence: Sentence, key: Mention) -> bool:
    exceptions = [span for span in sentence.conditions if sentence.has("exception", (span[0], span[0] + 1))]
    return inside(key.span[0], exceptions)


def _is_count_in_passing(key: Key) -> bool:
    """The "two" of "for the two supports"."""
    number = key.mention.number
    return key.mention.in_words and not key.is_range and not (number and number.unit)


def _conditions_in(sentence: Sentence, span: Span) -> list[Span]:
    overlapping = [(start, end) for start, end in sentence.conditions if start < span[1] and end > span[0]]
    return [(max(start, span[0]), min(end, span[1])) for start, end in overlapping]


def _attach_to_lone(provision: Provision, payloads: list[Provision]) -> None:
    """With no sibling to contrast with, only an "if" or an opening phrase is a condition in words."""
    sentence, clause = provision.sentence, between_semicolons(provision)
    opening = [span for span in sentence.conditions if span[0] - clause[0] < _OPENING_MARGIN]
    words = (word for span in subordinate_clauses(sentence, clause) + opening for word in sentence.words_in(span))
    provision.marks = list(dict.fromkeys(words))
    keys = (key for key in _lone_keys(provision, payloads) if not _is_count_in_passing(key))
    provision.keys = [key for key in keys if not _splits_later_values(key, provision)]
    provision.is_conditional = bool(sentence.conditions or provision.keys)
    first = sentence.conditions[0] if sentence.conditions else (0, _FALLBACK_REACH)
    provision.is_fallback = (
        first[0] < provision.mention.span[0] and sentence.has("fallback", first) and not provision.keys
    )


def _splits_later_values(key: Key, provision: Provision) -> bool:
    """The 50 V of "fall to 50 V in 60 s at 1000 V or less, and in 300 s above 1000 V" holds on both sides."""
    own, later = key.mention, [each for each in key.sentence.mentions if each.span > provision.mention.span]
    others = (
        each for each in later if each.number and own.number and each.number.value == own.number.value and each.bound
    )
    has_other_side = bool(own.bound) and any((each.bound in "≤<") != (own.bound in "≤<") for each in others)
    return has_other_side and own in later[1:]


def _attach_to_new_value(provision: Provision) -> None:
    sentence, clause = provision.sentence, between_semicolons(provision)
    provision.marks = _telling([word for span in _conditions_in(sentence, clause) for word in sentence.words_in(span)])
    provision.keys = _keys_in(sentence, clause)


def _lone_keys(provision: Provision, payloads: list[Provision]) -> list[Key]:
    """Keys that open the statement, its own, and failing those the ones that close the statement."""
    sentence, (start, end) = provision.sentence, between_semicolons(provision)
    start = max(
        [start, *(joint.end() for joint in NEW_STATEMENT.finditer(sentence.plain, 0, provision.mention.span[0]))]
    )
    if joint := _NEW_SUBJECT.search(sentence.plain, provision.mention.span[1], end):
        end = joint.start() if not subordinate_clauses(sentence, (0, joint.start())) else end
    neighbours = [p for p in payloads if p.sentence is sentence and start <= p.mention.span[0] < end]
    first, (own_start, own_end) = neighbours[0].mention.span[0], territory(provision, neighbours)
    own = _keys_in(sentence, (max(own_start, first), min(own_end, end)))
    closing = _keys_in(sentence, (neighbours[-1].mention.span[1], end))
    return _keys_in(sentence, (start, first)) + (own or closing)


def _attach_to_branch(provision: Provision) -> None:
    sentence, listed = provision.sentence, counterpart(provision)
    own = listed or own_part(provision)
    conditions = [listed] if listed else _conditions_in(sentence, own)
    worded = (conditions[0][0], max(conditions[-1][1], provision.mention.span[0])) if conditions else own
    if not listed and (rest := _REST_OF_LIST.match(sentence.plain, worded[1], own[1])):
        worded = worded[0], rest.end()
    provision.is_any_of = bool(_ANY_OF.search(sentence.plain, *worded))
    labels = labels_among(sentence.words_in(own))
    changes = [cue.span for cue in sentence.found("substitution")]
    words = (word for word in sentence.words_in(listed or worded) if not inside(word.span[0], changes))
    provision.marks = _telling([*words, *labels])
    provision.keys = _keys_in(sentence, own)
    provision.is_conditional = bool(conditions or labels or provision.keys) or _is_qualified(provision)
    opening = conditions[0] if conditions else (own[0], own[0] + _FALLBACK_REACH)
    is_for_the_rest = sentence.has("fallback", opening) or _trails_off(provision, own)
    provision.is_fallback = is_for_the_rest and not provision.keys and not labels
    if not listed:
        _attach_preamble(provision)


def _telling(words: list[Word]) -> list[Word]:
    idle = condition_words("filler") | condition_words("comparing")
    return [word for word in dict.fromkeys(words) if word.term not in idle]


def _is_qualified(provision: Provision) -> bool:
    """As in "1.1 with bracing" and "1.1 (light duty)"."""
    sentence, end = provision.sentence, provision.mention.span[1]
    next_word = end, end + len(" w")
    return (
        bool(_BRACKET.match(sentence.plain, end))
        or sentence.plain.startswith(" about ", end)
        or any(sentence.has(kind, next_word) for kind in ("preposition", "negation"))
    )


def _trails_off(provision: Provision, own: Span) -> bool:
    """As in "and 1.4 otherwise", "and 1.4 without" and "and 1.3 beyond"."""
    sentence, tail = provision.sentence, (provision.mention.span[1], own[1])
    cues = [cue.span for kind in ("negation", *RELATIONS) for cue in sentence.found(kind, tail)]
    is_bare = bool(cues) and all(inside(word.span[0], cues) for word in _telling(sentence.words_in(tail)))
    return is_bare or sentence.has("fallback", (tail[0], tail[0] + len(" o")))


def _attach_preamble(provision: Provision) -> None:
    """Opening words hold for every branch of their sentence, and set those apart from another sentence's."""
    sentence, clause = provision.sentence, between_semicolons(provision)
    start, end = preamble(provision)
    is_one_sentence = all(sibling.sentence is sentence for sibling in provision.siblings)
    shared = _keys_in(sentence, (max(start, clause[0]), end))
    provision.keys += [key for key in shared if key.is_range or not is_one_sentence]
    if not is_one_sentence:
        aside = [first for first in sentence.clauses[:1] if first[1] <= end and not sentence.has("verb", first)]
        words = [word for span in _conditions_in(sentence, (start, end)) + aside for word in sentence.words_in(span)]
        provision.marks = _telling(words + provision.marks)


def _settle_group(group: list[Provision], *, is_look_up: bool) -> None:
    """What shows only when the branches are seen together."""
    if sum(any(map(_is_count_in_passing, branch.keys)) for branch in group) < 2:
        for branch in group:
            # "with one end fixed" counts, beside "with both ends fixed".
            elsewhere = {word.term for other in group if other is not branch for word in other.marks}
            branch.keys = [k for k in branch.keys if not _is_count_in_passing(k) or k.mention.counted & elsewhere]
    are_contrasted = contrasts_between(frozenset(word.term for word in branch.marks) for branch in group)
    for earlier, later in pairwise(group):
        if is_look_up or are_contrasted or have_one_name(earlier, later):
            earlier.is_conditional = later.is_conditional = True
        _settle_with_and_without(earlier, later)
        _settle_exception(earlier, later)


def _settle_with_and_without(earlier: Provision, later: Provision) -> None:
    """Of "1.0 for Type I without retarders and 1.2 with a retarder", the type is said of both."""
    wanted = {word.term for word in later.marks if not word.negated}
    denied = [word for word in earlier.sentence.words_in(own_part(earlier)) if word.negated and word.term in wanted]
    if denied and earlier.sentence is later.sentence and len(denied) == len(later.marks):
        earlier.marks = denied


def _settle_exception(rule: Provision, exception: Provision) -> None:
    """A rule followed by its exception is for all other cases."""
    gap = rule.mention.span[1], exception.mention.span[0]
    if rule.sentence is exception.sentence and rule.sentence.has("replacing", gap) and not rule.is_conditional:
        # "Use 1.5 instead of 1.2 in seismic areas"
        rule.marks, rule.keys, exception.marks, exception.keys = exception.marks, exception.keys, [], []
        rule.is_conditional = exception.is_fallback = True
        return
    is_denied = any(word.negated for word in rule.marks) or any(key.excludes for key in rule.keys)
    if is_denied and not (exception.marks or exception.keys or exception.is_fallback):
        # "1.5 unless it carries people, in which case 2.0"; "1.6 without a damper and 1.2 with one"
        exception.marks = [replace(word, negated=False) for word in rule.marks if word.negated]
        exception.keys = [replace(key, excludes=False) for key in rule.keys if key.excludes]
        exception.is_conditional = True
    elif rule.is_conditional or not exception.is_conditional or not _is_substitute(rule, exception):
        return
    rule.marks, rule.keys = [], [key for key in rule.keys if not key.excludes]
    rule.is_fallback = rule.is_conditional = True


def _is_substitute(rule: Provision, exception: Provision) -> bool:
    """As in "1.5, or 2.0 if …", and not "1.2 or 1.5 for coated bars", where both have the condition."""
    sentence, start = exception.sentence, exception.mention.span[0]
    if rule.sentence is not sentence:
        return rule.has_cue("substitution") or sentence.has("anaphor") or have_one_name(rule, exception)
    gap = rule.mention.span[1], start
    restates_limit = rule.mention.bound and exception.mention.bound and not _telling(sentence.words_in(gap))
    if restates_limit or sentence.plain[slice(*gap)] == " (":
        return True
    return sentence.has("substitution", gap) and not _BARE_OR.fullmatch(sentence.plain, *gap)
