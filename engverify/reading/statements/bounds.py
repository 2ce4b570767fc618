"""Limits in words: "at most 5 mm", "40 °C or less", "within ±2%"."""

from __future__ import annotations

import re
from dataclasses import replace

from engverify.model.expressions import Span
from engverify.model.statements import Mention, Sentence
from engverify.reading.statements.cues import OPPOSITE, RELATIONS
from engverify.reading.statements.grammar import either, listed

_MOST_WORDS_AFTER_COMPARATOR = 6
_FURTHEST_TRAILING_COMPARATOR = 24
"""Characters after the number."""
_BREAKS_COMPARISON = re.compile(rf"[:§]|\b{either('arithmetic')}\b")
_ASIDE = re.compile(r"(?<= not), [^,;]+, (?:[a-z]+ )?$")
"""As in "shall not, in service, exceed"."""
_PERIOD = re.compile(
    r"over (?:the|an?|its) [\d.]+[- ](?:hour|day|week|month|year)s? (?!limit|max|min|threshold|target|cap)[a-z]"
    r"|(?:(?<=% )|(?<=averaged )|(?<=measured ))over (?:any |a rolling )?[\d.]+[- ](?:min|h|day|week|month|year)"
)
"""As in "rainfall over the 150-day period", where "over" means "during"."""
_EVENT = re.compile(r"(?:above|below) the \d+-year (?:water|flood|design) (?:surface|level|elevation)")
_JOINED = re.compile(r"\bn?or (?:[a-z]+ )?$")
_LOADING = re.compile(r"under (?!the |its |their )(?:[a-z]+ ){0,3}(?:loads?|loading|conditions)\b")
_ONLY_WITHIN = re.compile(either("only_within"))
_QUALIFIES_PREDICATE = re.compile(rf"\b{either('whole_predicates')} {either('opens_range')} $")
_MULTIPLE = re.compile(r" times|% of|(?<=%) of")


def worded_bound(mention: Mention, sentence: Sentence, prose: str) -> str:
    return _leading_bound(mention, sentence, prose) or _trailing_bound(mention.span[1], sentence, prose)


def _leading_bound(mention: Mention, sentence: Sentence, prose: str) -> str:
    start = mention.span[0]
    before = [cue for cue in sentence.cues if cue.kind in RELATIONS and mention.lead[0] - 1 <= cue.span[1] <= start]
    if not before or not _reaches_across((before[-1].span[1], start), sentence, prose):
        return ""
    comparator = before[-1]
    if any(idiom.match(sentence.plain, comparator.span[0]) for idiom in (_PERIOD, _LOADING, _EVENT)):
        return ""
    return OPPOSITE[comparator.kind] if _is_denied(comparator.span[0], mention.clause, sentence) else comparator.kind


def _reaches_across(gap: Span, sentence: Sentence, prose: str) -> bool:
    between = prose[slice(*gap)]
    if len(between.split()) > _MOST_WORDS_AFTER_COMPARATOR or _BREAKS_COMPARISON.search(between):
        return False
    return not sentence.has("verb", gap) and not sentence.has("preposition", gap)


def _is_denied(comparator: int, clause: Span, sentence: Sentence) -> bool:
    """The "not" of "is not needed where it exceeds 5" stops at the "where"."""
    text = sentence.plain
    aside = _ASIDE.search(text[:comparator])
    start = sentence.clause_at(aside.start() - 1)[0] if aside else clause[0]
    start = max([start, *(cue.span[1] for cue in sentence.found("subordinator", (start, comparator)))])
    earlier = [cue.span[1] for cue in sentence.cues if cue.kind in RELATIONS and start < cue.span[1] < comparator]
    if earlier and sentence.has("preposition", (earlier[-1], comparator)) and not _JOINED.search(text, 0, comparator):
        start = earlier[-1]  # "It must not exceed 5 bar at temperatures up to 65 °C"
    denials = (cue for cue in sentence.found("negation", (start, comparator)) if not text.startswith(":", cue.span[1]))
    words = [text[slice(*cue.span)].lower() for cue in denials]  # "No: 12 is above 11" denies nothing.
    negations = [word for word in words if word not in listed("denying_prefixes")]
    return len(negations) % 2 == 1 or any(word in listed("renews_denial") for word in negations)


def _trailing_bound(end: int, sentence: Sentence, prose: str) -> str:
    for relation in ("≤", "≥"):
        cues = sentence.found(f"trailing {relation}", (end, end + _FURTHEST_TRAILING_COMPARATOR))
        for cue in (cue for cue in cues if _trails(cue.span, end, prose)):
            # A better sensitivity is a lower one, where the sentence goes on to say so.
            is_downward = prose[slice(*cue.span)] == "or better" and sentence.has("≤", (end, len(prose)))
            return "≤" if is_downward else relation
    return ""


def _trails(comparator: Span, end: int, prose: str) -> bool:
    """A lone word must stand alone: "5 mm maximum" is a limit, and "5 mm maximum aggregate" a name."""
    leads_next_number = prose.startswith(" #", comparator[1])  # "at 1 kHz and at least 30 dB"
    if leads_next_number or not re.fullmatch(r" ?(?:[a-z]+ )?", prose[end : comparator[0]]):
        return False
    stands_alone = comparator[0] <= end + 1 and not re.match(r" \w", prose[comparator[1] :])
    return stands_alone or " " in prose[slice(*comparator)]


def with_stated_limits(mentions: list[Mention], sentence: Sentence) -> list[Mention]:
    """Where every number looks like a condition and nothing follows for them to govern, they are what is stated."""
    if sentence.has("subordinator"):
        return mentions
    mentions = [replace(m, is_key=False) if _is_permitted_range(m, sentence) else m for m in mentions]
    if not mentions or not all(mention.is_key or mention.in_words for mention in mentions):
        return mentions
    first = next((mention for mention in mentions if mention.is_key), mentions[0])
    if _governs_something(first, sentence):
        return mentions
    return [replace(m, is_key=False) if m.bound or _share_a_unit(m, first) else m for m in mentions]


def _is_permitted_range(mention: Mention, sentence: Sentence) -> bool:
    """As in "shall be used only up to 60 °C"."""
    return sentence.has("obligation") and bool(_ONLY_WITHIN.search(sentence.plain[slice(*mention.lead)]))


def _governs_something(key: Mention, sentence: Sentence) -> bool:
    end = key.span[1]
    if _QUALIFIES_PREDICATE.search(sentence.plain, 0, key.span[0]):
        return True
    if key.subject or sentence.has("validity") or sentence.has("verb", (end, len(sentence.plain))):
        return True
    # "at 1.5 times the design pressure" states a factor.
    return sentence.has("preposition", key.lead) and not _MULTIPLE.match(sentence.plain, end)


def _share_a_unit(first: Mention, second: Mention) -> bool:
    return bool(first.number and second.number and first.number.unit == second.number.unit)
