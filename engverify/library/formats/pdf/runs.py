"""A page's text with its positions.

Asking PDFium for every character's box takes five times as long as the text itself. So only the ends of words are
located, and the characters between them only where a word may hold a power or a subscript.
"""

from __future__ import annotations

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

import pypdfium2
import pypdfium2.raw as pdfium

from engverify.library.formats.characters import lowered, raised, typed
from engverify.library.formats.pdf.shapes import BROKEN, Frame, Rule, Run

_LINE = re.compile(rf"[^\s{BROKEN}][^\r\n{BROKEN}]*{BROKEN}?")
_WORD = re.compile(r"\S+")
_ORDINARY_WORD = re.compile(rf"[A-Za-z]+|[A-Za-z][a-z]{{4,}}[.,;:{BROKEN}]|[\d.]*\d|\(\w\)|\w[a-z]+-[a-z]{{3,}}")
_BRACKETS = re.compile(r"(?:[()\[\]{}√∑][\ufe00-\ufe0f]?)+")
_SAME_BASELINE = 0.06
_WIDE_STEP = 1.35
"""In ems, from the start of one word's last letter to the start of the next word."""
_SCRIPT_SIZE = 0.88
# The same function without ctypes' conversion of arguments, which takes longer than the call.
_GET_ORIGIN = ctypes.cast(pdfium.FPDFText_GetCharOrigin, ctypes.CFUNCTYPE(ctypes.c_int))


class Glyphs:
    """The characters of one page."""

    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self._handle = text_page.raw
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._into = ctypes.byref(self._x), ctypes.byref(self._y)
        self._matrix, self._box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
        self.text = self._text_by_index(text_page)
        samples = range(0, len(self.text), len(self.text) // 15 + 1)
        directions = Counter(self._size_and_direction(index)[1] for index in samples if self.text[index].isalnum())
        self.frame = directions.most_common(1)[0][0] if directions else Frame(1, 0)
        self._is_upright = self.frame == Frame(1, 0)

    def _text_by_index(self, text_page: pypdfium2.PdfTextPage) -> str:
        """One character for each of PDFium's, which counts the halves of a surrogate pair and drops control codes."""
        count = text_page.count_chars()
        text: str = text_page.get_text_range(errors="replace") if count > 0 else ""
        if len(text) != count:
            text = re.sub("[\U00010000-\U0010ffff]", lambda match: match[0] + "\u2060", text)
        if len(text) != count:
            codes = (pdfium.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            text = "".join(BROKEN if code == 2 else chr(code) if 9 < code < 0x110000 else " " for code in codes)
            text = re.sub("[\ud800-\udbff][\udc00-\udfff]|[\ud800-\udfff]", _paired, text)
        return text

    def runs(self, dividers: Sequence[Rule]) -> list[Run]:
        """`dividers` are the upright rules, which part the cells of a table however close their text is."""
        runs: list[Run] = []
        for line in _LINE.finditer(self.text):
            size, direction = self._size_and_direction(line.start())
            if direction == self.frame:
                runs += self._runs_of_line(line.start(), line.end(), size, dividers)
            else:
                x, y = self._origin(line.start())
                runs.append(Run(line[0].strip(), x, x, y, size, turned=True))
        return runs

    def _runs_of_line(self, start: int, end: int, size: float, dividers: Sequence[Rule]) -> Iterator[Run]:
        left, baseline = self._origin(start)
        cuts = [rule.at for rule in dividers if rule.start < baseline < rule.end]
        previous_x, previous_end = left, start
        for first, last, x, last_x, y in self._stretches(start, end):
            step = x - previous_x
            is_apart = abs(y - baseline) > _SAME_BASELINE * size or not -size < step < _WIDE_STEP * size
            if first > start and (is_apart or (cuts and any(previous_x < cut < x for cut in cuts))):
                yield self._run(start, previous_end, left, baseline, size)
                start, left, baseline, size = first, x, y, self._size_and_direction(first)[0]
            previous_x, previous_end = last_x, last
        yield self._run(start, previous_end, left, baseline, size)

    def _stretches(self, start: int, end: int) -> Iterator[tuple[int, int, float, float, float]]:
        """Words, or the characters of one that leaves its baseline: start, end, x of first and of last, and y."""
        for word in _WORD.finditer(self.text, start, end):
            first, stop = word.span()
            x, y = self._origin(first)
            last_x, last_y = self._origin(stop - 1) if stop - first > 1 else (x, y)
            if abs(y - last_y) < 0.3 and (stop - first < 3 or _ORDINARY_WORD.fullmatch(word[0])):
                yield first, stop, x, last_x, y
                continue
            for index in range(first, stop):
                x, y = self._origin(index)
                yield index, index + 1, x, x, y

    def _origin(self, index: int) -> tuple[float, float]:
        _GET_ORIGIN(self._handle, index, *self._into)
        return (self._x.value, -self._y.value) if self._is_upright else self.frame.point(self._x.value, self._y.value)

    def _size_and_direction(self, index: int) -> tuple[float, Frame]:
        matrix = self._matrix
        pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
        a, b = matrix.a, matrix.b
        direction = Frame(1 if a > 0 else -1, 0) if abs(a) >= abs(b) else Frame(0, 1 if b > 0 else -1)
        size = abs(pdfium.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d)
        return max(size, 1.0), direction

    def _run(self, start: int, end: int, left: float, y: float, size: float) -> Run:
        box, text = self._box, self.text[start:end]
        pdfium.FPDFText_GetLooseCharBox(self._handle, end - 1, box)
        right = box.right if self._is_upright else self.frame.box(box.left, box.bottom, box.right, box.top).right
        if _BRACKETS.fullmatch(text):
            y = self._baseline_of_bracket(start, y, size)
        return Run(text + " " * self.text.startswith(" ", end), left, max(left, right), y, size)

    def _baseline_of_bracket(self, index: int, y: float, size: float) -> float:
        """A tall bracket hangs from its origin, and is centred on the line that it belongs to."""
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        pdfium.FPDFText_GetCharBox(self._handle, index, left, right, bottom, top)
        box = self.frame.box(left.value, bottom.value, right.value, top.value)
        centred = (box.top + box.bottom) / 2 + 0.27 * size
        return centred if abs(centred - y) > 0.2 * size else y


def _paired(match: re.Match[str]) -> str:
    whole = match[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return whole.ljust(len(match[0]), "\u2060")


def with_scripts(runs: Sequence[Run]) -> list[Run]:
    """Joins each power, subscript and footnote mark to the text before it. The runs are in the order drawn."""
    joined: list[Run] = []
    index = 0
    while index < len(runs):
        run, host = runs[index], joined[-1] if joined else None
        if host and _is_script(host, run, host.right):
            index = _attach_script(host, runs, index)
            continue
        if host and _carries_on(host, run):
            host.text = host.text + " " * (run.left - host.right > 0.2 * host.size and host.text[-1] != " ") + run.text
            host.right = run.right
        elif host and host.y < run.y and len(host.text) < 6 and _is_leading_mark(host, run):
            joined[-1] = Run(raised("", host.text) + run.text, host.left, run.right, run.y, run.size)
        else:
            joined.append(run)
        index += 1
    return joined


def _is_script(host: Run, run: Run, edge: float) -> bool:
    if run.size >= _SCRIPT_SIZE * host.size or run.turned or host.turned or _ending(host) in "([+=−×":
        return False
    is_beside = host.left < run.left < edge + 0.45 * host.size and run.left > host.right - 2.5 * host.size
    highest = 2.0 if _ending(host) in ")]" and run.left < edge + 1.5 else 0.75  # A tall bracket lifts its power.
    is_shifted = -highest * host.size < run.y - host.y < 0.45 * host.size and abs(run.y - host.y) > 0.04 * host.size
    return is_beside and is_shifted


def _ending(run: Run) -> str:
    return typed(run.text[-4:]).rstrip()[-1:]


def _attach_script(host: Run, runs: Sequence[Run], first: int) -> int:
    """Returns the index of the first run after the scripts."""
    above, below, index, edge = "", "", first, host.right
    while index < len(runs) and (_is_script(host, runs[index], edge) or (above and runs[index].text.strip() == "⁄")):
        run = runs[index]
        if run.y < host.y or run.text.startswith("⁄") or above.endswith("⁄"):
            above += run.text.strip() if "⁄" in above + run.text else run.text
        else:
            below += run.text
        index, edge = index + 1, max(edge, run.right)
    text = lowered(host.text, below) if below else host.text
    if "⁄" in above and not text.rstrip().endswith(")"):
        text = f"{text.rstrip()} {above}"  # 1½, where (W/S)½ is a power
    elif above:
        text = raised(text, above)
    host.text, host.right = text.rstrip() + " ", edge
    if index < len(runs) and runs[index].left - edge < 0.15 * host.size and not runs[index].text[0].isalnum():
        host.text = host.text.rstrip()
    return index


def _carries_on(host: Run, run: Run) -> bool:
    return abs(run.y - host.y) < 0.1 * host.size and -0.3 < (run.left - host.right) / host.size < 0.4 and not run.turned


def _is_leading_mark(mark: Run, run: Run) -> bool:
    is_beside = -0.2 < (run.left - mark.right) / run.size < 0.6
    return mark.size < _SCRIPT_SIZE * run.size and is_beside and 0.15 < (run.y - mark.y) / run.size < 0.7
