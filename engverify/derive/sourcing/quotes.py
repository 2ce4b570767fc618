"""Compares each quoted sentence and table row with the library's own text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import Enum, auto

from engverify.derive.sourcing.tokens import Sort, Token, tokens_of
from engverify.model.packet import Evidence, Passage, Table
from engverify.model.pins import Pin, Text
from engverify.notation.units import UnitSystem

# The share of a quote's words that must be in a place for the quote to be about it.
_SAME_SUBJECT = 0.5
_CLOSE_COPY = 0.7
_LONGEST_WINDOW = 3


class Fidelity(Enum):
    FAITHFUL = auto()
    ALTERED = auto()
    CUT = auto()
    """True as far as it goes, with a condition or a further value of the same sentence left out."""
    REWORDED = auto()
    MISSING = auto()


@dataclass(frozen=True, slots=True)
class Quote:
    item: Evidence
    quoted: Text
    fidelity: Fidelity
    original: str = ""
    lines: tuple[Pin, ...] = ()
    difference: str = ""


@dataclass(frozen=True, slots=True)
class _Place:
    text: str
    lines: tuple[Pin, ...]
    tokens: list[Token]


def compare_quotes(item: Evidence, units: UnitSystem) -> Iterator[Quote]:
    if item.original is None:
        return
    places = _places(item.original, units)
    everywhere = {token for place in places for token in place.tokens}
    everywhere |= set(tokens_of(f"{item.source.content if item.source else ''}", units))
    rows = [row for table in item.passage.tables for row in _rows(table)]
    for quoted in (*item.passage.sentences, *rows):
        tokens = tokens_of(quoted.content, units)
        if not tokens:
            continue
        place = max(places, key=lambda place: _likeness(tokens, place.tokens), default=None)
        if place is None or _shared(tokens, place.tokens) < _SAME_SUBJECT:
            yield Quote(item, quoted, Fidelity.MISSING, lines=places[0].lines if places else ())
            continue
        if quoted in rows:
            fidelity, difference = _judge_row(quoted, item.passage, item.original, units) or _judge(
                tokens, place.tokens, everywhere
            )
        else:
            fidelity, difference = _judge(tokens, place.tokens, everywhere)
        yield Quote(item, quoted, fidelity, place.text, place.lines, difference)


def _rows(table: Table) -> list[Text]:
    """Each row with its column heads, so that it reads as a sentence."""
    return [
        Text.on_line(
            "; ".join(f"{head.content}: {cell.content}" for head, cell in zip(table.header, row, strict=False)),
            row[0].pin(),
        )
        for row in table.rows
    ]


def _places(original: Passage, units: UnitSystem) -> list[_Place]:
    """Single sentences and rows first, then the runs of sentences that a quote may have joined."""
    singles = [_Place(text.content, text.lines, tokens_of(text.content, units)) for text in original.sentences]
    places = list(singles)
    places += [
        _Place(row.content, row.lines, tokens_of(row.content, units)) for t in original.tables for row in _rows(t)
    ]
    for length in range(2, _LONGEST_WINDOW + 1):
        for start in range(len(singles) - length + 1):
            run = singles[start : start + length]
            lines = tuple(dict.fromkeys(pin for place in run for pin in place.lines))
            places.append(_Place(" ".join(p.text for p in run), lines, [token for p in run for token in p.tokens]))
    return places


def _subject(tokens: Sequence[Token]) -> Counter[Token]:
    return Counter(token for token in tokens if token.sort is Sort.WORD) or Counter(tokens)


def _shared(quoted: Sequence[Token], original: Sequence[Token]) -> float:
    subject = _subject(quoted)
    return (subject & Counter(original)).total() / subject.total()


def _likeness(quoted: Sequence[Token], original: Sequence[Token]) -> tuple[float, float]:
    """By words first: choosing the place by its numbers would excuse a value taken from the next sentence."""
    subject, there = _subject(quoted), _subject(original)
    by_words = (subject & Counter(original)).total() - 0.2 * (there - subject).total() ** 0.5
    return by_words, (Counter(quoted) & Counter(original)).total() - 0.01 * len(original)


def _judge(quoted: list[Token], original: list[Token], everywhere: set[Token]) -> tuple[Fidelity, str]:
    matcher = SequenceMatcher(None, quoted, original, autojunk=False)
    blocks = [block for block in matcher.get_matching_blocks() if block.size]
    if not blocks:
        return Fidelity.REWORDED, "none of its wording is the source's"
    start = max(0, blocks[0].b - blocks[0].a)
    end = blocks[-1].b + blocks[-1].size + len(quoted) - blocks[-1].a - blocks[-1].size
    # A negation or limit just outside the quoted stretch still governs it: "No ladder shall…", "…760 mm maximum".
    while start and original[start - 1].sort in (Sort.NEGATION, Sort.COMPARATOR, Sort.MODALITY):
        start -= 1
    if end == len(original) - 1 and original[end].sort is Sort.COMPARATOR:
        end += 1
    span, outside = original[start:end], original[:start] + original[end:]
    is_copy = _shared(quoted, span) >= _CLOSE_COPY
    change = _swapped_value(matcher, quoted, original) or _changed_mark(quoted, span, original)
    if change:
        return Fidelity.ALTERED if is_copy else Fidelity.REWORDED, change
    if new := [token for token in quoted if token.sort is Sort.NUMBER and token not in original]:
        is_invented = new[0] not in everywhere and is_copy
        return Fidelity.ALTERED if is_invented else Fidelity.REWORDED, f"“{new[0].text}” is not in the source there"
    if words := _changed_words(matcher, quoted, original, everywhere):
        return Fidelity.REWORDED, words
    left_out = Counter(span) - Counter(quoted)
    cut = [token for token in outside if token.sort is Sort.CONDITION and token not in quoted]
    cut += [token for token in original[:start] if token.sort is Sort.NEGATION and token not in quoted]
    cut += [token for token in left_out if token.sort is Sort.CONDITION]
    if cut:
        return Fidelity.CUT, f"it leaves out the part with “{cut[0].text}”"
    return Fidelity.FAITHFUL, ""


def _of(tokens: Sequence[Token], sort: Sort) -> list[Token]:
    return [token for token in tokens if token.sort is sort]


def _swapped_value(matcher: SequenceMatcher[Token], quoted: list[Token], original: list[Token]) -> str:
    """A number that stands where the source has another."""
    for action, first, last, start, end in matcher.get_opcodes():
        ours, theirs = _of(quoted[first:last], Sort.NUMBER), _of(original[start:end], Sort.NUMBER)
        if action == "replace" and ours and theirs and ours[0] not in theirs:
            moved_with_its_words = ours[0] in original and _neighbours(quoted, ours[0]) & _neighbours(original, ours[0])
            if not moved_with_its_words:
                nearest = next((token for token in theirs if token.digits == ours[0].digits), theirs[0])
                return f"“{ours[0].text}” stands where the source has “{nearest.text}”"
    ours, theirs = _of(quoted, Sort.NUMBER), _of(original, Sort.NUMBER)
    if _of(quoted, Sort.WORD) == _of(original, Sort.WORD) and ours != theirs and Counter(ours) == Counter(theirs):
        one, other = next(pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1])
        return f"“{one.text}” stands where the source has “{other.text}”"
    return ""


def _neighbours(tokens: list[Token], number: Token) -> set[tuple[Token, ...]]:
    """The words between each use of the number and the numbers on either side."""
    found = set()
    for index in (index for index, token in enumerate(tokens) if token == number):
        for side in (reversed(tokens[:index]), iter(tokens[index + 1 :])):
            words = []
            for token in side:
                if token.sort is Sort.NUMBER:
                    break
                words.append(token)
            found.add(tuple(_of(words, Sort.WORD)[:2]))
    return found - {()}


def _changed_mark(quoted: list[Token], span: list[Token], original: list[Token]) -> str:
    for sort in (Sort.COMPARATOR, Sort.NEGATION, Sort.MODALITY, Sort.OPERATOR):
        ours, theirs = _of(quoted, sort), _of(span, sort)
        added, dropped = list(Counter(ours) - Counter(_of(original, sort))), list(Counter(theirs) - Counter(ours))
        if not added and not dropped and _of(quoted, Sort.WORD) == _of(span, Sort.WORD) and ours != theirs:
            added, dropped = (
                [token]
                for token in next((p for p in zip(ours, theirs, strict=False) if p[0] != p[1]), (ours[-1], original[0]))
            )
        if added and dropped:
            return f"“{added[0].text}” stands where the source has “{dropped[0].text}”"
        # "The minimum is 40 mm" reports "shall be at least 40 mm", and "is" reports "=".
        harmless = {"shall", "="}
        if added and added[0].meaning not in harmless:
            return f"it adds “{added[0].text}”"
        if dropped and dropped[0].meaning not in harmless:
            return f"it drops “{dropped[0].text}”"
    return ""


def _changed_words(
    matcher: SequenceMatcher[Token], quoted: list[Token], original: list[Token], everywhere: set[Token]
) -> str:
    """Whether another word means the same cannot be computed, so any is reported."""
    for action, first, last, start, end in matcher.get_opcodes():
        ours, theirs = _of(quoted[first:last], Sort.WORD), _of(original[start:end], Sort.WORD)
        new = [word for word in ours if word not in (original if theirs else everywhere)]
        if new:
            return (
                f"“{new[0].text}” stands where the source has “{theirs[0].text}”"
                if theirs
                else f"it adds “{new[0].text}”"
            )
        lost = [
            token for token in original[start:end] if token.sort in (Sort.WORD, Sort.NUMBER) and token not in quoted
        ]
        is_inside = action == "delete" or 0 < first < len(quoted)
        if (
            lost
            and is_inside
            and any(token.sort is Sort.WORD or not first or quoted[first - 1].sort is not Sort.NUMBER for token in lost)
        ):
            return f"it drops “{lost[0].text}”"
    ours, theirs = _of(quoted, Sort.WORD), _of(original, Sort.WORD)
    if ours != theirs and Counter(ours) == Counter(theirs) and _pattern(quoted) == _pattern(original):
        return "it has the source's words in another order"
    return ""


def _pattern(tokens: Sequence[Token]) -> list[Token | None]:
    return [None if token.sort is Sort.WORD else token for token in tokens]


def _judge_row(quoted: Text, passage: Passage, original: Passage, units: UnitSystem) -> tuple[Fidelity, str] | None:
    """Cell by cell, where the source has a table with the quoted columns; a quote may leave rows and columns out."""
    table, row = next((t, row) for t in passage.tables for row in t.rows if row[0].pin() == quoted.pin())
    heads = [tokens_of(head.content, units) for head in table.header]
    cells = [tokens_of(cell.content, units) for cell in row]
    closest: tuple[int, str] | None = None
    for source in original.tables:
        source_heads = [tokens_of(head.content, units) for head in source.header]
        if not all(head in source_heads for head in heads):
            if change := _changed_unit(table, source):
                return Fidelity.ALTERED, change
            continue
        columns = [source_heads.index(head) for head in heads]
        for source_row in source.rows:
            theirs = [source_row[column] for column in columns]
            wrong = [i for i, cell in enumerate(theirs) if tokens_of(cell.content, units) != cells[i]]
            if not wrong:
                return Fidelity.FAITHFUL, ""
            distance = len(wrong) + (wrong[0] == 0)
            if closest is None or distance < closest[0]:
                closest = (
                    distance,
                    f"“{row[wrong[0]].content}” stands where the source has “{theirs[wrong[0]].content}”",
                )
    if closest is None:
        return None
    return Fidelity.ALTERED if closest[0] < len(row) else Fidelity.REWORDED, closest[1]


def _changed_unit(quoted: Table, source: Table) -> str:
    """The same values under a column head whose bracketed unit differs."""
    for column, head in enumerate(quoted.header):
        for source_column, other in enumerate(source.header):
            (name, _, unit), (other_name, _, other_unit) = head.content.partition("("), other.content.partition("(")
            values = {row[source_column].content for row in source.rows}
            kept_values = all(row[column].content in values for row in quoted.rows)
            if name == other_name and unit and other_unit and unit != other_unit and kept_values:
                return f"“{head.content}” stands where the source has “{other.content}”"
    return ""
