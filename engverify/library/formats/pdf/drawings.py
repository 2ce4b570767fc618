"""The rules and images of a page."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator, Sequence
from itertools import pairwise

import pypdfium2
import pypdfium2.raw as pdfium

from engverify.library.formats.pdf.shapes import Box, Drawings, Frame, Rule

_THICKEST_RULE = 3.2
_MOST_SEGMENTS = 600
_BORDER_SEGMENTS = range(7, 12)
"""A browser fills two, three or four sides of a cell's border as one shape."""
_MOST_RULES = 4_000
"""More than this are a drawing, not a table."""
_DEEPEST_FORM = 4
_SMALLEST_IMAGE = 12


def read_drawings(page: pypdfium2.PdfPage, frame: Frame) -> Drawings:
    drawings, handle = Drawings(), page.raw
    objects = (pdfium.FPDFPage_GetObject(handle, index) for index in range(pdfium.FPDFPage_CountObjects(handle)))
    _collect(objects, (), frame, drawings)
    if len(drawings.across) + len(drawings.down) > _MOST_RULES:
        return Drawings(images=drawings.images)
    return Drawings(_joined(drawings.across), _joined(drawings.down), drawings.images)


def _collect(objects: Iterator[object], outer: Sequence[pypdfium2.PdfMatrix], frame: Frame, found: Drawings) -> None:
    for item in objects:
        kind = pdfium.FPDFPageObj_GetType(item)
        if kind == pdfium.FPDF_PAGEOBJ_PATH:
            for box in _strokes(item, outer, frame):
                _add_rule(box, found)
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            box = _bounds(item, outer, frame)
            if min(box.right - box.left, box.bottom - box.top) > _SMALLEST_IMAGE:
                found.images.append(box)
            else:
                _add_rule(box, found)  # Some programs draw rules as stretched images.
        elif kind == pdfium.FPDF_PAGEOBJ_FORM and len(outer) < _DEEPEST_FORM:
            inner = (pdfium.FPDFFormObj_GetObject(item, at) for at in range(pdfium.FPDFFormObj_CountObjects(item)))
            _collect(inner, (_matrix(item), *outer), frame, found)


def _matrix(item: object) -> pypdfium2.PdfMatrix:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(item, matrix)
    return pypdfium2.PdfMatrix.from_raw(matrix)


def _placed(edges: Sequence[float], matrices: Sequence[pypdfium2.PdfMatrix], frame: Frame) -> Box:
    for matrix in matrices:
        edges = matrix.on_rect(*edges)
    return frame.box(*edges)


def _bounds(item: object, outer: Sequence[pypdfium2.PdfMatrix], frame: Frame) -> Box:
    left, bottom, right, top = ctypes.c_float(), ctypes.c_float(), ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPageObj_GetBounds(item, left, bottom, right, top)
    return _placed((left.value, bottom.value, right.value, top.value), outer, frame)


def _strokes(path: object, outer: Sequence[pypdfium2.PdfMatrix], frame: Frame) -> Iterator[Box]:
    """A thin shape, or each straight side of an outline. A filled rectangle is shading, and no rule."""
    box = _bounds(path, outer, frame)
    if min(box.right - box.left, box.bottom - box.top) <= _THICKEST_RULE:
        yield box
        return
    fill, stroked = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path, fill, stroked)
    count = pdfium.FPDFPath_CountSegments(path)
    if count <= _MOST_SEGMENTS if stroked.value else count in _BORDER_SEGMENTS:
        matrices = (_matrix(path), *outer)
        for (x0, y0, _), (x1, y1, kind) in pairwise(_point(path, index) for index in range(count)):
            if kind == pdfium.FPDF_SEGMENT_LINETO:
                yield _placed((x0, y0, x1, y1), matrices, frame)


def _point(path: object, index: int) -> tuple[float, float, int]:
    segment, x, y = pdfium.FPDFPath_GetPathSegment(path, index), ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPathSegment_GetPoint(segment, x, y)
    return x.value, y.value, pdfium.FPDFPathSegment_GetType(segment)


def _add_rule(box: Box, found: Drawings) -> None:
    width, height = box.right - box.left, box.bottom - box.top
    if height <= _THICKEST_RULE < width:
        found.across.append(Rule((box.top + box.bottom) / 2, box.left, box.right))
    elif width <= _THICKEST_RULE < height:
        found.down.append(Rule((box.left + box.right) / 2, box.top, box.bottom))


def _joined(rules: Sequence[Rule]) -> list[Rule]:
    """A table's rule is often drawn cell by cell."""
    levelled: list[Rule] = []
    for rule in sorted(rules):
        is_level = levelled and rule.at - levelled[-1].at < 1.2
        levelled.append(Rule(levelled[-1].at, rule.start, rule.end) if is_level else rule)
    joined: list[Rule] = []
    for rule in sorted(levelled):
        if joined and joined[-1].at == rule.at and rule.start <= joined[-1].end + 2.5:
            joined[-1] = Rule(rule.at, joined[-1].start, max(rule.end, joined[-1].end))
        else:
            joined.append(rule)
    return joined
