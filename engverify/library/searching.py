"""Finds the passages that match some words, and widens each to what is needed to read it rightly."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from engverify.library.clauses import clause_lines
from engverify.library.content import Clause, Content, Grid
from engverify.library.holdings import Document
from engverify.library.index.pieces import MOST_ROWS_IN_A_PIECE, lead_ins_of
from engverify.library.index.ranking import Hit, Matches, Query, best_hits, read_query
from engverify.library.locating import length_of
from engverify.library.opening import Opened, open_lines

# A clause up to this long is returned whole, so that its exceptions come with it.
_WHOLE_CLAUSE = 2500
_HITS_FOR_EACH_PASSAGE = 4
_MOST_ROWS = 8
_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\(?\w{1,4}[.)])\s|\s*[a-z|]")


def search(documents: Sequence[Document], text: str, limit: int, lines: Collection[int] = ()) -> list[Opened]:
    query = read_query(text)
    if not query.words:
        return []
    answers = ((document, document.matches(query)) for document in documents)
    matches = {document: _among(found, set(lines)) if lines else found for document, found in answers if found}
    hits = best_hits(query, matches, limit * _HITS_FOR_EACH_PASSAGE)
    found: list[Opened] = []
    for hit in hits:
        is_new = not any(known.document is hit.document and hit.lines.start in known.lines for known in found)
        if is_new and len(found) < limit and (opened := _read(hit, hits)):
            found.append(opened)
    return found


def search_for_all(documents: Sequence[Document], text: str, limit: int) -> list[Opened]:
    """The shortest passage of each document that has all the telling words, or all but one. It ranks nothing else."""
    expression = read_query(text).nearly_all
    hits: list[tuple[int, Hit[Document]]] = []
    for document in documents if expression else ():
        if extents := [extent for extent in document.pieces_with(expression) if extent.length]:
            extent = min(extents, key=lambda extent: extent.length)
            hits.append((extent.length, Hit(document, extent.lines, 1.0)))
    shortest = [hit for _, hit in sorted(hits, key=lambda each: each[0])[:limit]]
    return [opened for hit in shortest if (opened := _read(hit, ()))]


def may_hold(document: Document, clause: str) -> bool:
    """Whether the clause's number occurs at all, which the index can say without loading the document."""
    number = re.sub(r'\(.*|"', "", clause).rpartition(" ")[2]
    found = document.matches(Query((number,), ()))
    return bool(found and any(found.rows))


def _among(found: Matches, lines: set[int]) -> Matches:
    return replace(found, rows=[[row for row in rows if found.extents[row].start in lines] for rows in found.rows])


def _read(hit: Hit[Document], hits: Sequence[Hit[Document]]) -> Opened | None:
    content = hit.document.content
    if not content:
        return None
    started = content.clauses[: bisect_right(content.clauses, hit.lines.start, key=lambda clause: clause.start)]
    holder = next((clause for clause in reversed(started) if hit.lines.start < clause.end), None)
    table = content.table_at(hit.lines.start)
    if table and len(table.rows) > MOST_ROWS_IN_A_PIECE:
        clause, lines = holder.number if holder else "", _best_rows(table, holder, hit, hits)
    else:
        clause, lines = _with_context(content, holder, hit)
    opened = open_lines(hit.document, content, lines, clause)
    return replace(opened, score=hit.share) if isinstance(opened, Opened) else None


def _best_rows(table: Grid, holder: Clause | None, hit: Hit[Document], hits: Sequence[Hit[Document]]) -> list[int]:
    rows = [other.lines.start for other in hits if other.document is hit.document and other.lines.start in table.lines]
    is_caption = holder is not None and holder.number.startswith("table ")
    around = [index for index in holder.lines if index not in table.lines] if holder and is_caption else []
    return sorted({*around, table.start, hit.lines.start, *rows[:_MOST_ROWS]})


def _with_context(content: Content, holder: Clause | None, hit: Hit[Document]) -> tuple[str, list[int]]:
    """The widest of the clause and its subparagraphs that is short enough; failing those, the paragraph."""
    numbers = _outside_in(content.clause_at(hit.lines.start))
    if holder and length_of(content, holder.lines) <= _WHOLE_CLAUSE:
        return holder.number, sorted({*holder.lines, *hit.lines})
    for number in numbers[1:]:
        lines = clause_lines(content, number)
        if hit.lines.start in lines and length_of(content, lines) <= _WHOLE_CLAUSE:
            return number, sorted({*lines, *hit.lines})
    within = holder.lines if holder else range(len(content.lines))
    heading = [holder.start] if holder else []
    lead_ins = [index for lines in lead_ins_of(content, hit.lines.start) for index in lines]
    return (numbers or [""])[-1], sorted({*heading, *lead_ins, *_with_list(content, hit.lines, within)})


def _outside_in(deepest: str) -> list[str]:
    """As in "4.2", "4.2(b)", "4.2(b)(1)"."""
    return [deepest[: mark.start()] for mark in re.finditer(r"\(|$", deepest) if mark.start()]


def _with_list(content: Content, piece: range, within: range) -> Iterator[int]:
    """A list's item is read with its lead-in, a lead-in with its list, and a formula with its "where"."""
    yield from piece
    is_item = bool(_LIST_ITEM.match(content.lines[piece.start]))
    above = range(piece.start - 1, within.start - 1, -1)
    for paragraph in _paragraphs(content, above):
        if content.lines[paragraph[-1]].rstrip().endswith((":", "—")):
            yield from paragraph
            break
        if not is_item or not _LIST_ITEM.match(content.lines[paragraph[0]]):
            break
    leads_in = content.lines[piece[-1]].rstrip().endswith((":", "—"))
    for paragraph in _paragraphs(content, range(piece.stop, within.stop)):
        first = content.lines[paragraph[0]]
        if not (leads_in or "=" in first or (_LIST_ITEM.match(first) and not is_item)):
            break
        yield from paragraph
        leads_in = content.lines[paragraph[-1]].rstrip().endswith((":", "—"))


def _paragraphs(content: Content, indexes: range) -> Iterator[list[int]]:
    """The nearest first, upwards or downwards, as far as the length of a whole clause."""
    paragraph: list[int] = []
    length = 0
    for index in indexes:
        length += len(content.lines[index])
        if length > _WHOLE_CLAUSE:
            return
        if content.lines[index].strip():
            paragraph.append(index)
        elif paragraph:
            yield sorted(paragraph)
            paragraph = []
    if paragraph:
        yield sorted(paragraph)
