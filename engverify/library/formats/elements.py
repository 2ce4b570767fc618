"""The text of an element of HTML or XML, with its powers, subscripts and formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

from engverify.library.formats.characters import lowered, raised, tidy
from engverify.library.formats.maths import linear
from engverify.library.formats.vocabulary import tags

__all__ = ["Element", "children", "extended", "is_hidden", "is_picture", "tag_of", "text_of"]

_RAISED_TYPES, _LOWERED_TYPES = ("51", "53"), ("52", "54")
"""GPO's XML marks type styles by number."""


def tag_of(element: Element) -> str:
    """In lower case and without its namespace; empty for a comment."""
    return element.tag.rpartition("}")[2].rpartition(":")[2].lower() if isinstance(element.tag, str) else ""


def children(element: Element) -> Iterator[Element]:
    return (child for child in element if tag_of(child))


def is_picture(element: Element) -> bool:
    """GPO's MATH element only names an image."""
    tag = tag_of(element)
    return tag in tags("picture") or (tag in tags("maths") and any(tag_of(child) == "mid" for child in element))


def is_hidden(element: Element) -> bool:
    tag = tag_of(element)
    is_styled_away = "display:none" in element.get("style", "").replace(" ", "") if tag else False
    return not tag or tag in tags("ignored") or is_styled_away or element.get("hidden") is not None


def text_of(element: Element) -> str:
    return tidy(_with_inner_text("", element))


def _with_inner_text(before: str, element: Element) -> str:
    text = before + (element.text or "")
    for child in element:
        text = extended(text, child) + (child.tail or "")
    return text


def extended(before: str, element: Element) -> str:
    """`before`, then the element's own text."""
    tag = tag_of(element)
    if is_hidden(element) or is_picture(element):
        return before
    if tag in tags("raised") or (tag == "e" and element.get("T") in _RAISED_TYPES):
        return raised(before, text_of(element))
    if tag in tags("lowered") or (tag == "e" and element.get("T") in _LOWERED_TYPES):
        return lowered(before, text_of(element))
    if tag in tags("maths"):
        return f"{before} {linear(element)} "
    if tag in tags("fraction"):
        return before + " " * bool(re.search(r"\d$", before)) + text_of(element)
    if tag in tags("inline") or tag in tags("page"):
        return _with_inner_text(before, element)
    return f"{before} {text_of(element)} "
