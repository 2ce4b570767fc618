"""Running heads and feet: taken out of the text, and read for the printed page numbers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engverify.library.formats.pdf.lines import Line, lines_of
from engverify.library.formats.pdf.shapes import Page

_MARGIN = 0.14
_MOST_LINES = 3
_SURE_REPEATS = 5
_HEIGHT_STEP = 6
_WORD_OR_DATE = re.compile(r"[^\W\d_]{4}|[A-Z]{2}|\d/\d+/\d")
_NUMBER = r"(?:[A-Z]{1,2}-|\d{1,2}-)?\d{1,4}|[ivxl]{1,6}"
_BARE_NUMBER = re.compile(rf"(?:[-–] )?({_NUMBER})(?: [-–]| (?:of|/) \d+)?")
_LABELLED_NUMBER = re.compile(
    rf"(?:(?:^|\[|[-–|,] )[Pp]age ({_NUMBER})|[Pp]age (\d+) of \d+)(?: of \d+| \(and .*)?\]?$"
)
_BODY_TEXT = re.compile(r"(?i:table|figure|chapter|section|clause|appendix|annex)\b|§|\(?\d+[.)]|.*\.$")

Key = tuple[str, int]
"""A text, and roughly how far it is from the top of the page."""


def take_running_heads(pages: Sequence[Page]) -> list[str]:
    """Removes them from the pages, and returns those that most pages repeat word for word."""
    edges = [_edge_lines(page) for page in pages]
    seen = Counter(key for sides in edges for key in {k for side in sides for line in side for k in _keys(line)})
    offsets = Counter(offset for page, sides in zip(pages, edges, strict=True) for offset in _offsets(page, sides))
    offset = next((offset for offset, count in offsets.most_common(1) if count >= max(3, len(pages) / 3)), None)
    heads: Counter[str] = Counter()
    for page, (top, bottom) in zip(pages, edges, strict=True):
        number = "" if offset is None else str(page.number + offset)
        above, below = (_running(side, seen, len(pages), number) for side in (top, bottom))
        taken = {id(run) for line in (*above, *below) for run in line.runs}
        page.runs = [run for run in page.runs if id(run) not in taken]
        page.printed = next(_page_numbers([*below, *above]), page.printed)
        heads.update(dict.fromkeys((piece.text for line in above for piece in line.pieces), 1))
    _fill_in_numbers(pages)
    return [text for text, count in heads.most_common(3) if count > max(1, len(pages) / 3)]


def _edge_lines(page: Page) -> tuple[list[Line], list[Line]]:
    """The lines in the top margin and in the bottom one, each from the edge inwards."""
    margin = _MARGIN * (page.box.bottom - page.box.top)
    upper, lower = page.box.top + margin, page.box.bottom - margin
    tall = [rule for rule in page.drawings.down if rule.end > upper and rule.start < lower]
    edge = (run for run in page.runs if not run.turned and not upper <= run.y <= lower)
    # Three upright rules that go on into the page are a table's, where two may be a frame.
    lines = [line for line in lines_of(edge) if sum(rule.start < line.y < rule.end for rule in tall) < 3]
    top, bottom = [line for line in lines if line.y < upper], [line for line in reversed(lines) if line.y > upper]
    return top[: _MOST_LINES + 1], bottom[: _MOST_LINES + 1]


def _offsets(page: Page, sides: Sequence[Sequence[Line]]) -> set[int]:
    """How far each number at an end of the outermost lines is from the page's own."""
    ends = [piece.text for side in sides for line in side[:1] for piece in (line.pieces[0], line.pieces[-1])]
    return {int(text) - page.number for text in ends if re.fullmatch("[0-9]{1,4}", text)}


def _keys(line: Line) -> Iterator[Key]:
    """Each piece as it is and with its numbers left out, at the heights near its own."""
    for piece in line.pieces:
        for text in (piece.text, _pattern(piece.text)):
            yield from ((text, round(line.y / _HEIGHT_STEP) + step) for step in (-1, 0, 1))


def _pattern(text: str) -> str:
    return "#" + re.sub(r"\d+(?:\(\w+\))*", "#", text)


def _repeats(line: Line, seen: Counter[Key]) -> tuple[int, int]:
    """On how many pages some piece of it stands word for word, and with other numbers."""
    height = round(line.y / _HEIGHT_STEP)
    texts = [piece.text for piece in line.pieces if _WORD_OR_DATE.search(piece.text)]
    exact = [seen[text, height] for text in texts]
    alike = [] if _BODY_TEXT.match(line.text) else [seen[_pattern(text), height] for text in texts]
    return max(exact, default=0), max(alike, default=0)


def _running(side: Sequence[Line], seen: Counter[Key], page_count: int, page_number: str) -> list[Line]:
    """From the edge inwards, as far as the lines repeat and a gap parts them from the text."""
    count = 0
    for index, line in enumerate(side[:_MOST_LINES]):
        exact, alike = _repeats(line, seen)
        is_outermost = abs(line.y - side[0].y) < line.size
        is_repeated = exact >= max(2, min(page_count // 2, _SURE_REPEATS)) or (is_outermost and alike >= _SURE_REPEATS)
        is_numbered = index == 0 and page_number in (line.pieces[0].text, line.pieces[-1].text) and bool(page_number)
        if not (is_repeated or is_numbered or _is_page_number(line, is_outermost=index == 0)):
            break
        is_apart = index + 1 == len(side) or abs(side[index + 1].y - line.y) > 1.6 * line.size
        if is_apart or exact > min(page_count, 200) / 2:
            count = index + 1
    return list(side[:count])


def _is_page_number(line: Line, *, is_outermost: bool) -> bool:
    if is_outermost and _BARE_NUMBER.fullmatch(line.text):
        return True
    return any(_LABELLED_NUMBER.search(piece.text) for piece in line.pieces)


def _page_numbers(running: Sequence[Line]) -> Iterator[str]:
    texts = [piece.text for line in running for piece in line.pieces]
    yield from (found[1] or found[2] for text in texts if (found := _LABELLED_NUMBER.search(text)))
    yield from (found[1] for text in texts if (found := _BARE_NUMBER.fullmatch(text)))


def _fill_in_numbers(pages: Sequence[Page]) -> None:
    """Between two pages whose numbers agree with their distance, the others are known though they show none."""
    known = [(page.number, int(page.printed)) for page in pages if page.printed.isdecimal()]
    for (first, printed), (last, later) in pairwise(known):
        if later - printed == last - first:
            for page in pages[first : last - 1]:
                page.printed = page.printed or str(printed + page.number - first)
