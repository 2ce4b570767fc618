"""The lines at which clauses, tables and figures start, told from lists, wrapped lines and contents pages."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engverify.library.formats.draft import Draft
from engverify.library.formats.tables import is_unit
from engverify.library.formats.vocabulary import words

BELOW_HEADINGS = 7

_NUMBER = r"(?:[A-Z]{1,3}[-.]?)?\d+[A-Za-z]?(?:[.-]\d+[A-Za-z]?)*"
_CAPTION = re.compile(
    rf"(?i:(table|figure|annex|appendix))\s+({_NUMBER}|[IVX]+\b|[A-Z]\b)"
    r"(?:\s*[:.—–-](?!\d)|\s+[A-Z(]|\s+to (?:§|[A-Z])|\s*$)"
)
_NUMBERED = re.compile(
    rf"(?P<word>§\s?|(?i:section|clause|chapter|article|part)\s)?(?P<number>{_NUMBER})[.:)]?"
    r"(?:(?:\s+(?:[—–-] )?|—)(?P<title>.*)|$)"
)
_TITLE_START = re.compile(r"[A-Z][a-z]{2}|[A-Z]{4}|(?:An?|In|No|If|It|At|On)[ -][A-Za-z]|IPv|[(\[]")
_DIVISION = re.compile(r"(?i:subpart|subchapter) [A-Z]{1,2} ?[—–-]")
_LEADER = re.compile(r"(?:\. ?){4}[\s|]*(?:\w+-)?[\divx]+[\s|]*$")
_ENTRY_REACH = 6
_FEWEST_ENTRIES = 4
_AMENDMENT = "amendment"


@dataclass(frozen=True, slots=True)
class Start:
    index: int
    number: str
    title: str
    level: int
    """A heading's level; clauses that the file does not mark as headings lie below all of them."""
    word: str = ""
    """What stands before the number: "§", "chapter"."""

    @property
    def is_exhibit(self) -> bool:
        return self.number.startswith(("table", "figure"))


def bare(line: str) -> str:
    line = line[:300].strip()
    return re.sub(r"^#{1,6} |^[-*] |\*\*|</?\w+[^<>]*>", "", line).strip() if re.search(r"[#*<]|^-", line) else line


def find_starts(draft: Draft) -> list[Start]:
    """Also adds the entries of contents pages to `draft.contents_lines`."""
    draft.contents_lines.update(_entries_with_leaders(draft.lines))
    skipped = {*draft.contents_lines, *draft.verbatim, *(index for table in draft.tables for index in table.lines)}
    found = (_start(draft, index) for index, line in enumerate(draft.lines) if line and index not in skipped)
    starts = [start for start in found if start]
    for entries in _contents(draft.lines, starts):
        draft.contents_lines.update(entries)
    signed = {start.number for start in starts if start.word == "§"}
    # Where sections have a sign, the bare number is an entry in an index.
    kept = [s for s in starts if s.index not in draft.contents_lines and (s.word or s.number not in signed)]
    return _in_sequence(list(_with_amendments(draft.lines, kept)))


def _with_amendments(lines: Sequence[str], starts: Sequence[Start]) -> Iterator[Start]:
    """A regulation may print, after a section, the text that will replace it. That is "amendment 192.3"."""
    section: Start | None = None
    is_amended = False
    for start in starts:
        if start.word == _AMENDMENT:
            if section:
                is_amended = True
                yield Start(start.index, f"{_AMENDMENT} {section.number}", start.title, section.level, "§")
        elif start.word != "§":
            yield start
        elif not _carries_on(lines, section, start, is_amended=is_amended):
            section, is_amended = start, False
            yield start


def _carries_on(lines: Sequence[str], section: Start | None, start: Start, *, is_amended: bool) -> bool:
    """The heading of an amendment's text, or of a table that is named after its section."""
    if section and section.number == start.number:
        return True
    return is_amended and "".join(lines[start.index - 2 : start.index]).endswith(":")


def _entries_with_leaders(lines: Sequence[str]) -> Iterator[int]:
    """Dots lead to a page number in an entry, and to a value in a table, which has no list of clauses."""
    dotted = [index for index, line in enumerate(lines) if _LEADER.search(line[-40:])]
    for first, last in _clusters(dotted):
        extent = lines[max(0, first - 6) : last + 1]
        is_titled = any(line.strip("#* ").lower().startswith(tuple(words("contents_titles"))) for line in extent)
        if is_titled or any(_NUMBERED.match(line.strip("| ")) for line in lines[first : last + 1]):
            yield from range(first, last + 1)


def _clusters(indexes: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each run, with the wrapped entries between them."""
    first = indexes[0] if indexes else 0
    for index, following in zip(indexes, [*indexes[1:], None], strict=False):
        if following is None or following - index > _ENTRY_REACH:
            yield first, index
            first = following or 0


def _start(draft: Draft, index: int) -> Start | None:
    line, level = draft.lines[index], draft.headings.get(index, BELOW_HEADINGS)
    text, above = bare(line), draft.lines[index - 1].strip() if index else ""
    is_heading = level < BELOW_HEADINGS
    set_off = is_heading or not above or above.endswith((".", ":", ">", "|")) or above.startswith("#")
    if set_off and (caption := _CAPTION.match(text)):
        return Start(index, f"{caption[1]} {caption[2]}".lower(), text, level)
    if text.lower().removesuffix(":") in words("amendment_notes"):
        return Start(index, "", text, level, _AMENDMENT)
    numbered = _NUMBERED.match(text)
    if numbered and (is_heading or _is_clause(numbered, line, set_off=set_off, is_markdown=draft.is_markdown)):
        word = (numbered["word"] or "").strip().lower()
        return Start(index, numbered["number"].lower(), numbered["title"] or "", level, word)
    if not is_heading and set_off and _DIVISION.match(text):
        return Start(index, "", text, level, "subpart")
    return Start(index, "", text, level) if is_heading else None


def _is_clause(numbered: re.Match[str], line: str, *, set_off: bool, is_markdown: bool) -> bool:
    """Tells "4.2 Cover" from a wrapped "4.2 MPa" and from the second entry of a list."""
    title, word = numbered["title"] or "", numbered["word"] or ""
    if not title:
        return bool(word) and set_off and not numbered[0].endswith((".", ")"))
    is_title = len(title) < 70 and not title.endswith((".", ",", ";"))
    is_marked = word.startswith("§") or line.startswith("**") or (is_title and numbered["number"].count(".") > 1)
    is_marked |= is_title and "." in numbered["number"] and " " in title and not is_unit(title.split()[0])
    if not _TITLE_START.match(title) and not (set_off and is_marked and title[0].isupper()):
        return False
    if re.match(r"0[.\d]|\d+\.\d+ \(", numbered[0]) and not word and not re.match(r"\(\w\) ", title):
        return False  # "0.5 Percent", "12.7 (0.5)"
    if "." in numbered["number"] or word:
        return set_off or (is_title and not numbered[0].startswith(f"{word}{numbered['number']}. "))
    if "-" in numbered["number"]:
        return set_off and numbered[0].startswith(f"{numbered['number']}. ")
    return set_off and is_title and (line.startswith("**") or not (is_markdown or line[0].isspace()))


def _contents(lines: Sequence[str], starts: Sequence[Start]) -> Iterator[range]:
    """Runs of headings with no text under them, which the document repeats later."""
    last = {start.number: start.index for start in starts}
    run: list[Start] = []
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        is_repeated = not start.number or last[start.number] > start.index
        if is_repeated:
            run.append(start)
        if not is_repeated or not following or _has_text(lines, start.index, following.index):
            if sum(bool(entry.number) for entry in run) >= _FEWEST_ENTRIES:
                end = next((entry.index + 1 for entry in reversed(run) if entry.number and not entry.is_exhibit), 0)
                yield range(run[0].index, end)
            run = []


def _has_text(lines: Sequence[str], first: int, end: int) -> bool:
    under = "".join(lines[first + 1 : min(end, first + 12)])
    return len(under) > 120 or len(lines[first]) > 130 or bool(re.search(r"\d|\|", under)) or end - first > 12


def _in_sequence(starts: Sequence[Start]) -> list[Start]:
    """Drops the entry of a list or a footnote that only looks like a clause, and would cut short the one it is in."""
    kept: list[Start] = []
    current: Start | None = None
    for position, start in enumerate(starts):
        is_bare = start.level == BELOW_HEADINGS and not start.word and bool(start.number) and " " not in start.number
        if is_bare and current and not _may_follow(current, start, starts[position + 1 : position + 6]):
            continue
        kept.append(start)
        if start.number and not start.is_exhibit:
            current = start
    return kept


def _may_follow(current: Start, start: Start, following: Sequence[Start]) -> bool:
    top, own_top = (re.split(r"[.-]", each.number)[0] for each in (current, start))
    if current.word == "§":
        return top == own_top and "." in start.number
    if not start.number.isdigit():
        return True
    later = next((each.number for each in following if "." in each.number and not each.is_exhibit), "")
    if later.startswith(f"{own_top}.") and own_top != top:
        return True
    is_next = top.isdigit() and int(own_top) == int(top) + 1 and not later.startswith(f"{top}.")
    return is_next or current.number.isdigit()
