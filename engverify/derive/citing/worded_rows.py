"""A claim in words against a table of words: the row is chosen by its label, and the column by its head."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from engverify.derive.citing.claims import Claim
from engverify.derive.citing.excerpts import Excerpt
from engverify.derive.citing.records import Judged, Result, place_of
from engverify.derive.citing.vocabulary import phrases, rough_terms, says
from engverify.reading.words import terms

_LEAST_COVERAGE, _TO_APPROVE = 0.7, 0.85
_FEWEST_WORDS_OF_CELL = 2


def judge_worded_row(claim: Claim, excerpts: Sequence[Excerpt]) -> Judged | None:
    rows = [each for each in excerpts if each.table and len(each.texts) == len(each.table.header) > 1]
    beside = (text.content for each in rows if each.table for text in (*each.table.header[1:], *each.texts[1:]))
    at = _chosen(claim, [each.texts[0].content for each in rows], frozenset[str]().union(*map(rough_terms, beside)))
    if at is None:
        return None
    row = rows[at]
    return _by_mark(claim, row) or _by_neighbour(claim, row, [each for each in rows if each.table is row.table])


def _chosen(claim: Claim, labels: Sequence[str], ignored: frozenset[str] = frozenset()) -> int | None:
    """The label with most of the claim's words and pairs of words, if no other has as many."""
    wanted, neighbours = claim.terms - ignored, set(pairwise(terms(claim.prose)))
    counts = [len(rough_terms(each) & wanted) + len(neighbours.intersection(pairwise(terms(each)))) for each in labels]
    most = max(counts, default=0)
    return counts.index(most) if most and counts.count(most) == 1 else None


def _by_mark(claim: Claim, row: Excerpt) -> Judged | None:
    """Cells such as "R" and "NR", or "Yes" and "No"."""
    assert row.table
    marks = [_mark(cell.content) for cell in row.texts[1:]]
    heads = [rough_terms(head.content) for head in row.table.header[1:]]
    column = _chosen(claim, [head.content for head in row.table.header[1:]])
    coverage = len(claim.terms & row.terms) / len(claim.terms)
    if column is None or marks[column] is None or coverage < _LEAST_COVERAGE:
        return None
    is_denied = says("waiving", claim.prose) or says("negation", claim.prose)
    if marks[column] != is_denied:
        is_plain = says("waiving", claim.prose) or not (is_denied or says("rejecting", claim.prose))
        names_others = any((head - heads[column] - rough_terms(row.texts[0].content)) & claim.terms for head in heads)
        if not is_plain or names_others or coverage < _TO_APPROVE or says("contrary", claim.prose):
            return None
        return _judged(claim, Result.STATED, row, column + 1)
    return None if says("contrary", claim.prose) else _judged(claim, Result.MISSTATED, row, column + 1)


def _mark(cell: str) -> bool | None:
    cell = cell.strip(" .")
    return True if phrases("marks_yes").fullmatch(cell) else False if phrases("marks_no").fullmatch(cell) else None


def _by_neighbour(claim: Claim, row: Excerpt, rows: Sequence[Excerpt]) -> Judged | None:
    """The claim gives the row what the table gives another, and not what it gives this one."""
    if says("negation", claim.prose):
        return None
    label = rough_terms(row.texts[0].content)
    for column in range(1, len(row.texts)):
        own = rough_terms(row.texts[column].content) - label
        for other in rows:
            theirs = rough_terms(other.texts[column].content) - label
            is_theirs = len(theirs - own) >= _FEWEST_WORDS_OF_CELL and theirs <= claim.terms
            if own and is_theirs and not (own - theirs) & claim.terms:
                judged = _judged(claim, Result.MISSTATED, row, column)
                return judged.also(f"“{other.texts[column].content}” is for another row.", other.pin)
    return None


def _judged(claim: Claim, result: Result, row: Excerpt, column: int) -> Judged:
    assert row.table
    quote = f"{row.texts[0].content}, {row.table.header[column].content}: {row.texts[column].content}"
    why = f"{place_of(row.pin)} says {'so' if result.holds else 'otherwise'}: “{quote}”"
    return Judged(claim.text, result, why, (row.texts[column].pin(),), is_inferred=True)
