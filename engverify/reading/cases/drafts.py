"""One evidence item as it is read: its rows are sorted into label, title, source, passage and remarks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from engverify.model.packet import Evidence
from engverify.reading.cases.item_heads import Span, is_bare_reference, split_field, split_head, split_label
from engverify.reading.cases.labels import number_of
from engverify.reading.cases.passages import joined, read_passage
from engverify.reading.cases.rows import Form, Row
from engverify.reading.cases.vocabulary import phrases
from engverify.reading.references import is_anonymous, names_a_document


@dataclass
class Draft:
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


def open_draft(paragraph: list[Row]) -> Draft:
    row = paragraph[0]
    draft = Draft(row, label=row.marker if row.marker.isdigit() else "")
    if label := split_label(row.text):
        draft.label = label.text
        paragraph = [row.with_text(label.rest), *paragraph[1:]]
    if row.form is Form.HEADING and not split_field(paragraph[0].text):
        draft.title = paragraph[0].text
    else:
        add_paragraph(draft, paragraph)
    return draft


def add_paragraph(draft: Draft, paragraph: list[Row]) -> None:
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
    elif name == "remark" and (draft.has_passage_field or phrases("context_only").search(joined(rows).content)):
        draft.remarks.append(joined(rows).content)
    elif name == "passage":
        if not draft.has_passage_field and not draft.title and _is_title(draft.body):
            draft.title, draft.body = draft.body[0].text, []
        draft.has_passage_field = True
        draft.body += [line for line in rows if line.text]
    else:
        draft.body += paragraph


def _add_source(draft: Draft, rows: list[Row]) -> None:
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
    kept: list[Row] = []
    for row, start in zip(rows, joined(rows).starts, strict=True):
        if text := row.text[max(0, span[0] - start) : max(0, span[1] - start)].strip():
            kept.append(replace(row, text=text, opens=row.opens or not kept))
    return kept


def finish(draft: Draft, position: int) -> Evidence:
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
    return Evidence(
        number=number_of(draft.label, position),
        label=f"Item {draft.label or position}" if re.fullmatch(r"\d*|[A-Z]", draft.label) else draft.label,
        at=draft.opener.pin,
        passage=read_passage(draft.body),
        title=draft.title,
        source=joined(source) if source else None,
        context_only=marked or any(phrases("context_only").search(remark) for remark in draft.remarks),
        remarks=tuple(draft.remarks),
    )


def _take_context_mark(draft: Draft) -> bool:
    """Finds "context only" round the item, and takes it out of the passage."""
    words = rf"(?:{phrases('context_only').pattern})(?: only)?"
    mark = re.compile(rf"(?i)\s*[(\[]{words}\.?[)\]][.:]?|(?:^|(?<=[.\"”]) ){words}(?:[.:,]|$)")
    outside = " ".join([draft.title, *draft.remarks, *(row.text for row in draft.source)])
    marked = bool(phrases("context_only").search(outside))
    for index, row in enumerate(draft.body):
        text, count = mark.subn(lambda found: ":" if found.start() and found[0].endswith(":") else "", row.text)
        if count:
            marked, draft.body[index] = True, replace(row, text=text.strip())
    draft.body = [row for row in draft.body if row.text or row.table]
    return marked


def _take_source(draft: Draft) -> list[Row]:
    count = next((index for index, row in enumerate(draft.body) if index and row.opens), len(draft.body))
    first, rest = draft.body[:count], draft.body[count:]
    if not first or first[0].form is not Form.PROSE:
        return []
    # In "Sheet 4: For" above "quenched bar, …" the passage has already begun.
    runs_on = (
        len(first) > 1
        and ": " in first[0].text
        and first[1].text.split()[0].islower()
        and "=" not in first[1].text[:12]
    )
    if (
        len(first) > 1
        and is_bare_reference(first[0].text)
        and _is_sentence(first[1:])
        and first[0].text[-1] != ","
        and not runs_on
    ):
        draft.body = [first[1].with_text(first[1].text), *first[2:], *rest]
        return [first[0].with_text(first[0].text.rstrip(":"))]
    text = joined(first).content
    head = split_head(text)
    is_quoted_below = bool(rest) and rest[0].pin.quote.lstrip().startswith(">") and draft.label
    heads_a_quote = is_quoted_below and names_a_document(text) and not re.search(r"[=>]|\.$", first[-1].pin.quote)
    if head.passage == (0, len(text)) and (is_bare_reference(text) or heads_a_quote):
        draft.body = rest
        return first
    draft.body = _cut(first, head.passage) + rest
    if head.source and phrases("context_only").search(text[: head.passage[0]]):
        draft.remarks.append(text[: head.passage[0]])
    return _cut(first, head.source) if head.source else []
