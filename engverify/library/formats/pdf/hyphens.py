"""Words broken at the end of a line, mended by the spelling of the rest of the document."""

from __future__ import annotations

import re
from collections.abc import Iterable

from engverify.library.formats.pdf.shapes import BROKEN

_BREAK = re.compile(rf"(\w*){BROKEN} ?(\w*)")
_PUNCTUATION = ".,;:()[]\"“”'?"


class Spelling:
    def __init__(self, texts: Iterable[str]) -> None:
        unbroken = re.sub(rf"{BROKEN}\s*", BROKEN, " ".join(texts).lower())
        self._words = {word.strip(_PUNCTUATION) for word in set(unbroken.split())}

    def mended(self, text: str) -> str:
        return _BREAK.sub(self._whole, text) if BROKEN in text else text

    def _whole(self, match: re.Match[str]) -> str:
        head, tail = match.groups()
        return head + "-" * self._keeps_hyphen(head, tail) + tail

    def _keeps_hyphen(self, head: str, tail: str) -> bool:
        """Tells "non-lubricated" and "STD-6016" from "lubri-cated"."""
        if not (head.isalpha() and tail.isalpha()) or f"{head}-{tail}".lower() in self._words:
            return True
        if (head + tail).lower() in self._words:
            return False
        if tail[0].isupper() or head.isupper():
            return True
        return min(len(head), len(tail)) > 2 and {head.lower(), tail} <= self._words
