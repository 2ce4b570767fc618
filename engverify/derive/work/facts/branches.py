"""Which part of a sentence speaks of a provision and not of its siblings."""

from __future__ import annotations

import re

from engverify.derive.work.facts.provision import Provision, labels_among
from engverify.model.expressions import Span
from engverify.model.statements import Sentence
from engverify.reading.statements.grammar import either

_SEPARATOR = re.compile(rf";|, |\b{either('branch_joints')}\b")
_JOINT_AFTER_COMMA = re.compile(rf", {either('branch_joints_after_comma')}")


def own_part(provision: Provision) -> Span:
    """Its branch, without the opening words that all the siblings in its sentence share."""
    start, end = _branch(provision)
    others = [sibling for sibling in _neighbours(provision) if sibling is not provision]
    if start or not others:
        return start, end
    return _end_of_preamble(provision, others[-1]), end


def preamble(provision: Provision) -> Span:
    """The opening words that it shares with the siblings in its sentence."""
    first = next(iter(_neighbours(provision)), provision)
    return 0, own_part(first)[0]


def between_semicolons(provision: Provision) -> Span:
    text, offset = provision.sentence.plain, provision.mention.span[0]
    end = text.find(";", offset)
    return text.rfind(";", 0, offset) + 1, end if end >= 0 else len(text)


def _neighbours(provision: Provision) -> list[Provision]:
    return [sibling for sibling in provision.siblings if sibling.sentence is provision.sentence]


def _branch(provision: Provision) -> Span:
    sentence, (start, end) = provision.sentence, provision.mention.span
    spans = [sibling.mention.span for sibling in _neighbours(provision)]
    earlier, later = [span for span in spans if span[1] <= start], [span for span in spans if span[0] >= end]
    return (
        _strongest_break(sentence, earlier[-1][1], start) if earlier else 0,
        _strongest_break(sentence, end, later[0][0]) if later else len(sentence.plain),
    )


def _strongest_break(sentence: Sentence, start: int, end: int) -> int:
    """A semicolon, else a comma with a conjunction, else the last break."""
    text = sentence.plain
    offsets = [match.start() for match in _SEPARATOR.finditer(text, start, end)]
    breaks = [at for at in offsets if not any(mention.span[0] < at < mention.span[1] for mention in sentence.mentions)]
    return max(breaks, key=lambda at: (text[at] == ";", bool(_JOINT_AFTER_COMMA.match(text, at)), at), default=end)


def _end_of_preamble(first: Provision, last: Provision) -> int:
    """The last branch has no preamble, so it shows how many words before its value a branch owns."""
    sentence, lead = first.sentence, (_branch(last)[0], last.mention.span[0])
    opening = sentence.words_in(lead)
    leads_with_key = any(mention.is_key and lead[0] <= mention.span[0] < lead[1] for mention in sentence.mentions)
    if leads_with_key or labels_among(opening):
        return 0
    kept = sentence.words_in((0, first.mention.span[0]))[-len(opening) - 1 :] if opening else []
    return kept[0].span[0] if kept else first.mention.span[0]
