"""Limits that a source sets without a "shall": "is rejected if it exceeds 5 mm", "the lower limit is 2 bar"."""

from __future__ import annotations

from dataclasses import replace

from engverify.model.statements import Mention, Sentence
from engverify.reading.statements.cues import OPPOSITE


def with_criteria(mentions: list[Mention], sentence: Sentence) -> list[Mention]:
    mentions = [_with_named_bound(mention, sentence) for mention in mentions]
    bounded = [mention for mention in mentions if mention.bound in OPPOSITE]
    # "The short method is not permitted above 6 m" limits the method and not the design.
    if len(mentions) != 1 or not bounded or sentence.has("method"):
        return mentions
    limit = bounded[0]
    is_exception = sentence.has("exception", (0, limit.span[0]))
    if sentence.has("prohibited", limit.lead) and not sentence.has("subordinator"):
        return mentions  # "is not allowed to exceed" is already turned round.
    if sentence.has("prohibited"):
        is_turned = not is_exception
    elif sentence.has("accepted") or (sentence.has("allowed") and sentence.has("negation", (0, 1))):
        is_turned = is_exception
    else:
        return mentions
    return [replace(limit, bound=OPPOSITE[limit.bound] if is_turned else limit.bound, is_key=False)]


def _with_named_bound(mention: Mention, sentence: Sentence) -> Mention:
    if mention.bound or mention.upper or mention.is_key or mention.options:
        return mention
    named = [
        bound for kind, bound in (("names_floor", "≥"), ("names_ceiling", "≤")) if sentence.has(kind, mention.lead)
    ]
    return replace(mention, bound=named[0]) if len(named) == 1 else mention
