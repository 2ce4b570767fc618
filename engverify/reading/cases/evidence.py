"""The rows of an evidence section to evidence items, whether written as sub-headings, lists, paragraphs or a table."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engverify.model.errors import InputError
from engverify.model.packet import Evidence, Table
from engverify.model.pins import Text
from engverify.reading.cases.drafts import Draft, add_paragraph, finish, open_draft
from engverify.reading.cases.item_heads import is_bare_reference, split_field, split_head, split_label
from engverify.reading.cases.labels import told_apart, with_series_labelled
from engverify.reading.cases.passages import joined
from engverify.reading.cases.rows import Form, Row
from engverify.reading.cases.vocabulary import is_field, phrases
from engverify.reading.references import is_anonymous, names_a_document, read_source

MOST_ITEMS = 200


def read_evidence(rows: Sequence[Row]) -> tuple[tuple[Evidence, ...], list[Row]]:
    """The items, and the rows that merely introduce them."""
    paragraphs = list(_paragraphs(with_series_labelled(rows)))
    introduction: list[Row] = []
    if len(paragraphs) > 1 and _is_introduction(paragraphs[0], paragraphs[1][0]):
        introduction = paragraphs.pop(0)
    drafts: list[Draft] = []
    for paragraph in paragraphs:
        row = paragraph[0]
        current = drafts[-1] if drafts else None
        if row.table and not (current and current.source and not current.body) and (listed := _table_items(row.table)):
            drafts += listed
        elif current is None or _starts_item(paragraph, current):
            drafts.append(open_draft(paragraph))
        else:
            add_paragraph(current, paragraph)
    drafts = [draft for draft in drafts if not draft.is_empty or draft.label or names_a_document(draft.title)]
    if len(drafts) > MOST_ITEMS:
        raise InputError(f"{rows[0].pin.file}: {len(drafts)} evidence items; the limit is {MOST_ITEMS}.")
    return told_apart(_merged([finish(draft, position) for position, draft in enumerate(drafts, 1)])), introduction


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


def _starts_item(paragraph: list[Row], current: Draft) -> bool:
    row, opener = paragraph[0], current.opener
    under_heading = opener.form is Form.HEADING
    label = split_label(row.text)
    if row.form is Form.HEADING:
        is_field_name = any(is_field(row.text.rstrip(":"), name) for name in ("source", "passage"))
        is_within = under_heading and current.label and row.level > opener.level and not (label and label.worded)
        return not is_field_name and not is_within
    if row.form is not Form.PROSE:
        return False
    if label and (label.worded or row.text[0] == "["):
        return label.set_off or bool(row.marker) or not under_heading
    if named := split_field(row.text):
        return _field_starts_item(named[0], row, current)
    text = joined(paragraph).content
    head = split_head(text)
    has_source = head.source is not None and head.passage != (0, len(text))
    has_source |= bool(row.marker) and is_bare_reference(text)
    if under_heading:  # A heading that is neither a label nor a document only groups the items below it.
        is_entry = has_source or (not current.title and bool(row.marker or label))
        return is_entry and not (current.label or current.source or names_a_document(current.title))
    if label:
        return row.level <= opener.level and not re.match(r"[A-Za-z]{3}|E", current.label)
    return _unlabelled_starts_item(row, current, has_source=has_source)


def _field_starts_item(name: str, row: Row, current: Draft) -> bool:
    """A second source, or the field that opened this item come round again."""
    opened_with = split_field(current.opener.text)
    is_sibling = bool(row.marker) and row.level <= current.opener.level and current.opener.form is Form.PROSE
    if name == "source" and current.source:
        return bool(current.body) or is_sibling
    if row.marker.isdigit() and is_sibling:
        return True
    return bool(opened_with and opened_with[0] == name and current.source and current.body)


def _unlabelled_starts_item(row: Row, current: Draft, *, has_source: bool) -> bool:
    opener = current.opener
    is_identified = bool(current.label or current.source)
    if row.marker:
        if opener.marker and not split_field(opener.text):
            return row.level <= opener.level
        return has_source or not (is_identified or opener.text.endswith(":"))
    if row.level or row.pin.quote.lstrip().startswith(">"):
        return False
    return has_source or not (is_identified or opener.marker or split_head(opener.text).source)


def _table_items(table: Table) -> list[Draft]:
    """One item a row, if the table lists evidence and is not itself a piece of data."""
    heads = [re.split(r" ?[/(]", cell.content)[0] for cell in table.header]
    columns: dict[int, str] = {}
    for index, head in enumerate(heads):
        cells = [row[index].content for row in table.rows]
        labelled = all(
            re.fullmatch(r"\d{1,3}|[A-Z]", cell) or ((label := split_label(cell + ". ")) and not label.rest)
            for cell in cells
        )
        # Beside a column of sources, "Ref" holds labels of any form.
        is_keyed = is_field(head, "label") and any(is_field(other, "source") for other in heads[1:])
        labelled |= is_keyed and len(set(cells)) == len(cells) and not any(" " in cell for cell in cells)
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


def _row_item(table: Table, cells: Sequence[Text], columns: dict[int, str]) -> Draft:
    pin = cells[0].pin()
    draft = Draft(Row(Form.PROSE, "", pin, level=1, marker="-"))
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


def _merged(items: list[Evidence]) -> tuple[Evidence, ...]:
    """A list of references after the passages adds only the sources that those do not have."""
    merged: list[Evidence] = []
    for item in items:
        if item.source and not item.passage.sentences and not item.passage.tables:
            twin = next((index for index, other in enumerate(merged) if other.number == item.number), None)
            if twin is not None and not merged[twin].source:
                merged[twin] = replace(merged[twin], source=item.source)
                continue
            key = read_source(item.source.content).key
            repeats = any(other.source and read_source(other.source.content).key == key for other in merged)
            if repeats and (twin is not None or not read_source(item.source.content).clauses):
                continue
        merged.append(item)
    return tuple(merged)
