"""Running heads and feet: taken out of the text, and read for the printed page numbers."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from engverify.library.formats.pdf.lines import Line, lines_of
from engverify.library.formats.pdf.shapes import Page

_MARGIN = 0.14
_MOST_LINES = 3
_NUMBER = r"(?:[A-Z]{1,2}-|\d{1,2}-)?\d{1,4}|[ivxl]{1,6}"
_PAGE_NUMBER = re.compile(rf"(?:^|(?<=[Pp]age ))(?:[-–] )?({_NUMBER})(?: [-–]| (?:of|/) \d+| \(and .*)?\]?$")


def take_running_heads(pages: Sequence[Page]) -> list[str]:
    """Removes them from the pages, and returns those that most pages repeat word for word."""
    edges = [_edge_lines(page) for page in pages]
    seen: dict[str, list[float]] = defaultdict(list)
    for line in (line for sides in edges for side in sides for line in side):
        seen[_pattern(line)].append(line.y)
    heads: Counter[str] = Counter()
    for page, sides in zip(pages, edges, strict=True):
        running = [line for side in sides for line in _running(side, seen, len(pages))]
        taken = {id(run) for line in running for run in line.runs}
        page.runs = [run for run in page.runs if id(run) not in taken]
        page.printed = _printed_number(running) or page.printed
        heads.update({piece.text for line in running for piece in line.pieces})
    return [text for text, count in heads.most_common(4) if count > max(1, len(pages) / 3)]


def _edge_lines(page: Page) -> tuple[list[Line], list[Line]]:
    """The lines in the top margin and in the bottom one, each from the edge inwards."""
    margin = _MARGIN * (page.box.bottom - page.box.top)
    top = lines_of(run for run in page.runs if run.y < page.box.top + margin and not run.turned)
    bottom = lines_of(run for run in page.runs if run.y > page.box.bottom - margin and not run.turned)
    return top[: _MOST_LINES + 1], bottom[::-1][: _MOST_LINES + 1]


def _pattern(line: Line) -> str:
    return re.sub(r"\d+(?:\(\w+\))*|^[ivxl]+$", "#", line.text)


def _running(side: Sequence[Line], seen: dict[str, list[float]], page_count: int) -> list[Line]:
    """From the edge inwards, as far as the lines repeat and a gap parts them from the text."""
    count = 0
    for index, line in enumerate(side[:_MOST_LINES]):
        repeats = sum(abs(y - line.y) < line.size for y in seen[_pattern(line)][:200])
        is_numbered = index == 0 and _has_page_number(line)
        if not is_numbered and repeats < max(2, min(page_count // 4, 8)):
            break
        if (
            index + 1 == len(side)
            or abs(side[index + 1].y - line.y) > 1.6 * line.size
            or _is_fixed(line, repeats, page_count)
        ):
            count = index + 1
    return list(side[:count])


def _is_fixed(line: Line, repeats: int, page_count: int) -> bool:
    """On most pages, and not a row of a long table."""
    return repeats > min(page_count, 200) / 2 and len(line.pieces) < 3 and not line.pieces[-1].text[:1].isdigit()


def _has_page_number(line: Line) -> bool:
    first, last = line.pieces[0].text, line.pieces[-1].text
    if len(line.pieces) == 1 or first.lower().startswith("page") or last.lower().startswith("page"):
        return bool(_PAGE_NUMBER.search(first) or _PAGE_NUMBER.search(last)) and len(line.text) < 60
    return False


def _printed_number(running: Sequence[Line]) -> str:
    texts = [piece.text for line in reversed(running) for piece in (line.pieces[0], line.pieces[-1])]
    found = [number for text in texts if (number := _PAGE_NUMBER.search(text))]
    labelled = [number for number in found if "age " in number.string]
    return next((number[1] for number in (*labelled, *found)), "")
