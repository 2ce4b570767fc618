"""The clause and list numbers that Word works out as it shows a document, and does not store."""

from __future__ import annotations

import re
from collections import defaultdict

from engverify.library.formats.elements import Element
from engverify.library.subparagraphs import ROMAN

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_LEVELS = 9


def setting(element: Element | None, path: str) -> str | None:
    """The value at a path such as "pPr/pStyle": None if it is absent, and empty if it has none."""
    found = None if element is None else element.find("/".join(WORD + step for step in path.split("/")))
    return None if found is None else found.get(f"{WORD}val", "")


class Styles:
    def __init__(self, styles: Element) -> None:
        self._by_id = {style.get(f"{WORD}styleId"): style for style in styles.iter(f"{WORD}style")}

    def name(self, paragraph: Element) -> str:
        return (setting(self._by_id.get(setting(paragraph, "pPr/pStyle")), "name") or "").lower()

    def inherited(self, paragraph: Element, path: str) -> str | None:
        """From the paragraph, or else its style, or the style which that is based on."""
        holder: Element | None = paragraph
        for _ in range(_LEVELS):
            if (value := setting(holder, path)) is not None:
                return value
            holder = self._by_id.get(setting(holder, "pPr/pStyle") or setting(holder, "basedOn") or "")
        return None


class Numbering:
    def __init__(self, numbering: Element | None) -> None:
        parts = [] if numbering is None else list(numbering)
        self._lists = {part.get(f"{WORD}numId"): part for part in parts if part.tag == f"{WORD}num"}
        self._levels = {
            (part.get(f"{WORD}abstractNumId"), int(level.get(f"{WORD}ilvl", "0"))): level
            for part in parts
            for level in part.iterfind(f"{WORD}lvl")
        }
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._used: set[str] = set()

    def next_number(self, list_id: str, depth: int) -> str:
        scheme = setting(self._lists.get(list_id), "abstractNumId")
        if (level := self._levels.get((scheme, depth))) is None:
            return ""
        counts = self._counts[scheme]
        if list_id not in self._used:
            self._used.add(list_id)
            for override in self._lists[list_id].iterfind(f"{WORD}lvlOverride"):
                if start := setting(override, "startOverride"):
                    counts[int(override.get(f"{WORD}ilvl", "0"))] = int(start) - 1
        counts[depth] = counts[depth] + 1 if depth in counts else self._first(scheme, depth)
        for deeper in range(depth + 1, _LEVELS):
            counts.pop(deeper, None)
        if setting(level, "numFmt") == "bullet":
            return "•"
        return re.sub(
            r"%([1-9])", lambda part: self._written(scheme, int(part[1]) - 1), setting(level, "lvlText") or ""
        )

    def _first(self, scheme: str | None, depth: int) -> int:
        return int(setting(self._levels.get((scheme, depth)), "start") or 1)

    def _written(self, scheme: str | None, depth: int) -> str:
        count = self._counts[scheme].get(depth, self._first(scheme, depth))
        style = setting(self._levels.get((scheme, depth)), "numFmt") or ""
        text = str(count)
        if style.endswith("Letter") and 0 < count <= 26:
            text = chr(ord("a") + count - 1)
        elif style.endswith("Roman") and 0 < count <= len(ROMAN):
            text = ROMAN[count - 1]
        return text.upper() if style.startswith("upper") else text
