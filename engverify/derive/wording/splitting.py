"""Splits a sentence into clauses, and says how each hangs on the one before."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise

from engverify.derive.wording.phrases import LONGEST_CLAUSE, VALUE, Link, Phrase, find_verb, find_words, masked
from engverify.derive.wording.vocabulary import pattern
from engverify.model.pins import Text
from engverify.reading.decisions import find_decisions
from engverify.reading.words import stem

_RESULT_ENDS = re.compile(r"# ?\S{0,8}$")


def split_sentence(sentence: Text, asked: frozenset[str] = frozenset()) -> tuple[Phrase, ...]:
    """`asked` has the stems of the question's request: what a thing can do is a verdict only in answer to that."""
    prose = masked(sentence.content)
    decisions = [each for each in find_decisions(sentence.content) if not each.verb or stem(each.verb) in asked]
    cuts = [(0, _opening_link(prose)), *_cuts(prose), (len(prose), Link.NONE)]
    phrases = []
    for (start, link), (end, _) in pairwise(cuts):
        piece = sentence.content[start:end]
        start, end = start + len(piece) - len(piece.lstrip(" ,;:—–")), start + len(piece.rstrip(" ,;"))
        if start < end:
            text = sentence.slice(start, end)
            own = tuple(
                replace(each, start=each.start - start, end=each.end - start)
                for each in decisions
                if start < each.end <= end
            )
            phrases.append(
                Phrase(text, sentence, link, prose[start:end], find_words(text.content, prose[start:end]), own)
            )
    return tuple(phrases)


def _opening_link(prose: str) -> Link:
    opening = prose.lstrip()
    if pattern("grammar.reasons").match(opening) or re.match(r"as (?!an?\b|per\b|\w+ed\b|shown\b)", opening):
        return Link.REASON
    return Link.CONSEQUENCE if re.match(r"so\b|.{0,60}\b(?:therefore|hence|thus)\b", opening) else Link.NONE


@cache
def _joints() -> re.Pattern[str]:
    def either(name: str) -> str:
        return pattern(f"grammar.{name}").pattern

    return re.compile(
        rf"(?P<consequence>(?:[,;]|\s[-–—])\s*(?:and\s+)?{either('consequences')}|\s(?:and\s)?so\s(?!far|long|much|that)"
        rf"|\sand\s(?:therefore|hence|thus)\b|\s*(?:[→⇒∴]|[-=]>))"
        rf"|(?P<reason>[,;]?\s{either('reasons')}|,\s+as\s(?!well|long|\w+ed\b|shown\b))"
        rf"|(?P<comment>,\s+{either('comments')}|\s\((?=which\b))"
        rf"|(?P<stop>;|\s*—\s*|\s[-–]\s(?=[a-z]{{2,}}\s[a-z]{{2}})|:\s|,\s+{either('contrasts')})"
        rf"|(?P<weak>,?\s(?:and|{either('contrasts')})\s|,\s)"
    )


def _cuts(prose: str) -> Iterator[tuple[int, Link]]:
    links = {"consequence": Link.CONSEQUENCE, "reason": Link.REASON, "comment": Link.COMMENT}
    joints = list(_joints().finditer(prose))
    previous, previous_link = 0, _opening_link(prose)
    for index, joint in enumerate(joints):
        left = prose[max(previous, joint.start() - LONGEST_CLAUSE) : joint.start()]
        if not left.strip(" ,;") or (left.count("(") > left.count(")") and "(which" not in left):
            continue
        kind = joint.lastgroup or ""
        following = joints[index + 1].start() if index + 1 < len(joints) else None
        if kind == "weak":
            right = prose[joint.end() : following]
            if not _joins_two_clauses(left, joint[0], right, previous_link):
                continue
            if find_verb(right) is None and VALUE not in right:
                kind = "comment"
        elif _runs_on(left, joint, prose[joint.end() : following]):
            continue
        link = links.get(kind, Link.NONE)
        if kind == "weak" and previous_link is Link.REASON and previous == 0 and "and" not in joint[0]:
            link = Link.CONSEQUENCE
        elif kind == "weak" and "and" in joint[0] and previous_link is not Link.COMMENT:
            link = previous_link
        previous, previous_link = joint.start(), link
        yield previous, link


def _runs_on(left: str, joint: re.Match[str], right: str) -> bool:
    if joint.lastgroup == "comment":
        return bool(re.search(r"where\b", joint[0])) and VALUE not in left
    return joint[0] == ": " and _is_entry(left, right)


def _is_entry(label: str, status: str) -> bool:
    """As in "Fatigue: not required", where the colon stands for a verb."""
    if VALUE in label + status or ":" in label.lstrip(": ") or find_verb(label) is not None or len(status.split()) > 3:
        return False
    settles = any(pattern(name).search(status) for name in ("scope.dismissals", "scope.inapplicable", "force.optional"))
    return settles or (bool(find_decisions(status)) and find_verb(status) is None)


def _joins_two_clauses(left: str, joint: str, right: str, left_link: Link) -> bool:
    if pattern("grammar.conditions").match(left.strip(" ,;:")) and "," not in left.strip(" ,"):
        return False
    if pattern("grammar.conditions").match(right):
        return False
    left_complete = find_verb(left) is not None or VALUE in left
    if find_verb(right) is not None:
        return left_complete
    if VALUE in left and "," in joint and re.fullmatch(r"[a-z' -]{6,}\.?", right) and not re.search(r"\band\b", joint):
        return bool(_RESULT_ENDS.search(left))
    return left_complete and VALUE in right and "," in joint and (left_link is Link.REASON or VALUE not in left)
