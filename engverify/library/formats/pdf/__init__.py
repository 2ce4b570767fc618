"""PDF files, through PDFium, which must never run on two threads at once: see `library.apart`."""

from __future__ import annotations

import re
import time
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium

from engverify.library.content import UnreadableError
from engverify.library.formats.draft import Draft
from engverify.library.formats.pdf.bombs import refuse_bombs
from engverify.library.formats.pdf.drawings import read_drawings
from engverify.library.formats.pdf.flow import Flow
from engverify.library.formats.pdf.hyphens import Spelling
from engverify.library.formats.pdf.layout import read_layout
from engverify.library.formats.pdf.lines import lines_of
from engverify.library.formats.pdf.margins import take_running_heads
from engverify.library.formats.pdf.runs import Glyphs
from engverify.library.formats.pdf.shapes import Page

MOST_PAGES = 10_000
MOST_SECONDS = 120
_MOST_TITLE_LINES = 4
_FEWEST_CHARACTERS = 100
"""A scanned page with fewer holds only a stamp."""


def read_pdf(data: bytes) -> Draft:
    refuse_bombs(data)
    with closing(_opened(data)) as document:
        pages = _pages(document)
        draft = Draft(names=[document.get_metadata_value("Title")])
    draft.title_lines = _cover(pages[0])
    draft.names += take_running_heads(pages)
    _refuse_without_text(pages)
    draft.recognised = sum(page.is_scan and bool(page.runs) for page in pages) > len(pages) / 2
    flow = Flow(draft, Spelling(run.text for page in pages for run in page.runs))
    for page in pages:
        flow.add_page(page, read_layout(page))
    flow.end_table()
    return draft


def _cover(page: Page) -> list[str]:
    """The largest type first, as the title, then each piece of text in order."""
    lines = lines_of(run for run in page.runs if not run.turned)
    largest = max((line.size for line in lines if _has_a_word(line.text)), default=0.0)
    title = [line.text for line in lines if line.size > 0.95 * largest and _has_a_word(line.text)]
    pieces = [piece.text for line in lines for piece in line.pieces]
    return [" ".join(title), *pieces] if 0 < len(title) <= _MOST_TITLE_LINES else pieces


def _has_a_word(text: str) -> bool:
    """Unlike the specks on a scanned cover."""
    return bool(re.search(r"\w{3}", text))


def _opened(data: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise UnreadableError("it is encrypted; save a copy that opens without a password") from None
        raise UnreadableError("it is damaged or is not a PDF; get a fresh copy") from None


def _pages(document: pypdfium2.PdfDocument) -> list[Page]:
    if len(document) > MOST_PAGES:
        raise UnreadableError(f"it has over {MOST_PAGES:,} pages; divide it")
    deadline, pages = time.process_time() + MOST_SECONDS, []
    for index in range(len(document)):
        if time.process_time() > deadline:
            raise UnreadableError(f"it takes over {MOST_SECONDS} s to read; divide it")
        try:
            pages.append(_page(document, index))
        except pypdfium2.PdfiumError:
            raise UnreadableError(f"its page {index + 1} is damaged; get a fresh copy") from None
    return pages


def _page(document: pypdfium2.PdfDocument, index: int) -> Page:
    with closing(document[index]) as page, closing(page.get_textpage()) as text:
        glyphs = Glyphs(text)
        drawings = read_drawings(page, glyphs.frame)
        box = glyphs.frame.box(*page.get_bbox())
        return Page(index + 1, document.get_page_label(index), box, glyphs.runs(drawings.down), drawings)


def _refuse_without_text(pages: list[Page]) -> None:
    for page in pages:
        if page.is_scan and sum(len(run.text) for run in page.runs) < _FEWEST_CHARACTERS:
            page.runs = []
    text = "".join(run.text for page in pages[:50] for run in page.runs)
    if not any(page.runs for page in pages):
        raise UnreadableError(
            "it is a scan or drawing with no usable text; run OCR on it, or type the clause into a text file"
        )
    if len(re.findall(r"[^\w\s!-~]", text)) > len(text) / 2:
        raise UnreadableError("its fonts do not say which letters they draw; run OCR on it, or get another copy")
