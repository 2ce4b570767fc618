"""Users' text stays text: it cannot start a line, steer a terminal, or become markup or mathematics."""

from __future__ import annotations

import html as html_library
import re
from functools import lru_cache

_LINE_BREAKS = re.compile(r"\s*[\t\n\v\f\r\x85\u2028\u2029]\s*")
# Terminal controls, the marks that reorder a line on screen, and halves of characters.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MACHINE_LINE = re.compile(r"(MACHINE)_(VERDICT)", re.IGNORECASE)
_MARKUP = re.compile(r"[`*~|]|(?<=\])\(|<(?![ =])|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[\[#>+=-]|#$")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def plain(text: str) -> str:
    """One line, with control characters spelled out and no token that a program could take for the verdict."""
    line = text.strip()
    if not text.isprintable():
        line = _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], _LINE_BREAKS.sub(" ", text).strip())
    return _MACHINE_LINE.sub(r"\1 \2", line) if "_" in line else line


@lru_cache(maxsize=1024)
def html(text: str) -> str:
    # MathJax pairs delimiters only within one element.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html_library.escape(plain(text)))


def markdown(text: str) -> str:
    line = plain(text)
    if "$" in line or "\\" in line:  # Jupyter typesets these even when they are escaped, but never inside code.
        return code(line)
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line))


def code(text: str) -> str:
    line = plain(text)
    longest = max(map(len, re.findall("`+", line)), default=0)
    fence, padding = "`" * (longest + 1), " " if longest else ""
    return f"{fence}{padding}{line}{padding}{fence}" if line else ""


def table_cell(text: str) -> str:
    line = plain(text)
    if "$" not in line and "\\" not in line:
        return markdown(line)
    # Renderers disagree on whether a pipe after two backslashes ends a cell; a word joiner keeps them apart.
    return code(line).replace("\\|", "\\\u2060|").replace("|", "\\|")
