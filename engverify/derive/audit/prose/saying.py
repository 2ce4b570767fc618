"""Which verdict a string, a branch or a sentence gives."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from functools import cache, lru_cache

from engverify.derive.audit.roles import role_terms
from engverify.derive.program.trace import Branch
from engverify.model.statements import Sentence, Verdict
from engverify.reading.decisions import find_decisions
from engverify.reading.words import word_lists

_LONGEST_STRING = 500


@cache
def _marks(kind: str) -> re.Pattern[str]:
    marks = (re.escape(mark.strip()) for mark in word_lists("notebooks")["text"][kind].split(","))
    return re.compile(rf"(?<!\w)(?:{'|'.join(marks)})(?!\w)")


@lru_cache(maxsize=4096)
def _verdict_of(text: str) -> bool | None:
    if _marks("unfavourable").search(text):
        return False
    if _marks("favourable").search(text):
        return True
    said = {decision.favourable for decision in find_decisions(text)}
    return said.pop() if len(said) == 1 else None


def said_in(syntax: Sequence[ast.AST]) -> bool | None:
    """The verdict that its strings give, if they agree."""
    values = (part.value for each in syntax for part in ast.walk(each) if isinstance(part, ast.Constant))
    said = {_verdict_of(value[:_LONGEST_STRING]) for value in values if isinstance(value, str)} - {None}
    return said.pop() if len(said) == 1 else None


def said_if_true(branch: Branch) -> bool | None:
    return _said_if_true(branch.syntax)


@lru_cache(maxsize=256)
def _said_if_true(syntax: ast.If | ast.IfExp | ast.Assert) -> bool | None:
    if isinstance(syntax, ast.Assert):
        return True
    first, second = (said_in(arm if isinstance(arm, list) else [arm]) for arm in (syntax.body, syntax.orelse))
    if first == second:
        return None
    return not second if first is None else first


def verdicts_in(sentence: Sentence) -> tuple[Verdict, ...]:
    """Its words of decision, or else a comparison with a limit: "is below the limit"."""
    if sentence.verdicts or sentence.has("duty") or sentence.has("subordinator"):
        return sentence.verdicts
    for cue in (cue for cue in sentence.cues if cue.kind in ("<", "≤", ">", "≥")):
        start, end = sentence.clause_at(cue.span[0])
        after = sentence.terms((cue.span[0], end))
        is_ceiling = bool(after & (role_terms("capacity") | role_terms("ceiling")))
        is_floor = bool(after & (role_terms("demand") | role_terms("floor")))
        if is_ceiling != is_floor and not sentence.has("negation", (start, cue.span[0])):
            return (Verdict(cue.span, (cue.kind in "<≤") == is_ceiling),)
    return ()
