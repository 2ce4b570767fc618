"""Which part of a sentence speaks of a provision and not of its siblings."""

from __future__ import annotations

import re
from itertools import pairwise

from engverify.derive.work.facts.provision import Provision, labels_among
from engverify.model.expressions import Span
from engverify.model.statements import Sentence, Word
from engverify.reading.statements.grammar import NOTATION_MARK, either, masked
from engverify.reading.statements.roles import LIST_JOINT

_SEPARATOR = re.compile(rf";|, | \((?=\d)|\b{either('branch_joints')}\b")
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
    return territory(provision, provision.siblings)


def _strongest_break(sentence: Sentence, start: int, end: int) -> int:
    """A semicolon, else a comma with a conjunction, else the last break."""
    text = sentence.plain
    offsets = [match.start() for match in _SEPARATOR.finditer(text, start, end)]
    unbroken = [part.span for part in sentence.mentions] + [part.span for part in sentence.words]
    breaks = [at for at in offsets if not any(first < at < last for first, last in unbroken)]
    return max(breaks, key=lambda at: (text[at] == ";", bool(_JOINT_AFTER_COMMA.match(text, at)), at), default=end)


def _end_of_preamble(first: Provision, last: Provision) -> int:
    """The last branch has no preamble, so it shows how many words before its value a branch owns."""
    sentence, lead = first.sentence, (_branch(last)[0], last.mention.span[0])
    opening = sentence.words_in(lead)
    leads_with_key = any(mention.is_key and lead[0] <= mention.span[0] < lead[1] for mention in sentence.mentions)
    if leads_with_key or labels_among(opening):
        has_heading = sentence.plain.count(": ") == 1  # "Airflow and noise: FF-160, 160 m³/h; FF-230, 230 m³/h"
        return sentence.plain.find(": ", 0, first.mention.span[0]) + 1 if has_heading else 0
    # "If it is wet use 1.3, else 1.1"; "For walls R = 0.13; for roofs R = 0.10"
    last_leads = sentence.has("fallback", lead) or any(lead[0] <= start < lead[1] for start, _ in sentence.conditions)
    if last_leads and any(start == 0 for start, _ in sentence.conditions):
        return 0
    kept = sentence.words_in((0, first.mention.span[0]))[-len(opening) - 1 :] if opening else []
    return kept[0].span[0] if kept else first.mention.span[0]


def territory(provision: Provision, neighbours: list[Provision]) -> Span:
    """The part of its sentence between the strongest breaks that divide it from its neighbours."""
    sentence, (start, end) = provision.sentence, provision.mention.span
    spans = [other.mention.span for other in neighbours if other.sentence is sentence]
    earlier, later = [span for span in spans if span[1] <= start], [span for span in spans if span[0] >= end]
    closing = between_semicolons(provision)[1]
    goes_on_to_other_values = any(mention.span[0] > closing and not mention.is_key for mention in sentence.mentions)
    return (
        _strongest_break(sentence, earlier[-1][1], start) if earlier else 0,
        _strongest_break(sentence, end, later[0][0])
        if later
        else closing
        if goes_on_to_other_values
        else len(sentence.plain),
    )


def counterpart(provision: Provision) -> Span | None:
    """Its member of the other list, in "1.1, 1.3 and 1.6 for light, medium and heavy duty respectively"."""
    sentence, values = provision.sentence, _listed_values(provision)
    if not values:
        return None
    spans = [value.mention.span for value in values]
    members = [mention.span for mention in sentence.mentions if mention.is_key]
    others = (mention.span for mention in sentence.mentions if not mention.is_key)
    if len(members) != len(values) or any(members[0] < span < members[-1] for span in others):
        members = _listed_words(sentence, len(values), (spans[0][0], spans[-1][1]))
    return members[values.index(provision)] if members else None


def paired_label(provision: Provision) -> Word | None:
    """Its label, in "1.1, 1.25 and 1.5 in classes 1, 2 and 3"."""
    values, labels = _listed_values(provision), labels_among(provision.sentence.words)
    return labels[values.index(provision)] if values and len(labels) == len(values) else None


def _listed_values(provision: Provision) -> list[Provision]:
    """The siblings in its sentence, where they stand side by side."""
    values = _neighbours(provision)
    gaps = ((first.mention.span[1], second.mention.span[0]) for first, second in pairwise(values))
    is_list = len(values) > 1 and all(LIST_JOINT.fullmatch(provision.sentence.plain, *gap) for gap in gaps)
    return values if is_list else []


def _listed_words(sentence: Sentence, count: int, values: Span) -> list[Span]:
    if not sentence.has("respectively"):
        return []
    member = r"([\w-]+(?: [\w-]+)?)"
    pattern = ", ".join([member] * (count - 1)) + rf",? {either('list_joints')} {member}"
    found = re.search(pattern, masked(sentence.plain, [values], NOTATION_MARK))
    return [found.span(index + 1) for index in range(count)] if found else []
