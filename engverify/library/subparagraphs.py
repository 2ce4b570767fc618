"""The lettered and numbered paragraphs within a clause, down to (b)(1)(ii)(A)."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

ROMAN = tuple(
    tens + units
    for tens in ("", "x", "xx", "xxx", "xl")
    for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
)[1:]

_LETTERS = tuple(chr(code) * times for times in (1, 2) for code in range(ord("a"), ord("z") + 1))
_SEQUENCES = {
    "digit": tuple(map(str, range(1, 100))),
    "lower": _LETTERS,
    "upper": tuple(letter.upper() for letter in _LETTERS),
    "roman": ROMAN,
}
_POSITIONS = {style: {mark: at for at, mark in enumerate(marks)} for style, marks in _SEQUENCES.items()}
_MARK = r"\((?:[a-zA-Z]|[a-z]{2}|\d{1,2}|[ivxl]{1,6})\)"
_TITLE_THEN_MARK = r"(?: ?[A-Z][^.—?]{0,140}[.—?] ?(?:\((?:1|i|A|a)\))+)"
_OPENING = re.compile(rf"(?:(?:{_MARK} ?)+|[a-z][.)] ){_TITLE_THEN_MARK}{{0,2}}")

Level = tuple[str, str]
"""A style of numbering and the latest mark in it."""


def marks_of(text: str) -> list[str]:
    """Both marks of "(d)(1) In all cases" and of "(a) General. (1) Systems shall"; and the mark of "b. Steel"."""
    opening = _OPENING.match(text)
    if not opening:
        return []
    own = re.findall(rf"(?:^|(?<=[.—?)])|(?<=[.—?)] ))({_MARK}|^[a-z](?=[.)]))", opening[0])
    return [mark for written in own if any((mark := written.strip("()")) in known for known in _POSITIONS.values())]


def paths_of(marked: Sequence[Sequence[str]]) -> Iterator[str]:
    """For the marks that open each paragraph of one clause, its whole path: "(b)(1)(ii)"."""
    stack: list[Level] = []
    flat = [mark for marks in marked for mark in marks]
    position = 0
    for marks in marked:
        for offset, mark in enumerate(marks):
            position += 1
            _place(stack, mark, flat[position : position + 12], is_inner=offset > 0)
        yield "".join(f"({mark})" for _, mark in stack)


def _place(stack: list[Level], mark: str, following: Sequence[str], *, is_inner: bool) -> None:
    styles = [style for style, positions in _POSITIONS.items() if mark in positions]
    opens = next((style for style in styles if _POSITIONS[style][mark] == 0), None)
    follows = [
        at for at, (style, last) in enumerate(stack) if _POSITIONS[style].get(mark) == _POSITIONS[style][last] + 1
    ]
    if opens and (is_inner or not follows or _is_first_roman(following)):
        stack[len(stack) if is_inner else _depth_of_new_list(stack, opens) :] = [(opens, mark)]
        return
    if not follows and len(mark) > 1 and "roman" in styles:
        styles = ["roman"]  # (ii) is a letter only after (hh).
    same_style = [at for at, (style, _) in enumerate(stack) if style in styles]
    depth = (
        _outer_if_it_has_parts(stack, follows, following) if follows else same_style[0] if same_style else len(stack)
    )
    stack[depth:] = [(stack[depth][0] if depth < len(stack) else styles[0], mark)]


def _depth_of_new_list(stack: Sequence[Level], style: str) -> int:
    """A style is used again further in only under a roman numeral or a capital. Otherwise its list starts afresh."""
    used = [at for at, (known, _) in enumerate(stack) if known == style]
    may_nest = len(used) == 1 and used[0] < len(stack) - 1 and (stack[-1][0] in ("roman", "upper") or style == "roman")
    return used[-1] if used and not may_nest else len(stack)


def _is_first_roman(following: Sequence[str]) -> bool:
    """After (h)(2), an (i) is roman if (ii) comes before (j) or a new (1)."""
    return next((mark for mark in following if mark in ("ii", "j", "i", "1", "A")), "") in ("ii", "A")


def _outer_if_it_has_parts(stack: Sequence[Level], follows: Sequence[int], following: Sequence[str]) -> int:
    """A (3) after (2)(i)(A)(2) could carry on either list. The inner list of digits is rarely divided."""
    is_divided = stack[follows[0]][0] == "digit" and following[:1] == ["i"]
    return follows[0] if is_divided else follows[-1]
