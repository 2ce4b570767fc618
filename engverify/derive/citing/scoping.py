"""The parts of a sentence that say when its rule applies, as opposed to what the rule asks for."""

from __future__ import annotations

import re
from functools import lru_cache

from engverify.derive.citing.figures import Figure
from engverify.derive.citing.vocabulary import phrases, rough_terms, says

_NEW_SUBJECT = re.compile(
    r"(?i);|\. |\b(?:and|but|except that|however,?) (?=(?:each|every|the|an?|all|any|when|where|if) )"
)
_OR_BEYOND = re.compile(r"(?: ?\([^()]*\))?,? or (?:more|less|greater)\b")
_LONGEST_BARE_SUBJECT = 4
"""Words before the figure: "A clearance greater than 2 m shall be kept" states a limit."""
_MAY_PASS = re.compile(r"\bmay (?:be (?:less|more|greater) than|exceed) $")
_EXCLUDED = re.compile(
    r"(?i)\b(?:except for|other than|excluding|except (?=(?:[a-z]+ )?[a-z]+s\b)) ?([a-z][a-z -]{3,70}?)"
    r"(?=[,;.)]| (?:shall|must)\b)"
)


def is_trigger(figure: Figure, text: str) -> bool:
    """The 1 psi of "a main that is operated below 1 psi must be tested to 10 psi", which nothing has to meet."""
    start, end = figure.span
    earlier = [modal.end() for modal in phrases("modals").finditer(text, 0, start)]
    subjects = [joint.end() for joint in _NEW_SUBJECT.finditer(text, earlier[-1], start)] if earlier else [0]
    part = re.split(r", (?!\d)", text[max(subjects[-1:] + earlier[-1:]) : start])[-1]
    if subjects:
        is_threshold = _is_open_ended(figure, text) and len(part.split()) > _LONGEST_BARE_SUBJECT
        is_threshold &= not says("rejecting", text) and not re.search(r"(?i)\b(?:no|not|of) (?:more|less)", part)
        return (is_threshold or says("restricting", part)) and bool(phrases("modals").search(text, end))
    if re.search(r"\b(?:that|which) (?:is|are) $|\bto be [a-z]+ed at ", part) and _OR_BEYOND.match(text, end):
        return True
    if says("preventing", part) and says("restricting", part):
        return True
    is_obligation = says("obliging", text[:start]) and not says("relief", text) and not says("rejecting", text)
    return (
        is_obligation and bool(figure.bound) and bool(re.search(r"(?i)\b(?:when|whenever|where) .*\b(?:is|are) ", part))
    )


def is_lifted(figure: Figure, text: str) -> bool:
    """The 12 in of "may be less than 12 in, but not less than 2 in" is no longer a limit."""
    before = text[: figure.span[0]]
    is_replaced = " but " in text[figure.span[1] :]
    return is_replaced and bool(_MAY_PASS.search(before)) and not re.search(r"(?i)\b(?:no|neither|nor|none)\b", before)


def special_case(figure: Figure, text: str) -> frozenset[str]:
    """What a value is for, where it departs from the sentence's first: "…, except that for drain tile it is 2 in"."""
    cues = [
        cue for cue in phrases("departing").finditer(text, 0, figure.span[0]) if re.search(r"\d", text[: cue.start()])
    ]
    if not cues:
        return frozenset()
    case = re.split(
        rf"(?i),|\d|{phrases('verbs').pattern}(?<! that is)(?<! that are)", text[cues[-1].end() : figure.span[0]]
    )[0]
    # It may also be named last: "except that it shall be 17 in in an ambulatory stall".
    said = rough_terms(text[: cues[-1].start()])
    return rough_terms(case) - said or rough_terms(re.sub(r"\([^()]*\)|\d\S* \w+", "", text[figure.span[1] :])) - said


def _is_open_ended(figure: Figure, text: str) -> bool:
    return figure.bound in ("<", ">") or bool(_OR_BEYOND.match(text, figure.span[1]))


@lru_cache(maxsize=2048)
def excluded(text: str) -> tuple[frozenset[str], ...]:
    """The terms of each thing that the rule leaves out: "Except for service lines and plastic pipelines, …"."""
    things = (thing for found in _EXCLUDED.finditer(text) for thing in re.split(r" and | or ", found[1]))
    return tuple(filter(None, map(rough_terms, things)))
