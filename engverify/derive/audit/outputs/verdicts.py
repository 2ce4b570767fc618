"""Saved words that come from the arm of a branch which the current inputs do not take."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engverify.derive.audit.outputs.lines import Line
from engverify.derive.audit.outputs.pairing import Pairing
from engverify.derive.program.trace import Branch, Node, Op, Raw, Trace
from engverify.model.pins import Pin
from engverify.reading.notebooks.code import Code

_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-+ #0\d.]*[a-z]|\n")
_TIE = 1e-9
_MOST_LINES = 50


@dataclass(frozen=True, eq=False)
class Verdict:
    node: Node
    """The branch's test."""
    code: Code
    at: Pin
    saved: str
    current: str


def changed_verdicts(pairings: list[Pairing], trace: Trace) -> Iterator[Verdict]:
    order = {pairing.code: index for index, pairing in enumerate(pairings)}
    unsettled = [pairing for pairing in pairings if pairing.extra]
    # One run of each branch for each way that it went, the latest first.
    branches = {(each.syntax, each.taken, each.code): each for each in trace.branches if each.taken is not None}
    arms = [(each, *_arms(each)) for each in reversed(branches.values()) if unsettled and not _is_tie(each.test)]
    for pairing in unsettled:
        for saved in pairing.extra[:_MOST_LINES]:
            found = (_verdict(pairing, saved, *each) for each in arms if order[each[0].code] <= order[pairing.code])
            if verdict := next(filter(None, found), None):
                yield verdict


def _arms(branch: Branch) -> tuple[set[str], set[str]]:
    """The phrases that only the taken arm has, and those that only the other has."""
    if isinstance(branch.syntax, ast.Assert):
        return set(), set()
    body, otherwise = (
        _phrases(arm if isinstance(arm, list) else [arm]) for arm in (branch.syntax.body, branch.syntax.orelse)
    )
    return (body - otherwise, otherwise - body) if branch.taken else (otherwise - body, body - otherwise)


def _phrases(arm: Sequence[ast.AST]) -> set[str]:
    texts = (part.value for each in arm for part in ast.walk(each) if isinstance(part, ast.Constant))
    pieces = (piece for text in texts if isinstance(text, str) for piece in _PLACEHOLDER.split(text))
    return {" ".join(piece.split()) for piece in pieces if re.search(r"[^\W\d]{2}|[^\x00-\x7f]", piece)}


def _has(text: str, phrase: str) -> bool:
    return phrase in text and bool(re.search(rf"(?<![^\W\d]){re.escape(phrase)}(?![^\W\d])", text))


def _verdict(pairing: Pairing, saved: str, branch: Branch, taken: set[str], passed: set[str]) -> Verdict | None:
    old = [phrase for phrase in passed if _has(saved, phrase)]
    for line in pairing.missing[:_MOST_LINES] if old else ():
        new = [phrase for phrase in taken if _has(line.wording, phrase)]
        if new and _is_replaced(line, saved, max(old, key=len), max(new, key=len), branch):
            return Verdict(branch.test, pairing.code, line.display.cause, saved, line.wording)
    is_only_a_warning = not taken and not pairing.has_gaps and not pairing.missing and branch.code is pairing.code
    if old and is_only_a_warning:
        return Verdict(branch.test, pairing.code, branch.test.at, saved, "")
    return None


def _is_replaced(line: Line, saved: str, old: str, new: str, branch: Branch) -> bool:
    """The branch must account for the difference, which a changed label beside the same "OK" does not."""
    if _has(saved, new) and _has(line.wording, old):
        return False
    swapped = [" ".join(part.split()).replace(new, old) if isinstance(part, str) else part for part in line.parts]
    lines = branch.code.cell.lines[branch.syntax.lineno - 1 : branch.syntax.end_lineno]
    is_shown_by_arm = isinstance(branch.syntax, ast.If) and line.display.at in lines
    return is_shown_by_arm or Line(line.display, swapped).values_in(saved) is not None


def _is_tie(test: Node) -> bool:
    """Sides that are equal but for the last bits may compare either way."""
    if test.op is Op.NAME or test.name in ("and", "or", "not"):
        comparisons = (node for node in test.lineage() if node.name in ("<", "<=", ">", ">=", "==", "!="))
        return any(_is_tie(node) for node in comparisons if node.op is Op.OPERATOR)
    try:
        sides: list[Raw] = [argument.value for argument in test.arguments]
        left, right = sides
        return not isinstance(left, int) and bool(abs(left - right) <= _TIE * abs(right))
    except (TypeError, ValueError):
        return False
