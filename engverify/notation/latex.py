"""LaTeX maths as plain notation. A command that is not known is kept, so that the grammar refuses it."""

from __future__ import annotations

import re

from engverify.model.errors import InputError
from engverify.notation import data

MAX_NESTING = 40
_HAS_LATEX = re.compile(r"\\[A-Za-z,;(\[%]|\$[^$]*\$|[_^]\{|\{,\}")
_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_MONEY = re.compile(r"\$\d[\d,.]*(?![^$]*\$(?!\d))")
_CONTINUATION = re.compile(r"[\s&]*(?:[=<>+]|\\(?:approx|leq?|geq?)\b)")
_SIMPLE = re.compile(r"-?\d+(\.\d+)?|\w|°")
_SCRIPT = re.compile(r"(?:\\limits)? ?([_^])")
_MASKED_ORDER = re.compile(r"§[§ ]*")
"""A root's order that was taken for a citation. The mark stays, so that the root is not read as a square one."""
_Marked = list[tuple[str, int]]


def without_latex(source: str) -> tuple[str, tuple[int, ...]]:
    if not _HAS_LATEX.search(source):
        return source, tuple(range(len(source)))
    marked = _Converter(source).until_closed(0)
    return _text(marked), tuple(origin for _, origin in marked)


def _text(marked: _Marked) -> str:
    return "".join(character for character, _ in marked)


class _Converter:
    def __init__(self, source: str) -> None:
        self.source = source
        self.at = 0
        self.facts = data.table("symbols")["latex"]

    def mark(self, text: str) -> _Marked:
        return [(character, max(0, self.at - 1)) for character in text]

    def until_closed(self, depth: int) -> _Marked:
        out: _Marked = []
        while self.at < len(self.source):
            if self.source[self.at] == "}" and depth:
                self.at += 1
                break
            out += self.item(depth, out)
        return out

    def argument(self, depth: int) -> _Marked:
        while self.source.startswith(" ", self.at):
            self.at += 1
        if self.source.startswith("{", self.at):
            self.at += 1
            return self.until_closed(depth + 1)
        return self.item(depth + 1, []) if self.at < len(self.source) else []

    def bracketed(self, depth: int) -> _Marked:
        return self.mark("(") + self.argument(depth) + self.mark(")")

    def item(self, depth: int, before: _Marked) -> _Marked:
        if depth > MAX_NESTING:
            raise InputError(f"LaTeX is nested more than {MAX_NESTING} deep at column {self.at + 1}.")
        if command := _COMMAND.match(self.source, self.at):
            self.at = command.end()
            marked = self.command(command[1], depth, before)
            return [(marked[0][0], command.start()), *marked[1:]] if marked else []
        character, is_money = self.source[self.at], _MONEY.match(self.source, self.at)
        self.at += 1
        following = self.source[self.at : self.at + 2]
        match character:
            case "$" | "&" if not is_money:
                return []
            case "~":
                return self.mark(" ")
            case "{" if following == ",}":
                self.at += 2
                return self.mark(",")
            case "{":
                inner = self.with_over_as_division(self.until_closed(depth + 1))
                return self.mark("(") + inner + self.mark(")") if re.search(r"[-+/ ]", _text(inner)) else inner
            case "_" if following[:1] in ("{", "\\"):
                return self.mark("_") + [mark for mark in self.argument(depth) if mark[0].isalnum() or mark[0] in "./"]
            case "^" if following[:1] in ("{", "\\"):
                inner = self.argument(depth)
                if _text(inner) in ("°", "'"):
                    return inner
                simple = _SIMPLE.fullmatch(_text(inner))
                return self.mark("^") + (inner if simple else self.mark("(") + inner + self.mark(")"))
        return self.mark(character)

    def command(self, name: str, depth: int, before: _Marked) -> _Marked:
        greek = data.table("symbols")["greek"]
        if name in ("(", ")", "[", "]", "!") or name in self.facts["dropped"].split():
            return []
        if name == "\\" and _CONTINUATION.match(self.source, self.at):
            return self.mark(" ")
        if not name.isalpha():
            return self.mark({",": " ", ";": " ", ":": " ", "\\": ";"}.get(name, name))
        if name in self.facts["fractions"].split():
            return self.fraction(depth, before)
        if name in ("SI", "qty"):
            return self.argument(depth) + self.mark(" ") + self.siunitx()
        if name in ("si", "unit"):
            return self.mark(" ") + self.siunitx()
        if name in self.facts["transparent"].split():
            return self.argument(depth)
        if name in self.facts["accents"]:
            return self.argument(depth) + self.mark(self.facts["accents"][name])
        if name in ("int", "sum"):
            return self.mark(self.facts["commands"][name]) + self.limits(depth)
        if name == "binom":
            return self.mark("comb(") + self.argument(depth) + self.mark(", ") + self.argument(depth) + self.mark(")")
        if name == "ang":
            return self.argument(depth) + self.mark("°")
        if name == "sqrt":
            return self.root(depth)
        if name in ("begin", "end", "tag", "label"):
            self.argument(depth)
            return []
        if name in greek:
            # `\Delta T` is one symbol and `\mu F` one unit; the space only ends the command.
            self.at += name == "Delta" and self.source.startswith(" ", self.at)
            self.at += name == "mu" and bool(re.match(r" (\\(text|mathrm)|[AFHVWgms]\b)", self.source[self.at :]))
            return self.mark(greek[name])
        if name in self.facts["commands"]:
            return self.mark(self.facts["commands"][name])
        is_function = name.removeprefix("arc") in data.table("symbols")["functions"] or name == "lg"
        glued = bool(before) and before[-1][0].isalnum()
        return self.mark(" " * glued + name if is_function else "\\" + name)

    def limits(self, depth: int) -> _Marked:
        """Limits are expressions, where any other subscript is part of a name."""
        found: dict[str, _Marked] = {}
        while script := _SCRIPT.match(self.source, self.at):
            self.at = script.end()
            found[script[1]] = self.mark(script[1]) + self.bracketed(depth)
        return found.get("_", []) + found.get("^", []) + self.mark(" ")

    def fraction(self, depth: int, before: _Marked) -> _Marked:
        opening, above, below = self.mark("("), self.argument(depth), self.argument(depth)
        top, bottom = _text(above).strip(), _text(below).strip()
        if top.isdigit() and bottom.isdigit() and int(top) < int(bottom) <= 64 and _text(before[-1:]).isdigit():
            return self.mark(" ") + above + self.mark("⁄") + below
        if re.fullmatch(r"d(\^\d)?", top) and bottom.startswith("d"):
            return [mark for mark in above + self.mark("/") + below if mark[0] != " "] + self.mark(" ")
        return opening + self.enclosed(above) + self.mark("/") + self.enclosed(below) + self.mark(")")

    def with_over_as_division(self, inner: _Marked) -> _Marked:
        over = re.search(r"\\over\b", _text(inner))
        if over is None:
            return inner
        return self.enclosed(inner[: over.start()]) + self.mark("/") + self.enclosed(inner[over.end() :])

    def enclosed(self, inner: _Marked) -> _Marked:
        if re.fullmatch(r"[\d.]+|[^\W\d]\w*", _text(inner)):
            return inner
        return [("(", inner[0][1] if inner else self.at - 1), *inner, *self.mark(")")]

    def root(self, depth: int) -> _Marked:
        if order := re.match(r"\[(\d+)\]", self.source[self.at :]):
            self.at += order.end()
            return self.bracketed(depth) + self.mark(f"^(1/{order[1]})")
        if masked := _MASKED_ORDER.match(self.source, self.at):
            self.at = masked.end()
            return self.mark("§") + self.bracketed(depth)
        return self.mark("√") + self.bracketed(depth)

    def siunitx(self) -> _Marked:
        found = re.match(r"\s*\{((?:[^{}]|\{[^{}]*\})*)\}", self.source[self.at :])
        if not found:
            return []
        self.at += found.end()
        names = re.sub(r"\\(square|cubic)((?:\\(?:milli|centi|kilo))?\\\w+)", _power_after, found[1])
        unit = _COMMAND.sub(lambda command: self.facts["units"].get(command[1], command[0]), names)
        return self.mark(re.sub(r"·(?=[/^]|$)|[{}]", "", unit))


def _power_after(match: re.Match[str]) -> str:
    return match[2] + ("\\squared" if match[1] == "square" else "\\cubed")
