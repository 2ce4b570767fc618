"""The rows of an evidence section to evidence items, whether written as sub-headings, lists, paragraphs or a table."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from engverify.model.packet import Evidence, Table
from engverify.model.pins import Text
from engverify.reading.cases.item_heads import Span, split_field, split_head, split_label
from engverify.reading.cases.passages import joined, read_passage
from engverify.reading.cases.rows import Form, Row
from engverify.reading.cases.vocabulary import is_field, phrases
from engverify.reading.citations import without_citations
from engverify.reading.references import is_anonymous, names_a_document


@dataclass
class _Draft:
    opener: Row
    label: str = ""
    title: str = ""
    source: list[Row] = field(default_factory=list)
    body: list[Row] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    has_passage_field: bool = False

    @property
    def is_empty(self) -> bool:
        return not self.source and not self.body


def read_evidence(rows: Sequence[Row]) -> tuple[tuple[Evidence, ...], list[Row]]:
    """The items, and the rows that merely introduce them."""
    paragraphs = list(_paragraphs(rows))
    introduction: list[Row] = []
    if len(paragraphs) > 1 and _is_introduction(paragraphs[0], paragraphs[1][0]):
        introduction = paragraphs.pop(0)
    drafts: list[_Draft] = []
    for paragraph in paragraphs:
        row = paragraph[0]
        current = drafts[-1] if drafts else None
        if row.table and not (current and current.source and not current.body) and (listed := _table_items(row.table)):
            drafts += listed
        elif current is None or _starts_item(paragraph, current):
            drafts.append(_open(paragraph))
        else:
            _add(current, paragraph)
    drafts = [draft for draft in drafts if not draft.is_empty or draft.label or names_a_document(draft.title)]
    return _merged([_finish(draft, position) for position, draft in enumerate(drafts, 1)]), introduction


def _paragraphs(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """A label or field starts a paragraph, even with no blank line before it."""
    paragraph: list[Row] = []
    for row in rows:
        label = split_label(row.text)
        finished = bool(paragraph) and paragraph[-1].text.endswith((".", '"', "”", ")"))
        starts = split_field(row.text) or (
            label and (label.set_off or finished) and (label.worded or finished or row.text[0] == "[")
        )
        if not starts and finished and not row.level and row.form is Form.PROSE:
            source = split_head(row.text).source
            starts = bool(source and source[0] == 0 and split_head(row.text).passage[0] > 0)
        if paragraph and (row.opens or starts):
            yield paragraph
            paragraph = []
        paragraph.append(row if paragraph else replace(row, opens=True))
    if paragraph:
        yield paragraph


def _is_introduction(paragraph: list[Row], following: Row) -> bool:
    row, text = paragraph[0], joined(paragraph).content
    if row.form is not Form.PROSE or row.marker or split_label(text) or split_field(text):
        return False
    numbered = following.marker.isdigit() or split_label(following.text) or following.form is Form.HEADING
    return bool(numbered) or (text.endswith(":") and not split_head(text).source and not re.search(r"\d", text))


def _starts_item(paragraph: list[Row], current: _Draft) -> bool:
    row, opener = paragraph[0], current.opener
    under_heading = opener.form is Form.HEADING
    label, named = split_label(row.text), split_field(row.text)
    if row.form is Form.HEADING:
        is_part = is_field(row.text.rstrip(":"), "source") or is_field(row.text.rstrip(":"), "passage")
        return not is_part and (
            bool(label and label.worded) or not under_heading or row.level <= opener.level or not current.label
        )
    if row.form is not Form.PROSE:
        return False
    if label and (label.worded or row.text[0] == "["):
        return label.set_off or bool(row.marker) or not under_heading
    if named:
        is_outer = bool(row.marker) and not under_heading and row.level <= opener.level and not current.is_empty
        repeats = bool(current.source) if named[0] == "source" else named[0] == "title" and bool(current.title)
        return (
            repeats
            and (bool(current.body) or is_outer)
            or (
                named[0] == "passage"
                and current.has_passage_field
                and bool(current.source)
                and split_field(opener.text) is not None
                and opener.text.split(":")[0] == row.text.split(":")[0]
            )
        )
    head = split_head(joined(paragraph).content)
    has_source = head.source is not None and head.passage != (0, len(joined(paragraph).content))
    if under_heading:
        return not current.label and not current.source and not names_a_document(current.title) and has_source
    if label:
        return row.level <= opener.level and (
            not current.label or not current.label[0].isalpha() or len(current.label) == 1
        )
    if row.marker:
        if opener.marker and not split_field(opener.text):
            return row.level <= opener.level
        return has_source or not (
            current.label or current.source or current.body[-1:] and current.body[0].text.endswith(":")
        )
    if row.level or row.pin.quote.lstrip().startswith(">"):
        return False
    return has_source or not (current.label or current.source or opener.marker or split_head(opener.text).source)


def _open(paragraph: list[Row]) -> _Draft:
    row = paragraph[0]
    draft = _Draft(row, label=row.marker if row.marker.isdigit() else "")
    if label := split_label(row.text):
        draft.label = label.text
        paragraph = [row.with_text(label.rest), *paragraph[1:]]
    if row.form is Form.HEADING and not split_field(paragraph[0].text):
        draft.title = paragraph[0].text
    else:
        _add(draft, paragraph)
    return draft


def _add(draft: _Draft, paragraph: list[Row]) -> None:
    row = paragraph[0]
    is_part = row.form is Form.HEADING and not split_field(row.text)
    named = split_field(row.text + ":" if is_part else row.text) if row.form is not Form.CODE else None
    if not named:
        awaited = bool(draft.source) and not draft.source[-1].text
        (draft.source if awaited else draft.body).extend(line for line in paragraph if line.text or line.table)
        return
    name, rest = named
    rows = [replace(row.with_text(rest), form=Form.PROSE), *paragraph[1:]]
    if name == "source":
        _add_source(draft, rows)
    elif name == "location" and draft.source and not draft.body:
        word = row.text.split(":")[0]
        draft.source += [row.with_text(f"{word} {rest}" if re.match(r"\w?\d", rest) else rest), *paragraph[1:]]
    elif name == "title":
        draft.title = joined(rows).content
    elif name == "remark" and phrases("context_only").search(joined(rows).content):
        draft.remarks.append(joined(rows).content)
    elif name == "passage":
        if not draft.has_passage_field and not draft.title and _is_title(draft.body) and draft.source:
            draft.title, draft.body = draft.body[0].text, []
        draft.has_passage_field = True
        draft.body += [line for line in rows if line.text]
    else:
        draft.body += paragraph


def _add_source(draft: _Draft, rows: list[Row]) -> None:
    """A source field may run on into its passage, on the same line or the next."""
    if not draft.title and not draft.has_passage_field and _is_title(draft.body):
        draft.title, draft.body = draft.body[0].text, []
    text = joined(rows)
    inline = re.search(r"[\s.,;|—–-]+(?i:passage|quote|text|excerpt): *", text.content)
    quoted = re.search(r"[\s:,—–-]+(?=[\"“][^\"”]*(?:\s[^\"”\s]+){3}[^\"”]*[\"”]\.?$)", text.content)
    if cut := inline or (quoted if quoted and re.search(r"[.\d=]", text.content[quoted.end() :]) else None):
        draft.source += _cut(rows, (0, cut.start()))
        draft.body += _cut(rows, (cut.end(), len(text.content)))
        return
    count = 1
    while count < len(rows) and (
        rows[count - 1].text.endswith((",", " and")) or not rows[count - 1].text or not _is_sentence(rows[count:])
    ):
        count += 1
    draft.source += rows[:count]
    draft.body += [replace(row, opens=True) if not index else row for index, row in enumerate(rows[count:])]


def _is_sentence(rows: Sequence[Row]) -> bool:
    text = joined(rows).content
    return "=" in text or (len(text.split()) > 3 and not text[0].islower())


def _is_title(rows: Sequence[Row]) -> bool:
    return len(rows) == 1 and bool(rows[0].text) and not re.search(r"[=\"“]|\.$|(?<![\w-])\d", rows[0].text)


def _cut(rows: Sequence[Row], span: Span) -> list[Row]:
    """The part of the rows that `joined(rows)` has at the span."""
    kept = []
    for row, start in zip(rows, joined(rows).starts, strict=True):
        if text := row.text[max(0, span[0] - start) : max(0, span[1] - start)].strip():
            kept.append(replace(row, text=text, opens=row.opens or not kept))
    return kept


def _table_items(table: Table) -> list[_Draft]:
    """One item a row, if the table lists evidence and is not itself a piece of data."""
    heads = [re.split(r" ?[/(]", cell.content)[0] for cell in table.header]
    columns: dict[int, str] = {}
    for index, head in enumerate(heads):
        cells = [row[index].content for row in table.rows]
        labelled = all(
            re.fullmatch(r"\d{1,3}|[A-Z]", cell) or ((label := split_label(cell + ". ")) and not label.rest)
            for cell in cells
        )
        if index == 0 and labelled and (is_field(head, "label") or not head or not cells or not cells[0].isdigit()):
            columns[index] = "label"
        else:
            names = ("source", "passage", "location", "title", "remark")
            columns[index] = next((name for name in names if is_field(head, name)), "data")
    roles = set(columns.values())
    sourced = [row[index].content for row in table.rows for index in columns if columns[index] == "source"]
    documents = any(names_a_document(cell) or is_anonymous(cell) for cell in sourced if cell)
    if not (documents or {"passage", "label"} <= roles or {"passage", "source"} <= roles):
        return []
    return [_row_item(table, row, columns) for row in table.rows]


def _row_item(table: Table, cells: Sequence[Text], columns: dict[int, str]) -> _Draft:
    pin = cells[0].pin()
    draft = _Draft(Row(Form.PROSE, "", pin, level=1, marker="-"))
    data = []
    for index, cell in enumerate(cells):
        role, row = columns[index], Row(Form.PROSE, cell.content, pin)
        if not cell.content:
            continue
        if role == "label":
            draft.label = cell.content.rstrip(".")
        elif role == "source" or (role == "location" and "source" in columns.values()):
            word = table.header[index].content if role == "location" and re.match(r"\w?\d", cell.content) else ""
            draft.source.append(row.with_text(f"{word} {cell.content}"))
        elif role == "passage":
            draft.body.append(row)
        elif role == "title":
            draft.title = cell.content
        elif phrases("context_only").search(cell.content):
            draft.remarks.append(cell.content)
        elif role != "remark" or re.search(r"\d", cell.content):
            data.append(index)
    if data:
        own = Table(tuple(table.header[index] for index in data), (tuple(cells[index] for index in data),))
        draft.body.append(Row(Form.TABLE, "", pin, table=own))
    return draft


def _finish(draft: _Draft, position: int) -> Evidence:
    marked = _take_context_mark(draft)
    source = [row for row in draft.source if row.text]
    if not source and draft.title and (names_a_document(draft.title) or is_anonymous(draft.title)):
        source = [
            draft.opener.with_text(
                draft.title.removeprefix("(").removesuffix(")") if draft.title[0] == "(" else draft.title
            )
        ]
    elif not source:
        source = _take_source(draft)
    digits = re.search(r"\d+", draft.label)
    return Evidence(
        number=int(digits[0]) if digits else position,
        label=f"Item {draft.label or position}"
        if not draft.label or draft.label.isalnum() and (draft.label.isdigit() or len(draft.label) == 1)
        else draft.label,
        at=draft.opener.pin,
        passage=read_passage(draft.body),
        title=draft.title,
        source=joined(source) if source else None,
        context_only=marked or bool(draft.remarks),
    )


def _take_context_mark(draft: _Draft) -> bool:
    """Finds "context only" round the item, and takes it out of the passage."""
    words = phrases("context_only").pattern
    mark = re.compile(
        rf"(?i)\s*[(\[](?:{words})(?: only)?[)\]][.:]?|(?:^|(?<=[.\"”]) )(?:{words})(?: only)?(?:[.:,]|$)"
    )
    outside = " ".join([draft.title, *draft.remarks, *(row.text for row in draft.source)])
    marked = bool(phrases("context_only").search(outside))
    for index, row in enumerate(draft.body):
        text, count = mark.subn("", row.text)
        if count:
            marked, draft.body[index] = True, replace(row, text=text.strip())
    draft.body = [row for row in draft.body if row.text or row.table]
    return marked


def _take_source(draft: _Draft) -> list[Row]:
    count = next((index for index, row in enumerate(draft.body) if index and row.opens), len(draft.body))
    first, rest = draft.body[:count], draft.body[count:]
    if not first or first[0].form is not Form.PROSE:
        return []
    text = joined(first).content
    head = split_head(text)
    if head.passage == (0, len(text)) and _is_reference(text):
        draft.body = rest
        return first
    if head.title:
        draft.title = text[slice(*head.title)]
    draft.body = _cut(first, head.passage) + rest
    if head.source and phrases("context_only").search(text[: head.passage[0]]):
        draft.remarks.append(text[: head.passage[0]])
    return _cut(first, head.source) if head.source else []


def _is_reference(text: str) -> bool:
    """A bare reference, with its passage below it or nowhere."""
    words = without_citations(text)
    states = re.search(r"[=<>≤≥]|(?<![\w-])(?!(?:19|20)\d\d\b)\d", words) or phrases("asserting").search(words)
    return names_a_document(text) and not states and not phrases("reporting").search(words)


def _merged(items: list[Evidence]) -> tuple[Evidence, ...]:
    """A list of references after the passages gives the sources of the items with the same number."""
    merged: list[Evidence] = []
    for item in items:
        bare = item.source and not item.passage.sentences and not item.passage.tables
        twin = next((index for index, other in enumerate(merged) if other.number == item.number), None)
        if bare and twin is not None:
            merged[twin] = replace(merged[twin], source=merged[twin].source or item.source)
        else:
            merged.append(item)
    return tuple(merged)
