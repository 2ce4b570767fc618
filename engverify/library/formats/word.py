"""Word documents, as they read with every tracked change accepted."""

from __future__ import annotations

import io
from collections.abc import Iterator
from itertools import groupby

import docx
from docx.document import Document
from docx.opc.exceptions import OpcError
from docx.oxml.parser import parse_xml

from engverify.library.content import Cell, Place, UnreadableError
from engverify.library.formats.archives import checked_archive
from engverify.library.formats.characters import SYMBOL_FONT, lowered, raised, tidy
from engverify.library.formats.draft import MOST_COLUMNS, Draft, TableRow
from engverify.library.formats.elements import Element, tag_of
from engverify.library.formats.maths import linear
from engverify.library.formats.tables import add_table, count_heads
from engverify.library.formats.word_numbers import WORD, Numbering, Styles, setting

_REMOVED = ("del", "movefrom", "ppr", "rpr", "fallback")
_PICTURES = (f"{WORD}drawing", f"{WORD}pict", f"{WORD}object")
_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "nobreakhyphen": "-"}


def read_word(data: bytes) -> Draft:
    with checked_archive(data, "Word"):
        try:
            document = docx.Document(io.BytesIO(data))
        except OpcError:
            raise UnreadableError("it is damaged or is not in Word's format; get a fresh copy") from None
        draft = Draft(names=[document.core_properties.title or ""])
        reader = _Reader(draft, document)
        reader.add_blocks(document.element.body)
        draft.names += [_text(line) for header in _parts(document, "header") for line in header.iter(f"{WORD}p")]
    return draft


def _parts(document: Document, kind: str) -> Iterator[Element]:
    for relation in document.part.rels.values():
        if relation.reltype.endswith(f"/{kind}") and not relation.is_external:
            yield parse_xml(relation.target_part.blob)


def _within(element: Element, *wanted: str) -> Iterator[Element]:
    """Children of those kinds, also where a content control or a tracked insertion wraps them."""
    for child in element:
        if tag_of(child) in wanted:
            yield child
        elif tag_of(child) not in _REMOVED:
            yield from _within(child, *wanted)


class _Reader:
    def __init__(self, draft: Draft, document: Document) -> None:
        self._draft, self._styles = draft, Styles(document.styles.element)
        self._numbering = Numbering(next(_parts(document, "numbering"), None))
        self._notes = {note.get(f"{WORD}id"): note for notes in _parts(document, "footnotes") for note in notes}
        self._count = 0

    def _next_place(self) -> Place:
        self._count += 1
        return Place(self._count)

    def add_blocks(self, body: Element) -> None:
        for block in _within(body, "p", "tbl"):
            if tag_of(block) == "p":
                self._add_paragraph(block)
            else:
                self._add_table(block)
            for mark in block.iter(f"{WORD}footnoteReference"):
                if (note := self._notes.get(mark.get(f"{WORD}id"))) is not None:
                    self._draft.add_paragraph(f"Note {mark.get(f'{WORD}id')}: {_text(note)}", Place(self._count))

    def _numbered_text(self, paragraph: Element) -> str:
        list_id, depth = (self._styles.inherited(paragraph, f"pPr/numPr/{name}") for name in ("numId", "ilvl"))
        is_removed = paragraph.find(f"{WORD}pPr/{WORD}rPr/{WORD}del") is not None
        number = self._numbering.next_number(list_id, int(depth or 0)) if list_id and not is_removed else ""
        text = _text(paragraph)
        return f"{number} {text}".strip() if text else ""

    def _add_paragraph(self, paragraph: Element) -> None:
        if text := self._numbered_text(paragraph):
            outline = self._styles.inherited(paragraph, "pPr/outlineLvl")
            level = min(int(outline) + 1, 6) if outline and int(outline) < 9 else 0
            if self._styles.name(paragraph).startswith(("toc ", "table of figures")):
                self._draft.contents_lines.add(len(self._draft.lines))
            self._draft.add_paragraph(text, self._next_place(), level)
        if next(paragraph.iter(*_PICTURES), None) is not None:
            self._draft.add_picture(Place(max(1, self._count)))

    def _add_table(self, table: Element) -> None:
        rows: list[TableRow] = []
        elements = [row for row in _within(table, "tr") if setting(row, "trPr/del") is None]
        for element in elements:
            rows.append(TableRow(self._cells(element, rows[-1] if rows else None), self._next_place()))
        marked = next((at for at, row in enumerate(elements) if setting(row, "trPr/tblHeader") is None), 0)
        add_table(self._draft, rows, max(marked, count_heads(rows)))

    def _cells(self, row: Element, above: TableRow | None) -> list[Cell]:
        cells = [Cell("")] * min(int(setting(row, "trPr/gridBefore") or 0), MOST_COLUMNS)
        for element in _within(row, "tc"):
            cell = Cell(" ".join(filter(None, map(self._numbered_text, _within(element, "p")))))
            if setting(element, "tcPr/vMerge") in ("", "continue") and above and len(cells) < len(above.cells):
                cell = above.cells[len(cells)]
            cells += [cell] * min(int(setting(element, "tcPr/gridSpan") or 1), MOST_COLUMNS - len(cells))
        return cells


def _text(paragraph: Element) -> str:
    text = ""
    shown = (run for run in _within(paragraph, "r", "omath") if not _is_struck(run))
    for position, runs in groupby(shown, key=lambda run: setting(run, "rPr/vertAlign")):
        part = "".join(map(_run_text, runs))
        if position == "superscript" and "(note " not in part:
            text = raised(text, part)
        else:
            text = lowered(text, part) if position == "subscript" else text + part
    return tidy(text)


def _is_struck(run: Element) -> bool:
    return any(setting(run, f"rPr/{name}") in ("", "1", "true") for name in ("vanish", "strike", "dstrike"))


def _run_text(run: Element) -> str:
    if tag_of(run) == "omath":
        return f" {linear(run)} "
    text = ""
    for part in run:
        match tag_of(part):
            case "t":
                text += part.text or ""
            case "sym":
                text += chr(SYMBOL_FONT | int(part.get(f"{WORD}char", "20")[-2:], 16))
            case "footnotereference":
                text += f" (note {part.get(f'{WORD}id')})"
            case tag:
                text += _CHARACTERS.get(tag, "")
    return text
