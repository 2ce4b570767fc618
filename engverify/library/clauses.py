"""From a clause's number to its lines, and from a line to the number of its clause."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from engverify.library.content import Clause, Content
from engverify.library.passages import read_lines
from engverify.reading.words import terms

__all__ = ["clause_lines", "lines_like", "read_lines"]

_BEST_MATCHES = 3
_ENTRY = re.compile(r"\W{0,3}\d+[.-]\d.{0,100}$")
_LONGEST_HOLDER = 3_000


def clause_lines(content: Content, clause: str) -> list[int]:
    """Indexes into `content.lines`; empty if the document has no such clause."""
    kind, _, number = clause.partition(" ")
    match kind.lower():
        case "line":
            first, *last = (int(part) for part in re.split("[-–]", number[:20]) if part)
            return _file_lines(content, range(first, max([first, *last]) + 1))
        case "page":
            return _page_lines(content, number)
        case "sheet":
            return _sheet_lines(content, number)
        case "equation":
            return _equation_lines(content, number)
    return _numbered_lines(content, clause) or _tagged_lines(content, clause) or _table_of_clause(content, clause)


def _table_of_clause(content: Content, table: str) -> list[int]:
    """A clause may call its one table by its own number, though the caption has another or there is none."""
    lines = _numbered_lines(content, table.removeprefix("table ")) if table.startswith("table ") else []
    grids = [grid.lines for grid in content.tables if lines and lines[0] <= grid.start <= lines[-1]]
    name = re.compile(rf"(?i){re.escape(table)}(?!\.?\d)")
    return lines if len(grids) == 1 and any(name.search(content.lines[index]) for index in lines) else []


def _numbered_lines(content: Content, clause: str) -> list[int]:
    for name, path in _readings(clause):
        if found := [each for each in content.clauses if each.number == name]:
            holder = _main_one(content, found)
            return _subparagraph(content, holder, path) if path else list(holder.lines)
    return []


def _readings(clause: str) -> Iterator[tuple[str, str]]:
    """A number and a path within it. The letter of "1-4b(3)" may be part of either."""
    number, bracket, rest = clause.partition("(")
    yield clause.lower(), ""
    yield number.lower(), bracket + rest
    if lettered := re.fullmatch(r"(.*\d)\.?([a-z])", number.lower()):
        yield lettered[1], f"({lettered[2]}){bracket}{rest}"


def _main_one(content: Content, found: Sequence[Clause]) -> Clause:
    """An appendix may use a number again, and a contents page repeats it with no text under it."""
    appendices = [each.lines for each in content.clauses if each.number.startswith(("appendix ", "annex "))]
    with_text = [
        each for each in found if sum(map(bool, content.lines[each.start : each.start + 20][: len(each.lines)])) > 1
    ]
    main = [each for each in with_text if not any(each.start in lines[1:] for lines in appendices)] or found
    parents = [
        each.lines for each in content.clauses if each.number and each.number == main[0].number.rpartition(".")[0]
    ]
    main = [each for each in main if any(each.start in lines for lines in parents)] or main
    if main[0].number.startswith("table"):
        main = [each for each in main if any(table.start in each.lines for table in content.tables)][:1] or main
    return main[0] if len(main) == 1 else max(main, key=lambda each: _length_of_text(content, each))


def _length_of_text(content: Content, clause: Clause) -> int:
    """A list of other clauses is no text."""
    return sum(len(line) for line in content.lines[clause.start : clause.end] if not _ENTRY.match(line))


def _length(content: Content, lines: range) -> int:
    return sum(map(len, content.lines[lines.start : lines.stop]))


def _subparagraph(content: Content, holder: Clause, path: str) -> list[int]:
    """The lines of (b)(1)(ii), after the lead-ins of the clause, of (b) and of (b)(1)."""
    first, end = (
        bisect_left(content.subparagraphs, at, key=lambda part: part.start) for at in (holder.start, holder.end)
    )
    parts = content.subparagraphs[first:end]
    # A subclause starts its own list.
    parts = parts[: next((at for at, part in enumerate(parts) if at and not part.path), len(parts))]
    if not any(part.path.startswith(path) for part in parts):
        return []
    following = content.subparagraphs[first + 1 : first + len(parts) + 1]
    ends = [*(min(part.start, holder.end) for part in following), holder.end]
    kept = (
        range(part.start, stop)
        for part, stop in zip(parts, ends, strict=False)
        if path.startswith(part.path) or part.path.startswith(path)
    )
    return [index for lines in kept for index in lines]


def _tagged_lines(content: Content, tag: str) -> list[int]:
    """A requirement that is known by a tag such as [REQ 14]: its paragraph, and the list that it leads in."""
    parts = re.fullmatch(r"([A-Za-z]{2,8})[ -]?(\d[\d.]*)", tag)
    if not parts or parts[1].lower() in ("table", "figure", "annex", "appendix"):
        return []
    pattern = re.compile(rf"(?i)\[{parts[1]}[ -]?{re.escape(parts[2])}\]")
    tagged = (index for index, line in enumerate(content.lines) if "[" in line[:30] and pattern.search(line[:50]))
    first = next((index for index in tagged if not content.table_at(index)), None)
    if first is None:
        return []
    any_tag = re.compile(rf"(?i)\[{parts[1]}[ -]?\d")
    stop = next(
        (each.start for each in content.clauses if each.start > first and " " not in each.number), len(content.lines)
    )
    return list(
        range(first, next((at for at in range(first + 1, stop) if any_tag.search(content.lines[at][:30])), stop))
    )


def _file_lines(content: Content, numbers: range) -> list[int]:
    """A PDF's lines are counted page by page, so a line alone names nothing there."""
    found = [at for at, place in enumerate(content.places) if place.line in numbers and content.lines[at].strip()]
    found += [
        table.start + row
        for table in content.tables
        for row, cells in enumerate(table.rows, 1)
        if any(cell.place and cell.place.line in numbers for cell in cells)
    ]
    if not found or content.places[0].page:
        return []
    table = content.table_at(found[0])
    return (
        sorted(set(found))
        if table and len(table.rows) > 40
        else _whole_paragraphs(content.lines, min(found), max(found))
    )


def _page_lines(content: Content, number: str) -> list[int]:
    """People cite the printed number or the viewer's. Where those are different pages, both are read."""
    printed = number.lower()
    return [
        at for at, place in enumerate(content.places) if printed in (place.printed_page.lower(), str(place.page or ""))
    ]


def _sheet_lines(content: Content, name: str) -> list[int]:
    sheets = list(dict.fromkeys(place.sheet.lower() for place in content.places if place.sheet))
    by_position = {str(position): sheet for position, sheet in enumerate(sheets, 1)}
    wanted = name.lower() if name.lower() in sheets else by_position.get(name)
    return [at for at, place in enumerate(content.places) if place.sheet.lower() == wanted]


def _whole_paragraphs(lines: Sequence[str], first: int, last: int) -> list[int]:
    """A line is read with its paragraph, or a table row with its table, so that no condition is cut off."""
    while first and lines[first - 1].strip():
        first -= 1
    while last + 1 < len(lines) and lines[last + 1].strip():
        last += 1
    return list(range(first, last + 1))


def _equation_lines(content: Content, number: str) -> list[int]:
    """The clause that holds the equation, since that is where its symbols and conditions are."""
    mark = re.escape(number)
    tag = re.compile(
        rf"(?:^|\s)\((?:Eq(?:uation|\.)? ?)?{mark}\)\W*$|\\tag\{{{mark}\}}|^\W*Eq(?:uation|\.)? ?\(?{mark}\)?[:.*]+\s"
    )
    for index, line in enumerate(content.lines):
        if number in line and tag.search(line) and _is_an_equation(content, index):
            holders = [
                found.lines
                for found in content.clauses[: bisect_right(content.clauses, index, key=lambda c: c.start)]
                if index in found.lines
            ]
            if holders and _length(content, holders[-1]) <= _LONGEST_HOLDER:
                return list(holders[-1])
            return _round_equation(content, index, holders[-1] if holders else range(len(content.lines)))
    return []


def _is_an_equation(content: Content, index: int) -> bool:
    """As opposed to a sentence that ends by referring to one."""
    if re.search(r"(?i)\b(?:equations?|eq\.|and|see|in|by) \([\w. -]+\)\W*$", content.lines[index][-40:]):
        return False
    near = range(max(0, index - 2), index + 3)
    return any(sign in line for line in content.lines[near.start : near.stop] for sign in "=≤≥<>") or any(
        at in near for at in content.pictures
    )


def _round_equation(content: Content, index: int, within: range) -> list[int]:
    """In a long clause: the paragraph that leads in to the equation, and those after it that define its symbols."""
    lines = content.lines
    own = _whole_paragraphs(lines, index, index)
    before = next((at for at in range(own[0] - 1, within.start - 1, -1) if lines[at].strip()), own[0])
    end = own[-1]
    for at in range(end + 1, within.stop):
        opens = lines[at].strip() and not lines[at - 1].strip()
        if opens and not re.match(r"\W*(?:[Ww]here|[a-z]|\S{1,12} (?:=|is) )", lines[at]):
            break
        end = at
    return list(range(_whole_paragraphs(lines, before, before)[0], end + 1))


def lines_like(content: Content, within: Iterable[int], quoted: Iterable[str]) -> list[int]:
    """The paragraphs that share the most words with each quoted sentence."""
    allowed = set(within).difference(content.contents_lines)
    extents = [lines for lines in _paragraphs(content.lines) if lines.start in allowed]
    paragraphs = [(lines, set(terms(" ".join(content.lines[lines.start : lines.stop])))) for lines in extents]
    found: set[int] = set()
    for sentence in quoted:
        wanted = set(terms(sentence))
        ranked = sorted(paragraphs, key=lambda paragraph: (-len(paragraph[1] & wanted), len(paragraph[1])))
        found.update(index for lines, words in ranked[:_BEST_MATCHES] if words & wanted for index in lines)
    return sorted(found)


def _paragraphs(lines: Sequence[str]) -> Iterator[range]:
    start = 0
    for index, line in enumerate([*lines, ""]):
        if not line.strip() or (len(line) > 200 and "|" not in line):
            yield range(start, min(index + 1, len(lines)))
            start = index + 1
