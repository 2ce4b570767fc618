"""A sentence's content words, each marked where a denial governs it."""

from __future__ import annotations

import re

from engverify.model.expressions import Span
from engverify.model.statements import Cue, Word
from engverify.reading.statements.cues import RELATIONS, TOKEN, term
from engverify.reading.statements.grammar import either, inside, listed
from engverify.reading.words import function_words, word_lists

_DENIAL_ENDS = re.compile(rf"[;:.()#]|, (?!\w+ or\b|or\b)|\b(?!and [a-z]+[.,;]){either('ends_denial')}\b(?! not)")
_ABSENT = re.compile(rf"[\w-]+(?: (?:and|or) [\w-]+)?(?= {either('absences')}\b)")
_DENIED_BY_SUFFIX = re.compile(rf"\b(?!(?:fixed|pinned|clamped|free)-free)\w+(?=-{either('denying_suffixes')}\b)")
_PLACE = re.compile(r"(?:over|under|beneath) (?!the |its )[^#,;.]*(?:[,;.]|$)")
"""As in "does not pass over live plant", which compares nothing."""
_SHORTEST_DENIAL = 4
"""Characters; the verb of "not be wet" does not end the denial."""
_LONGEST_GAP_TO_COMPARATOR = len(" to be ")


def find_words(prose: str, labels: list[Word], cues: tuple[Cue, ...]) -> tuple[Word, ...]:
    found = [*labels, *_counted_compounds(prose), *_plain_words(prose, [label.span for label in labels])]
    denied = _denied_spans(prose, cues)
    marked = (Word(word.term, word.span, inside(word.span[0], denied)) for word in found)
    return tuple(sorted(marked, key=lambda word: word.span))


def _is_count(word: str) -> bool:
    return word.lower() in word_lists("cues")["numbers"]["words"]


def _counted_compounds(prose: str) -> list[Word]:
    """Such as "three-phase", which is not "single-phase"."""
    compounds = re.finditer(r"([A-Za-z]+)-([a-z]+)", prose)
    return [Word(f"{match[1].lower()}-{term(match[2])}", match.span()) for match in compounds if _is_count(match[1])]


def _plain_words(prose: str, labelled: list[Span]) -> list[Word]:
    tokens = (token for token in TOKEN.finditer(prose) if not inside(token.start(), labelled))
    return [Word(term(token[0]), token.span()) for token in tokens if _carries_content(token[0])]


def _carries_content(word: str) -> bool:
    return word.lower() not in function_words() and word != "n't" and not _is_count(word)


def _denied_spans(prose: str, cues: tuple[Cue, ...]) -> list[Span]:
    comparators = [cue.span[0] for cue in cues if cue.kind in RELATIONS and not _PLACE.match(prose, cue.span[0])]

    def turns_a_comparison(negation: Cue) -> bool:
        """As in "shall not exceed", which denies nothing."""
        return any(0 < start - negation.span[1] <= _LONGEST_GAP_TO_COMPARATOR for start in comparators)

    denials = [cue for cue in cues if cue.kind == "negation" and not turns_a_comparison(cue)]
    afterwards = (match.span() for pattern in (_DENIED_BY_SUFFIX, _ABSENT) for match in pattern.finditer(prose))
    return [*(_reach(prose, cue) for cue in denials), *afterwards]


def _reach(prose: str, negation: Cue) -> Span:
    start = negation.span[1]
    if prose[negation.span[0] : start].lower() in listed("denying_prefixes"):
        return start, start + len("-x")
    end = _DENIAL_ENDS.search(prose, start + _SHORTEST_DENIAL)
    return start, end.start() if end else len(prose)
