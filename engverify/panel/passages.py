"""A pinned line among its neighbours; for a PDF, the page itself with the line highlighted."""

from __future__ import annotations

import base64
import io
from contextlib import closing
from pathlib import Path
from typing import Any

from engverify.model.pins import Pin
from engverify.report import Report
from engverify.report.as_html import CODE, MUTED, tag
from engverify.report.escaping import html
from engverify.report.freshness import hash_of

_NEIGHBOURS = 2
_SCALE = 2.0
_POINTS_AROUND = 110
_HIGHLIGHT = (255, 200, 0, 90)
_FEWEST_WORDS = 2
_FRAME = "margin:4px 0;padding:4px 8px;border:1px solid rgba(128,128,128,0.4);border-radius:3px"


def passage_at(pin: Pin, report: Report) -> str:
    """The file is shown only while it is the one that was verified."""
    path, digest = report.watch.files.get(pin.file, (None, ""))
    is_unchanged = path is not None and hash_of(path) == digest
    if path and is_unchanged and pin.page and (image := _page_image(path, pin)):
        return (
            f'<img alt="The page, with the line highlighted" style="max-width:100%;{_FRAME};padding:0" src="{image}">'
        )
    is_text = path is not None and is_unchanged and path.suffix.lower() in (".md", ".markdown", ".txt", ".py")
    lines = path.read_text(encoding="utf-8-sig").split("\n") if path and is_text else []
    before = [line for line in lines[: pin.line - 1][-2 * _NEIGHBOURS :] if line.strip()][-_NEIGHBOURS:]
    after = [line for line in lines[pin.line :][: 2 * _NEIGHBOURS] if line.strip()][:_NEIGHBOURS]
    marked = tag("mark", html(pin.quote), "background:rgba(255,200,0,0.3);color:inherit")
    rows = [*map(_neighbour, before), tag("div", marked), *map(_neighbour, after)]
    return tag("div", "".join(rows), f"{CODE};{_FRAME}")


def _neighbour(line: str) -> str:
    return tag("div", html(line[:300]), MUTED)


def _page_image(path: Path, pin: Pin) -> str | None:
    import pypdfium2
    from PIL import ImageDraw

    with closing(pypdfium2.PdfDocument(path)) as document:
        page = document[(pin.page or 1) - 1]
        boxes = _boxes_of(pin.quote, page.get_textpage())
        if not boxes:
            return None
        left, _, _, top = page.get_cropbox()
        image = page.render(scale=_SCALE).to_pil().convert("RGB")
    pixels = [
        ((x0 - left) * _SCALE, (top - y1) * _SCALE - 3, (x1 - left) * _SCALE, (top - y0) * _SCALE + 3)
        for x0, y0, x1, y1 in boxes
    ]
    for box in pixels:
        ImageDraw.Draw(image, "RGBA").rectangle(box, fill=_HIGHLIGHT)
    reach = _POINTS_AROUND * _SCALE
    first, last = min(box[1] for box in pixels), max(box[3] for box in pixels)
    encoded = io.BytesIO()
    image.crop((0, max(0, first - reach), image.width, min(image.height, last + reach))).save(encoded, "PNG")
    return "data:image/png;base64," + base64.b64encode(encoded.getvalue()).decode()


def _boxes_of(quote: str, text: Any) -> list[tuple[float, float, float, float]]:
    """By the longest run of its words that the page holds, since reading may have mended hyphens and powers."""
    words = quote.replace("|", " ").split()[:30]
    for length in range(len(words), min(_FEWEST_WORDS, len(words)) - 1, -1):
        for start in range(len(words) - length + 1 if length else 0):
            if found := text.search(" ".join(words[start : start + length])).get_next():
                return [text.get_rect(index) for index in range(text.count_rects(*found))]
    return []
