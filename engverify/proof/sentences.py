"""Splitting words into atomic claims, and matching one against the forms in `reading/data/proof.toml`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from engverify.proof.thresholds import NUMBER, comparator_pattern
from engverify.reading.words import word_lists

_QUOTED = re.compile(r"\"[^\"\n]*\"|“[^”\n]*”|`[^`\n]*`|(?<!\w)'[^'\n]*'(?!\w)")
_SENTENCE_END = re.compile(r"[.!?]+(?:\s+|$)|;|\n")
_MARKUP = re.compile(r"^\s*(?:[-*+•#>]+|\d+[.)])\s+(?:\[[xX]\]\s*)?|\*\*|[✅✔✓🎉\ufe0f]", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")


def atomic_claims(text: str) -> list[str]:
    """There are three in “tests and lint pass, and coverage > 80%”."""
    sentences = _split(_MARKUP.sub("", text), _SENTENCE_END)
    return [claim for sentence in sentences for claim in _clauses(sentence) if not matched("courtesy", claim)]


def matched(form: str, claim: str) -> re.Match[str] | None:
    """The whole claim has to fit: "tests pass on Windows" says more than the tests here can show."""
    core = _pattern("{lead_in}").sub("", claim.strip(), count=1)
    return next(filter(None, (_pattern(each).fullmatch(core) for each in word_lists("proof")["forms"][form])), None)


def _clauses(sentence: str) -> Iterator[str]:
    if _pattern("{condition}").search(_masked(sentence)):  # "If the cache is warm, tests pass" is one claim.
        yield sentence
        return
    clauses = _split(sentence, _pattern("{conjunction}"))
    for index, clause in enumerate(clauses):
        later = (_pattern("{lead_in}{subject} (?P<said>.+)").fullmatch(each) for each in clauses[index + 1 :])
        shared = next(filter(None, later), None) if matched("subject_alone", clause) else None
        yield f"{clause} {shared['said']}" if shared else clause


def _split(text: str, separator: re.Pattern[str]) -> list[str]:
    cuts = [0, *(place for found in separator.finditer(_masked(text)) for place in found.span()), len(text)]
    pieces = (text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    return [piece for piece in pieces if any(map(str.isalnum, piece))]


def _masked(text: str) -> str:
    return _QUOTED.sub(lambda quote: "x" * len(quote[0]), text)


@cache
def _pattern(template: str) -> re.Pattern[str]:
    parts = word_lists("proof")["parts"] | {"number": NUMBER, "comparator": comparator_pattern()}
    while _PLACEHOLDER.search(template):
        template = _PLACEHOLDER.sub(lambda name: f"(?:{parts[name[1]]})", template)
    return re.compile(template, re.IGNORECASE)
