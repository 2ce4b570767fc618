"""A code cell as a syntax tree and comments, on the cell's own line numbers. Nothing is run."""

from __future__ import annotations

import ast
import io
import re
import tokenize
import warnings
from dataclasses import dataclass, field

from engverify.model.notebook import Cell
from engverify.model.pins import Pin

_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
_MAGICS_OF_PYTHON = ("render", "tex", "time", "capture", "prun")
_MAGICS_OF_TEXT = ("html", "HTML", "markdown", "latex", "svg", "javascript", "js")
_LONGEST_CELL = 1_000_000
_LONGEST_MAGIC = 2_000
_MOST_REWRITES = 30
_IPYTHON_LINE = re.compile(r"(?P<indent>\s*+)(?:(?P<target>[\w, ]+)=\s*)?[%!](?P<magic>[\w!./]+) ?(?P<rest>.*)")
_HELP = re.compile(r"(\s*)(?:\?+[\w.]+|[\w.]+\?+)\s*")
_OLD_PRINT = re.compile(r"(\s*)print +([^\s(=].*)")
LINE_MAGIC = "__magic__"
"""A line magic or shell command becomes a call of this name, with the magic's name."""


@dataclass(frozen=True, eq=False)
class Code:
    cell: Cell
    body: list[ast.stmt] = field(default_factory=list)
    comments: dict[int, str] = field(default_factory=dict)
    """By line, without the `#`."""
    magic: str = ""
    """The cell magic, such as `render`."""
    options: str = ""
    """What follows the magic on its line."""
    error: tuple[Pin, str] | None = None
    """Where and why it could not be parsed."""

    @property
    def is_python(self) -> bool:
        return not self.magic or self.magic in _MAGICS_OF_PYTHON

    @property
    def is_rendered(self) -> bool:
        return self.magic in ("render", "tex")

    @property
    def is_foreign(self) -> bool:
        """Code in another language, which may compute anything."""
        return not self.is_python and self.magic not in _MAGICS_OF_TEXT

    def pin(self, line: int) -> Pin:
        return self.cell.lines[max(0, min(line, len(self.cell.lines)) - 1)]


def read_code(cell: Cell) -> Code:
    lines = [pin.quote for pin in cell.lines]
    first = next((index for index, line in enumerate(lines) if line.strip()), 0)
    magic = options = ""
    if found := _CELL_MAGIC.match(lines[first]):
        magic, options, lines[first] = found[1], found[2], ""
        if magic not in _MAGICS_OF_PYTHON:
            return Code(cell, magic=magic)
    if len(cell.source) > _LONGEST_CELL:
        return Code(cell, magic=magic, error=(cell.lines[0], f"it has more than {_LONGEST_CELL:,} characters"))
    try:
        body, source = _parsed(lines)
    except SyntaxError as error:
        return Code(cell, magic=magic, error=(Code(cell).pin(error.lineno or 1), error.msg))
    except (RecursionError, MemoryError, ValueError):
        return Code(cell, magic=magic, error=(cell.lines[0], "it is too deeply nested, or is not text"))
    return Code(cell, body, _comments(source), magic, options)


def _parsed(lines: list[str]) -> tuple[list[ast.stmt], str]:
    """Rewrites only the lines that Python refuses, so a `%` in a string or a continued formula is left alone."""
    for _ in range(_MOST_REWRITES):
        try:
            return _as_tree(lines)
        except SyntaxError as error:
            index = min((error.lineno or 1), len(lines)) - 1
            rewritten = _as_python(lines[index])
            if rewritten == lines[index]:
                raise
            lines[index] = rewritten
    return _as_tree([_as_python(line) for line in lines])


def _as_tree(lines: list[str]) -> tuple[list[ast.stmt], str]:
    source = "\n".join(lines)
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source).body, source


def _as_python(line: str) -> str:
    if len(line) > _LONGEST_MAGIC:
        return line
    if found := _IPYTHON_LINE.fullmatch(line):
        if found["magic"] == "time":
            return found["indent"] + (f"{found['target']}= " if found["target"] else "") + found["rest"]
        target = f"{found['target']}= " if found["target"] else ""
        return f"{found['indent']}{target}{LINE_MAGIC}({found['magic']!r})"
    if found := _HELP.fullmatch(line):
        return f"{found[1]}pass"
    if found := _OLD_PRINT.fullmatch(line):
        return f"{found[1]}print({found[2]})"
    return line


def _comments(source: str) -> dict[int, str]:
    if "#" not in source:
        return {}
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    return {token.start[0]: token.string.lstrip("# ").rstrip() for token in tokens if token.type == tokenize.COMMENT}
