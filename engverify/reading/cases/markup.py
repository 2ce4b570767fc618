"""Removes inline Markdown without touching formulas.

A Markdown parser would read `8*F*D` as emphasis and lose the line breaks, so this is done here. Line breaks survive
every step, which is how the text keeps its pins.
"""

from __future__ import annotations

import html
import re

# Unicode sets its noncharacters aside for a program's own use. They stand in for characters that must be left alone.
_SIGNIFICANT = '*_\\&<[`.?!"\n|:'
_STAND_INS = "".join(chr(0xFDD0 + index) for index in range(len(_SIGNIFICANT)))
_HIDE = str.maketrans(_SIGNIFICANT, _STAND_INS)
_SHOW = str.maketrans(_STAND_INS, _SIGNIFICANT)
SHIELD = "\ufdef"
"""Put before a line so that its first character is not taken for a list marker."""
RESERVED = re.compile("[\ufdd0-\ufdef]")

_MATHS = (
    r"\$\$[^$]{1,2000}\$\$|\\\[.{1,2000}?\\\]|\\\(.{1,2000}?\\\)"
    r"|(?<![\\$])\$(?![\s$])[^$]{1,500}(?<![\s\\])\$(?!\d)|\$ (?=[A-Za-z\\])[^$\n]{1,500} \$(?!\d)"
)
_MATHS_ONLY = re.compile(_MATHS, re.DOTALL)
_CODE_OR_MATHS = re.compile(rf"(?<!`)(`{{1,3}})(?P<code>[^`]{{1,2000}})\1|{_MATHS}", re.DOTALL)
_STRONG = re.compile(r"(?<![\w)\]*])(\*\*|__)(?=[^\s*]|\*\S)(.{1,2000}?)(?<=\S)\1(?![\d(*])", re.DOTALL)
_EMPHASIS = re.compile(r"(?<![\w)\]}*'^])(\*|_)(?=[^\s*_])((?:[^*]|(?<=\w)\*(?=\w)){1,500}?)(?<=\S)\1(?![^\W_]|[(*])")
_LINK = re.compile(r"\[([^\[\]]{1,300})\]\(((?:https?://|#|[\w./-]+\.[a-z]{2,4}\b)[^\s)]*)\)")


def hide_maths(text: str) -> str:
    """The same length of text, in which nothing inside maths looks like the end of a sentence or line."""
    return _MATHS_ONLY.sub(lambda match: match[0].translate(_HIDE), text)


def plain(text: str) -> str:
    text = re.sub(r"\\\[(\d\d?)\\\]|<sup>\[(\w{1,4})\]</sup>", r"[\1\2]", text)  # Citations, not maths.
    text = _CODE_OR_MATHS.sub(lambda match: (match["code"] or match[0]).translate(_HIDE), text)
    text = re.sub(r"\\([*_#`|<>~.+-])", lambda match: match[1].translate(_HIDE), text)
    text = _LINK.sub(lambda match: match[1] if match[2].startswith("#") else f"{match[1]} ({match[2]})", text)
    text = _STRONG.sub(r"\2", text)
    text = _EMPHASIS.sub(_without_emphasis, text)
    text = re.sub(r"<sub>([^<]*)</sub>", r"_\1", text)
    text = re.sub(
        r"<sup>([^<]*)</sup>", lambda m: f"^{m[1]}" if re.fullmatch(r"-?[\w.]+", m[1]) else f"^({m[1]})", text
    )
    text = re.sub(r"</?(?:b|i|em|strong|code|mark|details|summary|blockquote)>|<!--|-->(?<!\s-->)|-->$", "", text)
    text = re.sub(r"<br ?/?>", " ", text)
    text = re.sub(r"&#?\w{1,8};", lambda match: RESERVED.sub("", html.unescape(match[0])).replace("\n", " "), text)
    return re.sub(r"\\$", "", text, flags=re.MULTILINE).translate(_SHOW)


def _without_emphasis(match: re.Match[str]) -> str:
    before, after = match.string[max(0, match.start() - 2) : match.start()], match.string[match.end() :][:2]
    is_product = match[1] == "*" and re.fullmatch(r"[\d)] ", before) and re.fullmatch(r" [\d(]", after)
    return match[0] if is_product else match[2]
