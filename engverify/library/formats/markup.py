"""HTML and XML. What each element is for is listed in `formats.toml`; any other is a plain block of text."""

from __future__ import annotations

import html
import re
from collections import Counter

from lxml import etree

from engverify.library.content import Place, UnreadableError
from engverify.library.formats.characters import tidy
from engverify.library.formats.decoding import decoded
from engverify.library.formats.draft import MOST_CELLS, Draft
from engverify.library.formats.elements import Element, children, extended, is_hidden, is_picture, tag_of, text_of
from engverify.library.formats.marked_tables import add_marked_table
from engverify.library.formats.vocabulary import tags

_WRAPPED_LINE = 50
_BELOW_SECTIONS = 6
_LAST_COUNTED_LINE = 65_000
_LINE_NUMBER = "data-engverify-line"
_META_NAMES = ("citation_doi", "dc.identifier", "citation_title", "dc.title")
_RUNNING = ("inline", "raised", "lowered", "fraction", "page", "maths", "break", "picture", "ignored")


def read_html(data: bytes) -> Draft:
    declared = re.search(rb"""charset=["']?([\w-]+)""", data[:2048])
    draft = Draft()
    add_html(draft, decoded(data, declared[1].decode() if declared else "cp1252"))
    return draft


def add_html(draft: Draft, text: str, lines_before: int = 0) -> None:
    _refuse_too_many(text.count("<"))
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=False)
    root = etree.fromstring(_with_line_numbers(text).encode() or b" ", parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise UnreadableError("its HTML is nested too deeply or is damaged; save it again, or print it to a PDF")
    if root is not None:
        draft.names += [text_of(title) for title in root.iterfind("head/title")]
        draft.names += [m.get("content", "") for m in root.iter("meta") if m.get("name", "").lower() in _META_NAMES]
        _Reader(draft, lines_before, is_data=False).block(root, 0)


def _with_line_numbers(text: str) -> str:
    """libxml2 stops counting the lines of HTML, so later tags carry their own numbers."""
    lines = text.split("\n")
    for index in range(_LAST_COUNTED_LINE, len(lines)):
        lines[index] = re.sub(r"<[A-Za-z][\w:-]*", rf"\g<0> {_LINE_NUMBER}={index + 1} ", lines[index])
    return "\n".join(lines)


def _first_line(element: Element) -> int:
    carried = element.get(_LINE_NUMBER) or ""
    return int(carried) if carried.isdecimal() else element.sourceline or 1


def read_xml(data: bytes) -> Draft:
    _refuse_too_many(data.count(b"<"))
    root, draft = _parsed(data), Draft()
    is_prose = any(tag_of(element) in tags("paragraph") or tag_of(element) in tags("table") for element in root.iter())
    _Reader(draft, 0, is_data=not is_prose).block(root, 0)
    draft.names += [e.text or "" for e in root.iterfind("front//*[@pub-id-type='doi']")]
    return draft


def _refuse_too_many(tag_count: int) -> None:
    if tag_count > 2 * MOST_CELLS:
        raise UnreadableError(f"it has over {MOST_CELLS:,} elements; divide it")


def _parsed(data: bytes) -> Element:
    """Entities are never expanded or fetched, so they can neither swell the file nor bring another into it."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, huge_tree=False)
    has_entities = "it defines entities of its own, which are not expanded; save a copy with them written out"
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "amplification" in error.msg or "entity reference loop" in error.msg:
            raise UnreadableError(has_entities) from None
        raise UnreadableError(f"it is not well-formed XML (line {error.lineno}); get a fresh copy") from None
    for entity in list(root.iter(etree.Entity)):
        _write_out(entity, has_entities)
    return root


def _write_out(entity: Element, problem: str) -> None:
    """Names such as &deg; come from a DTD that is not loaded, and mean what they do in HTML."""
    text, parent, before = html.unescape(entity.text or ""), entity.getparent(), entity.getprevious()
    if text == entity.text or parent is None:
        raise UnreadableError(problem)
    if before is None:
        parent.text = (parent.text or "") + text + (entity.tail or "")
    else:
        before.tail = (before.tail or "") + text + (entity.tail or "")
    parent.remove(entity)


class _Reader:
    def __init__(self, draft: Draft, lines_before: int, *, is_data: bool) -> None:
        self._draft, self._lines_before, self._is_data = draft, lines_before, is_data
        self._running = frozenset(tag for role in _RUNNING for tag in tags(role))
        self._printed = ""
        self._items: Counter[Element] = Counter()
        """How many items each lettered list has had."""
        self._text, self._place = "", Place(1)
        """The line being gathered."""

    def _locate(self, element: Element) -> Place:
        return Place(_first_line(element) + self._lines_before, 0, self._printed)

    def block(self, element: Element, depth: int) -> None:
        """`depth` counts the sections that it is in."""
        tag, first = tag_of(element), len(self._draft.lines)
        if tag in tags("table") and not _is_layout(element):
            self._end_paragraph()
            add_marked_table(self._draft, element, self._locate)
        elif tag in tags("heading") or (tag in tags("title") and depth):
            self._heading(element, depth)
        elif self._is_data:
            self._record(element, depth)
        else:
            self._content(element, depth + (tag in tags("section")))
        if tag in tags("contents"):
            self._draft.contents_lines.update(range(first, len(self._draft.lines)))

    def _heading(self, element: Element, depth: int) -> None:
        tag, parent = tag_of(element), element.getparent()
        opens_section = parent is not None and tag_of(parent) in tags("section") and not _follows_text(element)
        level = (
            int(tag[1]) if tag[1:].isdigit() else min(depth, _BELOW_SECTIONS - 1) if opens_section else _BELOW_SECTIONS
        )
        place = self._place if self._text.strip() else self._locate(element)
        self._draft.add_paragraph(tidy(f"{self._text} {text_of(element)}"), place, level)
        self._text = ""

    def _record(self, element: Element, depth: int) -> None:
        """XML that holds data: <fy unit="MPa">355</fy> is "fy: 355 MPa"."""
        attributes = {str(key): value for key, value in element.items() if "}" not in str(key)}
        unit = attributes.pop("unit", "") or attributes.pop("units", "")
        listed = ", ".join(f"{key} {value}" for key, value in attributes.items())
        name, value = f"{tag_of(element)} ({listed})" if listed else tag_of(element), tidy(element.text or "")
        level = min(depth + 1, _BELOW_SECTIONS) if len(element) else 0
        self._draft.add_paragraph(f"{name}: {value} {unit}".strip() if value else name, self._locate(element), level)
        for child in children(element):
            self._record(child, depth + 1)

    def _content(self, element: Element, depth: int) -> None:
        self._start(element)
        line = self._add_text(element.text or "", self._locate(element).line, is_laid_out=tag_of(element) == "pre")
        for child in element:
            line = self._add_child(child, depth, line)
            line = self._add_text(child.tail or "", line, is_laid_out=tag_of(element) == "pre")
        if tag_of(element) not in tags("number"):  # A clause's number is joined by its title or text.
            self._end_paragraph()

    def _start(self, element: Element) -> None:
        parent = element.getparent()
        if tag_of(element) == "li" and parent is not None and parent.get("type") in ("a", "A"):
            position = self._items[parent] % 26
            self._items[parent] += 1
            self._text, self._place = f"({chr(ord(parent.get('type', 'a')) + position)}) ", self._locate(element)
        self._text += " " * bool(self._text)

    def _add_child(self, child: Element, depth: int, line: int) -> int:
        """Returns the line of the file on which the child ends."""
        tag = tag_of(child)
        if not tag:
            return line + (child.text or "").count("\n")
        place = self._locate(child)
        if tag in tags("page"):
            self._printed = child.get("P", "").lstrip("?")
        elif is_picture(child):
            self._end_line()
            self._draft.add_picture(place)
        elif tag in tags("break"):
            self._end_line()
        elif is_hidden(child):
            pass
        elif tag in self._running and not _holds_blocks(child):
            self._place = self._place if self._text.strip() else place
            self._text = extended(self._text, child)
        else:
            if not _is_only_a_number(self._text):
                self._end_paragraph()
            self.block(child, depth)
        return _last_line(child) + self._lines_before

    def _add_text(self, text: str, line: int, *, is_laid_out: bool) -> int:
        """A wrapped paragraph keeps its lines, so that each pins to its own."""
        for offset, part in enumerate(text.split("\n")):
            if offset and (is_laid_out or (part.strip() and len(self._text.strip()) > _WRAPPED_LINE)):
                self._end_line()
            if part.strip() and not self._text.strip():
                self._place = Place(line + offset, 0, self._printed)
            self._text += " " * bool(offset) + part
        return line + text.count("\n")

    def _end_line(self) -> None:
        if text := tidy(self._text):
            self._draft.add(text, self._place)
        self._text = ""

    def _end_paragraph(self) -> None:
        self._end_line()
        self._draft.end_paragraph()


def _is_only_a_number(text: str) -> bool:
    return bool(
        re.fullmatch(r"(?:§+|Table|Figure|Annex|Appendix)? ?(?:[A-Z]?[\d.-]+[a-z]?|\(?\w{1,3}\))", tidy(text[:200]))
    )


def _follows_text(heading: Element) -> bool:
    return any(
        tag_of(before) in tags("paragraph") or tag_of(before) == tag_of(heading)
        for before in heading.itersiblings(preceding=True)
    )


def _holds_blocks(element: Element) -> bool:
    roles = ("paragraph", "table", "heading", "picture")
    return any(tag_of(inner) in tags(role) for inner in element.iterdescendants() for role in roles)


def _is_layout(table: Element) -> bool:
    """A table that only places the parts of a web page."""
    return any(tag_of(inner) in tags("table") or tag_of(inner) in tags("heading") for inner in table.iterdescendants())


def _last_line(element: Element) -> int:
    if len(element):
        return _last_line(element[-1]) + (element[-1].tail or "").count("\n")
    return _first_line(element) + (element.text or "").count("\n")
