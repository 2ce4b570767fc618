"""The clause hierarchy of a document, as ranges of its lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engverify.library.content import Clause

_NUMBER = r"(?:[A-Z]{1,3}[-.]?)?\d+[A-Za-z]?(?:[.-]\d+[A-Za-z]?)*"
_CAPTION = re.compile(rf"(?i:(table|figure|annex|appendix))\s+({_NUMBER}|[A-Z]\b)(?:\s*[:.—–-](?!\d)|\s+[A-Z(]|\s*$)")
_NUMBERED = re.compile(
    rf"(?P<word>§\s?|(?i:section|clause|chapter|article|part)\s)?(?P<number>{_NUMBER})[.:)]?"
    r"(?:\s+(?:[—–-] )?(?P<title>.*)|$)"
)
_SUBPARAGRAPH = re.compile(r"\(([a-zA-Z]|\d{1,2}|[ivx]{1,5})\)")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){4,}\s*\d+$")
_ROMAN = [
    "i",
    "ii",
    "iii",
    "iv",
    "v",
    "vi",
    "vii",
    "viii",
    "ix",
    "x",
    "xi",
    "xii",
    "xiii",
    "xiv",
    "xv",
    "xvi",
    "xvii",
    "xviii",
    "xix",
    "xx",
]
_BELOW_HEADINGS = 7


@dataclass(frozen=True, slots=True)
class _Start:
    index: int
    number: str
    title: str
    level: int
    """A Markdown heading's level; clauses that are not headings lie below all of them."""


def read_outline(lines: Sequence[str], *, markdown: bool) -> tuple[Clause, ...]:
    starts = list(_starts(lines, markdown))
    ends = [len(lines)] * len(starts)
    unclosed: list[int] = []
    for position, start in enumerate(starts):
        while unclosed and not _contains(starts[unclosed[-1]], start):
            ends[unclosed.pop()] = start.index
        unclosed.append(position)
    extents = [_extent(lines, start, end) for start, end in zip(starts, ends, strict=True)]
    return tuple(Clause(s.number, s.title, at.start, at.stop) for s, at in zip(starts, extents, strict=True))


def _bare(line: str) -> str:
    return re.sub(r"^\s*(?:[-*] )?|\*\*|</?\w+[^<>]*>", "", line[:300]).strip()


def _starts(lines: Sequence[str], markdown: bool) -> Iterator[_Start]:
    fenced = False
    for index, line in enumerate(lines):
        if markdown and line.lstrip().startswith("```"):
            fenced = not fenced
        if fenced or not line.strip():
            continue
        hashes = re.match(r" {0,3}(#{1,6}) ", line)
        text = _bare(line[hashes.end() :] if hashes else line)
        level = len(hashes[1]) if hashes else _BELOW_HEADINGS
        above = lines[index - 1].strip() if index else ""
        set_off = bool(hashes) or not above or above.endswith((".", ":", ">", "|")) or above.startswith("#")
        if _CONTENTS_ENTRY.search(text):
            continue
        if set_off and (caption := _CAPTION.match(text)):
            yield _Start(index, f"{caption[1]} {caption[2]}".lower(), text, level)
        elif (numbered := _NUMBERED.match(text)) and (hashes or _is_clause(numbered, line, set_off, markdown)):
            yield _Start(index, numbered["number"].lower(), numbered["title"] or "", level)
        elif hashes:
            yield _Start(index, "", text, level)


def _is_clause(numbered: re.Match[str], line: str, set_off: bool, markdown: bool) -> bool:
    """Tells "4.2 Cover" from a wrapped "4.2 MPa" and from the second entry of a list."""
    title = numbered["title"] or ""
    if not title:
        return bool(numbered["word"])
    if not re.match(r"[A-Z][a-z]{2}|[A-Z]{4}|(?:An?|In|No|If|It|At|On) [a-z]|IPv|\(", title):
        return False
    is_title = len(title) < 70 and not title.endswith((".", ",", ";"))
    if "." in numbered["number"] or numbered["word"]:
        return set_off or is_title
    return set_off and is_title and (line.startswith("**") or not (markdown or line[0].isspace()))


def _contains(outer: _Start, inner: _Start) -> bool:
    if outer.number.startswith(("table", "figure")):
        return False
    if inner.number.startswith(("table", "figure")):
        return inner.level > outer.level or inner.level == _BELOW_HEADINGS or bool(outer.number)
    if outer.number and inner.number:
        return inner.number.startswith(outer.number.split()[-1] + ".") or outer.level < inner.level < _BELOW_HEADINGS
    return inner.level > outer.level


def _extent(lines: Sequence[str], start: _Start, end: int) -> range:
    """A caption with no table below it belongs to the table above."""
    first = start.index
    if start.number.startswith("table") and not any("|" in line for line in lines[first:end]):
        above = first - 1 - (first > 1 and not lines[first - 1].strip())
        while above >= 0 and "|" in lines[above]:
            first, end, above = above, start.index + 1, above - 1
    return range(first, end)


def subparagraph(lines: Sequence[str], clause: range, path: Sequence[str]) -> list[int]:
    """The lines of (b)(1)(ii) within a clause, after the lead-ins of (b) and (b)(1); empty if there is none."""
    wanted, stack = list(path), list[tuple[str, str]]()
    kept: list[int] = []
    found = False
    for index in clause:
        for mark in _marks(_bare(lines[index])):
            _place(stack, mark)
            found |= [mark for _, mark in stack[: len(wanted)]] == wanted
        here = [mark for _, mark in stack]
        if here[: len(wanted)] == wanted[: len(here)]:
            kept.append(index)
    return kept if found else []


def _marks(text: str) -> list[str]:
    """Both marks of "(d)(1) In all cases" and of "(a) General. (1) Systems shall"."""
    opening = re.match(rf"(?:{_SUBPARAGRAPH.pattern} ?)+(?:[A-Z][^.()]{{0,80}}[.—] ?\((?:1|i|A)\))?", text)
    return _SUBPARAGRAPH.findall(opening[0]) if opening else []


def _place(stack: list[tuple[str, str]], mark: str) -> None:
    style = "digit" if mark.isdigit() else "upper" if mark.isupper() else "lower"
    latest = dict(stack)
    if mark in _ROMAN:
        follows_letter = len(mark) == 1 and latest.get("lower") == chr(ord(mark) - 1)
        follows_roman = mark != "i" and latest.get("roman") == _ROMAN[_ROMAN.index(mark) - 1]
        style = "roman" if follows_roman or not follows_letter else "lower"
    if style in latest:
        del stack[[known for known, _ in stack].index(style) :]
    stack.append((style, mark))
