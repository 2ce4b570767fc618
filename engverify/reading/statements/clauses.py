"""Divides masked prose into clauses, and finds the stretches that say when the rest applies."""

from __future__ import annotations

import re

from engverify.model.expressions import Span
from engverify.model.statements import Cue, Sentence
from engverify.reading.statements.cues import RELATIONS
from engverify.reading.statements.grammar import either, listed

_OPENING, _CLOSING = ("(", "["), (")", "]")
_BRACKET_OR_BREAK = re.compile(rf"[()\[\]]|[;→—]|, |(?<= )[-–](?= )|\b{either('clause_joints')}\b")
_CONTENT = re.compile(r"[\w#]")
_LEADING_CLAUSE_ENDS = re.compile(r";|:|, (?!\w+ or\b)")
_TRAILING_CLAUSE_ENDS = re.compile(rf";|, {either('ends_trailing_condition')}\b")
_PHRASE_ENDS = re.compile(rf"[;:,]| {either('coordinators')} (?=\S*#|{either('opens_next_branch')}\b)")
_SUBJECT = re.compile(rf"(?<=\w) {either('opens_subject')} ")
_APPLIED = re.compile(rf"{either('before_conditional_to')} $")
_COUNTED = re.compile(r"(?: an?)? # +[a-z]")
_BEFORE_STATED_LIMIT = re.compile(rf"(?:\b{either('before_stated_limit')}|:)$")
_OPENING_MARGIN = 2
"""A word this near the start opens the sentence, a quotation mark or a bracket notwithstanding."""


def find_clauses(prose: str) -> tuple[Span, ...]:
    depth, starts = 0, [0]
    for match in _BRACKET_OR_BREAK.finditer(prose):
        depth = max(0, depth + (match[0] in _OPENING) - (match[0] in _CLOSING))
        after_joint = starts[-1] + len("and") if starts[-1] else 0
        if not depth and match[0] not in _CLOSING and _CONTENT.search(prose, after_joint, match.start()):
            starts.append(match.start())
    return tuple(zip(starts, [*starts[1:], len(prose) + 1], strict=True))


def find_conditions(prose: str, cues: tuple[Cue, ...]) -> tuple[Span, ...]:
    verbs = [cue.span for cue in cues if cue.kind in ("verb", "stating")]
    found: list[Span] = []
    for cue in cues:
        if cue.kind == "subordinator":
            found.append(_subordinate_clause(prose, cue))
        elif _opens_conditional_phrase(prose, cue, cues, verbs):
            found.append(_phrase(prose, cue, verbs))
    return tuple(found)


def subordinate_clauses(sentence: Sentence, within: Span | None = None) -> list[Span]:
    """The conditions that open with a word such as "if" or "where"."""
    openings = [cue.span[0] for cue in sentence.found("subordinator", within)]
    return [span for span in sentence.conditions if span[0] in openings]


def _end_of(ending: re.Pattern[str], prose: str, start: int) -> int:
    stop = ending.search(prose, start)
    return stop.start() if stop else len(prose)


def _subordinate_clause(prose: str, cue: Cue) -> Span:
    start, after = cue.span
    leads = not _CONTENT.search(prose, max(0, prose.rfind(";", 0, start)), start)
    return start, _end_of(_LEADING_CLAUSE_ENDS if leads else _TRAILING_CLAUSE_ENDS, prose, after)


def _phrase(prose: str, cue: Cue, verbs: list[Span]) -> Span:
    """It stops at a verb, and in "For steel the limit is …" at the subject."""
    start, after = cue.span
    end = _end_of(_PHRASE_ENDS, prose, after)
    if start < _OPENING_MARGIN and (subject := _SUBJECT.search(prose, after + len(" the "), end)):
        end = subject.start()
    return start, min([end, *(verb for verb, _ in verbs if verb >= after)])


def _opens_conditional_phrase(prose: str, cue: Cue, cues: tuple[Cue, ...], verbs: list[Span]) -> bool:
    if cue.kind in RELATIONS:
        return not _states_a_limit(prose, cue.span[0], verbs)
    if cue.kind != "preposition":
        return False
    start, after = cue.span
    word = prose[start:after]
    if word.lower() in listed("conditional_if_applied") and not _APPLIED.search(prose[:start]):
        return False
    if word.lower() in listed("conditional_if_counted") and start > _OPENING_MARGIN:
        return bool(_COUNTED.match(prose, after))  # "with 4 conductors"
    if word in listed("names_a_check"):
        return not any(other.kind == "checked_for" and other.span[0] < start for other in cues)
    leads_to_comparator = any(other.kind in RELATIONS and other.span[0] == after + 1 for other in cues)
    follows_verb = any(end < start for _, end in verbs)
    return not (word in listed("before_comparator") and leads_to_comparator and follows_verb)  # "is kept at below 5"


def _states_a_limit(prose: str, comparator: int, verbs: list[Span]) -> bool:
    """As "shall not be less than" does, where "in thicknesses up to" states a condition."""
    if _BEFORE_STATED_LIMIT.search(prose[:comparator].rstrip()):
        return True
    return any(end <= comparator and not re.search(r"[;,]", prose[end:comparator]) for _, end in verbs)
