"""Divides masked prose into clauses, and finds the stretches that say when the rest applies."""

from __future__ import annotations

import re

from engverify.model.expressions import Span
from engverify.model.statements import Cue, Sentence
from engverify.reading.statements.cues import RELATIONS
from engverify.reading.statements.grammar import NOTATION_MARK, either, listed
from engverify.reading.words import word_lists

_OPENING, _CLOSING = ("(", "["), (")", "]")
_BRACKET_OR_BREAK = re.compile(rf"[()\[\]]|[;→—]|, |(?<= )[-–](?= )|\b{either('clause_joints')}\b")
_CONTENT = re.compile(r"[\w#]")
_NEXT_BRANCH = (
    rf"(?<!between)(?:,| {either('coordinators')}) (?:[a-z]+ ){{0,3}}# +(?:[a-z]+ ){{0,2}}"
    rf"{either('opens_branch_condition')}\b|, # +{either('opens_listed_condition')} "
)
_LEADING_CLAUSE_ENDS = re.compile(
    rf"[;:]|, (?!\w+ or\b|{either('coordinators')}\b)| {either('ends_leading_condition')}\b"
    rf"|(?<=[# ]) {either('opens_main_clause')} "
)
_TRAILING_CLAUSE_ENDS = re.compile(
    rf";|, (?:{either('ends_trailing_condition')}|{either('resumes_exception')})\b|{_NEXT_BRANCH}"
)
_PHRASE_ENDS = re.compile(rf"[;:,)]|(?<=  )\(#| {either('coordinators')} (?=\S*#|{either('opens_next_branch')}\b)")
_DEFINITION = re.compile(rf"{either('defines_symbols')} (?:(?![a-z]{{3,}} |it )\S+ +|and )+(?:is|are) (?=[a-z])")
_RESUMPTION = re.compile(rf"{either('resumes_exception')} #")
_CONTRAST = re.compile(rf"(?<=, ){either('contrasts_after_comma')}")
_NUMBER_BEFORE, _NUMBER_AFTER = re.compile(r"# +$"), re.compile(r" #")
_NO_PREPOSITION = "".join(rf"(?<!\b{word})" for word in listed("before_objects"))
_SUBJECT = re.compile(rf"(?<=\w){_NO_PREPOSITION} {either('opens_subject')} ")
_APPLIED = re.compile(rf"{either('before_conditional_to')} $")
_COUNTED = re.compile(rf"(?: an?)? (?:#|{'|'.join(word_lists('cues')['numbers']['words'])}) +[a-z]")
_BEFORE_STATED_LIMIT = re.compile(rf"(?:\b{either('before_stated_limit')}|:)$")
_WHOLE_PREDICATE = re.compile(rf"\b{either('whole_predicates')} $")
_LIST_OF_LIMITS = re.compile(r"\b(?:limits|requirements|criteria)\b[^:#]*:(?:.*;)?[^#;]*$")
_ENDS_ITS_ENTRY = re.compile(r"[^#;]*#[^#;]*(?:;|$)")
"""As in "There are two limits: weight at most 2400 lb; baggage at most 120 lb"."""
_OPENS_RANGE = re.compile(either("opens_range"))
_INVERSION = re.compile(r" (?:may|can|shall|should) ")
"""As in "Only where it is slow may the rise be taken as …"."""
_OLD_TO_NEW = re.compile(r"from # +to #")
_ENDS_OBJECT = re.compile(rf"[#,;]|\b{either('sizes_a_change')}\b")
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
            if _opens_conditional_clause(prose, cue, cues):
                found.append(_subordinate_clause(prose, cue, verbs))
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


def _opens_conditional_clause(prose: str, cue: Cue, cues: tuple[Cue, ...]) -> bool:
    """ "where R is the radius" defines a symbol, and "where R is below 5 m" sets a condition."""
    start = cue.span[0]
    if definition := _DEFINITION.match(prose, start):
        following = {other.kind for other in cues if other.span[0] == definition.end()}
        return bool(following & {*RELATIONS, "negation"}) or prose.startswith("between", definition.end())
    return not _RESUMPTION.match(prose, start) and not _CONTRAST.match(prose, start)


def _subordinate_clause(prose: str, cue: Cue, verbs: list[Span]) -> Span:
    start, after = cue.span
    opening = prose[prose.rfind(";", 0, start) + 1 : start]
    has_verb = any(start - len(opening) <= verb < start for verb, _ in verbs)
    # "As an alternative, where …" leads its sentence all the same.
    follows_aside = opening.endswith((", ", ": ")) and not has_verb and NOTATION_MARK not in opening
    if opening == "Only " and _INVERSION.search(prose, after):
        return start, _end_of(_INVERSION, prose, after)
    if _CONTENT.search(opening) and not follows_aside:
        return start, _end_of(_TRAILING_CLAUSE_ENDS, prose, after)
    end = _end_of(_LEADING_CLAUSE_ENDS, prose, after)
    return start, end if end < len(prose) else _main_clause_start(prose, after, verbs)


def _main_clause_start(prose: str, after: int, verbs: list[Span]) -> int:
    """With no comma, as in "If the deck is wet the factor is 1.3", it is the subject of the last verb."""
    verb = max((start for start, _ in verbs if start > after), default=len(prose))
    subjects = [match.start() for match in _SUBJECT.finditer(prose, after + len(" the "), verb)]
    return subjects[-1] if subjects and verb < len(prose) else verb


def _phrase(prose: str, cue: Cue, verbs: list[Span]) -> Span:
    """It stops at a verb, and in "For steel the limit is …" at the subject."""
    start, after = cue.span
    end = _end_of(_PHRASE_ENDS, prose, after)
    if start < _OPENING_MARGIN and (subject := _SUBJECT.search(prose, after + len(" the "), end)):
        end = subject.start()
    return start, min([end, *(verb for verb, _ in verbs if verb >= after)])


def _opens_conditional_phrase(prose: str, cue: Cue, cues: tuple[Cue, ...], verbs: list[Span]) -> bool:
    if cue.kind in RELATIONS:
        return _joins_two_numbers(prose, cue) or not _states_a_limit(prose, cue.span[0], verbs)
    if cue.kind != "preposition":
        return False
    start, after = cue.span
    word = prose[start:after]
    if prose.startswith("-", after):  # "in-plane", "on-premises"
        return False
    if word.lower() in listed("conditional_if_applied") and not _APPLIED.search(prose[:start]):
        return False
    if word.lower() in listed("conditional_if_counted") and start > _OPENING_MARGIN:
        return bool(_COUNTED.match(prose, after))  # "with 4 conductors"
    if _OLD_TO_NEW.match(prose, start) and _follows_changing_verb(prose, start, cues):
        return False
    if word in listed("names_a_check"):
        return not any(other.kind == "checked_for" and other.span[0] < start for other in cues)
    leads_to_comparator = any(other.kind in RELATIONS and other.span[0] == after + 1 for other in cues)
    follows_verb = any(end < start for _, end in verbs)
    return not (word in listed("before_comparator") and leads_to_comparator and follows_verb)  # "is kept at below 5"


def _follows_changing_verb(prose: str, start: int, cues: tuple[Cue, ...]) -> bool:
    """As in "raise the factor from", and unlike "raise it by 10% for spans from"."""
    gaps = (prose[cue.span[1] : start] for cue in cues if cue.kind == "changing" and cue.span[1] <= start)
    return any(not _ENDS_OBJECT.search(gap) for gap in gaps)


def _joins_two_numbers(prose: str, comparator: Cue) -> bool:
    """As in "1.1 up to 5 m"."""
    return bool(_NUMBER_BEFORE.search(prose[: comparator.span[0]]) and _NUMBER_AFTER.match(prose, comparator.span[1]))


def _states_a_limit(prose: str, comparator: int, verbs: list[Span]) -> bool:
    """As "shall not be less than" does, where "in thicknesses up to" states a condition."""
    if _BEFORE_STATED_LIMIT.search(prose[:comparator].rstrip()):
        return True
    if _LIST_OF_LIMITS.search(prose, 0, comparator) and _ENDS_ITS_ENTRY.match(prose, comparator):
        return True
    if _WHOLE_PREDICATE.search(prose, 0, comparator) and _OPENS_RANGE.match(prose, comparator):
        return False  # "Output is constant up to 95%" is complete without its range.
    return any(end <= comparator and not re.search(r"[;,]", prose[end:comparator]) for _, end in verbs)
