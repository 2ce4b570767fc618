"""Rows to single sentences: hard wraps are joined, and lines of working are kept apart."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from engverify.model.packet import Passage
from engverify.model.pins import Pin, Text
from engverify.reading.cases.markup import hide_maths
from engverify.reading.cases.rows import Form, Row
from engverify.reading.cases.vocabulary import sentence_words
from engverify.reading.citations import Kind, find_citations

_NARROWEST_WRAP = 45
_LONGEST_QUOTE = 60
_SYMBOL = r"[^\s=,:;]{1,24}"
_EQUATION_START = re.compile(rf"(?:\$+|\\[\[(])? ?{_SYMBOL}(?:,\w+| {_SYMBOL}(?<![a-z]{{3}}))? ?(?:=|≈|:=)")
_LABEL_START = re.compile(r"[A-Z][\w ()/'-]{0,30}: ")
_OPEN_END = re.compile(r"(?:[=≈+×·/÷−<>≤≥(\[,&^–]|(?<![A-Za-z])\*|\s[-x]|\w-)$")
_OPERATOR_START = re.compile(r"[=≈×·÷/<>≤≥)\]^]|[-+*−] |x (?![=≈<>≤≥]|is )")
_CLOSING_CITATION = re.compile(r"\[E?\d+(?:, ?E?\d+)*\][.,;]")
_STOP = re.compile(r"[.?!]+[\"”’')\]]*(?=\s)")


def read_passage(rows: Iterable[Row]) -> Passage:
    rows = list(rows)
    sentences = [sentence for paragraph in _paragraphs(rows) for sentence in split_sentences(paragraph)]
    return Passage(_unquoted(sentences), tuple(row.table for row in rows if row.table))


def joined(rows: Sequence[Row]) -> Text:
    starts = [0]
    for row in rows[:-1]:
        starts.append(starts[-1] + len(row.text) + 1)
    return Text(" ".join(row.text for row in rows), tuple(row.pin for row in rows), tuple(starts))


def lines_of(passage: Passage) -> tuple[Pin, ...]:
    return tuple(dict.fromkeys(pin for text in texts_of(passage) for pin in text.lines))


def texts_of(passage: Passage) -> tuple[Text, ...]:
    """The sentences, then every table cell."""
    cells = (cell for table in passage.tables for row in (table.header, *table.rows) for cell in row)
    return (*passage.sentences, *cells)


def _paragraphs(rows: Sequence[Row]) -> list[list[Row]]:
    paragraphs: list[list[Row]] = []
    previous: Row | None = None
    for row in rows:
        if row.text:
            carries_on = row.text.startswith(("=", "≈")) and not row.marker
            if previous and previous.text and previous.form is row.form and (not row.opens or carries_on):
                paragraphs[-1].append(row)
            else:
                paragraphs.append([row])
        previous = row
    return paragraphs


def split_sentences(rows: Sequence[Row]) -> Iterator[Text]:
    """The sentences of one paragraph, with nothing removed but the space between them."""
    text = joined(rows)
    hidden = hide_maths("\n".join(row.text for row in rows))
    stops = set() if rows[0].form is Form.CODE else set(_full_stops(hidden.replace("\n", " ")))
    cuts = {0, len(hidden), *stops, *_line_breaks(rows, text.starts, hidden, stops)}
    for start, end in pairwise(sorted(cuts)):
        if (sentence := _trimmed(text, start, end)).content:
            yield sentence


def _trimmed(text: Text, start: int, end: int) -> Text:
    part = text.content[start:end]
    start += len(part) - len(part.lstrip())
    return text.slice(start, start + len(part.strip()))


def _line_breaks(rows: Sequence[Row], starts: Sequence[int], hidden: str, stops: set[int]) -> Iterator[int]:
    width = max(len(row.pin.quote.rstrip()) for row in rows)
    # Sentences that end in mid-line and at the paragraph's end show prose, whose full lines were wrapped.
    is_prose = rows[-1].text.endswith((".", "?", '"', "”")) and any(stop + 1 not in starts for stop in stops)
    width = width if is_prose else max(width, _NARROWEST_WRAP)
    for (above, below), start in zip(pairwise(rows), starts[1:], strict=True):
        if hidden[start - 1] != "\n" or _OPEN_END.search(above.text[-3:]) or _OPERATOR_START.match(below.text):
            continue
        was_full = len(above.pin.quote.rstrip()) + 1 + len(below.text.split()[0]) > 0.9 * width
        first = below.text.split()[0]
        opens = first.istitle() and first.lower() in sentence_words("openers") and "=" in above.text
        opens = opens or bool(_is_one_equation(above.text) and re.fullmatch(r"[A-Z][a-z]{3,}", first))
        stands_alone = opens or (not was_full and _is_working(above.text) and not first[0].islower())
        if (
            is_prose
            and not stands_alone
            and (was_full or not _is_working(below.text))
            and above.text[-1] != "."
            and not below.text.startswith(("$$", "\\["))
        ):
            continue
        if below.form is Form.CODE or _line_ends_sentence(above.text, below.text, was_full):
            yield start


def _is_one_equation(line: str) -> bool:
    return bool(_EQUATION_START.match(line)) and _is_working(line) and not any(_full_stops(line))


def _line_ends_sentence(above: str, below: str, was_full: bool) -> bool:
    last, first = above.split()[-1], below.split()[0].rstrip(",:")
    if below.startswith(("$$", "\\[")) or above.endswith(("$$", "\\]")):
        return above.endswith(("$$", "\\]", ":")) and first not in sentence_words("continuing")
    if above.endswith("."):
        # An abbreviation's stop ends a line of working, though it might not end prose.
        return _is_working(above) and (_is_working(below) or not was_full)
    if _CLOSING_CITATION.match(below):
        return False
    if last in sentence_words("never_end_a_line") and not (last == "a" and _is_working(above)):
        return False
    if above.count("(") > above.count(")") or (first in sentence_words("continuing") and not _is_working(below)):
        return False
    if (first.istitle() and first.lower() in sentence_words("openers")) or _LABEL_START.match(below):
        return True
    if _is_working(above):
        goes_on = "=" not in below or bool(re.match(r"[^\s=$]+[,.] ", below))
        is_unit = above.rstrip("$}")[-1:].isdigit() and goes_on and was_full
        return not is_unit and (not was_full or _is_working(below) or not below[0].islower())
    if was_full:
        return above.endswith(":") and _is_working(below)
    return _is_working(below) or not below[0].islower()


def _is_working(line: str) -> bool:
    """A relation with few words round it."""
    words = len(re.findall(r"(?<![\\\w])[a-z]{3,}\b", line))
    return bool(re.search("[=≈<>≤≥]", line)) and words <= (4 if _EQUATION_START.match(line) else 3)


def _full_stops(text: str) -> Iterator[int]:
    brackets = [match.span() for match in re.finditer(r"\([^()]{1,300}\)", text)]
    inside = {offset for start, end in brackets for offset in range(start + 1, end)}
    start = 0
    for stop in _STOP.finditer(text):
        before, after = text[max(start, stop.start() - 60) : stop.start()], text[stop.end() : stop.end() + 80]
        if stop.end() in inside or not after.strip() or not _stop_ends_sentence(before, stop[0], after.lstrip()):
            continue
        start = stop.end() + _trailing_citation(after)
        yield start


def _trailing_citation(after: str) -> int:
    """The length of a citation written after the full stop of the sentence that it supports."""
    bracketed = re.match(r"\s*(?:\([^()]*\)|(?:\[[^\[\]]*\])+)\.?(?=\s*$|\s+[A-Z])", after)
    cites = bracketed and any(found.kind in (Kind.ITEM, Kind.STANDARD) for found in find_citations(bracketed[0]))
    return bracketed.end() if bracketed and cites else 0


def _stop_ends_sentence(before: str, stop: str, after: str) -> bool:
    if _OPERATOR_START.match(after) or stop.startswith(".."):
        return False
    if stop != ".":
        return not (after[0].islower() and stop[-1] not in "?!") or bool(_EQUATION_START.match(after))
    if re.match(r"(?:[a-z]\.){2}", after):
        return False  # "in. w.g."
    token = re.search(r"[A-Za-z][A-Za-z.']*$", before)
    word = token[0].lower() if token else ""
    follows_number = bool(token and re.search(r"\d ?$", before[: token.start()]))
    if word in sentence_words("never_last") and not (follows_number and word == "ms"):
        return False
    is_mark = re.match(r"\(?\d|[A-Z]{1,4}[-.]?\d|(?:[B-Z]|[IVX]+)\b(?! ?=)|A\b(?! [a-z]| ?=)", after)
    if word == "no" and before.strip().lower() == "no":
        return not re.match(r"\d{1,3} (?!kips?\b|psi\b|ksi\b|psf\b|amps?\b)[A-Za-z][a-z]{2,}", after)
    if word in sentence_words("before_a_mark") and is_mark and not (follows_number and word in ("sec", "p")):
        return False
    if word == "rev" and after.startswith("A ") and not follows_number:
        return False
    if word in sentence_words("sometimes_last") or re.fullmatch(r"(?:[a-z]{1,2}\.)+[a-z]", word):
        return _plainly_starts_sentence(after)
    is_initial = token and len(word) == 1 and token[0].isupper() and not follows_number
    return not (is_initial and (re.match(r"[A-Z]\. ", after) or re.search(r"(?:\b[A-Z]\.|\bby) [A-Z]$", before)))


def _plainly_starts_sentence(after: str) -> bool:
    word = re.match(r"[\"“]?([A-Z][a-z]+\b|[AI](?= [a-z\d])|E\d(?= [a-z]))", after)
    return bool(_EQUATION_START.match(after)) or bool(word and word[1] not in sentence_words("descriptors"))


def _unquoted(sentences: list[Text]) -> tuple[Text, ...]:
    """Removes quotation marks that enclose whole sentences, and leaves inch marks and quoted words."""
    for index in range(len(sentences)):
        if sentences[index].content.startswith(('"', "“", "«", "'", "‘")) and (
            found := _closing_quote(sentences, index)
        ):
            last, offset = found
            sentences[last] = _without_character(sentences[last], offset)
            sentences[index] = _without_character(sentences[index], 0)
    return tuple(sentence for sentence in sentences if sentence.content)


def _closing_quote(sentences: Sequence[Text], first: int) -> tuple[int, int] | None:
    single = sentences[first].content[0] in "'‘"
    marks = re.compile(r"(?<!\w)['‘’]|['’](?!\w)" if single else '["“”«»]')
    depth, inch_mark = 0, None
    for index in range(first, min(len(sentences), first + _LONGEST_QUOTE)):
        content = sentences[index].content
        for mark in marks.finditer(content, 1 if index == first else 0):
            offset = mark.start()
            at_end = re.fullmatch(r"[.,;]?(?: ?[(\[].*[)\]]\.?)?", content[offset + 1 :])
            if mark[0] in "“«‘" or (content[offset - 1 : offset] in " ([" and not at_end):
                if offset == 0 and inch_mark:
                    return inch_mark
                depth += offset > 0
            elif mark[0] in "\"'" and content[offset - 1 : offset].isdigit():
                inch_mark = (index, offset) if at_end else inch_mark
            elif depth:
                depth -= 1
            else:
                return (index, offset) if at_end else None
    return inch_mark


def _without_character(text: Text, offset: int) -> Text:
    starts = tuple(start - (start > offset) for start in text.starts)
    shorter = Text(text.content[:offset] + text.content[offset + 1 :], text.lines, starts)
    return _trimmed(shorter, 0, len(shorter.content))
